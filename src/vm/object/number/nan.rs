//! An identity for each NaN.
//!
//! Containers find an object that is not equal to itself only by `is`. Floats here have no address, and `is` compares
//! their bits. So a NaN that native code makes gets a serial number in the low bits of its payload, where the
//! conversion to a C `float` drops it.

use std::cell::Cell;

use crate::prelude::*;

const SIGN: u64 = 1 << 63;
const SERIAL_MASK: u64 = (1 << 24) - 1;
/// The usual NaN, whose payload is empty.
const PLAIN: u64 = 0x7ff8 << 48;
/// Tells a serial number from a payload of the program's own.
const SIGNATURE: u64 = 0x15 << 24;

#[derive(Default)]
struct Count(Cell<u64>);

/// The number as a new object.
#[inline]
pub fn renewed(number: f64) -> f64 {
    if number.is_nan() { numbered(number) } else { number }
}

#[cold]
fn numbered(nan: f64) -> f64 {
    let bits = without_serial(nan).to_bits();
    if bits & !SIGN != PLAIN {
        return nan;
    }
    let count = state::<Count>();
    count.0.update(|count| count + 1);
    f64::from_bits(bits | SIGNATURE | count.0.get() & SERIAL_MASK)
}

/// The number as a program may see its bytes.
#[inline]
pub fn without_serial(number: f64) -> f64 {
    let bits = number.to_bits();
    if bits & !SIGN & !SERIAL_MASK == PLAIN | SIGNATURE { f64::from_bits(bits & (SIGN | PLAIN)) } else { number }
}
