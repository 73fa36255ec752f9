//! A Python 2.7 decompiler that checks its answer by compiling it.
//!
//! Each code object becomes a `graph` of instructions, which `translate` brings to 2.7 if another compiler made it.
//! `read` turns the graph into the compiler's tree, and `write` turns that into text. The text is compiled, and `proof`
//! compares the result with the graph. `search` repeats these steps with other readings for what is not proved yet.

mod builder;
mod closure;
mod dead_edges;
mod declarations;
mod graph;
pub mod limits;
mod listing;
mod proof;
mod read;
mod reading;
mod search;
mod stand_in;
mod threading;
mod translate;
mod unit;
mod write;

use std::cmp::Ordering;
use std::fmt;

use bumpalo::Bump;

use self::limits::MAX_CODE_NESTING;
use self::search::{Answer, Search};
use self::unit::{Unit, dotted_name};
use analysis::clean::{Cleaned, Report, clean};
use bytecode::{Code, Opcodes, Pyc, PycError, Target, Version};

/// How to decompile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The file was compiled without the peephole pass, so the proof compiles the answer without it too.
    pub is_unoptimized: bool,
}

/// The source of a module, and how much of it is proved.
#[derive(Clone, Debug)]
pub struct Decompiled {
    /// Python 2.7 source.
    pub source: String,
    /// How many code objects the module can reach, its own included.
    pub code_count: usize,
    /// Those that are not proved. In the source, each is a comment and a `raise`.
    pub unproved: Vec<Unproved>,
    /// What the proof started from, if not from the instructions as they are in the file. The source says so too.
    pub remarks: Vec<String>,
}

/// A code object that is not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unproved {
    /// Its name after those of the code objects around it, such as `Parser.feed`. Safe to print.
    pub name: String,
    /// Its first line in the original source.
    pub line: i32,
    /// Why not.
    pub reason: String,
}

impl fmt::Display for Unproved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} (line {}): {}", self.name, self.line, self.reason)
    }
}

/// Why a file gives no source at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecompileError {
    /// It is no compiled Python.
    #[error(transparent)]
    Unreadable(#[from] PycError),
    /// It is of a version whose instructions are not translated.
    #[error("this is Python {0}, and only 2.3 to 2.7 and PyPy 2.7 are decompiled; `pyasm dis` shows its instructions")]
    Version(Version),
    /// Its code objects nest more deeply than [`MAX_CODE_NESTING`].
    #[error("code objects lie more than {MAX_CODE_NESTING} deep inside each other; `pyasm dis` shows them")]
    TooDeep,
    /// Its source would have more than this many bytes: see [`limits::max_source_size`].
    #[error("the source would be larger than the limit of {0} bytes; `pyasm dis` shows the instructions")]
    TooLarge(usize),
}

/// Decompiles a `.pyc` file to Python 2.7 source.
///
/// # Errors
/// If the file cannot be read, is of another version, or is past a limit. Code that cannot be proved is no error.
pub fn decompile(bytes: &[u8], target: &Target, options: Options) -> Result<Decompiled, DecompileError> {
    decompile_with_fault(bytes, target, options, &str::to_owned)
}

/// The same, with each answer changed by `fault` before its proof. This lets a test show what the proof catches.
#[doc(hidden)]
pub fn decompile_with_fault(
    bytes: &[u8],
    target: &Target,
    options: Options,
    fault: &dyn Fn(&str) -> String,
) -> Result<Decompiled, DecompileError> {
    let pyc = Pyc::read(bytes, target)?;
    if !translate::is_known(pyc.version) {
        return Err(DecompileError::Version(pyc.version));
    }
    let opcodes = target.opcodes(pyc.version).map_err(PycError::from)?;
    let job = Job { opcodes: &opcodes, input_size: bytes.len(), options, fault };

    // Cleaning also simplifies what a programmer wrote, such as `if 1 == 1`. So a compiler's own work is spared it.
    let plain = job.run(&pyc.code, None)?;
    if !plain.is_tampered && plain.decompiled.unproved.is_empty() {
        return Ok(plain.decompiled);
    }
    let Cleaned { code, report } = clean(&pyc.code, &opcodes);
    if report.changed_code_objects == 0 {
        return Ok(plain.decompiled);
    }
    let cleaned = job.run(&code, Some(&report))?.decompiled;
    let is_better = match cleaned.unproved.len().cmp(&plain.decompiled.unproved.len()) {
        Ordering::Less => true,
        Ordering::Equal => plain.is_tampered,
        Ordering::Greater => false,
    };
    Ok(if is_better { cleaned } else { plain.decompiled })
}

struct Outcome {
    decompiled: Decompiled,
    /// Whether the module seems to have been changed since it was compiled.
    is_tampered: bool,
}

struct Job<'j> {
    opcodes: &'j Opcodes,
    input_size: usize,
    options: Options,
    fault: &'j dyn Fn(&str) -> String,
}

impl Job<'_> {
    /// `cleaning` tells what was done to the module, if it is the result of `clean`.
    fn run(&self, module: &Code, cleaning: Option<&Report>) -> Result<Outcome, DecompileError> {
        let (arena, version) = (Bump::new(), self.opcodes.version());
        let units = unit::collect(module, self.opcodes, cleaning.is_some())?;
        let remark = cleaning.map(|report| format!("What was proved is the result of `pyasm clean`: {report}."));
        let remarks: Vec<String> = remark.into_iter().chain(translation_remark(&units, version)).collect();
        let optimizes = !self.options.is_unoptimized && version == Version::V2_7;
        let search = Search::new(&units, &arena, self.input_size, optimizes);
        let Answer { text, reasons, has_inserted_code } =
            search.run(|statements| with_heading(&(self.fault)(statements), &remarks))?;
        let unproved = reasons.into_iter().enumerate().filter_map(|(id, reason)| {
            Some(Unproved { reason: reason?, name: dotted_name(&units, id), line: units[id].code().first_line })
        });
        // Only CPython 2.7 gives an entry to each statement that shares its line.
        let is_tampered = has_inserted_code && version == Version::V2_7 || units.iter().any(|unit| unit.has_junk);
        let decompiled = Decompiled { source: text, code_count: units.len(), unproved: unproved.collect(), remarks };
        Ok(Outcome { decompiled, is_tampered })
    }
}

fn translation_remark(units: &[Unit<'_>], version: Version) -> Option<String> {
    if !units.iter().any(|unit| unit.is_translated) {
        return None;
    }
    let from = match version {
        Version::V2_7 => "an early Python 2.7".to_owned(),
        Version::PyPy2_7 => "PyPy 2.7".to_owned(),
        _ => format!("Python {version}"),
    };
    Some(format!("The bytecode is of {from}. What was proved is its translation to CPython 2.7.18."))
}

fn with_heading(statements: &str, remarks: &[String]) -> String {
    let mut text = String::from(if statements.is_ascii() { "" } else { "# -*- coding: utf-8 -*-\n" });
    remarks.iter().for_each(|remark| text.extend(["# ", remark, "\n"]));
    text + statements
}
