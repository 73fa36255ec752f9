"""Builds a whole codec, with its incremental and stream classes, from its functions."""

import codecs


def _complete(name, encode, decode, Encoder, Decoder):
    class StreamWriter(codecs.StreamWriter):
        def __init__(self, stream, errors='strict'):
            codecs.StreamWriter.__init__(self, stream, errors)
            self._encoder = Encoder(errors)

        def encode(self, input, errors='strict'):
            self._encoder.errors = errors
            return self._encoder.encode(input), len(input)

        def reset(self):
            self._encoder.reset()

    class StreamReader(codecs.StreamReader):
        def __init__(self, stream, errors='strict'):
            codecs.StreamReader.__init__(self, stream, errors)
            self._decoder = Decoder(errors)

        def decode(self, input, errors='strict'):
            return self._decoder._buffer_decode(input, errors, False)

        def reset(self):
            codecs.StreamReader.reset(self)
            self._decoder.reset()

    return codecs.CodecInfo(encode, decode, StreamReader, StreamWriter, Encoder, Decoder, name)


def describe(name, encode, decode, decode_part=None):
    """`decode_part` is for encodings in which a character can be cut in two."""

    class IncrementalEncoder(codecs.IncrementalEncoder):
        def encode(self, input, final=False):
            return encode(input, self.errors)[0]

    class IncrementalDecoder(codecs.BufferedIncrementalDecoder):
        def _buffer_decode(self, input, errors, final):
            return decode_part(input, errors, final) if decode_part else decode(input, errors)

    return _complete(name, encode, decode, IncrementalEncoder, IncrementalDecoder)


def describe_marked(name, variants):
    """A codec whose text starts with one of the marks in `variants`, a list of (mark, codec)."""
    own_mark, own_codec = variants[0]

    class IncrementalEncoder(codecs.IncrementalEncoder):
        mark = own_mark

        def encode(self, input, final=False):
            mark, self.mark = self.mark, ''
            return mark + codecs.encode(input, own_codec, self.errors)

        def reset(self):
            self.mark = own_mark

        def getstate(self):
            return len(self.mark)

        def setstate(self, state):
            self.mark = own_mark if state else ''

    class IncrementalDecoder(codecs.BufferedIncrementalDecoder):
        codec = None
        # Without a mark, UTF-16 and UTF-32 are taken as little-endian only when they come all at once.
        needs_mark = own_codec != 'utf_8'

        def _buffer_decode(self, input, errors, final):
            mark, codec = '', self.codec
            if self.codec is None:
                if not final and any(each.startswith(input) for each, _ in variants):
                    return u'', 0
                mark, codec = next(each for each in variants if input.startswith(each[0]))
            text, used = getattr(codecs, codec + '_decode')(input[len(mark):], errors, final)
            if self.codec is None and not mark and self.needs_mark:
                if used:
                    raise UnicodeError('%s stream does not start with BOM' % name.upper())
            else:
                self.codec = codec
            return text, len(mark) + used

        def reset(self):
            codecs.BufferedIncrementalDecoder.reset(self)
            self.codec = None

    def encode(text, errors='strict'):
        return IncrementalEncoder(errors).encode(text), len(text)

    def decode(data, errors='strict'):
        decoder = IncrementalDecoder(errors)
        decoder.needs_mark = False
        return decoder.decode(str(data), True), len(data)

    return _complete(name, encode, decode, IncrementalEncoder, IncrementalDecoder)
