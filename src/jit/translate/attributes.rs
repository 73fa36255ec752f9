//! Attributes. Once the shape is known, the lookup is done here, and the machine code only reads or writes.

use std::ptr::NonNull;

use cranelift_codegen::ir;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I8;
use vm::cpu::GENERATOR;
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::layout::{self, InstanceLayout, PAYLOAD, VALUE_SIZE};
use vm::native::Role;
use vm::object::class::descriptor::{ClassMethod, Property, StaticMethod};
use vm::object::item_getter::ItemGetter;
use vm::object::module::MODULE;
use vm::prelude::*;
use vm::protocol::location::{self, Location};

use super::benefit::CallOut;
use super::emit::{Address, address_of};
use super::state::*;
use super::{Translator, require};
use crate::exit::Recipient;
use crate::{helpers, runtime};

/// What a lookup has come to.
enum Found {
    /// Plain data, which is now in [`RESULT`].
    Data,
    /// A function or another descriptor in a class, for an instance or for the class itself.
    Descriptor { value: Value, instance: Option<SlotId>, class: Ref<Type> },
}

/// A value of the type that a tag of core data stands for.
pub fn example_of(tag: Tag) -> Option<Value> {
    Some(match tag {
        Tag::None => Value::NONE,
        Tag::Bool => Value::bool(false),
        Tag::Int => Value::int(0),
        Tag::Float => Value::float(0.0),
        Tag::Str => Str::new(b"").into(),
        Tag::Unicode => Unicode::new(&[]).into(),
        Tag::Tuple => Tuple::empty().into(),
        Tag::List => List::new(Vec::new()).into(),
        Tag::Dict => Dict::new().into(),
        _ => return None,
    })
}

pub const CORE_DATA: Tags = MACHINE_NUMBERS.union(SEQUENCES).with(Tag::None).with(Tag::Dict);

/// No step on an attribute has a third operand.
const NAME: SlotId = CONSTANT_OPERANDS + 2;

fn stored(address: NonNull<Value>) -> Value {
    // SAFETY: the address has just been looked up.
    unsafe { address.as_ref() }.clone()
}

impl Translator<'_> {
    fn field_address(&mut self, object: SlotId, location: Location) -> Option<Address> {
        let instance = self.bits_of(object);
        match location {
            Location::Own(position) => {
                Some((self.read_word(instance, PAYLOAD + InstanceLayout::ATTRIBUTES), position * VALUE_SIZE))
            }
            Location::Slot(slot) => Some((instance, PAYLOAD + InstanceLayout::TAIL + slot * VALUE_SIZE)),
            _ => None,
        }
    }

    fn virtual_field(&self, object: SlotId, class: &Type, location: Location) -> Option<SlotId> {
        let (object, _) = self.virtual_in(object)?;
        match location {
            Location::Own(position) => Some(field_slot(object, usize::from(class.layout.slots) + position)),
            Location::Slot(slot) => Some(field_slot(object, slot)),
            _ => None,
        }
    }

    /// The dict of the module that the site has seen.
    fn sole_dict(&mut self, object: SlotId, seen: &Seen, shape: usize) -> Option<Ref<Dict>> {
        require(self.shapes[shape].0.is_subtype_of(MODULE.get()))?;
        let example = seen.samples().into_iter().find_map(|sample| match sample {
            Sample::Instance { shape: sampled, example, .. }
                if std::rc::Rc::ptr_eq(&sampled, &self.shapes[shape].1) =>
            {
                example?.upgrade()
            }
            _ => None,
        })?;
        let dict = example.exact::<Instance>()?.dict_value().into_exact::<Dict>().ok()?;
        dict.assume_layout(&self.unit.assumptions);
        let (attributes, _) = self.field_address(object, Location::Own(0))?;
        let found = self.read_word(attributes, layout::BITS);
        self.guard(IntCC::Equal, found, layout::parts(&dict.to_value()).1 as i64);
        Some(dict)
    }

    /// The address of the dict of an instance that keeps its attributes in one. It puts the name in [`NAME`].
    fn attribute_dict(&mut self, object: SlotId, name: &Str) -> Option<ir::Value> {
        let attributes = self.field_address(object, Location::Own(0))?;
        self.read_value(SPARE, attributes, BOUND, Hold::Fleeting);
        self.guard_tag(SPARE, Tag::Dict)?;
        let dict = self.bits_of(SPARE);
        self.release(SPARE);
        self.keep(&name.to_value());
        self.put_constant(NAME, &name.to_value());
        Some(dict)
    }

    /// The type of a value without a tag of its own, if the site has seen just one.
    pub fn guard_builtin_class(&mut self, object: SlotId, seen: &Seen) -> Option<Ref<Type>> {
        let [Sample::Other { definition: Some(definition), .. }] = seen.samples()[..] else {
            return None;
        };
        self.call_helper(helpers::class_address, &[object], 0, Tags::of(Tag::Int));
        let found = self.bits_of(RESULT);
        self.release(RESULT);
        self.guard(IntCC::Equal, found, address_of(definition.get()) as i64);
        Some(definition.get().to_ref())
    }

    fn found_in_class(&mut self, address: NonNull<Value>, instance: Option<SlotId>, class: Ref<Type>) -> Found {
        let value = stored(address);
        if matches!(value.tag(), Tag::Function | Tag::Native)
            || !value.is_core_data() && value.class().traits().is_descriptor()
        {
            return Found::Descriptor { value, instance, class };
        }
        // The class keeps its version when plain data is replaced with other plain data.
        let address = self.at(address.as_ptr());
        self.read_value(RESULT, address, BOUND, Hold::Fleeting);
        Found::Data
    }

    fn look_up(&mut self, object: SlotId, seen: &Seen, name: &Str) -> Option<Found> {
        if let Some((parent, Virtual { kind: Kind::Super, .. })) = self.virtual_in(object) {
            let after = self.constant(field_slot(parent, 0))?;
            let instance = field_slot(parent, 1);
            let class = self.shapes[self.known_shape(instance)?].0.clone();
            let value = class
                .lookup_after(after.exact()?, name)
                .filter(|value| value.tag() == Tag::Function || value.holds::<Property>())?;
            return (**name != *b"__class__").then_some(Found::Descriptor { value, instance: Some(instance), class });
        }
        let handled = CORE_DATA.with(Tag::Instance).with(Tag::Type).with(Tag::Other).with(Tag::Generator);
        let (location, class, instance) = match self.narrow(object, seen.tags.get(), handled)? {
            Tag::Instance => {
                let number = self.narrow_shape(object, seen)?;
                let (class, shape) = self.shapes[number].clone();
                let location = location::locate_in_instance(&class, &shape, name)?;
                if let Location::InDict(inherited) = location {
                    let entry = if let Some(dict) = self.sole_dict(object, seen, number) {
                        self.entry_of(&dict, name)?
                    } else {
                        let dict = self.attribute_dict(object, name)?;
                        let place = self.find(dict, NAME, Tags::NONE);
                        // What the class has too is most likely a method, which the instance does not hide.
                        self.guard_is(place, inherited.is_none());
                        if let Some(address) = inherited {
                            return Some(self.found_in_class(address, Some(object), class));
                        }
                        (place, 0)
                    };
                    self.read_value(RESULT, entry, BOUND, Hold::Fleeting);
                    return Some(Found::Data);
                }
                (location, class, Some(object))
            }
            Tag::Type => {
                let class = self.narrow_object(object, seen)?.into_exact::<Type>().ok()?;
                self.rely_on(&class);
                (location::locate_in_class(&class, name)?, class, None)
            }
            tag => {
                let class = match tag {
                    Tag::Other => self.guard_builtin_class(object, seen)?,
                    Tag::Generator => GENERATOR.get().to_ref(),
                    _ => example_of(tag)?.class().to_ref(),
                };
                self.rely_on(&class);
                (location::locate_in_builtin(&class, name)?, class, Some(object))
            }
        };
        match location {
            Location::Inherited(address) | Location::Property(address) | Location::OfClass(address) => {
                return Some(self.found_in_class(address, instance, class));
            }
            Location::ItsClass => self.put_constant(RESULT, &class.to_value()),
            _ if let Some(field) = self.virtual_field(object, &class, location) => self.copy(field, RESULT),
            _ => {
                let field = self.field_address(object, location)?;
                let tags = if let Location::Slot(_) = location { Tags::ALL } else { BOUND };
                self.read_value(RESULT, field, tags, Hold::Fleeting);
            }
        }
        Some(Found::Data)
    }

    /// Whether an instance has an attribute, if it has plain data there or nothing. The data goes to [`RESULT`].
    pub fn probe_attribute(&mut self, object: SlotId, seen: &Seen, name: &Str) -> Option<bool> {
        self.narrow(object, seen.tags.get(), Tags::of(Tag::Instance))?;
        let shape = self.narrow_shape(object, seen)?;
        let (class, shape) = self.shapes[shape].clone();
        let may_make_one = class.traits().custom_get || class.traits().fallback_get || name.starts_with(b"__");
        if !may_make_one && !class.is_dict_shape(&shape) && shape.position(name).is_none() && !class.has(name) {
            return Some(false);
        }
        require(matches!(self.look_up(object, seen, name)?, Found::Data))?;
        self.guard_tags(RESULT, BOUND).map(|()| true)
    }

    pub fn load_attribute(&mut self, object: SlotId, name: &Str) -> Option<()> {
        if **name != *b"__class__" && self.is_megamorphic(object) {
            let place = self.find_attribute(object, name, runtime::find_attribute::<false>);
            self.read_value(RESULT, place, Tags::ALL, Hold::Fleeting);
            return self.finish_read();
        } else if let (b"real" | b"imag", Some(Tag::Other)) = (&**name, self.likely(object, self.seen(0)).only()) {
            self.guard_tag(object, Tag::Other)?;
            let parts = self.complex_parts(object, &self.site.clone().operands[0])?;
            let part = parts[usize::from(**name == *b"imag")];
            self.guard_not_nan(part);
            self.put_float(RESULT, part);
            return self.finish();
        }
        let Found::Descriptor { value, instance, class } =
            self.look_up(object, &self.site.clone().operands[0], name)?
        else {
            return self.finish_read();
        };
        if let (Some(instance), Tag::Function) = (instance, value.tag()) {
            self.put_method(&value, instance, &class.to_value());
            return self.finish();
        } else if let Some(instance) = instance
            && !class.is_classic()
            && value.exact::<Native>().is_some_and(|native| native.role == Role::Method)
        {
            self.put_method(&value, instance, &Value::UNBOUND);
            return self.finish();
        }
        let getter =
            value.exact::<Property>().filter(|_| !class.is_classic() && !class.traits().fallback_get)?.get.get();
        if let Some(getter) = getter.exact::<ItemGetter>() {
            let seen = &self.site.clone().operands[0];
            let instance = instance.filter(|&instance| instance == object)?;
            let tag = self.unwrap_instance(instance, seen, name!("__getitem__"), Tags::of(Tag::Tuple))?;
            self.put_constant(CALLEE, &getter.sole_position()?.into());
            return self.load_from_sequence(RECEIVER, tag, CALLEE);
        }
        self.call_for_step(&getter, &[instance?], Recipient::Caller)
    }

    /// Asks the cache that all sites share. Exits if that has no simple answer.
    fn find_attribute(&mut self, object: SlotId, name: &Str, find: extern "C" fn(&Instance, &Str) -> usize) -> Address {
        self.note_call_out(CallOut::Helper);
        let instance = self.bits_of(object);
        let arguments = [self.ins().iadd_imm_s(instance, PAYLOAD as i64), self.word(address_of(name))];
        let place = self.call(find as *const (), &arguments);
        self.guard_is(place, true);
        (place, 0)
    }

    /// Whether the first operand is an instance with one of more shapes than can have a path each.
    fn is_megamorphic(&mut self, object: SlotId) -> bool {
        let is_varied = self.site.operands[0].is_megamorphic.get() && self.known_shape(object).is_none();
        is_varied && self.seen(0).only() == Some(Tag::Instance) && self.guard_tag(object, Tag::Instance).is_some()
    }

    /// Leaves two registers, as the cached CPU does.
    pub fn load_method(&mut self, to: SlotId, object: SlotId, name: &Str) -> Option<()> {
        let found = if self.is_megamorphic(object) {
            None
        } else {
            Some(self.look_up(object, &self.site.clone().operands[0], name)?)
        };
        match found {
            None => {
                let place = self.find_attribute(object, name, runtime::find_attribute::<true>);
                self.read_value(RESULT, place, Tags::of(Tag::Function), Hold::Fleeting);
                self.copy(object, RECEIVER);
            }
            Some(Found::Data) => {
                self.guard_tags(RESULT, BOUND)?;
                self.transfer(RESULT, RECEIVER);
                self.put_constant(RESULT, &Value::UNBOUND);
            }
            Some(Found::Descriptor { value, instance, class }) => {
                let is_method = value.tag() == Tag::Function
                    || value.exact::<Native>().is_some_and(|native| native.role == Role::Method);
                let pair = match instance {
                    Some(instance) if is_method => {
                        self.copy(instance, RECEIVER);
                        (value, None)
                    }
                    None if value.tag() == Tag::Function => (class.to_value(), Some(value)),
                    _ if value.exact::<Native>().is_some_and(|native| native.role == Role::Function) => {
                        (Value::UNBOUND, Some(value))
                    }
                    _ if let Some(StaticMethod(function)) = value.exact() => (Value::UNBOUND, Some(function.get())),
                    _ => {
                        let function = value.exact::<ClassMethod>()?.0.get();
                        require(function.tag() == Tag::Function)?;
                        (function, Some(class.to_value()))
                    }
                };
                self.put_constant(RESULT, &pair.0);
                if let Some(second) = &pair.1 {
                    self.put_constant(RECEIVER, second);
                }
            }
        }
        self.release_operands();
        self.assign(to, RESULT);
        self.assign(to + 1, RECEIVER);
        Some(())
    }

    pub fn store_attribute(&mut self, object: SlotId, name: &Str, value: SlotId) -> Option<()> {
        let site = self.site.clone();
        self.narrow(object, self.seen(0), Tags::of(Tag::Instance))?;
        let number = self.narrow_shape(object, &site.operands[0])?;
        let (class, shape) = self.shapes[number].clone();
        let location = location::locate_for_store(&class, &shape, name)?;
        if let Some((instance, Virtual { len, .. })) = self.virtual_in(object)
            && (self.state.reaches(value, instance) || len == MOST_FIELDS && matches!(location, Location::New(_)))
        {
            self.materialize(instance);
        }
        match location {
            Location::Property(address) => {
                let setter = stored(address).exact::<Property>()?.set.get();
                return self.call_for_step(&setter, &[object, value], Recipient::Caller);
            }
            Location::InDict(_) => {
                let dict = self.attribute_dict(object, name).filter(|_| !class.is_subtype_of(MODULE.get()))?;
                return self.store_in_dict(object, dict, NAME, value);
            }
            Location::New(successor) => {
                // SAFETY: the present shape keeps its successor alive.
                let successor = self.shape_number(&class, unsafe { &*successor }.to_rc());
                self.add_attribute(object, [number, successor], value);
                self.release_operands();
            }
            _ if let Some(field) = self.virtual_field(object, &class, location) => {
                self.copy(value, RESULT);
                self.transfer(field, SPARE);
                self.transfer(RESULT, field);
                self.release(SPARE);
                self.release_operands();
            }
            _ => self.field_address(object, location).map(|field| self.store_operand(field, value))?,
        }
        Some(())
    }

    fn add_attribute(&mut self, object: SlotId, [old, new]: [usize; 2], value: SlotId) {
        if let Some((instance, Virtual { len, .. })) = self.virtual_in(object) {
            self.state.virtuals[instance] = Some(Virtual { kind: Kind::Instance(new), len: len + 1 });
            return self.copy(value, field_slot(instance, len));
        }
        let instance = self.bits_of(object);
        let len = self.shapes[old].1.names().len();
        let capacity = self.read_byte((instance, PAYLOAD + InstanceLayout::CAPACITY));
        self.guard(IntCC::UnsignedGreaterThan, capacity, len as i64);
        let attributes = self.read_word(instance, PAYLOAD + InstanceLayout::ATTRIBUTES);
        self.copy(value, SPARE);
        self.give_away(SPARE, (attributes, len * VALUE_SIZE));
        let longer = self.ins().iconst(I8, len as i64 + 1);
        self.write(longer, (instance, PAYLOAD + InstanceLayout::LEN));
        self.write_word(address_of(&*self.shapes[new].1), (instance, PAYLOAD + InstanceLayout::SHAPE));
        // Any other slot with the old shape may hold the same instance.
        self.state.slots.iter_mut().for_each(|slot| slot.shape = slot.shape.filter(|&shape| shape != old));
        self.learn(object, |slot| slot.shape = Some(new));
    }
}
