"""Lines of source files, for tracebacks and warnings. A file that cannot be read has none."""

import sys

cache = {}


def getlines(filename, module_globals=None):
    if filename not in cache:
        # Unlike `open`, this also reaches the files that the program was loaded from.
        source = isinstance(filename, basestring) and sys._source(filename)
        if not source:
            return []
        lines = [line + '\n' for line in source.splitlines()]
        cache[filename] = sum(map(len, lines)), None, lines, filename
    return cache[filename][2]


def getline(filename, lineno, module_globals=None):
    return ''.join(getlines(filename)[lineno - 1:lineno]) if lineno > 0 else ''


def checkcache(filename=None):
    """Forget one file or all, so that they are read again."""
    if filename is None:
        clearcache()
    cache.pop(filename, None)


def clearcache():
    cache.clear()
