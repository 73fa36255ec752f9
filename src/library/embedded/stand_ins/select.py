"""Lets a real library's `subprocess` and servers be imported. The sandbox has nothing to wait for."""

import errno as _errno


class error(Exception):
    pass


def select(*args):
    raise error(_errno.EPERM, 'Operation not permitted: the sandbox has no network and no processes')
