//! C's numbers as bytes, for `struct` and `array`.

use byteorder::{BigEndian, ByteOrder, LittleEndian};

use crate::object::number::nan;

pub const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

/// The unsigned number in one to eight bytes.
#[inline(always)]
pub fn load(bytes: &[u8], is_big_endian: bool) -> u64 {
    #[inline(always)]
    fn read<Order: ByteOrder>(bytes: &[u8]) -> u64 {
        match bytes.len() {
            1 => bytes[0].into(),
            2 => Order::read_u16(bytes).into(),
            4 => Order::read_u32(bytes).into(),
            _ => Order::read_u64(bytes),
        }
    }
    if is_big_endian { read::<BigEndian>(bytes) } else { read::<LittleEndian>(bytes) }
}

/// Stores as many of the low bits as fit.
#[inline(always)]
pub fn store(bytes: &mut [u8], bits: u64, is_big_endian: bool) {
    #[inline(always)]
    fn write<Order: ByteOrder>(bytes: &mut [u8], bits: u64) {
        match bytes.len() {
            1 => bytes[0] = bits as u8,
            2 => Order::write_u16(bytes, bits as u16),
            4 => Order::write_u32(bytes, bits as u32),
            _ => Order::write_u64(bytes, bits),
        }
    }
    if is_big_endian { write::<BigEndian>(bytes, bits) } else { write::<LittleEndian>(bytes, bits) }
}

/// Reads the bits of that many bytes as two's complement.
#[inline(always)]
pub fn signed(bits: u64, size: usize) -> i64 {
    let unused = 64 - 8 * size;
    (bits << unused) as i64 >> unused
}

/// The least and the greatest integer of that many bytes.
#[inline(always)]
pub fn range(size: usize, is_signed: bool) -> std::ops::RangeInclusive<i128> {
    let count = 1i128 << (8 * size);
    if is_signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
}

#[inline(always)]
pub fn float_from_bits(bits: u64, size: usize) -> f64 {
    if size == size_of::<f32>() { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

#[inline(always)]
pub fn float_to_bits(number: f64, size: usize) -> u64 {
    if size == size_of::<f32>() { (number as f32).to_bits().into() } else { nan::without_serial(number).to_bits() }
}
