//! Weighs what a unit will gain against what it costs to compile.

use vm::cpu::cached::profile::Site;
use vm::cpu::tiering;
use vm::prelude::*;

use super::Translator;
use crate::limits;

/// A step that is not done by machine code alone.
#[derive(Clone, Copy)]
pub enum CallOut {
    /// Coming in from the cached CPU.
    Entry,
    Detached,
    Helper,
    Lookup,
    /// A call of a function that is not inlined.
    Call,
}

impl CallOut {
    /// How many of them cost as much as one detached step.
    fn cheapness(self) -> u64 {
        match self {
            Self::Entry | Self::Detached => 1,
            Self::Helper => 4,
            Self::Lookup | Self::Call => 8,
        }
    }
}

pub struct Benefit {
    /// How often the unit's steps have run, and how many detached steps their calls out amount to.
    runs: u64,
    calls_out: u64,
    /// The code objects that it has inlined, its own included.
    inlined: Vec<Ref<Code>>,
    /// The size of what has been compiled for this code before, unless size is no object.
    spent: Option<usize>,
    /// Whether it has grown larger than the time that its code has taken can justify.
    pub is_premature: bool,
}

impl Benefit {
    pub fn new(code: &Code, spent: Option<usize>) -> Self {
        Self { runs: 0, calls_out: 0, inlined: vec![code.to_ref()], spent, is_premature: false }
    }

    pub fn note_step(&mut self, site: &Site) {
        self.runs += u64::from(site.count.get());
    }

    pub fn note_inlined(&mut self, code: &Code) {
        if !self.inlined.iter().any(|known| known.is(code)) {
            self.inlined.push(code.to_ref());
        }
    }

    /// `size` counts instructions of the intermediate form.
    pub fn weigh_against(&mut self, size: usize) {
        if let Some(spent) = self.spent {
            self.is_premature |= size + spent / 4 > self.allowance();
        }
    }

    fn allowance(&self) -> usize {
        let slices: usize = self.inlined.iter().map(|code| code.cache.heat.slices() as usize).sum();
        let is_wide = tiering::spread() > limits::WIDE_SPREAD;
        let mostly_calls_out = self.calls_out * limits::STEPS_PER_CALL_OUT > self.runs;
        match (is_wide, mostly_calls_out) {
            (false, false) => limits::FREE_SIZE + slices * limits::SIZE_PER_SLICE,
            (true, false) => slices * limits::WIDE_SIZE_PER_SLICE,
            (false, true) => slices * limits::SMALL_SIZE_PER_SLICE,
            (true, true) => {
                let earned = budget::instructions_executed() / limits::INSTRUCTIONS_PER_SIZE;
                slices * limits::SMALL_SIZE_PER_SLICE.min(earned as usize)
            }
        }
    }
}

impl Translator<'_> {
    pub fn note_call_out(&mut self, kind: CallOut) {
        self.benefit.calls_out += u64::from(self.site.count.get()) / kind.cheapness();
    }
}
