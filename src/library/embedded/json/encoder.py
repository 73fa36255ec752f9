"""Python values to JSON text."""

from _json import encode_basestring_ascii, make_encoder

# Programs replace these two to spell floats their own way.
FLOAT_REPR = float.__repr__
c_make_encoder = make_encoder

INFINITY = float('inf')
_ESCAPES = {code: encode_basestring_ascii(chr(code))[1:-1].decode() for code in range(32) + map(ord, '"\\')}


def encode_basestring(text):
    """Quote a string, escaping no more than JSON demands."""
    if isinstance(text, str):
        return encode_basestring(text.decode('latin-1')).encode('latin-1')
    return u'"' + text.translate(_ESCAPES) + u'"'


def _decoding(quote, encoding):
    return lambda text: quote(text.decode(encoding) if isinstance(text, str) else text)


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
        return ''.join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o, _one_shot=False):
        quote = encode_basestring_ascii if self.ensure_ascii else encode_basestring
        if self.encoding not in ('utf-8', None):
            quote = _decoding(quote, self.encoding)
        encode = make_encoder({} if self.check_circular else None, self.default, quote, self.indent,
                              self.key_separator, self.item_separator, self.sort_keys, self.skipkeys, self.allow_nan)
        ignores_float_repr = c_make_encoder and self.indent is None and not self.sort_keys
        if _one_shot and (ignores_float_repr or FLOAT_REPR is float.__repr__):
            return iter(encode(o, 0))

        def spell(value):
            is_finite_float = isinstance(value, float) and abs(value) < INFINITY
            return FLOAT_REPR(value) if is_finite_float else ''.join(encode(value, 0))

        from ._chunks import chunks
        return chunks(self, o, spell)
