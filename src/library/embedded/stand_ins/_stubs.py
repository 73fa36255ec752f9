"""What `--stub` puts in place of a missing module: it accepts every use, and logs it.

A stub is a class, so that a program can subclass it. Its metaclass gives it attributes, calls and operators.
"""

import __builtin__
import _sandbox
import sys

LONGEST_NAME = 200
LONGEST_ARGUMENT = 4096
OPERATORS = {'add': '+', 'sub': '-', 'mul': '*', 'div': '/', 'truediv': '/', 'floordiv': '//', 'mod': '%', 'pow': '**',
             'and': '&', 'or': '|', 'xor': '^', 'lshift': '<<', 'rshift': '>>'}
CONVERSIONS = {'int': 0, 'long': 0L, 'index': 0, 'float': 0.0, 'len': 0}
ORDERINGS = {'lt': '<', 'le': '<=', 'gt': '>', 'ge': '>='}


def log(use):
    _sandbox.log('stub: ' + use)


def show(value):
    try:
        text = repr(value)
    except Exception:
        text = '<%s>' % type(value).__name__
    return text if len(text) <= LONGEST_ARGUMENT else text[:LONGEST_ARGUMENT] + '...'


def show_call(function, args, kwargs):
    named = ['%s=%s' % (str(name), show(value)) for name, value in sorted(kwargs.items())]
    return '%s(%s)' % (function, ', '.join(map(show, args) + named))


def is_special(name):
    return name.startswith('__') and name.endswith('__') and name != '__version__'


def is_stub(value):
    """False for the program's own subclasses of one."""
    return isinstance(value, Stub) and '__stub__' in vars(value)


def make(name):
    if len(name) > LONGEST_NAME:
        name = '...' + name[-LONGEST_NAME:]
    is_exception = name.lower().endswith(('error', 'exception'))
    bases = (Exception, Instance) if is_exception else (Instance,)
    return type.__new__(Stub, name, bases, {'__stub__': name, '__module__': 'stub'})


def used(use):
    log(use)
    return make(use)


def names_in(code):
    """Those that a code object and the ones inside it use."""
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, type(code))]
    return set(code.co_names).union(*inner)


class Instance(object):
    """The base of every stub, which matters once the program makes an instance of a subclass."""

    def __init__(self, *args, **kwargs):
        log(show_call(self.__stub__ + '.__init__', args, kwargs))

    def __getattr__(self, name):
        return getattr(type(self), name)


class Stub(type):
    def __init__(cls, name, bases, members):
        log('class %s(%s)' % (name, ', '.join(base.__name__ for base in bases)))
        # `super` finds only what a base already has.
        codes = [member.func_code for member in members.values() if isinstance(member, type(log))]
        wanted = set().union(*[code.co_names for code in codes if 'super' in code.co_names])
        inherited = set().union(*map(dir, bases))
        for name in wanted - inherited:
            getattr(next(base for base in bases if isinstance(base, Stub)), name, None)

    def __getattr__(cls, name):
        if name == '__all__':
            # For `from engine import *`: each name that the importer uses and has not got.
            importer = sys._getframe(1)
            wanted = names_in(importer.f_code) - set(importer.f_globals) - set(vars(__builtin__))
            return sorted(name for name in wanted if not is_special(name) and '.' not in name)
        if is_special(name):
            raise AttributeError('the stub %s has no attribute %r' % (cls.__name__, name))
        owner = next(base for base in cls.__mro__ if is_stub(base))
        type.__setattr__(owner, name, make('%s.%s' % (owner.__stub__, name)))
        return vars(owner)[name]

    def __setattr__(cls, name, value):
        target = '%s.%s' % (cls.__name__, name)
        if is_stub(cls) and not (is_stub(value) and value.__stub__ == target):
            log('%s = %s' % (target, show(value)))
        type.__setattr__(cls, name, value)

    def __call__(cls, *args, **kwargs):
        if not is_stub(cls):
            return type.__call__(cls, *args, **kwargs)
        log(show_call(cls.__stub__, args, kwargs))
        if issubclass(cls, Exception):
            return type.__call__(cls, *args)
        # As a decorator it leaves the function usable.
        if len(args) == 1 and not kwargs and isinstance(args[0], (type(log), type)) and not is_stub(args[0]):
            return args[0]
        return make(cls.__stub__ + ('(...)' if args or kwargs else '()'))

    def __repr__(cls):
        return cls.__stub__ if is_stub(cls) else type.__repr__(cls)

    def __getitem__(cls, key):
        return used('%r[%s]' % (cls, show(key)))

    def __setitem__(cls, key, value):
        log('%r[%s] = %s' % (cls, show(key), show(value)))

    def __delitem__(cls, key):
        log('del %r[%s]' % (cls, show(key)))

    def __contains__(cls, item):
        log('%s in %r' % (show(item), cls))
        return False

    def __iter__(cls):
        log('iter(%r)' % cls)
        return iter(())

    def __nonzero__(cls):
        return True

    def __enter__(cls):
        log('with %r' % cls)
        return cls

    def __exit__(cls, *exception):
        return False

    def __neg__(cls):
        return used('(-%r)' % cls)

    def __invert__(cls):
        return used('(~%r)' % cls)


def define_operator(name, sign):
    setattr(Stub, '__%s__' % name, lambda cls, other: used('(%r %s %s)' % (cls, sign, show(other))))
    setattr(Stub, '__r%s__' % name, lambda cls, other: used('(%s %s %r)' % (show(other), sign, cls)))


def define_answer(name, layout, answer):
    def method(cls, *other):
        log(layout % tuple(map(show, (cls,) + other)))
        return answer
    setattr(Stub, '__%s__' % name, method)


for _name, _sign in OPERATORS.items():
    define_operator(_name, _sign)
for _name, _answer in CONVERSIONS.items():
    define_answer(_name, _name + '(%s)', _answer)
for _name, _sign in ORDERINGS.items():
    define_answer(_name, '%s ' + _sign + ' %s', False)


def import_stub(name):
    log('import ' + name)
    module = sys.modules[name] = make(name)
    type.__setattr__(module, '__path__', [])
    return module
