"""Layered streams of bytes and text."""

import _io
from _io import (DEFAULT_BUFFER_SIZE, BlockingIOError, BufferedRandom, BufferedReader,
                 BufferedRWPair, BufferedWriter, BytesIO, FileIO, IncrementalNewlineDecoder,
                 StringIO, TextIOWrapper, UnsupportedOperation, open)
from abc import ABCMeta

SEEK_SET, SEEK_CUR, SEEK_END = range(3)


def _abstract(name, bases, *members):
    base = ABCMeta(name, bases, {'__module__': __name__})
    for member in members:
        base.register(member)
    return base


IOBase = _abstract('IOBase', (_io._IOBase,))
RawIOBase = _abstract('RawIOBase', (_io._RawIOBase, IOBase), FileIO)
BufferedIOBase = _abstract('BufferedIOBase', (_io._BufferedIOBase, IOBase),
                           BytesIO, BufferedReader, BufferedWriter, BufferedRandom, BufferedRWPair)
TextIOBase = _abstract('TextIOBase', (_io._TextIOBase, IOBase), StringIO, TextIOWrapper)
