"""Strings of samples as lists of numbers, and back."""

from array import array

_TYPE_CODES = {1: 'b', 2: 'h', 4: 'i'}


class error(Exception):
    __module__ = 'audioop'


def bounds(width):
    if width not in _TYPE_CODES:
        raise error('Size should be 1, 2 or 4')
    half = 1 << 8 * width - 1
    return -half, half - 1


def unpacked(fragment, width, channels=1):
    bounds(width)
    data = str(fragment) if isinstance(fragment, basestring) else buffer(fragment)[:]
    if len(data) % (width * channels):
        raise error('not a whole number of frames')
    return array(_TYPE_CODES[width], data).tolist()


def packed(samples, width):
    return array(_TYPE_CODES[width], samples).tostring()


def resized(samples, width, new_width):
    return [sample << 8 * new_width >> 8 * width for sample in samples]
