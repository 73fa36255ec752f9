"""Calls functions when the program ends, the newest first."""

import sys

_exithandlers = []


def register(func, *args, **kwargs):
    _exithandlers.append((func, args, kwargs))
    return func


def _run_exitfuncs():
    failure = None
    while _exithandlers:
        function, args, kwargs = _exithandlers.pop()
        try:
            function(*args, **kwargs)
        except BaseException as problem:
            failure = sys.exc_info()
            if not isinstance(problem, SystemExit):
                import traceback
                sys.stderr.write('Error in atexit._run_exitfuncs:\n' + traceback.format_exc())
    if failure:
        raise failure[0], failure[1], failure[2]


if hasattr(sys, 'exitfunc'):
    register(sys.exitfunc)
sys.exitfunc = _run_exitfuncs
