//! What native loops do with a generator's items, as far as that can be done while the generator runs on.
//!
//! `sum(x * x for x in row)` would otherwise suspend and resume a frame for each item.

use super::{BinaryOp, Comparison};
use crate::cpu::operations::compare::Test;
use crate::object::mapping::Set;
use crate::prelude::*;

/// No variant runs Python code or frees an object.
pub enum Sink<'a> {
    Vector(&'a mut Vec<Value>),
    List(&'a List),
    Set(&'a Set),
    Sum(&'a mut Value),
    /// Passes over the items of that truth.
    Skip(bool),
    /// The first number that no other has beaten.
    Best(&'a mut Value, Comparison),
}

impl Sink<'_> {
    /// Does with the item what the loop would, or else nothing, and says which.
    #[inline]
    pub(crate) fn take(&mut self, item: &Value) -> bool {
        match self {
            Self::Vector(items) => items.push(item.clone()),
            Self::List(list) => list.push(item.clone()),
            Self::Set(set) if set.table.insert_without_calls(item, ()).is_some() => {}
            Self::Sum(total) if let Some(sum) = total.machine_binary(BinaryOp::Add, item) => **total = sum,
            Self::Skip(truth) if item.as_bool() == Some(*truth) => {}
            Self::Best(best, beats) if let Some(wins) = Test::Rich(*beats).on_numbers(item, best) => {
                if wins {
                    **best = item.clone();
                }
            }
            _ => return false,
        }
        budget::charge_later(1);
        true
    }
}
