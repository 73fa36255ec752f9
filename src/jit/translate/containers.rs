//! Lists, tuples, strings and dicts: their lengths, items, displays and unpacking.

use bytecode::Op;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::micro_op::{MOST_ADDRESSED, Register};
use vm::cpu::cached::profile::Tags;
use vm::cpu::layout::{self, PAYLOAD, VALUE_SIZE};
use vm::prelude::*;

use super::emit::{Address, address_of};
use super::state::*;
use super::{Translator, require};
use crate::helpers;
use crate::runtime;

/// No sequence fills the address space.
pub const LENGTHS: Bounds = (0, 1 << 48);

impl Translator<'_> {
    /// Of a list, a tuple or a string at that address.
    pub fn length(&mut self, sequence: ir::Value, tag: Tag) -> ir::Value {
        if tag != Tag::List {
            return self.read_word(sequence, layout::LENGTH);
        }
        let list = self.environment.list;
        let len = self.read_word(sequence, PAYLOAD + list.len);
        let gap = self.read_word(sequence, PAYLOAD + list.gap);
        self.ins().isub(len, gap)
    }

    /// The slot is known to hold a list, a tuple, a string or a dict.
    pub fn put_length(&mut self, slot: SlotId) {
        match (self.virtual_in(slot), self.tags(slot).only()) {
            (Some((_, tuple)), Some(Tag::Tuple)) => self.put_constant(RESULT, &Value::int(tuple.len as i64)),
            (_, Some(tag)) if tag != Tag::Dict => {
                let sequence = self.bits_of(slot);
                let length = self.length(sequence, tag);
                self.put_int(RESULT, length, LENGTHS);
            }
            _ => self.call_helper(helpers::length, &[slot], 0, Tags::of(Tag::Int)),
        }
    }

    /// Where the items of a list or a tuple begin.
    pub fn items(&mut self, sequence: ir::Value, tag: Tag) -> Address {
        if tag == Tag::Tuple {
            return (sequence, layout::TUPLE_ITEMS);
        }
        let list = self.environment.list;
        let items = self.read_word(sequence, PAYLOAD + list.items);
        let gap = self.read_word(sequence, PAYLOAD + list.gap);
        self.element((items, 0), gap)
    }

    /// The position for a Python index. Exits if it is out of range.
    pub fn position(&mut self, length: ir::Value, index: SlotId) -> ir::Value {
        let mut position = self.bits_of(index);
        if self.slot(index).bounds.0 < 0 {
            let sign = self.ins().sshr_imm_u(position, 63);
            let correction = self.ins().band(sign, length);
            position = self.ins().iadd(position, correction);
        }
        let is_inside = self.ins().icmp(IntCC::UnsignedLessThan, position, length);
        self.guard_is(is_inside, true);
        position
    }

    /// Puts the item at a position that is in range in [`RESULT`].
    pub fn put_item(&mut self, sequence: ir::Value, tag: Tag, position: ir::Value) {
        let unit = match tag {
            Tag::Str => {
                let place = self.ins().iadd(sequence, position);
                self.read_byte((place, layout::TEXT_UNITS))
            }
            Tag::Unicode => {
                let distance = self.ins().imul_imm_s(position, 4);
                let place = self.ins().iadd(sequence, distance);
                let unit = self.read(I32, (place, layout::TEXT_UNITS));
                let unit = self.widen(unit);
                if self.site.failures.get() != 0 {
                    let string = self.call(runtime::make_character as *const (), &[unit]);
                    return self.put_bits(RESULT, tag, Bits::Word(string), Hold::Owned);
                }
                self.guard(IntCC::UnsignedLessThan, unit, 256);
                unit
            }
            _ => {
                let items = self.items(sequence, tag);
                let item = self.element(items, position);
                return self.read_value(RESULT, item, BOUND, Hold::Fleeting);
            }
        };
        self.put_character(tag, unit);
    }

    /// The string of one unit below 256.
    pub fn put_character(&mut self, tag: Tag, unit: ir::Value) {
        let table =
            self.word(address_of(if tag == Tag::Str { Str::table_of_singles() } else { Unicode::table_of_singles() }));
        let distance = self.ins().imul_imm_s(unit, 8);
        let place = self.ins().iadd(table, distance);
        let payload = self.read_word(place, 0);
        let string = self.ins().iadd_imm_s(payload, -(PAYLOAD as i64));
        self.put_bits(RESULT, tag, Bits::Word(string), Hold::Pinned);
        self.characters.insert(string, unit);
    }

    pub fn load_item(&mut self, object: SlotId, key: SlotId) -> Option<()> {
        let seen = &self.site.clone().operands[0];
        let name = name!("__getitem__");
        let (object, tag) =
            match self.narrow(object, self.seen(0), SEQUENCES.with(Tag::Dict).with(Tag::Instance).with(Tag::Other))? {
                Tag::Instance => match self.unwrap_instance(object, seen, name, Tags::ALL) {
                    Some(tag) => (RECEIVER, tag),
                    None => return self.call_special(object, seen, name, &[object, key]),
                },
                tag => (object, tag),
            };
        if tag == Tag::Dict {
            let dict = self.bits_of(object);
            return self.load_from_dict(dict, key);
        }
        match (tag, self.narrow(key, self.seen(1), INTEGERS.with(Tag::Other))?) {
            (Tag::Other, Tag::Int) if let Some(items) = self.guard_array(object, seen) => {
                return self.load_from_array(&items, key);
            }
            (Tag::Other, Tag::Int) => self.call_helper(helpers::item, &[object, key], 0, BOUND),
            (Tag::Other, _) => return None,
            (_, Tag::Other) if object == RECEIVER => return None,
            (_, Tag::Other) => self.call_helper(helpers::extended_slice, &[object, key], 0, Tags::of(tag)),
            _ => return self.load_from_sequence(object, tag, key),
        }
        self.finish()
    }

    pub fn load_from_sequence(&mut self, sequence: SlotId, tag: Tag, index: SlotId) -> Option<()> {
        if let (Some((tuple, Virtual { len, .. })), Some(index)) =
            (self.virtual_in(sequence), self.slot(index).constant_bits())
        {
            let position = if (index as i64) < 0 { index.wrapping_add(len as u64) } else { index };
            self.copy(field_slot(tuple, Some(position as usize).filter(|&position| position < len)?), RESULT);
            return self.finish();
        }
        let sequence = self.bits_of(sequence);
        let length = self.length(sequence, tag);
        let position = self.position(length, index);
        self.put_item(sequence, tag, position);
        self.finish_read()
    }

    pub fn store_item(&mut self, object: SlotId, key: SlotId, value: SlotId) -> Option<()> {
        let site = self.site.clone();
        let handled = Tags::of(Tag::List).with(Tag::Dict).with(Tag::Instance).with(Tag::Other);
        match self.narrow(object, self.seen(0), handled)? {
            Tag::Other => {
                self.narrow(key, self.seen(1), Tags::of(Tag::Int))?;
                let items = self.guard_array(object, &site.operands[0])?;
                self.store_in_array(&items, key, value)
            }
            Tag::Dict | Tag::Instance => match self.dict_in(object, &site.operands[0], name!("__setitem__")) {
                Some(dict) => self.store_in_dict(object, dict, key, value),
                None => self.call_special(object, &site.operands[0], name!("__setitem__"), &[object, key, value]),
            },
            _ => {
                self.narrow(key, self.seen(1), INTEGERS)?;
                let list = self.bits_of(object);
                let length = self.length(list, Tag::List);
                let position = self.position(length, key);
                let items = self.items(list, Tag::List);
                let place = self.element(items, position);
                self.store_operand(place, value);
                Some(())
            }
        }
    }

    pub fn slice(&mut self, op: Op, operands: &[SlotId]) -> Option<()> {
        let given = [Op::Slice0, Op::Slice1, Op::Slice2, Op::Slice3].iter().position(|&slice| slice == op)?;
        let tag = self.narrow(operands[0], self.seen(0), SEQUENCES)?;
        for (index, &bound) in operands.iter().enumerate().skip(1) {
            self.narrow(bound, self.seen(index), Tags::of(Tag::Int))?;
        }
        self.call_helper(helpers::slice, operands, given, Tags::of(tag));
        self.finish()
    }

    /// The operands are a list of new items, the list that gets them, and the bounds.
    pub fn store_slice(&mut self, op: Op, operands: &[SlotId]) -> Option<()> {
        let given = [Op::StoreSlice0, Op::StoreSlice1, Op::StoreSlice2, Op::StoreSlice3]
            .iter()
            .position(|&store| store == op)?;
        for (index, &operand) in operands.iter().enumerate() {
            let seen = if index < 3 { self.seen(index) } else { Tags::of(Tag::Int) };
            self.narrow(operand, seen, Tags::of(if index < 2 { Tag::List } else { Tag::Int }))?;
        }
        self.call_freeing_helper(helpers::store_slice, operands, given, Tags::of(Tag::None));
        self.finish()
    }

    pub fn build_tuple(&mut self, items: &[SlotId]) -> Option<()> {
        (items.len() <= MOST_FIELDS).then(|| self.put_tuple(RESULT, items))?;
        self.finish()
    }

    pub fn build_list(&mut self, items: &[SlotId]) -> Option<()> {
        (items.len() <= MOST_FIELDS).then(|| self.call_helper(helpers::build_list, items, 0, Tags::of(Tag::List)))?;
        self.finish()
    }

    /// Appends a copy of the item, or the item itself if the step uses it up.
    pub fn append(&mut self, list: SlotId, item: SlotId) -> Option<()> {
        self.guard_tag(list, Tag::List)?;
        let fields = self.environment.list;
        let object = self.bits_of(list);
        if item == list {
            self.copy(item, SPARE)
        } else {
            self.claim(item, SPARE)
        }
        self.own(SPARE);
        let len = self.read_word(object, PAYLOAD + fields.len);
        let capacity = self.read_word(object, PAYLOAD + fields.capacity);
        let is_full = self.ins().icmp(IntCC::Equal, len, capacity);
        self.only_if(is_full, true, |this| {
            let make_room = this.word(address_of(runtime::make_room as *const ()));
            let payload = this.ins().iadd_imm_s(object, PAYLOAD as i64);
            this.call_preserving(make_room, payload, payload);
        });
        let items = self.read_word(object, PAYLOAD + fields.items);
        let place = self.element((items, 0), len);
        let longer = self.ins().iadd_imm_s(len, 1);
        self.give_away(SPARE, place);
        self.write(longer, (object, PAYLOAD + fields.len));
        Some(())
    }

    /// Moves the last item of a list to [`RESULT`].
    pub fn pop(&mut self, list: SlotId) {
        let fields = self.environment.list;
        let object = self.bits_of(list);
        let length = self.length(object, Tag::List);
        self.guard_is(length, true);
        let len = self.add_to(ir::types::I64, (object, PAYLOAD + fields.len), -1);
        let items = self.read_word(object, PAYLOAD + fields.items);
        let place = self.element((items, 0), len);
        self.read_value(RESULT, place, BOUND, Hold::Owned);
    }

    /// Where each item goes, from the first on.
    pub fn unpacking_targets(&self, to: [Register; MOST_ADDRESSED], count: u32) -> Vec<SlotId> {
        match to.get(..count as usize) {
            Some(registers) => registers.iter().map(|&register| self.slot_of(register)).collect(),
            None => self.row(to[0], count).into_iter().rev().collect(),
        }
    }

    pub fn unpack(&mut self, source: SlotId, targets: &[SlotId]) -> Option<()> {
        let seen = &self.site.clone().operands[0];
        let handled = Tags::of(Tag::Tuple).with(Tag::List);
        require(targets.len() <= 2 * MOST_FIELDS)?;
        let (source, tag) = match self.narrow(source, self.seen(0), handled.with(Tag::Instance))? {
            Tag::Instance => (RECEIVER, self.unwrap_instance(source, seen, name!("__iter__"), handled)?),
            tag => (source, tag),
        };
        // All items are read before any target is written, since that may free the source.
        let staging = self.state.slots.len().max(targets.iter().max()? + 1);
        if let Some((tuple, Virtual { len, .. })) = self.virtual_in(source) {
            (len == targets.len())
                .then(|| (0..len).for_each(|index| self.copy(field_slot(tuple, index), staging + index)))?;
        } else {
            let sequence = self.bits_of(source);
            let length = self.length(sequence, tag);
            let (items, offset) = self.items(sequence, tag);
            self.guard(IntCC::Equal, length, targets.len() as i64);
            (0..targets.len()).for_each(|index| {
                self.read_value(staging + index, (items, offset + index * VALUE_SIZE), BOUND, Hold::Fleeting)
            });
        }
        self.consumed().into_iter().for_each(|source| self.transfer(source, SPARE));
        targets.iter().enumerate().for_each(|(index, &target)| self.assign(target, staging + index));
        self.state.slots.truncate(staging);
        Some(())
    }
}
