//! The compiler and the assembler as hooks for the VM, which depends on neither.

use compiler::{self, CompileError, ErrorClass, Mode, Options, Origin};
use semantics::ast::Part;
use vm::hooks::{Compiled, Compiler, Container, Grammar, MayUse, Source, SourceError};
use vm::inspect::{CodeMap, TextMap};

/// The compiler of Python 2.7.
pub const COMPILER: Compiler = Compiler { compile, parse, compile_tree };

fn compile(source: Source<'_>, may_use: MayUse) -> Result<Compiled, SourceError> {
    compiler::compile_within(source.text, &options(source), may_use).map(for_vm).map_err(|error| exception(*error))
}

fn parse(source: Source<'_>, may_use: MayUse) -> Result<Vec<Part>, SourceError> {
    compiler::parse(source.text, &options(source), may_use).map_err(|error| exception(*error))
}

fn compile_tree(tree: &[Part], filename: &[u8], flags: u32) -> Result<Compiled, SourceError> {
    let options = Options { filename, flags, ..Options::default() };
    compiler::compile_tree(tree, &options).map(for_vm).map_err(|error| exception(*error))
}

fn options(source: Source<'_>) -> Options<'_> {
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
    Options { filename: source.filename, mode, origin, flags: source.flags }
}

fn for_vm(compiled: compiler::Compiled) -> Compiled {
    let warnings = compiled.warnings.into_iter().map(|warning| (warning.line, warning.message)).collect();
    Compiled { code: compiled.code, warnings }
}

fn exception(error: CompileError) -> SourceError {
    let class = match error.class {
        ErrorClass::SyntaxError => "SyntaxError",
        ErrorClass::IndentationError => "IndentationError",
        ErrorClass::ValueError => "ValueError",
        ErrorClass::TypeError => "TypeError",
        ErrorClass::MemoryError => "MemoryError",
    };
    let CompileError { message, line, offset, text, has_bare_args, .. } = error;
    SourceError { class, message, line, offset, text, has_bare_args }
}

/// An [`Assembler`](vm::hooks::Assembler).
///
/// # Errors
/// The report on a text that does not assemble.
pub fn assemble(name: &str, text: &[u8]) -> Result<Vec<u8>, String> {
    let assembly = assembler::assemble(text, name, &bytecode::Target::default());
    assembly.map(|assembly| assembly.bytes).map_err(|report| report.to_string())
}

/// A [`Mapper`](vm::inspect::Mapper).
pub fn map_text(text: &[u8], target: &bytecode::Target) -> TextMap {
    let codes = assembler::source_maps(text, target).into_iter();
    let codes = codes.map(|map| CodeMap { labels: map.labels, lines: map.lines });
    TextMap::new(&encoding_rs::UTF_8.decode(text).0, codes.collect())
}
