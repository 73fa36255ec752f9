//! The module `_collections`.

mod default_dict;
mod deque;

use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.class(&default_dict::DEFAULT_DICT);
    members.class(&deque::DEQUE);
}
