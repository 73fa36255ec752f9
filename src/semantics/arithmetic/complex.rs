//! Complex arithmetic that rounds as CPython's does.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, PartialEq)]
pub struct Complex {
    pub real: f64,
    pub imaginary: f64,
}

impl Complex {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    const ONE: Self = Self::new(1.0, 0.0);

    pub const fn new(real: f64, imaginary: f64) -> Self {
        Self { real, imaginary }
    }

    pub fn is_infinite(self) -> bool {
        self.real.is_infinite() || self.imaginary.is_infinite()
    }

    pub fn is_finite(self) -> bool {
        self.real.is_finite() && self.imaginary.is_finite()
    }

    pub fn conjugate(self) -> Self {
        Self::new(self.real, -self.imaginary)
    }

    pub fn radius(self) -> f64 {
        self.real.hypot(self.imaginary)
    }

    pub fn angle(self) -> f64 {
        self.imaginary.atan2(self.real)
    }

    /// Smith's method, which avoids overflow in the steps between. `None` for a division by zero.
    pub fn divide(self, divisor: Self) -> Option<Self> {
        let a = self.real;
        let b = self.imaginary;
        let c = divisor.real;
        let d = divisor.imaginary;
        if divisor == Self::ZERO {
            None
        } else if c.abs() >= d.abs() {
            let ratio = d / c;
            let scale = c + d * ratio;
            Some(Self::new((a + b * ratio) / scale, (b - a * ratio) / scale))
        } else {
            let ratio = c / d;
            let scale = c * ratio + d;
            Some(Self::new((a * ratio + b) / scale, (b * ratio - a) / scale))
        }
    }

    pub fn floor_divide(self, divisor: Self) -> Option<(Self, Self)> {
        let quotient = Self::new(self.divide(divisor)?.real.floor(), 0.0);
        Some((quotient, self - divisor * quotient))
    }

    /// `None` where there is no result, as for zero to a negative or complex power.
    pub fn power(self, Self { real, imaginary }: Self) -> Option<Self> {
        // Up to this exponent, CPython multiplies.
        const SMALL: f64 = 100.0;
        if imaginary == 0.0 && real.fract() == 0.0 && real.abs() <= SMALL {
            let mut product = Self::ONE;
            let mut square = self;
            let mut bits = real.abs() as u32;
            while bits != 0 {
                product = if bits & 1 == 1 { product * square } else { product };
                (square, bits) = (square * square, bits >> 1);
            }
            return if real > 0.0 { Some(product) } else { Self::ONE.divide(product) };
        }
        if self == Self::ZERO {
            return (imaginary == 0.0 && (real >= 0.0 || real.is_nan())).then_some(Self::ZERO);
        }
        let (radius, angle) = (self.radius(), self.angle());
        let (mut length, mut phase) = (radius.powf(real), angle * real);
        if imaginary != 0.0 {
            length /= (angle * imaginary).exp();
            phase += imaginary * radius.ln();
        }
        (!phase.is_infinite()).then(|| Self::new(length * phase.cos(), length * phase.sin()))
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.real + other.real, self.imaginary + other.imaginary)
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.real - other.real, self.imaginary - other.imaginary)
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let a = self.real;
        let b = self.imaginary;
        let c = other.real;
        let d = other.imaginary;
        Self::new(a * c - b * d, a * d + b * c)
    }
}

impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.real, -self.imaginary)
    }
}
