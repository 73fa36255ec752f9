//! The `repr` and `str` of floats, as the main program's version has them.

use bytecode::literal;

use crate::cpu::version::has_old_floats;

/// Before 2.7 both are C's `%g`, with so many digits.
const REPR_DIGITS: usize = 17;
const STR_DIGITS: usize = 12;

pub fn float_repr(number: f64) -> String {
    if has_old_floats() { literal::float_with_precision(number, REPR_DIGITS) } else { literal::float_repr(number) }
}

pub fn float_str(number: f64) -> String {
    if has_old_floats() { literal::float_with_precision(number, STR_DIGITS) } else { literal::float_str(number) }
}

pub fn complex_repr(real: f64, imaginary: f64) -> String {
    match has_old_floats() {
        true => literal::complex_with_precision(real, imaginary, REPR_DIGITS),
        false => literal::complex_repr(real, imaginary),
    }
}
