"""Reads command-line options."""

__all__ = ['GetoptError', 'error', 'getopt', 'gnu_getopt']


class GetoptError(Exception):
    def __init__(self, msg, opt=''):
        Exception.__init__(self, msg, opt)
        self.msg, self.opt = msg, opt

    def __str__(self):
        return self.msg


error = GetoptError


def _refuse(dashes, name, reason):
    raise GetoptError('option %s%s %s' % (dashes, name, reason), name)


def _argument(dashes, name, pending):
    return pending.pop(0) if pending else _refuse(dashes, name, 'requires argument')


def _long_option(word, pending, known):
    name, equals, value = word.partition('=')
    fitting = ([each for each in known if each in (name, name + '=')]
               or [each for each in known if each.startswith(name)])
    if len(fitting) != 1:
        _refuse('--', name, 'not a unique prefix' if fitting else 'not recognized')
    name, takes_value, _ = fitting[0].partition('=')
    if equals and not takes_value:
        _refuse('--', name, 'must not have an argument')
    return '--' + name, _argument('--', name, pending) if takes_value and not equals else value


def _short_options(word, pending, known):
    for end, letter in enumerate(word, 1):
        if letter == ':' or letter not in known:
            _refuse('-', letter, 'not recognized')
        if letter + ':' in known:
            yield '-' + letter, word[end:] or _argument('-', letter, pending)
            return
        yield '-' + letter, ''


def _read(args, shortopts, longopts, mixed):
    longopts = [longopts] if isinstance(longopts, str) else list(longopts)
    pending, options, operands = list(args), [], []
    while pending and (mixed or not operands):
        word = pending.pop(0)
        if word == '--':
            break
        if word.startswith('--'):
            options.append(_long_option(word[2:], pending, longopts))
        elif word.startswith('-') and word != '-':
            options.extend(_short_options(word[1:], pending, shortopts))
        else:
            operands.append(word)
    return options, operands + pending


def getopt(args, shortopts, longopts=()):
    """The (option, value) pairs before the first operand, and the rest."""
    return _read(args, shortopts, longopts, False)


def gnu_getopt(args, shortopts, longopts=()):
    """Like getopt, but options may follow operands unless `shortopts` starts with a plus."""
    from os import environ
    is_strict = shortopts.startswith('+') or environ.get('POSIXLY_CORRECT')
    return _read(args, shortopts.lstrip('+'), longopts, not is_strict)
