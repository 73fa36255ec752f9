//! Control flow and verification: which bytes run, how deep the stack gets, and what is wrong.
//!
//! [`Flow::of`] follows every path from the entry, so junk that is jumped over is never taken for an instruction.
//! A [`Graph`] groups what it found into basic blocks.

mod check;
mod dominators;
mod execute;
mod finding;
mod graph;
mod layout;
mod state;
mod walk;

pub(crate) use check::is_simple;
pub use dominators::Dominators;
pub use finding::{Finding, Problem, Trail};
pub use graph::{Block, Graph};
pub use layout::{Layout, Piece, all_instructions};
pub use state::{OpenBlock, StackState};

use super::{Code, Opcodes};

/// A way in which control passes from one instruction to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    /// On to the next instruction.
    Next,
    /// By a jump, a `break` or a `continue`.
    Jump,
    /// From the instruction that opens a block to its handler. From 3.11, from one instruction of a guarded range.
    Exception,
}

/// A step that control can take, between two offsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// The ways to the first few faults of the stack.
    pub trails: Vec<Trail>,
    /// Every step that control can take. One may be listed twice.
    pub edges: Vec<Edge>,
    /// For each instruction inside a `try` or `with`, its offset and that of the innermost handler.
    pub handlers: Vec<(usize, usize)>,
    /// The most values that the stack is known to hold.
    pub max_depth: i32,
    states: state::States,
}

impl Flow {
    /// Analyses a code object, but not those nested in it. Any bytes will do.
    pub fn of(code: &Code, opcodes: &Opcodes) -> Self {
        walk::walk(code, opcodes)
    }

    /// Whether control reaches an offset.
    pub fn is_reached(&self, offset: usize) -> bool {
        self.states.is_reached(offset)
    }

    /// The states in which control reaches an offset. Most have one; a `finally` clause has one for each way in.
    pub fn states_at(&self, offset: usize) -> impl Iterator<Item = StackState<'_>> {
        self.states.visits_to(offset).map(|(_, visit)| StackState { state: visit.state, chains: &self.states.chains })
    }

    /// The depth of the stack ahead of the instruction at an offset, if it is the same on all paths.
    pub fn depth_at(&self, offset: usize) -> Option<i32> {
        let mut depths = self.states_at(offset).map(|state| state.depth());
        let first = depths.next()?;
        if depths.all(|depth| depth == first) { first } else { None }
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
