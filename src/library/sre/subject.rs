//! The text that a pattern is run on: a `str`, a `unicode` or anything with a buffer.

use std::ops::Range;

use vm::prelude::*;
use vm::protocol::BufferKind;

pub enum Units<'a> {
    Narrow(&'a [u8]),
    Wide(&'a [u32]),
}

#[derive(Clone)]
pub struct Subject {
    pub value: Value,
    /// As it was at first. A buffer can shrink between two matches.
    pub len: usize,
    /// Whether it is a buffer of four-byte items.
    has_wide_items: bool,
}

impl Subject {
    #[inline]
    pub fn new(value: Value) -> Result<Self> {
        let len = value.get::<Str>().map(|text| text.len()).or_else(|| Some(value.get::<Unicode>()?.len()));
        match len {
            Some(len) => Ok(Self { value, len, has_wide_items: false }),
            None => Self::of_buffer(value),
        }
    }

    fn of_buffer(value: Value) -> Result<Self> {
        let mut size = 0;
        let buffer = value.buffer_of_kind(BufferKind::Old).ok_or_else(|| type_error!("expected string or buffer"))?;
        buffer.read(&mut |bytes| size = bytes.len());
        let len = value.len()?;
        if size != len && Some(size) != len.checked_mul(size_of::<u32>()) {
            return Err(type_error!("buffer size mismatch"));
        }
        Ok(Self { value, len, has_wide_items: size != len })
    }

    /// Lends the characters to `visit`, which must run no Python code.
    #[inline]
    pub fn read<T>(&self, mut visit: impl FnMut(Units) -> Result<Option<T>>) -> Result<Option<T>> {
        if let Some(text) = self.value.get::<Str>() {
            return visit(Units::Narrow(text));
        }
        if let Some(text) = self.value.get::<Unicode>() {
            return visit(Units::Wide(text));
        }
        let mut outcome = Ok(None);
        let mut visit_bytes = |bytes: &[u8]| {
            if !self.has_wide_items {
                return visit(Units::Narrow(bytes));
            }
            budget::charge_bytes(bytes.len())?;
            visit(Units::Wide(&bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect::<Vec<_>>()))
        };
        if let Some(buffer) = self.value.unwrapped().buffer() {
            buffer.read(&mut |bytes| outcome = visit_bytes(bytes));
        }
        outcome
    }

    #[inline]
    pub fn slice(&self, span: Range<usize>) -> Result<Value> {
        let span = span.start.min(span.end)..span.end;
        budget::charge_bytes(span.len())?;
        let is_whole = span.len() == self.len;
        match (self.value.exact::<Str>(), self.value.exact::<Unicode>()) {
            (Some(_), _) | (_, Some(_)) if is_whole => Ok(self.value.clone()),
            (Some(text), _) => Ok(Value::from(&text[span])),
            (_, Some(text)) => Ok(Value::from(&text[span])),
            _ => self.value.slice(&span.start.into(), &span.end.into()),
        }
    }

    /// A `pos` and an `endpos` argument as a part of the text.
    #[inline]
    pub fn window(&self, start: Option<i64>, end: Option<i64>) -> Range<usize> {
        let clamp = |position: i64| position.clamp(0, self.len as i64) as usize;
        start.map_or(0, clamp)..end.map_or(self.len, clamp)
    }
}

traced!(Subject: value);
