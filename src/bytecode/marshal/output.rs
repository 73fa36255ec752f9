//! How numbers, lengths and strings are spelled, for every walk that writes marshal data.

use byteorder::{ByteOrder, LittleEndian};
use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::format::LONG_DIGIT_BITS;
use super::{TypeCode, WriteError};

/// Marshal data under construction. The caller writes each type code, and then what belongs to it.
#[derive(Default)]
pub struct Output {
    /// What has been written.
    pub bytes: Vec<u8>,
}

impl Output {
    /// Appends the low `size` bytes of a number.
    #[inline]
    pub fn number(&mut self, value: i64, size: usize) {
        let mut bytes = [0; 8];
        LittleEndian::write_i64(&mut bytes, value);
        self.bytes.extend_from_slice(&bytes[..size]);
    }

    /// Appends the length of an object with that type code.
    #[inline]
    pub fn length(&mut self, length: usize, type_code: TypeCode) -> Result<(), WriteError> {
        let length = i32::try_from(length).map_err(|_| WriteError::TooLong)?;
        // Each call has a fixed size, which makes its copy a single move.
        if type_code.is_short() {
            self.number(length.into(), 1)
        } else {
            self.number(length.into(), 4)
        }
        Ok(())
    }

    /// Appends a string after its length.
    #[inline]
    pub fn string(&mut self, bytes: &[u8], type_code: TypeCode) -> Result<(), WriteError> {
        self.length(bytes.len(), type_code)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends a float's eight bytes.
    #[inline]
    pub fn float(&mut self, value: f64) {
        self.number(value.to_bits().cast_signed(), 8);
    }

    /// Appends a float as text, which is shorter than 256 bytes.
    pub fn digits(&mut self, text: &[u8]) {
        self.bytes.push(text.len() as u8);
        self.bytes.extend_from_slice(text);
    }

    /// Appends a `long` as digits of 15 bits after their count, which has its sign.
    pub fn long(&mut self, value: &IBig) -> Result<(), WriteError> {
        let magnitude = value.unsigned_abs();
        let count = magnitude.bit_len().div_ceil(LONG_DIGIT_BITS);
        let signed_count = i32::try_from(count).map_err(|_| WriteError::TooLong)?;
        self.number(i64::from(if *value < IBig::ZERO { -signed_count } else { signed_count }), 4);
        let mut bytes = magnitude.to_le_bytes().into_vec();
        bytes.extend([0; 4]);
        for bit in (0..count).map(|digit| digit * LONG_DIGIT_BITS) {
            let window = LittleEndian::read_u32(&bytes[bit / 8..]) >> (bit % 8);
            self.number((window % (1 << LONG_DIGIT_BITS)).into(), 2);
        }
        Ok(())
    }
}
