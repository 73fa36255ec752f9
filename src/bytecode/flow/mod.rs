//! Control flow and verification: which bytes run, how deep the stack gets, and what is wrong.
//!
//! [`Flow::of`] follows every path from the entry, so junk that is jumped over is never taken for an instruction.

mod finding;
mod layout;
mod state;
mod walk;

pub use finding::{Finding, Problem};
pub use layout::{Layout, Piece};

use super::{Code, Opcodes};

/// A way in which control passes from one instruction to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EdgeKind {
    /// On to the next instruction.
    Next,
    /// By a jump, a `break` or a `continue`.
    Jump,
    /// From the instruction that opens a block to its handler.
    Exception,
}

/// A step that control can take, between two offsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// The instruction that is left.
    pub from: usize,
    /// The one that is entered.
    pub to: usize,
    /// How.
    pub kind: EdgeKind,
}

/// What following all paths through one code object showed.
#[derive(Debug, Clone)]
pub struct Flow {
    /// The code's bytes, as instructions and junk.
    pub layout: Layout,
    /// Faults and notes, by offset.
    pub findings: Vec<Finding>,
    /// Every step that control can take. One may be listed twice.
    pub edges: Vec<Edge>,
    /// For each instruction inside a `try` or `with`, its offset and that of the innermost handler.
    pub handlers: Vec<(usize, usize)>,
    /// The most values that the stack is known to hold.
    pub max_depth: i32,
}

impl Flow {
    /// Analyses a code object, but not those nested in it. Any bytes will do.
    pub fn of(code: &Code, opcodes: &Opcodes) -> Self {
        walk::walk(code, opcodes)
    }

    /// The findings that make the code unsound.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.problem.is_fault())
    }

    /// The first place at which the stack's depth depends on the data, so that [`max_depth`](Self::max_depth) may be
    /// passed.
    pub fn varying_depth(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| matches!(finding.problem, Problem::VaryingLoop | Problem::TooManyPaths))
    }
}
