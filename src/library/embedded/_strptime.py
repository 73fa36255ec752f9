"""Reads a date and a time in the C locale, for time.strptime and datetime.strptime."""

import re
import time
from datetime import date, timedelta

_WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split()
_MONTHS = '''january february march april may june july august september october november
    december'''.split()
_SHORTHANDS = {'c': '%a %b %d %H:%M:%S %Y', 'x': '%m/%d/%y', 'X': '%H:%M:%S'}
_ONE_TO_TWELVE, _WEEK = r'1[0-2]|0?[1-9]', r'5[0-3]|[0-4]?\d'


def _named(field, names, first):
    return field, '|'.join(names), lambda text: first + names.index(text.lower())


def _zone(text):
    return 0 if text.lower() in ('utc', 'gmt', time.tzname[0].lower()) else 1


# For each directive: the field that it sets, its pattern, and how its text becomes a number.
_DIRECTIVES = {
    'A': _named('weekday', _WEEKDAYS, 0),
    'a': _named('weekday', [name[:3] for name in _WEEKDAYS], 0),
    'B': _named('month', _MONTHS, 1),
    'b': _named('month', [name[:3] for name in _MONTHS], 1),
    'p': _named('afternoon', ['am', 'pm'], 0),
    'Y': ('year', r'\d{4}', int),
    'y': ('year', r'\d\d', lambda text: 1969 + (int(text) - 69) % 100),
    'm': ('month', _ONE_TO_TWELVE, int),
    'd': ('day', r'3[01]|[12]\d|[0 ]?[1-9]', int),
    'H': ('hour', r'2[0-3]|[01]?\d', int),
    'I': ('clock_hour', _ONE_TO_TWELVE, lambda text: int(text) % 12),
    'M': ('minute', r'[0-5]?\d', int),
    'S': ('second', r'6[01]|[0-5]?\d', int),
    'f': ('microsecond', r'\d{1,6}', lambda text: int(text.ljust(6, '0'))),
    'j': ('day_of_year', r'36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{,2}[1-9]', int),
    'w': ('weekday', '[0-6]', lambda text: (int(text) - 1) % 7),
    'U': ('sunday_week', _WEEK, int),
    'W': ('monday_week', _WEEK, int),
    'Z': ('daylight', '|'.join(map(re.escape, ('utc', 'gmt') + time.tzname)), _zone),
}


def _pattern(format):
    def translate(token):
        letter = token.group(1)
        if letter is None or letter == '%':
            return r'\s+' if token.group().isspace() else re.escape(token.group()[0])
        if letter in _SHORTHANDS:
            return _pattern(_SHORTHANDS[letter])
        if not letter:
            raise ValueError("stray %% in format '%s'" % format)
        if letter not in _DIRECTIVES:
            raise ValueError("'%s' is a bad directive in format '%s'" % (letter, format))
        return '(?P<%s>%s)' % (letter, _DIRECTIVES[letter][1])

    return re.sub(r'(?s)%(.?)|\s+|.', translate, format)


def _fields(text, format):
    found = re.match(_pattern(format), text, re.IGNORECASE)
    if not found:
        raise ValueError('time data %r does not match format %r' % (text, format))
    if found.end() < len(text):
        raise ValueError('unconverted data remains: %s' % text[found.end():])
    fields = {}
    for letter, part in found.groupdict().items():
        field, _, to_number = _DIRECTIVES[letter]
        fields[field] = to_number(part)
    return fields


def _date(fields, year):
    new_year = date(year, 1, 1)
    if 'day_of_year' in fields:
        return new_year + timedelta(fields['day_of_year'] - 1)
    for week, first_weekday in ('monday_week', 0), ('sunday_week', 6):
        if week in fields and 'weekday' in fields:
            days_before_week_one = (first_weekday - new_year.weekday()) % 7
            # Week 0 is the one that holds New Year's Day, even if that is also week 1.
            weeks = fields[week] - 1 if fields[week] or days_before_week_one else 0
            return new_year + timedelta(
                days_before_week_one + 7 * weeks + (fields['weekday'] - first_weekday) % 7)
    return date(year, fields.get('month', 1), fields.get('day', 1))


def _strptime(data_string, format='%a %b %d %H:%M:%S %Y'):
    """A struct_time and the microseconds."""
    fields = _fields(data_string, format)
    get = fields.get
    # The default year, 1900, has no leap day.
    borrows_leap_year = 'year' not in fields and (get('month'), get('day')) == (2, 29)
    year = 1904 if borrows_leap_year else get('year', 1900)
    day = _date(fields, year)
    day_of_year = (day - date(min(year, day.year), 1, 1)).days + 1
    hour = get('hour', 0)
    if 'hour' not in fields and 'clock_hour' in fields:
        hour = get('clock_hour') + 12 * get('afternoon', 0)
    parts = (1900 if borrows_leap_year else day.year, day.month, day.day, hour, get('minute', 0),
             get('second', 0), get('weekday', day.weekday()), day_of_year, get('daylight', -1))
    return time.struct_time(parts), get('microsecond', 0)


def _strptime_time(*arguments, **keywords):
    return _strptime(*arguments, **keywords)[0]
