//! The module `_collections`.

mod default_dict;
mod deque;
mod deque_iterator;

use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.class(&default_dict::DEFAULT_DICT);
    members.class(&deque::DEQUE);
}
