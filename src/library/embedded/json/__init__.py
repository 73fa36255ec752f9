"""Reads and writes JSON."""

from . import encoder
from .decoder import JSONDecoder
from .encoder import JSONEncoder

__all__ = ['dump', 'dumps', 'load', 'loads', 'JSONDecoder', 'JSONEncoder']
__version__ = '2.0.9'

_usual_decoder, _usual_encoder = JSONDecoder(), JSONEncoder()


def _encoder(skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True, cls=None,
             indent=None, separators=None, encoding='utf-8', default=None, sort_keys=False, **options):
    options.update(skipkeys=skipkeys, ensure_ascii=ensure_ascii, check_circular=check_circular,
                   allow_nan=allow_nan, indent=indent, separators=separators, encoding=encoding,
                   default=default, sort_keys=sort_keys)
    return (cls or JSONEncoder)(**options)


def dumps(obj, *args, **options):
    return (_encoder(*args, **options) if args or options else _usual_encoder).encode(obj)


def dump(obj, fp, *args, **options):
    writer = _encoder(*args, **options)
    is_plain = type(writer).iterencode == JSONEncoder.iterencode and encoder.FLOAT_REPR is float.__repr__
    for chunk in writer.iterencode(obj, _one_shot=True) if is_plain else writer.iterencode(obj):
        fp.write(chunk)


def loads(s, encoding=None, cls=None, **options):
    if encoding is None and cls is None and not options:
        return _usual_decoder.decode(s)
    return (cls or JSONDecoder)(encoding=encoding, **options).decode(s)


def load(fp, *args, **options):
    return loads(fp.read(), *args, **options)
