//! The compiler and the assembler as hooks for the VM, which depends on neither.

use crate::compiler::{self, ErrorClass, Mode, Options, Origin};
use crate::vm::hooks::{Compiled, Container, Grammar, Source, SourceError};

/// A [`Compiler`](crate::vm::hooks::Compiler).
///
/// # Errors
/// If CPython rejects the source.
pub fn compile(source: Source<'_>, may_use: fn(usize) -> bool) -> Result<Compiled, SourceError> {
    let mode = match source.grammar {
        Grammar::Statements => Mode::Exec,
        Grammar::Expression => Mode::Eval,
        Grammar::Interactive => Mode::Single,
    };
    let origin = match source.container {
        Container::File => Origin::File,
        Container::Str => Origin::Str,
        Container::Unicode => Origin::Unicode,
    };
    let options = Options { filename: source.filename, mode, origin, flags: source.flags };
    let compiled = compiler::compile_within(source.text, &options, may_use).map_err(|error| {
        let class = match error.class {
            ErrorClass::SyntaxError => "SyntaxError",
            ErrorClass::IndentationError => "IndentationError",
            ErrorClass::ValueError => "ValueError",
            ErrorClass::TypeError => "TypeError",
            ErrorClass::MemoryError => "MemoryError",
        };
        SourceError { class, message: error.message, line: error.line, offset: error.offset, text: error.text }
    })?;
    let warnings = compiled.warnings.into_iter().map(|warning| (warning.line, warning.message)).collect();
    Ok(Compiled { code: compiled.code, warnings })
}

/// An [`Assembler`](crate::vm::hooks::Assembler).
///
/// # Errors
/// The report on a text that does not assemble.
pub fn assemble(name: &str, text: &[u8]) -> Result<Vec<u8>, String> {
    let assembly = crate::assembler::assemble(text, name, &crate::bytecode::Target::default());
    assembly.map(|assembly| assembly.bytes).map_err(|report| report.to_string())
}
