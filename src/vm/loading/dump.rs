//! Hands the host each layer of code that a program makes, so that a packed file unwraps itself.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashSet;

use super::constants;
use crate::cpu;
use crate::cpu::version;
use crate::host::Request;
use crate::import::finder::EMBEDDED;
use crate::limits::{MAX_DUMPED_FILES, MAX_DUMPED_SIZE};
use crate::output::printing::write_error;
use crate::prelude::*;
use crate::run::hooks::Source;
use crate::run::{advice, report, settings};
use bytecode::{self, Header, Object, Pyc, PycError, Target, Version};

/// The most characters of `co_name` in a file's name.
const LABEL_LEN: usize = 40;

#[derive(Default)]
struct Dumped {
    hasher: std::hash::RandomState,
    digests: HashSet<u64>,
    size: usize,
    has_given_up: bool,
}

/// The end of a file's name, and its contents.
type File = (String, Vec<u8>);

/// What an embedded module makes for its own use is no layer of the program.
fn is_wanted() -> bool {
    settings().run.dumps_code && !cpu::current_code().is_some_and(|maker| maker.filename.starts_with(EMBEDDED))
}

/// Saves code that was built, or compiled from a tree. `origin` is one word.
pub(crate) fn save_new(code: &Ref<Code>, origin: &str) -> Result<()> {
    report::note_code(code);
    if is_wanted() {
        save(pyc_of_value(code, origin)?);
    }
    Ok(())
}

/// Saves a source that the program has compiled, and its code unless that failed.
pub(crate) fn save_compiled(source: Source, code: Option<&Ref<Code>>) -> Result<()> {
    if let Some(code) = code {
        report::note_code(code);
    }
    if is_wanted() {
        let pyc = code.map(|code| pyc_of_value(code, "compiled")).transpose()?.flatten();
        save([("source.py".to_owned(), source.text.to_vec())].into_iter().chain(pyc));
    }
    Ok(())
}

/// Saves each outermost code object in unmarshalled data.
pub fn save_all_in(object: &Object, origin: &str) -> Result<()> {
    match object {
        _ if !settings().run.dumps_code => {}
        Object::Code(code) => save(pyc_of(&code.name, Some(code.clone()), version::of_data(), origin)),
        _ => object.children().try_for_each(|child| budget::charge(1).and_then(|()| save_all_in(child, origin)))?,
    }
    Ok(())
}

/// If data that could not be unmarshalled is code of another version, says so and saves it.
pub fn save_other_version(data: &[u8]) {
    /// Each version is tried, and each try may build the whole object.
    const COST_PER_BYTE: usize = 64;
    // From 3.4 on the top bit of a type code may be set.
    let is_code = data.first().is_some_and(|code| code & 0x7f == b'c');
    if !is_code || budget::reserve::<[u8; COST_PER_BYTE]>(data.len()).is_err() {
        return;
    }
    let versions = match Pyc::read(data, &Target::default()) {
        Ok(pyc) if pyc.version != version::of_data() => vec![pyc.version],
        Err(PycError::UnknownVersion(fitting)) if !fitting.is_empty() => fitting,
        _ => return,
    };
    let names = versions.iter().map(|version| version.name()).collect::<Vec<_>>().join(" or ");
    let running = if let [version] = versions[..] { advice(version) } else { String::new() };
    let keeping = if settings().run.dumps_code { "" } else { "; --dump-code saves it" };
    report::hint(format!("what marshal could not load is bytecode of Python {names}{running}{keeping}"));
    match versions[..] {
        _ if !settings().run.dumps_code => {}
        [version] => {
            let pyc = [&Header::new(version).to_bytes(version)[..], data].concat();
            save([(format!("unmarshalled-python{names}.pyc"), pyc)]);
        }
        // A header would have to name one version.
        _ => save([("unmarshalled-without-header.pyc".to_owned(), data.to_vec())]),
    }
}

fn pyc_of_value(code: &Code, origin: &str) -> Result<Option<File>> {
    Ok(pyc_of(&code.name, constants::store_code(code, 0).catch(&VALUE_ERROR)?.map(Arc::new), code.version(), origin))
}

/// The file holds the code objects inside this one too.
fn pyc_of(name: &[u8], code: Option<Arc<bytecode::Code>>, version: Version, origin: &str) -> Option<File> {
    let label = format!("{origin}-{}.pyc", label(name));
    let pyc = code.and_then(|code| Pyc::new(code, version).to_bytes().ok());
    if pyc.is_none() {
        warn(&label, "it has a constant that a .pyc file cannot hold");
    }
    pyc.map(|pyc| (label, pyc))
}

fn warn(label: &str, problem: &str) {
    write_error(format!("warning: {label} was not saved: {problem}\n").as_bytes());
}

/// Saves the files of one layer, but none whose contents have been saved before.
fn save(files: impl IntoIterator<Item = File>) {
    let dumped = state::<RefCell<Dumped>>();
    let files: Vec<File> = files.into_iter().filter(|(_, contents)| dumped.borrow_mut().admit(contents)).collect();
    let layer: Vec<(&str, &[u8])> = files.iter().map(|(name, contents)| (&name[..], &contents[..])).collect();
    let Some(&(label, _)) = layer.first() else { return };
    if dumped.borrow().has_given_up {
        return warn(label, &format!("--dump-code stops at {MAX_DUMPED_FILES} files or {} MiB", MAX_DUMPED_SIZE >> 20));
    }
    match Request::SaveCode(&layer).probe() {
        Ok(paths) => report::update(|report| report.saved.extend(paths.names())),
        Err(fault) => warn(label, &fault.message()),
    }
}

impl Dumped {
    /// Counts contents that are new. Those that first pass a limit are still admitted, to be warned of.
    fn admit(&mut self, contents: &[u8]) -> bool {
        if self.has_given_up || !self.digests.insert(self.hasher.hash_one(contents)) {
            return false;
        }
        self.size += contents.len();
        self.has_given_up = self.digests.len() > MAX_DUMPED_FILES || self.size > MAX_DUMPED_SIZE;
        true
    }
}

/// Only letters, digits and underscores of an untrusted name get into a path.
fn label(name: &[u8]) -> String {
    let kept = name.iter().filter(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').take(LABEL_LEN);
    let label: String = kept.map(|&byte| char::from(byte)).collect();
    if label.is_empty() { "code".into() } else { label }
}
