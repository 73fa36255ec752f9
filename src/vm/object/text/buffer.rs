//! `buffer`: a window on the bytes of another object.

use std::ops::Range;

use super::MemoryView;
use crate::object::sequence::{position, simple_span};
use crate::prelude::*;
use crate::protocol::Buffer;

pub static BUFFER: TypeDef = TypeDef::new("buffer", define).sequence();

/// A range of an object's bytes, cut short if the object has fewer. The object is never another view.
#[derive(Clone)]
pub struct Window {
    pub base: Value,
    pub range: Range<usize>,
}

payload!(Window: BUFFER, traces(base), {
    fn buffer(&self) -> Option<&dyn Buffer> {
        Some(self)
    }
});

traced!(Window: base);

impl Buffer for Window {
    fn is_text(&self) -> bool {
        self.base.unwrapped().buffer().is_none_or(Buffer::is_text)
    }

    fn read(&self, visit: &mut dyn FnMut(&[u8])) {
        let mut clipped = |bytes: &[u8]| visit(&bytes[self.within(bytes.len())]);
        match self.base.unwrapped().buffer() {
            Some(buffer) => buffer.read(&mut clipped),
            None => clipped(self.base.get::<Str>().map_or(&[], |text| text)),
        }
    }
}

impl Window {
    /// All the bytes of a `str` or an object with a buffer.
    pub fn on(base: &Value) -> Option<Self> {
        match base.exact::<Self>().or_else(|| base.exact::<MemoryView>().map(MemoryView::window)) {
            Some(window) => Some(window.clone()),
            None if base.holds::<Str>() || base.unwrapped().buffer().is_some() => {
                Some(Self { base: base.clone(), range: 0..usize::MAX })
            }
            None => None,
        }
    }

    /// What a `buffer` takes: no `memoryview`, but the four bytes for each character of a `unicode`.
    fn readable(base: &Value) -> Result<Option<Self>> {
        Ok(match base.get::<Unicode>() {
            Some(text) => Self::on(&super::codec::internal_bytes(text)?.into()),
            None => Self::on(base).filter(|_| !base.holds::<MemoryView>()),
        })
    }

    pub fn within(&self, len: usize) -> Range<usize> {
        self.range.start.min(len)..self.range.end.min(len)
    }

    pub fn narrowed(&self, offset: usize, len: usize) -> Self {
        let start = self.range.start.saturating_add(offset).min(self.range.end);
        Self { base: self.base.clone(), range: start..start.saturating_add(len).min(self.range.end) }
    }

    pub fn len(&self) -> usize {
        let mut len = 0;
        self.read(&mut |bytes| len = bytes.len());
        len
    }

    pub fn to_str(&self) -> Result<Ref<Str>> {
        let mut text = None;
        self.read(&mut |bytes| text = Some(budget::reserve::<u8>(bytes.len()).map(|()| Str::new(bytes))));
        text.expect("a buffer shows its bytes")
    }
}

fn define(members: &mut Members) {
    members.constructor(new);
    members.method("__len__", Window::len);
    members.method("__str__", Window::to_str);
    members.method("__hash__", |window: &Window| Ok(window.to_str()?.hash()));
    members.method("__repr__", |window: This<Window>| {
        let Range { start, end } = window.range;
        let size = if end == usize::MAX { -1 } else { (end - start) as i64 };
        format!(
            "<read-only buffer for {:#x}, size {size}, offset {start} at {:#x}>",
            window.base.id(),
            window.value.id()
        )
    });
    members.method("__cmp__", |left: &Window, right: &Window| Ok((**left.to_str()?).cmp(&right.to_str()?) as i64));
    members.method("__getitem__", item);
    members.method("__getslice__", |window: &Window, start: Index, stop: Index| {
        let range = simple_span(start.0, stop.0, window.len());
        window.narrowed(range.start, range.len()).to_str()
    });
    members.method("__add__", |window: &Window, other: &Value| {
        let more = Window::readable(other)?
            .ok_or_else(|| type_error!("bad argument type for built-in operation"))?
            .to_str()?;
        budget::reserve::<u8>(window.len() + more.len())?;
        Ok(if window.len() == 0 { other.clone() } else { Str::concat(&[&window.to_str()?, &more]).into() })
    });
    for name in ["__mul__", "__rmul__"] {
        members.method(name, |window: &Window, times: Index| {
            let repeated = Value::from(window.to_str()?).binary(BinaryOp::Multiply, &times.0.into());
            repeated.catch(&OVERFLOW_ERROR)?.ok_or_else(|| MEMORY_ERROR.error("result too large"))
        });
    }
    for name in ["__setitem__", "__delitem__", "__setslice__", "__delslice__"] {
        members.method(name, |_: &Window, _: &[Value]| Err::<(), _>(type_error!("buffer is read-only")));
    }
}

fn new(base: &Value, offset: Option<i64>, size: Option<i64>) -> Result<Value> {
    let window = Window::readable(base)?.ok_or_else(|| type_error!("buffer object expected"))?;
    let offset = offset.unwrap_or(0).try_into().map_err(|_| value_error!("offset must be zero or positive"))?;
    let size = match size {
        None | Some(-1) => usize::MAX,
        Some(size) => size.try_into().map_err(|_| value_error!("size must be zero or positive"))?,
    };
    Ok(Value::new(window.narrowed(offset, size)))
}

fn item(window: &Window, key: &Value) -> Result<Value> {
    if key.is_index() {
        let position = position(key.to_index_or(&INDEX_ERROR)?, window.len());
        let position = position.ok_or_else(|| index_error!("buffer index out of range"))?;
        return Ok(window.narrowed(position, 1).to_str()?.into());
    }
    let slice = key.exact::<Slice>().ok_or_else(|| type_error!("sequence index must be integer"))?;
    let selection = slice.bounds()?.select(window.len());
    let text = Str::build(selection.len, |room| {
        window
            .read(&mut |bytes| room.iter_mut().zip(selection.positions()).for_each(|(byte, from)| *byte = bytes[from]));
    });
    Ok(text?.into())
}
