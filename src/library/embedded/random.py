"""Pseudo-random numbers. A seed gives the same sequence as on CPython 2.7."""

from __future__ import division

import _random
from math import acos, ceil, cos, e, exp, log, pi, sin, sqrt
from posix import urandom

__all__ = '''Random SystemRandom WichmannHill seed random getstate setstate jumpahead getrandbits randrange
    randint choice shuffle sample uniform triangular gauss normalvariate lognormvariate expovariate
    vonmisesvariate gammavariate betavariate paretovariate weibullvariate'''.split()

BPF = 53
RECIP_BPF = 2 ** -BPF
TWOPI = 2 * pi

_FLOAT_STEPS = 1 << BPF
_WRONG_VERSION = 'state with version %s passed to Random.setstate() of version %s'


def _whole(number, complaint):
    if int(number) != number:
        raise ValueError('non-integer %s for randrange()' % complaint)
    return int(number)


def _is_overridden(method):
    return hasattr(method, 'im_func')


def _host_bits(count):
    size = (count + 7) // 8
    return long(urandom(size).encode('hex'), 16) >> (8 * size - count)


class Random(_random.Random):
    """A Mersenne Twister, and the distributions drawn from it."""

    VERSION = 3

    def __init__(self, x=None):
        self.gauss_next = None
        self.seed(x)

    def seed(self, a=None):
        self.gauss_next = None
        _random.Random.seed(self, _host_bits(256) if a is None else a)

    def getstate(self):
        return self.VERSION, _random.Random.getstate(self), self.gauss_next

    def setstate(self, state):
        if state[0] not in (2, 3):
            raise ValueError(_WRONG_VERSION % (state[0], self.VERSION))
        version, words, self.gauss_next = state
        if version == 2:
            words = tuple(word & 0xffffffff for word in words)
        _random.Random.setstate(self, words)

    def jumpahead(self, n):
        """Move to a distant state that depends on n and the present one."""
        from hashlib import sha512
        _random.Random.jumpahead(self, int(sha512('%r%r' % (n, self.getstate())).hexdigest(), 16))

    def __reduce__(self):
        return type(self), (), self.getstate()

    def __getstate__(self):
        return self.getstate()

    def __setstate__(self, state):
        self.setstate(state)

    def _below(self, limit):
        # A subclass that replaces only `random` must not draw from the Mersenne Twister.
        if limit < _FLOAT_STEPS or _is_overridden(self.random) and not _is_overridden(self.getrandbits):
            return int(self.random() * limit)
        bits = int(log(limit - 1, 2) + 1.00001)
        while True:
            drawn = self.getrandbits(bits)
            if drawn < limit:
                return drawn

    def randrange(self, start, stop=None, step=1):
        start = _whole(start, 'arg 1')
        if stop is None:
            if start <= 0:
                raise ValueError('empty range for randrange()')
            return self._below(start)
        stop = _whole(stop, 'stop')
        if step == 1:
            if stop <= start:
                raise ValueError(
                    'empty range for randrange() (%d,%d, %d)' % (start, stop, stop - start))
            return int(start + self._below(stop - start))
        step = _whole(step, 'step')
        if not step:
            raise ValueError('zero step for randrange()')
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError('empty range for randrange()')
        return start + step * self._below(count)

    def randint(self, a, b):
        return self.randrange(a, b + 1)

    def choice(self, seq):
        return seq[int(len(seq) * self.random())]

    def shuffle(self, x, random=None):
        draw = random or self.random
        for size in xrange(len(x), 1, -1):
            other = int(draw() * size)
            x[size - 1], x[other] = x[other], x[size - 1]

    def sample(self, population, k):
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError('sample larger than population')
        # The two ways draw differently, so where one takes over is part of a seed's sequence.
        small = 21 + (4 ** ceil(log(3 * k, 4)) if k > 5 else 0)
        if size <= small or hasattr(population, 'keys'):
            return self._sample_by_removal(list(population), k)
        if not hasattr(population, '__getitem__'):
            # CPython draws once before it finds that it cannot index the population.
            if k:
                self.random()
            population = tuple(population)
        picked, seen = [], set()
        while len(picked) < k:
            index = int(self.random() * size)
            if index not in seen:
                seen.add(index)
                picked.append(population[index])
        return picked

    def _sample_by_removal(self, remaining, count):
        picked = []
        for _ in xrange(count):
            index = int(self.random() * len(remaining))
            picked.append(remaining[index])
            remaining[index] = remaining[-1]
            remaining.pop()
        return picked

    def uniform(self, a, b):
        return a + (b - a) * self.random()

    def triangular(self, low=0.0, high=1.0, mode=None):
        drawn = self.random()
        if mode is not None and low == high:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn <= peak:
            return low + (high - low) * (drawn * peak) ** 0.5
        return high + (low - high) * ((1 - drawn) * (1 - peak)) ** 0.5

    def gauss(self, mu, sigma):
        """The Box-Muller transform, which makes two values at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * TWOPI
            radius = sqrt(-2 * log(1 - self.random()))
            deviate, self.gauss_next = cos(angle) * radius, sin(angle) * radius
        return mu + deviate * sigma

    def normalvariate(self, mu, sigma):
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            above, below = self.random() - 0.5, 1 - self.random()
            deviate = 4 * exp(-0.5) / sqrt(2) * above / below
            if deviate * deviate / 4 <= -log(below):
                return mu + deviate * sigma

    def lognormvariate(self, mu, sigma):
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd):
        return -log(1 - self.random()) / lambd

    def paretovariate(self, alpha):
        return 1 / (1 - self.random()) ** (1 / alpha)

    def weibullvariate(self, alpha, beta):
        return alpha * (-log(1 - self.random())) ** (1 / beta)

    def vonmisesvariate(self, mu, kappa):
        """Best and Fisher's rejection from a wrapped Cauchy distribution."""
        if kappa <= 1e-6:
            return TWOPI * self.random()
        spread = 0.5 / kappa
        ratio = spread + sqrt(1 + spread * spread)
        while True:
            cosine = cos(pi * self.random())
            excess = cosine / (ratio + cosine)
            height = self.random()
            if height < 1 - excess * excess or height <= (1 - excess) * exp(excess):
                break
        angle = acos((1 / ratio + cosine) / (1 + 1 / ratio * cosine))
        return (mu + angle if self.random() > 0.5 else mu - angle) % TWOPI

    def gammavariate(self, alpha, beta):
        if alpha <= 0 or beta <= 0:
            raise ValueError('gammavariate: alpha and beta must be > 0.0')
        if alpha != 1:
            return beta * (self._gamma_above_one if alpha > 1 else self._gamma_below_one)(alpha)
        while True:
            drawn = self.random()
            if drawn > 1e-7:
                return -log(drawn) * beta

    def _gamma_above_one(self, shape):
        """Cheng's rejection from a log-logistic distribution."""
        scale = sqrt(2 * shape - 1)
        while True:
            first = self.random()
            if not 1e-7 < first < 0.9999999:
                continue
            product = first * first * (1 - self.random())
            logit = log(first / (1 - first)) / scale
            value = shape * exp(logit)
            margin = shape - log(4) + (shape + scale) * logit - value
            if margin >= log(product):
                return value

    def _gamma_below_one(self, shape):
        """Ahrens and Dieter's algorithm GS."""
        bound = (e + shape) / e
        while True:
            point = bound * self.random()
            if point > 1:
                value = -log((bound - point) / shape)
                chance = value ** (shape - 1)
            else:
                value = point ** (1 / shape)
                chance = exp(-value)
            if self.random() <= chance:
                return value

    def betavariate(self, alpha, beta):
        share = self.gammavariate(alpha, 1.0)
        return share and share / (share + self.gammavariate(beta, 1.0))


class WichmannHill(Random):
    """Algorithm AS 183, the generator of Python 2.2: the sum of three small multiplicative ones."""

    VERSION = 1
    _FACTORS, _MODULI = (171, 172, 170), (30269, 30307, 30323)

    def seed(self, a=None):
        rest = _host_bits(128) if a is None else a if isinstance(a, (int, long)) else hash(a)
        parts = []
        for modulus in self._MODULI:
            rest, part = divmod(rest, modulus - 1)
            parts.append(int(part) + 1)
        self._seed, self.gauss_next = tuple(parts), None

    def whseed(self, a=None):
        """Seeds as Python did before 2.1."""
        bits = _host_bits(24) if a is None else hash(a)
        parts = [((bits >> shift) + (bits >> 24)) % 256 for shift in 0, 8, 16]
        self._seed, self.gauss_next = tuple(int(part) or 1 for part in parts), None

    def jumpahead(self, n):
        if not n >= 0:
            raise ValueError('n must be >= 0')
        self._seed = tuple(int(part * pow(factor, n, modulus) % modulus)
                           for part, factor, modulus in zip(self._seed, self._FACTORS, self._MODULI))

    def random(self):
        self.jumpahead(1)
        return sum(part / modulus for part, modulus in zip(self._seed, self._MODULI)) % 1

    def getstate(self):
        return self.VERSION, self._seed, self.gauss_next

    def setstate(self, state):
        if state[0] != self.VERSION:
            raise ValueError(_WRONG_VERSION % (state[0], self.VERSION))
        _, self._seed, self.gauss_next = state


class SystemRandom(Random):
    """Draws from the host's source of random bytes, so it has no state."""

    def random(self):
        return _host_bits(BPF) * RECIP_BPF

    def getrandbits(self, k):
        if k <= 0:
            raise ValueError('number of bits must be greater than zero')
        return _host_bits(k)

    def seed(self, *ignored):
        """There is nothing to seed."""

    def getstate(self, *ignored):
        raise NotImplementedError('System entropy source does not have state.')

    jumpahead, setstate = seed, getstate


_inst = Random()
globals().update((name, getattr(_inst, name)) for name in __all__ if name.islower())
