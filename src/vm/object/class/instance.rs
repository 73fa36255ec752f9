//! An instance of a class: fixed slots, then attributes in the order of its shape.
//!
//! Both lie inside the object while they fit. Once a program asks for `__dict__` or deletes an attribute, the
//! attributes move into a real dict, which is then stored as the only one.
#![allow(unsafe_code, reason = "slots and attributes lie after the payload")]

use std::cell::Cell;
use std::mem::{MaybeUninit, offset_of};
use std::rc::Rc;

use super::{CLASSIC_INSTANCE, OBJECT, Shape, former_classes};
use crate::memory::heap::flag;
use crate::prelude::*;

#[repr(C)]
pub struct Instance {
    /// Owned by the class.
    shape: Cell<*const Shape>,
    attributes: Cell<*mut Value>,
    class: Field<Ref<Type>>,
    slots: u16,
    len: Cell<u8>,
    capacity: Cell<u8>,
    is_spilled: Cell<bool>,
    is_in_dict: Cell<bool>,
    wraps: bool,
    is_classic: bool,
}

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Instance {
    const TAG: Tag = Tag::Instance;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.class.trace(visitor);
        self.fields().for_each(|field| field.trace(visitor));
        if self.header().has(flag::HAS_FORMER_CLASS) {
            former_classes::trace(self, visitor);
        }
    }

    fn clear(&self) {
        self.fields().skip(self.wraps.into()).for_each(Trace::unlink);
    }
}

impl Payload for Instance {
    fn definition() -> &'static TypeDef {
        &OBJECT
    }

    #[inline(always)]
    fn class(&self) -> &Type {
        if self.is_classic { CLASSIC_INSTANCE.get() } else { self.own_class() }
    }

    #[inline(always)]
    fn needs_finalizer(&self) -> bool {
        self.own_class().traits().has_finalizer
    }

    fn finalize(this: &Ref<Self>) {
        let instance = this.to_value();
        let Some(found) = this.own_class().lookup(name!("__del__")) else { return };
        let class = this.own_class().to_ref();
        crate::output::unraisable::guard(&found.bind(Some(&instance), &class).unwrap_or(found), |method| {
            method.call(&[])
        });
    }
}

// SAFETY: the fields are private, and each constructor returns a `Ref`.
unsafe impl HeapOnly for Instance {}

impl Instance {
    /// With unbound slots and no attributes. The class wraps no built-in value.
    #[inline]
    pub fn new(class: &Type) -> Ref<Self> {
        Self::allocate(class, false)
    }

    pub(super) fn wrapping(class: &Type, value: Value) -> Ref<Self> {
        let instance = Self::allocate(class, class.layout.payload.is_some());
        if let Some(slot) = instance.all_slots().first() {
            slot.set(value);
        }
        instance
    }

    #[inline(always)]
    fn allocate(class: &Type, wraps: bool) -> Ref<Self> {
        let slots = class.layout.slots;
        let capacity = class.usual_attributes.get();
        let payload = Self {
            shape: Cell::new(Rc::as_ptr(&class.empty_shape)),
            attributes: Cell::new(std::ptr::null_mut()),
            class: class.to_ref().into(),
            slots,
            len: Cell::new(0),
            capacity: Cell::new(capacity),
            is_spilled: Cell::new(false),
            is_in_dict: Cell::new(false),
            wraps,
            is_classic: class.is_classic(),
        };
        let instance = Ref::with_tail(payload, (usize::from(slots) + usize::from(capacity)) * size_of::<Value>());
        // SAFETY: the tail has room for the slots.
        unsafe {
            (0..slots.into()).for_each(|slot| instance.tail::<Value>().add(slot).write(Value::UNBOUND));
            instance.attributes.set(instance.tail::<Value>().add(slots.into()));
        }
        instance
    }

    /// Its `__class__`, of either style. It stays alive if the program assigns another.
    #[inline(always)]
    pub fn own_class(&self) -> &Type {
        // SAFETY: `set_class` keeps the class that it replaces.
        unsafe { self.class.peek() }
    }

    /// The new class has the same style and layout.
    pub fn set_class(&self, class: Ref<Type>) {
        assert!(class.layout == self.own_class().layout, "the slots and attributes would not fit");
        let shape = if class.layout.has_dict { &class.dict_shape } else { &class.empty_shape };
        if class.layout.has_dict {
            self.dict();
        }
        self.shape.set(Rc::as_ptr(shape));
        self.own_class().cache.lose_instance();
        former_classes::keep(self, self.class.replace(class));
    }

    #[inline(always)]
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    /// Whether its class is already known to have neither `__nonzero__` nor `__len__`.
    #[inline(always)]
    pub fn is_known_to_be_true(&self) -> bool {
        !self.is_classic && self.own_class().cache.traits.get().is_some_and(|traits| traits.always_true)
    }

    /// The built-in value, in an instance of a subclass of a built-in type.
    #[inline(always)]
    pub fn wrapped(&self) -> Option<&Value> {
        // SAFETY: that slot is not written again.
        self.wraps.then(|| unsafe { &*self.tail::<Value>() })
    }

    #[inline(always)]
    fn all_slots(&self) -> &[Field] {
        // SAFETY: the slots are initialized, and a field is laid out as its value.
        unsafe { std::slice::from_raw_parts(self.tail(), self.slots.into()) }
    }

    /// A member of a built-in base or one of `__slots__`. It starts unbound.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> Option<&Field> {
        self.all_slots().get(slot).filter(|_| slot >= self.wraps.into())
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        // SAFETY: the callers add no attribute meanwhile.
        self.all_slots().iter().chain((0..self.len.get().into()).map(|position| unsafe { self.attribute(position) }))
    }

    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        // SAFETY: the class keeps its shapes alive.
        unsafe { &*self.shape.get() }
    }

    /// A number that stands for its shape and its class as they are now.
    #[inline(always)]
    pub(crate) fn shape_version(&self) -> u64 {
        self.own_class().version_of(self.shape())
    }

    /// # Safety
    /// The shape has that position, and no attribute is added while the borrow lasts.
    #[inline(always)]
    pub(crate) unsafe fn attribute(&self, position: usize) -> &Field {
        unsafe { &*self.attributes.get().add(position).cast() }
    }

    /// Whether one more attribute fits without allocating.
    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.len.get() != self.capacity.get()
    }

    /// # Safety
    /// `shape` is the present one with one more attribute, or that for a dict if there is none.
    #[inline(always)]
    pub(crate) unsafe fn push_attribute(&self, shape: *const Shape, value: Value) {
        if !self.has_room() {
            self.grow();
        }
        unsafe { self.attributes.get().add(self.len.get().into()).write(value) };
        self.len.update(|len| len + 1);
        self.shape.set(shape);
    }

    #[cold]
    fn grow(&self) {
        let len = self.len.get();
        // By one for each instance, so that a single wide one does not make all later ones wide.
        if !self.is_spilled.get() {
            self.own_class().usual_attributes.update(|usual| usual.max(len + 1));
        }
        let capacity = len + len / 2 + 2;
        let room = Box::into_raw(Box::<[Value]>::new_uninit_slice(capacity.into())).cast::<Value>();
        // SAFETY: the values move to the new room, which is larger.
        unsafe { room.copy_from_nonoverlapping(self.attributes.get(), len.into()) };
        self.free_spill();
        self.attributes.set(room);
        self.capacity.set(capacity);
        self.is_spilled.set(true);
    }

    #[inline(always)]
    fn free_spill(&self) {
        if self.is_spilled.get() {
            let room = self.attributes.get().cast::<MaybeUninit<Value>>();
            // SAFETY: `grow` made this box, and the caller forgets the pointer.
            drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(room, self.capacity.get().into())) });
        }
    }

    /// The dict, if the attributes are in one.
    #[inline(always)]
    pub fn existing_dict(&self) -> Option<Ref<Dict>> {
        // SAFETY: the borrow ends here.
        unsafe { self.peek_dict() }.map(Dict::to_ref)
    }

    /// Like [`existing_dict`](Self::existing_dict), without a count.
    ///
    /// # Safety
    /// The dict is not replaced while the borrow lasts.
    #[inline(always)]
    pub(crate) unsafe fn peek_dict(&self) -> Option<&Dict> {
        // The dict is the first attribute.
        if self.is_in_dict.get() { unsafe { self.attribute(0).peek() }.get() } else { None }
    }

    /// Whether CPython would have made its dict by now.
    pub fn has_attributes(&self) -> bool {
        self.len.get() != 0
    }

    /// The values of its attributes, or else their dict.
    pub fn attributes(&self) -> impl Iterator<Item = Value> {
        // SAFETY: each position is checked as it is read.
        (0..).map_while(|at| (at < self.len.get().into()).then(|| unsafe { self.attribute(at) }.get()))
    }

    /// Its attributes as a dict.
    pub fn dict(&self) -> Ref<Dict> {
        if let Some(dict) = self.existing_dict() {
            return dict;
        }
        let dict = Dict::new();
        for (position, name) in self.shape().names().iter().enumerate() {
            // SAFETY: the position is the shape's.
            dict.set_name(name, unsafe { self.attribute(position) }.take());
        }
        self.replace_dict(dict.to_value());
        dict
    }

    /// Its `__dict__`, which a program may have set to an instance of a subclass of `dict`.
    pub fn dict_value(&self) -> Value {
        if !self.is_in_dict.get() {
            self.dict();
        }
        // SAFETY: the dict is the first attribute.
        unsafe { self.attribute(0) }.get()
    }

    /// `dict` is a dict or of a subclass.
    pub fn replace_dict(&self, dict: Value) {
        // SAFETY: the old attributes are moved out before the dict takes the first place.
        let old: Vec<Value> = (0..self.len.take().into()).map(|at| unsafe { self.attribute(at) }.take()).collect();
        unsafe { self.push_attribute(Rc::as_ptr(&self.own_class().dict_shape), dict) };
        self.is_in_dict.set(true);
        drop(old);
    }

    /// An attribute of the instance itself, with no regard to its class.
    #[inline]
    pub fn get(&self, name: &Str) -> Option<Value> {
        if let Some(dict) = self.existing_dict() {
            return dict.get_name(name);
        }
        let shape = self.shape();
        let position = if name.is_interned() { shape.position(name) } else { shape.position(&name.interned()) };
        // SAFETY: the position is the shape's.
        position.map(|position| unsafe { self.attribute(position) }.get())
    }

    pub fn set(&self, name: &Str, value: Value) {
        let name = name.interned();
        if !self.is_in_dict.get() {
            // SAFETY: the position and the successor are the shape's.
            if let Some(position) = self.shape().position(&name) {
                return unsafe { self.attribute(position) }.set(value);
            } else if let Some(successor) = self.shape().with(&name) {
                return unsafe { self.push_attribute(successor, value) };
            }
        }
        self.dict().set_name(&name, value);
    }

    pub fn remove(&self, name: &Str) -> Option<Value> {
        match self.existing_dict() {
            Some(dict) => dict.remove_name(name),
            None => self.get(name).and_then(|_| self.dict().remove_name(name)),
        }
    }
}

impl Drop for Instance {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the instance owns these values.
        unsafe {
            std::ptr::slice_from_raw_parts_mut(self.tail::<Value>(), self.slots.into()).drop_in_place();
            std::ptr::slice_from_raw_parts_mut(self.attributes.get(), self.len.get().into()).drop_in_place();
        }
        self.free_spill();
        if self.header().has(flag::HAS_FORMER_CLASS) {
            former_classes::release(self);
        }
    }
}

/// Where machine code finds the fields of an instance, from the start of its payload.
pub struct InstanceLayout;

impl InstanceLayout {
    pub const SHAPE: usize = offset_of!(Instance, shape);
    pub const ATTRIBUTES: usize = offset_of!(Instance, attributes);
    pub const CLASS: usize = offset_of!(Instance, class);
    pub const LEN: usize = offset_of!(Instance, len);
    pub const CAPACITY: usize = offset_of!(Instance, capacity);
    /// The word that holds its counts and flags.
    pub const COUNTS: usize = offset_of!(Instance, slots);
    pub const TAIL: usize = size_of::<Instance>();

    /// That word for a new instance whose attributes all lie inside it.
    pub fn counts(class: &Type, len: u8, capacity: u8) -> u64 {
        let [low, high] = class.layout.slots.to_ne_bytes();
        u64::from_ne_bytes([
            low,
            high,
            len,
            capacity,
            0,
            0,
            class.layout.payload.is_some().into(),
            class.is_classic().into(),
        ])
    }
}
