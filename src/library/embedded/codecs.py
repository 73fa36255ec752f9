"""The codec registry, and the classes that codecs and encoded files are made of."""

import __builtin__
from _codecs import *

BOM_UTF8 = '\xef\xbb\xbf'
BOM = BOM32_LE = BOM_UTF16 = BOM_LE = BOM_UTF16_LE = '\xff\xfe'
BOM_BE = BOM32_BE = BOM_UTF16_BE = '\xfe\xff'
BOM_UTF32 = BOM64_LE = BOM_UTF32_LE = '\xff\xfe\0\0'
BOM_UTF32_BE = BOM64_BE = '\0\0\xfe\xff'

strict_errors, ignore_errors, replace_errors = map(lookup_error, ['strict', 'ignore', 'replace'])
xmlcharrefreplace_errors = lookup_error('xmlcharrefreplace')
backslashreplace_errors = lookup_error('backslashreplace')

_CHUNK = 4096


class CodecInfo(tuple):
    _is_text_encoding = True

    def __new__(cls, encode, decode, streamreader=None, streamwriter=None,
                incrementalencoder=None, incrementaldecoder=None, name=None):
        info = tuple.__new__(cls, (encode, decode, streamreader, streamwriter))
        info.encode, info.decode, info.streamreader, info.streamwriter = info
        info.incrementalencoder, info.incrementaldecoder = incrementalencoder, incrementaldecoder
        info.name = name
        return info

    def __repr__(self):
        return '<codecs.CodecInfo object for encoding %s at 0x%x>' % (self.name, id(self))


class Codec:
    """Both methods return their result and how much of the input they used."""

    def encode(self, input, errors='strict'):
        raise NotImplementedError

    decode = encode


class _Incremental(object):
    def __init__(self, errors='strict'):
        self.errors = errors
        self.buffer = ''

    def reset(self):
        self.buffer = ''

    def _convert(self, step, input, final):
        """Convert as much as `step` can, and keep the rest for the next call."""
        pending = self.buffer + input
        output, used = step(pending, self.errors, final)
        self.buffer = pending[used:]
        return output


class IncrementalEncoder(_Incremental):
    def encode(self, input, final=False):
        raise NotImplementedError

    def getstate(self):
        return self.buffer or 0

    def setstate(self, state):
        self.buffer = state or ''


class IncrementalDecoder(_Incremental):
    def decode(self, input, final=False):
        raise NotImplementedError

    def getstate(self):
        return self.buffer, 0

    def setstate(self, state):
        self.buffer = state[0]


class BufferedIncrementalEncoder(IncrementalEncoder):
    def encode(self, input, final=False):
        return self._convert(self._buffer_encode, input, final)


class BufferedIncrementalDecoder(IncrementalDecoder):
    def decode(self, input, final=False):
        return self._convert(self._buffer_decode, input, final)


class _Wrapper:
    """Passes whatever it does not do itself on to its stream."""

    def __getattr__(self, name):
        return getattr(self.stream, name)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stream.close()


class _Lines:
    def __iter__(self):
        return self

    def next(self):
        line = self.readline()
        if line:
            return line
        raise StopIteration


class StreamWriter(_Wrapper, Codec):
    def __init__(self, stream, errors='strict'):
        self.stream, self.errors = stream, errors

    def write(self, object):
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list):
        self.write(''.join(list))

    def reset(self):
        """A codec that has state clears it here."""

    def seek(self, offset, whence=0):
        self.stream.seek(offset, whence)
        if (offset, whence) == (0, 0):
            self.reset()


class StreamReader(_Wrapper, _Lines, Codec):
    def __init__(self, stream, errors='strict'):
        self.stream, self.errors = stream, errors
        self.bytebuffer = self.charbuffer = ''

    def _fill(self, read, *size):
        """Decode some more of the stream, and say whether there was more."""
        fresh = read(*size)
        pending = self.bytebuffer + fresh
        text, used = self.decode(pending, self.errors)
        self.bytebuffer = pending[used:]
        self.charbuffer += text
        return bool(fresh)

    def _take(self, count):
        text, self.charbuffer = self.charbuffer[:count], self.charbuffer[count:]
        return text

    def read(self, size=-1, chars=-1, firstline=False):
        wanted = size if chars < 0 else chars
        if wanted < 0:
            self._fill(self.stream.read)
            return self._take(len(self.charbuffer))
        while len(self.charbuffer) < wanted and self._fill(self.stream.read, max(size, wanted)):
            pass
        return self._take(wanted)

    def readline(self, size=None, keepends=True):
        # A stream need not have lines. Where it has, reading one leaves little to split.
        read = getattr(self.stream, 'readline', self.stream.read)
        while True:
            line = (self.charbuffer.splitlines(True) or [self.charbuffer])[0]
            # A carriage return at the end of the buffer may be half of a line end.
            has_end = line and line.splitlines()[0] != line
            whole = has_end and (len(line) < len(self.charbuffer) or not line.endswith('\r'))
            if whole or size is not None and len(line) >= size >= 0:
                break
            if not self._fill(read, max(_CHUNK, len(line))):
                break
        line = self._take(len(line) if size is None or size < 0 else min(len(line), size))
        return line if keepends else ''.join(line.splitlines() or [line])

    def readlines(self, sizehint=None, keepends=True):
        return self.read().splitlines(keepends)

    def reset(self):
        self.bytebuffer = self.charbuffer = ''

    def seek(self, offset, whence=0):
        self.stream.seek(offset, whence)
        self.reset()


class StreamReaderWriter(_Wrapper, _Lines):
    encoding = 'unknown'

    def __init__(self, stream, Reader, Writer, errors='strict'):
        self.stream, self.errors = stream, errors
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)

    def read(self, size=-1):
        return self.reader.read(size)

    def readline(self, size=None):
        return self.reader.readline(size)

    def readlines(self, sizehint=None):
        return self.reader.readlines(sizehint)

    def write(self, data):
        self.writer.write(data)

    def writelines(self, list):
        self.write(''.join(list))

    def reset(self):
        self.reader.reset()
        self.writer.reset()

    def seek(self, offset, whence=0):
        self.writer.seek(offset, whence)
        self.reader.reset()


class StreamRecoder(StreamReaderWriter):
    """Shows a stream of one encoding as bytes of another."""

    def __init__(self, stream, encode, decode, Reader, Writer, errors='strict'):
        StreamReaderWriter.__init__(self, stream, Reader, Writer, errors)
        self.encode, self.decode = encode, decode

    def read(self, size=-1):
        return self.encode(self.reader.read(size), self.errors)[0]

    def readline(self, size=None):
        return self.encode(self.reader.readline(size), self.errors)[0]

    def readlines(self, sizehint=None):
        return self.read().splitlines(True)

    def write(self, data):
        self.writer.write(self.decode(data, self.errors)[0])


def open(filename, mode='rb', encoding=None, errors='strict', buffering=1):
    """Open a file that reads and writes unicode, if an encoding is given."""
    if encoding is None:
        return __builtin__.open(filename, mode, buffering)
    codec = lookup(encoding)
    mode = mode.replace('U', '').replace('b', '') or 'r'
    stream = __builtin__.open(filename, mode + 'b', buffering)
    wrapper = StreamReaderWriter(stream, codec.streamreader, codec.streamwriter, errors)
    wrapper.encoding = encoding
    return wrapper


def EncodedFile(file, data_encoding, file_encoding=None, errors='strict'):
    file_encoding = file_encoding or data_encoding
    shown, stored = lookup(data_encoding), lookup(file_encoding)
    recoder = StreamRecoder(
        file, shown.encode, shown.decode, stored.streamreader, stored.streamwriter, errors)
    recoder.data_encoding, recoder.file_encoding = data_encoding, file_encoding
    return recoder


def _getter(part):
    def get(encoding):
        found = getattr(lookup(encoding), part)
        if found is None:
            raise LookupError(encoding)
        return found

    return get


getencoder, getincrementalencoder = _getter('encode'), _getter('incrementalencoder')
getdecoder, getincrementaldecoder = _getter('decode'), _getter('incrementaldecoder')
getreader, getwriter = _getter('streamreader'), _getter('streamwriter')


def _converted(chunks, convert):
    for chunk in chunks:
        output = convert(chunk)
        if output:
            yield output
    output = convert('', True)
    if output:
        yield output


def iterencode(iterator, encoding, errors='strict', **options):
    return _converted(iterator, getincrementalencoder(encoding)(errors, **options).encode)


def iterdecode(iterator, encoding, errors='strict', **options):
    return _converted(iterator, getincrementaldecoder(encoding)(errors, **options).decode)


def make_identity_dict(keys):
    return dict(zip(keys, keys))


def make_encoding_map(decoding_map):
    """Invert a table. A character that several bytes stand for maps to None."""
    inverse = {}
    for byte, character in decoding_map.items():
        inverse[character] = None if character in inverse else byte
    return inverse
