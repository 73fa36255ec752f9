"""Works with the names of files. It is also known as os.path."""

import posix
import stat

curdir, pardir, sep, altsep, extsep, pathsep = '.', '..', '/', None, '.', ':'
defpath = ':/bin:/usr/bin'
devnull = '/dev/null'
supports_unicode_filenames = False

_MAX_LINKS = 40


def normcase(path):
    return path


def isabs(path):
    return path.startswith('/')


def join(path, *parts):
    for part in parts:
        if isabs(part):
            path = part
        else:
            path += part if path[-1:] in ('', '/') else '/' + part
    return path


def split(path):
    folder, slash, name = path.rpartition('/')
    return folder.rstrip('/') or folder + slash, name


def dirname(path):
    return split(path)[0]


def basename(path):
    return path.rpartition('/')[2]


def splitdrive(path):
    return '', path


def splitext(path):
    if '.' not in basename(path).lstrip('.'):
        return path, ''
    dot = path.rindex('.')
    return path[:dot], path[dot:]


def commonprefix(paths):
    if not paths:
        return ''
    length = 0
    for column in zip(*paths):
        if column.count(column[0]) < len(column):
            break
        length += 1
    return paths[0][:length]


def normpath(path):
    # POSIX lets exactly two leading slashes mean something of their own.
    slashes = len(path) - len(path.lstrip('/'))
    root = path[:2 if slashes == 2 else min(slashes, 1)]
    kept = []
    for part in path.split('/'):
        if part == '..' and kept and kept[-1] != '..':
            kept.pop()
        elif part not in ('', '.') and not (part == '..' and root):
            kept.append(part)
    return root + ('/'.join(kept) or ('' if root else '.'))


def abspath(path):
    if not isabs(path):
        path = join(posix.getcwdu() if isinstance(path, unicode) else posix.getcwd(), path)
    return normpath(path)


def realpath(path):
    """The absolute path with every symbolic link followed."""
    resolved = abspath(path[:1] if isabs(path) else path[:0])
    pending = path.split('/')[::-1]
    links = 0
    while pending:
        step = normpath(join(resolved, pending.pop()))
        if links < _MAX_LINKS and islink(step):
            links += 1
            target = posix.readlink(step)
            pending += target.split('/')[::-1]
            step = '/' if isabs(target) else resolved
        resolved = step
    return resolved


def relpath(path, start=curdir):
    if not path:
        raise ValueError('no path specified')
    there, here = [filter(None, abspath(each).split('/')) for each in (path, start)]
    shared = len(commonprefix([there, here]))
    return '/'.join([pardir] * (len(here) - shared) + there[shared:]) or curdir


def expanduser(path):
    user, slash, rest = path.partition('/')
    if user != '~' or 'HOME' not in posix.environ:
        return path
    return posix.environ['HOME'].rstrip('/') + slash + rest or '/'


def expandvars(path):
    import re

    def value(found):
        return posix.environ.get(found.group(found.lastindex), found.group())

    return re.sub(r'\$(?:(\w+)|\{([^}]*)\})', value, path)


def _mode(path, status=posix.stat):
    try:
        return status(path).st_mode
    except OSError:
        return 0


def exists(path):
    return _mode(path) != 0


def lexists(path):
    return _mode(path, posix.lstat) != 0


def isfile(path):
    return stat.S_ISREG(_mode(path))


def isdir(path):
    return stat.S_ISDIR(_mode(path))


def islink(path):
    return stat.S_ISLNK(_mode(path, posix.lstat))


def ismount(path):
    above = join(path, pardir)
    if islink(path) or not exists(above):
        return False
    return samefile(path, above) or posix.stat(path).st_dev != posix.stat(above).st_dev


def getsize(path):
    return posix.stat(path).st_size


def getatime(path):
    return posix.stat(path).st_atime


def getctime(path):
    return posix.stat(path).st_ctime


def getmtime(path):
    return posix.stat(path).st_mtime


def samestat(first, second):
    return (first.st_dev, first.st_ino) == (second.st_dev, second.st_ino)


def samefile(first, second):
    return samestat(posix.stat(first), posix.stat(second))


def sameopenfile(first, second):
    return samestat(posix.fstat(first), posix.fstat(second))


def walk(top, func, arg):
    """Call func(arg, folder, names) for each folder of a tree."""
    try:
        names = posix.listdir(top)
    except OSError:
        return
    func(arg, top, names)
    for inner in [join(top, name) for name in names]:
        if isdir(inner) and not islink(inner):
            walk(inner, func, arg)
