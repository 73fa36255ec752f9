//! `for` loops over ranges and the built-in containers.

use std::mem::offset_of;

use bytecode::Flags;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::profile::{Sample, Tags};
use vm::cpu::frame::Sequel;
use vm::cpu::layout::{self, Allocation, PAYLOAD, PositionIteratorLayout, RangeIteratorLayout};
use vm::object::sequence::{Enumerate, PositionIterator, Reversed};
use vm::prelude::*;

use super::emit::address_of;
use super::state::*;
use super::{Translator, require};
use crate::{helpers, runtime};

const SEQUENCE: usize = PAYLOAD + PositionIteratorLayout::SEQUENCE;
const NEXT: usize = PAYLOAD + PositionIteratorLayout::NEXT;

/// The tags that an iterator may have.
const ITERATORS: Tags =
    Tags::of(Tag::RangeIterator).with(Tag::PositionIterator).with(Tag::Generator).with(Tag::Other).with(Tag::Instance);

/// Asking one of these for an item runs no Python code, and asking again after its end does no harm.
const INERT_ITERATORS: [&str; 8] = [
    "listreverseiterator",
    "deque_iterator",
    "dictionary-keyiterator",
    "dictionary-valueiterator",
    "dictionary-itemiterator",
    "setiterator",
    "bytearray_iterator",
    "arrayiterator",
];

impl Translator<'_> {
    pub fn get_iterator(&mut self, iterable: SlotId) -> Option<()> {
        let tag = self.narrow(iterable, self.seen(0), ITERATORS.union(SEQUENCES).with(Tag::Dict))?;
        if tag == Tag::Instance {
            let site = self.site.clone();
            let shape = self.narrow_shape(iterable, &site.operands[0])?;
            // Nothing has to check what a generator function returns.
            let method = self.shapes[shape].0.lookup(name!("__iter__"))?.into_exact::<Function>().ok()?;
            require(method.has(Flags::GENERATOR))?;
            return self.call_special(iterable, &site.operands[0], name!("__iter__"), &[iterable]);
        } else if matches!(tag, Tag::Dict | Tag::Other) {
            self.call_helper(helpers::iterator, &[iterable], 0, BOUND);
            return self.finish();
        } else if !SEQUENCES.contains(tag) {
            self.claim(iterable, RESULT);
            return self.finish();
        }
        self.claim(iterable, SPARE);
        self.own(SPARE);
        let iterator = self.allocate(Allocation::of::<PositionIterator>(0));
        self.give_away(SPARE, (iterator, SEQUENCE));
        self.write_word(0, (iterator, NEXT));
        self.write_word(
            address_of(PositionIterator::definition_for(tag)),
            (iterator, PAYLOAD + PositionIteratorLayout::DEFINITION),
        );
        self.put_bits(RESULT, Tag::PositionIterator, Bits::Word(iterator), Hold::Owned);
        self.finish()
    }

    pub fn next_item(&mut self, slot: SlotId) -> Option<()> {
        let tag = self.narrow(slot, self.seen(0), ITERATORS)?;
        if tag == Tag::Other {
            return self.next_of_other(slot);
        } else if tag == Tag::Generator {
            return self.resume_generator(slot, &self.site.clone().operands[0], None);
        } else if tag == Tag::Instance {
            let shape = self.narrow_shape(slot, &self.site.clone().operands[0])?;
            require(self.shapes[shape].0.layout.payload.is_none())?;
            return self.ask_special(shape, name!("next"), &[slot], Sequel::NextItem);
        }
        let iterator = self.bits_of(slot);
        if tag == Tag::RangeIterator {
            let [next, step, left] = [RangeIteratorLayout::NEXT, RangeIteratorLayout::STEP, RangeIteratorLayout::LEFT]
                .map(|field| PAYLOAD + field);
            let count = self.read_word(iterator, left);
            self.leave_loop_unless(count, slot, |_| {});
            let number = self.read_word(iterator, next);
            let stride = self.read_word(iterator, step);
            let fewer = self.ins().iadd_imm_s(count, -1);
            let following = self.ins().iadd(number, stride);
            self.write(fewer, (iterator, left));
            self.write(following, (iterator, next));
            self.put_int(RESULT, number, UNBOUNDED);
            return self.finish();
        }
        self.next_by_position(slot, iterator)?;
        if let Some(tag) = self.site.result.get().only() {
            self.guard_tag(RESULT, tag);
        }
        self.add_to(I64, (iterator, NEXT), 1);
        self.finish()
    }

    /// Reads the item that a position iterator is at, or leaves the loop of the iterator in `slot`.
    fn next_by_position(&mut self, slot: SlotId, iterator: ir::Value) -> Option<()> {
        let seen = self.seen(1);
        let found = self.read(I32, (iterator, SEQUENCE + layout::TAG));
        let cases = seen.intersection(SEQUENCES).iter().map(|tag| (tag as u64, tag)).collect();
        let tag = self.choose(slot, found, cases, !seen.is_within(SEQUENCES))?;
        let sequence = self.read_word(iterator, SEQUENCE + layout::BITS);
        let position = self.read_word(iterator, NEXT);
        let length = self.length(sequence, tag);
        let has_item = self.ins().icmp(IntCC::UnsignedLessThan, position, length);
        self.leave_loop_unless(has_item, slot, |this| {
            this.read_value(SPARE, (iterator, SEQUENCE), Tags::of(tag), Hold::Owned);
            this.put_constant(RESULT, &Value::NONE);
            this.give_away(RESULT, (iterator, SEQUENCE));
            this.release(SPARE);
        });
        self.put_item(sequence, tag, position);
        Some(())
    }

    /// `enumerate` over a sequence, or an iterator that runs no Python code.
    fn next_of_other(&mut self, slot: SlotId) -> Option<()> {
        let samples = self.site.operands[0].samples();
        let [Sample::Other { payload, definition: Some(definition), .. }] = samples[..] else { return None };
        let is_enumeration = definition.name == "enumerate" && self.seen(1) != Tags::NONE;
        require(is_enumeration || INERT_ITERATORS.contains(&definition.name))?;
        let iterator = self.guard_payload(slot, payload);
        if definition.name == "listreverseiterator" {
            // `reversed` has the same payload, and may go through any sequence.
            let found = self.read_word(iterator, PAYLOAD + Reversed::DEFINITION);
            self.guard(IntCC::Equal, found, address_of(definition) as i64);
        }
        if !is_enumeration {
            self.secure_fleeting();
            self.state.may_have_freed = true;
            let room = self.scratch(layout::VALUE_SIZE);
            self.write_value(slot, (room, 0));
            let outcome = self.call(runtime::advance as *const (), &[room]);
            self.guard(IntCC::NotEqual, outcome, runtime::FAILED as i64);
            self.leave_loop_unless(outcome, slot, |_| {});
            self.read_value(RESULT, (room, 0), BOUND, Hold::Owned);
            return self.finish();
        }
        let [source, count] =
            [offset_of!(Enumerate, source), offset_of!(Enumerate, count)].map(|field| (iterator, PAYLOAD + field));
        self.read_value(CALLEE, source, BOUND, Hold::Pinned);
        self.read_value(RECEIVER, count, BOUND, Hold::Pinned);
        self.guard_tag(CALLEE, Tag::PositionIterator)?;
        self.guard_tag(RECEIVER, Tag::Int)?;
        self.guard_bounds(RECEIVER, (0, i64::MAX - 1))?;
        let source = self.bits_of(CALLEE);
        self.next_by_position(slot, source)?;
        self.add_to(I64, (source, NEXT), 1);
        self.add_to(I64, (iterator, count.1 + layout::BITS), 1);
        self.transfer(RESULT, SPARE);
        self.put_tuple(RESULT, &[RECEIVER, SPARE]);
        self.finish()
    }

    fn leave_loop_unless(&mut self, has_item: ir::Value, iterator: SlotId, note_end: impl FnOnce(&mut Self)) {
        let Some(link) = self.body().reading.link(&self.site) else { return self.guard_is(has_item, true) };
        let ended = self.new_block();
        self.continue_if(has_item, true, ended);
        let onward = Path { block: self.block(), state: self.state.clone() };
        let exit = self.exit;
        self.switch_to(ended);
        self.release_temporaries();
        note_end(self);
        self.release(iterator);
        self.follow(link);
        self.resume(onward);
        self.exit = exit;
    }
}
