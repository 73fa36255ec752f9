//! Iteration.

use super::Sink;
use crate::cpu::Generator;
use crate::object::Packed;
use crate::object::mapping::Set;
use crate::object::sequence::{PositionIterator, Range};
use crate::prelude::*;

/// A Python iterator as a Rust one. Each item costs fuel, so a loop over it obeys the limits.
#[derive(Clone)]
pub struct Iter(pub Value);

impl Iterator for Iter {
    type Item = Result<Value>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<Value>> {
        if let Err(error) = budget::charge(1) {
            return Some(Err(error));
        }
        match self.0.next() {
            Ok(item) => item.map(Ok),
            Err(error) => Some(Err(error)),
        }
    }
}

impl Iter {
    /// The next item, apart from any that a generator gives straight to the sink.
    #[inline(always)]
    pub fn next_past(&mut self, mut sink: Sink) -> Option<Result<Value>> {
        match self.0.exact::<Generator>() {
            Some(generator) => {
                let refused = budget::charge(1).and_then(|()| generator.drain_into(&mut sink));
                refused.catch(&STOP_ITERATION).map(Option::flatten).transpose()
            }
            None => self.next(),
        }
    }
}

impl Value {
    #[inline]
    pub fn iter(&self) -> Result<Iter> {
        self.iterator().map(Iter)
    }

    /// Python's `iter`.
    pub fn iterator(&self) -> Result<Value> {
        if matches!(self.tag(), Tag::List | Tag::Tuple | Tag::Str | Tag::Unicode) {
            return Ok(PositionIterator::over(self));
        } else if self.is_builtin_iterator() {
            return Ok(self.clone());
        } else if let Some(range) = self.exact::<Range>() {
            return Ok(range.iterator());
        }
        match self.call_special(name!("__iter__"), &[])? {
            Some(iterator) if iterator.is_iterator() => Ok(iterator),
            Some(other) => Err(type_error!("iter() returned non-iterator of type '{}'", other.type_name())),
            None if self.is_sequence() => Ok(PositionIterator::over(self)),
            None => Err(type_error!("'{}' object is not iterable", self.type_name())),
        }
    }

    pub fn is_iterator(&self) -> bool {
        self.is_builtin_iterator() || self.class().has(name!("next"))
    }

    /// An iterator's next item, or `None` at its end.
    #[inline(always)]
    pub fn next(&self) -> Result<Option<Value>> {
        self.next_packed().unpack()
    }

    fn next_packed(&self) -> Packed {
        if let Some(iterator) = self.exact::<PositionIterator>()
            && let Some(item) = iterator.next_stored()
        {
            return Packed::value(item);
        } else if let Err(error) = budget::check_stack() {
            return Packed::error(error);
        }
        self.advance_builtin().unwrap_or_else(|| Packed::of_optional(self.next_by_calling()))
    }

    #[inline(never)]
    fn next_by_calling(&self) -> Result<Option<Value>> {
        match self.call_special(name!("next"), &[]).catch(&STOP_ITERATION)? {
            Some(None) => Err(type_error!("{} object is not an iterator", self.type_name())),
            item => Ok(item.flatten()),
        }
    }

    /// How many items it expects to give, if it says.
    pub fn expected_len(&self) -> Result<Option<usize>> {
        let len = self.builtin_len();
        if len.is_some() || self.tag() == Tag::Generator {
            return Ok(len);
        }
        for name in [name!("__len__"), name!("__length_hint__")] {
            let answer = self.call_special(name, &[]).catch(&TYPE_ERROR).catch(&ATTRIBUTE_ERROR)?.flatten().flatten();
            if let Some(len) = answer.and_then(|len| len.as_big_integer()?.try_into().ok()) {
                return Ok(Some(len));
            }
        }
        Ok(None)
    }

    /// How many values to make room for before collecting its items. Fails if there is no memory for them.
    pub fn length_hint(&self) -> Result<usize> {
        let len = self.expected_len()?.unwrap_or(0);
        budget::reserve::<Value>(len).map(|()| len)
    }

    /// All its items.
    pub fn to_vec(&self) -> Result<Vec<Value>> {
        if let Some(len) = self.builtin_len() {
            budget::reserve::<Value>(len)?;
        }
        if let Some(list) = self.exact::<List>() {
            Ok(list.to_vec())
        } else if let Some(items) = self.exact::<Tuple>() {
            Ok(items.to_vec())
        } else if let Some(dict) = self.exact::<Dict>() {
            dict.table.keys()
        } else if let Some(set) = self.exact::<Set>() {
            set.members()
        } else {
            let mut items = self.iter()?;
            let mut all = Vec::with_capacity(self.length_hint()?);
            while let Some(item) = items.next_past(Sink::Vector(&mut all)) {
                all.push(item?);
            }
            Ok(all)
        }
    }

    /// All its items as a tuple, which for a tuple costs nothing.
    pub fn to_tuple(&self) -> Result<Ref<Tuple>> {
        if let Some(list) = self.exact::<List>() {
            return budget::reserve::<Value>(list.len()).map(|()| Tuple::from_slice(&list.items()));
        }
        self.exact_ref().map_or_else(|| self.to_vec().map(Tuple::new), Ok)
    }
}
