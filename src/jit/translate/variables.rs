//! Local, cell and global variables.

use vm::cpu::cached::micro_op::{MicroOp, Operand};
use vm::cpu::cached::profile::Tags;
use vm::cpu::frame::builtins_of;
use vm::cpu::layout::PAYLOAD;
use vm::prelude::*;

use super::Translator;
use super::emit::Address;
use super::state::*;

impl Translator<'_> {
    pub fn shuffle(&mut self, op: MicroOp, [first, second, _]: [SlotId; 3]) {
        match op {
            MicroOp::Move { from, .. } => {
                if let Operand::Owned(_) = from {
                    self.transfer(first, RESULT)
                } else {
                    self.copy(first, RESULT)
                }
                self.deliver();
            }
            MicroOp::Swap { .. } if first != second => {
                self.transfer(first, RESULT);
                self.transfer(second, first);
                self.transfer(RESULT, second);
            }
            MicroOp::Clear { .. } => {
                self.release(first);
                if first < self.body().stack_slot(0) {
                    self.put_constant(first, &Value::UNBOUND);
                }
            }
            MicroOp::CheckBound { .. } if self.tags(first).contains(Tag::Unbound) => {
                self.poll();
                if self.guard_tags(first, BOUND).is_none() {
                    self.hand_over();
                }
            }
            _ => {}
        }
    }

    /// Stores an operand of the present step in the place of a value on the heap.
    pub fn store_operand(&mut self, address: Address, value: SlotId) {
        let operands = self.site.step.op.operands();
        let uses = operands
            .iter()
            .flatten()
            .filter(|operand| operand.register().is_some_and(|register| self.slot_of(register) == value));
        if uses.count() == 1 && self.consumed().contains(&value) {
            self.replace_moving(address, value)
        } else {
            self.replace(address, value)
        }
        self.release_operands();
    }

    fn cell_content(&mut self, cell: SlotId) -> Option<Address> {
        self.guard_tag(cell, Tag::Cell)?;
        Some((self.bits_of(cell), PAYLOAD))
    }

    pub fn load_cell(&mut self, cell: SlotId) -> Option<()> {
        let content = self.cell_content(cell)?;
        self.read_value(RESULT, content, Tags::ALL, Hold::Fleeting);
        self.finish_read()
    }

    pub fn store_cell(&mut self, cell: SlotId, value: SlotId) -> Option<()> {
        self.cell_content(cell).map(|content| self.store_operand(content, value))
    }

    /// Where a dict keeps the value of a name, for as long as the unit's assumptions hold.
    pub fn entry_of(&mut self, dict: &Dict, name: &Str) -> Option<Address> {
        let address = dict.table.address(dict.table.position_of_name(name)?);
        dict.assume_layout(&self.unit.assumptions);
        Some(self.at(address))
    }

    pub fn load_global(&mut self, name: &Str) -> Option<()> {
        let globals = self.body().globals.clone();
        let address = self.entry_of(&globals, name).or_else(|| {
            if globals.table.has_rebound_builtins() || !globals.has_fixed_builtins() {
                return None;
            }
            let address = self.entry_of(&builtins_of(&globals), name)?;
            let mut names = self.unit.assumptions.builtin_names.borrow_mut();
            if !names.iter().any(|known| known.is(name)) {
                names.push(name.to_ref());
            }
            Some(address)
        })?;
        self.read_value(RESULT, address, BOUND, Hold::Fleeting);
        self.finish_read()
    }

    pub fn store_global(&mut self, name: &Str, value: SlotId) -> Option<()> {
        let globals = Some(self.body().globals.clone()).filter(|globals| globals.table.allows_silent_store(name))?;
        self.entry_of(&globals, name).map(|address| self.store_operand(address, value))
    }
}
