"""Works on sound as strings of signed samples, of one, two or four bytes each."""

from fractions import gcd as _gcd
from math import floor as _floor, sqrt as _sqrt

from ._coding import adpcm2lin, alaw2lin, lin2adpcm, lin2alaw, lin2ulaw, ulaw2lin
from ._samples import bounds as _bounds, error, packed as _packed, resized as _resized, unpacked as _unpacked

_max, _min = max, min


def _clipped(samples, width):
    low, high = _bounds(width)
    return _packed([int(_floor(_max(low, _min(high, sample)))) for sample in samples], width)


def _unsigned(number):
    """CPython gives a long for what a C int cannot hold."""
    return long(number) if number >> 31 else number


def getsample(fragment, width, index):
    samples = _unpacked(fragment, width)
    if not 0 <= index < len(samples):
        raise error('Index out of range')
    return samples[index]


def max(fragment, width):
    return _unsigned(_max(map(abs, _unpacked(fragment, width)) or [0]))


def minmax(fragment, width):
    samples = _unpacked(fragment, width)
    return (_min(samples), _max(samples)) if samples else _bounds(4)[::-1]


def avg(fragment, width):
    samples = _unpacked(fragment, width)
    return sum(samples) // len(samples) if samples else 0


def rms(fragment, width):
    samples = _unpacked(fragment, width)
    return int(_sqrt(_product(samples, samples) / len(samples))) if samples else 0


def cross(fragment, width):
    signs = [sample < 0 for sample in _unpacked(fragment, width)]
    return sum(before != after for before, after in zip([None] + signs, signs)) - 1


def _swings(fragment, width):
    """How far it is from each peak or trough to the next."""
    samples = _unpacked(fragment, width)
    steps = [(before, after < before) for before, after in zip(samples, samples[1:]) if before != after]
    turns = [start for (_, was_falling), (start, is_falling) in zip(steps, steps[1:]) if was_falling != is_falling]
    return [abs(after - before) for before, after in zip(turns, turns[1:])]


def avgpp(fragment, width):
    swings = _swings(fragment, width)
    return _unsigned(sum(swings) // len(swings)) if swings else 0


def maxpp(fragment, width):
    return _unsigned(_max(_swings(fragment, width) or [0]))


def _product(left, right):
    return sum(float(one) * other for one, other in zip(left, right))


def _words(fragment):
    if len(fragment) % 2:
        raise error('Strings should be even-sized')
    return _unpacked(fragment, 2)


def _ratio(top, bottom):
    return top / bottom if bottom else top * float('inf')


def findfactor(fragment, reference):
    samples, wanted = _words(fragment), _words(reference)
    if len(samples) != len(wanted):
        raise error('Samples should be same size')
    return _ratio(_product(samples, wanted), _product(wanted, wanted))


def findfit(fragment, reference):
    samples, wanted = _words(fragment), _words(reference)
    if len(samples) < len(wanted):
        raise error('First sample should be longer')
    energy = _product(wanted, wanted)

    def misfit(start):
        window = samples[start:start + len(wanted)]
        own = _product(window, window)
        return _ratio(energy * own - _product(window, wanted) ** 2, own)

    best = _min(xrange(len(samples) - len(wanted) + 1), key=misfit)
    return best, _ratio(_product(samples[best:], wanted), energy)


def findmax(fragment, length):
    samples = _words(fragment)
    if not 0 <= length <= len(samples):
        raise error('Input sample should be longer')
    sums = [0]
    for sample in samples:
        sums.append(sums[-1] + sample * sample)
    return _max(xrange(len(samples) - length + 1), key=lambda start: sums[start + length] - sums[start])


def mul(fragment, width, factor):
    return _clipped([sample * float(factor) for sample in _unpacked(fragment, width)], width)


def tomono(fragment, width, left_factor, right_factor):
    samples = _unpacked(fragment, width, 2)
    pairs = zip(samples[::2], samples[1::2])
    return _clipped([left * float(left_factor) + right * float(right_factor) for left, right in pairs], width)


def tostereo(fragment, width, *factors):
    left_factor, right_factor = map(float, factors)
    samples = _unpacked(fragment, width)
    return _clipped([sample * factor for sample in samples for factor in left_factor, right_factor], width)


def add(first, second, width):
    samples = _unpacked(first, width)
    if len(first) != len(second):
        raise error('Lengths should be the same')
    return _clipped(map(sum, zip(samples, _unpacked(second, width))), width)


def bias(fragment, width, bias):
    low, high = _bounds(width)
    return _packed([(sample + bias - low) % (high - low + 1) + low for sample in _unpacked(fragment, width)], width)


def reverse(fragment, width):
    return _packed(_unpacked(fragment, width)[::-1], width)


def lin2lin(fragment, width, new_width):
    samples = _unpacked(fragment, width)
    _bounds(new_width)
    return _packed(_resized(samples, width, new_width), new_width)


def ratecv(fragment, width, channels, rate, new_rate, state, new_weight=1, old_weight=0):
    """Interpolates linearly. The state is the phase, and the last two samples of each channel."""
    _bounds(width)
    if channels < 1:
        raise error('# of channels should be >= 1')
    if new_weight < 1 or old_weight < 0:
        raise error('weightA should be >= 1, weightB should be >= 0')
    samples = _resized(_unpacked(fragment, width, channels), width, 4)
    if rate <= 0 or new_rate <= 0:
        raise error('sampling rate not > 0')
    rate, new_rate = rate // _gcd(rate, new_rate), new_rate // _gcd(rate, new_rate)
    if not isinstance(state, (tuple, type(None))):
        raise TypeError('state must be a tuple or None')
    phase, recent = state or (-new_rate, ((0, 0),) * channels)
    if not all(isinstance(pair, tuple) for pair in recent):
        raise TypeError('ratecv(): illegal state argument')
    if len(recent) != channels:
        raise error('illegal state argument')
    out = []
    for start in xrange(0, len(samples), channels):
        recent = tuple((last, int(float(new_weight * sample + old_weight * last) / (new_weight + old_weight)))
                       for (_, last), sample in zip(recent, samples[start:start + channels]))
        phase += new_rate
        while phase >= 0:
            out += [int(float(older * phase + last * (new_rate - phase)) / new_rate) for older, last in recent]
            phase -= rate
    return _packed(_resized(out, 4, width), width), (phase, recent)
