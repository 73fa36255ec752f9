//! The ways out of machine code, and the fuel and the safepoints that lead to them.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::layout;

use super::Translator;
use super::emit::address_of;
use super::state::*;
use crate::exit::{Cause, Exit, MissingFrame, Recipe, Source, Word};
use crate::runtime;

/// An exit as it is being written down.
#[derive(Default)]
struct Description {
    spilled: Vec<ir::Value>,
    objects: Vec<(Recipe, Vec<Source>)>,
    object_numbers: [Option<usize>; MOST_VIRTUALS],
}

impl Description {
    fn spill(&mut self, value: ir::Value) -> Word {
        Word::Spilled(self.spilled.iter().position(|&known| known == value).unwrap_or_else(|| {
            self.spilled.push(value);
            self.spilled.len() - 1
        }))
    }
}

impl Translator<'_> {
    fn describe(&mut self, slot: SlotId, description: &mut Description) -> Source {
        if let Some((object, Virtual { kind, .. })) = self.virtual_in(slot) {
            if let Some(number) = description.object_numbers[object] {
                return Source::Object(number);
            }
            let fields = self.state.fields_of(object).map(|field| self.describe(field, description)).collect();
            let recipe = match kind {
                Kind::Tuple => Recipe::Tuple,
                Kind::Complex => Recipe::Complex,
                Kind::Method => Recipe::Method,
                Kind::Super => Recipe::Super,
                Kind::Keywords => Recipe::Keywords,
                Kind::Instance(shape) => {
                    let (class, shape) = &self.shapes[shape];
                    Recipe::Instance { class: &raw const **class, shape: shape.clone() }
                }
            };
            description.object_numbers[object] = Some(description.objects.len());
            description.objects.push((recipe, fields));
            return Source::Object(description.objects.len() - 1);
        }
        let loaded = self.load(slot);
        let tag = match self.tags(slot).only() {
            Some(tag) => Word::Constant(tag as u64),
            None => description.spill(self.tag_of(slot)),
        };
        let bits = match loaded.bits {
            Bits::Constant(word) => Word::Constant(word),
            Bits::Word(value) | Bits::Float(value) => description.spill(value),
        };
        Source::Parts { tag, bits, is_owned: loaded.hold == Hold::Owned }
    }

    /// A block that has the cached CPU do the present step, from the present state.
    pub fn exit_block(&mut self) -> ir::Block {
        let block = self.exit.unwrap_or_else(|| self.new_exit(false));
        self.exit = Some(block);
        block
    }

    pub fn new_exit(&mut self, is_at_entry: bool) -> ir::Block {
        let here = self.block();
        let block = self.new_cold_block();
        let mut description = Description::default();
        self.switch_to(block);
        let mut registers = Vec::new();
        let mut frames = Vec::new();
        let mut surplus = Vec::new();
        for slot in self.state.all() {
            let content = self.slot(slot);
            if slot >= FIRST_REGISTER && content.form != Form::Dead && !content.is_stored() {
                registers.push((slot - FIRST_REGISTER, self.describe(slot, &mut description)));
            } else if TEMPORARIES.contains(&slot) && content.hold() == Some(Hold::Owned) {
                surplus.push(self.describe(slot, &mut description));
            }
        }
        for depth in self.state.pushed + 1..self.bodies.len() {
            let body = &self.bodies[depth];
            let constructed = constructed_slot(depth);
            frames.push(MissingFrame {
                call: body.call.uop_past_probe(),
                first_register: body.base - FIRST_REGISTER,
                recipient: body.recipient,
                function: self.describe(function_slot(depth), &mut description),
                constructed: (self.slot(constructed).form != Form::Dead)
                    .then(|| self.describe(constructed, &mut description)),
            });
        }
        let room = self.scratch(description.spilled.len() * 8);
        for (index, &value) in description.spilled.iter().enumerate() {
            let is_narrow = self.cursor.func.dfg.value_type(value).bytes() < 8;
            let value = if is_narrow { self.widen(value) } else { value };
            self.write(value, (room, index * 8));
        }
        let exit = Rc::new(Exit {
            unit: self.unit,
            fingerprint: self.site.fingerprint(),
            failures: self.site.failures.get(),
            site: self.site.clone(),
            cause: Cell::new(Cause::Guard),
            is_at_entry,
            count: Cell::new(0),
            misses: Cell::default(),
            unpaid_fuel: self.state.unpaid_fuel,
            objects: description.objects,
            registers,
            frames,
            surplus,
        });
        let address = self.word(address_of(Rc::as_ptr(&exit)));
        self.kept.exits.push(exit);
        self.go_to(self.common_exit, &[address]);
        self.switch_to(here);
        block
    }

    /// Exits unless the condition is as expected.
    pub fn guard_is(&mut self, condition: ir::Value, expected: bool) {
        let exit = self.exit_block();
        self.continue_if(condition, expected, exit);
    }

    pub fn guard(&mut self, condition: IntCC, value: ir::Value, constant: i64) {
        let holds = self.test(condition, value, constant);
        self.guard_is(holds, true);
    }

    /// Ends the path with an exit.
    pub fn give_up(&mut self) {
        let exit = self.exit_block();
        self.go_to(exit, &[]);
        self.is_open = false;
    }

    /// Ends the path at a step that only the cached CPU does.
    pub fn hand_over(&mut self) {
        self.flush();
        let next = self.word(address_of(self.site.uop_past_probe()));
        self.ins().return_(&[next]);
        self.is_open = false;
    }

    pub fn owe(&mut self, fuel: i16) {
        self.state.unpaid_fuel += i64::from(fuel);
        self.exit = None;
    }

    /// Pays that much of what is owed, and gives what is left of the slice.
    pub fn pay(&mut self, fuel: i64) -> ir::Value {
        let countdown = self.at(layout::counters().countdown);
        if fuel == 0 {
            return self.read(I64, countdown);
        }
        self.state.unpaid_fuel -= fuel;
        self.exit = None;
        if let Some(counter) = self.environment.native_instructions {
            let counter = self.word(counter as u64);
            self.add_to(I64, (counter, 0), fuel);
        }
        self.add_to(I64, countdown, -fuel)
    }

    pub fn pay_all(&mut self) {
        if self.state.unpaid_fuel != 0 {
            self.pay(self.state.unpaid_fuel);
        }
    }

    /// Pays, and exits if a safepoint is due that needs the frames.
    pub fn pay_and_check(&mut self) {
        let left = self.pay(self.state.unpaid_fuel);
        let is_due = self.test(IntCC::SignedLessThan, left, 0);
        let exit = self.exit_block();
        let renewal = self.new_cold_block();
        let after = self.new_block();
        self.ins().brif(is_due, renewal, &[], after, &[]);
        self.switch_to(renewal);
        let renew = self.word(address_of(runtime::renew_slice as *const ()));
        let unit = self.word(address_of(self.unit));
        self.call_preserving(renew, unit, unit);
        let left = self.pay(0);
        let is_still_due = self.test(IntCC::SignedLessThan, left, 0);
        self.ins().brif(is_still_due, exit, &[], after, &[]);
        self.switch_to(after);
    }

    /// Exits if finalizers are waiting, or if what the code takes for granted has changed.
    pub fn poll(&mut self) {
        if std::mem::take(&mut self.state.may_have_run) {
            self.guard_flag(self.unit.assumptions.hold.as_ptr(), true);
        }
        if std::mem::take(&mut self.state.may_have_freed) {
            self.guard_flag(layout::counters().is_safepoint_requested, false);
        }
    }

    pub fn guard_flag(&mut self, flag: *const bool, expected: bool) {
        let flag = self.at(flag);
        let flag = self.read(I8, flag);
        self.guard_is(flag, expected);
    }
}
