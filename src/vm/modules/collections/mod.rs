//! The module `_collections`.

mod default_dict;
mod deque;

pub use self::deque::Deque;
use crate::vm::prelude::*;

pub fn define(members: &mut Members) {
    members.class(&default_dict::DEFAULT_DICT);
    members.class(&deque::DEQUE);
}
