//! `xrange` and its iterator.

use std::cell::Cell;

use crate::vm::prelude::*;

static RANGE_ITERATOR: TypeDef = TypeDef::new("rangeiterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &RangeIterator| iterator.left.get());
});

pub struct RangeIterator {
    next: Cell<i64>,
    step: i64,
    left: Cell<usize>,
}

payload!(RangeIterator: RANGE_ITERATOR, iterator, { const TAG: Tag = Tag::RangeIterator; });

impl RangeIterator {
    #[inline]
    pub fn over(start: i64, step: i64, len: usize) -> Value {
        Value::new(Self { next: Cell::new(start), step, left: Cell::new(len) })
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
