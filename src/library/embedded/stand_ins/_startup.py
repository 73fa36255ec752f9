"""The classes that CPython has made when a program starts, from `object.__subclasses__()[41]` on.

Jail puzzles pick them by position, and reach `os` through the globals of their methods.
"""

import sys


class _Absent(type):
    """Holds the place of a type that cannot be had here."""

    def __repr__(cls):
        return "<type '%s'>" % '.'.join([cls.__module__, cls.__name__]).replace('__builtin__.', '')

    def __call__(cls, *args, **keywords):
        raise TypeError("cannot create '%s' instances" % cls.__name__)


def _absent(name, module='__builtin__'):
    return _Absent(name, (), {'__module__': module})


def _module(name):
    # A jail may have barred it.
    try:
        return __import__(name)
    except ImportError:
        return None


def _find(module, name):
    return getattr(_module(module), name, None) or _absent(name, module)


def _pattern_types():
    pattern = _module('re') and _module('re').compile('')
    if not pattern:
        return [_absent(name, '_sre') for name in ('SRE_Pattern', 'SRE_Match', 'SRE_Scanner')]
    return map(type, [pattern, pattern.match(''), pattern.scanner('')])


os = _module('os')


class _Printer(object):
    """Shows the first of some files that can be read, or else `data`."""

    __module__ = 'site'

    def __init__(self, name, data, files=(), dirs=()):
        self._data = data
        self._paths = [os.path.join(folder, file) for folder in dirs for file in files]

    def __repr__(self):
        for path in self._paths:
            try:
                with open(path, 'rU') as file:
                    return file.read()
            except IOError:
                pass
        return self._data

    def __call__(self):
        print repr(self)


class _Helper(object):
    __module__ = 'site'

    def __call__(self, *args, **keywords):
        import pydoc
        return pydoc.help(*args, **keywords)


_cell = (lambda value: lambda: value)(0).func_closure[0]

CLASSES = [
    _absent('PyCapsule'), type(_cell), type(iter(int, 0)), type(iter('')), type(sys.long_info), type(sys.float_info),
    _absent('EncodingMap'), type(''._formatter_field_name_split()[1]), type(''._formatter_parser()),
    _absent('version_info', 'sys') if type(sys.version_info) is tuple else type(sys.version_info), type(sys.flags),
    BaseException, type(sys), _find('imp', 'NullImporter'), _find('zipimport', 'zipimporter'),
    _find('posix', 'stat_result'), _absent('statvfs_result', 'posix'),
    _find('warnings', 'WarningMessage'), _find('warnings', 'catch_warnings'),
    _find('_weakrefset', '_IterationGuard'), _find('weakref', 'WeakSet'), _find('collections', 'Hashable'), classmethod,
] + [_find('collections', name) for name in ('Iterable', 'Sized', 'Container', 'Callable')] + [
    type({}.viewkeys()), type({}.viewitems()), type({}.viewvalues()), _Printer, _Helper,
] + _pattern_types() + [
    type(exit), _find('codecs', 'IncrementalEncoder'), _find('codecs', 'IncrementalDecoder'),
]
