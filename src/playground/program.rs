//! The text in the editor, and what it assembles or compiles to.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::limits::{MAX_MEMORY, MAX_OUTPUT, MAX_STEPS};
use crate::{Answer, exports, listing, message, parts};
use pyasm::bytecode::{Opcodes, Pyc, Target, Version};
use pyasm::compiler::{self, Options, Origin, Warning};
use pyasm::diagnostic::Report;
use pyasm::toolchain;
use vm::Run;
use vm::inspect::Text;

/// A run's stack is a sixteenth of this, which `build.rs` has to provide.
const ADDRESS_SPACE: usize = 1 << 30;

/// A name that ends in `.py` stands for Python, and any other for assembly.
#[derive(Clone, Deserialize)]
pub struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn is_python(&self) -> bool {
        self.name.ends_with(".py")
    }

    pub fn options(&self) -> Options<'_> {
        Options { filename: self.name.as_bytes(), origin: Origin::File, ..Options::default() }
    }

    /// The `.pyc` file, and the errors or warnings.
    fn translate(&self) -> (Option<Vec<u8>>, Option<Report>) {
        let (name, text) = (&self.name, self.text.as_bytes());
        if !self.is_python() {
            return match pyasm::assemble(text, name, &Target::default()) {
                Ok(assembly) => (Some(assembly.bytes), assembly.warnings),
                Err(errors) => (None, Some(errors)),
            };
        }
        parts::require_full_module();
        match compiler::compile(text, &self.options()) {
            Ok(compiled) => {
                let warnings = (!compiled.warnings.is_empty()).then(|| Warning::report(&compiled.warnings, name, text));
                (Pyc::new(compiled.code, Version::V2_7).to_bytes().ok(), warnings)
            }
            Err(error) => (None, Some(error.report(name, text))),
        }
    }
}

pub struct Program {
    pub document: Document,
    pub bytes: Vec<u8>,
    pub pyc: Pyc,
    /// For assembly.
    pub text: Option<Arc<Text>>,
}

impl Program {
    pub fn of(document: &Document) -> Answer<Self> {
        let (bytes, report) = document.translate();
        Self::new(document, bytes.ok_or_else(|| report.map_or("the code is nested too deeply".into(), message))?)
    }

    fn new(document: &Document, bytes: Vec<u8>) -> Answer<Self> {
        let pyc = Pyc::read(&bytes, &Target::default()).map_err(message)?;
        let Document { name, text } = document.clone();
        let text = (!document.is_python())
            .then(|| Text::new(name.into(), text.into(), Target::default(), toolchain::map_text));
        Ok(Self { document: document.clone(), bytes, pyc, text })
    }

    pub fn opcodes(&self) -> &'static Opcodes {
        Opcodes::of(self.pyc.version)
    }

    pub fn to_run(&self) -> Run {
        parts::require_full_module_for_imports(&self.pyc.code, self.opcodes());
        let mut run = run_of(self.bytes.clone(), std::slice::from_ref(&self.document.name));
        run.source = self.document.is_python().then(|| self.document.text.clone().into());
        run.text = self.text.clone();
        run
    }
}

/// A run on the plain CPU, with the standard modules and the playground's limits.
pub fn run_of(pyc: Vec<u8>, arguments: &[String]) -> Run {
    let mut run = Run::new(pyc);
    run.arguments = arguments.iter().map(Into::into).collect();
    run.library = parts::library();
    run.step_mode = true;
    run.compiler = Some(parts::compiler());
    run.assembler = Some(toolchain::assemble);
    run.address_space = Some(ADDRESS_SPACE);
    run.new_stack = Some(exports::on_new_stack);
    run.mapper = Some(toolchain::map_text);
    run.limits.fuel = Some(MAX_STEPS);
    run.limits.memory = MAX_MEMORY;
    run.max_output = Some(MAX_OUTPUT);
    run
}

/// All that the page shows of a text as it is typed.
pub fn describe(document: &Document) -> Value {
    let (bytes, report) = document.translate();
    let problems: Vec<_> = report.iter().flat_map(|report| problems(report, document)).collect();
    match bytes.map(|bytes| Program::new(document, bytes)) {
        Some(Ok(program)) => json!({ "problems": problems, "listing": listing::of(&program), "report": null }),
        Some(Err(error)) => json!({ "problems": problems, "listing": null, "report": error }),
        None => json!({ "problems": problems, "listing": null, "report": report.map(message) }),
    }
}

fn problems(report: &Report, Document { name, text }: &Document) -> impl Iterator<Item = Value> {
    // The editor counts in UTF-16.
    let position = |index| text[..text.floor_char_boundary(index)].encode_utf16().count();
    report.diagnostics().iter().map(move |diagnostic| {
        json!({
            "from": position(diagnostic.span().start),
            "to": position(diagnostic.span().end),
            "severity": if diagnostic.is_error() { "error" } else { "warning" },
            "message": Report::new(name, text, [diagnostic.clone()]).to_string(),
        })
    })
}
