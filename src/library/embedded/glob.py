"""Finds the files whose names match a shell pattern."""

import fnmatch
import os

__all__ = ['glob', 'iglob']


def has_magic(text):
    return any(wildcard in text for wildcard in '*?[')


def _matches_in(folder, pattern):
    if not has_magic(pattern):
        return [pattern] if os.path.lexists(os.path.join(folder, pattern)) else []
    try:
        names = fnmatch.filter(os.listdir(folder or os.curdir), pattern)
    except OSError:
        return []
    return [name for name in names if pattern.startswith('.') or not name.startswith('.')]


def iglob(pathname):
    above, last = os.path.split(pathname)
    for folder in iglob(above) if has_magic(above) else [above]:
        for name in _matches_in(folder, last):
            yield os.path.join(folder, name)


def glob(pathname):
    return list(iglob(pathname))
