"""A dict that remembers the order in which its keys came."""

from collections._abstract import ItemsView, KeysView, MutableMapping, ValuesView

_GAP = object()
_being_shown = set()


class OrderedDict(dict):
    # The keys stand in a list. A removed key leaves a gap, until half of the list is gaps.

    __module__ = 'collections'

    def __new__(*args, **pairs):
        self = dict.__new__(args[0])
        self.__reset([])
        return self

    def __init__(*args, **pairs):
        _update(*args, **pairs)

    def __reset(self, keys):
        self.__keys = keys
        self.__places = dict(zip(keys, xrange(len(keys))))
        self.__first = 0

    def __setitem__(self, key, value):
        if key not in self.__places:
            self.__places[key] = len(self.__keys)
            self.__keys.append(key)
        dict.__setitem__(self, key, value)

    def __delitem__(self, key):
        dict.__delitem__(self, key)
        keys = self.__keys
        keys[self.__places.pop(key)] = _GAP
        if len(keys) > 2 * len(self.__places):
            self.__reset([key for key in keys if key is not _GAP])
            return
        while keys[-1] is _GAP:
            keys.pop()
        while keys[self.__first] is _GAP:
            self.__first += 1

    def __walk(self, places):
        keys = self.__keys
        for place in places:
            if place < len(keys) and keys[place] in self.__places:
                yield keys[place]

    def __iter__(self):
        return self.__walk(xrange(self.__first, len(self.__keys)))

    def __reversed__(self):
        return self.__walk(reversed(xrange(self.__first, len(self.__keys))))

    def clear(self):
        dict.clear(self)
        self.__reset([])

    def popitem(self, last=True):
        if not self:
            raise KeyError('dictionary is empty')
        key = self.__keys[-1 if last else self.__first]
        return key, self.pop(key)

    def pop(self, key, default=_GAP):
        if key in self:
            default = self[key]
            del self[key]
        elif default is _GAP:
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
