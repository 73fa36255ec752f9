"""Reads and writes rows of comma-separated values, for a real library's `csv`."""

import operator as _operator

__version__ = '1.0'
QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)

_DEFAULTS = dict(delimiter=',', doublequote=True, escapechar=None, lineterminator='\r\n', quotechar='"',
                 quoting=QUOTE_MINIMAL, skipinitialspace=False, strict=False)
_dialects = {}
_field_limit = 128 * 1024


class Error(Exception):
    pass


class Dialect(object):
    """The options of a format, checked and read-only."""

    def __init__(self, dialect=None, **options):
        for name in set(options) - set(_DEFAULTS):
            raise TypeError("'%s' is an invalid keyword argument for this function" % name)
        if isinstance(dialect, basestring):
            dialect = get_dialect(dialect)
        chosen = {name: getattr(dialect, name) for name in _DEFAULTS if hasattr(dialect, name)}
        chosen.update(options)
        if chosen.get('quotechar', '"') is None:
            chosen.setdefault('quoting', QUOTE_NONE)
        vars(self).update(_DEFAULTS, **chosen)
        for name in 'doublequote', 'skipinitialspace', 'strict':
            vars(self)[name] = bool(getattr(self, name))
        self._check()

    def _check(self):
        for name in 'delimiter', 'escapechar', 'quotechar':
            character = getattr(self, name)
            if character is not None and not isinstance(character, str):
                raise TypeError('"%s" must be string, not %s' % (name, type(character).__name__))
            if len(character or '') > 1 or (name == 'delimiter' and not character):
                raise TypeError('"%s" must be an 1-character string' % name)
        if not isinstance(self.lineterminator, basestring):
            raise TypeError('"lineterminator" must be a string')
        if not isinstance(self.quoting, (int, long)):
            raise TypeError('"quoting" must be an integer')
        if not QUOTE_MINIMAL <= self.quoting <= QUOTE_NONE:
            raise TypeError('bad "quoting" value')
        if not self.quotechar and self.quoting != QUOTE_NONE:
            raise TypeError('quotechar must be set if quoting enabled')

    def __setattr__(self, name, value=None):
        if name in ('delimiter', 'doublequote', 'skipinitialspace', 'strict'):
            raise TypeError('readonly attribute')
        raise AttributeError("attribute '%s' of '_csv.Dialect' objects is not writable" % name)

    __delattr__ = __setattr__


def register_dialect(name, dialect=None, **options):
    if not isinstance(name, basestring):
        raise TypeError('dialect name must be a string or unicode')
    _dialects[name] = Dialect(dialect, **options)


def get_dialect(name):
    if name not in _dialects:
        raise Error('unknown dialect')
    return _dialects[name]


def unregister_dialect(name):
    get_dialect(name)
    del _dialects[name]


def list_dialects():
    return list(_dialects)


def field_size_limit(*new):
    global _field_limit
    if len(new) > 1 or not all(isinstance(limit, (int, long)) for limit in new):
        raise TypeError('limit must be an integer')
    old = _field_limit
    _field_limit, = new or [old]
    return old


class reader(object):
    def __init__(self, lines, dialect=None, **options):
        self._lines = iter(lines)
        self.dialect = Dialect(dialect, **options)
        self.line_num = 0
        self._quote = self.dialect.quotechar if self.dialect.quoting != QUOTE_NONE else None

    def __iter__(self):
        return self

    def _next_line(self):
        line = next(self._lines)
        self.line_num += 1
        if not isinstance(line, basestring):
            raise TypeError('expected string or Unicode object, %s found' % type(line).__name__)
        if '\0' in line:
            raise Error('line contains NULL byte')
        return str(line)

    def next(self):
        line, dialect = self._next_line(), self.dialect
        bare = line.rstrip('\r\n')
        if not bare:
            return []
        is_plain = not (dialect.skipinitialspace or dialect.quoting == QUOTE_NONNUMERIC or len(bare) > _field_limit)
        for special in '\r', '\n', self._quote, dialect.escapechar:
            is_plain = is_plain and not (special and special in bare)
        return bare.split(dialect.delimiter) if is_plain else self._parse(line)

    def _parse(self, line):
        dialect, fields = self.dialect, []
        rest = list(reversed(line))
        while True:
            while dialect.skipinitialspace and rest[-1:] == [' ']:
                rest.pop()
            is_quoted = rest[-1:] == [self._quote]
            is_numeric = dialect.quoting == QUOTE_NONNUMERIC and not is_quoted and rest[-1:] != [dialect.escapechar]
            field = ''.join((self._take_quoted(rest) if is_quoted else []) + self._take_bare(rest))
            self._check_length(field)
            fields.append(float(field) if is_numeric and field else field)
            if not rest or rest.pop() != dialect.delimiter:
                break
        if ''.join(rest).strip('\r\n'):
            raise Error('new-line character seen in unquoted field - '
                        'do you need to open the file in universal-newline mode?')
        return fields

    def _check_length(self, field):
        if len(field) > _field_limit:
            raise Error('field larger than field limit (%d)' % _field_limit)

    def _refill(self, rest):
        """Say whether another line followed."""
        try:
            rest.extend(reversed(self._next_line()))
        except StopIteration:
            if self.dialect.strict:
                raise Error('unexpected end of data')
            return False
        return True

    def _take_quoted(self, rest):
        """`rest` holds the characters that are left, last first."""
        dialect, taken = self.dialect, []
        rest.pop()
        while True:
            while not rest:
                self._check_length(taken)
                if not self._refill(rest):
                    return taken
            character = rest.pop()
            if character == dialect.escapechar:
                character = rest.pop() if rest else '\n'
            elif character == self._quote:
                if not (dialect.doublequote and rest[-1:] == [character]):
                    break
                rest.pop()
            taken.append(character)
        if dialect.doublequote and rest and rest[-1] not in dialect.delimiter + '\r\n':
            if dialect.strict:
                raise Error("'%s' expected after '%s'" % (dialect.delimiter, self._quote))
            taken.append(rest.pop())
        return taken

    def _take_bare(self, rest):
        ends, taken = self.dialect.delimiter + '\r\n', []
        while rest and rest[-1] not in ends:
            taken.append(rest.pop())
            if taken[-1] == self.dialect.escapechar:
                taken[-1] = rest.pop() if rest else '\n'
                if not rest and taken[-1] == '\n':
                    self._refill(rest)
        return taken


class writer(object):
    def __init__(self, stream, dialect=None, **options):
        if not callable(getattr(stream, 'write', None)):
            raise TypeError('argument 1 must have a "write" method')
        self._write = stream.write
        self.dialect = dialect = Dialect(dialect, **options)
        self._specials = frozenset(dialect.lineterminator).union(
            [dialect.delimiter, dialect.escapechar, dialect.quotechar])

    def _spell(self, value, is_alone):
        dialect = self.dialect
        text = '' if value is None else repr(value) if isinstance(value, float) else str(value)
        is_quoted = dialect.quoting == QUOTE_ALL or (
            dialect.quoting == QUOTE_NONNUMERIC and not _operator.isNumberType(value))
        if is_alone and not text:
            if dialect.quoting == QUOTE_NONE:
                raise Error('single empty field record must be quoted')
            is_quoted = True
        if not self._specials.isdisjoint(text):
            escaped = () if dialect.doublequote else [dialect.quotechar]
            if dialect.quoting == QUOTE_NONE:
                escaped = self._specials
            if not dialect.escapechar and not set(escaped).isdisjoint(text):
                raise Error('need to escape, but no escapechar set')
            is_quoted = is_quoted or not self._specials.difference(escaped).isdisjoint(text)
            text = ''.join([dialect.escapechar + each if each in escaped else
                            each * 2 if each == dialect.quotechar else each for each in text])
        return dialect.quotechar + text + dialect.quotechar if is_quoted else text

    def writerow(self, row):
        if not _operator.isSequenceType(row):
            raise Error('sequence expected')
        fields = [self._spell(row[index], len(row) == 1) for index in xrange(len(row))]
        return self._write(self.dialect.delimiter.join(fields) + str(self.dialect.lineterminator))

    def writerows(self, rows):
        for row in rows:
            self.writerow(row)
