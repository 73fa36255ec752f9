"""Python values to JSON text."""

import re

_ESCAPES = {char: '\\' + letter for char, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt')}
_NON_FINITE = {'nan': 'NaN', 'inf': 'Infinity', '-inf': '-Infinity'}

_escape_unsafe = re.compile(r'["\\\0-\x1f]').sub
_escape_unprintable = re.compile(r'[^ !#-\[\]-~]').sub


def _escape(found):
    char = found.group()
    code = ord(char)
    if code > 0xffff:
        high, low = divmod(code - 0x10000, 0x400)
        return '\\u%04x\\u%04x' % (0xd800 + high, 0xdc00 + low)
    return _ESCAPES.get(char) or '\\u%04x' % code


def encode_basestring(text):
    return '"' + _escape_unsafe(_escape, text) + '"'


def encode_basestring_ascii(text):
    if isinstance(text, str):
        text = text.decode('utf-8')
    return '"' + str(_escape_unprintable(_escape, text)) + '"'


class JSONEncoder(object):
    item_separator = ', '
    key_separator = ': '

    def __init__(self, skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True,
                 sort_keys=False, indent=None, separators=None, encoding='utf-8', default=None):
        self.skipkeys, self.sort_keys = skipkeys, sort_keys
        self.ensure_ascii, self.encoding = ensure_ascii, encoding
        self.check_circular, self.allow_nan, self.indent = check_circular, allow_nan, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        if default is not None:
            self.default = default

    def default(self, o):
        """A subclass returns a stand-in here for a value that JSON has no form for."""
        raise TypeError('%r is not JSON serializable' % (o,))

    def encode(self, o):
        return ''.join(self.iterencode(o))

    def iterencode(self, o, _one_shot=False):
        pieces = []
        self._write(o, pieces.append, '' if self.indent is None else '\n', set())
        return iter(pieces)

    def _string(self, text):
        if self.encoding not in ('utf-8', None) and isinstance(text, str):
            text = text.decode(self.encoding)
        return encode_basestring_ascii(text) if self.ensure_ascii else encode_basestring(text)

    def _word(self, value):
        """The text of a number, a boolean or None; otherwise None."""
        if value is None:
            return 'null'
        if isinstance(value, (int, long)):
            return 'true' if value is True else 'false' if value is False else str(value)
        if isinstance(value, float):
            text = float.__repr__(value)
            if text in _NON_FINITE and not self.allow_nan:
                raise ValueError('Out of range float values are not JSON compliant')
            return _NON_FINITE.get(text, text)

    def _members(self, mapping):
        """Yield what goes before each value of an object, and the value."""
        for key in sorted(mapping) if self.sort_keys else mapping:
            name = key if isinstance(key, basestring) else self._word(key)
            if name is not None:
                yield self._string(name) + self.key_separator, mapping[key]
            elif not self.skipkeys:
                raise TypeError('keys must be a string')

    def _write(self, value, emit, margin, enclosing):
        word = self._string(value) if isinstance(value, basestring) else self._word(value)
        if word is not None:
            return emit(word)
        if self.check_circular and id(value) in enclosing:
            raise ValueError('Circular reference detected')
        enclosing.add(id(value))
        if isinstance(value, dict):
            self._write_entries('{}', self._members(value), emit, margin, enclosing)
        elif isinstance(value, (list, tuple)):
            self._write_entries('[]', (('', item) for item in value), emit, margin, enclosing)
        else:
            self._write(self.default(value), emit, margin, enclosing)
        enclosing.discard(id(value))

    def _write_entries(self, brackets, entries, emit, margin, enclosing):
        inner = margin and margin + ' ' * self.indent
        lead, closer = brackets[0] + inner, brackets
        for label, value in entries:
            emit(lead + label)
            self._write(value, emit, inner, enclosing)
            lead, closer = self.item_separator + inner, margin + brackets[1]
        emit(closer)
