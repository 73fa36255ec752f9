"""Turns objects into bytes and back."""

import cPickle
from cPickle import (HIGHEST_PROTOCOL, PickleError, Pickler, PicklingError, Unpickler,
                     UnpicklingError, compatible_formats, format_version, load, loads)


def dump(obj, file, protocol=None):
    cPickle.dump(obj, file, protocol or 0)


def dumps(obj, protocol=None):
    return cPickle.dumps(obj, protocol or 0)
