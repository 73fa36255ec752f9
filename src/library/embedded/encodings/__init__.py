"""Finds a codec by its name."""

import _codecs
from _codec_builder import describe, describe_marked

from . import _transforms

_ALIASES = {
    'ascii': '646 us us_ascii ansi_x3.4_1968 ansi_x3_4_1968 cp367',
    'latin_1': 'latin latin1 l1 8859 iso8859 iso8859_1 iso_8859_1 cp819',
    'utf_7': 'u7 utf7',
    'utf_8': 'u8 utf utf8',
    'utf_16': 'u16 utf16',
    'utf_32': 'u32 utf32',
    'utf_16_le': 'utf_16le',
    'utf_16_be': 'utf_16be',
    'utf_32_le': 'utf_32le',
    'utf_32_be': 'utf_32be',
    'iso8859_2': 'latin2 l2',
    'iso8859_5': 'cyrillic',
    'iso8859_7': 'greek',
    'iso8859_9': 'latin5 l5',
    'iso8859_15': 'latin9 l9',
    'mac_roman': 'macroman',
    'hex': 'hex_codec',
    'base64': 'base64_codec base_64',
    'zlib': 'zlib_codec zip',
    'rot_13': 'rot13',
}
_PREFIXES = ('windows_', 'cp'), ('ibm', 'cp'), ('iso_8859', 'iso8859')
_SELF_CONTAINED = 'ascii', 'latin_1', 'unicode_escape', 'raw_unicode_escape', 'unicode_internal'
_MULTIBYTE = 'utf_7', 'utf_8', 'utf_16_le', 'utf_16_be', 'utf_32_le', 'utf_32_be'
# The plain codec that each byte-order mark leads to. The first one is written.
_MARKED = {
    'utf_8_sig': [('\xef\xbb\xbf', 'utf_8'), ('', 'utf_8')],
    'utf_16': [('\xff\xfe', 'utf_16_le'), ('\xfe\xff', 'utf_16_be'), ('', 'utf_16_le')],
    'utf_32': [('\xff\xfe\0\0', 'utf_32_le'), ('\0\0\xfe\xff', 'utf_32_be'), ('', 'utf_32_le')],
}


def normalize_encoding(encoding):
    return '_'.join(''.join(c if c.isalnum() or c == '.' else ' ' for c in str(encoding)).split())


def _canonical(name):
    for canonical, aliases in _ALIASES.items():
        if name in aliases.split():
            return canonical
    for prefix, replacement in _PREFIXES:
        if name.startswith(prefix):
            return replacement + name[len(prefix):]
    return 'cp' + name if name.isdigit() else name


def _single_byte(name, title):
    from ._tables import TABLES
    if name not in TABLES:
        return None
    table = u''.join(map(unichr, range(256 - len(TABLES[name])))) + TABLES[name]
    inverse = _codecs.charmap_build(table)
    return describe(title,
                    lambda text, errors='strict': _codecs.charmap_encode(text, errors, inverse),
                    lambda data, errors='strict': _codecs.charmap_decode(data, errors, table))


def search_function(encoding):
    name = _canonical(normalize_encoding(encoding).lower())
    title = 'iso8859-1' if name == 'latin_1' else name.replace('_', '-')
    if name in _SELF_CONTAINED or name in _MULTIBYTE:
        encode, decode = getattr(_codecs, name + '_encode'), getattr(_codecs, name + '_decode')
        if name in _SELF_CONTAINED:
            return describe(title, encode, decode)
        return describe(
            title, encode, lambda data, errors='strict': decode(data, errors, True), decode)
    if name in _MARKED:
        return describe_marked(title, _MARKED[name])
    if name in _transforms.CODECS:
        return describe(title, *_transforms.CODECS[name])
    return _single_byte(name, title)


_codecs.register(search_function)
