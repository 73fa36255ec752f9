"""Tools for working with functions."""

from _functools import partial, reduce

WRAPPER_ASSIGNMENTS = '__module__', '__name__', '__doc__'
WRAPPER_UPDATES = '__dict__',

_ORDERINGS = '__lt__', '__le__', '__gt__', '__ge__'


def update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    for name in assigned:
        setattr(wrapper, name, getattr(wrapped, name))
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name))
    return wrapper


def wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


def _ordering_from(known, wanted):
    same_direction = known[2] == wanted[2]
    known_holds_if_equal, wanted_holds_if_equal = known[3] == 'e', wanted[3] == 'e'

    def compare(self, other):
        answer = getattr(self, known)(other)
        if answer is NotImplemented:
            return answer
        if bool(answer) == known_holds_if_equal and self == other:
            return wanted_holds_if_equal
        return bool(answer) == same_direction

    compare.__name__ = wanted
    return compare


def _differs(self, other):
    answer = self.__eq__(other)
    return answer if answer is NotImplemented else not answer


def total_ordering(cls):
    """Give a class that has __eq__ and one ordering method all the others."""
    defined = dir(cls)
    known = [name for name in _ORDERINGS if name in defined]
    if not known:
        raise ValueError('must define at least one ordering operation: < > <= >=')
    for name in _ORDERINGS:
        if name not in defined:
            setattr(cls, name, _ordering_from(known[0], name))
    if '__eq__' in defined and '__ne__' not in defined:
        cls.__ne__ = _differs
    return cls


def cmp_to_key(mycmp):
    """Turn a comparison function into a key function."""

    def comparison(*signs):
        return lambda self, other: cmp(mycmp(self.obj, other.obj), 0) in signs

    class K(object):
        __slots__ = 'obj',
        __hash__ = None
        __lt__, __eq__, __gt__ = comparison(-1), comparison(0), comparison(1)
        __le__, __ne__, __ge__ = comparison(-1, 0), comparison(-1, 1), comparison(0, 1)

        def __init__(self, obj):
            self.obj = obj

    return K
