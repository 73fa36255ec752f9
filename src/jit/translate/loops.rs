//! Loops. A head is translated before the ends that lead back to it, so it starts from a plan of what they will bring.
//!
//! The first plan says that nothing changes. An end that brings more widens the plan, and the unit is translated again.

use cranelift_codegen::ir;
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Tags;
use vm::prelude::Tag;

use super::Translator;
use super::state::*;

#[derive(Clone, Copy, Default)]
struct SlotPlan {
    /// The tags of the other values that the loop puts there.
    assigned: Tags,
    /// The tags that the first step to read it has seen. They are checked once, before the loop.
    expected: Option<Tags>,
    loses_shape: bool,
}

#[derive(Default)]
pub struct Plan {
    slots: Vec<SlotPlan>,
    pushed: usize,
}

/// The addresses of the inlined calls that lead to a loop, and of its label.
pub type PlanKey = Vec<usize>;

pub struct Head {
    key: PlanKey,
    block: ir::Block,
    slots: Vec<Slot>,
    /// The slots whose numbers are the block's parameters.
    carried: Vec<SlotId>,
    pushed: usize,
}

impl Translator<'_> {
    fn slot_plan(&mut self, key: &PlanKey, slot: SlotId) -> &mut SlotPlan {
        let slots = &mut self.plans.get_mut(key).expect("the head has made it").slots;
        slots.resize(slots.len().max(slot + 1), SlotPlan::default());
        &mut slots[slot]
    }

    pub fn note_use(&mut self, slot: SlotId, seen: Tags) {
        if seen != Tags::NONE {
            self.first_uses.entry(self.slot(slot).identity).or_insert(seen);
        }
    }

    /// Forgets the registers above the stack at the present label.
    pub fn trim_stack(&mut self) {
        if let (MicroOp::Label { place }, true) = (self.site.step.op, self.site.is_decoded_label()) {
            let end = self.body().stack_slot(place.depth);
            (end..self.state.slots.len()).for_each(|slot| self.release(slot));
        }
    }

    /// Begins the loop at the present label, and gives the number of its head.
    pub fn enter_loop(&mut self) -> usize {
        let calls = self.bodies.iter().skip(1).map(|body| body.call.address());
        let key: PlanKey = calls.chain([self.site.address()]).collect();
        let pushed = self.plans.entry(key.clone()).or_default().pushed;
        self.poll();
        let live: Vec<SlotId> = self.state.all().filter(|&slot| self.slot(slot).form != Form::Dead).collect();
        for &slot in live.iter().filter(|&&slot| slot >= FIRST_REGISTER) {
            let Some(expected) = self.slot_plan(&key, slot).expected else { continue };
            self.note_use(slot, expected);
            if self.site.failures.get() == 0 || self.site.failures.get() == 1 && expected.is_within(MACHINE_NUMBERS) {
                self.guard_tags(slot, expected);
            }
        }
        self.push_frames(pushed);
        self.materialize_all();
        self.pay_all();

        let block = self.new_block();
        let mut carried = Vec::new();
        let mut slots = Vec::new();
        for slot in self.state.all() {
            let plan = *self.slot_plan(&key, slot);
            let content = self.slot(slot);
            let tags = content.tags.union(plan.assigned);
            slots.push(if content.form == Form::Dead {
                content
            } else if plan.assigned == Tags::NONE || slot < FIRST_REGISTER {
                match content.hold() {
                    Some(_) if slot >= FIRST_REGISTER => self.store(slot),
                    Some(Hold::Lent(_) | Hold::Fleeting) => self.own(slot),
                    _ => {}
                }
                Slot { shape: content.shape.filter(|_| !plan.loses_shape), ..self.slot(slot) }
            } else if plan.expected.is_some() && is_carried(tags) {
                carried.push(slot);
                let bits = self.bits_parameter(block, tags.contains(Tag::Float));
                self.fresh(Form::Loaded(Loaded { tag: None, bits, hold: Hold::Pinned, is_stored: false }), tags)
            } else {
                self.store(slot);
                self.fresh(Form::InMemory, tags)
            });
        }
        self.jump_to_head(block, &carried);
        self.switch_to(block);
        (self.state.slots, self.exit) = (slots.clone(), None);
        self.state.loops.push(self.heads.len());
        self.heads.push(Head { key, block, slots, carried, pushed: self.state.pushed });
        self.heads.len() - 1
    }

    fn jump_to_head(&mut self, block: ir::Block, carried: &[SlotId]) {
        let argument = |&slot: &SlotId| {
            let bits = self.load(slot).bits;
            if self.tags(slot).contains(Tag::Float) { self.as_float(bits) } else { self.as_word(bits) }
        };
        let arguments: Vec<_> = carried.iter().map(argument).collect();
        self.go_to(block, &arguments);
    }

    /// Ends the path with a jump back to a head, whose label is the present site.
    pub fn repeat_loop(&mut self, number: usize) {
        // A jump into the middle of a loop has come past its head.
        if !self.state.loops.contains(&number) {
            return self.give_up();
        }
        self.trim_stack();
        // The check of the fuel sees a request too.
        self.state.may_have_freed = false;
        self.poll();
        let Head { key, block, slots, carried, pushed } = &self.heads[number];
        let key = key.clone();
        let block = *block;
        let slots = slots.clone();
        let carried = carried.clone();
        let pushed = *pushed;
        if self.state.pushed > pushed {
            self.plans.entry(key.clone()).or_default().pushed = self.state.pushed;
            self.is_settled = false;
        }
        self.materialize_all();
        for (slot, at_head) in slots.iter().enumerate().filter(|(_, at_head)| at_head.form != Form::Dead) {
            let here = self.slot(slot);
            if slot < FIRST_REGISTER {
                if at_head.hold() == Some(Hold::Owned) && here.form != Form::Dead {
                    self.own(slot);
                }
            } else if at_head.is_stored() {
                self.store(slot);
            }
            let plan = self.slot_plan(&key, slot);
            let is_other = here.identity != at_head.identity && slot >= FIRST_REGISTER;
            let has_widened = is_other && (plan.assigned == Tags::NONE || !here.tags.is_within(at_head.tags));
            let loses_shape = at_head.shape.is_some() && here.shape != at_head.shape;
            plan.loses_shape |= loses_shape;
            if is_other {
                plan.assigned = plan.assigned.union(if here.form == Form::Dead { Tags::ALL } else { here.tags });
            }
            self.is_settled &= !has_widened && !loses_shape;
        }
        if !self.is_settled {
            return self.give_up();
        }
        self.pay_and_check();
        self.jump_to_head(block, &carried);
        self.is_open = false;
    }

    /// Adds to the plans what the loops have been found to read.
    pub fn plan_guards(&mut self) {
        for head in std::mem::take(&mut self.heads) {
            for (slot, content) in head.slots.iter().enumerate().skip(FIRST_REGISTER) {
                let Some(&seen) = self.first_uses.get(&content.identity).filter(|_| content.form != Form::Dead) else {
                    continue;
                };
                let plan = self.slot_plan(&head.key, slot);
                if plan.expected.is_none() {
                    plan.expected = Some(seen);
                    let would_be_carried = plan.assigned != Tags::NONE && is_carried(content.tags);
                    self.is_settled &= content.tags.is_within(seen) && !would_be_carried;
                }
            }
        }
    }
}

fn is_carried(tags: Tags) -> bool {
    tags.only().is_some() && tags.is_within(MACHINE_NUMBERS)
}
