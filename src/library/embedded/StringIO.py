"""A file held in memory, for str or unicode."""

__all__ = ['StringIO']


class StringIO:
    def __init__(self, buf=''):
        # Writes at the end are only collected, and joined when the text is next needed.
        self._pieces = [buf if isinstance(buf, basestring) else str(buf)]
        self.len = len(self._pieces[0])
        self.pos = 0
        self.closed = False
        self.softspace = 0

    def _require_open(self):
        if self.closed:
            raise ValueError('I/O operation on closed file')

    def getvalue(self):
        self._require_open()
        if len(self._pieces) > 1:
            self._pieces = [''.join(self._pieces)]
        return self._pieces[0]

    buf = property(getvalue)

    def close(self):
        self.closed = True
        self._pieces = []

    def flush(self):
        self._require_open()

    def isatty(self):
        self._require_open()
        return False

    def tell(self):
        self._require_open()
        return self.pos

    def seek(self, pos, mode=0):
        self._require_open()
        self.pos = max(pos + {1: self.pos, 2: self.len}.get(mode, 0), 0)

    def _take(self, available, wanted):
        count = available if wanted is None or wanted < 0 else min(available, wanted)
        text = self.getvalue()[self.pos:self.pos + count]
        self.pos += len(text)
        return text

    def read(self, n=-1):
        return self._take(self.len, n)

    def readline(self, length=None):
        end = self.getvalue().find('\n', self.pos)
        return self._take(self.len if end < 0 else end + 1 - self.pos, length)

    def readlines(self, sizehint=0):
        start = self.pos
        lines = []
        for line in iter(self.readline, ''):
            lines.append(line)
            if self.pos - start >= sizehint > 0:
                break
        return lines

    def __iter__(self):
        return self

    def next(self):
        line = self.readline()
        if line:
            return line
        raise StopIteration

    def write(self, s):
        self._require_open()
        if not s:
            return
        text = s if isinstance(s, basestring) else str(s)
        end = self.pos + len(text)
        if self.pos >= self.len:
            self._pieces.append(text.rjust(end - self.len, '\0'))
        else:
            old = self.getvalue()
            self._pieces = [old[:self.pos], text, old[end:]]
        self.pos, self.len = end, max(end, self.len)

    def writelines(self, iterable):
        for line in iterable:
            self.write(line)

    def truncate(self, size=None):
        size = self.pos if size is None else size
        if size < 0:
            raise IOError(22, 'Negative size not allowed')
        self._pieces = [self.getvalue()[:size]]
        self.pos, self.len = min(self.pos, size), min(self.len, size)
