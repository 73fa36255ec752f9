"""The codecs that are not character sets: hex, base64, zlib, rot13 and string_escape."""

import _codecs


def _through(module, function):
    def convert(data, errors='strict'):
        return getattr(__import__(module), function)(data), len(data)

    return convert


def _rot13_table():
    table = range(256)
    for first in ord('A'), ord('a'):
        table[first:first + 26] = table[first + 13:first + 26] + table[first:first + 13]
    return str(bytearray(table))


_ROT13 = _rot13_table()


def _rot13_encode(text, errors='strict'):
    return unicode(text).encode('latin-1', errors).translate(_ROT13), len(text)


def _rot13_decode(data, errors='strict'):
    return str(data).translate(_ROT13).decode('latin-1'), len(data)


CODECS = {
    'hex': (_through('binascii', 'hexlify'), _through('binascii', 'unhexlify')),
    'base64': (_through('base64', 'encodestring'), _through('binascii', 'a2b_base64')),
    'zlib': (_through('zlib', 'compress'), _through('zlib', 'decompress')),
    'rot_13': (_rot13_encode, _rot13_decode),
    'string_escape': (_codecs.escape_encode, _codecs.escape_decode),
}
