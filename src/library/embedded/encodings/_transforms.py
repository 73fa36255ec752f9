"""The codecs that are not character sets: they turn bytes into other bytes."""

import _codecs


def _through(module, function):
    def convert(data, errors='strict'):
        return getattr(__import__(module), function)(data), len(data)

    return convert


def _quote(data, errors='strict'):
    import binascii
    return binascii.b2a_qp(data, quotetabs=True), len(data)


CODECS = {
    'hex_codec': (_through('binascii', 'hexlify'), _through('binascii', 'unhexlify')),
    'base64_codec': (_through('base64', 'encodestring'), _through('binascii', 'a2b_base64')),
    'zlib_codec': (_through('zlib', 'compress'), _through('zlib', 'decompress')),
    'bz2_codec': (_through('bz2', 'compress'), _through('bz2', 'decompress')),
    'quopri_codec': (_quote, _through('binascii', 'a2b_qp')),
    'string_escape': (_codecs.escape_encode, _codecs.escape_decode),
}
