"""Built-in functions as Python 3 has them."""

from itertools import ifilter as filter, imap as map, izip as zip
from operator import index as _index


def ascii(value):
    return repr(value)


def hex(number):
    return format(_index(number), '#x')


def oct(number):
    return format(_index(number), '#o')
