"""Finds a codec by its name."""

import _codecs

from . import _transforms
from ._builder import describe, describe_marked

_SELF_CONTAINED = 'ascii', 'latin_1', 'unicode_escape', 'raw_unicode_escape', 'unicode_internal', 'charmap'
_MULTIBYTE = 'utf_7', 'utf_8', 'utf_16_le', 'utf_16_be', 'utf_32_le', 'utf_32_be'
# The plain codec that each byte-order mark leads to. The first one is written.
_MARKED = {
    'utf_8_sig': [('\xef\xbb\xbf', 'utf_8'), ('', 'utf_8')],
    'utf_16': [('\xff\xfe', 'utf_16_le'), ('\xfe\xff', 'utf_16_be'), ('', 'utf_16_le')],
    'utf_32': [('\xff\xfe\0\0', 'utf_32_le'), ('\0\0\xfe\xff', 'utf_32_be'), ('', 'utf_32_le')],
}


def normalize_encoding(encoding):
    return '_'.join(''.join(c if c.isalnum() or c == '.' else ' ' for c in str(encoding)).split())


def _from_table(name, title):
    maps = _codecs._charmaps(name)
    if maps:
        table, inverse = maps
        return describe(title,
                        lambda text, errors='strict': _codecs.charmap_encode(text, errors, inverse),
                        lambda data, errors='strict': _codecs.charmap_decode(data, errors, table))
    import _codecs_cn
    try:
        native = _codecs_cn.getcodec(name)
    except LookupError:
        return None
    from . import _east_asian
    return _east_asian.describe(name, native)


def search_function(encoding):
    name = _codecs._standard_name(encoding)
    title = 'iso8859-1' if name == 'latin_1' else name.replace('_codec', '').replace('_', '-')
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
    return _from_table(name, title)


_codecs.register(search_function)
