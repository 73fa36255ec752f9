"""Lines of source files, for tracebacks and warnings. A file that cannot be read has none."""

cache = {}


def getlines(filename, module_globals=None):
    if filename not in cache:
        try:
            with open(filename, 'rU') as source:
                lines = [line.rstrip('\n') + '\n' for line in source]
        except (EnvironmentError, TypeError):
            return []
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
