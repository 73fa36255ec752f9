//! Python 2.7 source to the very code objects that CPython 2.7.18 makes of it.
//!
//! The steps are `source` (encoding and line ends), `tokenizer`, `parser`, `scope`, `codegen` and `peephole`. The
//! instructions then go to the builder that the assembler uses.

mod ast;
mod codegen;
mod error;
mod fold;
mod future;
mod instruction;
pub mod limits;
mod operator;
mod parser;
mod peephole;
mod python3;
mod report;
mod repr;
mod scope;
mod source;
mod syntax_error;
#[cfg(test)]
mod testing;
mod token;
mod tokenizer;
pub mod tree;

use bumpalo::Bump;

pub use self::ast::outline::Outline;
use self::error::Result;
pub use self::error::{CompileError, ErrorClass, Warning};
pub use self::fold::{ConstantFolder, MAX_FOLDED_LENGTH};
use self::future::Future;
pub use self::future::features;
pub use self::peephole::{MAX_OPTIMIZED_SIZE, MAX_OPTIMIZED_STEP};
use self::source::Source;
pub use self::source::missing_declaration;
use self::token::Token;
pub use self::tokenizer::is_name;
pub use self::tokenizer::listing::{ListedToken, Position, tokens};
use self::tree::Program;
use bytecode::{Code, Flags};
use semantics::ast::Part;

/// What the source holds: the third argument of Python's `compile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Statements.
    #[default]
    Exec,
    /// An expression, whose value the code returns.
    Eval,
    /// One statement as typed at a prompt: the values of expressions are printed.
    Single,
}

/// Where the source comes from, which decides how its bytes are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A file that is run or imported. It needs a coding declaration unless it is ASCII.
    #[default]
    File,
    /// A `str`. Without a coding declaration, its bytes count as Latin-1.
    Str,
    /// A `unicode` object, as UTF-8. It may have no coding declaration.
    Unicode,
}

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The `co_filename` of every code object.
    pub filename: &'a [u8],
    /// What the source holds.
    pub mode: Mode,
    /// Where the source comes from.
    pub origin: Origin,
    /// The inherited `__future__` bits of `co_flags`, [`DONT_IMPLY_DEDENT`] and [`DONT_OPTIMIZE`]. Others are ignored.
    pub flags: u32,
}

/// CPython's `PyCF_DONT_IMPLY_DEDENT`: the end of the source closes no block, so a prompt can tell that more must come.
pub const DONT_IMPLY_DEDENT: u32 = 0x200;

/// Leaves out the peephole pass, and with it the folding of constants. CPython has no such flag.
pub const DONT_OPTIMIZE: u32 = 1 << 30;

/// Most functions have no more names or constants than this, so their tables never have to grow.
const USUAL_TABLE_SIZE: usize = 14;

/// About the bytes that compiling takes for each token. The densest source takes twice as many.
const MEMORY_PER_TOKEN: usize = 256;

/// What a source compiles to.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The module's code.
    pub code: Code,
    /// The `SyntaxWarning`s, in the order in which CPython gives them.
    pub warnings: Vec<Warning>,
}

/// Compiles Python 2.7 source.
///
/// ```
/// use pyasm::compiler::{Mode, Options, compile};
///
/// let compiled = compile(b"a + b", &Options { mode: Mode::Eval, ..Options::default() })?;
/// assert_eq!(*compiled.code.bytecode, [0x65, 0, 0, 0x65, 1, 0, 0x17, 0x53]);
/// # Ok::<(), Box<pyasm::compiler::CompileError>>(())
/// ```
///
/// # Errors
/// If CPython rejects the source, or it is past a limit of size or nesting.
pub fn compile(bytes: &[u8], options: &Options<'_>) -> std::result::Result<Compiled, Box<CompileError>> {
    compile_within(bytes, options, |_| true)
}

/// Like [`compile`], but asks `may_use` for the bytes that the tree and the code will take.
pub fn compile_within(bytes: &[u8], options: &Options<'_>, may_use: fn(usize) -> bool) -> Result<Compiled> {
    let source = Source::read(bytes, options)?;
    let mut compiled = with_tree(bytes, &source, options, may_use, |parsed| {
        generate(parsed.arena, &parsed.program, parsed.flags, options, source.text.len())
    })?;
    source::to_original_spans(bytes, &source.text, compiled.warnings.iter_mut().map(|warning| &mut warning.span));
    Ok(compiled)
}

/// Gives the syntax tree that CPython's `ast.parse` does.
pub fn parse(bytes: &[u8], options: &Options<'_>, may_use: fn(usize) -> bool) -> Result<Vec<Part>> {
    let source = Source::read(bytes, options)?;
    with_tree(bytes, &source, options, may_use, |parsed| Ok(ast::write(&parsed.program, &source.text, parsed.tokens)))
}

/// Compiles a syntax tree. Its root decides the mode.
pub fn compile_tree(tree: &[Part], options: &Options<'_>) -> Result<Compiled> {
    let arena = Bump::new();
    generate(&arena, &ast::read(&arena, tree)?, options.flags & future::FLAGS, options, tree.len())
}

struct Parsed<'a> {
    arena: &'a Bump,
    tokens: &'a [Token],
    program: Program<'a>,
    /// The `__future__` features that are inherited or that changed the parsing.
    flags: u32,
}

/// Parses `source`, which was read from `bytes`, and lends the tree to `finish`.
fn with_tree<T>(
    bytes: &[u8],
    source: &Source<'_>,
    options: &Options<'_>,
    may_use: fn(usize) -> bool,
    finish: impl FnOnce(Parsed<'_>) -> Result<T>,
) -> Result<T> {
    let mut tokens = tokenizer::tokenize(&source.text, options.flags & DONT_IMPLY_DEDENT == 0);
    if !may_use(tokens.len() * MEMORY_PER_TOKEN) {
        return Err(CompileError::other(ErrorClass::MemoryError, "out of memory", token::Place::default()));
    }
    let flags = future::apply_to_tokens(&source.text, &mut tokens, options.flags & future::FLAGS);

    let arena = Bump::with_capacity(source.text.len() * 4);
    let context = parser::Context::new(&arena, source, &tokens, flags & Flags::FUTURE_UNICODE_LITERALS != 0);
    let finished = parser::parse(&context, options.mode)
        .and_then(|program| finish(Parsed { arena: &arena, tokens: &tokens, program, flags }));
    finished.map_err(|mut error| {
        if options.origin == Origin::File && error.text.is_none() {
            error.text = error.line.and_then(|line| source.statement_text(line));
        }
        error.span = source::original_span(bytes, &source.text, &error.span);
        error
    })
}

/// `size` is that of the input, and bounds the folding of constants.
fn generate<'a>(
    arena: &'a Bump,
    program: &Program<'a>,
    flags: u32,
    options: &Options<'_>,
    size: usize,
) -> Result<Compiled> {
    let future = match *program {
        Program::Module(block) | Program::Interactive(block) => {
            Future::of(block, flags).map_err(CompileError::with_bare_args)?
        }
        Program::Expression(_) => Future { flags, end: 0 },
    };
    let mut warnings = Vec::new();
    let scopes = scope::analyze(arena, program, &mut warnings).map_err(CompileError::with_bare_args)?;
    let folder = (options.flags & DONT_OPTIMIZE == 0).then(|| ConstantFolder::for_input(size));
    let mut module =
        codegen::Module { arena, scopes: &scopes, future, filename: options.filename.into(), folder, warnings };
    let code = module.generate(program)?;
    Ok(Compiled { code, warnings: module.warnings })
}

/// Runs one level of a walk over the tree, on a new native stack if this one is running low.
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    const HEADROOM: usize = 256 << 10;
    stacker::maybe_grow(HEADROOM, 16 * HEADROOM, level)
}
