"""The sandbox's table of users, which is empty."""


def getpwall():
    return []


def getpwnam(name):
    raise KeyError('getpwnam(): name not found: %s' % name)


def getpwuid(number):
    raise KeyError('getpwuid(): uid not found: %d' % number)
