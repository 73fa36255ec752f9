"""The string functions of Python 1, which take only bytes."""

lowercase = 'abcdefghijklmnopqrstuvwxyz'
uppercase = lowercase.upper()
whitespace = '\t\n\v\f\r '


def _obsolete():
    from _warnings import warn
    warn('strop functions are obsolete; use string methods', DeprecationWarning, 3)


def _bytes(text):
    if isinstance(text, bytearray):
        raise TypeError('argument must be string or read-only character buffer, not bytearray')
    return str(text) if isinstance(text, basestring) else buffer(text)[:]


def _method(name):
    def function(text, *args):
        _obsolete()
        return getattr(_bytes(text), name)(*args)

    function.__name__ = name
    return function


capitalize, count, find, lower, lstrip, rfind, rstrip, strip, swapcase, translate, upper = map(
    _method, 'capitalize count find lower lstrip rfind rstrip strip swapcase translate upper'.split())


def splitfields(text, separator=None, most=0):
    _obsolete()
    if separator == '':
        raise ValueError('empty separator')
    return _bytes(text).split(separator, most or -1)


def joinfields(words, separator=' '):
    _obsolete()
    words = list(words)
    if not all(isinstance(word, str) for word in words):
        raise TypeError('first argument must be sequence of strings')
    return _bytes(separator).join(words)


split, join = splitfields, joinfields


def replace(text, old, new, most=0):
    _obsolete()
    if not old:
        raise ValueError('empty pattern string')
    return _bytes(text).replace(_bytes(old), _bytes(new), most or -1)


def expandtabs(text, size=8):
    _obsolete()
    if size < 1:
        raise ValueError('tabsize must be at least 1')
    return _bytes(text).expandtabs(size)


def maketrans(old, new):
    old, new = _bytes(old), _bytes(new)
    if len(old) != len(new):
        raise ValueError('maketrans arguments must have same length')
    table = bytearray(range(256))
    for before, after in zip(old, new):
        table[ord(before)] = after
    return str(table)


def atof(text):
    _obsolete()
    return float(_bytes(text))


def atoi(text, base=10):
    _obsolete()
    number = int(_bytes(text), base)
    if isinstance(number, long):
        raise ValueError('atoi() literal too large: %s' % text)
    return number


def atol(text, base=10):
    _obsolete()
    return long(_bytes(text), base)
