"""The operating system, as far as the sandbox shows it."""

import errno
import sys
from posix import *
from posix import _exit

import posixpath as path
from posixpath import altsep, curdir, defpath, devnull, extsep, pardir, pathsep, sep

sys.modules['os.path'] = path

name = 'posix'
linesep = '\n'
SEEK_SET, SEEK_CUR, SEEK_END = range(3)


class _Environ(type(environ)):
    """Passes each change on, so that a new TZ takes effect."""

    def __setitem__(self, key, value):
        putenv(key, value)
        dict.__setitem__(self, key, value)

    def __delitem__(self, key):
        dict.__delitem__(self, key)
        unsetenv(key)

    def pop(self, key, *default):
        if dict.__contains__(self, key):
            unsetenv(key)
        return dict.pop(self, key, *default)

    def clear(self):
        for key in dict.keys(self):
            del self[key]

    def setdefault(self, key, value=None):
        if key not in self:
            self[key] = value
        return self[key]

    def update(self, *args, **kwargs):
        for key, value in dict(*args, **kwargs).items():
            self[key] = value


environ = sys.modules['posix'].environ = _Environ(dict.items(environ))


def getenv(key, default=None):
    return environ.get(key, default)


# Each way to start a process leads to one that the sandbox refuses and lists.
P_WAIT, P_NOWAIT, P_NOWAITO = 0, 1, 1
execvp, execvpe = execv, execve
execl = execlp = lambda file, *args: execv(file, args)
spawnl = spawnlp = lambda mode, file, *args: execv(file, args)
execle = execlpe = lambda file, *args: execv(file, args[:-1])
spawnle = spawnlpe = lambda mode, file, *args: execv(file, args[:-1])
spawnv = spawnvp = spawnve = spawnvpe = lambda mode, file, args, env=None: execv(file, args)
popen2 = popen3 = popen4 = popen


def _parent(folder):
    return path.dirname(folder.rstrip('/'))


def makedirs(name, mode=0o777):
    """Make a folder and any that are missing above it."""
    parent = _parent(name)
    if parent and not path.exists(parent):
        try:
            makedirs(parent, mode)
        except OSError as problem:
            # A parent that ends in `..` is there once the folder before it is.
            if problem.errno != errno.EEXIST:
                raise
        if path.basename(name.rstrip('/')) == curdir:
            return
    mkdir(name, mode)


def _remove_empty_parents(name):
    try:
        while _parent(name):
            name = _parent(name)
            rmdir(name)
    except OSError:
        return


def removedirs(name):
    """Remove an empty folder, and those above it that this leaves empty."""
    rmdir(name)
    _remove_empty_parents(name)


def renames(old, new):
    """Rename, making folders for the new name and removing those left empty by the old."""
    if _parent(new) and not path.exists(_parent(new)):
        makedirs(_parent(new))
    rename(old, new)
    _remove_empty_parents(old)


def walk(top, topdown=True, onerror=None, followlinks=False):
    """Yield (folder, folder names, file names) for each folder of a tree."""
    try:
        entries = listdir(top)
    except OSError as problem:
        if onerror:
            onerror(problem)
        return
    listing = _, folders, files = top, [], []
    for entry in entries:
        (folders if path.isdir(path.join(top, entry)) else files).append(entry)
    if topdown:
        yield listing
    for folder in folders:
        inner = path.join(top, folder)
        if followlinks or not path.islink(inner):
            for found in walk(inner, topdown, onerror, followlinks):
                yield found
    if not topdown:
        yield listing
