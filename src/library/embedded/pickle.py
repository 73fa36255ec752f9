"""Turns objects into bytes and back. The work is native, in the manner of CPython's pickle.py."""

import cPickle
import sys
from cPickle import HIGHEST_PROTOCOL, compatible_formats, format_version
from cStringIO import StringIO

__all__ = ['PickleError', 'PicklingError', 'UnpicklingError', 'Pickler', 'Unpickler', 'dump', 'dumps', 'load', 'loads']


class PickleError(Exception):
    pass


class PicklingError(PickleError):
    pass


class UnpicklingError(PickleError):
    pass


def _refuse_private_overrides(instance, *prefixes):
    """The native code would never call the methods by which CPython's classes do their work."""
    for name in dir(instance):
        if name.startswith(prefixes):
            raise NotImplementedError('overriding %s needs the pickle of a real library: give one with --path' % name)


def _dump(pickler, obj):
    try:
        return pickler.dump(obj)
    except cPickle.PicklingError as error:
        raise PicklingError(*error.args), None, sys.exc_info()[2]


def _load(unpickler):
    """CPython's pickle.py lets the errors of its own tables and stack through."""
    try:
        return unpickler.load()
    except cPickle.BadPickleGet as error:
        raise KeyError(str(error))
    except cPickle.UnpicklingError as error:
        message = str(error)
        if message.startswith('invalid load key'):
            raise KeyError(message[-3])
        if message in ('unpickling stack underflow', 'could not find MARK', 'bad pickle data'):
            raise IndexError('list index out of range')
        raise (EOFError() if message.endswith('truncated') else UnpicklingError(message))


class Pickler:
    def __init__(self, file, protocol=None):
        if self.__class__ is not Pickler:
            _refuse_private_overrides(self, 'save', 'dispatch', 'memoize', '_batch')
        if protocol > HIGHEST_PROTOCOL:
            raise ValueError('pickle protocol must be <= %d' % HIGHEST_PROTOCOL)
        self.proto = HIGHEST_PROTOCOL if protocol is not None and protocol < 0 else int(protocol or 0)
        self.write, self.memo, self.bin, self.fast = file.write, {}, self.proto >= 1, 0

    def clear_memo(self):
        self.memo.clear()

    def persistent_id(self, obj):
        """What stands for an object that is stored elsewhere; otherwise None."""

    def dump(self, obj):
        native = cPickle._python_pickler(self, self.proto)
        native.memo, native.fast = self.memo, self.fast
        if getattr(self.persistent_id, 'im_func', None) is not Pickler.persistent_id.im_func:
            native.persistent_id = self.persistent_id
        _dump(native, obj)


class Unpickler:
    def __init__(self, file):
        if self.__class__ is not Unpickler:
            _refuse_private_overrides(self, 'load_', 'dispatch', '_instantiate', 'get_extension')
        self.read, self.readline, self.memo = file.read, file.readline, {}

    def find_class(self, module, name):
        __import__(module)
        return getattr(sys.modules[module], name)

    def load(self):
        native = cPickle.Unpickler(self)
        native.memo, native.find_global = self.memo, self.find_class
        native.persistent_load = lambda key: self.persistent_load(key)
        return _load(native)


def dump(obj, file, protocol=None):
    Pickler(file, protocol).dump(obj)


def dumps(obj, protocol=None):
    file = StringIO()
    dump(obj, file, protocol)
    return file.getvalue()


def load(file):
    return Unpickler(file).load()


def loads(str):
    return _load(cPickle._string_unpickler(StringIO(str).read()))
