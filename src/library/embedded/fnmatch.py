"""Matches names against shell patterns."""

import re

__all__ = ['filter', 'fnmatch', 'fnmatchcase', 'translate']

_WILDCARDS = {'*': '.*', '?': '.'}
_tokens = re.compile(r'(?s)\[(?:(!)|(?!!))(.[^]]*)\]|.')


def _translate_token(token):
    negated, members = token.groups()
    if members is None:
        return _WILDCARDS.get(token.group()) or re.escape(token.group())
    opening = '[^' if negated else '[\\' if members.startswith('^') else '['
    return opening + members.replace('\\', '\\\\') + ']'


def translate(pat):
    """The regular expression for a shell pattern."""
    return _tokens.sub(_translate_token, pat) + r'\Z(?ms)'


def filter(names, pat):
    matches = re.compile(translate(pat)).match
    return [name for name in names if matches(name)]


def fnmatch(name, pat):
    return bool(filter([name], pat))


fnmatchcase = fnmatch
