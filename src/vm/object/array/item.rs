//! The type of an array's items.

use dashu_int::IBig;

use super::scalar::{self, IS_BIG_ENDIAN};
use crate::object::number::to_unsigned;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct ItemType {
    pub code: u8,
    pub size: usize,
}

impl ItemType {
    pub fn from_code(code: &Value) -> Result<Self> {
        let Some(&[code]) = code.to_name()?.as_ref().map(|text| &text[..]) else {
            let wanted = "array() argument 1 or typecode must be char (string or ascii-unicode with length 1)";
            return Err(type_error!("{wanted}, not {}", code.type_name()));
        };
        let size = match code {
            b'c' | b'b' | b'B' => 1,
            b'h' | b'H' => 2,
            b'u' | b'i' | b'I' | b'f' => 4,
            b'l' | b'L' | b'd' => 8,
            _ => return Err(value_error!("bad typecode (must be c, b, B, u, h, H, i, I, l, L, f or d)")),
        };
        Ok(Self { code, size })
    }

    pub fn is_float(self) -> bool {
        matches!(self.code, b'f' | b'd')
    }

    #[inline(always)]
    pub fn decode(self, item: &[u8]) -> Value {
        let bits = scalar::load(item, IS_BIG_ENDIAN);
        match self.code {
            b'B' | b'H' => Value::int(bits as i64),
            b'c' => Str::single(bits as u8).into(),
            b'u' => Unicode::single(bits as u32).into(),
            b'f' | b'd' => scalar::float_from_bits(bits, self.size).into(),
            b'I' | b'L' => IBig::from(bits).into(),
            _ => scalar::signed(bits, self.size).into(),
        }
    }

    /// The bits to store for a value.
    #[inline]
    pub fn encode(self, value: &Value) -> Result<u64> {
        match self.code {
            b'c' => match value.get::<Str>().map(|text| &**text) {
                Some(&[byte]) => Ok(byte.into()),
                _ => Err(type_error!("array item must be char")),
            },
            b'u' => match value.get::<Unicode>().map(|text| &**text) {
                Some(&[point]) => Ok(point.into()),
                _ => Err(type_error!("array item must be unicode character")),
            },
            b'f' | b'd' => Ok(scalar::float_to_bits(value.to_f64()?, self.size)),
            _ => {
                let number: i128 = match value.get::<Long>() {
                    Some(Long(number)) if matches!(self.code, b'I' | b'L') => to_unsigned(number)?.into(),
                    _ => value.to_i64()?.into(),
                };
                let fits = scalar::range(self.size, self.code.is_ascii_lowercase()).contains(&number);
                if fits { Ok(number as u64) } else { Err(self.out_of_range(number)) }
            }
        }
    }

    #[cold]
    fn out_of_range(self, number: i128) -> Error {
        let name = match self.code {
            b'b' if i16::try_from(number).is_ok() => "signed char",
            b'b' | b'h' => "signed short integer",
            b'B' => "unsigned byte integer",
            b'H' if i32::try_from(number).is_ok() => "unsigned short",
            b'I' => "unsigned int",
            b'L' => "unsigned long",
            _ => "signed integer",
        };
        overflow_error!("{name} is {}", if number < 0 { "less than minimum" } else { "greater than maximum" })
    }
}
