//! `dict`, `set` and `frozenset`, over one hash table.

mod dict;
mod dict_methods;
mod entry;
mod iterators;
mod set;
mod set_methods;
mod slots;
mod table;
mod views;

pub use dict::{DICT, Dict};
pub use dict_methods::{repr as dict_repr, update as update_dict};
pub use entry::{Entry, Part, Stored};
pub use set::{FROZENSET, SET, Set};
pub use table::{Table, TableLayout};

use crate::prelude::*;

/// Whether `test` holds for every item.
fn all<T>(items: impl Iterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    for item in items {
        budget::charge(1)?;
        if !test(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Compares two sets of any kind, given their sizes and a test of whether the first lies inside the second.
fn compare_as_sets<T: Copy>(
    [left, right]: [(T, usize); 2],
    comparison: Comparison,
    is_inside: fn(T, T) -> Result<bool>,
) -> Result<Value> {
    let truth = match comparison {
        Comparison::NotEqual => left.1 != right.1 || !is_inside(left.0, right.0)?,
        _ if !comparison.apply(&left.1, &right.1) => false,
        Comparison::Greater | Comparison::GreaterOrEqual => is_inside(right.0, left.0)?,
        _ => is_inside(left.0, right.0)?,
    };
    Ok(truth.into())
}
