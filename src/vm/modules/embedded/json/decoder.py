"""JSON text to Python values."""

import re

_WORDS = {'null': None, 'true': True, 'false': False}
_ESCAPES = dict(zip(u'"\\/bfnrt', u'"\\/\b\f\n\r\t'))

_spaces = re.compile(r'[ \t\n\r]*').match
_separator = re.compile(r'[ \t\n\r]*([,:\]}]?)[ \t\n\r]*').match
_scalar = re.compile(
    r'(null|true|false)|(NaN|-?Infinity)'
    r'|-?(?:0|[1-9]\d*)(\.\d+(?:[eE][-+]?\d+)?|[eE][-+]?\d+)?').match
_plain_run = re.compile(r'[^"\\\0-\x1f]*').match
_code_units = re.compile(
    r'\\u(?:(d[89ab][\da-f]{2})\\u(d[c-f][\da-f]{2})|([\da-f]{4}))', re.I).match


class _NoValue(Exception):
    """No value starts where one should."""


def _place(text, position):
    column = position - text.rfind('\n', 0, position)
    return 'line %d column %d' % (text.count('\n', 0, position) + 1, column)


def _fault(message, text, position):
    return ValueError('%s: %s (char %d)' % (message, _place(text, position), position))


def _escaped(text, position):
    """The character that the escape at `position` stands for, and where the escape ends."""
    letter = text[position + 1]
    if letter != 'u':
        if ord(letter) > 127 or letter not in _ESCAPES:
            raise _fault('Invalid \\escape', text, position)
        return _ESCAPES[letter], position + 2
    found = _code_units(text, position)
    if not found or found.end() == len(text):
        last_escape = found.end() - 6 if found else position
        raise _fault('Invalid \\uXXXX escape', text, last_escape + 1)
    high, low, single = found.groups()
    if single:
        return unichr(int(single, 16)), found.end()
    return unichr(0x10000 + (int(high, 16) - 0xd800) * 0x400 + int(low, 16) - 0xdc00), found.end()


def scanstring(text, start, encoding=None, strict=True):
    """The string whose opening quote is just before `start`, and where it ends."""
    if not 0 <= start < len(text):
        raise ValueError('end is out of bounds')
    result = u''
    position = start
    while True:
        run = _plain_run(text, position).group()
        result += run.decode(encoding or 'utf-8') if isinstance(run, str) else run
        position += len(run)
        stop = text[position:position + 1]
        if stop == '"':
            return result, position + 1
        if not stop or stop == '\\' and position + 1 == len(text):
            raise _fault('Unterminated string starting at', text, start - 1)
        if stop == '\\':
            stop, position = _escaped(text, position)
        elif strict:
            raise _fault('Invalid control character at', text, position)
        else:
            position += 1
        result += stop


class JSONDecoder(object):
    def __init__(self, encoding=None, object_hook=None, parse_float=None, parse_int=None,
                 parse_constant=None, strict=True, object_pairs_hook=None):
        self.encoding, self.strict = encoding, strict
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant = parse_constant or float

    def decode(self, s):
        value, end = self.raw_decode(s, _spaces(s).end())
        end = _spaces(s, end).end()
        if end < len(s):
            raise ValueError('Extra data: %s - %s (char %d - %d)'
                             % (_place(s, end), _place(s, len(s)), end, len(s)))
        return value

    def raw_decode(self, s, idx=0):
        """The value that starts at `idx`, and where it ends."""
        try:
            return self._value(s, idx)
        except _NoValue:
            raise ValueError('No JSON object could be decoded')

    def _value(self, text, position):
        first = text[position:position + 1]
        if first == '"':
            return scanstring(text, position + 1, self.encoding, self.strict)
        if first == '[':
            return self._entries(text, position, self._value, ']')
        if first == '{':
            pairs, end = self._entries(text, position, self._member, '}')
            if self.object_pairs_hook is not None:
                return self.object_pairs_hook(pairs), end
            return (dict(pairs) if self.object_hook is None else self.object_hook(dict(pairs))), end
        found = _scalar(text, position)
        if not found:
            raise _NoValue
        parse = None, _WORDS.get, self.parse_constant, self.parse_float
        return (parse[found.lastindex or 0] or self.parse_int)(found.group()), found.end()

    def _member(self, text, position):
        if not text.startswith('"', position):
            raise _fault('Expecting property name', text, position)
        key, position = scanstring(text, position + 1, self.encoding, self.strict)
        found = _separator(text, position)
        if found.group(1) != ':':
            raise _fault('Expecting : delimiter', text, found.start(1))
        value, position = self._value(text, found.end())
        return (key, value), position

    def _entries(self, text, opener, read, closer):
        entries = []
        position = _spaces(text, opener + 1).end()
        if text.startswith(closer, position):
            return entries, position + 1
        while position < len(text):
            entry, position = read(text, position)
            entries.append(entry)
            found = _separator(text, position)
            if found.group(1) == closer:
                return entries, found.end(1)
            if found.start(1) == len(text):
                break
            if found.group(1) != ',':
                raise _fault('Expecting , delimiter', text, found.start(1))
            position = found.end()
        raise _fault('Expecting object', text, len(text) - 1)
