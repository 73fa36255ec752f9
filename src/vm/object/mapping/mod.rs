//! `dict`, `set` and `frozenset`, over one hash table.

mod dict;
mod dict_methods;
mod set;
mod table;

pub use dict::{DICT, Dict};
pub use set::Set;
pub use table::{Entry, Table};
