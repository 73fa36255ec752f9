//! `memoryview`: a one-dimensional view of bytes, writable if they are a `bytearray`'s.

use std::ops::Range;

use dashu_int::IBig;

use super::buffer::Window;
use super::{ByteArray, Units};
use crate::object::sequence::position;
use crate::prelude::*;
use crate::protocol::Buffer;

pub static MEMORYVIEW: TypeDef = TypeDef::new("memoryview", define);

pub struct MemoryView {
    window: Window,
    /// The array that may be written through the view, and that cannot change its length meanwhile.
    array: Option<Ref<ByteArray>>,
}

payload!(MemoryView: MEMORYVIEW, traces(window, array), {
    fn buffer(&self) -> Option<&dyn Buffer> {
        Some(self)
    }
});

impl Buffer for MemoryView {
    fn read(&self, visit: &mut dyn FnMut(&[u8])) {
        self.window.read(visit);
    }

    fn write(&self, visit: &mut dyn FnMut(&mut [u8])) -> bool {
        self.array.as_ref().is_some_and(|array| {
            let range = self.window.within(array.len());
            array.write(&mut |bytes| visit(&mut bytes[range.clone()]))
        })
    }
}

impl Drop for MemoryView {
    fn drop(&mut self) {
        if let Some(array) = &self.array {
            array.views.update(|views| views - 1);
        }
    }
}

impl MemoryView {
    fn create(window: Window, array: Option<Ref<ByteArray>>) -> Value {
        if let Some(array) = &array {
            array.views.update(|views| views + 1);
        }
        Value::new(Self { window, array })
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(crate) fn len(&self) -> usize {
        self.window.len()
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Value {
        Self::create(self.window.narrowed(range.start, range.len()), self.array.clone())
    }

    /// The part that an index or a slice picks.
    fn select(&self, key: &Value) -> Result<Window> {
        if key.is_index() {
            let position = position(key.to_index_or(&INDEX_ERROR)?, self.window.len());
            return Ok(self.window.narrowed(position.ok_or_else(|| index_error!("index out of bounds"))?, 1));
        }
        let slice =
            key.exact::<Slice>().ok_or_else(|| type_error!("cannot index memory using \"{}\"", key.type_name()))?;
        let selection = slice.bounds()?.select(self.window.len());
        if selection.step != 1 {
            return Err(NOT_IMPLEMENTED_ERROR.bare_error());
        }
        Ok(self.window.narrowed(selection.start as usize, selection.len))
    }

    fn assign(&self, key: &Value, value: Option<&Value>) -> Result<()> {
        let array = self.array.as_ref().ok_or_else(|| type_error!("cannot modify read-only memory"))?;
        let value = value.ok_or_else(|| type_error!("cannot delete memory"))?;
        let range = self.select(key)?.within(array.len());
        let no_buffer = || type_error!("'{}' does not have the buffer interface", value.type_name());
        let new = Window::on(value).ok_or_else(no_buffer)?.to_str()?;
        if new.len() != range.len() {
            return Err(value_error!("cannot modify size of memoryview object"));
        }
        match array.write(&mut |bytes| bytes[range.clone()].copy_from_slice(&new)) {
            true => Ok(()),
            false => Err(BUFFER_ERROR.error("the bytearray is in use")),
        }
    }
}

fn new(object: &Value) -> Result<Value> {
    let has_views = object.holds::<Str>() || object.holds::<ByteArray>() || object.holds::<Window>();
    let window = Window::on(object).filter(|_| has_views || object.holds::<MemoryView>());
    let window = window
        .ok_or_else(|| type_error!("cannot make memory view because object does not have the buffer interface"))?;
    Ok(MemoryView::create(
        window,
        object.exact::<MemoryView>().map_or_else(|| object.get_ref(), |view| view.array.clone()),
    ))
}

fn define(members: &mut Members) {
    members.constructor(new).keywords(&["object"]);
    members.unhashable();
    members.method("__len__", MemoryView::len);
    members.method("__repr__", |view: This<MemoryView>| format!("<memory at {:#x}>", view.value.id()));
    members.method("__getitem__", |view: &MemoryView, key: &Value| match view.select(key)? {
        part if key.is_index() => part.to_str().map(Value::from),
        part => Ok(MemoryView::create(part, view.array.clone())),
    });
    members.method("__setitem__", |view: &MemoryView, key: &Value, value: &Value| view.assign(key, Some(value)));
    members.method("__delitem__", |view: &MemoryView, key: &Value| view.assign(key, None));
    members.comparisons(|left, comparison, right| match (Units::of_buffer(left), Units::of_buffer(right)) {
        (Some(left), Some(right)) if comparison.is_equality() => Ok(comparison.apply(&*left, &*right).into()),
        _ => Ok(Value::NOT_IMPLEMENTED),
    });
    members.method("tobytes", |view: &MemoryView| view.window.to_str());
    members.method("tolist", |view: &MemoryView| {
        budget::reserve::<Value>(view.window.len())?;
        Ok(view.window.to_str()?.iter().map(|&byte| byte.into()).collect::<Vec<Value>>())
    });
    members.getter("format", |_: &MemoryView| "B");
    members.getter("itemsize", |_: &MemoryView| IBig::ONE);
    members.getter("ndim", |_: &MemoryView| IBig::ONE);
    members.getter("shape", |view: &MemoryView| (IBig::from(view.window.len()),));
    members.getter("strides", |_: &MemoryView| (IBig::ONE,));
    members.getter("suboffsets", |_: &MemoryView| ());
    members.getter("readonly", |view: &MemoryView| view.array.is_none());
}
