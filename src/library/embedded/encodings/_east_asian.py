"""Builds a whole codec, with its incremental and stream classes, around a native East Asian one."""

import codecs
import _multibytecodec as bases


def describe(name, native):
    class Codec(codecs.Codec):
        codec, encode, decode = native, native.encode, native.decode

    class IncrementalEncoder(bases.MultibyteIncrementalEncoder, codecs.IncrementalEncoder):
        codec, buffer = native, ''

    class IncrementalDecoder(bases.MultibyteIncrementalDecoder, codecs.IncrementalDecoder):
        codec, buffer = native, ''

    class StreamReader(Codec, bases.MultibyteStreamReader, codecs.StreamReader):
        pass

    class StreamWriter(Codec, bases.MultibyteStreamWriter, codecs.StreamWriter):
        pass

    return codecs.CodecInfo(
        native.encode, native.decode, StreamReader, StreamWriter, IncrementalEncoder, IncrementalDecoder, name)
