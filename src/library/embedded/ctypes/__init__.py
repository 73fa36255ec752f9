"""C's numbers, which wrap around, and arrays of them. The sandbox has no native code and no raw memory."""

import _sandbox
import errno as _errno
import struct as _struct


class ArgumentError(Exception):
    pass


def _refuse(*args, **kwargs):
    raise OSError(_errno.EPERM, 'Operation not permitted: the sandbox has no native code and no raw memory')


addressof = byref = cast = memmove = memset = pointer = string_at = _refuse


class _DataType(type):
    def __mul__(cls, length):
        if length < 0:
            raise ValueError('Array length must be >= 0, not %d' % length)
        name = '%s_Array_%d' % (cls.__name__, length)
        return _array_types.setdefault((cls, length), _DataType(name, (Array,), {'_type_': cls, '_length_': length}))

    __rmul__ = __mul__
    from_address = from_buffer = from_buffer_copy = in_dll = _refuse


_array_types = {}
_Data = _DataType('_Data', (object,), {'__module__': __name__})


class _SimpleCData(_Data):
    """`_type_` is the type's letter in `struct`."""

    def __init__(self, *value):
        self.value, = value or _struct.unpack(self._type_, '\0' * sizeof(self))

    def __repr__(self):
        return '%s(%r)' % (type(self).__name__, self.value)

    def __nonzero__(self):
        return self.value not in (0, '\0')

    def _assign(self, value):
        self._value = self._stored(value)

    value = property(lambda self: self._value, _assign)

    @classmethod
    def _stored(cls, value):
        letter = cls._type_
        if letter in 'fd?c':
            return _struct.unpack(letter, _struct.pack(letter, value))[0]
        if not isinstance(value, (int, long)):
            raise TypeError('int expected instead of float' if isinstance(value, float) else 'an integer is required')
        span = 1 << 8 * _struct.calcsize(letter)
        if letter.isupper():
            return (long if letter in 'IL' else int)(value % span)
        return int((value + span // 2) % span - span // 2)


for _name, _letter in zip('bool char byte ubyte short ushort int uint long ulong float double'.split(), '?cbBhHiIlLfd'):
    globals()['c_' + _name] = _DataType('c_' + _name, (_SimpleCData,), {'_type_': _letter})
c_int8, c_int16, c_int32, c_int64 = c_byte, c_short, c_int, c_long
c_uint8, c_uint16, c_uint32, c_uint64 = c_ubyte, c_ushort, c_uint, c_ulong
c_longlong = c_ssize_t = c_long
c_ulonglong = c_size_t = c_ulong


class Array(_Data):
    """It holds numbers or characters."""

    def __init__(self, *items):
        self._items = [self._type_().value] * self._length_
        for index, item in enumerate(items):
            self[index] = item

    def __len__(self):
        return self._length_

    def __getitem__(self, index):
        found = self._items[index]
        return ''.join(found) if self._type_ is c_char else found

    def __setitem__(self, index, item):
        if not isinstance(index, slice):
            self._items[index] = item.value if isinstance(item, self._type_) else self._type_._stored(item)
        elif len(item) == len(self._items[index]):
            self._items[index] = map(self._type_._stored, item)
        else:
            raise ValueError('Can only assign sequence of same size')

    def _fill(self, text):
        if len(text) > len(self):
            raise ValueError('string too long')
        self[:len(text)] = text

    raw = property(lambda self: self[:], _fill)
    value = property(lambda self: self.raw.partition('\0')[0],
                     lambda self, text: self._fill(text + '\0' * (len(text) < len(self))))


def create_string_buffer(init, size=None):
    if not isinstance(init, basestring):
        return (c_char * init)()
    result = (c_char * (len(init) + 1 if size is None else size))()
    result.value = str(init)
    return result


def sizeof(data):
    kind = getattr(data, '_type_', None)
    if isinstance(kind, str):
        return _struct.calcsize(kind)
    return _refuse() if kind is None else sizeof(kind) * data._length_


# A module may declare these for a platform that it then finds it is not on.
def _declared(name):
    return _DataType(name, (_Data,), {'__init__': _refuse})


Structure, Union, BigEndianStructure, LittleEndianStructure, c_char_p, c_void_p, c_wchar, c_wchar_p, py_object = map(
    _declared, '''Structure Union BigEndianStructure LittleEndianStructure c_char_p c_void_p c_wchar c_wchar_p
    py_object'''.split())


class CDLL(object):
    """No library loads. The process's own has only the functions that the backport of `os.scandir` binds on import."""

    def __init__(self, name, *args, **options):
        if name is not None:
            _sandbox.note_refusal('load', str(name))
            _refuse()
        self.opendir = self.readdir_r = self.closedir = lambda *args: _refuse()


PyDLL = CDLL


def POINTER(target):
    return _declared('LP_' + target.__name__)


def CFUNCTYPE(*signature, **options):
    return _declared('CFunctionType')


class LibraryLoader(object):
    def __init__(self, dlltype):
        self.LoadLibrary = dlltype


cdll, pydll = LibraryLoader(CDLL), LibraryLoader(PyDLL)
