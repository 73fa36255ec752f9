//! The functions that Rust lacks or rounds differently, by the formulas that give CPython's last digit.

use std::f64::consts::{LN_2, PI};

/// Past this, `x * x + 1` is `x * x`.
const LARGE: f64 = (1 << 28) as f64;

pub fn asinh(x: f64) -> f64 {
    let (size, square) = (x.abs(), x * x);
    let magnitude = match size {
        _ if size < 1.0 / LARGE => size,
        _ if size > LARGE => size.ln() + LN_2,
        _ if size > 2.0 => (2.0 * size + 1.0 / ((square + 1.0).sqrt() + size)).ln(),
        _ => (size + square / (1.0 + (1.0 + square).sqrt())).ln_1p(),
    };
    magnitude.copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    match x - 1.0 {
        ..0.0 => f64::NAN,
        _ if x >= LARGE => x.ln() + LN_2,
        _ if x > 2.0 => (2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())).ln(),
        excess => (excess + (2.0 * excess + excess * excess).sqrt()).ln_1p(),
    }
}

pub fn atanh(x: f64) -> f64 {
    let (size, double) = (x.abs(), 2.0 * x.abs());
    let magnitude = match size {
        _ if size < 1.0 / LARGE => size,
        ..0.5 => 0.5 * (double + double * size / (1.0 - size)).ln_1p(),
        _ => 0.5 * (double / (1.0 - size)).ln_1p(),
    };
    magnitude.copysign(x)
}

/// Below this the error function is a power series, and from it on a continued fraction.
const SERIES_END: f64 = 1.5;
const ROOT_OF_PI: f64 = 1.772_453_850_905_516;

fn erf_by_series(x: f64) -> f64 {
    let sum = (1..=25).rev().fold(0.0, |sum, k| 2.0 + x * x * sum / (f64::from(k) + 0.5));
    sum * x * (-x * x).exp() / ROOT_OF_PI
}

fn erfc_by_fraction(x: f64) -> f64 {
    if x >= 30.0 {
        return 0.0;
    }
    let square = x * x;
    let mut numerators = [0.0, 1.0];
    let mut denominators = [1.0, 0.5 + square];
    for k in (1..=50).map(f64::from) {
        let advance = |[older, last]: [f64; 2]| [last, (2.0 * k + 0.5 + square) * last - k * (k - 0.5) * older];
        (numerators, denominators) = (advance(numerators), advance(denominators));
    }
    numerators[1] / denominators[1] * x * (-square).exp() / ROOT_OF_PI
}

pub fn erf(x: f64) -> f64 {
    if x.abs() < SERIES_END { erf_by_series(x) } else { (1.0 - erfc_by_fraction(x.abs())).copysign(x) }
}

pub fn erfc(x: f64) -> f64 {
    match x {
        SERIES_END.. => erfc_by_fraction(x),
        _ if x.abs() < SERIES_END => 1.0 - erf_by_series(x),
        _ => 2.0 - erfc_by_fraction(-x),
    }
}

/// The Lanczos approximation with 13 terms: its parameter, and the coefficients of its rational function.
const G: f64 = 6.024_680_040_776_73;
const LANCZOS: [(f64, f64); 13] = [
    (23_531_376_880.410_76, 0.0),
    (42_919_803_642.649_1, 39_916_800.0),
    (35_711_959_237.355_67, 120_543_840.0),
    (17_921_034_426.037_21, 150_917_976.0),
    (6_039_542_586.352_028, 105_258_076.0),
    (1_439_720_407.311_721_6, 45_995_730.0),
    (248_874_557.862_054_17, 13_339_535.0),
    (31_426_415.585_400_194, 2_637_558.0),
    (2_876_370.628_935_372_5, 357_423.0),
    (186_056.265_395_223_48, 32_670.0),
    (8_071.672_002_365_816, 1_925.0),
    (210.824_277_751_579_36, 66.0),
    (2.506_628_274_631_000_2, 1.0),
];
/// Below this, the gamma function is `1 / x`.
const TINY: f64 = 1e-20;

fn lanczos_sum(x: f64) -> f64 {
    // For large numbers, both polynomials are evaluated in `1 / x`, which cannot overflow.
    let (numerator, denominator) = if x < 5.0 {
        LANCZOS.iter().rev().fold((0.0, 0.0), |sums, terms| (sums.0 * x + terms.0, sums.1 * x + terms.1))
    } else {
        LANCZOS.iter().fold((0.0, 0.0), |sums, terms| (sums.0 / x + terms.0, sums.1 / x + terms.1))
    };
    numerator / denominator
}

/// `sin(pi * x)` for a positive number, without the error of the product.
fn sin_pi(x: f64) -> f64 {
    let turn = x % 2.0;
    match (2.0 * turn).round() as u8 {
        0 => (PI * turn).sin(),
        1 => (PI * (turn - 0.5)).cos(),
        2 => (PI * (1.0 - turn)).sin(),
        3 => -(PI * (turn - 1.5)).cos(),
        _ => (PI * (turn - 2.0)).sin(),
    }
}

pub fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

pub fn gamma(x: f64) -> f64 {
    let size = x.abs();
    if is_pole(x) || x.is_nan() {
        return f64::NAN;
    } else if x == x.floor() && x <= 23.0 {
        return (1..x as u8).map(f64::from).product();
    } else if size < TINY {
        return 1.0 / x;
    } else if size > 200.0 {
        return if x < 0.0 { 0.0 / sin_pi(size) } else { f64::INFINITY };
    }
    let shifted = size + (G - 0.5);
    let rounding = if size > G - 0.5 { shifted - size - (G - 0.5) } else { shifted - (G - 0.5) - size };
    let correction = rounding * G / shifted;
    // A power that would overflow is applied as two square roots.
    let powers = if size < 140.0 { [shifted.powf(size - 0.5), 1.0] } else { [shifted.powf(size / 2.0 - 0.25); 2] };
    if x < 0.0 {
        let factor = -PI / sin_pi(size) / size * shifted.exp() / lanczos_sum(size);
        (factor - correction * factor) / powers[0] / powers[1]
    } else {
        let factor = lanczos_sum(size) / shifted.exp();
        (factor + correction * factor) * powers[0] * powers[1]
    }
}

pub fn log_gamma(x: f64) -> f64 {
    let size = x.abs();
    if is_pole(x) || x.is_infinite() {
        return f64::INFINITY;
    } else if x == 1.0 || x == 2.0 {
        return 0.0;
    } else if size < TINY {
        return -size.ln();
    }
    let of_size = lanczos_sum(size).ln() - G + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
    if x > 0.0 { of_size } else { PI.ln() - sin_pi(size).abs().ln() - size.ln() - of_size }
}
