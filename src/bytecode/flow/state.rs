//! What is known about a frame's two stacks at one point of one path.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// How many values the stack holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Depth {
    Known(i32),
    /// It depends on how often a loop ran.
    Varying,
    /// An underflow has been reported, and more would only repeat it.
    Lost,
}

impl Depth {
    pub fn plus(self, change: i64) -> Self {
        match self {
            Self::Known(depth) => Self::Known((i64::from(depth) + change).clamp(0, i32::MAX.into()) as i32),
            unknown => unknown,
        }
    }

    /// The depth after the values above a block's level are dropped.
    pub fn unwound_to(self, level: Self) -> Self {
        match (self, level) {
            (Self::Known(depth), Self::Known(level)) => Self::Known(depth.min(level)),
            (Self::Varying, level) => level,
            (depth, _) => depth,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// A loop, with the offset of its end.
    Loop(usize),
    /// A `try` or `with`, with the offset of its handler.
    Guard(usize),
    /// The block that 3.x opens while it handles an exception.
    Handling,
    /// No block: an exception that lies on the stack, with the depth just above it.
    Raised(i32),
}

/// An entry of a stack that is kept as a linked list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub role: Role,
    /// The depth of the value stack under it.
    pub level: Depth,
    pub outer: Chain,
}

/// A list of [`Link`]s. Equal lists are the same number, which makes states cheap to copy and compare.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Chain(u32);

#[derive(Default)]
pub(super) struct Chains(IndexSet<Link, RandomState>);

impl Chains {
    pub fn push(&mut self, outer: Chain, role: Role, level: Depth) -> Chain {
        Chain(self.0.insert_full(Link { role, level, outer }).0 as u32 + 1)
    }

    pub fn top(&self, chain: Chain) -> Option<Link> {
        self.0.get_index(chain.0.checked_sub(1)? as usize).copied()
    }

    /// The links from the innermost out.
    pub fn links(&self, chain: Chain) -> impl Iterator<Item = Link> {
        std::iter::successors(self.top(chain), |link| self.top(link.outer))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct State {
    pub depth: Depth,
    pub blocks: Chain,
    /// The exceptions on the value stack. `END_FINALLY` goes on only if the top value is not one.
    pub raised: Chain,
}
