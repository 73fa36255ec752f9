//! A format of `struct`, parsed into fields, and the conversion of each field.

use super::ERROR;
use vm::object::array::scalar::{self, IS_BIG_ENDIAN};
use vm::object::number::float_format::is_ieee;
use vm::output::warning::warn;
use vm::prelude::*;

/// `count` values in a row. A string is one value whatever its size.
struct Run {
    code: u8,
    offset: usize,
    size: usize,
    count: usize,
}

#[derive(Default)]
pub struct Layout {
    runs: Vec<Run>,
    is_native: bool,
    is_big_endian: bool,
    pub size: usize,
    pub value_count: usize,
}

fn size_of_code(code: u8, is_native: bool) -> Result<usize> {
    match code {
        b'x' | b'c' | b'b' | b'B' | b'?' | b's' | b'p' => Ok(1),
        b'h' | b'H' => Ok(2),
        b'l' | b'L' | b'P' if is_native => Ok(8),
        b'i' | b'I' | b'l' | b'L' | b'f' => Ok(4),
        b'q' | b'Q' | b'd' => Ok(8),
        _ => Err(ERROR.error("bad char in struct format")),
    }
}

fn within_size(size: Option<usize>) -> Result<usize> {
    size.filter(|&size| size <= isize::MAX as usize).ok_or_else(|| ERROR.error("total struct size too long"))
}

impl Layout {
    pub fn parse(format: &[u8]) -> Result<Self> {
        budget::charge(format.len())?;
        let (order, codes) = match format {
            [order @ (b'@' | b'=' | b'<' | b'>' | b'!'), codes @ ..] => (*order, codes),
            _ => (b'@', format),
        };
        let is_big_endian = matches!(order, b'>' | b'!') || order != b'<' && IS_BIG_ENDIAN;
        let mut layout = Self { is_native: order == b'@', is_big_endian, ..Self::default() };
        let mut count = None::<usize>;
        for &code in codes.iter().take_while(|&&code| code != 0) {
            match code {
                b'0'..=b'9' => {
                    let tens = count.unwrap_or(0).checked_mul(10);
                    count = Some(within_size(tens.and_then(|tens| tens.checked_add((code - b'0').into())))?);
                }
                b' ' | b'\t'..=b'\r' if count.is_none() => {}
                _ => layout.add(code, count.take().unwrap_or(1))?,
            }
        }
        Ok(layout)
    }

    fn add(&mut self, code: u8, count: usize) -> Result<()> {
        let size = size_of_code(code, self.is_native)?;
        let offset = if self.is_native { self.size.next_multiple_of(size) } else { self.size };
        self.size = within_size(size.checked_mul(count).and_then(|total| total.checked_add(offset)))?;
        let (size, count) = if matches!(code, b's' | b'p') { (count, 1) } else { (size, count) };
        if code != b'x' {
            budget::charge(1)?;
            self.runs.push(Run { code, offset, size, count });
            self.value_count += count;
        }
        Ok(())
    }

    /// Fills `size` zero bytes from `value_count` values.
    pub fn pack(&self, values: &[Value], bytes: &mut [u8]) -> Result<()> {
        budget::charge(values.len())?;
        let mut values = values.iter();
        for run in &self.runs {
            for (index, value) in values.by_ref().take(run.count).enumerate() {
                let field = &mut bytes[run.offset + index * run.size..][..run.size];
                match run.code {
                    b's' | b'p' => pack_string(run.code, value, field)?,
                    _ => scalar::store(field, self.bits_of(run, value)?, self.is_big_endian),
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn bits_of(&self, run: &Run, value: &Value) -> Result<u64> {
        match run.code {
            b'?' => Ok(value.is_true()?.into()),
            b'c' => match value.get::<Str>().map(|text| &**text) {
                Some(&[byte]) => Ok(byte.into()),
                _ => Err(ERROR.error("char format require string of length 1")),
            },
            b'f' | b'd' => {
                let number = value.to_f64().catch(&EXCEPTION)?;
                let number = number.ok_or_else(|| ERROR.error("required argument is not a float"))?;
                if run.code == b'f' && !self.is_native && number.is_finite() && (number as f32).is_infinite() {
                    return Err(overflow_error!("float too large to pack with f format"));
                }
                Ok(scalar::float_to_bits(number, run.size))
            }
            _ => match value.exact_int().map_or_else(|| to_integer(value), |number| Ok(number.into()))? {
                number if scalar::range(run.size, run.code.is_ascii_lowercase()).contains(&number) => Ok(number as u64),
                number if run.code == b'P' && i64::try_from(number).is_ok() => Ok(number as u64),
                number => Err(self.out_of_range(run, number)),
            },
        }
    }

    #[cold]
    fn out_of_range(&self, run: &Run, number: i128) -> Error {
        let code = char::from(run.code);
        let is_native_order = self.is_big_endian == IS_BIG_ENDIAN;
        let is_signed = code.is_lowercase();
        let (least, greatest) = scalar::range(run.size, is_signed).into_inner();
        let is_read_as_signed = is_signed || code == 'B' || code == 'H' && is_native_order;
        ERROR.error(match code {
            'P' => return overflow_error!("long int too large to convert"),
            _ if !scalar::range(8, is_read_as_signed).contains(&number) => {
                format!("integer out of range for '{code}' format code")
            }
            'b' => "byte format requires -128 <= number <= 127".to_owned(),
            'B' => "ubyte format requires 0 <= number <= 255".to_owned(),
            'h' if is_native_order => "short format requires SHRT_MIN <= number <= SHRT_MAX".to_owned(),
            'H' if is_native_order => "ushort format requires 0 <= number <= USHRT_MAX".to_owned(),
            _ => format!("'{code}' format requires {least} <= number <= {greatest}"),
        })
    }

    /// Reads from `size` bytes.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Ref<Tuple>> {
        budget::reserve::<Value>(self.value_count + self.size / size_of::<Value>())?;
        let mut run = 0;
        let mut index = 0;
        let mut is_readable = true;
        let values = Tuple::new((0..self.value_count).map(|_| {
            while index == self.runs[run].count {
                (run, index) = (run + 1, 0);
            }
            let Run { code, offset, size, .. } = self.runs[run];
            index += 1;
            let value = self.value_of(code, &bytes[offset + (index - 1) * size..][..size]);
            is_readable &=
                value.exact_float().is_none_or(|number| number.is_finite() || self.is_native || is_ieee(size));
            value
        }));
        if is_readable {
            Ok(values)
        } else {
            Err(value_error!("can't unpack IEEE 754 special value on non-IEEE platform"))
        }
    }

    #[inline]
    fn value_of(&self, code: u8, field: &[u8]) -> Value {
        let bits = || scalar::load(field, self.is_big_endian);
        match (code, field) {
            (b'p', [len, text @ ..]) => text[..text.len().min((*len).into())].into(),
            (b's' | b'p' | b'c', _) => field.into(),
            (b'?', _) => (bits() != 0).into(),
            (b'f' | b'd', _) => scalar::float_from_bits(bits(), field.len()).into(),
            (b'a'..=b'z', _) => scalar::signed(bits(), field.len()).into(),
            _ => bits().into(),
        }
    }
}

fn pack_string(code: u8, value: &Value, field: &mut [u8]) -> Result<()> {
    let wrong = || ERROR.error(format!("argument for '{}' must be a string", char::from(code)));
    let text = value.get::<Str>().ok_or_else(wrong)?;
    let (prefix, room) = field.split_at_mut(usize::from(code == b'p').min(field.len()));
    let len = text.len().min(room.len());
    room[..len].copy_from_slice(&text[..len]);
    prefix.fill(len.min(255) as u8);
    Ok(())
}

/// What is beyond 128 bits is as far out of range as the greatest of those.
fn to_integer(value: &Value) -> Result<i128> {
    let index = if value.is_index() { value.index().catch(&TYPE_ERROR)? } else { None };
    let integer = match index {
        Some(integer) => integer,
        None if value.class().has(name!("__int__")) => {
            let message = match value.as_float() {
                Some(_) => "integer argument expected, got float",
                None => "integer argument expected, got non-integer (implicit conversion using __int__ is deprecated)",
            };
            warn(&DEPRECATION_WARNING, message)?;
            value.call_special(name!("__int__"), &[])?.unwrap_or_default()
        }
        None => return Err(ERROR.error("cannot convert argument to integer")),
    };
    let number = integer.borrow_integer().ok_or_else(|| type_error!("__int__ method should return an integer"))?;
    Ok(i128::try_from(&*number).unwrap_or(i128::MAX))
}
