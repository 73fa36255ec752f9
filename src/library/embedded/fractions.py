"""Exact ratios of integers."""

import math
import operator
import sys
from numbers import Complex, Integral, Rational, Real

__all__ = ['Fraction', 'gcd']

_SPELLING = r'\s*([-+]?)(?=\.?\d)(\d*)(?:/(\d+)|(?:\.(\d*))?(?:[eE]([-+]?\d+))?)\s*\Z'


def gcd(a, b):
    """The greatest common divisor, with the sign of `b`."""
    while b:
        a, b = b, a % b
    return a


def _parse(text):
    import re
    found = re.match(_SPELLING, text)
    if not found:
        raise ValueError('Invalid literal for Fraction: %r' % text)
    sign, whole, divisor, decimals, exponent = found.groups('')
    shift = int(exponent or 0) - len(decimals)
    return int(sign + whole + decimals) * 10 ** max(shift, 0), int(divisor or 10 ** max(-shift, 0))


def _is_decimal(value):
    """No value can be one before the module has been imported."""
    return isinstance(value, getattr(sys.modules.get('decimal'), 'Decimal', ()))


def _ratio(value):
    if isinstance(value, Rational):
        return value.numerator, value.denominator
    if isinstance(value, basestring):
        return _parse(value)
    if isinstance(value, float):
        if value - value != 0:
            raise TypeError('Cannot convert %r to Fraction.' % value)
        return value.as_integer_ratio()
    if _is_decimal(value):
        if not value.is_finite():
            raise TypeError('Cannot convert %s to Fraction.' % value)
        return _parse(str(value))
    raise TypeError('argument should be a string or a Rational instance')


def _arithmetic(exact, inexact):
    """An operator and its reflection. `exact` takes the parts of a/b and c/d."""

    def of_ratios(left, right):
        return exact(left.numerator, left.denominator, right.numerator, right.denominator)

    def forward(self, other):
        if isinstance(other, (int, long, Fraction)):
            return of_ratios(self, other)
        if isinstance(other, float):
            return inexact(float(self), other)
        return inexact(complex(self), other) if isinstance(other, complex) else NotImplemented

    def reflected(self, other):
        if isinstance(other, Rational):
            return of_ratios(other, self)
        if isinstance(other, Real):
            return inexact(float(other), float(self))
        return inexact(complex(other), complex(self)) if isinstance(other, Complex) else NotImplemented

    return forward, reflected


def _floor(quotient):
    return quotient.numerator // quotient.denominator if isinstance(quotient, Rational) else math.floor(quotient)


def _comparison(test):
    def compare(self, other):
        if isinstance(other, complex) and test is not operator.eq:
            raise TypeError('no ordering relation is defined for complex numbers')
        if isinstance(other, Complex) and not isinstance(other, Real) and other.imag == 0 and test is operator.eq:
            other = other.real
        if isinstance(other, float) and other - other != 0:
            return test(0, other)
        if not isinstance(other, (float, Rational)):
            return NotImplemented
        numerator, denominator = _ratio(other)
        return test(self.numerator * denominator, numerator * self.denominator)

    return compare


class Fraction(Rational):
    __slots__ = '_numerator', '_denominator'

    def __new__(cls, numerator=0, denominator=None):
        if denominator is None:
            top, bottom = _ratio(numerator)
        elif isinstance(numerator, Rational) and isinstance(denominator, Rational):
            top = numerator.numerator * denominator.denominator
            bottom = denominator.numerator * numerator.denominator
        else:
            raise TypeError('both arguments should be Rational instances')
        if not bottom:
            raise ZeroDivisionError('Fraction(%s, 0)' % top)
        common = gcd(top, bottom)
        self = object.__new__(cls)
        self._numerator, self._denominator = top // common, bottom // common
        return self

    @classmethod
    def from_float(cls, f):
        if not isinstance(f, (Integral, float)):
            raise TypeError('%s.from_float() only takes floats, not %r (%s)' % (cls.__name__, f, type(f).__name__))
        return cls(*_ratio(f))

    @classmethod
    def from_decimal(cls, dec):
        if not isinstance(dec, Integral) and not _is_decimal(dec):
            raise TypeError(
                '%s.from_decimal() only takes Decimals, not %r (%s)' % (cls.__name__, dec, type(dec).__name__))
        return cls(*_ratio(dec))

    numerator = property(operator.attrgetter('_numerator'))
    denominator = property(operator.attrgetter('_denominator'))

    def limit_denominator(self, max_denominator=1000000):
        """The nearest fraction with no greater denominator, found along the continued fraction."""
        if max_denominator < 1:
            raise ValueError('max_denominator should be at least 1')
        older, newer = (0, 1), (1, 0)
        top, bottom = _ratio(self)
        while bottom:
            term, rest = divmod(top, bottom)
            step = min(term, (max_denominator - older[1]) // newer[1]) if newer[1] else term
            older, newer = newer, (older[0] + step * newer[0], older[1] + step * newer[1])
            if step < term:
                return min(Fraction(*older), Fraction(*newer), key=lambda near: abs(near - self))
            top, bottom = bottom, rest
        return Fraction(self)

    __add__, __radd__ = _arithmetic(lambda a, b, c, d: Fraction(a * d + c * b, b * d), operator.add)
    __sub__, __rsub__ = _arithmetic(lambda a, b, c, d: Fraction(a * d - c * b, b * d), operator.sub)
    __mul__, __rmul__ = _arithmetic(lambda a, b, c, d: Fraction(a * c, b * d), operator.mul)
    __div__, __rdiv__ = _arithmetic(lambda a, b, c, d: Fraction(a * d, b * c), operator.truediv)
    __truediv__, __rtruediv__ = __div__, __rdiv__
    __lt__, __le__, __eq__ = map(_comparison, [operator.lt, operator.le, operator.eq])
    __gt__, __ge__ = map(_comparison, [operator.gt, operator.ge])

    def __floordiv__(self, other):
        return _floor(operator.truediv(self, other))

    def __rfloordiv__(self, other):
        return _floor(operator.truediv(other, self))

    def __mod__(self, other):
        return self - other * (self // other)

    def __rmod__(self, other):
        return other - self * (other // self)

    def __pow__(self, exponent):
        if not isinstance(exponent, Rational):
            return float(self) ** exponent
        if exponent.denominator != 1:
            return float(self) ** float(exponent)
        top, bottom = _ratio(self) if exponent >= 0 else _ratio(self)[::-1]
        return Fraction(top ** abs(exponent.numerator), bottom ** abs(exponent.numerator))

    def __rpow__(self, base):
        if self.denominator == 1 and self.numerator >= 0:
            return base ** self.numerator
        if isinstance(base, Rational):
            return Fraction(base) ** self
        return base ** (self.numerator if self.denominator == 1 else float(self))

    def __pos__(self):
        return Fraction(self)

    def __neg__(self):
        return Fraction(-self.numerator, self.denominator)

    def __abs__(self):
        return Fraction(abs(self.numerator), self.denominator)

    def __trunc__(self):
        return cmp(self.numerator, 0) * (abs(self.numerator) // self.denominator)

    def __hash__(self):
        if self.denominator == 1:
            return hash(self.numerator)
        return hash(float(self) if self == float(self) else _ratio(self))

    def __repr__(self):
        return 'Fraction(%s, %s)' % _ratio(self)

    def __str__(self):
        return str(self.numerator) if self.denominator == 1 else '%s/%s' % _ratio(self)

    def __reduce__(self):
        return type(self), (str(self),)

    def __copy__(self):
        return self if type(self) is Fraction else type(self)(self.numerator, self.denominator)

    def __deepcopy__(self, memo):
        return self.__copy__()
