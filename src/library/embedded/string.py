"""Character classes, templates, and the string methods as functions."""

digits = '0123456789'
octdigits = digits[:8]
hexdigits = digits + 'abcdefABCDEF'
ascii_lowercase = lowercase = 'abcdefghijklmnopqrstuvwxyz'
ascii_uppercase = uppercase = lowercase.upper()
ascii_letters = letters = lowercase + uppercase
punctuation = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'
whitespace = '\t\n\v\f\r '
printable = digits + letters + punctuation + ' \t\n\r\v\f'

atof_error = atoi_error = atol_error = index_error = ValueError


def _method(name):
    def function(s, *args):
        return getattr(s, name)(*args)

    function.__name__ = name
    return function


lower, upper, swapcase, capitalize = map(_method, ['lower', 'upper', 'swapcase', 'capitalize'])
find, rfind, index, rindex, count = map(_method, ['find', 'rfind', 'index', 'rindex', 'count'])
ljust, rjust, center = map(_method, ['ljust', 'rjust', 'center'])


def strip(s, chars=None):
    return s.strip(chars)


def lstrip(s, chars=None):
    return s.lstrip(chars)


def rstrip(s, chars=None):
    return s.rstrip(chars)


def split(s, sep=None, maxsplit=-1):
    return s.split(sep, maxsplit)


def rsplit(s, sep=None, maxsplit=-1):
    return s.rsplit(sep, maxsplit)


def join(words, sep=' '):
    return sep.join(words)


splitfields, joinfields = split, join


def replace(s, old, new, maxreplace=-1):
    return s.replace(old, new, maxreplace)


def expandtabs(s, tabsize=8):
    return s.expandtabs(tabsize)


def zfill(x, width):
    return (x if isinstance(x, basestring) else repr(x)).zfill(width)


def translate(s, table, deletions=''):
    return s.translate(table, deletions) if deletions else s.translate(table)


def capwords(s, sep=None):
    return join([word.capitalize() for word in s.split(sep)], sep or ' ')


def maketrans(old, new):
    if len(old) != len(new):
        raise ValueError('maketrans arguments must have same length')
    table = bytearray(range(256))
    for before, after in zip(old, new):
        table[ord(before)] = ord(after)
    return str(table)


def atof(s):
    return float(s)


def atoi(s, base=10):
    return int(s, base)


def atol(s, base=10):
    return long(s, base)


class _Placeholders(object):
    """Compiles a template class's pattern on first use, as most programs never need it."""

    def __get__(self, template, cls):
        import re
        source = r'%s(?:(?P<escaped>%s)|(?P<named>%s)|{(?P<braced>%s)}|(?P<invalid>))' % (
            (re.escape(cls.delimiter),) * 2 + (cls.idpattern,) * 2)
        return re.compile(source, re.IGNORECASE | re.VERBOSE)


class Template(object):
    """Text with $name and ${name} placeholders."""

    delimiter = '$'
    idpattern = '[_a-z][_a-z0-9]*'
    pattern = _Placeholders()

    def __init__(self, template):
        self.template = template

    # No parameter has a name, so that any name can be a placeholder's.
    def substitute(*args, **values):
        return args[0]._fill(True, values, *args[1:])

    def safe_substitute(*args, **values):
        return args[0]._fill(False, values, *args[1:])

    def _fill(self, strict, values, mapping={}):
        def replacement(found):
            name = found.group('named') or found.group('braced')
            if name is None:
                if found.group('escaped') is not None:
                    return self.delimiter
                if found.group('invalid') is None:
                    raise ValueError('Unrecognized named group in pattern', self.pattern)
                if strict:
                    self._refuse(found.start('invalid'))
                return found.group()
            try:
                return '%s' % (values[name] if name in values else mapping[name],)
            except KeyError:
                if strict:
                    raise
                return found.group()

        pattern = self.pattern
        if isinstance(pattern, basestring):
            import re
            pattern = re.compile(pattern, re.IGNORECASE | re.VERBOSE)
        return pattern.sub(replacement, self.template)

    def _refuse(self, position):
        lines = self.template[:position].splitlines(True) or [' ']
        raise ValueError(
            'Invalid placeholder in string: line %d, col %d' % (len(lines), len(lines[-1])))


class Formatter(object):
    """str.format in steps that a subclass can replace."""

    def format(*args, **kwargs):
        if args[1:]:
            return args[0].vformat(args[1], args[2:], kwargs)
        if not args or 'format_string' not in kwargs:
            raise TypeError("format() missing 1 required positional argument: 'format_string'")
        return args[0].vformat(kwargs.pop('format_string'), (), kwargs)

    def vformat(self, format_string, args, kwargs):
        used = set()

        def expand(text, levels):
            if levels < 0:
                raise ValueError('Max string recursion exceeded')
            for literal, field, spec, conversion in self.parse(text):
                yield literal
                if field is not None:
                    value, key = self.get_field(field, args, kwargs)
                    used.add(key)
                    value = self.convert_field(value, conversion)
                    yield self.format_field(value, ''.join(expand(spec, levels - 1)))

        result = ''.join(expand(format_string, 2))
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string):
        return format_string._formatter_parser()

    def get_field(self, field_name, args, kwargs):
        key, steps = field_name._formatter_field_name_split()
        value = self.get_value(key, args, kwargs)
        for is_attribute, step in steps:
            value = getattr(value, step) if is_attribute else value[step]
        return value, key

    def get_value(self, key, args, kwargs):
        return (kwargs if isinstance(key, basestring) else args)[key]

    def check_unused_args(self, used_args, args, kwargs):
        """A subclass may object here to arguments that no field asked for."""

    def convert_field(self, value, conversion):
        if conversion not in (None, 'r', 's'):
            raise ValueError('Unknown conversion specifier %s' % conversion)
        return {'r': repr, 's': str}[conversion](value) if conversion else value

    def format_field(self, value, format_spec):
        return format(value, format_spec)
