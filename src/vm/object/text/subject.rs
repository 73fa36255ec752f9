//! The receiver and the operands of the methods that `str`, `unicode` and `bytearray` share.

use std::cell;
use std::ops::Deref;

use super::{ByteArray, Character, Text, codec, unicode};
use crate::native::FromValue;
use crate::prelude::*;
use crate::protocol::BufferKind;

/// The contents of a string. While they are borrowed from a `bytearray`, changing it raises `BufferError`.
pub enum Units<'a, U> {
    Text(&'a [U]),
    Array(cell::Ref<'a, [U]>),
    Converted(Ref<Text<U>>),
}

impl<U: Character> Deref for Units<'_, U> {
    type Target = [U];

    #[inline(always)]
    fn deref(&self) -> &[U] {
        match self {
            Units::Text(units) => units,
            Units::Array(units) => units,
            Units::Converted(units) => units,
        }
    }
}

impl<'a> Units<'a, u8> {
    /// The contents of a `str` or of an object with the new kind of buffer.
    pub fn of_buffer(value: &'a Value) -> Option<Self> {
        Self::of_kind(value, BufferKind::New)
    }

    pub fn of_kind(value: &'a Value, kind: BufferKind) -> Option<Self> {
        if let Some(text) = value.get::<Str>() {
            return Some(Units::Text(text));
        }
        let buffer = value.buffer_of_kind(kind)?;
        if let Some(array) = value.get::<ByteArray>() {
            return Some(Units::Array(array.bytes()));
        }
        let mut copy = None;
        buffer.read(&mut |bytes| copy = Some(Str::new(bytes)));
        copy.map(Units::Converted)
    }

    /// An argument of a method of `bytearray`.
    pub fn for_array(value: &'a Value) -> Result<Self> {
        Self::of_buffer(value).ok_or_else(|| type_error!("Type {} doesn't support the buffer API", value.type_name()))
    }

    /// An argument of a method of `str`.
    pub fn for_str(value: &'a Value) -> Result<Self> {
        let units = Self::of_kind(value, BufferKind::Characters);
        units.ok_or_else(|| type_error!("expected a string or other character buffer object"))
    }
}

/// A method's receiver. Results are of its kind.
pub struct Subject<'a, U> {
    pub value: &'a Value,
    units: Units<'a, U>,
}

impl<U: Character> FromValue for Subject<'_, U> {
    type Item<'a> = Subject<'a, U>;

    #[inline(always)]
    fn from_value(value: &Value) -> Result<Option<Subject<'_, U>>> {
        Ok(Subject::of(value))
    }
}

impl<U: Character> Deref for Subject<'_, U> {
    type Target = [U];

    #[inline(always)]
    fn deref(&self) -> &[U] {
        &self.units
    }
}

impl<'a, U: Character> Subject<'a, U> {
    #[inline(always)]
    pub fn of(value: &'a Value) -> Option<Self> {
        let units = match value.get::<Text<U>>() {
            Some(text) => Units::Text(text),
            None => U::from_bytes(Units::Array(value.get::<ByteArray>()?.bytes()))?,
        };
        Some(Self { value, units })
    }

    #[inline(always)]
    pub fn is_array(&self) -> bool {
        !U::IS_WIDE && matches!(self.units, Units::Array(_))
    }

    /// An argument in the receiver's units. `None` if it is a `unicode` and the receiver a `str`, which must then be
    /// [`widened`](Self::widened).
    #[inline(always)]
    pub fn operand<'b>(&self, value: &'b Value) -> Result<Option<Units<'b, U>>> {
        value.exact::<Text<U>>().map_or_else(|| self.convert(value), |text| Ok(Some(Units::Text(text))))
    }

    fn convert<'b>(&self, value: &'b Value) -> Result<Option<Units<'b, U>>> {
        Ok(if U::IS_WIDE {
            Value::from(unicode::coerce(value)?).into_exact().ok().map(Units::Converted)
        } else if self.is_array() {
            U::from_bytes(Units::for_array(value)?)
        } else if value.holds::<Unicode>() {
            None
        } else {
            U::from_bytes(Units::for_str(value)?)
        })
    }

    /// A `str` decoded in the default encoding.
    pub fn widened(&self) -> Result<Subject<'a, u32>> {
        let text = codec::decode_default(U::as_bytes(self).unwrap_or_default())?;
        Ok(Subject { value: self.value, units: Units::Converted(text) })
    }

    #[inline(always)]
    pub fn make(&self, units: &[U]) -> Value {
        match U::as_bytes(units) {
            Some(bytes) if self.is_array() => ByteArray::from(bytes.to_vec()).into(),
            _ => Text::new(units).into(),
        }
    }

    /// Like [`make`](Self::make) for a part of the receiver. The whole of a plain string is that string.
    #[inline(always)]
    pub fn part(&self, units: &[U]) -> Value {
        if units.len() == self.len() && self.value.tag() == Text::<U>::TAG {
            self.value.clone()
        } else {
            self.make(units)
        }
    }

    #[inline]
    pub fn unchanged(&self) -> Result<Value> {
        if self.value.tag() != Text::<U>::TAG {
            budget::reserve::<U>(self.len())?;
        }
        Ok(self.part(self))
    }

    /// A result of `len` units, which `fill` must all write.
    #[inline]
    pub fn build(&self, len: usize, fill: impl FnOnce(&mut Writer<U>)) -> Result<Value> {
        let text = Text::build(len, |room| fill(&mut Writer(room)))?;
        Ok(if self.is_array() || len < 2 { self.make(&text) } else { text.into() })
    }

    /// A result with one unit for each of the receiver's.
    #[inline]
    pub fn map(&self, mut convert: impl FnMut(U) -> U) -> Result<Value> {
        let units = &**self;
        self.build(units.len(), |out| out.0.iter_mut().zip(units).for_each(|(new, &old)| *new = convert(old)))
    }
}

/// The part of a new string that is still to be written.
pub struct Writer<'a, U>(&'a mut [U]);

impl<'a, U: Character> Writer<'a, U> {
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> &'a mut [U] {
        self.0.split_off_mut(..len).unwrap_or_default()
    }

    #[inline(always)]
    pub fn write(&mut self, units: &[U]) {
        match (self.take(units.len()), units) {
            ([], _) => {}
            ([room], [unit]) => *room = *unit,
            (room, _) => room.copy_from_slice(units),
        }
    }
}
