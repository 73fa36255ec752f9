"""The sandbox's table of groups, which is empty."""


def getgrall():
    return []


def getgrnam(name):
    raise KeyError('getgrnam(): name not found: %s' % name)


def getgrgid(number):
    raise KeyError('getgrgid(): gid not found: %d' % number)
