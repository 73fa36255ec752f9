"""Abstract classes that recognise containers, and build the rest of one from a few methods."""

from abc import ABCMeta, abstractmethod

__all__ = '''Hashable Iterable Iterator Sized Container Callable Set MutableSet Mapping
    MutableMapping MappingView KeysView ItemsView ValuesView Sequence MutableSequence'''.split()

# Classes take their module's name from here, and belong to the package.
__name__ = 'collections'

_MISSING = object()


@abstractmethod
def _required(self, *args):
    raise NotImplementedError


def _defines(cls, name):
    if not hasattr(cls, '__mro__'):
        return hasattr(cls, name)
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None) is not None


def _protocol(name, method, default):
    """An abstract class that counts any class with this method as a subclass."""

    def recognise(cls, candidate):
        if cls is protocol and _defines(candidate, method):
            return True
        return NotImplemented

    members = {method: abstractmethod(default)}
    members.update(__subclasshook__=classmethod(recognise), __module__=__name__)
    protocol = ABCMeta(name, (object,), members)
    return protocol


Hashable = _protocol('Hashable', '__hash__', lambda self: 0)
Iterable = _protocol('Iterable', '__iter__', lambda self: iter(()))
Sized = _protocol('Sized', '__len__', lambda self: 0)
Container = _protocol('Container', '__contains__', lambda self, item: False)
Callable = _protocol('Callable', '__call__', lambda self, *args, **kwargs: False)


class Iterator(Iterable):
    next = _required

    def __iter__(self):
        return self

    @classmethod
    def __subclasshook__(cls, candidate):
        if cls is Iterator and _defines(candidate, 'next') and _defines(candidate, '__iter__'):
            return True
        return NotImplemented


def _comparison(test):
    return lambda self, other: test(self, other) if isinstance(other, Set) else NotImplemented


def _operation(members):
    def operate(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(members(self, other))

    return operate


def _within(inner, outer):
    return len(inner) <= len(outer) and all(item in outer for item in inner)


def _without(kept, removed):
    return [item for item in kept if item not in removed]


def _either_alone(ours, theirs):
    return _without(ours, theirs) + _without(theirs, ours)


class Set(Sized, Iterable, Container):
    __hash__ = None

    @classmethod
    def _from_iterable(cls, items):
        return cls(items)

    def _as_set(self, other):
        return other if isinstance(other, Set) else self._from_iterable(other)

    __le__ = _comparison(_within)
    __ge__ = _comparison(lambda self, other: _within(other, self))
    __lt__ = _comparison(lambda self, other: len(self) < len(other) and _within(self, other))
    __gt__ = _comparison(lambda self, other: len(self) > len(other) and _within(other, self))
    __eq__ = _comparison(lambda self, other: len(self) == len(other) and _within(self, other))

    def __ne__(self, other):
        return not self == other

    __and__ = __rand__ = _operation(lambda self, other: (item for item in other if item in self))
    __or__ = __ror__ = _operation(lambda self, other: list(self) + list(other))
    __sub__ = _operation(lambda self, other: _without(self, self._as_set(other)))
    __rsub__ = _operation(lambda self, other: _without(other, self))
    __xor__ = __rxor__ = _operation(lambda self, other: _either_alone(self, self._as_set(other)))

    def isdisjoint(self, other):
        return not any(item in self for item in other)

    def _hash(self):
        return hash(frozenset(self))


class MutableSet(Set):
    add = discard = _required

    def remove(self, value):
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self):
        for value in list(self):
            self.discard(value)

    def __ior__(self, values):
        for value in values:
            self.add(value)
        return self

    def __isub__(self, values):
        for value in list(values):
            self.discard(value)
        return self

    def __iand__(self, values):
        return self.__isub__(self - values)

    def __ixor__(self, values):
        for value in list(self._as_set(values)):
            (self.discard if value in self else self.add)(value)
        return self


class Mapping(Sized, Iterable, Container):
    __hash__ = None
    __getitem__ = _required

    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        return Mapping.get.im_func(self, key, _MISSING) is not _MISSING

    def iterkeys(self):
        return iter(self)

    def itervalues(self):
        return (self[key] for key in self)

    def iteritems(self):
        return ((key, self[key]) for key in self)

    def keys(self):
        return [key for key in self]

    def values(self):
        return [self[key] for key in self]

    def items(self):
        return [(key, self[key]) for key in self]

    def __eq__(self, other):
        if isinstance(other, Mapping):
            return dict(self.items()) == dict(other.items())
        return NotImplemented

    def __ne__(self, other):
        return not self == other


class MutableMapping(Mapping):
    __setitem__ = __delitem__ = _required

    def pop(self, key, default=_MISSING):
        try:
            value = self[key]
        except KeyError:
            if default is _MISSING:
                raise
            return default
        del self[key]
        return value

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError

    def clear(self):
        for key in self.keys():
            del self[key]

    def setdefault(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            self[key] = default
            return default

    # No parameter has a name, so that any name can be a key.
    def update(*args, **pairs):
        if len(args) > 2:
            raise TypeError('update expected at most 1 arguments, got %d' % (len(args) - 1))
        self = args[0]
        for source in args[1:] + (pairs,):
            if hasattr(source, 'keys'):
                source = [(key, source[key]) for key in source.keys()]
            for key, value in source:
                self[key] = value


class MappingView(Sized):
    def __init__(self, mapping):
        self._mapping = mapping

    def __len__(self):
        return len(self._mapping)

    def __repr__(self):
        return '%s(%r)' % (type(self).__name__, self._mapping)


class KeysView(MappingView, Set):
    _from_iterable = set

    def __iter__(self):
        return iter(self._mapping)

    def __contains__(self, key):
        return key in self._mapping


class ItemsView(MappingView, Set):
    _from_iterable = set

    def __iter__(self):
        return Mapping.iteritems.im_func(self._mapping)

    def __contains__(self, item):
        key, value = item
        return key in self._mapping and self._mapping[key] == value


class ValuesView(MappingView):
    def __iter__(self):
        return Mapping.itervalues.im_func(self._mapping)

    def __contains__(self, value):
        return value in iter(self)


class Sequence(Sized, Iterable, Container):
    __getitem__ = _required

    def __iter__(self):
        index = 0
        while True:
            try:
                item = self[index]
            except IndexError:
                return
            yield item
            index += 1

    def __reversed__(self):
        return (self[index] for index in xrange(len(self) - 1, -1, -1))

    def __contains__(self, value):
        return value in iter(self)

    def index(self, value):
        for index, item in enumerate(self):
            if item == value:
                return index
        raise ValueError

    def count(self, value):
        return list(self).count(value)


class MutableSequence(Sequence):
    __setitem__ = __delitem__ = insert = _required

    def append(self, value):
        self.insert(len(self), value)

    def extend(self, values):
        for value in list(values):
            self.append(value)

    def __iadd__(self, values):
        self.extend(values)
        return self

    def pop(self, index=-1):
        value = self[index]
        del self[index]
        return value

    def remove(self, value):
        del self[self.index(value)]

    def reverse(self):
        for index, item in enumerate(list(self)[::-1]):
            self[index] = item


for _abstract, _members in [
    (Iterable, [str]), (Sequence, [basestring, tuple, buffer, xrange]), (MutableSequence, [list]),
    (Set, [frozenset]), (MutableSet, [set]), (MutableMapping, [dict]),
    (KeysView, [type({}.viewkeys())]), (ItemsView, [type({}.viewitems())]),
    (ValuesView, [type({}.viewvalues())]),
]:
    map(_abstract.register, _members)
