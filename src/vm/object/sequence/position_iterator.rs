//! The iterator that goes through a list, a tuple, a string or any other sequence by position.
#![allow(unsafe_code, reason = "each step of a loop would otherwise count a reference to the sequence")]

use std::cell::Cell;

use super::RangeIterator;
use crate::prelude::*;

pub(super) static LIST_ITERATOR: TypeDef = TypeDef::new("listiterator", define);
static TUPLE_ITERATOR: TypeDef = TypeDef::new("tupleiterator", define);
static ITERATOR: TypeDef = TypeDef::new("iterator", define);

pub struct PositionIterator {
    /// `None` after the end.
    sequence: Field,
    next: Cell<i64>,
    definition: &'static TypeDef,
}

contents!(for PositionIterator, unsafe(Tag::PositionIterator), traces(sequence));
payload!(impl PositionIterator: ITERATOR, iterator, {
    fn class(&self) -> &Type {
        self.definition.get()
    }
});

impl PositionIterator {
    /// Asks for items 0, 1, 2 and so on until one raises `IndexError`.
    #[inline]
    pub fn over<Sequence: Into<Value>>(sequence: Sequence) -> Value {
        let sequence = sequence.into();
        let definition = Self::definition_for(sequence.tag());
        Value::new(Self { sequence: sequence.into(), next: Cell::new(0), definition })
    }

    /// Goes through what a list or a tuple holds, whatever methods its class overrides.
    pub fn over_stored(sequence: &Value) -> Value {
        let definition = Self::definition_for(sequence.unwrapped().tag());
        Value::new(Self { sequence: sequence.clone().into(), next: Cell::new(0), definition })
    }

    /// What the items are taken from.
    #[inline(always)]
    fn source<'a>(&self, sequence: &'a Value) -> &'a Value {
        if *self.definition == ITERATOR { sequence } else { sequence.unwrapped() }
    }

    /// The type of the iterator over a sequence with that tag.
    #[inline]
    pub fn definition_for(sequence: Tag) -> &'static TypeDef {
        match sequence {
            Tag::List => &LIST_ITERATOR,
            Tag::Tuple => &TUPLE_ITERATOR,
            _ => &ITERATOR,
        }
    }

    #[inline(always)]
    pub fn sequence_tag(&self) -> Tag {
        // SAFETY: the borrow ends here.
        unsafe { self.sequence.peek() }.tag()
    }

    /// The next item, if there is one that takes no work to get.
    #[inline(always)]
    pub fn next_stored(&self) -> Option<Value> {
        // SAFETY: getting a stored item writes no field.
        let item = unsafe { self.sequence.peek() }.stored_item_at(self.next.get())?;
        self.next.update(|next| next + 1);
        Some(item)
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        if let Some(item) = self.next_stored() {
            return Ok(Some(item));
        }
        let owner = self.sequence.get();
        let (sequence, index) = (self.source(&owner), self.next.get());
        let item = match sequence.tag() {
            Tag::None | Tag::List | Tag::Tuple | Tag::Str | Tag::Unicode => sequence.builtin_item_at(index),
            _ => sequence.item(&index.into()).catch(&INDEX_ERROR).catch(&STOP_ITERATION)?.flatten(),
        };
        match item {
            Some(_) => self.next.update(|next| next + 1),
            None => self.sequence.set(Value::NONE),
        }
        Ok(item)
    }
}

fn define(members: &mut Members) {
    members.iterator();
    members.method("__length_hint__", |iterator: &Value| match iterator.exact::<PositionIterator>() {
        Some(iterator) => {
            let len = iterator.source(&iterator.sequence.get()).unless_none().map_or(Ok(0), Value::len);
            len.map(|len| len.saturating_sub(iterator.next.get() as usize))
        }
        None => Ok(iterator.exact().map_or(0, RangeIterator::left)),
    });
}

/// Where machine code finds the fields of the iterator, from the start of its payload.
pub struct PositionIteratorLayout;

impl PositionIteratorLayout {
    pub const SEQUENCE: usize = std::mem::offset_of!(PositionIterator, sequence);
    pub const NEXT: usize = std::mem::offset_of!(PositionIterator, next);
    pub const DEFINITION: usize = std::mem::offset_of!(PositionIterator, definition);
}
