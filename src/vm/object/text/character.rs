//! What string methods need to know about a byte or a code point.

use semantics::unicode;

use super::Unit;
use super::subject::Units;

/// Bytes follow the C locale, and code points Unicode 5.2.
pub trait Character: Unit {
    fn is_space(self) -> bool;
    fn is_line_break(self) -> bool;
    fn is_alpha(self) -> bool;
    fn is_digit(self) -> bool;
    fn is_alphanumeric(self) -> bool;
    fn is_lower(self) -> bool;
    fn is_upper(self) -> bool;
    /// Upper case counts too.
    fn is_title(self) -> bool;
    fn to_lower(self) -> Self;
    fn to_upper(self) -> Self;
    fn to_title(self) -> Self;

    /// The units themselves, if they are bytes.
    fn as_bytes(units: &[Self]) -> Option<&[u8]>;

    /// The bytes themselves, if units are bytes.
    fn from_bytes(bytes: Units<'_, u8>) -> Option<Units<'_, Self>>;

    #[inline(always)]
    fn is(self, byte: u8) -> bool {
        self == Self::from(byte)
    }

    /// For matching against syntax: a code point above 255 gives 255.
    #[inline(always)]
    fn saturated(self) -> u8 {
        self.into().min(255) as u8
    }
}

macro_rules! forward {
    ($($method:ident($unit:ident) -> $outcome:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $method(self) -> $outcome {
            let $unit = self;
            $body
        }
    )*};
}

impl Character for u8 {
    forward! {
        is_space(byte) -> bool = matches!(byte, b' ' | b'\t'..=b'\r');
        is_line_break(byte) -> bool = matches!(byte, b'\n' | b'\r');
        is_alpha(byte) -> bool = byte.is_ascii_alphabetic();
        is_digit(byte) -> bool = byte.is_ascii_digit();
        is_alphanumeric(byte) -> bool = byte.is_ascii_alphanumeric();
        is_lower(byte) -> bool = byte.is_ascii_lowercase();
        is_upper(byte) -> bool = byte.is_ascii_uppercase();
        is_title(byte) -> bool = byte.is_ascii_uppercase();
        to_lower(byte) -> u8 = byte.to_ascii_lowercase();
        to_upper(byte) -> u8 = byte.to_ascii_uppercase();
        to_title(byte) -> u8 = byte.to_ascii_uppercase();
    }

    #[inline(always)]
    fn as_bytes(units: &[u8]) -> Option<&[u8]> {
        Some(units)
    }

    #[inline(always)]
    fn from_bytes(bytes: Units<'_, u8>) -> Option<Units<'_, u8>> {
        Some(bytes)
    }
}

/// Answers for ASCII as for a byte, and asks the database about the rest.
macro_rules! from_database {
    (properties: $($test:ident)*; mappings: $($map:ident)*;) => {
        forward! {
            $($test(point) -> bool = if point < 0x80 { (point as u8).$test() } else { unicode::record(point).$test() };)*
            $($map(point) -> u32 = if point < 0x80 { (point as u8).$map().into() } else { unicode::$map(point) };)*
        }
    };
}

impl Character for u32 {
    forward! {
        is_space(point) -> bool = matches!(point, 0x09..=0x0d | 0x1c..=0x20) || point >= 0x85 && matches!(
            point,
            0x85 | 0xa0 | 0x1680 | 0x180e | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000
        );
        is_line_break(point) -> bool = matches!(point, 0x0a..=0x0d | 0x1c..=0x1e | 0x85 | 0x2028 | 0x2029);
    }

    from_database! {
        properties: is_alpha is_digit is_alphanumeric is_lower is_upper is_title;
        mappings: to_lower to_upper to_title;
    }

    #[inline(always)]
    fn as_bytes(_: &[u32]) -> Option<&[u8]> {
        None
    }

    #[inline(always)]
    fn from_bytes(_: Units<'_, u8>) -> Option<Units<'_, u32>> {
        None
    }
}
