//! Reading and writing slots, with as few changes to reference counts as leave every object's lifetime as it is.

use cranelift_codegen::ir;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use vm::cpu::cached::profile::Tags;
use vm::cpu::layout;
use vm::prelude::*;

use super::Translator;
use super::emit::Address;
use super::state::*;

impl Translator<'_> {
    pub fn slot(&self, slot: SlotId) -> Slot {
        self.state.slot(slot)
    }

    pub fn tags(&self, slot: SlotId) -> Tags {
        self.slot(slot).tags
    }

    /// Overwrites what is known, and emits nothing.
    pub fn put(&mut self, slot: SlotId, content: Slot) {
        if slot >= self.state.slots.len() {
            self.state.slots.resize(slot + 1, Slot::DEAD);
            self.most_slots = self.most_slots.max(slot + 1);
        }
        let old = std::mem::replace(&mut self.state.slots[slot], content);
        if !TEMPORARIES.contains(&slot) || [old, content].iter().any(|slot| slot.hold() == Some(Hold::Owned)) {
            self.exit = None;
        }
    }

    pub fn fresh(&mut self, form: Form, tags: Tags) -> Slot {
        self.identities += 1;
        Slot { form, identity: self.identities, tags, shape: None, bounds: UNBOUNDED }
    }

    pub fn put_in_memory(&mut self, slot: SlotId, tags: Tags) {
        let content = self.fresh(Form::InMemory, tags);
        self.put(slot, content);
    }

    pub fn put_bits(&mut self, slot: SlotId, tag: Tag, bits: Bits, hold: Hold) {
        let mut content = self.fresh(Form::Loaded(Loaded { tag: None, bits, hold, is_stored: false }), Tags::of(tag));
        content.bounds = match (tag, bits) {
            (Tag::Int | Tag::Bool, Bits::Constant(number)) => (number as i64, number as i64),
            (Tag::Bool, _) => (0, 1),
            _ => UNBOUNDED,
        };
        self.put(slot, content);
    }

    pub fn put_int(&mut self, slot: SlotId, number: ir::Value, bounds: Bounds) {
        self.put_bits(slot, Tag::Int, Bits::Word(number), Hold::Pinned);
        self.state.slots[slot].bounds = bounds;
    }

    pub fn put_float(&mut self, slot: SlotId, number: ir::Value) {
        self.put_bits(slot, Tag::Float, Bits::Float(number), Hold::Pinned);
    }

    /// Something else keeps the value alive, as [`Hold::Pinned`] asks.
    pub fn put_constant(&mut self, slot: SlotId, value: &Value) {
        let (tag, bits) = layout::parts(value);
        self.constants.insert((tag as u32, bits), value.clone());
        self.put_bits(slot, tag, Bits::Constant(bits), Hold::Pinned);
    }

    pub fn constant(&self, slot: SlotId) -> Option<Value> {
        self.constants.get(&(self.tags(slot).only()? as u32, self.slot(slot).constant_bits()?)).cloned()
    }

    fn read_parts(&mut self, (base, offset): Address, tags: Tags) -> (Option<ir::Value>, Bits) {
        let tag = tags.only().is_none().then(|| self.read(I32, (base, offset + layout::TAG)));
        let bits = match tags.only() {
            Some(Tag::Float) => Bits::Float(self.read(F64, (base, offset + layout::BITS))),
            Some(Tag::None | Tag::Unbound) => Bits::Constant(0),
            _ => Bits::Word(self.read(I64, (base, offset + layout::BITS))),
        };
        (tag, bits)
    }

    /// Reads a value that has one of those tags into a dead slot.
    pub fn read_value(&mut self, slot: SlotId, address: Address, tags: Tags, hold: Hold) {
        let (tag, bits) = self.read_parts(address, tags);
        let content = self.fresh(Form::Loaded(Loaded { tag, bits, hold, is_stored: false }), tags);
        self.put(slot, content);
    }

    pub fn register_address(&self, slot: SlotId) -> Address {
        (self.registers, (slot - FIRST_REGISTER) * layout::VALUE_SIZE)
    }

    /// The slot's two words. A virtual object is made for that.
    pub fn load(&mut self, slot: SlotId) -> Loaded {
        match self.slot(slot).form {
            Form::Loaded(loaded) => return loaded,
            Form::Virtual(object) => self.materialize(object),
            Form::Dead => self.put_in_memory(slot, Tags::ALL),
            Form::InMemory => {
                let (tag, bits) = self.read_parts(self.register_address(slot), self.tags(slot));
                self.state.slots[slot].form = Form::Loaded(Loaded { tag, bits, hold: Hold::Owned, is_stored: true });
            }
        }
        self.load(slot)
    }

    pub fn tag_of(&mut self, slot: SlotId) -> ir::Value {
        match self.tags(slot).only() {
            Some(tag) => self.tag_constant(tag),
            None => self.load(slot).tag.expect("a slot with several tags has its own"),
        }
    }

    pub fn bits_of(&mut self, slot: SlotId) -> ir::Value {
        let bits = self.load(slot).bits;
        self.as_word(bits)
    }

    /// Writes the two words, and changes no count.
    pub fn write_value(&mut self, slot: SlotId, (base, offset): Address) {
        let bits = match self.load(slot).bits {
            Bits::Float(number) => number,
            bits => self.as_word(bits),
        };
        let tag = self.tag_of(slot);
        self.write(tag, (base, offset + layout::TAG));
        self.write(bits, (base, offset + layout::BITS));
    }

    fn set_loaded(&mut self, slot: SlotId, loaded: Loaded) {
        self.put(slot, Slot { form: Form::Loaded(loaded), ..self.slot(slot) });
    }

    fn set_hold(&mut self, slot: SlotId, hold: Hold) {
        let loaded = self.load(slot);
        self.set_loaded(slot, Loaded { hold, ..loaded });
    }

    /// Emits code for the case that the slot holds an object, given its address.
    fn if_object(&mut self, slot: SlotId, emit: impl FnOnce(&mut Self, ir::Value)) {
        let object = self.bits_of(slot);
        if self.tags(slot).intersection(Tags::IMMEDIATE) == Tags::NONE {
            return emit(self, object);
        }
        let tag = self.tag_of(slot);
        let is_object = self.test(IntCC::UnsignedGreaterThanOrEqual, tag, Tag::Str as i64);
        self.only_if(is_object, false, |this| emit(this, object));
    }

    /// Gives the slot a count of its own.
    pub fn own(&mut self, slot: SlotId) {
        if let Form::Virtual(object) = self.slot(slot).form {
            self.materialize(object);
        }
        if self.slot(slot).hold().is_some_and(|hold| hold != Hold::Owned) {
            self.if_object(slot, |this, object| _ = this.add_to(I32, (object, layout::COUNT), 1));
            self.set_hold(slot, Hold::Owned);
        }
    }

    /// Comes before anything that may free an object.
    pub fn secure_fleeting(&mut self) {
        for slot in self.state.all().rev() {
            let content = self.slot(slot);
            if content.hold() == Some(Hold::Fleeting) {
                self.own(slot);
                for other in self.state.all() {
                    if self.slot(other).identity == content.identity && self.slot(other).hold() == Some(Hold::Fleeting)
                    {
                        self.set_hold(other, Hold::Lent(slot));
                    }
                }
            }
        }
    }

    /// Makes a register hold its value in memory.
    pub fn store(&mut self, slot: SlotId) {
        if self.slot(slot).form != Form::Dead && !self.slot(slot).is_stored() {
            self.own(slot);
            self.write_value(slot, self.register_address(slot));
            let loaded = self.load(slot);
            self.set_loaded(slot, Loaded { is_stored: true, ..loaded });
        }
    }

    fn borrowers(&self, lender: SlotId) -> Vec<SlotId> {
        self.state.all().filter(|&slot| self.state.slots[slot].is_lent_by(lender)).collect()
    }

    /// Takes an object out of its register in memory, which must not keep it once the count has gone elsewhere.
    fn unstore(&mut self, slot: SlotId) {
        if self.slot(slot).is_stored() {
            let loaded = self.load(slot);
            let (base, offset) = self.register_address(slot);
            if self.slot(slot).may_be_object() {
                let unbound = self.tag_constant(Tag::Unbound);
                self.write(unbound, (base, offset + layout::TAG));
            }
            self.set_loaded(slot, Loaded { is_stored: false, ..loaded });
        }
    }

    /// `to` is dead.
    pub fn copy(&mut self, from: SlotId, to: SlotId) {
        if let Form::Virtual(_) = self.slot(from).form {
            return self.put(to, self.slot(from));
        }
        let loaded = self.load(from);
        let hold = if self.slot(from).hold() == Some(Hold::Owned) { Hold::Lent(from) } else { loaded.hold };
        self.put(to, Slot { form: Form::Loaded(Loaded { hold, is_stored: false, ..loaded }), ..self.slot(from) });
    }

    /// `to` is dead, and `from` becomes so.
    pub fn transfer(&mut self, from: SlotId, to: SlotId) {
        self.unstore(from);
        self.put(to, self.slot(from));
        self.put(from, Slot::DEAD);
        self.borrowers(from).into_iter().for_each(|borrower| self.set_hold(borrower, Hold::Lent(to)));
    }

    /// Moves the value, with a count, to a place on the heap that holds none.
    pub fn give_away(&mut self, slot: SlotId, address: Address) {
        self.own(slot);
        self.write_value(slot, address);
        self.disown(slot);
    }

    /// Its count has gone to the heap.
    pub fn disown(&mut self, slot: SlotId) {
        self.unstore(slot);
        self.borrowers(slot).into_iter().for_each(|borrower| self.set_hold(borrower, Hold::Fleeting));
        self.put(slot, Slot::DEAD);
    }

    /// Drops the value, and leaves the slot dead.
    pub fn release(&mut self, slot: SlotId) {
        let content = self.slot(slot);
        if let Form::Virtual(object) = content.form {
            self.put(slot, Slot::DEAD);
            if self.state.references_to(object).is_empty() {
                self.discard_virtual(object);
            }
            return;
        } else if content.hold() == Some(Hold::Owned) {
            self.unstore(slot);
            match self.borrowers(slot).split_last() {
                Some((&heir, others)) => {
                    self.set_hold(heir, Hold::Owned);
                    others.iter().for_each(|&other| self.set_hold(other, Hold::Lent(heir)));
                }
                None => {
                    self.secure_fleeting();
                    self.if_object(slot, Self::drop_count);
                    self.state.may_have_freed |=
                        !content.tags.is_within(NUMBERS.union(STRINGS).with(Tag::None).with(Tag::RangeIterator));
                }
            }
        }
        if content.form != Form::Dead {
            // Any that are left have borrowed what has turned out to be no object.
            self.borrowers(slot).into_iter().for_each(|borrower| self.set_hold(borrower, Hold::Pinned));
            self.put(slot, Slot::DEAD);
        }
    }

    pub fn drop_count(&mut self, object: ir::Value) {
        let count = self.add_to(I32, (object, layout::COUNT), -1);
        let is_last = self.test(IntCC::Equal, count, 0);
        self.only_if(is_last, true, |this| {
            let kind = this.read_word(object, layout::KIND);
            let destroy = this.read_word(kind, layout::DESTROY);
            // No floating-point register survives an ordinary call.
            let is_float = |slot: &Slot| matches!(slot.form, Form::Loaded(Loaded { bits: Bits::Float(_), .. }));
            if this.state.slots.iter().filter(|slot| is_float(slot)).count() > 2 {
                this.call_preserving(destroy, object, object);
            } else {
                this.call_at(destroy, &[object], false);
            }
        });
    }

    /// Puts a value in the place of one on the heap, and releases that.
    pub fn replace(&mut self, address: Address, value: SlotId) {
        self.copy(value, RESULT);
        self.read_value(SPARE, address, Tags::ALL, Hold::Owned);
        self.own(RESULT);
        self.write_value(RESULT, address);
        self.disown(RESULT);
        self.release(SPARE);
    }

    /// The same for a value that the step uses up.
    pub fn replace_moving(&mut self, address: Address, value: SlotId) {
        self.own(value);
        self.read_value(SPARE, address, Tags::ALL, Hold::Owned);
        self.give_away(value, address);
        self.release(SPARE);
    }
}
