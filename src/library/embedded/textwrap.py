"""Breaks text into lines, and removes indentation."""

import re
from posixpath import commonprefix

__all__ = ['TextWrapper', 'wrap', 'fill', 'dedent']

_SPACES = r'[ \t\n\r\v\f]+'
_LETTER = r'[^0-9\W]'
_HYPHENATED_START = r'[^\s\w]*\w+%s-(?=\w+%s)' % (_LETTER, _LETTER)
_DASH = r'''(?<=[\w!"'&.,?])--+(?=\w)'''


class TextWrapper:
    def __init__(self, width=70, initial_indent='', subsequent_indent='', expand_tabs=True,
                 replace_whitespace=True, fix_sentence_endings=False, break_long_words=True,
                 drop_whitespace=True, break_on_hyphens=True):
        options = dict(locals())
        del options['self']
        vars(self).update(options)

    def _words(self, text):
        """The text in pieces between which a line may end. A run of spaces is a piece."""
        if self.expand_tabs:
            text = text.expandtabs()
        if self.replace_whitespace:
            text = re.sub(r'\s', ' ', text)
        breaks = [_SPACES, _HYPHENATED_START, _DASH] if self.break_on_hyphens else [_SPACES]
        flags = re.UNICODE if isinstance(text, unicode) else 0
        words = filter(None, re.split('(%s)' % '|'.join(breaks), text, flags=flags))
        if self.fix_sentence_endings:
            for index in range(1, len(words)):
                if words[index] == ' ' and re.search(r'''[a-z][.!?]["']?\Z''', words[index - 1]):
                    words[index] = '  '
        return words

    def _take_line(self, pending, room):
        line = []
        width = room
        while pending and len(pending[-1]) <= room:
            room -= len(pending[-1])
            line.append(pending.pop())
        if pending and len(pending[-1]) > width:
            if self.break_long_words:
                room = room if width > 0 else 1
                line.append(pending[-1][:room])
                pending[-1] = pending[-1][room:]
            elif not line:
                line.append(pending.pop())
        return line

    def wrap(self, text):
        if self.width <= 0:
            raise ValueError('invalid width %r (must be > 0)' % self.width)
        pending = self._words(text)[::-1]
        lines = []
        while pending:
            if self.drop_whitespace and lines and not pending[-1].strip():
                pending.pop()
            indent = self.subsequent_indent if lines else self.initial_indent
            line = self._take_line(pending, self.width - len(indent))
            if self.drop_whitespace and line and not line[-1].strip():
                line.pop()
            if line:
                lines.append(indent + ''.join(line))
        return lines

    def fill(self, text):
        return '\n'.join(self.wrap(text))


def wrap(text, width=70, **options):
    return TextWrapper(width, **options).wrap(text)


def fill(text, width=70, **options):
    return TextWrapper(width, **options).fill(text)


def dedent(text):
    """Remove the indentation that all lines share. Blank lines become empty."""
    lines = [line if line.strip(' \t') else line[:0] for line in text.split('\n')]
    margin = commonprefix([line[:-len(line.lstrip(' \t'))] for line in lines if line])
    return '\n'.join(line[len(margin):] for line in lines)
