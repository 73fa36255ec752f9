"""Lets a package that can also read its files plainly be imported. The sandbox maps no file into memory."""

import errno as _errno

ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = 1, 2, 3
PROT_READ, PROT_WRITE, PROT_EXEC = 1, 2, 4
MAP_SHARED, MAP_PRIVATE = 1, 2
ALLOCATIONGRANULARITY = PAGESIZE = 4096


class error(EnvironmentError):
    pass


class mmap(object):
    def __init__(self, *args, **kwargs):
        raise error(_errno.EPERM, 'Operation not permitted: the sandbox maps no file into memory')
