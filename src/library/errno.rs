//! The module `errno`.

use vm::guest::errno::ALL;
use vm::prelude::*;

pub fn define(members: &mut Members) {
    let codes = Dict::new();
    for &(number, names, _) in ALL {
        for &name in names {
            members.constant(name, number);
            codes.set(number.into(), name.into()).unwrap_or_default();
        }
    }
    members.constant("errorcode", codes);
}
