"""The bases of the incremental and stream classes of the East Asian encodings. A subclass sets `codec`."""

_LONGEST_PENDING = 8


class _Stateful(object):
    def __new__(cls, errors=None):
        self = object.__new__(cls)
        self._codec = self.codec._start()
        self.errors = 'strict' if errors is None else errors
        self._pending = ''
        return self

    def __init__(self, *args, **keywords):
        """All is done by `__new__`."""

    @property
    def errors(self):
        return self._errors

    @errors.setter
    def errors(self, name):
        if not isinstance(name, basestring):
            raise TypeError('errors must be a string')
        self._errors = str(name)

    def _encode(self, text, final):
        text = self._pending + unicode(text)
        data, used = self._codec._encode_part(text, self._errors, final)
        self._pending = text[used:]
        return data

    def _decode(self, data, final):
        held, self._pending = self._pending, ''
        data = held + bytes(buffer(str(data) if isinstance(data, unicode) else data))
        try:
            text, used = self._codec._decode_part(data, self._errors, final)
        except UnicodeDecodeError as error:
            if error.reason.startswith('incomplete'):
                self._pending = held
            raise
        if len(data) - used > _LONGEST_PENDING:
            raise UnicodeError('pending buffer overflow')
        self._pending = data[used:]
        return text

    def reset(self):
        self._codec._shift_to_ascii()
        self._pending = ''


class MultibyteIncrementalEncoder(_Stateful):
    def encode(self, input, final=False):
        return self._encode(input, final)


class MultibyteIncrementalDecoder(_Stateful):
    def decode(self, input, final=False):
        return self._decode(input, final)


class _Stream(_Stateful):
    def __new__(cls, stream, errors=None):
        self = _Stateful.__new__(cls, errors)
        self.stream = stream
        return self


class MultibyteStreamReader(_Stream):
    def _read(self, read, size):
        if not isinstance(size, (int, type(None))):
            raise TypeError('arg 1 must be an integer')
        if size is None or size < 0:
            return self._decode(read(), True)
        if size == 0:
            return u''
        while True:
            data = read(size)
            text = self._decode(data, not data)
            if text or not data:
                return text
            size = 1

    def read(self, size=None):
        return self._read(self.stream.read, size)

    def readline(self, size=None):
        return self._read(self.stream.readline, size)

    def readlines(self, sizehint=None):
        return self._read(self.stream.read, sizehint).splitlines(True)


class MultibyteStreamWriter(_Stream):
    def write(self, text):
        self.stream.write(self._encode(text, False))

    def writelines(self, lines):
        for line in lines:
            self.write(line)

    def reset(self):
        data = self._encode(u'', True)
        if data:
            self.stream.write(data)
