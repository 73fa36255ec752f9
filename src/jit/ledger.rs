//! The time and the memory that compiling has cost a run.

use std::cell::{Cell, RefCell, RefMut};

use hashbrown::HashMap;
use vm::memory::allocator;
use vm::prelude::*;

use crate::limits;

/// About what a translated step leaves behind, besides its machine code.
const BYTES_PER_STEP: usize = 200;
const PAGE: usize = 4096;

/// What has been done for one code object.
#[derive(Clone, Copy, Default)]
pub struct Account {
    /// The instructions of the intermediate form in all its units.
    pub size: usize,
    pub has_code: bool,
    /// Whether one of its units is on the way. That will most likely cover its other entry points too.
    pub is_compiling: bool,
}

#[derive(Default)]
pub struct Ledger {
    /// By the address of the code object.
    accounts: RefCell<HashMap<*const Code, Account>>,
    translated_steps: Cell<u64>,
    bytes: Cell<usize>,
}

impl Ledger {
    pub fn account(&self, code: &Code) -> RefMut<'_, Account> {
        RefMut::map(self.accounts.borrow_mut(), |all| all.entry(code).or_default())
    }

    pub fn has_code(&self, code: &Code) -> bool {
        self.account(code).has_code
    }

    /// Whether the run may compile more.
    pub fn has_credit(&self) -> bool {
        let earned = budget::instructions_executed() / limits::INSTRUCTIONS_PER_STEP;
        let has_room = self.bytes.get() < budget::memory_limit() / limits::MEMORY_SHARE;
        has_room && self.translated_steps.get() < limits::FREE_STEPS + earned
    }

    pub fn count_translation(&self, steps: usize) {
        self.translated_steps.update(|total| total + steps as u64);
    }

    pub fn count_unit(&self, steps: usize) {
        self.bytes.update(|total| total + steps * BYTES_PER_STEP);
    }

    pub fn count_machine_code(&self, bytes: usize) {
        self.bytes.update(|total| total + bytes.next_multiple_of(PAGE));
    }

    /// What one thread allocates the other frees, so the allocator's counts are put right by an estimate.
    pub fn with_estimated_memory(&self, work: impl FnOnce()) {
        let before = self.bytes.get();
        allocator::uncounted(work);
        allocator::count_overhead(self.bytes.get() - before);
    }
}
