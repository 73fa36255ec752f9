//! `bytearray`: its storage, and the methods that change it.

use std::cell::{self, Cell, RefCell, RefMut};
use std::ops::Range;

use super::{Subject, Units, codec, methods, repr, str};
use crate::object::array::Array;
use crate::object::class::footprint;
use crate::object::sequence::{position, span};
use crate::prelude::*;
use crate::protocol::Buffer;

pub static BYTEARRAY: TypeDef = TypeDef::new("bytearray", define).subclassable().sequence();
static ITERATOR: TypeDef = TypeDef::new("bytearray_iterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &ByteIterator| {
        iterator.owner.get().get::<ByteArray>().map_or(0, |array| array.len().saturating_sub(iterator.next.get()))
    });
});

#[derive(Default)]
pub struct ByteArray {
    bytes: RefCell<Vec<u8>>,
    /// How many memory views there are of it. They keep its length fixed.
    pub(super) views: Cell<usize>,
}

payload!(ByteArray: BYTEARRAY, {
    fn buffer(&self) -> Option<&dyn Buffer> {
        Some(self)
    }
});

impl Buffer for ByteArray {
    fn is_text(&self) -> bool {
        true
    }

    fn read(&self, visit: &mut dyn FnMut(&[u8])) {
        visit(self.bytes.try_borrow().as_deref().map_or(&[], Vec::as_slice));
    }

    fn write(&self, visit: &mut dyn FnMut(&mut [u8])) -> bool {
        self.bytes.try_borrow_mut().map(|mut bytes| visit(&mut bytes)).is_ok()
    }
}

impl From<Vec<u8>> for ByteArray {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes: bytes.into(), views: Cell::new(0) }
    }
}

impl From<ByteArray> for Value {
    fn from(array: ByteArray) -> Self {
        Value::new(array)
    }
}

#[cold]
fn in_use() -> Error {
    BUFFER_ERROR.error("Existing exports of data: object cannot be re-sized")
}

impl ByteArray {
    /// Where machine code finds its bytes, from the start of its payload.
    pub const BYTES: usize = std::mem::offset_of!(ByteArray, bytes);

    #[inline]
    pub fn bytes(&self) -> cell::Ref<'_, [u8]> {
        cell::Ref::map(self.bytes.borrow(), Vec::as_slice)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bytes().len()
    }

    /// The byte at a Python index.
    #[inline]
    pub fn at(&self, index: i64) -> Option<u8> {
        let bytes = self.bytes();
        position(index, bytes.len()).map(|position| bytes[position])
    }

    /// Sets the byte at a Python index, and says whether it could.
    #[inline]
    pub fn set_at(&self, index: i64, byte: u8) -> bool {
        let Ok(mut bytes) = self.bytes.try_borrow_mut() else { return false };
        position(index, bytes.len()).map(|position| bytes[position] = byte).is_some()
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Result<Value> {
        budget::reserve::<u8>(range.len())?;
        Ok(Self::from(self.bytes()[range].to_vec()).into())
    }

    #[inline]
    fn edit(&self, is_resize: bool) -> Result<RefMut<'_, Vec<u8>>> {
        self.bytes.try_borrow_mut().ok().filter(|_| !is_resize || self.views.get() == 0).ok_or_else(in_use)
    }

    fn splice(&self, range: Range<usize>, new: &[u8]) -> Result<()> {
        let mut bytes = self.edit(range.len() != new.len())?;
        budget::reserve::<u8>(new.len())?;
        if range.len() == new.len() {
            bytes[range].copy_from_slice(new);
        } else {
            budget::charge_bytes(bytes.len() - range.end)?;
            bytes.splice(range, new.iter().copied());
        }
        Ok(())
    }

    #[inline]
    fn append(&self, item: &Value) -> Result<()> {
        let byte = to_byte(item)?;
        self.edit(true).map(|mut bytes| bytes.push(byte))
    }

    fn extend(&self, more: &[u8]) -> Result<()> {
        super::append(&mut *self.edit(!more.is_empty())?, more)
    }

    fn replace(&self, new: &[u8]) -> Result<()> {
        self.splice(0..self.len(), new)
    }
}

fn define(members: &mut Members) {
    methods::define::<u8>(members);
    let decode = |array: &Value, encoding: Option<Name>, errors: Option<Name>| {
        codec::decode(array, encoding.as_deref(), errors.as_deref())
    };
    members.method("decode", decode).keywords(&["encoding", "errors"]);
    members.constructor(|_: Args| ByteArray::default());
    members.method("__init__", initialize).keywords(&["source", "encoding", "errors"]);
    // In CPython a subclass falls back on the hash of `object`.
    members.method("__hash__", |array: &Value| match array.exact::<ByteArray>() {
        Some(_) => Err(type_error!("unhashable type: 'bytearray'")),
        None => Ok(crate::protocol::hash::by_identity(array)),
    });
    members.comparisons(|left, comparison, right| match (Units::of_buffer(left), Units::of_buffer(right)) {
        (Some(left), Some(right)) => {
            budget::charge_bytes(left.len()).map(|()| comparison.apply(&*left, &*right).into())
        }
        _ => Ok(Value::NOT_IMPLEMENTED),
    });
    members
        .method("__str__", |array: &ByteArray| budget::reserve::<u8>(array.len()).map(|()| Str::new(&array.bytes())));
    members.method("__repr__", repr::of_bytearray);
    members.method("__sizeof__", |array: This<ByteArray>| {
        footprint::size_with(array.value, array.len() + usize::from(array.len() > 0))
    });
    members.method("__alloc__", |array: &ByteArray| array.bytes.borrow().capacity() + usize::from(array.len() > 0));
    members.method("__reduce__", |array: This<ByteArray>| {
        let text = codec::widen(&array.bytes())?;
        Ok((array.value.class().to_value(), (text, "latin-1"), array.value.optional_attribute(name!("__dict__"))?))
    });
    members.method("__iter__", |array: This<ByteArray>| {
        Value::new(ByteIterator { owner: array.value.clone().into(), next: Cell::new(0) })
    });
    members.method("translate", str::translate);
    members.class_method("fromhex", from_hex);
    define_changes(members);
}

fn define_changes(members: &mut Members) {
    members.method("__setitem__", |array: &ByteArray, key: &Value, value: &Value| assign(array, key, Some(value)));
    members.method("__delitem__", |array: &ByteArray, key: &Value| assign(array, key, None));
    members.method("__iadd__", |array: This<ByteArray>, more: &Value| {
        let refusal = || type_error!("can't concat {} to {}", more.type_name(), array.value.type_name());
        array.extend(&snapshot(more)?.ok_or_else(refusal)?).map(|()| array.value.clone())
    });
    members.method("__imul__", |array: This<ByteArray>, times: Index| {
        let repeated =
            Subject::<u8>::of(array.value).map(|this| methods::operators::repeat(this, times)).transpose()?;
        array.replace(&Units::for_array(&repeated.unwrap_or_default())?).map(|()| array.value.clone())
    });
    members.method("append", ByteArray::append);
    members.method("extend", |array: &ByteArray, items: &Value| match snapshot(items)? {
        Some(bytes) => array.extend(&bytes),
        None => items.length_hint().and_then(|_| array.extend(&collect(items)?)),
    });
    members.method("insert", |array: &ByteArray, index: i64, item: &Value| {
        let byte = to_byte(item)?;
        array.splice(span(index, index, array.len()), &[byte])
    });
    members.method("pop", |array: &ByteArray, index: Option<i64>| {
        let problem = if array.len() == 0 { "pop from empty bytearray" } else { "pop index out of range" };
        let position = position(index.unwrap_or(-1), array.len()).ok_or_else(|| INDEX_ERROR.error(problem))?;
        budget::charge_bytes(array.len() - position)?;
        Ok(array.edit(true)?.remove(position))
    });
    members.method("remove", |array: &ByteArray, item: &Value| {
        let byte = to_byte(item)?;
        let found = super::search::find(&array.bytes(), &[byte])?;
        let position = found.ok_or_else(|| value_error!("value not found in bytearray"))?;
        array.splice(position..position + 1, &[])
    });
    members.method("reverse", |array: &ByteArray| {
        budget::charge_bytes(array.len())?;
        array.edit(false).map(|mut bytes| bytes.reverse())
    });
}

/// A buffer's contents that keep no `bytearray` borrowed, since it may be the one to change.
fn snapshot(value: &Value) -> Result<Option<Ref<Str>>> {
    if value.holds::<Unicode>() || value.holds::<Array>() { Ok(None) } else { value.to_bytes() }
}

#[inline]
pub fn to_byte(item: &Value) -> Result<u8> {
    let number = match item.get::<Str>().map(|text| &**text) {
        None if item.tag() == Tag::Int => item.exact_int(),
        Some(&[byte]) => return Ok(byte),
        Some(_) => return Err(value_error!("string must be of size 1")),
        None if item.is_index() => item.to_slice_bound()?,
        None => return Err(type_error!("an integer or string of size 1 is required")),
    };
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| value_error!("byte must be in range(0, 256)"))
}

fn collect(items: &Value) -> Result<Vec<u8>> {
    items.iter()?.map(|item| to_byte(&item?)).collect()
}

fn initialize(array: &ByteArray, source: Option<&Value>, encoding: Option<Name>, errors: Option<Name>) -> Result<()> {
    array.replace(&[])?;
    let has_options = encoding.is_some() || errors.is_some();
    match source {
        Some(text) if text.is_string() && encoding.is_some() => {
            array.replace(&codec::encode_to_str(text, encoding.as_deref(), errors.as_deref())?)
        }
        Some(text) if text.holds::<Unicode>() => Err(type_error!("unicode argument without an encoding")),
        Some(other) if has_options && !other.is_string() => {
            Err(type_error!("encoding or errors without a string argument"))
        }
        Some(items) if items.is_builtin_iterator() || items.tag() == Tag::Generator => {
            items.iter()?.try_for_each(|item| array.append(&item?))
        }
        Some(source) => {
            let bytes = contents(source)?;
            array.edit(!bytes.is_empty()).map(|mut own| *own = bytes)
        }
        None if has_options => Err(type_error!("encoding or errors without sequence argument")),
        None => Ok(()),
    }
}

/// The bytes that a count, a buffer or an iterable stands for.
fn contents(source: &Value) -> Result<Vec<u8>> {
    if source.is_index()
        && let Some(count) = source.to_index().catch(&TYPE_ERROR)?
    {
        let count = semantics::checked_count(count).ok_or_else(|| value_error!("negative count"))?;
        return budget::reserve::<u8>(count).map(|()| vec![0; count]);
    }
    match Units::of_buffer(source) {
        Some(bytes) => budget::reserve::<u8>(bytes.len()).map(|()| bytes.to_vec()),
        None => collect(source),
    }
}

/// Sets an item or a slice, or deletes it for `None`.
fn assign(array: &ByteArray, key: &Value, value: Option<&Value>) -> Result<()> {
    if key.is_index() {
        let index = key.to_index_or(&INDEX_ERROR)?;
        let byte = value.map(to_byte).transpose();
        let position = position(index, array.len()).ok_or_else(|| index_error!("bytearray index out of range"))?;
        return match byte? {
            Some(byte) => array.edit(false).map(|mut bytes| bytes[position] = byte),
            None => array.splice(position..position + 1, &[]),
        };
    }
    let bounds = key.exact::<Slice>().ok_or_else(|| type_error!("bytearray indices must be integer"))?.bounds()?;
    let new = match value {
        Some(value) if value.is_number() || value.holds::<Unicode>() => {
            return Err(type_error!("can assign only bytes, buffers, or iterables of ints in range(0, 256)"));
        }
        Some(value) => contents(value)?,
        None => Vec::new(),
    };
    let selection = bounds.select(array.len());
    if let Some(range) = selection.contiguous() {
        return array.splice(range, &new);
    }
    let mut bytes = array.edit(new.is_empty() && selection.len > 0)?;
    if new.is_empty() {
        selection.remove_from(&mut bytes, 1)?;
    } else if new.len() == selection.len {
        selection.positions().zip(new).for_each(|(position, byte)| bytes[position] = byte);
    } else {
        let (given, wanted) = (new.len(), selection.len);
        return Err(value_error!("attempt to assign bytes of size {given} to extended slice of size {wanted}"));
    }
    Ok(())
}

fn from_hex(_class: &Value, text: Name) -> Result<ByteArray> {
    budget::reserve::<u8>(text.len())?;
    let mut bytes = Vec::with_capacity(text.len() / 2);
    let mut position = 0;
    let digit = |position: usize| char::from(*text.get(position)?).to_digit(16);
    while position < text.len() {
        if text[position] != b' ' {
            let (Some(high), Some(low)) = (digit(position), digit(position + 1)) else {
                return Err(value_error!("non-hexadecimal number found in fromhex() arg at position {position}"));
            };
            bytes.push((high << 4 | low) as u8);
            position += 1;
        }
        position += 1;
    }
    Ok(bytes.into())
}

struct ByteIterator {
    /// The array, or an instance of a subclass. `None` after the end.
    owner: Field,
    next: Cell<usize>,
}

payload!(ByteIterator: ITERATOR, traces(owner), iterator);

impl ByteIterator {
    fn advance(&self) -> Result<Option<Value>> {
        let byte = self.owner.get().get::<ByteArray>().and_then(|array| array.at(self.next.get() as i64));
        match byte {
            Some(_) => self.next.update(|next| next + 1),
            None => self.owner.set(Value::NONE),
        }
        Ok(byte.map(Value::from))
    }
}
