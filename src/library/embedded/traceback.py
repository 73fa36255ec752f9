"""Prints and formats exceptions and call stacks."""

import linecache
import sys


def _entries(places, limit):
    """The first `limit` (frame, line number) pairs as (file, line number, function, text)."""
    if limit is None:
        limit = getattr(sys, 'tracebacklimit', None)
    entries, places = [], places if limit is None else places[:max(limit, 0)]
    for filename in {frame.f_code.co_filename for frame, _ in places}:
        linecache.checkcache(filename)
    for frame, number in places:
        code = frame.f_code
        line = linecache.getline(code.co_filename, number, frame.f_globals)
        entries.append((code.co_filename, number, code.co_name, line.strip() if line else None))
    return entries


def extract_tb(tb, limit=None):
    places = []
    while tb is not None:
        places.append((tb.tb_frame, tb.tb_lineno))
        tb = tb.tb_next
    return _entries(places, limit)


def extract_stack(f=None, limit=None):
    frame = f or sys._getframe(1)
    places = []
    while frame is not None:
        places.append((frame, frame.f_lineno))
        frame = frame.f_back
    return _entries(places, limit)[::-1]


def format_list(extracted_list):
    return ['  File "%s", line %d, in %s\n' % (filename, number, name)
            + ('    %s\n' % text.strip() if text else '')
            for filename, number, name, text in extracted_list]


def format_tb(tb, limit=None):
    return format_list(extract_tb(tb, limit))


def format_stack(f=None, limit=None):
    return format_list(extract_stack(f or sys._getframe(1), limit))


def _describe(value):
    for convert in str, lambda value: unicode(value).encode('ascii', 'backslashreplace'):
        try:
            return convert(value)
        except Exception:
            continue
    return '<unprintable %s object>' % type(value).__name__


def _syntax_error_place(filename, number, column, text):
    yield '  File "%s", line %d\n' % (filename or '<string>', number)
    if text is not None:
        yield '    %s\n' % text.strip()
        if column is not None:
            before = text.rstrip('\n')[:column][:-1].lstrip()
            yield '    %s^\n' % ''.join(char if char.isspace() else ' ' for char in before)


def format_exception_only(etype, value):
    lines = []
    if isinstance(value, SyntaxError):
        try:
            message, (filename, number, column, text) = value.args
        except (TypeError, ValueError):
            pass
        else:
            lines += _syntax_error_place(filename, number, column, text)
            value = message
    name = getattr(etype, '__name__', etype)
    detail = '' if value is None else _describe(value)
    return lines + ['%s: %s\n' % (name, detail) if detail else '%s\n' % (name,)]


def format_exception(etype, value, tb, limit=None):
    stack = ['Traceback (most recent call last):\n'] + format_tb(tb, limit) if tb else []
    return stack + format_exception_only(etype, value)


def format_exc(limit=None):
    return ''.join(format_exception(*sys.exc_info(), limit=limit))


def _write(lines, file):
    (sys.stderr if file is None else file).write(''.join(lines))


def print_list(extracted_list, file=None):
    _write(format_list(extracted_list), file)


def print_tb(tb, limit=None, file=None):
    _write(format_tb(tb, limit), file)


def print_stack(f=None, limit=None, file=None):
    _write(format_stack(f or sys._getframe(1), limit), file)


def print_exception(etype, value, tb, limit=None, file=None):
    _write(format_exception(etype, value, tb, limit), file)


def print_exc(limit=None, file=None):
    _write([format_exc(limit)], file)


def print_last(limit=None, file=None):
    if not hasattr(sys, 'last_type'):
        raise ValueError('no last exception')
    print_exception(sys.last_type, sys.last_value, sys.last_traceback, limit, file)


def tb_lineno(tb):
    return tb.tb_lineno
