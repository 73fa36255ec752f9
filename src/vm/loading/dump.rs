//! Hands the host each code object that a program makes, so that a packed file unwraps itself.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashSet;

use super::constants;
use crate::cpu;
use crate::host::Request;
use crate::import::finder::EMBEDDED;
use crate::limits::MAX_DUMPED_FILES;
use crate::limits::MAX_DUMPED_SIZE;
use crate::output::printing::write_error;
use crate::prelude::*;
use crate::run::settings;
use bytecode::{self, Object, Pyc, Version};

/// The most characters of `co_name` in a file's name.
const LABEL_LEN: usize = 40;

#[derive(Default)]
struct Dumped {
    hasher: std::hash::RandomState,
    digests: HashSet<u64>,
    size: usize,
    has_given_up: bool,
}

/// Saves code that was compiled or built, unless an embedded module made it for its own use. `origin` is one word.
pub fn save_new(code: &Code, origin: &str) -> Result<()> {
    if settings().run.dumps_code && !cpu::current_code().is_some_and(|maker| maker.filename.starts_with(EMBEDDED)) {
        save(&code.name, constants::store_code(code, 0).catch(&VALUE_ERROR)?.map(Arc::new), origin);
    }
    Ok(())
}

/// Saves each outermost code object in unmarshalled data.
pub fn save_all_in(object: &Object, origin: &str) -> Result<()> {
    match object {
        _ if !settings().run.dumps_code => {}
        Object::Code(code) => save(&code.name, Some(code.clone()), origin),
        _ => object.children().try_for_each(|child| budget::charge(1).and_then(|()| save_all_in(child, origin)))?,
    }
    Ok(())
}

/// The file holds the code objects inside this one too. The same code is saved only once.
fn save(name: &[u8], code: Option<Arc<bytecode::Code>>, origin: &str) {
    let label = format!("{origin}-{}", label(name));
    let problem = match code.and_then(|code| Pyc::new(code, Version::V2_7).to_bytes().ok()) {
        Some(pyc) => hand_over(&label, &pyc).err(),
        None => Some("it has a constant that a .pyc file cannot hold".to_owned()),
    };
    problem.inspect(|problem| write_error(format!("warning: {label} was not saved: {problem}\n").as_bytes()));
}

fn hand_over(label: &str, pyc: &[u8]) -> Result<(), String> {
    let dumped = state::<RefCell<Dumped>>();
    let dumped = &mut *dumped.borrow_mut();
    if dumped.has_given_up || !dumped.digests.insert(dumped.hasher.hash_one(pyc)) {
        return Ok(());
    }
    dumped.size += pyc.len();
    dumped.has_given_up = dumped.digests.len() > MAX_DUMPED_FILES || dumped.size > MAX_DUMPED_SIZE;
    if dumped.has_given_up {
        return Err(format!("--dump-code stops at {MAX_DUMPED_FILES} files or {} MiB", MAX_DUMPED_SIZE >> 20));
    }
    Request::SaveCode(label, pyc).attempt().map(drop).map_err(|fault| fault.message())
}

/// Only letters, digits and underscores of an untrusted name get into a path.
fn label(name: &[u8]) -> String {
    let kept = name.iter().filter(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').take(LABEL_LEN);
    Some(kept.map(|&byte| char::from(byte)).collect::<String>())
        .filter(|label| !label.is_empty())
        .unwrap_or("code".into())
}
