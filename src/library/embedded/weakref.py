"""References and containers that do not keep their objects alive."""

from _weakref import (CallableProxyType, ProxyType, ReferenceType, getweakrefcount, getweakrefs,
                      proxy, ref)
from collections import MutableMapping, MutableSet
from exceptions import ReferenceError

ProxyTypes = ProxyType, CallableProxyType


class _WeakMapping(MutableMapping):
    # Iteration works on a snapshot, as an entry can vanish at any moment.

    def __init__(*args, **pairs):
        if not args:
            raise TypeError('__init__() needs an argument')
        args[0].data = {}
        _WeakMapping.update(*args, **pairs)

    def update(*args, **pairs):
        if len(args) == 1 and 'dict' in pairs:
            args += pairs.pop('dict'),
        MutableMapping.update(*[each for each in args if each is not None], **pairs)

    def __len__(self):
        return len(self.data)

    def __iter__(self):
        return (key for key, _ in self.iteritems())

    def itervalues(self):
        return (value for _, value in self.iteritems())

    def values(self):
        return list(self.itervalues())

    def items(self):
        return list(self.iteritems())

    def has_key(self, key):
        return key in self

    def copy(self):
        return type(self)(self.items())

    __copy__ = copy

    def __repr__(self):
        return '<%s at %d>' % (type(self).__name__, id(self))


class WeakValueDictionary(_WeakMapping):
    """Drops an entry when its value dies."""

    def __getitem__(self, key):
        value = self.data[key]()
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key, value):
        owner = ref(self)

        def forget(dead):
            mapping = owner()
            if mapping is not None and mapping.data.get(key) is dead:
                del mapping.data[key]

        self.data[key] = ref(value, forget)

    def __delitem__(self, key):
        del self.data[key]

    def iteritems(self):
        for key, reference in self.data.items():
            if reference() is not None:
                yield key, reference()

    def valuerefs(self):
        return self.data.values()

    def itervaluerefs(self):
        return iter(self.valuerefs())

    def __deepcopy__(self, memo):
        from copy import deepcopy
        return type(self)((deepcopy(key, memo), value) for key, value in self.items())


class WeakKeyDictionary(_WeakMapping):
    """Drops an entry when its key dies."""

    def __getitem__(self, key):
        return self.data[ref(key)]

    def __setitem__(self, key, value):
        owner = ref(self)

        def forget(dead):
            if owner() is not None:
                owner().data.pop(dead, None)

        self.data[ref(key, forget)] = value

    def __delitem__(self, key):
        del self.data[ref(key)]

    def __contains__(self, key):
        try:
            return ref(key) in self.data
        except TypeError:
            return False

    def iteritems(self):
        for reference, value in self.data.items():
            if reference() is not None:
                yield reference(), value

    def keyrefs(self):
        return self.data.keys()

    def iterkeyrefs(self):
        return iter(self.keyrefs())

    def __deepcopy__(self, memo):
        from copy import deepcopy
        return type(self)((key, deepcopy(value, memo)) for key, value in self.items())


class WeakSet(MutableSet):
    """Drops a member when it dies."""

    def __init__(self, data=None):
        self._members = WeakKeyDictionary()
        self.update(data or ())

    def __len__(self):
        return len(self._members)

    def __iter__(self):
        return iter(self._members)

    def __contains__(self, item):
        return item in self._members

    def add(self, item):
        self._members[item] = None

    def discard(self, item):
        self._members.pop(item, None)

    def copy(self):
        return type(self)(self)

    def issubset(self, other):
        return self <= self._as_set(other)

    def issuperset(self, other):
        return self >= self._as_set(other)

    def update(self, other):
        self |= other

    def intersection_update(self, other):
        self &= other

    def difference_update(self, other):
        self -= other

    def symmetric_difference_update(self, other):
        self ^= other

    union, intersection = MutableSet.__or__, MutableSet.__and__
    difference, symmetric_difference = MutableSet.__sub__, MutableSet.__xor__
