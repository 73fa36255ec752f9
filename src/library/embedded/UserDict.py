"""Old-style classes from which to make mappings."""

from collections import MutableMapping


def _borrowed(name):
    return getattr(MutableMapping, name).im_func


class DictMixin:
    """A whole mapping from __getitem__, __setitem__, __delitem__ and keys."""

    get, pop, popitem, setdefault, clear = map(_borrowed, ['get', 'pop', 'popitem', 'setdefault', 'clear'])
    values, items, iterkeys, itervalues, iteritems, has_key = map(
        _borrowed, ['values', 'items', 'iterkeys', 'itervalues', 'iteritems', '__contains__'])

    def update(self, other=None, **pairs):
        other = other.iteritems() if hasattr(other, 'iteritems') else other
        _borrowed('update')(self, () if other is None else other, **pairs)

    def __contains__(self, key):
        return self.has_key(key)

    def __iter__(self):
        return iter(self.keys())

    def __len__(self):
        return len(self.keys())

    def __repr__(self):
        return repr(dict(self.iteritems()))

    def __cmp__(self, other):
        if isinstance(other, DictMixin):
            other = dict(other.iteritems())
        return cmp(dict(self.iteritems()), other)


def _forwarded(name):
    return lambda self, *args: getattr(self.data, name)(*args)


def _self_and_source(args, pairs):
    """The source may also come as the keyword `dict`."""
    if not 1 <= len(args) <= 2:
        raise TypeError('expected at most 1 arguments, got %d' % (len(args) - 1))
    return args[0], args[1] if args[1:] else pairs.pop('dict', None)


class UserDict:
    """Wraps the dict in its attribute `data`."""

    __hash__ = None

    def __init__(*args, **pairs):
        self, source = _self_and_source(args, pairs)
        self.data = {}
        if source is not None:
            self.update(source)
        if pairs:
            self.update(pairs)

    __repr__, __len__, __contains__, __setitem__, __delitem__ = map(
        _forwarded, ['__repr__', '__len__', '__contains__', '__setitem__', '__delitem__'])
    keys, values, items, iterkeys, itervalues, iteritems = map(
        _forwarded, ['keys', 'values', 'items', 'iterkeys', 'itervalues', 'iteritems'])
    has_key, pop, popitem, clear = map(_forwarded, ['has_key', 'pop', 'popitem', 'clear'])

    def __getitem__(self, key):
        if key not in self.data and hasattr(self.__class__, '__missing__'):
            return self.__missing__(key)
        return self.data[key]

    def __cmp__(self, other):
        return cmp(self.data, other.data if isinstance(other, UserDict) else other)

    def update(*args, **pairs):
        self, source = _self_and_source(args, pairs)
        if isinstance(source, UserDict):
            source = source.data
        elif hasattr(source, 'items') and not isinstance(source, dict):
            source = source.items()
        self.data.update(() if source is None else source, **pairs)

    def get(self, key, failobj=None):
        return self[key] if key in self else failobj

    def setdefault(self, key, failobj=None):
        if key not in self:
            self[key] = failobj
        return self[key]

    def copy(self):
        from copy import copy
        twin = copy(self)
        twin.data = {}
        twin.update(self)
        return twin

    @classmethod
    def fromkeys(cls, iterable, value=None):
        mapping = cls()
        for key in iterable:
            mapping[key] = value
        return mapping


class IterableUserDict(UserDict):
    __iter__ = _forwarded('__iter__')


MutableMapping.register(IterableUserDict)
MutableMapping.register(DictMixin)
