"""A dict that remembers the order in which its keys came."""

from collections._abstract import ItemsView, KeysView, MutableMapping, ValuesView

_MISSING = object()
_BEFORE, _AFTER, _KEY = range(3)
_being_shown = set()


class OrderedDict(dict):
    # The keys form a ring of links, so that a loop over them may remove some, and goes on to those that it adds.

    __module__ = 'collections'

    def __new__(*args, **pairs):
        self = dict.__new__(args[0])
        self.__links, self.__start = {}, []
        self.__start += self.__start, self.__start, None
        return self

    def __init__(*args, **pairs):
        _update(*args, **pairs)

    def __setitem__(self, key, value):
        if key not in self.__links:
            start = self.__start
            link = self.__links[key] = [start[_BEFORE], start, key]
            start[_BEFORE][_AFTER] = link
            start[_BEFORE] = link
        dict.__setitem__(self, key, value)

    def __delitem__(self, key):
        dict.__delitem__(self, key)
        before, after, _ = self.__links.pop(key)
        before[_AFTER], after[_BEFORE] = after, before

    def __walk(self, direction):
        link = self.__start[direction]
        while link is not self.__start:
            yield link[_KEY]
            link = link[direction]

    def __iter__(self):
        return self.__walk(_AFTER)

    def __reversed__(self):
        return self.__walk(_BEFORE)

    def clear(self):
        dict.clear(self)
        self.__links.clear()
        self.__start[:_KEY] = self.__start, self.__start

    def popitem(self, last=True):
        if not self:
            raise KeyError('dictionary is empty')
        key = self.__start[_BEFORE if last else _AFTER][_KEY]
        return key, self.pop(key)

    def pop(self, key, default=_MISSING):
        if key in self:
            default = self[key]
            del self[key]
        elif default is _MISSING:
            raise KeyError(key)
        return default

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]

    def viewkeys(self):
        return KeysView(self)

    def viewvalues(self):
        return ValuesView(self)

    def viewitems(self):
        return ItemsView(self)

    def copy(self):
        return type(self)(self)

    def __eq__(self, other):
        same = dict.__eq__(self, other)
        if same is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return same

    def __ne__(self, other):
        return not self == other

    def __reduce__(self):
        recipe = type(self), (map(list, self.items()),)
        extras = {name: value for name, value in vars(self).items()
                  if not name.startswith('_OrderedDict__')}
        return recipe + (extras,) if extras else recipe

    def __repr__(self):
        if id(self) in _being_shown:
            return '...'
        _being_shown.add(id(self))
        try:
            return '%s(%s)' % (type(self).__name__, self.items() or '')
        finally:
            _being_shown.remove(id(self))


for _name in 'keys', 'values', 'items', 'iterkeys', 'itervalues', 'iteritems', 'update':
    setattr(OrderedDict, _name, getattr(MutableMapping, _name).im_func)
_update = MutableMapping.update.im_func
