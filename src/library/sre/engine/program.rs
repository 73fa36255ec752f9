//! The decoded form of a pattern.

use super::class::{Class, Symbols, Unicode};
use super::decode::{InvalidCode, decode};
use super::search::Opening;
use super::{analysis, lowercase_rule};

/// The index of an [`Instruction`].
pub(super) type Address = u32;
/// The index of a [`Class`].
pub(super) type ClassId = u32;
/// The index of one of the matcher's registers. Register 0 holds the group that closed last,
/// register 1 the number of the last valid [`Instruction::Mark`], registers `2n` and `2n + 1` the span of group
/// `n`, and the rest belong to instructions.
pub(super) type Register = u32;

pub(super) const LAST_GROUP: Register = 0;
pub(super) const LAST_MARK: Register = 1;

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    TextStart,
    LineStart,
    TextEnd,
    LastLineEnd,
    LineEnd,
    Boundary { words: ClassId, wanted: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: u32,
    /// `u32::MAX` for no bound.
    pub max: u32,
    pub greedy: bool,
}

impl Bounds {
    pub fn is_open(self) -> bool {
        self.max == u32::MAX
    }

    pub fn most(self) -> usize {
        if self.is_open() { usize::MAX } else { self.max as usize }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Accept,
    Fail,
    Literal(u32),
    Class(ClassId),
    Anchor(Anchor),
    OpenGroup(u32),
    CloseGroup(u32),
    /// Opens or closes a group in a way that only a [`Self::Checkpoint`] undoes; see [`super::marks`].
    Mark(Register),
    /// Has backtracking restore which marks are valid, and with `marks` also their values.
    Checkpoint {
        marks: bool,
    },
    /// The checkpoint after a lazy run of this class, which counts only if the run has a character left to take.
    CheckpointBefore(ClassId),
    SameAsGroup {
        group: u32,
        ignore_case: bool,
    },
    JumpUnlessGroup {
        group: u32,
        target: Address,
    },
    Jump(Address),
    /// Goes on at `first`, and at `second` if that fails.
    Fork {
        first: Address,
        second: Address,
    },
    /// Repeats one character. If it is `possessive`, giving characters back could not help.
    Run {
        class: ClassId,
        bounds: Bounds,
        possessive: bool,
    },
    /// Resets a loop's two registers: its rounds so far, and where the last optional one began.
    EnterLoop {
        counter: Register,
        test: Address,
    },
    /// Chooses between the [`Self::NextRound`] after it and the instruction after that.
    TestLoop {
        counter: Register,
        bounds: Bounds,
        body: Address,
    },
    NextRound {
        counter: Register,
        body: Address,
    },
    /// Starts a look ahead or behind. Two registers keep the position and the number of choices.
    Look {
        saved: Register,
        behind: u32,
        negated: bool,
        exit: Address,
    },
    EndLook {
        saved: Register,
        negated: bool,
    },
}

impl Instruction {
    /// Where an instruction that takes no character can go on. A look ahead or behind is passed over.
    pub fn ways_on(self, address: Address) -> [Option<Address>; 2] {
        match self {
            Self::Anchor(_)
            | Self::OpenGroup(_)
            | Self::CloseGroup(_)
            | Self::Mark(_)
            | Self::Checkpoint { .. }
            | Self::CheckpointBefore(_) => [Some(address + 1), None],
            Self::Jump(target)
            | Self::NextRound { body: target, .. }
            | Self::EnterLoop { test: target, .. }
            | Self::Look { exit: target, .. } => [Some(target), None],
            Self::JumpUnlessGroup { target, .. } => [Some(address + 1), Some(target)],
            Self::Fork { first, second } => [Some(first), Some(second)],
            Self::TestLoop { body, .. } => [Some(body), Some(address + 2)],
            _ => [None, None],
        }
    }
}

/// A pattern, ready to be run by a [`super::Matcher`].
pub struct Program {
    pub(super) instructions: Vec<Instruction>,
    pub(super) classes: Vec<Class>,
    /// For each instruction, the symbols at which going on from it can lead to a match.
    pub(super) viable: Vec<Symbols>,
    pub(super) opening: Opening,
    pub(super) registers: usize,
    pub(super) has_marks: bool,
    pub(super) shortest_match: usize,
    pub(super) lowercase: fn(u32) -> u32,
}

impl Program {
    /// Checks and decodes the arguments of `_sre.compile`. `groups` does not count group 0.
    pub fn new(code: &[u32], flags: u32, groups: usize, unicode: &Unicode) -> Result<Self, InvalidCode> {
        let lowercase = lowercase_rule(flags, unicode);
        let mut decoded = decode(code, groups, false, lowercase, unicode)?;
        let has_marks = decoded.hazards.can_leave_stale_marks();
        let (viable, opening) = if has_marks {
            decoded = decode(code, groups, true, lowercase, unicode)?;
            // Even a hopeless path must be tried, for the marks that it leaves.
            (vec![Symbols::ALL; decoded.instructions.len()], Opening::literal(&decoded.instructions))
        } else {
            let viable = analysis::viable_symbols(&decoded.instructions, &decoded.classes);
            analysis::mark_possessive_runs(&mut decoded.instructions, &decoded.classes, &viable);
            let opening = Opening::of(&decoded.instructions, &decoded.classes, &viable[0]);
            (viable, opening)
        };
        Ok(Self {
            opening,
            has_marks,
            instructions: decoded.instructions,
            classes: decoded.classes,
            viable,
            registers: decoded.registers as usize,
            shortest_match: decoded.shortest_match,
            lowercase,
        })
    }
}
