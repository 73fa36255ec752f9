//! What an array has in common with a list.

use std::ops::Range;

use super::Array;
use super::scalar::{self, IS_BIG_ENDIAN};
use crate::object::sequence::{position, simple_span, span};
use crate::prelude::*;
use crate::protocol::compare_sequences;

pub fn define(members: &mut Members) {
    members.comparisons(compare);
    members.method("__len__", Array::len);
    members.method("__getitem__", Array::subscript);
    members.method("__setitem__", |array: &Array, key: &Value, value: &Value| array.assign(key, Some(value)));
    members.method("__delitem__", |array: &Array, key: &Value| array.assign(key, None));
    members.method("__getslice__", |array: &Array, start: i64, stop: i64| array.slice(array.clamp(start, stop)));
    members.method("__setslice__", |array: &Array, start: i64, stop: i64, value: &Value| {
        array.set_slice(array.clamp(start, stop), value)
    });
    members.method("__delslice__", |array: &Array, start: i64, stop: i64| array.replace(array.clamp(start, stop), &[]));
    members.method("__contains__", |array: &Array, value: &Value| array.find(value).map(|found| found.is_some()));
    members.method("__add__", Array::join);
    members.method("__iadd__", |array: This<Array>, other: &Value| match other.holds::<Array>() {
        true => array.extend(other).map(|()| array.value.clone()),
        false => Err(type_error!("can only extend array with array (not \"{}\")", other.type_name())),
    });
    for name in ["__mul__", "__rmul__"] {
        members.method(name, |array: &Array, times: Index| array.repeated(times).map(|bytes| array.sibling(bytes)));
    }
    members.method("__imul__", |array: This<Array>, times: Index| {
        array.bytes.replace(array.repeated(times)?);
        Ok(array.value.clone())
    });
    members.method("__copy__", |array: &Array| array.slice(0..array.len()));
    members.method("__deepcopy__", |array: &Array, _memo: &Value| array.slice(0..array.len()));
    members.method("append", Array::append);
    members.method("extend", Array::extend);
    members.method("insert", Array::insert);
    members.method("pop", Array::pop);
    members.method("remove", Array::remove);
    members.method("reverse", Array::reverse);
    members.method("count", Array::count);
    members.method("index", |array: &Array, value: &Value| array.position_of(value, "index"));
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    match (left.get::<Array>(), right.get::<Array>()) {
        (Some(left), Some(right)) if comparison.is_equality() && left.item == right.item && !left.item.is_float() => {
            budget::charge_bytes(left.bytes.borrow().len())?;
            Ok(comparison.apply(&left.bytes, &right.bytes).into())
        }
        (Some(left), Some(right)) => compare_sequences(left.values(), comparison, right.values()),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

impl Array {
    fn clamp(&self, start: i64, stop: i64) -> Range<usize> {
        simple_span(start, stop, self.len())
    }

    pub(crate) fn slice(&self, items: Range<usize>) -> Result<Value> {
        let extent = self.extent(items);
        budget::reserve::<u8>(extent.len())?;
        Ok(self.sibling(self.bytes.borrow()[extent].to_vec()))
    }

    pub(crate) fn set_slice(&self, items: Range<usize>, value: &Value) -> Result<()> {
        match self.source_of_items(value)? {
            source if std::ptr::eq(self, source) => self.replace(items, &self.contents()?),
            source => self.replace(items, &source.bytes.borrow()),
        }
    }

    fn subscript(&self, key: &Value) -> Result<Value> {
        if key.is_index() {
            return self.at(key.to_index_or(&INDEX_ERROR)?).ok_or_else(|| index_error!("array index out of range"));
        }
        let slice = key.get::<Slice>().ok_or_else(|| type_error!("array indices must be integers"))?;
        let selection = slice.bounds()?.select(self.len());
        budget::reserve::<u64>(selection.len)?;
        let bytes = self.bytes.borrow();
        let mut picked = vec![0; selection.len * self.item.size];
        for (item, at) in picked.chunks_exact_mut(self.item.size).zip(selection.positions()) {
            scalar::store(item, scalar::load(&bytes[self.extent(at..at + 1)], IS_BIG_ENDIAN), IS_BIG_ENDIAN);
        }
        Ok(self.sibling(picked))
    }

    /// Deletes for `None`.
    fn assign(&self, key: &Value, value: Option<&Value>) -> Result<()> {
        if !key.is_index() {
            return self.assign_slice(key.get().ok_or_else(|| type_error!("array indices must be integer"))?, value);
        }
        let index = key.to_index_or(&INDEX_ERROR)?;
        match value {
            Some(value) => self.set_at(index, value),
            None => self.position_to_change(index).and_then(|at| self.replace(at..at + 1, &[])),
        }
    }

    #[inline]
    fn position_to_change(&self, index: i64) -> Result<usize> {
        position(index, self.len()).ok_or_else(|| index_error!("array assignment index out of range"))
    }

    pub fn at(&self, index: i64) -> Option<Value> {
        self.get(position(index, self.len())?)
    }

    pub fn set_at(&self, index: i64, value: &Value) -> Result<()> {
        self.position_to_change(index)?;
        // Converting the value may run code that shortens the array.
        let bits = self.item.encode(value)?;
        let at = self.position_to_change(index)?;
        scalar::store(&mut self.bytes.borrow_mut()[self.extent(at..at + 1)], bits, IS_BIG_ENDIAN);
        Ok(())
    }

    /// The array that is assigned to a slice.
    fn source_of_items<'a>(&self, value: &'a Value) -> Result<&'a Array> {
        let wrong = || type_error!("can only assign array (not \"{}\") to array slice", value.type_name());
        self.like(value.get().ok_or_else(wrong)?)
    }

    fn like<'a>(&self, other: &'a Array) -> Result<&'a Array> {
        if other.item == self.item { Ok(other) } else { Err(type_error!("bad argument type for built-in operation")) }
    }

    fn assign_slice(&self, slice: &Slice, value: Option<&Value>) -> Result<()> {
        let selection = slice.bounds()?.select(self.len());
        let replacement = value.map_or(Ok(Vec::new()), |value| self.source_of_items(value)?.contents())?;
        let size = self.item.size;
        if let Some(items) = selection.contiguous() {
            return self.replace(items, &replacement);
        } else if replacement.is_empty() {
            return selection.remove_from(&mut self.bytes.borrow_mut(), size);
        } else if replacement.len() != selection.len * size {
            let given = replacement.len() / size;
            return Err(value_error!(
                "attempt to assign array of size {given} to extended slice of size {}",
                selection.len
            ));
        }
        selection.positions().zip(replacement.chunks(size)).try_for_each(|(at, item)| self.replace(at..at + 1, item))
    }

    fn join(&self, other: &Value) -> Result<Value> {
        let wrong = || type_error!("can only append array (not \"{}\") to array", other.type_name());
        let other = self.like(other.get().ok_or_else(wrong)?)?;
        let parts = [self, other].map(|array| array.bytes.borrow());
        budget::reserve::<u8>(parts[0].len() + parts[1].len())?;
        Ok(self.sibling([&parts[0][..], &parts[1]].concat()))
    }

    fn repeated(&self, Index(times): Index) -> Result<Vec<u8>> {
        let bytes = self.bytes.borrow();
        let times = semantics::count(times);
        budget::reserve::<u8>(bytes.len().saturating_mul(times))?;
        Ok(bytes.repeat(times))
    }

    fn extend(&self, values: &Value) -> Result<()> {
        match values.get::<Array>() {
            Some(other) if other.item == self.item => self.push_bytes(&other.contents()?),
            Some(_) => Err(type_error!("can only extend with array of same kind")),
            None => self.append_each(values),
        }
    }

    fn insert(&self, index: i64, value: &Value) -> Result<()> {
        let item = &mut [0; 8][..self.item.size];
        scalar::store(item, self.item.encode(value)?, IS_BIG_ENDIAN);
        self.replace(span(index, index, self.len()), item)
    }

    fn pop(&self, index: Option<i64>) -> Result<Option<Value>> {
        let complaint = if self.len() == 0 { "pop from empty array" } else { "pop index out of range" };
        let at = position(index.unwrap_or(-1), self.len()).ok_or_else(|| INDEX_ERROR.error(complaint))?;
        let item = self.get(at);
        self.replace(at..at + 1, &[]).map(|()| item)
    }

    fn matches(&self, wanted: &Value) -> impl Iterator<Item = Result<bool>> {
        self.values().map(|item| budget::charge(1).and_then(|()| item.satisfies(Comparison::Equal, wanted)))
    }

    fn find(&self, wanted: &Value) -> Result<Option<usize>> {
        for (position, is_equal) in self.matches(wanted).enumerate() {
            if is_equal? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn position_of(&self, wanted: &Value, method: &str) -> Result<usize> {
        self.find(wanted)?.ok_or_else(|| value_error!("array.{method}(x): x not in list"))
    }

    fn count(&self, wanted: &Value) -> Result<usize> {
        self.matches(wanted).map(|is_equal| is_equal.map(usize::from)).sum()
    }

    fn remove(&self, wanted: &Value) -> Result<()> {
        let at = self.position_of(wanted, "remove")? as i64;
        self.replace(self.clamp(at, at + 1), &[])
    }

    fn reverse(&self) -> Result<()> {
        self.swap_bytes()?;
        self.bytes.borrow_mut().reverse();
        Ok(())
    }
}
