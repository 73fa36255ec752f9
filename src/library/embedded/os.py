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


def getenv(key, default=None):
    return environ.get(key, default)


def _parent(folder):
    return path.dirname(folder.rstrip('/'))


def makedirs(name, mode=0o777):
    """Make a folder and any that are missing above it."""
    parent = _parent(name)
    if parent and not path.exists(parent):
        makedirs(parent, mode)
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
