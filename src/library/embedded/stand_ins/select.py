"""Waits for the standard streams and for the program's own pipes."""

import _sandbox
import errno as _errno
import time as _time

PIPE_BUF = 4096
_PAUSE = 0.002


class error(Exception):
    pass


def _ready(files, is_for_writing):
    numbers = [file if isinstance(file, (int, long)) else file.fileno() for file in files]
    try:
        return [file for file, number in zip(files, numbers) if _sandbox.is_ready(number, is_for_writing)]
    except IOError as problem:
        raise error(*problem.args)


def select(readers, writers, exceptional, timeout=None):
    readers, writers = list(readers), list(writers)
    if timeout is not None and timeout < 0:
        raise error(_errno.EINVAL, 'Invalid argument')
    while True:
        ready = _ready(readers, False), _ready(writers, True), []
        if any(ready) or (timeout is not None and timeout <= 0):
            return ready
        _time.sleep(_PAUSE if timeout is None else min(_PAUSE, timeout))
        if timeout is not None:
            timeout -= _PAUSE
