"""Lines of source files, for tracebacks and warnings. A file that cannot be read has none."""

import os  # Jail puzzles take it from here.
import sys

cache = {}


def _from_loader(module_globals):
    get_source = getattr(module_globals.get('__loader__'), 'get_source', None)
    try:
        return get_source and get_source(module_globals.get('__name__'))
    except (ImportError, IOError):
        return None


def getlines(filename, module_globals=None):
    if filename not in cache:
        # Unlike `open`, this also reaches the files that the program was loaded from.
        source = isinstance(filename, basestring) and sys._source(filename)
        stamp = hash(source)
        if not source:
            source, stamp = _from_loader(module_globals or {}), None
        if not source:
            return []
        lines = [line + '\n' for line in source.splitlines()]
        cache[filename] = sum(map(len, lines)), stamp, lines, filename
    return cache[filename][2]


def getline(filename, lineno, module_globals=None):
    return ''.join(getlines(filename, module_globals)[lineno - 1:lineno]) if lineno > 0 else ''


def checkcache(filename=None):
    """Forget one file, or any, if it has changed. Lines that came from no file have no stamp, and stay."""
    for name in cache.keys() if filename is None else [filename]:
        if name in cache and cache[name][1] is not None and cache[name][1] != hash(sys._source(name)):
            del cache[name]


def clearcache():
    cache.clear()
