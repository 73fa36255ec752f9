"""The constructors of the interpreter's own objects, under their old names."""

import types as _types

classobj, instance, instancemethod = _types.ClassType, _types.InstanceType, _types.MethodType
code, function, module = _types.CodeType, _types.FunctionType, _types.ModuleType
