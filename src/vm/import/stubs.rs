//! Which missing modules get a stub.

use std::cell::RefCell;

use hashbrown::HashSet;

use super::finder::Found;
use super::is_standard_module;
use crate::cpu;
use crate::prelude::*;
use crate::run::{report, settings};

/// The names of the stubs so far. Any module inside one is a stub too.
#[derive(Default)]
struct Stubbed(RefCell<HashSet<Vec<u8>>>);

/// What to import, given what the search found. A stub that is named goes before an embedded module.
pub fn choose(name: &Str, found: Option<Found>) -> Option<Found> {
    let stubs = &settings().run.stubs;
    if stubs.is_empty() {
        return found;
    }
    let is_named = stubs.iter().any(|stub| *stub.as_bytes() == **name);
    let is_stubbed = match found {
        None => is_named || stubs.iter().any(|stub| covers(stub, name)) || is_inside_stub(name),
        Some(Found::Embedded(_)) => is_named,
        Some(_) => false,
    };
    if is_stubbed {
        state::<Stubbed>().0.borrow_mut().insert(name.to_vec());
        return Some(Found::Stub);
    }
    if is_named {
        report::hint(format!("--stub {name} had no effect, since that module is not missing"));
    }
    found
}

/// A stub's package is needed as well, and `*` stands for any module at the top that the program wants.
fn covers(stub: &str, name: &[u8]) -> bool {
    match stub {
        "*" => !name.contains(&b'.') && !is_library_importing(),
        _ => stub.as_bytes().strip_prefix(name).is_some_and(|rest| rest.starts_with(b".")),
    }
}

fn is_inside_stub(name: &[u8]) -> bool {
    memchr::memrchr(b'.', name).is_some_and(|dot| state::<Stubbed>().0.borrow().contains(&name[..dot]))
}

/// The standard library tries modules of other systems, such as `nt`, and must find them missing.
fn is_library_importing() -> bool {
    cpu::current_globals().is_some_and(|globals| is_standard_module(&globals))
}
