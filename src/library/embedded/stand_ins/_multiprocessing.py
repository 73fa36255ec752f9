"""Lets a real library's `multiprocessing` be imported. It starts no process and shares nothing."""

import errno as _errno

flags = {}


def _refuse(*args, **kwargs):
    raise OSError(_errno.EPERM, 'Operation not permitted: the sandbox has no processes, and no option grants them')


address_of_buffer = recvfd = sendfd = _refuse


class Connection(object):
    __init__ = _refuse


class SemLock(object):
    SEM_VALUE_MAX = 2 ** 31 - 1
    __init__ = _refuse
