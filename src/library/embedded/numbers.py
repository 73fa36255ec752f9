"""The tower of abstract number types."""

from __future__ import division

from abc import ABCMeta, abstractmethod, abstractproperty

__all__ = ['Number', 'Complex', 'Real', 'Rational', 'Integral']


def _missing(self, *operands):
    raise NotImplementedError


_method = abstractmethod(_missing)
_property = abstractproperty(_missing)


class Number(object):
    __metaclass__ = ABCMeta
    __slots__ = ()
    __hash__ = None


class Complex(Number):
    __slots__ = ()
    real = imag = _property
    __complex__ = __abs__ = __neg__ = __pos__ = __eq__ = conjugate = _method
    __add__ = __radd__ = __mul__ = __rmul__ = __pow__ = __rpow__ = _method
    __div__ = __rdiv__ = __truediv__ = __rtruediv__ = _method

    def __nonzero__(self):
        return self != 0

    def __ne__(self, other):
        return not self == other

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other


class Real(Complex):
    __slots__ = ()
    __float__ = __trunc__ = __lt__ = __le__ = _method
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _method
    real = property(lambda self: +self)
    imag = property(lambda self: 0)

    def conjugate(self):
        return +self

    def __complex__(self):
        return complex(float(self))

    def __divmod__(self, other):
        return self // other, self % other

    def __rdivmod__(self, other):
        return other // self, other % self


class Rational(Real):
    __slots__ = ()
    numerator = denominator = _property

    def __float__(self):
        return self.numerator / self.denominator


class Integral(Rational):
    __slots__ = ()
    __long__ = __pow__ = __invert__ = __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _method
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _method
    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)

    def __index__(self):
        return long(self)

    def __float__(self):
        return float(long(self))


Complex.register(complex)
Real.register(float)
Integral.register(int)
Integral.register(long)
