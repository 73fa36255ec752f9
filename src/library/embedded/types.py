"""Names for the built-in types."""

import sys as _sys


class _Classic:
    def method(self):
        yield


class _Slotted(object):
    __slots__ = 'member',


def _traceback():
    try:
        raise ValueError
    except ValueError:
        return _sys.exc_info()[2]


BooleanType, IntType, LongType, FloatType, ComplexType = bool, int, long, float, complex
StringType, UnicodeType, BufferType = str, unicode, buffer
StringTypes = str, unicode
TupleType, ListType, DictType, DictionaryType = tuple, list, dict, dict
ObjectType, TypeType, FileType, SliceType, XRangeType = object, type, file, slice, xrange
NoneType, EllipsisType, NotImplementedType = type(None), type(Ellipsis), type(NotImplemented)

ClassType = type(_Classic)
InstanceType = type(_Classic())
MethodType = UnboundMethodType = type(_Classic.method)
GeneratorType = type(_Classic().method())
FunctionType = LambdaType = type(_traceback)
BuiltinFunctionType = BuiltinMethodType = type(len)
CodeType = type(_traceback.func_code)
ModuleType = type(_sys)
FrameType = type(_sys._getframe())
TracebackType = type(_traceback())
DictProxyType = type(int.__dict__)
GetSetDescriptorType = type(FunctionType.__dict__['func_code'])
MemberDescriptorType = type(_Slotted.member)
