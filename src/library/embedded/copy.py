"""Shallow and deep copies."""

import types
from _weakref import ref
from copy_reg import dispatch_table

__all__ = ['Error', 'copy', 'deepcopy']

_SHARED = frozenset([
    types.NoneType, types.EllipsisType, bool, int, long, float, complex, str, unicode, xrange, ref,
    type, types.ClassType, types.FunctionType, types.BuiltinFunctionType, types.CodeType,
])


class Error(Exception):
    pass


error = Error


def copy(x):
    kind = type(x)
    if kind in _SHARED or kind in (tuple, frozenset) or isinstance(x, type):
        return x
    if kind in (list, dict):
        return kind(x)
    if hasattr(x.__class__, '__copy__'):
        return x.__copy__()
    return _rebuild(x, lambda part: part, {})


def deepcopy(x, memo=None):
    """`memo` maps the id of each object copied so far to its copy."""
    kind = type(x)
    if memo and id(x) in memo:
        return memo[id(x)]
    if kind in _SHARED or isinstance(x, type):
        return x
    if memo is None:
        memo = {}
    # Were an original freed, another object could come to have its id.
    memo.setdefault(id(memo), []).append(x)
    if kind is list:
        twin = memo[id(x)] = []
        for item in x:
            twin.append(deepcopy(item, memo))
    elif kind is dict:
        twin = memo[id(x)] = {}
        for key, value in x.iteritems():
            twin[deepcopy(key, memo)] = deepcopy(value, memo)
    elif kind is tuple:
        items = [deepcopy(item, memo) for item in x]
        unchanged = all(new is old for new, old in zip(items, x))
        twin = memo.get(id(x), x if unchanged else tuple(items))
    elif kind is types.MethodType:
        twin = kind(x.im_func, deepcopy(x.im_self, memo), x.im_class)
    elif hasattr(x, '__deepcopy__'):
        twin = x.__deepcopy__(memo)
    else:
        twin = _rebuild(x, lambda part: deepcopy(part, memo), memo)
    memo[id(x)] = twin
    return twin


def _recipe(original):
    """How to make the object again, in the form that __reduce__ uses."""
    if type(original) is not types.InstanceType:
        reduce = dispatch_table.get(type(original))
        if reduce:
            return reduce(original)
        if hasattr(original, '__reduce_ex__'):
            return original.__reduce_ex__(2)
        if hasattr(original, '__reduce__'):
            return original.__reduce__()
        raise Error('uncopyable object of type %s' % type(original))
    cls = original.__class__
    state = original.__getstate__() if hasattr(original, '__getstate__') else vars(original)
    if hasattr(original, '__getinitargs__'):
        return cls, original.__getinitargs__(), state
    return types.InstanceType, (cls,), state


def _rebuild(original, duplicate, memo):
    recipe = _recipe(original)
    if isinstance(recipe, str):
        return original
    make, arguments, state, items, pairs = recipe + (None,) * (5 - len(recipe))
    twin = memo[id(original)] = make(*duplicate(arguments))
    if state is not None:
        _restore(twin, duplicate(state))
    for item in items or ():
        twin.append(duplicate(item))
    for key, value in pairs or ():
        twin[duplicate(key)] = duplicate(value)
    return twin


def _restore(twin, state):
    if hasattr(twin, '__setstate__'):
        twin.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes:
        twin.__dict__.update(attributes)
    for name in slots or ():
        setattr(twin, name, slots[name])
