//! Floats with a chosen precision, for `%` and `format` in the VM and for constant folding.

use std::io::Write;

use smallvec::SmallVec;

/// The ASCII text of a number.
pub type Digits = SmallVec<[u8; 32]>;

/// Every digit of a float beyond this many is zero.
const EXACT_DIGITS: usize = 1100;

/// A conversion such as `%.3f`.
#[derive(Clone, Copy)]
pub struct FloatStyle {
    /// One of `eEfFgG`.
    pub kind: u8,
    /// Digits after the point, or for `g` in all.
    pub precision: usize,
    /// Keeps the point, and for `g` the zeros after it.
    pub is_alternate: bool,
    /// Makes `g` end a whole number in `.0`, as `str` does.
    pub marks_whole: bool,
}

impl FloatStyle {
    /// Writes the number without its sign into an empty `out`, and says whether it is negative.
    pub fn write(self, out: &mut Digits, number: f64) -> bool {
        match self.kind.to_ascii_lowercase() {
            _ if !number.is_finite() => out.extend_from_slice(if number.is_nan() { b"nan" } else { b"inf" }),
            b'f' => {
                write_fixed(out, number.abs(), self.precision);
                self.finish_mantissa(out);
            }
            b'e' => {
                let exponent = write_mantissa(out, number.abs(), self.precision);
                self.finish_mantissa(out);
                write_exponent(out, exponent);
            }
            _ => self.write_general(out, number.abs()),
        }
        if self.kind.is_ascii_uppercase() {
            out.make_ascii_uppercase();
        }
        number.is_sign_negative() && !number.is_nan()
    }

    fn write_general(self, out: &mut Digits, number: f64) {
        let decimals = self.precision.max(1) - 1;
        let exponent = write_mantissa(out, number, decimals);
        let is_fixed = (-4..=decimals as i64 - i64::from(self.marks_whole)).contains(&exponent);
        if is_fixed {
            out.clear();
            write_fixed(out, number, (decimals as i64 - exponent) as usize);
        }
        self.finish_mantissa(out);
        if !is_fixed {
            write_exponent(out, exponent);
        } else if self.marks_whole && !out.contains(&b'.') {
            out.extend_from_slice(b".0");
        }
    }

    fn finish_mantissa(self, out: &mut Digits) {
        if self.is_alternate && !out.contains(&b'.') {
            out.push(b'.');
        } else if !self.is_alternate && self.kind.eq_ignore_ascii_case(&b'g') && out.contains(&b'.') {
            let zeros = out.iter().rev().take_while(|&&digit| digit == b'0').count();
            out.truncate(out.len() - zeros - usize::from(out[out.len() - zeros - 1] == b'.'));
        }
    }
}

fn write_fixed(out: &mut Digits, number: f64, decimals: usize) {
    let Some(scaled) = scaled(number, decimals) else {
        let _ = write!(Sink(out), "{number:.*}", decimals.min(EXACT_DIGITS));
        return out.resize(out.len() + decimals.saturating_sub(EXACT_DIGITS), b'0');
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(scaled).as_bytes();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if decimals > 0 {
        out.push(b'.');
        out.resize(out.len() + decimals - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// `number * 10^decimals` of a positive number, rounded half to even, where 128 bits hold the exact product.
fn scaled(number: f64, decimals: usize) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: u64 = 1023 + FRACTION_BITS as u64;
    let shift = BIAS.checked_sub(number.to_bits() >> FRACTION_BITS).filter(|shift| (1..128).contains(shift))?;
    let mantissa = number.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let product = u128::from(mantissa) * u128::from(10_u64.checked_pow(decimals.try_into().ok()?)?);
    let whole = product >> shift;
    let rest = product & ((1 << shift) - 1);
    let half = 1 << (shift - 1);
    (whole + u128::from(rest > half || rest == half && whole & 1 == 1)).try_into().ok()
}

/// A positive number rounded to `count` digits, and the power of ten of the first, where [`scaled`] can tell.
fn significant_digits(number: f64, count: usize) -> Option<(u64, i32)> {
    let limit = 10_u64.checked_pow(count.try_into().ok()?)?;
    let power_of_two = (number.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as i32 - 1023;
    let estimate = (f64::from(power_of_two) * std::f64::consts::LOG10_2).floor() as i32;
    let at = |exponent: i32| Some((scaled(number, (count as i32 - 1 - exponent).try_into().ok()?)?, exponent));
    at(estimate).and_then(|first| if first.0 < limit { Some(first) } else { at(estimate + 1) })
}

/// Writes `d.ddd`, and gives the power of ten.
fn write_mantissa(out: &mut Digits, number: f64, decimals: usize) -> i64 {
    if let Some((digits, exponent)) = significant_digits(number, decimals + 1) {
        write_decimal(out, digits);
        if decimals > 0 {
            out.insert(1, b'.');
        }
        return exponent.into();
    }
    let _ = write!(Sink(out), "{number:.*e}", decimals.min(EXACT_DIGITS));
    let marker = out.iter().rposition(|&byte| byte == b'e').unwrap_or(0);
    let exponent = str::from_utf8(&out[marker + 1..]).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
    out.truncate(marker);
    out.resize(marker + decimals.saturating_sub(EXACT_DIGITS), b'0');
    exponent
}

fn write_exponent(out: &mut Digits, exponent: i64) {
    out.extend([b'e', if exponent < 0 { b'-' } else { b'+' }]);
    if exponent.abs() < 10 {
        out.push(b'0');
    }
    write_decimal(out, exponent.unsigned_abs());
}

fn write_decimal(out: &mut Digits, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Lets `write!` add to digits, which cannot fail.
struct Sink<'a>(&'a mut Digits);

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
