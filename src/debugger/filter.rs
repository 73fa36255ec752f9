//! Choosing code objects by name or by file.

use vm::inspect::CodeView;

/// Names of code objects and of files. Without any, it lets all code through.
#[derive(Clone, Debug, Default)]
pub struct Filter(pub Vec<String>);

impl Filter {
    pub(super) fn admits(&self, code: &CodeView) -> bool {
        self.0.is_empty() || self.0.iter().any(|name| *name == code.name || is_in_file(code, name))
    }
}

/// Whether `co_filename` is that path, or ends in it.
pub(super) fn is_in_file(code: &CodeView, path: &str) -> bool {
    code.fields.filename.strip_suffix(path.as_bytes()).is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"))
}
