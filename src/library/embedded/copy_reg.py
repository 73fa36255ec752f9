"""Tells pickle and copy how to take objects apart. Pickles refer to the names in here."""

__all__ = ['pickle', 'constructor', 'add_extension', 'remove_extension', 'clear_extension_cache']

dispatch_table = {complex: lambda number: (complex, (number.real, number.imag))}
_extension_registry = {}
_inverted_registry = {}
_extension_cache = {}

_HEAP_TYPE_FLAG = 0x200


def constructor(object):
    if not callable(object):
        raise TypeError('constructors must be callable')


def pickle(ob_type, pickle_function, constructor_ob=None):
    if not isinstance(ob_type, type):
        raise TypeError('copy_reg is not intended for use with classes')
    if not callable(pickle_function):
        raise TypeError('reduction functions must be callable')
    if constructor_ob is not None:
        constructor(constructor_ob)
    dispatch_table[ob_type] = pickle_function


def __newobj__(cls, *args):
    return cls.__new__(cls, *args)


def _reconstructor(cls, base, state):
    arguments = () if base is object else (state,)
    instance = base.__new__(cls, *arguments)
    if base.__init__ != object.__init__:
        base.__init__(instance, *arguments)
    return instance


def _reduce_ex(instance, protocol):
    """What object.__reduce_ex__ returns for the protocols 0 and 1."""
    cls = instance.__class__
    builtin = next(base for base in cls.__mro__
                   if isinstance(base, type) and not base.__flags__ & _HEAP_TYPE_FLAG)
    if builtin is cls and cls is not object:
        raise TypeError("can't pickle %s objects" % cls.__name__)
    recipe = _reconstructor, (cls, builtin, None if builtin is object else builtin(instance))
    if hasattr(instance, '__getstate__'):
        state = instance.__getstate__()
    elif getattr(instance, '__slots__', None):
        raise TypeError('a class that defines __slots__ without defining __getstate__ '
                        'cannot be pickled')
    else:
        state = getattr(instance, '__dict__', None)
    return recipe + (state,) if state else recipe


def _slotnames(cls):
    """The attributes that the slots of a class and its bases are stored under."""
    names = []
    for base in cls.__mro__:
        slots = vars(base).get('__slots__', ())
        prefix = base.__name__.lstrip('_')
        for slot in [slots] if isinstance(slots, basestring) else slots:
            if prefix and slot.startswith('__') and not slot.endswith('__'):
                names.append('_' + prefix + slot)
            elif slot not in ('__dict__', '__weakref__'):
                names.append(slot)
    return names


def add_extension(module, name, code):
    key, code = (module, name), int(code)
    if not 0 < code < 2 ** 31:
        raise ValueError('code out of range')
    if _extension_registry.get(key, code) != code:
        raise ValueError(
            'key %s is already registered with code %s' % (key, _extension_registry[key]))
    if _inverted_registry.get(code, key) != key:
        raise ValueError('code %s is already in use for key %s' % (code, _inverted_registry[code]))
    _extension_registry[key], _inverted_registry[code] = code, key


def remove_extension(module, name, code):
    key = module, name
    if _extension_registry.get(key) != code:
        raise ValueError('key %s is not registered with code %s' % (key, code))
    del _extension_registry[key], _inverted_registry[code]
    _extension_cache.pop(code, None)


def clear_extension_cache():
    _extension_cache.clear()
