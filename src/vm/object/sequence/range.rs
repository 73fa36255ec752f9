//! `xrange` and its iterator.

use std::cell::Cell;

use super::position_iterator::LIST_ITERATOR;
use crate::prelude::*;

static RANGE_ITERATOR: TypeDef = TypeDef::new("rangeiterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &RangeIterator| iterator.left.get() as i64);
});

pub struct RangeIterator {
    next: Cell<i64>,
    step: i64,
    left: Cell<u64>,
    /// Whether it stands for the iterator over a list from `range`, which was never made.
    passes_for_list: bool,
}

contents!(for RangeIterator, unsafe(Tag::RangeIterator));
payload!(impl RangeIterator: RANGE_ITERATOR, iterator, {
    fn class(&self) -> &Type {
        if self.passes_for_list { &LIST_ITERATOR } else { &RANGE_ITERATOR }.get()
    }
});

impl RangeIterator {
    #[inline]
    pub fn over(start: i64, step: i64, len: u64) -> Value {
        Value::new(Self { next: Cell::new(start), step, left: Cell::new(len), passes_for_list: false })
    }

    pub(super) fn left(&self) -> usize {
        semantics::count(self.left.get() as i64)
    }

    #[inline(always)]
    pub fn next_number(&self) -> Option<i64> {
        self.left.set(self.left.get().checked_sub(1)?);
        Some(self.next.replace(self.next.get().wrapping_add(self.step)))
    }

    fn advance(&self) -> Result<Option<Value>> {
        Ok(self.next_number().map(Value::int))
    }
}

pub static XRANGE: TypeDef = TypeDef::new("xrange", define).positional();

/// Evenly spaced ints.
#[derive(Clone, Copy)]
pub struct Range {
    start: i64,
    step: i64,
    pub len: u64,
}

payload!(Range: XRANGE);

impl Range {
    pub fn repr(&self) -> String {
        match self.arguments() {
            (0, stop, 1) => format!("xrange({stop})"),
            (start, stop, 1) => format!("xrange({start}, {stop})"),
            (start, stop, step) => format!("xrange({start}, {stop}, {step})"),
        }
    }

    /// `step` is not 0.
    #[inline]
    pub fn new(start: i64, stop: i64, step: i64) -> Self {
        let is_empty = if step > 0 { stop <= start } else { stop >= start };
        let len = if is_empty { 0 } else { stop.abs_diff(start).div_ceil(step.unsigned_abs()) };
        Self { start, step, len }
    }

    fn from_arguments(arguments: &[Value]) -> Result<Self> {
        let range = match arguments {
            [stop] => Self::new(0, stop.to_i64()?, 1),
            [start, stop] => Self::new(start.to_i64()?, stop.to_i64()?, 1),
            [start, stop, step] => match (start.to_i64()?, stop.to_i64()?, step.to_i64()?) {
                (_, _, 0) => return Err(value_error!("xrange() arg 3 must not be zero")),
                (start, stop, step) => Self::new(start, stop, step),
            },
            _ => return Err(type_error!("xrange() requires 1-3 int arguments")),
        };
        if range.len > i64::MAX as u64 { Err(overflow_error!("xrange() result has too many items")) } else { Ok(range) }
    }

    #[inline]
    pub fn at(self, position: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }

    /// A negative index counts from the end.
    #[inline]
    pub fn item(&self, index: i64) -> Option<i64> {
        let position = u64::try_from(if index < 0 { index + self.len as i64 } else { index }).ok()?;
        (position < self.len).then(|| self.at(position))
    }

    #[inline]
    pub fn iterator(&self) -> Value {
        RangeIterator::over(self.start, self.step, self.len)
    }

    /// What a loop gets from `xrange`, or from `range` without the list and for the same fuel. `None` if that fails.
    #[inline]
    pub fn loop_iterator(start: i64, stop: i64, step: i64, is_list: bool) -> Option<Value> {
        let range = (step != 0).then(|| Self::new(start, stop, step))?;
        if is_list { range.list_iterator() } else { i64::try_from(range.len).ok().map(|_| range.iterator()) }
    }

    #[inline]
    fn list_iterator(&self) -> Option<Value> {
        if self.len > (budget::memory_limit() / size_of::<Value>()) as u64 {
            return None;
        }
        budget::charge_bytes_later(self.len as usize * size_of::<Value>());
        let (next, left) = (Cell::new(self.start), Cell::new(self.len));
        Some(Value::new(RangeIterator { next, step: self.step, left, passes_for_list: true }))
    }

    /// The start, stop and step that make it.
    fn arguments(self) -> (i64, i64, i64) {
        let stop = self.len.checked_sub(1).map_or(self.start, |last| self.at(last).saturating_add(self.step));
        (self.start, stop, self.step)
    }
}

fn define(members: &mut Members) {
    members.constructor(|arguments: &[Value]| Range::from_arguments(arguments).map(Value::new));
    members.method("__len__", |range: &Range| range.len as i64);
    members.method("__getitem__", |range: &Range, key: &Value| {
        range.item(super::plain_index(key)?).ok_or_else(|| index_error!("xrange object index out of range"))
    });
    members.method("__iter__", Range::iterator);
    members.method("__reversed__", |range: &Range| {
        RangeIterator::over(range.at(range.len.wrapping_sub(1)), range.step.wrapping_neg(), range.len)
    });
    members.method("__reduce__", |range: &Range, _: &[Value]| (XRANGE.value(), range.arguments()));
    members.method("__repr__", Range::repr);
}

/// Where machine code finds the fields of the iterator, from the start of its payload.
pub struct RangeIteratorLayout;

impl RangeIteratorLayout {
    pub const NEXT: usize = std::mem::offset_of!(RangeIterator, next);
    pub const STEP: usize = std::mem::offset_of!(RangeIterator, step);
    pub const LEFT: usize = std::mem::offset_of!(RangeIterator, left);
}
