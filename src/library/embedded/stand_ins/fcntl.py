"""Lets a real library's `subprocess` be imported. The sandbox gives no control over descriptors."""

import errno as _errno

F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL = range(5)
FD_CLOEXEC = 1
LOCK_SH, LOCK_EX, LOCK_NB, LOCK_UN = 1, 2, 4, 8


def fcntl(*args):
    raise IOError(_errno.EPERM, 'Operation not permitted: the sandbox gives no control over descriptors')


ioctl = flock = lockf = fcntl
