"""Containers beyond the built-in ones, and the abstract classes of containers."""

import sys as _sys
from _collections import defaultdict, deque
from itertools import chain as _chain
from itertools import repeat as _repeat
from keyword import iskeyword as _iskeyword
from operator import itemgetter as _itemgetter

from ._abstract import *
from ._abstract import __all__ as _abstract_names
from ._ordered import OrderedDict

__all__ = ['Counter', 'OrderedDict', 'defaultdict', 'deque', 'namedtuple'] + _abstract_names


class Counter(dict):
    """A dict from things to how many of each there are."""

    # No parameter has a name, so that any name can be counted.
    def __init__(*args, **counts):
        Counter.update(*args, **counts)

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def _add(self, sign, counts, source=None):
        if not isinstance(source, Mapping):
            for thing in () if source is None else source:
                self[thing] = self.get(thing, 0) + sign
        elif sign > 0 and not self:
            dict.update(self, source)
        else:
            for thing, count in source.iteritems():
                self[thing] = self.get(thing, 0) + sign * count
        if counts:
            self._add(sign, None, counts)

    def update(*args, **counts):
        args[0]._add(1, counts, *args[1:])

    def subtract(*args, **counts):
        args[0]._add(-1, counts, *args[1:])

    def most_common(self, n=None):
        ranking = sorted(self.iteritems(), key=_itemgetter(1), reverse=True)
        return ranking if n is None else ranking[:max(n, 0)]

    def elements(self):
        return _chain.from_iterable(_repeat(thing, count) for thing, count in self.iteritems())

    @classmethod
    def fromkeys(cls, iterable, v=None):
        raise NotImplementedError(
            'Counter.fromkeys() is undefined.  Use Counter(iterable) instead.')

    def copy(self):
        return type(self)(self)

    def __reduce__(self):
        return type(self), (dict(self),)

    def __repr__(self):
        counts = ', '.join('%r: %r' % pair for pair in self.most_common())
        return '%s(%s)' % (type(self).__name__, counts and '{%s}' % counts)

    def _combined(self, other, combine):
        if not isinstance(other, Counter):
            return NotImplemented
        result = Counter()
        for thing in _chain(self, other):
            count = combine(self[thing], other[thing])
            if count > 0:
                result[thing] = count
        return result

    def __add__(self, other):
        return self._combined(other, lambda ours, theirs: ours + theirs)

    def __sub__(self, other):
        return self._combined(other, lambda ours, theirs: ours - theirs)

    def __or__(self, other):
        return self._combined(other, max)

    def __and__(self, other):
        return self._combined(other, lambda ours, theirs: min(theirs, ours))


def _name_fault(name):
    if not all(char.isalnum() or char == '_' for char in name):
        rule = 'can only contain alphanumeric characters and underscores'
    elif _iskeyword(name):
        rule = 'cannot be a keyword'
    elif not name or name[0].isdigit():
        rule = 'cannot start with a number'
    else:
        return None
    return 'Type names and field names %s: %r' % (rule, name)


def _field_fault(name, earlier):
    if name.startswith('_'):
        return 'Field names cannot start with an underscore: %r' % name
    if name in earlier:
        return 'Encountered duplicate field name: %r' % name
    return _name_fault(name)


class _Record(object):
    """The members that every named tuple is given."""

    @classmethod
    def _make(cls, iterable):
        record = tuple.__new__(cls, iterable)
        if len(record) != len(cls._fields):
            raise TypeError('Expected %d arguments, got %d' % (len(cls._fields), len(record)))
        return record

    def _replace(_self, **changes):
        values = [changes.pop(name, value) for name, value in zip(_self._fields, _self)]
        if changes:
            raise ValueError('Got unexpected field names: %r' % list(changes))
        return _self._make(values)

    def _asdict(self):
        return OrderedDict(zip(self._fields, self))

    def __getnewargs__(self):
        return tuple(self)

    def __getstate__(self):
        """The fields are all there is to pickle."""


def namedtuple(typename, field_names, verbose=False, rename=False):
    """Make a subclass of tuple whose items have names."""
    typename = str(typename)
    if _name_fault(typename):
        raise ValueError(_name_fault(typename))
    if isinstance(field_names, basestring):
        field_names = field_names.replace(',', ' ').split()
    fields = ()
    for name in map(str, field_names):
        fault = _field_fault(name, fields)
        if fault and not rename:
            raise ValueError(fault)
        fields += ('_%d' % len(fields) if fault else name,)

    # A compiled constructor is fast, and checks its arguments as any function does.
    source = 'def __new__(_cls, {0}): return _new(_cls, ({0}))'.format(
        ''.join(name + ', ' for name in fields))
    if verbose:
        print source
    members = {}
    exec source in {'_new': tuple.__new__}, members
    layout = '%s(%s)' % (typename, ', '.join(name + '=%r' for name in fields))
    for name in '_make', '_replace', '_asdict', '__getnewargs__', '__getstate__':
        members[name] = vars(_Record)[name]
    for index, name in enumerate(fields):
        members[name] = property(_itemgetter(index), doc='Alias for field number %d' % index)
    members.update(
        _fields=fields, __slots__=(), __dict__=property(members['_asdict']),
        __repr__=lambda self: layout % self,
        __doc__=layout.replace('=%r', ''),
        __module__=_sys._getframe(1).f_globals.get('__name__', '__main__'))
    return type(typename, (tuple,), members)
