//! The modules that an embedder registers with a run. The VM itself has only `sys` and `__builtin__`.

use crate::prelude::*;

/// Fills a native module on its first import.
pub type Define = fn(&mut Members);

/// Modules that need no file.
#[derive(Clone, Copy, Debug)]
pub struct Library {
    /// Those written in Rust, by name. They are found before any file.
    pub native: &'static [(&'static str, Define)],
    /// Finds one written in Python by its dotted name. It is asked once no file has been found.
    pub find_embedded: fn(&str) -> Option<EmbeddedModule>,
    /// The embedded modules that go before any file.
    pub preferred: &'static [&'static str],
    /// What `sys.path_hooks` starts with.
    pub path_hooks: fn() -> Vec<Value>,
    /// Makes the stub with that name, and puts it in `sys.modules`.
    pub import_stub: fn(&Str) -> Result<Value>,
    /// The code point for `\N{name}` in the codec `unicode_escape`. As in CPython, the names come with `unicodedata`.
    pub character_named: fn(&str) -> Option<u32>,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            native: &[],
            find_embedded: |_| None,
            preferred: &[],
            path_hooks: Vec::new,
            import_stub: |name| Err(super::no_module(name)),
            character_named: |_| None,
        }
    }
}

/// The source of a module that is part of the binary.
#[derive(Clone, Copy)]
pub struct EmbeddedModule {
    pub source: &'static str,
    /// Shown in tracebacks and as `__file__`. It names no file of the host.
    pub path: &'static str,
    pub is_package: bool,
}
