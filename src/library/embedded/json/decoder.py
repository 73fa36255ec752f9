"""JSON text to Python values."""

from _json import make_scanner, scanstring

_CONSTANTS = {name: float(name) for name in ('NaN', 'Infinity', '-Infinity')}


def _after_spaces(text, position):
    if not isinstance(text, basestring):
        raise TypeError('expected string or buffer')
    while text[position:position + 1] in (' ', '\t', '\n', '\r'):
        position += 1
    return position


def _place(text, position):
    column = position - text.rfind('\n', 0, position)
    return 'line %d column %d' % (text.count('\n', 0, position) + 1, column)


class JSONDecoder(object):
    def __init__(self, encoding=None, object_hook=None, parse_float=None, parse_int=None,
                 parse_constant=None, strict=True, object_pairs_hook=None):
        self.encoding, self.strict = encoding, strict
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant = parse_constant or _CONSTANTS.__getitem__
        self.scan_once = make_scanner(self)

    def decode(self, s):
        value, end = self.raw_decode(s, _after_spaces(s, 0))
        end = _after_spaces(s, end)
        if end < len(s):
            raise ValueError('Extra data: %s - %s (char %d - %d)'
                             % (_place(s, end), _place(s, len(s)), end, len(s)))
        return value

    def raw_decode(self, s, idx=0):
        """The value that starts at `idx`, and where it ends."""
        try:
            return self.scan_once(s, idx)
        except StopIteration:
            raise ValueError('No JSON object could be decoded')
