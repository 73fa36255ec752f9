"""Chooses which warnings are shown, and shows them."""

import linecache
import sys
from _warnings import default_action as defaultaction
from _warnings import filters, warn, warn_explicit
from _warnings import once_registry as onceregistry

_ACTIONS = 'error', 'ignore', 'always', 'default', 'module', 'once'
_this_module = sys.modules[__name__]


def formatwarning(message, category, filename, lineno, line=None):
    if line is None:
        line = linecache.getline(filename, lineno)
    heading = '%s:%s: %s: %s\n' % (filename, lineno, category.__name__, message)
    return heading + '  %s\n' % line.strip() if line else heading


def showwarning(message, category, filename, lineno, file=None, line=None):
    stream = sys.stderr if file is None else file
    stream.write(formatwarning(message, category, filename, lineno, line))


def _add_filter(append, action, *conditions):
    if action not in _ACTIONS:
        raise AssertionError('invalid action: %r' % (action,))
    filters.insert(len(filters) if append else 0, (action,) + conditions)


def filterwarnings(action, message='', category=Warning, module='', lineno=0, append=0):
    import re
    _add_filter(append, action, re.compile(message, re.I), category, re.compile(module), lineno)


def simplefilter(action, category=Warning, lineno=0, append=0):
    _add_filter(append, action, None, category, None, lineno)


def resetwarnings():
    del filters[:]


def warnpy3k(message, category=None, stacklevel=1):
    if sys.py3kwarning:
        warn(message, category or DeprecationWarning, stacklevel + 1)


class WarningMessage(object):
    def __init__(self, message, category, filename, lineno, file=None, line=None):
        self.message, self.category = message, category
        self.filename, self.lineno, self.file, self.line = filename, lineno, file, line


class catch_warnings(object):
    """Undoes changes to the filters when its block ends. With `record` it collects warnings."""

    def __init__(self, record=False, module=None):
        self._record = record
        self._module = module or _this_module

    def __enter__(self):
        module = self._module
        self._saved = module.filters, module.showwarning
        module.filters = list(module.filters)
        if self._record:
            caught = []
            module.showwarning = lambda *args, **kw: caught.append(WarningMessage(*args, **kw))
            return caught

    def __exit__(self, *exception):
        self._module.filters, self._module.showwarning = self._saved
