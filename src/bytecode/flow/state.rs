//! What is known about a frame's two stacks at one point of one path.

use std::num::NonZeroU32;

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
    pub fn known(self) -> Option<i32> {
        if let Self::Known(depth) = self { Some(depth) } else { None }
    }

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
    Loop(u32),
    /// A `try` or `with`, with the offset of its handler.
    Guard(u32),
    /// The block that 3.x opens while it handles an exception.
    Handling,
    /// No block: an exception that lies on the stack, with the depth just above it.
    Raised(i32),
    /// No block: the return address that `CALL_FINALLY` pushed, with the depth just above it.
    Called(i32),
}

impl Role {
    pub fn top(self) -> Option<i32> {
        if let Self::Raised(top) | Self::Called(top) = self { Some(top) } else { None }
    }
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

#[derive(Debug, Clone, Default)]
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
    /// The exceptions and return addresses on the value stack. `END_FINALLY` goes on only if the top value is neither.
    pub reasons: Chain,
}

impl State {
    pub fn with_depth(depth: Depth) -> Self {
        Self { depth, blocks: Chain::default(), reasons: Chain::default() }
    }
}

/// One passage through an instruction.
#[derive(Debug, Clone)]
pub(super) struct Visit {
    pub state: State,
    offset: u32,
    /// Counted from 1.
    place_in_path: Option<NonZeroU32>,
    /// The visit before this one to the same offset, counted from 1.
    earlier: Option<NonZeroU32>,
}

impl Visit {
    /// How many visits led to this one. It has none if it followed only one way out of a branch, and so cannot stand
    /// for a later visit.
    pub fn place_in_path(&self) -> Option<usize> {
        self.place_in_path.map(|place| place.get() as usize - 1)
    }
}

/// The states in which each offset was visited.
#[derive(Debug, Clone)]
pub(super) struct States {
    pub chains: Chains,
    visits: Vec<Visit>,
    /// By offset, counted from 1.
    last_visit: Vec<Option<NonZeroU32>>,
    /// How many offsets have any.
    pub reached_count: usize,
}

impl States {
    pub fn new(code_size: usize) -> Self {
        Self {
            chains: Chains::default(),
            visits: Vec::with_capacity(code_size / 2),
            last_visit: vec![None; code_size + 1],
            reached_count: 0,
        }
    }

    /// Records a visit, and gives its number.
    #[inline(always)]
    pub fn add(&mut self, offset: usize, state: State, place_in_path: Option<usize>) -> u32 {
        let number = self.visits.len() as u32;
        let earlier = std::mem::replace(&mut self.last_visit[offset], NonZeroU32::new(number + 1));
        self.reached_count += usize::from(earlier.is_none());
        let place_in_path = place_in_path.and_then(|place| NonZeroU32::new(place as u32 + 1));
        self.visits.push(Visit { state, offset: offset as u32, place_in_path, earlier });
        number
    }

    pub fn visit_count(&self) -> usize {
        self.visits.len()
    }

    #[inline]
    pub fn is_reached(&self, offset: usize) -> bool {
        matches!(self.last_visit.get(offset), Some(Some(_)))
    }

    pub fn is_revisited(&self, offset: usize) -> bool {
        self.visits_to(offset).nth(1).is_some()
    }

    /// The visits to an offset with their numbers, the latest first.
    #[inline]
    pub fn visits_to(&self, offset: usize) -> impl Iterator<Item = (u32, &Visit)> {
        let numbered =
            |link: Option<NonZeroU32>| link.map(|link| (link.get() - 1, &self.visits[link.get() as usize - 1]));
        std::iter::successors(numbered(self.last_visit.get(offset).copied().flatten()), move |(_, visit)| {
            numbered(visit.earlier)
        })
    }

    /// The offset and the depth of each of these visits.
    pub fn steps(&self, numbers: &[u32]) -> Vec<(usize, i32)> {
        let visits = numbers.iter().map(|&number| &self.visits[number as usize]);
        visits.filter_map(|visit| Some((visit.offset as usize, visit.state.depth.known()?))).collect()
    }
}

/// The two stacks of a frame ahead of an instruction, on some of the paths to it.
#[derive(Debug, Clone, Copy)]
pub struct StackState<'a> {
    pub(super) state: State,
    pub(super) chains: &'a Chains,
}

/// An entry of the block stack, which versions up to 3.10 have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpenBlock {
    /// A loop, with the offset of its end.
    Loop(usize),
    /// A `try` or `with`, with the offset of its handler.
    Guard(usize),
    /// The block that 3.x opens while it handles an exception.
    Handling,
}

impl StackState<'_> {
    /// How many values the stack holds, unless that depends on the data or an underflow came before.
    pub fn depth(&self) -> Option<i32> {
        self.state.depth.known()
    }

    /// The open blocks from the innermost out, each with the depth of the stack under it.
    pub fn blocks(&self) -> impl Iterator<Item = (OpenBlock, Option<i32>)> {
        self.chains.links(self.state.blocks).map(|link| {
            let block = match link.role {
                Role::Loop(end) => OpenBlock::Loop(end as usize),
                Role::Guard(handler) => OpenBlock::Guard(handler as usize),
                _ => OpenBlock::Handling,
            };
            (block, link.level.known())
        })
    }

    /// Up to 3.8: whether the stack holds an exception or a return address for an `END_FINALLY` to act on.
    pub fn is_unwinding(&self) -> bool {
        self.state.reasons != Chain::default()
    }

    /// Whether another state of the same code has the same blocks, and the same for `END_FINALLY` to act on.
    pub fn has_blocks_of(&self, other: &Self) -> bool {
        (self.state.blocks, self.state.reasons) == (other.state.blocks, other.state.reasons)
    }
}
