//! The items of any iterable, for native loops that use them up at once.

use super::Sequence;
use crate::prelude::*;
use crate::protocol::Iter;
use crate::protocol::Sink;

/// A list or a tuple needs no iterator object, so the position can stay in a register.
pub enum Items<'a> {
    Stored(Sequence<'a>, usize),
    Computed(Iter),
}

impl Value {
    /// Like [`iter`](Self::iter), and faster. Ask for no item after the end: a list may have grown.
    #[inline(always)]
    pub fn walk(&self) -> Result<Items<'_>> {
        match Sequence::exactly(self) {
            Some(sequence) => Ok(Items::Stored(sequence, 0)),
            None => Ok(Items::Computed(self.iter()?)),
        }
    }
}

impl Items<'_> {
    /// Like [`Iter::next_past`].
    #[inline(always)]
    pub fn next_past(&mut self, sink: Sink) -> Option<Result<Value>> {
        match self {
            Self::Computed(iterator) => iterator.next_past(sink),
            Self::Stored(..) => self.next(),
        }
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Value>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<Value>> {
        match self {
            Self::Computed(iterator) => iterator.next(),
            Self::Stored(sequence, position) => {
                if let Err(error) = budget::charge(1) {
                    return Some(Err(error));
                }
                let item = sequence.get(*position)?;
                *position += 1;
                Some(Ok(item))
            }
        }
    }
}
