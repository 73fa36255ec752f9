"""Compiles a pattern to the code words of _sre in one pass.

A piece of a pattern is a tuple: its words, its least and greatest width, and its kind.
"""

import _sre

TEMPLATE, IGNORECASE, LOCALE, MULTILINE = 1, 2, 4, 8
DOTALL, UNICODE, VERBOSE, DEBUG = 16, 32, 64, 128
INLINE_FLAGS = dict(t=TEMPLATE, i=IGNORECASE, L=LOCALE, m=MULTILINE, s=DOTALL, u=UNICODE, x=VERBOSE)

FAILURE, SUCCESS, ANY, ANY_ALL, ASSERT, ASSERT_NOT, AT, BRANCH = range(8)
CATEGORY = 9
GROUPREF, GROUPREF_EXISTS, GROUPREF_IGNORE, IN, IN_IGNORE, INFO, JUMP, LITERAL = range(12, 20)
LITERAL_IGNORE, MARK, MAX_UNTIL, MIN_UNTIL = range(20, 24)
NEGATE, RANGE, REPEAT, REPEAT_ONE = range(26, 30)
MIN_REPEAT_ONE = 31
UNBOUNDED = _sre.MAXREPEAT
MAX_GROUPS = 99

AT_START, AT_LINE_START, AT_TEXT_START, AT_END, AT_LINE_END, AT_TEXT_END = 0, 1, 2, 5, 6, 7
# Each escape's code without and with re.UNICODE.
BOUNDARIES = dict(b=(3, 10), B=(4, 11), A=(AT_TEXT_START,) * 2, Z=(AT_TEXT_END,) * 2)
CATEGORIES = dict(d=(0, 10), D=(1, 11), s=(2, 12), S=(3, 13), w=(4, 14), W=(5, 15))
CONTROLS = dict(a=7, b=8, t=9, n=10, v=11, f=12, r=13)
QUANTIFIERS = {'*': (0, UNBOUNDED), '+': (1, UNBOUNDED), '?': (0, 1)}

DIGITS = '0123456789'
OCTAL_DIGITS = '01234567'
HEX_DIGITS = '0123456789abcdefABCDEF'
SPACES = ' \t\n\r\v\f'

# Lower-case letters that have the same capital.
CASE_FAMILIES = [
    u'i\u0131', u's\u017f', u'\xb5\u03bc', u'\u0345\u03b9\u1fbe', u'\u03b2\u03d0', u'\u03b5\u03f5',
    u'\u03b8\u03d1', u'\u03ba\u03f0', u'\u03c0\u03d6', u'\u03c1\u03f1', u'\u03c2\u03c3',
    u'\u03c6\u03d5', u'\u1e61\u1e9b',
]
LAST_CASED_LETTER = 0x1044f

PLAIN, CHARACTER, ANCHOR, REPEATED = range(4)


class error(Exception):
    __module__ = 'sre_constants'


class FlagsChanged(Exception):
    """An inline flag holds for the whole pattern, so compiling has to start again."""


def anchor(code):
    return [AT, code], 0, 0, ANCHOR


def character(words):
    return words, 1, 1, CHARACTER


def is_name(text):
    return not text[0].isdigit() and all(c < '\x7f' and c.isalnum() or c == '_' for c in text)


def runs_of(codes):
    """Sorted character codes as a list of [low, high] ranges."""
    runs = []
    for code in codes:
        if runs and runs[-1][1] == code - 1:
            runs[-1][1] = code
        else:
            runs.append([code, code])
    return runs


class Compiler(object):
    def __init__(self, pattern, flags):
        self.pattern = pattern
        # As unicode, any character can be compared with the syntax without a decoding error.
        self.text = pattern.decode('latin-1') if isinstance(pattern, str) else pattern
        self.flags = flags

    def compile(self):
        while True:
            self.position = 0
            self.groups = 0
            self.open_groups = []
            self.names = {}
            try:
                words, least, _, _ = self.alternatives()
                break
            except FlagsChanged:
                continue
        if self.peek():
            raise error('unbalanced parenthesis')
        if self.groups > MAX_GROUPS:
            raise AssertionError('sorry, but this version only supports 100 named groups')
        names_by_number = [None] * (self.groups + 1)
        for name, number in self.names.items():
            names_by_number[number] = name
        words = [INFO, 4, 0, min(least, UNBOUNDED), 0] + words + [SUCCESS]
        return _sre.compile(
            self.pattern, self.flags, words, self.groups, self.names, names_by_number)

    def peek(self):
        return self.text[self.position:self.position + 1]

    def take(self):
        char = self.peek()
        self.position += len(char)
        return char

    def accept(self, expected):
        found = self.text.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def take_while(self, allowed, limit=UNBOUNDED):
        start = self.position
        while self.position - start < limit and self.peek() and self.peek() in allowed:
            self.position += 1
        return str(self.text[start:self.position])

    def take_until(self, closer, complaint):
        start, end = self.position, self.text.find(closer, self.position)
        if end < 0:
            raise error(complaint)
        self.position = end + 1
        return self.pattern[start:end]

    def alternatives(self):
        options = [self.sequence()]
        while self.accept('|'):
            options.append(self.sequence())
        if len(options) == 1:
            return options[0]
        words = [BRANCH]
        remaining = sum(len(option[0]) + 3 for option in options)
        for body, _, _, _ in options:
            remaining -= len(body) + 3
            words += [len(body) + 3] + body + [JUMP, remaining + 2]
        least = min(option[1] for option in options)
        return words + [FAILURE], least, max(option[2] for option in options), PLAIN

    def sequence(self):
        pieces = []
        while self.peek() not in ('', '|', ')'):
            char = self.take()
            if self.flags & VERBOSE and char in SPACES:
                continue
            if self.flags & VERBOSE and char == '#':
                self.position = self.text.find('\n', self.position) + 1 or len(self.text)
                continue
            bounds = self.braces() if char == '{' else QUANTIFIERS.get(char)
            piece = self.repeat(pieces, *bounds) if bounds else self.atom(char)
            if piece:
                pieces.append(piece)
        words = []
        least = most = 0
        for piece in pieces:
            words += piece[0]
            least += piece[1]
            most += piece[2]
        return words, least, most, PLAIN

    def braces(self):
        """The bounds after a brace, or None if the brace stands for itself."""
        start = self.position
        low = self.take_while(DIGITS)
        high = self.take_while(DIGITS) if self.accept(',') else low
        if self.position == start or not self.accept('}'):
            self.position = start
            return None
        if max(int(low or 0), int(high or 0)) >= UNBOUNDED:
            raise OverflowError('the repetition number is too large')
        bounds = int(low or 0), int(high or UNBOUNDED)
        if bounds[0] > bounds[1]:
            raise error('bad repeat interval')
        return bounds

    def repeat(self, pieces, low, high):
        if not pieces or pieces[-1][3] == ANCHOR:
            raise error('nothing to repeat')
        body, least, most, kind = pieces.pop()
        if kind == REPEATED:
            raise error('multiple repeat')
        if self.flags & TEMPLATE:
            raise error('internal: unsupported template operator')
        is_lazy = self.accept('?')
        if kind == CHARACTER:
            words = [MIN_REPEAT_ONE if is_lazy else REPEAT_ONE, len(body) + 4, low, high] + body + [SUCCESS]
        else:
            words = [REPEAT, len(body) + 3, low, high] + body + [MIN_UNTIL if is_lazy else MAX_UNTIL]
        return words, least * low, most * high, REPEATED

    def atom(self, char):
        if char == '\\':
            return self.escape()
        if char == '[':
            return self.bracket()
        if char == '(':
            return self.extension() if self.accept('?') else self.group()
        if char == '.':
            return character([ANY_ALL if self.flags & DOTALL else ANY])
        if char == '^':
            return anchor(AT_LINE_START if self.flags & MULTILINE else AT_START)
        if char == '$':
            return anchor(AT_LINE_END if self.flags & MULTILINE else AT_END)
        return self.literal(ord(char))

    def literal(self, code):
        if self.flags & IGNORECASE:
            return self.one_of([(code, code)], [])
        return character([LITERAL, code])

    def is_unicode(self):
        return self.flags & (LOCALE | UNICODE) == UNICODE

    def category(self, char):
        # The locale has a say in what a word is, but not in digits and spaces.
        wide = self.is_unicode() if char in 'wW' else bool(self.flags & UNICODE)
        return [CATEGORY, CATEGORIES[char][wide]]

    def one_of(self, ranges, words):
        """A set: code ranges, and the words of its other members."""
        if self.flags & IGNORECASE:
            ranges = ranges + self.lowered(ranges)
        for low, high in ranges:
            words = words + [RANGE, low, high]
        operation = IN_IGNORE if self.flags & IGNORECASE else IN
        return character([operation, len(words) + 2] + words + [FAILURE])

    def lowered(self, ranges):
        """What the members of `ranges` can become when the text is lowered."""
        last = LAST_CASED_LETTER if self.is_unicode() else ord('z')
        codes = set()
        for low, high in ranges:
            codes.update(_sre.getlower(c, self.flags) for c in xrange(low, min(high, last) + 1))
        if self.flags & UNICODE:
            for family in CASE_FAMILIES:
                if not codes.isdisjoint(map(ord, family)):
                    codes.update(map(ord, family))
        return runs_of(sorted(codes))

    def take_escaped(self):
        if not self.peek():
            raise error('bogus escape (end of line)')
        return self.take()

    def escape(self):
        char = self.take_escaped()
        if char in BOUNDARIES:
            return anchor(BOUNDARIES[char][self.is_unicode()])
        if char in CATEGORIES:
            return self.one_of([], self.category(char))
        three = self.text[self.position - 1:self.position + 2]
        is_octal = len(three) == 3 and not three.strip(OCTAL_DIGITS)
        if char in DIGITS[1:] and not is_octal:
            digits = str(char) + self.take_while(DIGITS, 1)
            if int(digits) > self.groups:
                raise error('bogus escape: %r' % ('\\' + digits))
            if int(digits) in self.open_groups:
                raise error('cannot refer to open group')
            return self.reference(int(digits))
        return self.literal(self.escaped_code(char))

    def escaped_code(self, char):
        if char == 'x':
            digits = self.take_while(HEX_DIGITS, 2)
            if len(digits) < 2:
                raise error('bogus escape: %r' % ('\\x' + digits))
            return int(digits, 16)
        if char in OCTAL_DIGITS:
            return int(char + self.take_while(OCTAL_DIGITS, 2), 8) & 0xff
        if char in DIGITS:
            raise error('bogus escape: %r' % ('\\' + str(char)))
        return CONTROLS.get(char, ord(char))

    def reference(self, number):
        return [GROUPREF_IGNORE if self.flags & IGNORECASE else GROUPREF, number - 1], 0, 0, PLAIN

    def bracket(self):
        words = [NEGATE] if self.accept('^') else []
        ranges = []
        start = self.position
        while self.position == start or not self.accept(']'):
            low = high = self.bracket_member()
            if not self.text.startswith('-]', self.position) and self.accept('-'):
                high = self.bracket_member()
                if isinstance(low, list) or isinstance(high, list) or low > high:
                    raise error('bad character range')
            if isinstance(low, list):
                words += low
            else:
                ranges.append((low, high))
        return self.one_of(ranges, words)

    def bracket_member(self):
        """A character's code, or the words of a category."""
        char = self.take()
        if not char:
            raise error('unexpected end of regular expression')
        if char != '\\':
            return ord(char)
        char = self.take_escaped()
        return self.category(char) if char in CATEGORIES else self.escaped_code(char)

    def closed(self, piece):
        if not self.accept(')'):
            raise error('unbalanced parenthesis')
        return piece

    def group(self, name=None):
        self.groups += 1
        number = self.groups
        if name in self.names:
            raise error('redefinition of group name %r as group %d; was group %d'
                        % (name, number, self.names[name]))
        if name:
            self.names[name] = number
        self.open_groups.append(number)
        body, least, most, _ = self.closed(self.alternatives())
        self.open_groups.pop()
        return [MARK, 2 * number - 2] + body + [MARK, 2 * number - 1], least, most, PLAIN

    def group_name(self, closer):
        name = self.take_until(closer, 'unterminated name')
        if not name:
            raise error('missing group name')
        return name

    def group_called(self, name):
        if name not in self.names:
            raise error('unknown group name: %r' % name)
        return self.names[name]

    def extension(self):
        """What follows '(?'. Comments and flags give None."""
        if self.accept(':'):
            return self.closed(self.alternatives())
        if self.accept('P'):
            return self.named()
        if self.accept('('):
            return self.conditional()
        if self.accept('#'):
            self.take_until(')', 'unbalanced parenthesis')
            return None
        behind = self.accept('<')
        if self.peek() in ('=', '!'):
            return self.look(ASSERT if self.take() == '=' else ASSERT_NOT, behind)
        if behind:
            raise error('syntax error')
        return self.inline_flags()

    def named(self):
        if self.accept('<'):
            name = self.group_name('>')
            if not is_name(name):
                raise error('bad character in group name %r' % name)
            return self.group(name)
        if self.accept('='):
            name = self.group_name(')')
            if not is_name(name):
                raise error('bad character in backref group name %r' % name)
            return self.reference(self.group_called(name))
        if self.peek():
            raise error('unknown specifier: ?P' + self.pattern[self.position])
        raise error('unexpected end of pattern')

    def look(self, operation, behind):
        body, least, most, _ = self.closed(self.alternatives())
        if behind and least != most:
            raise error('look-behind requires fixed-width pattern')
        return [operation, len(body) + 3, least if behind else 0] + body + [SUCCESS], 0, 0, PLAIN

    def conditional(self):
        name = self.group_name(')')
        if not name.isdigit() and not is_name(name):
            raise error('bad character in group name')
        number = int(name) if name.isdigit() else self.group_called(name)
        if_set = self.sequence()[0]
        otherwise = self.sequence()[0] if self.accept('|') else []
        if self.peek() == '|':
            raise error('conditional backref with more than two branches')
        words = [GROUPREF_EXISTS, number - 1, len(if_set) + 4] + if_set
        words += [JUMP, len(otherwise) + 1] + otherwise
        return self.closed((words if number else if_set, 0, 0, PLAIN))

    def inline_flags(self):
        letters = self.take_while(INLINE_FLAGS)
        if not letters or not self.peek():
            raise error('unexpected end of pattern')
        if not self.accept(')'):
            raise error('unknown extension')
        before = self.flags
        for letter in letters:
            self.flags |= INLINE_FLAGS[letter]
        if self.flags != before:
            raise FlagsChanged
