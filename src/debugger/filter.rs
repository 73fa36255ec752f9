//! Choosing code objects by name or by file.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use bytecode::diagnostic::nearest;
use bytecode::literal::printable;
use vm::inspect::CodeView;

/// How many names are kept to suggest one from.
const MOST_CANDIDATES: usize = 1000;

/// Names of code objects and of files. Without any, it lets all code through.
#[derive(Clone, Debug, Default)]
pub struct Filter(pub Vec<String>);

/// A filter at work, which knows the names that have matched nothing so far.
pub(super) struct Matcher {
    names: Vec<String>,
    unmatched: Vec<String>,
    /// The names of the code that has run.
    candidates: BTreeSet<String>,
    /// The last code that it was asked about, and the answer.
    last: Option<(Arc<CodeView>, bool)>,
}

impl Matcher {
    pub fn new(Filter(names): Filter) -> Self {
        Self { unmatched: names.clone(), names, candidates: BTreeSet::new(), last: None }
    }

    pub fn admits(&mut self, code: &Arc<CodeView>) -> bool {
        match &self.last {
            _ if self.names.is_empty() => true,
            Some((last, answer)) if Arc::ptr_eq(last, code) => *answer,
            _ => {
                let matches = |name: &String| {
                    is_named(code, name) || ends_in(&code.fields.filename, name) || ends_in(code.file(), name)
                };
                self.unmatched.retain(|name| !matches(name));
                if !self.unmatched.is_empty() && self.candidates.len() < MOST_CANDIDATES {
                    self.candidates.insert(code.name.clone());
                }
                let is_admitted = self.names.iter().any(matches);
                self.last = Some((code.clone(), is_admitted));
                is_admitted
            }
        }
    }

    pub fn warn_of_unmatched(&self, out: &mut dyn Write) -> io::Result<()> {
        for name in &self.unmatched {
            let suggestion = likely_meant(name, self.candidates.iter().map(String::as_str));
            let advice = suggestion.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
            let name = printable(name.as_bytes());
            writeln!(out, "warning: --only {name} matched nothing: no code of that name or file ran{advice}")?;
        }
        Ok(())
    }
}

/// Whether that is the code's name as it is shown, or a path to it such as `Class.method`.
pub(super) fn is_named(code: &CodeView, name: &str) -> bool {
    code.name == name || disassembler::names_path(name, &code.path)
}

/// The name of a code object that someone who wrote `name` may have meant, perhaps with the wrong class.
pub(super) fn likely_meant<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let method = name.rsplit_once('.').map(|(_, method)| method);
    known.clone().find(|&candidate| Some(candidate) == method).or_else(|| nearest(name, known))
}

/// Whether a file's name is that path, or ends in it.
pub(super) fn ends_in(file: &[u8], path: &str) -> bool {
    file.strip_suffix(path.as_bytes()).is_some_and(|rest| matches!(rest.last(), None | Some(b'/' | b'\\')))
}

/// A file's name without its folders.
pub(super) fn base_name(file: &[u8]) -> &[u8] {
    file.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(file)
}
