"""The flags of descriptors. The sandbox has no locks and no control of devices."""

import _sandbox
import errno as _errno

F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL = range(5)
FD_CLOEXEC = 1
LOCK_SH, LOCK_EX, LOCK_NB, LOCK_UN = 1, 2, 4, 8

# With no `exec` to close them, these flags are only kept.
_descriptor_flags = {}


def _number(file):
    return file if isinstance(file, (int, long)) else file.fileno()


def _refuse(action, file):
    _sandbox.note_refusal(action, str(getattr(file, 'name', 'descriptor %d' % _number(file))))
    raise IOError(_errno.EPERM, 'Operation not permitted: the sandbox gives no control over descriptors')


def fcntl(file, command, argument=0):
    descriptor = _number(file)
    flags = _sandbox.flags(descriptor)
    if command == F_GETFL:
        return flags
    if command == F_GETFD:
        return _descriptor_flags.get(descriptor, 0)
    if command == F_SETFL:
        _sandbox.flags(descriptor, argument)
    elif command == F_SETFD:
        _descriptor_flags[descriptor] = argument & FD_CLOEXEC
    else:
        _refuse('control', file)
    return 0


def ioctl(file, *args):
    _refuse('control', file)


def flock(file, *args):
    _refuse('lock', file)


lockf = flock
