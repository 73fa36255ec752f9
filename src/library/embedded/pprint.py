"""Prints containers with sorted keys, over several lines where one is too short."""

import sys

__all__ = ['pprint', 'pformat', 'isreadable', 'isrecursive', 'saferepr', 'PrettyPrinter']

_BRACKETS = {dict: '{}', list: '[]', tuple: '()'}
_RECURSION = '<Recursion on %s with id=%s>'


def _kind(value):
    """The built-in container whose repr the value uses, if any."""
    for kind in dict, list, tuple, set, frozenset:
        if isinstance(value, kind) and type(value).__repr__ == kind.__repr__:
            return kind


def _brackets(value, kind):
    opening, closing = _BRACKETS.get(kind) or (type(value).__name__ + '([', '])')
    return opening, ',' + closing if kind is tuple and len(value) == 1 else closing


class PrettyPrinter:
    def __init__(self, indent=1, width=80, depth=None, stream=None):
        self._indent, self._width, self._depth, self._stream = indent, width, depth, stream
        self._readable, self._recursive = True, False

    def pprint(self, object):
        (sys.stdout if self._stream is None else self._stream).write(self.pformat(object) + '\n')

    def pformat(self, object):
        self._readable, self._recursive = True, False
        return self._lines(object, 0, ())

    def isreadable(self, object):
        self.pformat(object)
        return self._readable

    def isrecursive(self, object):
        self.pformat(object)
        return self._recursive

    def _line(self, value, parents):
        """`parents` holds the id of each container around the value."""
        kind = _kind(value)
        if kind not in _BRACKETS or not value:
            text = repr(value)
            self._readable &= text[:1] not in '<'
            return text
        opening, closing = _brackets(value, kind)
        if self._depth and len(parents) >= self._depth:
            self._readable = False
            return opening + '...' + closing
        if id(value) in parents:
            self._readable, self._recursive = False, True
            return _RECURSION % (type(value).__name__, id(value))
        parents += id(value),
        if kind is dict:
            parts = ['%s: %s' % (self._line(key, parents), self._line(item, parents))
                     for key, item in sorted(value.items())]
        else:
            parts = [self._line(item, parents) for item in value]
        return opening + ', '.join(parts) + closing

    def _lines(self, value, column, parents):
        line, kind = self._line(value, parents), _kind(value)
        if not kind or not value or id(value) in parents or len(parents) == self._depth:
            return line
        fits = len(line) < self._width - column - len(parents)
        opening, closing = _brackets(value, kind)
        column += len(opening) - 1 + self._indent
        parents += id(value),
        if kind is dict:
            entries = [(self._line(key, parents) + ': ', item) for key, item in sorted(value.items())]
        else:
            entries = [('', item) for item in (value if kind in _BRACKETS else sorted(value))]
        parts = [label + self._lines(item, column + len(label), parents) for label, item in entries]
        separator = ', ' if fits else ',\n' + ' ' * column
        padding = ' ' * (self._indent - 1) if kind is dict or not fits else ''
        return opening + padding + separator.join(parts) + closing


def pprint(object, stream=None, indent=1, width=80, depth=None):
    PrettyPrinter(indent, width, depth, stream).pprint(object)


def pformat(object, indent=1, width=80, depth=None):
    return PrettyPrinter(indent, width, depth).pformat(object)


def saferepr(object):
    return PrettyPrinter()._line(object, ())


def isreadable(object):
    return PrettyPrinter().isreadable(object)


def isrecursive(object):
    return PrettyPrinter().isrecursive(object)
