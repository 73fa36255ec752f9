//! Lookups in dicts and sets. Machine code finds the address of a value, and reads or writes that itself.

use std::cell::Cell;
use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::{Seen, Tags};
use vm::cpu::layout::{self, PAYLOAD, TableLayout, VALUE_SIZE};
use vm::object::mapping::{Entry, Set, Stored};
use vm::prelude::*;

use super::Translator;
use super::benefit::CallOut;
use super::emit::{Truth, address_of};
use super::state::*;
use crate::{helpers, runtime};

const TABLE: usize = PAYLOAD + offset_of!(Dict, table);

impl Translator<'_> {
    /// The address of the dict in a slot, or of the one inside an instance whose class leaves that method as it is.
    pub fn dict_in(&mut self, slot: SlotId, seen: &Seen, method: &Str) -> Option<ir::Value> {
        if self.tags(slot).only() == Some(Tag::Dict) {
            return Some(self.bits_of(slot));
        }
        self.unwrap_instance(slot, seen, method, Tags::of(Tag::Dict))?;
        Some(self.bits_of(RECEIVER))
    }

    fn search<V: Stored>(&mut self, table: ir::Value, key: SlotId, seen: Tags) -> ir::Value {
        if let Some(tag @ (Tag::Str | Tag::Int)) = self.likely(key, seen).only() {
            self.guard_tag(key, tag);
        }
        let find = match self.tags(key).only() {
            Some(Tag::Str) => runtime::find::<V, { Tag::Str as u8 }>,
            Some(Tag::Int) => runtime::find::<V, { Tag::Int as u8 }>,
            _ => runtime::find::<V, { Tag::Unbound as u8 }>,
        };
        let (bits, tag) = (self.bits_of(key), self.tag_of(key));
        let tag = self.widen(tag);
        self.call(find as *const (), &[table, tag, bits])
    }

    /// A dict that serves as a record has a name at the same position as the last one.
    fn search_for_name(&mut self, table: ir::Value, name: SlotId) -> ir::Value {
        let hint = Rc::new(Cell::new(0));
        let fields = self.environment.vector;
        let place = self.word(address_of(Rc::as_ptr(&hint)));
        let name = self.bits_of(name);
        self.kept.hints.push(hint);
        let (missed, done) = (self.new_block(), self.new_block());
        let position = self.read_word(place, 0);
        let len = self.read_word(table, TableLayout::ENTRIES + fields.len);
        let is_inside = self.ins().icmp(IntCC::UnsignedLessThan, position, len);
        self.continue_if(is_inside, true, missed);
        let entries = self.read_word(table, TableLayout::ENTRIES + fields.items);
        let distance = self.ins().imul_imm_s(position, size_of::<Entry<Value>>() as i64);
        let entry = self.ins().iadd(entries, distance);
        let key = offset_of!(Entry<Value>, key);
        let tag = self.read(I32, (entry, key + layout::TAG));
        let bits = self.read_word(entry, key + layout::BITS);
        for is_same in [self.ins().icmp(IntCC::Equal, bits, name), self.test(IntCC::Equal, tag, Tag::Str as i64)] {
            self.continue_if(is_same, true, missed);
        }
        let value = self.ins().iadd_imm_s(entry, offset_of!(Entry<Value>, value) as i64);
        self.go_to(done, &[value]);
        self.switch_to(missed);
        let name = self.ins().iadd_imm_s(name, PAYLOAD as i64);
        let value = self.call(runtime::find_name as *const (), &[table, name, place]);
        self.go_to(done, &[value]);
        self.switch_to(done);
        self.parameter(done, I64)
    }

    fn is_constant_name(&self, key: SlotId) -> bool {
        self.constant(key).is_some_and(|key| key.tag() == Tag::Str)
    }

    /// The address of a key's value, or 0. Exits if it takes Python code to tell.
    pub fn find(&mut self, dict: ir::Value, key: SlotId, seen: Tags) -> ir::Value {
        self.note_call_out(CallOut::Lookup);
        let table = self.ins().iadd_imm_s(dict, TABLE as i64);
        let place = match self.is_constant_name(key) {
            true => self.search_for_name(table, key),
            false => self.search::<Value>(table, key, seen),
        };
        self.guard(IntCC::NotEqual, place, runtime::UNDECIDED as i64);
        place
    }

    pub fn load_from_dict(&mut self, dict: ir::Value, key: SlotId) -> Option<()> {
        let find = |this: &mut Self| this.find(dict, key, this.seen(1));
        let place = if self.site.failures.get() == 0 { find(self) } else { self.split_off_unless(key, find)? };
        self.guard_is(place, true);
        self.read_value(RESULT, (place, 0), BOUND, Hold::Fleeting);
        self.finish_read()
    }

    /// Puts what `dict.get` gives in [`RESULT`].
    pub fn get_from_dict(&mut self, dict: SlotId, (key, seen): (SlotId, Tags), default: Option<SlotId>) {
        match default {
            Some(default) => self.copy(default, SPARE),
            None => self.put_constant(SPARE, &Value::NONE),
        }
        self.load(SPARE);
        let dict = self.bits_of(dict);
        let place = self.find(dict, key, seen);
        let fallback = self.scratch(VALUE_SIZE);
        self.write_value(SPARE, (fallback, 0));
        let place = self.ins().select(place, place, fallback);
        // The step is about to release the default, and that gives a fleeting value a count first.
        self.read_value(RESULT, (place, 0), BOUND, Hold::Fleeting);
    }

    pub fn is_in_dict(&mut self, dict: ir::Value, key: SlotId, seen: Tags) -> Truth {
        Truth::Computed(self.find(dict, key, seen))
    }

    /// Exits unless the container is a set.
    pub fn is_in_set(&mut self, container: SlotId, member: SlotId) -> Truth {
        let set = self.guard_payload(container, std::any::TypeId::of::<Set>());
        let table = self.ins().iadd_imm_s(set, (PAYLOAD + offset_of!(Set, table)) as i64);
        let place = self.search::<()>(table, member, self.seen(0));
        self.guard(IntCC::NotEqual, place, runtime::UNDECIDED as i64);
        Truth::Computed(place)
    }

    /// `holder` is the dict, or an instance with one inside.
    pub fn store_in_dict(&mut self, holder: SlotId, dict: ir::Value, key: SlotId, value: SlotId) -> Option<()> {
        // The old value may be freed, and with it whatever was read from the heap to make these.
        [holder, key, value].into_iter().for_each(|slot| _ = self.load(slot));
        self.secure_fleeting();
        self.state.may_have_freed = true;
        let is_new = matches!(self.site.step.op, MicroOp::AddPair { .. });
        let done = self.new_block();
        if self.is_constant_name(key) && !is_new && !self.slot(value).may_be_object() {
            self.overwrite_number(dict, key, value, done);
        }
        self.put_bits(CALLEE, Tag::Dict, Bits::Word(dict), Hold::Pinned);
        self.call_helper(helpers::set_dict_item, &[CALLEE, key, value], 0, Tags::of(Tag::None));
        self.go_to(done, &[]);
        self.switch_to(done);
        self.finish()
    }

    /// Jumps to `done` if the key has had a number or the like, as a counter has, and now has the new one.
    fn overwrite_number(&mut self, dict: ir::Value, key: SlotId, value: SlotId, done: ir::Block) {
        let place = self.find(dict, key, Tags::NONE);
        let otherwise = self.new_block();
        let roles = self.read(I8, (dict, TABLE + TableLayout::ROLES));
        self.continue_if(roles, false, otherwise);
        self.continue_if(place, true, otherwise);
        let tag = self.read(I32, (place, layout::TAG));
        let is_object = self.test(IntCC::UnsignedGreaterThanOrEqual, tag, Tag::Str as i64);
        self.continue_if(is_object, false, otherwise);
        self.write_value(value, (place, 0));
        self.go_to(done, &[]);
        self.switch_to(otherwise);
    }
}
