//! What the embedder lends the VM for turning text into code. The VM itself knows only bytecode.

use bytecode::Code;
use semantics::ast::Part;

/// Compiles Python 2.7 source, for `exec`, `eval`, `compile` and importing `.py` files.
#[derive(Clone, Copy, Debug)]
pub struct Compiler {
    /// Source to code.
    pub compile: fn(Source<'_>, MayUse) -> Result<Compiled, SourceError>,
    /// Source to a syntax tree, for the module `ast`.
    pub parse: fn(Source<'_>, MayUse) -> Result<Vec<Part>, SourceError>,
    /// A syntax tree to code.
    pub compile_tree: CompileTree,
}

/// Compiles a syntax tree as if it came from the named file.
pub type CompileTree = fn(tree: &[Part], filename: &[u8], flags: u32) -> Result<Compiled, SourceError>;

/// Says whether the run has so many bytes to spare. If it has not, the compiler gives up with any error.
pub type MayUse = fn(usize) -> bool;

/// Assembles the text of the named `.pyasm` file to the bytes of a `.pyc`, or explains why it cannot.
pub type Assembler = fn(name: &str, text: &[u8]) -> Result<Vec<u8>, String>;

/// Calls its argument once, on a new native stack.
pub type NewStack = fn(&mut dyn FnMut());

/// Python source with all that decides how it is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The source itself.
    pub text: &'a [u8],
    /// The `co_filename` of every code object.
    pub filename: &'a [u8],
    /// What it holds.
    pub grammar: Grammar,
    /// Where it comes from.
    pub container: Container,
    /// The `flags` of Python's `compile`, with the inherited ones.
    pub flags: u32,
}

/// The `mode` of Python's `compile`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// `exec`.
    Statements,
    /// `eval`.
    Expression,
    /// `single`.
    Interactive,
}

/// What held a source, which decides how its bytes are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// A file.
    File,
    /// A `str`.
    Str,
    /// A `unicode`, now as UTF-8.
    Unicode,
}

/// What a source compiles to.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The module's code.
    pub code: Code,
    /// The line and the text of each `SyntaxWarning`.
    pub warnings: Vec<(u32, String)>,
}

/// The exception for a source that does not compile.
#[derive(Clone, Debug)]
pub struct SourceError {
    /// The name of a built-in exception class, usually `SyntaxError`.
    pub class: &'static str,
    /// Its `msg`.
    pub message: String,
    /// Its `lineno`. Without one the exception has only the message.
    pub line: Option<u32>,
    /// Its `offset`.
    pub offset: Option<u32>,
    /// Its `text`.
    pub text: Option<Vec<u8>>,
    /// Whether its `args` hold the message alone, though it has a line.
    pub has_bare_args: bool,
}
