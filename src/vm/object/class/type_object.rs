//! A class: built-in, new-style or old-style.
#![allow(unsafe_code, reason = "a class exists only on the heap")]

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::descriptor::Member;
use super::{CLASSIC_CLASS, ClassCache, Layout, OBJECT, Shape, TYPE};
use crate::memory::Weak;
use crate::memory::heap::flag;
use crate::memory::weak::push_pruning;
use crate::prelude::*;
use crate::protocol::Comparer;

/// Machine code calls their operators and methods without providing for Python code to run.
const CORE_TYPES: [&str; 14] = [
    "object",
    "NoneType",
    "bool",
    "int",
    "long",
    "float",
    "basestring",
    "str",
    "unicode",
    "tuple",
    "list",
    "dict",
    "set",
    "frozenset",
];

pub struct Type {
    /// A built-in type's includes its module.
    pub name: Field<Ref<Str>>,
    metaclass: Field<Option<Ref<Type>>>,
    /// They stay alive, since `class` lends them out.
    former_metaclasses: RefCell<Vec<Ref<Type>>>,
    pub bases: Field<Ref<Tuple>>,
    /// The base whose layout this one extends.
    pub base: Field<Option<Ref<Type>>>,
    pub subclasses: RefCell<Vec<Weak>>,
    pub layout: Layout,
    pub definition: Option<&'static TypeDef>,
    /// Whether `__abstractmethods__` holds any.
    pub is_abstract: Cell<bool>,
    /// What [`Members::constructor`] was given.
    pub constructor: Field<Option<Ref<Native>>>,
    /// What [`Members::comparisons`] was given.
    pub(crate) comparer: Cell<Option<Comparer>>,
    pub(crate) cache: Rc<ClassCache>,
    /// The shapes of an instance with no attributes, and of one that keeps them in a dict.
    pub empty_shape: Rc<Shape>,
    pub(super) dict_shape: Rc<Shape>,
    /// How many attributes to make room for in a new instance.
    pub(super) usual_attributes: Cell<u8>,
    /// What its own `__slots__` added, in order.
    pub(super) slot_names: Field<Option<Ref<Tuple>>>,
    pub(super) mro: RefCell<Vec<Ref<Type>>>,
    dict: Field<Ref<Dict>>,
    is_classic: bool,
    is_defined: Cell<bool>,
}

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Type {
    const TAG: Tag = Tag::Type;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        let fields: [&dyn Trace; _] =
            [&self.metaclass, &self.bases, &self.base, &self.mro, &self.dict, &self.former_metaclasses];
        fields.iter().for_each(|field| field.trace(visitor));
    }

    fn clear(&self) {
        self.set_mro(Vec::new());
    }
}

impl Payload for Type {
    fn definition() -> &'static TypeDef {
        &TYPE
    }

    #[inline]
    fn class(&self) -> &Type {
        // SAFETY: `set_metaclass` keeps the class that it replaces.
        match unsafe { self.metaclass.peek() } {
            Some(metaclass) => metaclass,
            None if self.is_classic => CLASSIC_CLASS.get(),
            None => TYPE.get(),
        }
    }
}

// SAFETY: some fields are private, and each constructor returns a `Ref`.
unsafe impl HeapOnly for Type {}

impl Type {
    fn bare(name: Ref<Str>, bases: Ref<Tuple>, dict: Ref<Dict>, layout: Layout) -> Self {
        Self {
            name: name.into(),
            metaclass: Field::default(),
            former_metaclasses: RefCell::default(),
            bases: bases.into(),
            base: Field::default(),
            subclasses: RefCell::default(),
            layout,
            definition: None,
            is_abstract: Cell::new(false),
            constructor: Field::default(),
            comparer: Cell::new(None),
            cache: Rc::default(),
            empty_shape: Shape::new(Box::default()),
            dict_shape: Shape::new(Box::default()),
            usual_attributes: Cell::new(0),
            slot_names: Field::default(),
            mro: RefCell::default(),
            dict: dict.into(),
            is_classic: false,
            is_defined: Cell::new(true),
        }
    }

    /// A new-style class. The caller sets its metaclass, base and method resolution order, and lists it with its bases.
    pub fn new(name: Ref<Str>, bases: Ref<Tuple>, dict: Ref<Dict>, layout: Layout) -> Ref<Self> {
        Ref::new(Self::bare(name, bases, dict, layout))
    }

    /// An old-style class. The caller sets its method resolution order, and lists it with its bases.
    pub fn new_classic(name: Ref<Str>, bases: Ref<Tuple>, dict: Ref<Dict>) -> Ref<Self> {
        let layout = Layout { has_dict: true, is_weak: true, ..Layout::default() };
        Ref::new(Self { is_classic: true, ..Self::bare(name, bases, dict, layout) })
    }

    pub(crate) fn from_definition(definition: &'static TypeDef) -> Ref<Self> {
        let base = (*definition != OBJECT).then(|| definition.base.unwrap_or(&OBJECT).get());
        let layout = Layout::of(definition, base.map(|base| base.layout).unwrap_or_default());
        Ref::new(Self {
            definition: Some(definition),
            is_defined: Cell::new(false),
            ..Self::bare(Str::new(definition.name.as_bytes()), Tuple::empty(), Dict::new(), layout)
        })
    }

    /// Links a built-in type with its base, at its first use in a run.
    pub(crate) fn join_hierarchy(&self) {
        self.header().set(flag::TRACED, true);
        self.cache.is_builtin.set(true);
        let definition = self.definition.filter(|&definition| *definition != OBJECT);
        let base = definition.map(|definition| definition.base.unwrap_or(&OBJECT).get());
        self.base.set(base.map(Type::to_ref));
        self.bases.set(Tuple::new(base.map(Type::to_value)));
        self.mro.replace([self.to_ref()].into_iter().chain(base.into_iter().flat_map(Type::mro)).collect());
        if let Some(base) = base {
            base.add_subclass(self);
        }
    }

    /// Makes a built-in type as it was before its first use.
    pub(crate) fn retire(&self) {
        self.set_mro(Vec::new());
        self.header().set(flag::TRACED, false);
        self.base.set(None);
        self.bases.set(Tuple::empty());
        self.subclasses.take();
        self.constructor.set(None);
        self.is_defined.set(false);
        self.usual_attributes.set(0);
        self.replace_dict(Dict::new());
    }

    /// `None` stands for `type`, or for `classobj`.
    #[inline]
    pub fn metaclass(&self) -> Option<Ref<Type>> {
        self.metaclass.get()
    }

    pub fn set_metaclass(&self, metaclass: Option<Ref<Type>>) {
        Payload::class(self).cache.lose_instance();
        self.cache.invalidate();
        let Some(former) = self.metaclass.replace(metaclass) else { return };
        let mut kept = self.former_metaclasses.borrow_mut();
        if !kept.iter().any(|class| class.is(&former)) {
            kept.push(former);
        }
    }

    pub fn add_subclass(&self, subclass: &Type) {
        if let Some(subclass) = Weak::new(&subclass.to_value()) {
            push_pruning(&mut self.subclasses.borrow_mut(), subclass, Weak::is_alive);
        }
    }

    #[inline(always)]
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    #[inline(always)]
    pub fn is_builtin(&self) -> bool {
        self.definition.is_some()
    }

    /// Whether it is that built-in type itself.
    #[inline(always)]
    pub fn is_exactly(&self, definition: &'static TypeDef) -> bool {
        self.definition == Some(definition)
    }

    /// Its `__name__`.
    pub fn short_name(&self) -> Ref<Str> {
        let name = self.name.get();
        match name.iter().rposition(|&byte| byte == b'.').filter(|_| self.is_builtin()) {
            Some(dot) => Str::new(&name[dot + 1..]),
            None => name,
        }
    }

    /// The class itself and its ancestors, in the order in which they are searched.
    pub fn mro(&self) -> Vec<Ref<Type>> {
        self.mro.borrow().clone()
    }

    pub fn set_mro(&self, mro: Vec<Ref<Type>>) {
        self.cache.invalidate();
        self.mro.replace(mro);
    }

    #[inline]
    pub fn is_subtype_of(&self, ancestor: &Type) -> bool {
        std::ptr::eq(self, ancestor) || self.mro.borrow().iter().any(|class| class.is(ancestor))
    }

    /// Its own attributes.
    pub fn dict(&self) -> Ref<Dict> {
        self.define();
        self.dict.get()
    }

    /// Gives a built-in type its members, unless it has them.
    #[inline]
    fn define(&self) {
        if !self.is_defined.get() {
            self.is_defined.set(true);
            self.add_members();
        }
    }

    #[cold]
    fn add_members(&self) {
        if let Some(definition) = self.definition {
            let mut members = Members::of_type(definition, self.dict.get());
            members.constant("__doc__", definition.documentation());
            let first = usize::from(self.layout.slots) - definition.members.len();
            for (slot, name) in (first..).zip(definition.members) {
                let member = Member { name: Str::intern(name.as_bytes()), owner: self.to_ref(), slot };
                members.constant(name, Value::new(member));
            }
            if definition.has_dict && self.base.get().is_some_and(|base| !base.layout.has_dict) {
                members.constant("__dict__", super::descriptor_methods::dict_descriptor(self));
            }
            (definition.define)(&mut members);
            if CORE_TYPES.contains(&definition.name) {
                self.dict.get().table.serve_as_core_type();
            }
        }
    }

    /// Its own attributes, without those that a built-in type has yet to define.
    pub(super) fn dict_so_far(&self) -> Ref<Dict> {
        self.dict.get()
    }

    pub fn replace_dict(&self, dict: Ref<Dict>) {
        self.invalidate();
        self.dict.set(dict);
    }

    /// Sets one of its own attributes or, given `None`, deletes it. Gives the old value.
    pub fn store(&self, name: &Str, value: Option<Value>) -> Option<Value> {
        match value {
            Some(value) => self.dict().table.insert_name(name, value),
            None => self.dict().remove_name(name),
        }
    }

    /// Whether an instance with this shape keeps its attributes in a dict.
    pub fn is_dict_shape(&self, shape: &Shape) -> bool {
        std::ptr::eq(shape, &*self.dict_shape)
    }

    /// How many attributes a new instance has room for.
    pub fn attribute_capacity(&self) -> u8 {
        self.usual_attributes.get()
    }

    /// The nearest ancestor that is built in.
    pub fn builtin_base(&self) -> Ref<Type> {
        let mut class = self.to_ref();
        while let Some(base) = class.base.get().filter(|_| !class.is_builtin()) {
            class = base;
        }
        class
    }

    /// The class given to this built-in type's `__new__`, if that may make an instance of it.
    pub fn checked_for_new<'a>(&self, class: Option<&'a Value>) -> Result<&'a Type> {
        let own = || self.name.get();
        let class = class.ok_or_else(|| type_error!("{}.__new__(): not enough arguments", own()))?;
        let Some(class) = class.exact::<Type>().filter(|class| !class.is_classic) else {
            return Err(type_error!("{}.__new__(X): X is not a type object ({})", own(), class.type_name()));
        };
        let name = || class.name.get();
        if !class.is_subtype_of(self) {
            Err(type_error!("{0}.__new__({1}): {1} is not a subtype of {0}", own(), name()))
        } else if class.layout.payload != self.layout.payload {
            let safe = class.builtin_base().name.get();
            Err(type_error!("{}.__new__({}) is not safe, use {safe}.__new__()", own(), name()))
        } else {
            Ok(class)
        }
    }

    /// Makes the built-in value by the type's own constructor.
    #[inline]
    pub fn construct(&self, args: Args) -> Result<Value> {
        self.define();
        match self.constructor.get() {
            Some(constructor) => constructor.call(args),
            None => Err(type_error!("cannot create '{}' instances", self.name.get())),
        }
    }

    /// The instance of this class that stands for a built-in value: the value itself, unless it needs attributes.
    #[inline]
    pub fn wrap(&self, value: Value) -> Value {
        if self.definition == self.layout.payload && !self.layout.has_dict {
            return value;
        }
        Instance::wrapping(self, value.unwrapped().clone()).into()
    }
}
