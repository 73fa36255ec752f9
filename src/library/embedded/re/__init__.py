"""Regular expressions."""

import copy_reg

from ._compiler import (DEBUG, DOTALL, IGNORECASE, LOCALE, MULTILINE, TEMPLATE, UNICODE, VERBOSE,
                        Compiler, error)

__all__ = '''match search sub subn split findall finditer compile purge template escape error
    I L M S U X IGNORECASE LOCALE MULTILINE DOTALL UNICODE VERBOSE'''.split()
__version__ = '2.2.1'

I, L, M, S, T, U, X = IGNORECASE, LOCALE, MULTILINE, DOTALL, TEMPLATE, UNICODE, VERBOSE

_CACHE_SIZE = 512
_cache = {}


def compile(pattern, flags=0):
    """Turn a pattern into an object with the methods match, search, sub and so on."""
    key = pattern, type(pattern), flags
    compiled = _cache.get(key)
    if compiled is not None:
        return compiled
    if isinstance(pattern, _pattern_type):
        if flags:
            raise ValueError('Cannot process flags argument with a compiled pattern')
        return pattern
    if not isinstance(pattern, basestring):
        raise TypeError('first argument must be string or compiled pattern')
    if flags & DEBUG:
        raise NotImplementedError('re.DEBUG needs the re of a real library: give one with --path')
    if len(_cache) >= _CACHE_SIZE:
        purge()
    compiled = _cache[key] = Compiler(pattern, flags).compile()
    return compiled


def template(pattern, flags=0):
    return compile(pattern, flags | TEMPLATE)


def purge():
    _cache.clear()


def match(pattern, string, flags=0):
    return compile(pattern, flags).match(string)


def search(pattern, string, flags=0):
    return compile(pattern, flags).search(string)


def findall(pattern, string, flags=0):
    return compile(pattern, flags).findall(string)


def finditer(pattern, string, flags=0):
    return compile(pattern, flags).finditer(string)


def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    """Put a backslash before everything but ASCII letters and digits."""
    return sub('[^a-zA-Z0-9]', r'\\\g<0>', pattern).replace('\0', '000')


class Scanner:
    """Splits text into tokens by a list of (pattern, action) pairs."""

    def __init__(self, lexicon, flags=0):
        self.lexicon = lexicon
        self._rules = [(compile(pattern, flags), action) for pattern, action in lexicon]

    def scan(self, string):
        """Return the tokens, and the text from where no rule matched."""
        tokens = []
        position = 0
        while True:
            for pattern, action in self._rules:
                found = pattern.match(string, position)
                if found:
                    break
            else:
                found = None
            if not found or found.end() == position:
                return tokens, string[position:]
            self.match = found
            token = action(self, found.group()) if callable(action) else action
            if token is not None:
                tokens.append(token)
            position = found.end()


# Pickles name a compiled pattern by this function.
_compile = compile
_pattern_type = type(Compiler('', 0).compile())
copy_reg.pickle(_pattern_type, lambda pattern: (_compile, (pattern.pattern, pattern.flags)))
