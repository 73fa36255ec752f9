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


def _line(value, context, depth, level):
    """The text, whether eval could read it, and whether it has a cycle. `context` has the ids of its parents."""
    kind = _kind(value)
    if kind not in _BRACKETS or not value:
        text = repr(value)
        return text, text[:1] not in '<', False
    opening, closing = _brackets(value, kind)
    if depth and level >= depth:
        return opening + '...' + closing, False, id(value) in context
    if id(value) in context:
        return _RECURSION % (type(value).__name__, id(value)), False, True
    context[id(value)] = 1
    items = [part for pair in sorted(value.items()) for part in pair] if kind is dict else value
    texts, readable, recursive = zip(*[_line(item, context, depth, level + 1) for item in items])
    del context[id(value)]
    if kind is dict:
        texts = map('%s: %s'.__mod__, zip(texts[::2], texts[1::2]))
    return opening + ', '.join(texts) + closing, all(readable), any(recursive)


class PrettyPrinter:
    def __init__(self, indent=1, width=80, depth=None, stream=None):
        self._indent, self._width, self._depth = int(indent), int(width), depth
        self._stream = sys.stdout if stream is None else stream
        assert self._indent >= 0, 'indent must be >= 0'
        assert depth is None or depth > 0, 'depth must be > 0'
        assert self._width, 'width must be != 0'

    def pprint(self, object):
        self._stream.write(self.pformat(object) + '\n')

    def pformat(self, object):
        return self._lines(object, 0, {})

    def isreadable(self, object):
        _, readable, recursive = self.format(object, {}, 0, 0)
        return readable and not recursive

    def isrecursive(self, object):
        return self.format(object, {}, 0, 0)[2]

    def format(self, object, context, maxlevels, level):
        """A value on one line. A subclass can spell some values its own way here."""
        return _line(object, context, maxlevels, level)

    def _lines(self, value, column, context):
        level, kind = len(context), _kind(value)
        if id(value) in context:
            return _RECURSION % (type(value).__name__, id(value))
        line = self.format(value, dict(context), self._depth, level)[0]
        if not kind or self._depth and level >= self._depth or kind not in _BRACKETS and not value:
            return line
        fits = len(line) < self._width - column - level
        opening, closing = _brackets(value, kind)
        column += len(opening) - 1 + self._indent
        context = dict(context.items() + [(id(value), 1)])
        if kind is dict:
            label = lambda key: self.format(key, dict(context), self._depth, level + 1)[0] + ': '
            entries = [(label(key), item) for key, item in sorted(value.items())]
        else:
            entries = [('', item) for item in (value if kind in _BRACKETS else sorted(value))]
        parts = [label + self._lines(item, column + len(label), context) for label, item in entries]
        separator = ', ' if fits else ',\n' + ' ' * column
        padding = ' ' * (self._indent - 1) if kind is dict or not fits else ''
        return opening + padding + separator.join(parts) + closing


def pprint(object, stream=None, indent=1, width=80, depth=None):
    PrettyPrinter(indent, width, depth, stream).pprint(object)


def pformat(object, indent=1, width=80, depth=None):
    return PrettyPrinter(indent, width, depth).pformat(object)


def saferepr(object):
    return _line(object, {}, None, 0)[0]


def isreadable(object):
    return PrettyPrinter().isreadable(object)


def isrecursive(object):
    return PrettyPrinter().isrecursive(object)
