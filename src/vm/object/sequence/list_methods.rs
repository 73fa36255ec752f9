//! The methods of `list`.

use std::ops::Range;

use super::sort::{Order, sort};
use super::{PositionIterator, Reversed, Sequence, position, simple_span, span};
use crate::memory::finalizer;
use crate::object::mapping::Set;
use crate::prelude::*;
use crate::protocol::Sink;

/// How many items an iterator that gives no hint is expected to have.
const GUESSED_LENGTH: usize = 8;

pub fn define(members: &mut Members) {
    members.constructor(|_: Args| List::new(Vec::new()));
    members.method("__init__", initialize).keywords(&["sequence"]);
    super::shared::define(members);
    members.unhashable();
    members.method("__iter__", |list: This<List>| PositionIterator::over_stored(list.value));
    members.method("__reversed__", Reversed::over_list);
    members.method("__setitem__", set_item);
    members.method("__delitem__", delete_item);
    members.method("__setslice__", set_slice);
    members.method("__delslice__", |list: &List, start: i64, stop: i64| {
        splice(list, simple_span(start, stop, list.len()), Vec::new())
    });
    members.method("__iadd__", |list: This<List>, items: &Value| extend(&list, items).map(|()| list.value.clone()));
    members.method("__imul__", |list: This<List>, times: Index| {
        let items = Sequence::List(&list).repeated(times)?;
        list.prepare_for_length(items.len());
        list.replace(items);
        Ok::<_, Error>(list.value.clone())
    });
    members.method("append", List::push);
    members.method("extend", extend);
    members.method("insert", insert);
    members.method("pop", pop);
    members.method("remove", remove);
    members.method("reverse", |list: &List| budget::charge(list.len() / 4).map(|()| list.items_mut().reverse()));
    members.method("sort", sort_in_place).keywords(&["cmp", "key", "reverse"]);
}

fn initialize(list: &List, items: Option<&Value>) -> Result<()> {
    if list.len() > 0 {
        list.replace(Vec::new());
    }
    items.map_or(Ok(()), |items| extend(list, items))
}

fn is_itself(list: &List, other: &Value) -> bool {
    other.get::<List>().is_some_and(|other| std::ptr::eq(list, other))
}

fn extend(list: &List, items: &Value) -> Result<()> {
    let append = |items: Vec<Value>| {
        list.prepare_for_length(list.len() + items.len());
        list.append(items);
    };
    if is_itself(list, items) {
        append(items.unwrapped().to_vec()?);
    } else if let Some(sequence) = Sequence::exactly(items) {
        budget::reserve::<Value>(sequence.len())?;
        list.prepare_for_length(list.len() + sequence.len());
        sequence.read(|items| list.extend_from_slice(items));
    } else if items.builtin_len().is_some() || items.exact::<Set>().is_some() {
        append(items.to_vec()?);
    } else {
        // One by one, since the iterator may read the list, or fail half way.
        let mut iterator = items.iter()?;
        let expected = items.expected_len()?.unwrap_or(GUESSED_LENGTH);
        budget::reserve::<Value>(expected)?;
        list.prepare_for_length(list.len() + expected);
        list.reserve(expected);
        while let Some(item) = iterator.next_past(Sink::List(list)) {
            list.push(item?);
        }
        list.trim_places();
    }
    Ok(())
}

pub fn insert(list: &List, index: i64, item: Value) -> Result<()> {
    let after = span(index, i64::MAX, list.len());
    list.items_mut().insert(after.start, item);
    budget::charge_bytes(after.len() * size_of::<Value>())
}

/// Removes the item at a position, if there is one.
fn take(list: &List, position: usize) -> Result<Option<Value>> {
    match list.len().checked_sub(position + 1) {
        None => Ok(None),
        Some(0) => Ok(list.pop()),
        Some(_) if position == 0 => Ok(list.pop_front()),
        Some(after) => {
            budget::charge_bytes(after * size_of::<Value>()).map(|()| Some(list.items_mut().remove(position)))
        }
    }
}

fn take_at(list: &List, index: i64) -> Result<Option<Value>> {
    position(index, list.len()).map_or(Ok(None), |position| take(list, position))
}

fn pop(list: &List, index: Option<i64>) -> Result<Value> {
    let item = index.map_or_else(|| Ok(list.pop()), |index| take_at(list, index))?;
    item.ok_or_else(|| {
        INDEX_ERROR.error(if list.len() == 0 { "pop from empty list" } else { "pop index out of range" })
    })
}

fn remove(list: &List, item: &Value) -> Result<()> {
    let position = Sequence::List(list).find(item, 0..usize::MAX)?;
    take(list, position.ok_or_else(|| value_error!("list.remove(x): x not in list"))?).map(drop)
}

fn assigned_items(list: &List, items: &Value, complaint: &str) -> Result<Vec<Value>> {
    if is_itself(list, items) || items.builtin_len().is_some() {
        return if items.holds::<List>() { items.unwrapped() } else { items }.to_vec();
    }
    items.iterator().catch(&TYPE_ERROR)?.ok_or_else(|| TYPE_ERROR.error(complaint))?.to_vec()
}

fn splice(list: &List, range: Range<usize>, mut items: Vec<Value>) -> Result<()> {
    if range.len() == items.len() {
        list.items_mut()[range].swap_with_slice(&mut items);
        return Ok(());
    }
    list.prepare_for_length(list.len() - range.len() + items.len());
    let mut own = list.items_mut();
    let moved = own.len() - range.start;
    if items.is_empty() {
        drop(own.drain(range))
    } else {
        drop(own.splice(range, items))
    }
    if own.len() < own.capacity() / 8 {
        let room = own.len() * 2 + 8;
        own.shrink_to(room);
    }
    budget::charge_bytes(moved * size_of::<Value>())
}

/// Negative bounds have been counted from the end already.
pub fn set_slice(list: &List, start: i64, stop: i64, items: &Value) -> Result<()> {
    let span = simple_span(start, stop, list.len());
    if let Some(source) = items.exact::<List>().filter(|source| source.len() == span.len() && !is_itself(list, items)) {
        list.items_mut()[span].clone_from_slice(&source.items());
        return budget::charge_bytes(source.len() * size_of::<Value>());
    }
    let items = assigned_items(list, items, "can only assign an iterable")?;
    splice(list, simple_span(start, stop, list.len()), items)
}

fn out_of_range() -> Error {
    index_error!("list assignment index out of range")
}

fn set_item(list: &List, key: &Value, value: &Value) -> Result<()> {
    let Some(slice) = key.exact::<Slice>() else {
        return list.swap_at(Sequence::List(list).index_in(key)?, value.clone()).map(drop).map_err(|_| out_of_range());
    };
    let bounds = slice.bounds()?;
    let is_extended = bounds.select(0).step != 1;
    let complaint = if is_extended { "must assign iterable to extended slice" } else { "can only assign an iterable" };
    let items = assigned_items(list, value, complaint)?;
    let selection = bounds.select(list.len());
    if let Some(range) = selection.contiguous() {
        return splice(list, range, items);
    } else if items.len() != selection.len {
        let (given, wanted) = (items.len(), selection.len);
        return Err(value_error!("attempt to assign sequence of size {given} to extended slice of size {wanted}"));
    }
    let mut own = list.items_mut();
    selection.positions().zip(items).for_each(|(position, item)| own[position] = item);
    Ok(())
}

fn delete_item(list: &List, key: &Value) -> Result<()> {
    let Some(slice) = key.exact::<Slice>() else {
        return take_at(list, Sequence::List(list).index_in(key)?)?.map(drop).ok_or_else(out_of_range);
    };
    let selection = slice.bounds()?.select(list.len());
    if let Some(range) = selection.contiguous() {
        return splice(list, range, Vec::new());
    }
    budget::charge(list.len())?;
    let mut own = list.items_mut();
    selection.positions().for_each(|position| own[position] = Value::UNBOUND);
    own.retain(|item| !item.is_unbound());
    Ok(())
}

/// The list looks empty meanwhile, so that the comparisons cannot disturb the items.
fn sort_in_place(list: &List, cmp: Option<&Value>, key: Option<&Value>, reverse: Option<i32>) -> Result<()> {
    let mut items = list.replace(Vec::new());
    let outcome = sort(&mut items, Order::new(cmp, key, reverse));
    // The keys have died, and what their finalizers do to the list counts as done during the sort.
    if crate::memory::safepoint::is_requested() {
        finalizer::run_pending();
    }
    let was_changed = list.replace(items).capacity() != 0;
    if outcome.is_ok() && was_changed { Err(value_error!("list modified during sort")) } else { outcome }
}
