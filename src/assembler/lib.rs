//! `.pyasm` text to `.pyc` bytes. `docs/language.md` describes the text.
//!
//! `read` parses the lines into a `syntax::Program`, to which `infer` and `definitions` add what the text leaves
//! out. `link` takes its code objects innermost first, and for each has `tables` find the indexes, `encode` lay out the
//! bytes and `fields` work out the rest. `findings`, `lints` and `hidden` then check the result.

mod decode;
mod definitions;
mod encode;
mod fields;
mod findings;
mod handlers;
mod hidden;
mod infer;
pub mod limits;
mod link;
mod lints;
mod read;
mod source_map;
mod syntax;
mod table;
mod tables;
mod variables;

use nom::Offset;

pub use self::source_map::{SourceMap, source_maps};
use crate::decode::decode;
use crate::limits::MAX_DIAGNOSTICS;
use bytecode::diagnostic::{Diagnostic, Report, Span};
use bytecode::{Op, Target};

/// What a text assembled to.
#[derive(Debug, Clone)]
pub struct Assembly {
    /// The `.pyc` file.
    pub bytes: Vec<u8>,
    /// What was odd about the text, if anything was.
    pub warnings: Option<Report>,
}

/// Assembles a text, and verifies the result. `name` stands for the file in messages, and has no effect on the bytes.
///
/// ```
/// use pyasm::bytecode::Target;
///
/// let text = ".consts 7, 5\n LOAD_CONST 0\n LOAD_CONST 1\n BINARY_ADD\n RETURN_VALUE";
/// let pyc = pyasm::assemble(text, "add.pyasm", &Target::default())?.bytes;
/// assert_eq!(pyc[30..38], [0x64, 0, 0, 0x64, 1, 0, 0x17, 0x53]);
///
/// let report = pyasm::assemble("BINARY_AD", "typo.pyasm", &Target::default()).unwrap_err();
/// assert!(report.to_string().contains("did you mean `BINARY_ADD`?"));
/// # Ok::<(), pyasm::diagnostic::Report>(())
/// ```
pub fn assemble(text: impl AsRef<[u8]>, name: &str, target: &Target) -> Result<Assembly, Report> {
    let (source, not_text) = decode(text.as_ref());
    if let Some(error) = not_text {
        return Err(Report::new(name, &source, [error]));
    }
    let mut log = Log { source: &source, diagnostics: Vec::new(), maps: None };
    let bytes = read::program(&mut log, target).and_then(|program| link::pyc(&program, &mut log));
    let has_errors = log.has_errors();
    let report = (!log.diagnostics.is_empty()).then(|| Report::new(name, &source, log.diagnostics));
    match (bytes, report) {
        (Some(bytes), warnings) if !has_errors => Ok(Assembly { bytes, warnings }),
        (_, report) => Err(report.expect("whatever gives up logs an error first")),
    }
}

/// Whether a text of unknown kind is meant as assembly: some line's first word is a mnemonic, and is not assigned to.
pub fn is_assembly(text: &[u8]) -> bool {
    read::lines(&decode(text).0).any(|line| {
        let mut words = line.split_whitespace().skip_while(|word| !word.starts_with(char::is_alphabetic));
        let is_statement = !line.trim_start().starts_with('#');
        // `call`, `copy` and `send` also open sentences.
        let is_mnemonic =
            |word: &str| !Op::named(word).is_empty() && (word.contains('_') || !word.contains(char::is_lowercase));
        is_statement && words.next().is_some_and(is_mnemonic) && words.next() != Some("=")
    })
}

/// The diagnostics so far. Throughout the assembler, a slice of the source stands for its own span.
struct Log<'s> {
    source: &'s str,
    diagnostics: Vec<Diagnostic>,
    /// Collected only for the debugger.
    maps: Option<source_map::Collector>,
}

impl Log<'_> {
    fn span(&self, part: &str) -> Span {
        let start = self.source.offset(part);
        start..start + part.len()
    }

    fn error(&mut self, at: &str, message: impl Into<String>) {
        self.error_with(at, message, |error| error);
    }

    /// Logs an error, to which `explain` may add. That is skipped once the log is full, as suggestions take time.
    fn error_with(&mut self, at: &str, message: impl Into<String>, explain: impl FnOnce(Diagnostic) -> Diagnostic) {
        if !self.is_full() {
            self.diagnostics.push(explain(Diagnostic::error(self.span(at), message)));
        }
    }

    fn repeated(&mut self, at: &str, first: &str, message: impl Into<String>) {
        let first = self.span(first);
        self.error_with(at, message, |error| error.with_related(first, "first given here"));
    }

    fn warning(&mut self, at: &str, message: impl Into<String>) {
        self.warning_with(at, message, |warning| warning);
    }

    fn warning_with(&mut self, at: &str, message: impl Into<String>, explain: impl FnOnce(Diagnostic) -> Diagnostic) {
        // Warnings leave room for the errors.
        if self.diagnostics.len() < MAX_DIAGNOSTICS / 2 {
            self.diagnostics.push(explain(Diagnostic::warning(self.span(at), message)));
        }
    }

    fn add(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.diagnostics.push(error);
        }
    }

    fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    fn has_errors(&self) -> bool {
        self.error_count() > 0
    }

    fn is_full(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS
    }
}
