//! `dict`, `set` and `frozenset`, over one hash table.

mod dict;
mod dict_methods;
mod entry;
mod iterators;
mod set;
mod set_methods;
mod table;
mod views;

pub use dict::{DICT, Dict};
pub use dict_methods::{repr as dict_repr, update as update_dict};
pub use entry::{Entry, Part, Stored};
pub use set::{FROZENSET, SET, Set};
pub(crate) use set_methods::{compare as compare_sets, operate as operate_on_sets};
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

/// Compares two sets of any kind, given a test of whether one lies inside another.
#[inline]
fn compare_as_sets<T>(
    [left, right]: [&T; 2],
    [left_len, right_len]: [usize; 2],
    comparison: Comparison,
    is_inside: impl Fn(&T, &T) -> Result<bool>,
) -> Result<Value> {
    let truth = match comparison {
        Comparison::NotEqual => left_len != right_len || !is_inside(left, right)?,
        _ if !comparison.apply(&left_len, &right_len) => false,
        Comparison::Greater | Comparison::GreaterOrEqual => is_inside(right, left)?,
        _ => is_inside(left, right)?,
    };
    Ok(truth.into())
}
