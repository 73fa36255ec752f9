//! Objects that are not made unless they escape.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::profile::Tags;
use vm::cpu::layout::{self, Allocation, InstanceLayout, PAYLOAD, VALUE_SIZE};
use vm::prelude::*;

use super::Translator;
use super::emit::address_of;
use super::state::*;
use crate::runtime;

impl Translator<'_> {
    /// Puts a new object, whose fields are dead, into a dead slot.
    pub fn new_virtual(&mut self, slot: SlotId, kind: Kind, len: usize) -> usize {
        let object = self.state.virtuals.iter().position(Option::is_none).unwrap_or_else(|| {
            self.materialize(0);
            0
        });
        self.state.virtuals[object] = Some(Virtual { kind, len });
        let tag = match kind {
            Kind::Tuple => Tag::Tuple,
            Kind::Instance(_) => Tag::Instance,
            Kind::Method => Tag::Method,
            Kind::Super | Kind::Complex => Tag::Other,
            Kind::Keywords => Tag::Dict,
        };
        let content = self.fresh(Form::Virtual(object), Tags::of(tag));
        self.put(slot, content);
        object
    }

    /// An instance with that empty shape, and with unbound slots.
    pub fn put_bare_instance(&mut self, slot: SlotId, shape: usize) {
        let instance = self.new_virtual(slot, Kind::Instance(shape), self.shapes[shape].0.layout.slots.into());
        self.state.fields_of(instance).for_each(|field| self.put_constant(field, &Value::UNBOUND));
    }

    pub fn virtual_in(&self, slot: SlotId) -> Option<(usize, Virtual)> {
        let Form::Virtual(object) = self.slot(slot).form else { return None };
        Some((object, self.state.virtuals[object]?))
    }

    /// A tuple of copies of at most [`MOST_FIELDS`] slots.
    pub fn put_tuple(&mut self, slot: SlotId, items: &[SlotId]) {
        if items.is_empty() {
            let empty: Value = Tuple::empty().into();
            self.keep(&empty);
            return self.put_constant(slot, &empty);
        }
        self.put_virtual(slot, Kind::Tuple, items);
    }

    /// Puts a function that was found in a class, bound to an instance of that, in [`RESULT`].
    pub fn put_method(&mut self, function: &Value, receiver: SlotId, class: &Value) {
        self.put_constant(CALLEE, function);
        self.put_constant(SPARE, class);
        self.put_virtual(RESULT, Kind::Method, &[CALLEE, receiver, SPARE]);
        self.release(SPARE);
    }

    pub fn put_virtual(&mut self, slot: SlotId, kind: Kind, fields: &[SlotId]) {
        // The fields may belong to an object that has to be made, to free a place for this one.
        let copies: Vec<SlotId> = (self.state.slots.len().max(slot + 1)..).take(fields.len()).collect();
        fields.iter().zip(&copies).for_each(|(&field, &copy)| self.copy(field, copy));
        let object = self.new_virtual(slot, kind, fields.len());
        copies.iter().enumerate().for_each(|(index, &copy)| self.transfer(copy, field_slot(object, index)));
        if let Some(&first) = copies.first() {
            self.state.slots.truncate(first);
        }
    }

    pub fn discard_virtual(&mut self, object: usize) {
        self.state.fields_of(object).for_each(|field| self.release(field));
        self.state.virtuals[object] = None;
    }

    pub fn materialize_all(&mut self) {
        (0..MOST_VIRTUALS).for_each(|object| self.materialize(object));
    }

    pub fn materialize(&mut self, object: usize) {
        let Some(Virtual { kind, len }) = self.state.virtuals[object] else { return };
        let fields = self.state.fields_of(object);
        fields.clone().for_each(|field| self.own(field));
        let (made, first_field, shape) = match kind {
            Kind::Tuple => {
                let tuple = self.allocate(Allocation::of::<Tuple>(len * VALUE_SIZE));
                self.write_word(len as u64, (tuple, layout::LENGTH));
                (tuple, layout::TUPLE_ITEMS, None)
            }
            Kind::Instance(shape) => (self.allocate_instance(shape), PAYLOAD + InstanceLayout::TAIL, Some(shape)),
            Kind::Complex => (self.allocate_complex(object), 0, None),
            Kind::Method => (self.allocate(Allocation::of::<Method>(0)), PAYLOAD, None),
            Kind::Super | Kind::Keywords => {
                let values = self.scratch(len * VALUE_SIZE);
                fields
                    .clone()
                    .enumerate()
                    .for_each(|(index, field)| self.give_away(field, (values, index * VALUE_SIZE)));
                let make = if kind == Kind::Super {
                    runtime::make_super as *const ()
                } else {
                    runtime::make_keywords as *const ()
                };
                let len = self.word(len as u64);
                (self.call(make, &[values, len]), 0, None)
            }
        };
        for (index, field) in fields.enumerate().filter(|_| first_field != 0) {
            self.give_away(field, (made, first_field + index * VALUE_SIZE));
        }
        self.state.virtuals[object] = None;
        let references = self.state.references_to(object);
        let owner = *references.last().expect("a virtual object has a reference");
        for slot in references {
            let hold = if slot == owner { Hold::Owned } else { Hold::Lent(owner) };
            let form = Form::Loaded(Loaded { tag: None, bits: Bits::Word(made), hold, is_stored: false });
            self.put(slot, Slot { form, shape, ..self.slot(slot) });
        }
    }

    /// An instance whose slots and attributes have yet to be written.
    fn allocate_instance(&mut self, shape: usize) -> ir::Value {
        let (class, shape) = self.shapes[shape].clone();
        let slots = usize::from(class.layout.slots);
        let len = shape.names().len() as u8;
        let capacity = class.attribute_capacity().max(len);
        let instance = self.allocate(Allocation::of::<Instance>((slots + usize::from(capacity)) * VALUE_SIZE));
        let attributes = self.ins().iadd_imm_s(instance, (PAYLOAD + InstanceLayout::TAIL + slots * VALUE_SIZE) as i64);
        let class_object = self.word(layout::parts(&class.to_value()).1);
        self.add_to(I32, (class_object, layout::COUNT), 1);
        self.write_word(address_of(&*shape), (instance, PAYLOAD + InstanceLayout::SHAPE));
        self.write(attributes, (instance, PAYLOAD + InstanceLayout::ATTRIBUTES));
        self.write(class_object, (instance, PAYLOAD + InstanceLayout::CLASS));
        self.write_word(InstanceLayout::counts(&class, len, capacity), (instance, PAYLOAD + InstanceLayout::COUNTS));
        instance
    }
}
