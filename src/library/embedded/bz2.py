"""Compression in the format of bzip2."""

import thread as _thread
from _bz2 import BZ2Compressor, BZ2Decompressor, compress, decompress

_CHUNK = 8192
_NEWLINES = '\r', '\n', '\r\n'


class BZ2File(object):
    """A compressed file, open for either reading or writing. As in CPython 2.7, only its first stream is read."""

    softspace = 0
    _file = None

    def __init__(self, filename, mode='r', buffering=-1, compresslevel=9):
        if not 1 <= compresslevel <= 9:
            raise ValueError('compresslevel must be between 1 and 9')
        direction = ''
        for letter in mode:
            if letter not in 'rwbU' or letter in 'rw' and direction:
                raise ValueError('invalid mode char %c' % letter)
            direction += letter.strip('bU')
        self._lock, self._is_universal, self._seen = _thread.allocate_lock(), 'U' in mode, set()
        self._compressor = BZ2Compressor(compresslevel) if direction == 'w' else None
        self._restart()
        self._file = open(filename, (direction or 'r') + 'b', buffering)

    name = property(lambda self: self._file.name)
    mode = property(lambda self: self._file.mode)
    closed = property(lambda self: self._file is None or self._file.closed)

    @property
    def newlines(self):
        seen = tuple(kind for kind in _NEWLINES if kind in self._seen)
        return seen if len(seen) > 1 else seen[0] if seen else None

    def _restart(self):
        self._decompressor = BZ2Decompressor()
        self._text, self._start, self._position, self._held = '', 0, 0, ''
        self._is_iterating = False

    def _check(self, is_writing=None):
        if self.closed:
            raise ValueError('I/O operation on closed file')
        if is_writing is not None and is_writing != bool(self._compressor):
            raise IOError('file is not ready for %s' % ('writing' if is_writing else 'reading'))

    def _decompress(self):
        """The next part of the data, or None at its end."""
        data = self._file.read(_CHUNK)
        try:
            text = self._decompressor.decompress(data)
        except EOFError:
            return None
        if not data:
            raise EOFError('compressed file ended before the logical end-of-stream was detected')
        return text

    def _translate(self, text):
        """Turn each line end into a line feed. A last carriage return waits for what follows it."""
        text, self._held = self._held + (text or ''), '\r' if text and text[-1] == '\r' else ''
        text = text[:len(text) - len(self._held)]
        without_pairs = text.replace('\r\n', '')
        self._seen.update(kind for kind in _NEWLINES if kind in (text if kind == '\r\n' else without_pairs))
        return text.replace('\r\n', '\n').replace('\r', '\n')

    def _fill(self):
        """Make sure that some text is at hand, and say whether any is left."""
        while self._start == len(self._text):
            text = self._decompress()
            if text is None and not self._held:
                return False
            self._text, self._start = self._translate(text) if self._is_universal and text != '' else text, 0
        return True

    def _read(self, size, stop=None):
        """Up to `size` bytes, and no further than the first `stop`."""
        pieces = []
        with self._lock:
            self._check(False)
            while size and self._fill():
                after_stop = self._text.find(stop, self._start) + 1 if stop else 0
                end = after_stop or len(self._text)
                piece = self._text[self._start:end if size < 0 else min(end, self._start + size)]
                pieces.append(piece)
                self._start, self._position = self._start + len(piece), self._position + len(piece)
                size = 0 if after_stop else size - len(piece)
        return ''.join(pieces)

    def _size(self, size):
        """CPython's loop reads ahead, so it lets no method read until that is over."""
        self._check(False)
        if self._is_iterating and self._fill():
            raise ValueError('Mixing iteration and read methods would lose data')
        return _integer(size)

    def read(self, size=-1):
        return self._read(self._size(size))

    def readline(self, size=-1):
        return self._read(self._size(size), '\n')

    def readlines(self, sizehint=0):
        lines, sizehint, start = [], self._size(sizehint), self._position
        for line in iter(self.readline, ''):
            lines.append(line)
            if sizehint > 0 and self._position - start >= max(sizehint, _CHUNK):
                break
        return lines

    def __iter__(self):
        self._check()
        return self

    xreadlines = __enter__ = __iter__

    def next(self):
        line = self._read(-1, '\n')
        self._is_iterating = True
        if not line:
            raise StopIteration
        return line

    def write(self, data):
        if not isinstance(data, memoryview):
            data = str(data) if isinstance(data, unicode) else buffer(data)
        with self._lock:
            self._check(True)
            self._file.write(self._compressor.compress(data))
            self._position, self.softspace = self._position + len(data), 0

    def writelines(self, lines):
        self._check(True)
        for line in lines:
            self.write(line)

    def tell(self):
        self._check()
        return self._position

    def seek(self, offset, whence=0):
        offset = _integer(offset)
        self._check()
        if self._compressor:
            raise IOError('seek works only while reading')
        self._is_iterating = False
        while whence == 2 and self.read(_CHUNK):
            pass
        target = max(offset + (self._position if whence in (1, 2) else 0), 0)
        if target < self._position:
            self._file.seek(0)
            self._restart()
        while self.read(min(target - self._position, _CHUNK)):
            pass

    def close(self):
        if self.closed:
            return
        with self._lock, self._file:
            if self._compressor:
                self._file.write(self._compressor.flush())

    __del__ = close

    def __exit__(self, *exception):
        self.close()


def _integer(value):
    if not isinstance(value, (int, long)):
        raise TypeError('an integer is required')
    return value
