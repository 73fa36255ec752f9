//! The module `exceptions`.

use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.constant("__doc__", "Python's standard exception class hierarchy.");
    ALL_EXCEPTIONS.iter().for_each(|class| members.class(class));
}
