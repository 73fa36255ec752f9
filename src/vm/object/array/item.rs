//! The type of an array's items.

use dashu_int::IBig;

use super::scalar;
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

    /// The item at a position of an array with these bytes.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], position: usize) -> Option<Value> {
        #[inline(always)]
        fn nth<const SIZE: usize>(bytes: &[u8], position: usize) -> Option<[u8; SIZE]> {
            bytes.as_chunks().0.get(position).copied()
        }
        Some(match self.code {
            b'c' => Str::single(*bytes.get(position)?).into(),
            b'u' => Unicode::single(u32::from_ne_bytes(nth(bytes, position)?)).into(),
            b'b' => Value::int(i8::from_ne_bytes(nth(bytes, position)?).into()),
            b'B' => Value::int(u8::from_ne_bytes(nth(bytes, position)?).into()),
            b'h' => Value::int(i16::from_ne_bytes(nth(bytes, position)?).into()),
            b'H' => Value::int(u16::from_ne_bytes(nth(bytes, position)?).into()),
            b'i' => Value::int(i32::from_ne_bytes(nth(bytes, position)?).into()),
            b'I' => IBig::from(u32::from_ne_bytes(nth(bytes, position)?)).into(),
            b'l' => Value::int(i64::from_ne_bytes(nth(bytes, position)?)),
            b'L' => IBig::from(u64::from_ne_bytes(nth(bytes, position)?)).into(),
            b'f' => f64::from(f32::from_ne_bytes(nth(bytes, position)?)).into(),
            _ => f64::from_ne_bytes(nth(bytes, position)?).into(),
        })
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
