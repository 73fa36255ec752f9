//! Which missing modules get a stub.

use std::cell::RefCell;

use hashbrown::HashSet;

use super::finder::{self, EMBEDDED, Found};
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
    let Some(globals) = cpu::current_globals() else { return false };
    let text = |name| globals.get_name(name).and_then(|text| text.get_ref::<Str>());
    let Some((module, file)) = text(name!("__name__")).zip(text(name!("__file__"))) else { return false };
    let holds_library = |folder: &[u8]| {
        let has = |name: &[u8]| finder::status(&[folder, name].concat()).is_some();
        file.starts_with(folder) && (has(b"/os.py") || has(b"/os.pyc") || has(b"/os.pyo"))
    };
    let import_path = &settings().run.import_path;
    // A container has the library and the program side by side.
    let may_be_library = globals.get_name(name!("__loader__")).is_some()
        || import_path.iter().any(|folder| holds_library(folder.as_os_str().as_encoded_bytes()));
    let package = module.split(|&byte| byte == b'.').next().unwrap_or_default();
    file.starts_with(EMBEDDED) || (may_be_library && super::hint::is_standard(package))
}
