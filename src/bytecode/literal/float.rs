//! Floats and complex numbers as Python 2.7 prints them.

/// The NaN that `nan` stands for. Rust does not promise the bits of its own.
pub const QUIET_NAN: f64 = f64::from_bits(0x7ff8 << 48);

/// The significant digits of `str(float)`.
const STR_PRECISION: usize = 12;
/// `repr` turns to an exponent when the whole part would have more digits than this.
const REPR_WHOLE_DIGITS: i32 = 16;

/// `repr(value)`: the shortest text that reads back as the same float.
pub fn float_repr(value: f64) -> String {
    spell(value, Decimal::shortest, REPR_WHOLE_DIGITS, ".0")
}

/// `str(value)`: twelve significant digits.
pub fn float_str(value: f64) -> String {
    spell(value, |value| Decimal::rounded(value, STR_PRECISION), STR_PRECISION as i32 - 1, ".0")
}

/// C's `%.{precision}g`, with `.0` after a whole number.
pub fn float_with_precision(value: f64, precision: usize) -> String {
    spell(value, |value| Decimal::rounded(value, precision), precision as i32, ".0")
}

/// `repr(complex(real, imaginary))`.
pub fn complex_repr(real: f64, imaginary: f64) -> String {
    spell_complex(real, imaginary, |part| spell(part, Decimal::shortest, REPR_WHOLE_DIGITS, ""))
}

/// `str(complex(real, imaginary))`.
pub fn complex_str(real: f64, imaginary: f64) -> String {
    complex_with_precision(real, imaginary, STR_PRECISION)
}

/// A complex number with C's `%.{precision}g` for both parts.
pub fn complex_with_precision(real: f64, imaginary: f64, precision: usize) -> String {
    spell_complex(real, imaginary, |part| spell(part, |part| Decimal::rounded(part, precision), precision as i32, ""))
}

fn spell_complex(real: f64, imaginary: f64, spell_part: impl Fn(f64) -> String) -> String {
    let imaginary = spell_part(imaginary);
    if real.to_bits() == 0 {
        return imaginary + "j";
    }
    let plus = if imaginary.starts_with('-') { "" } else { "+" };
    format!("({}{plus}{imaginary}j)", spell_part(real))
}

/// The number `0.digits * 10^point`, with no zeros at either end of the digits.
struct Decimal {
    digits: String,
    point: i32,
}

impl Decimal {
    fn shortest(value: f64) -> Self {
        Self::parse(zmij::Buffer::new().format_finite(value))
    }

    fn rounded(value: f64, precision: usize) -> Self {
        // Rounding the shortest digits rounds the value itself, unless they are a tie or too few to be exact.
        let mut shortest = Self::shortest(value);
        let is_tie = shortest.digits.get(precision..) == Some("5");
        if is_tie || !value.is_normal() || !(1..=f64::DIGITS as usize).contains(&precision) {
            return Self::parse(&format!("{value:.*e}", precision.saturating_sub(1)));
        }
        shortest.shorten(precision);
        shortest
    }

    fn shorten(&mut self, len: usize) {
        let Some(&first_dropped) = self.digits.as_bytes().get(len) else { return };
        let rounds_up = first_dropped >= b'5';
        self.digits.truncate(self.digits[..len].trim_end_matches(if rounds_up { '9' } else { '0' }).len());
        if rounds_up {
            self.point += i32::from(self.digits.is_empty());
            let last = self.digits.pop().map_or(b'0', |digit| digit as u8);
            self.digits.push((last + 1).into());
        }
    }

    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let mut digits = [whole, fraction].concat();
        digits.drain(..digits.len() - digits.trim_start_matches('0').len());
        let point = digits.len() as i32 - fraction.len() as i32 + exponent.parse().unwrap_or(0);
        digits.truncate(digits.trim_end_matches('0').len());
        Self { digits, point }
    }
}

fn spell(value: f64, to_digits: impl Fn(f64) -> Decimal, max_whole_digits: i32, whole_suffix: &str) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value.is_nan() {
        return "nan".to_owned();
    } else if value.is_infinite() {
        return format!("{sign}inf");
    } else if value == 0.0 {
        return format!("{sign}0{whole_suffix}");
    }
    let Decimal { digits, point } = to_digits(value.abs());
    let places = point.unsigned_abs() as usize;
    if point < -3 || point > max_whole_digits {
        let (first, rest) = digits.split_at(1);
        let dot = if rest.is_empty() { "" } else { "." };
        format!("{sign}{first}{dot}{rest}e{:+03}", point - 1)
    } else if point <= 0 {
        [sign, "0.", &"0".repeat(places), &digits].concat()
    } else if places >= digits.len() {
        [sign, &digits, &"0".repeat(places - digits.len()), whole_suffix].concat()
    } else {
        [sign, &digits[..places], ".", &digits[places..]].concat()
    }
}
