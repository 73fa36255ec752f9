//! A function written in Rust, and the one place where its arguments are counted and matched to keywords.

use std::cell::{Cell, OnceCell};

use smallvec::SmallVec;

use super::parameter::{Arity, Body, IntoNative};
use crate::object::Packed;
use crate::object::function::native_attributes;
use crate::prelude::*;

pub static BUILTIN_FUNCTION: TypeDef = TypeDef::new("builtin_function_or_method", native_attributes::define_function);
static METHOD_DESCRIPTOR: TypeDef = TypeDef::new("method_descriptor", native_attributes::define_descriptor);
pub static WRAPPER_DESCRIPTOR: TypeDef = TypeDef::new("wrapper_descriptor", native_attributes::define_descriptor);
static CLASS_METHOD_DESCRIPTOR: TypeDef = TypeDef::new("classmethod_descriptor", native_attributes::define_descriptor);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Binds to nothing.
    Function,
    /// Takes an instance of its owner first.
    Method,
    /// Takes its owner or a subclass first.
    ClassMethod,
}

pub struct Native {
    body: Body,
    arity: Arity,
    pub role: Role,
    pub name: &'static str,
    /// The type that defines it.
    pub owner: Option<&'static TypeDef>,
    /// The module that defines it, or `""`.
    pub module: &'static str,
    pub documentation: Cell<&'static str>,
    keywords: Cell<&'static [&'static str]>,
    unpacked: Cell<bool>,
    is_slot_wrapper: OnceCell<bool>,
}

contents!(for Native, unsafe(Tag::Native));
payload!(impl Native: BUILTIN_FUNCTION, {
    fn class(&self) -> &Type {
        match self.role {
            Role::Function => &BUILTIN_FUNCTION,
            Role::Method if self.is_slot_wrapper() => &WRAPPER_DESCRIPTOR,
            Role::Method => &METHOD_DESCRIPTOR,
            Role::ClassMethod => &CLASS_METHOD_DESCRIPTOR,
        }
        .get()
    }
});

impl Native {
    /// A function outside any type or module.
    pub fn new<Signature, F: IntoNative<Signature>>(name: &'static str, function: F) -> Self {
        Self::from_body(name, function.into_body(), F::ARITY)
    }

    fn from_body(name: &'static str, body: Body, arity: Arity) -> Self {
        Self {
            body,
            arity,
            role: Role::Function,
            name,
            owner: None,
            module: "",
            documentation: Cell::new(""),
            keywords: Cell::new(&[]),
            unpacked: Cell::new(false),
            is_slot_wrapper: OnceCell::new(),
        }
    }

    pub(super) fn placed(self, role: Role, owner: Option<&'static TypeDef>, module: &'static str) -> Ref<Self> {
        Ref::new(Self { role, owner, module, ..self })
    }

    /// Lets the parameters after the receiver be given by these names.
    pub fn keywords(&self, names: &'static [&'static str]) -> &Self {
        self.keywords.set(names);
        self
    }

    /// Words a wrong count as `f expected 2 arguments, got 1`, as some of CPython's functions do.
    pub fn unpacked(&self) -> &Self {
        self.unpacked.set(true);
        self
    }

    pub fn doc(&self, text: &'static str) -> &Self {
        self.documentation.set(text);
        self
    }

    /// Whether CPython has it as a slot of the type, and not as a plain method.
    pub fn is_slot_wrapper(&self) -> bool {
        *self.is_slot_wrapper.get_or_init(|| self.has_slot_name())
    }

    fn has_slot_name(&self) -> bool {
        const PLAIN: &str = "reduce reduce_ex format sizeof getnewargs getformat setformat enter exit reversed length_hint trunc \
            copy deepcopy setstate getstate missing unicode subclasses instancecheck subclasscheck dir alloc complex";
        let special = self.name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
        self.name == "next" || special.is_some_and(|name| !PLAIN.split(' ').any(|plain| plain == name))
    }

    /// A method's receiver comes first, and is checked only as far as its parameter's type demands.
    #[inline(always)]
    pub fn call(&self, args: Args) -> Result<Value> {
        self.call_packed(args.positional, args.keywords).result()
    }

    #[inline(always)]
    pub fn call_packed(&self, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        if keywords.is_empty() && self.accepts(positional.len()) {
            (self.body)(self, positional, keywords)
        } else {
            self.call_irregularly(positional, keywords)
        }
    }

    #[inline(never)]
    fn call_irregularly(&self, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        Packed::of(self.arrange_and_call(Args { positional, keywords }))
    }

    /// Whether it takes that many positional arguments.
    #[inline(always)]
    pub fn accepts(&self, count: usize) -> bool {
        (self.arity.least..=self.arity.most).contains(&count)
    }

    pub(super) fn takes_keywords(&self) -> bool {
        self.arity.any_keywords || !self.keywords.get().is_empty()
    }

    /// Fails unless a method may be applied to the arguments, as `list.append(x, 1)` must check.
    pub fn check_receiver(&self, receiver: Option<&Value>) -> Result<()> {
        let Some(owner) = self.owner.filter(|_| self.role != Role::Function) else { return Ok(()) };
        let Some(receiver) = receiver else {
            return Err(type_error!("descriptor '{}' of '{}' object needs an argument", self.name, owner.name));
        };
        let class = if self.role == Role::Method { Some(receiver.class()) } else { receiver.exact::<Type>() };
        match class {
            Some(class) if class.is_subtype_of(owner.get()) => Ok(()),
            _ => Err(self.wrong_type(0, owner.name, receiver)),
        }
    }

    fn receivers(&self) -> usize {
        usize::from(self.role != Role::Function)
    }

    /// A constructor or `__init__` goes by the name of its type.
    fn title(&self) -> &'static str {
        let is_by_type = matches!(self.name, "__new__" | "__init__") || self.name == "__call__" && self.unpacked.get();
        self.owner.filter(|_| is_by_type).map_or(self.name, TypeDef::short_name)
    }

    fn arrange_and_call(&self, args: Args) -> Result<Value> {
        let names = self.keywords.get();
        let receivers = self.receivers();
        let given = args.positional.len();
        if names.is_empty() {
            return match args.keywords {
                [_, ..] if !self.arity.any_keywords => Err(self.no_keywords()),
                [_, ..] if given >= self.arity.least => (self.body)(self, args.positional, args.keywords).result(),
                _ => Err(self.wrong_count(given)),
            };
        }
        if given + args.keywords.len() > self.arity.most || given < receivers {
            return Err(self.wrong_count(given + args.keywords.len()));
        }
        let mut arranged: SmallVec<[Value; 8]> = args.positional.iter().cloned().collect();
        arranged.resize(given.max(receivers + names.len()), Value::UNBOUND);
        let mut unknown = None;
        for [key, value] in args.keywords {
            match names.iter().position(|name| key.spells(name)) {
                Some(index) if index + receivers < given => {
                    return Err(type_error!(
                        "Argument given by name ('{}') and position ({})",
                        names[index],
                        index + 1
                    ));
                }
                Some(index) => arranged[index + receivers] = value.clone(),
                None => unknown = unknown.or(Some(key)),
            }
        }
        if let Some(index) = arranged.iter().take(self.arity.least).skip(receivers).position(Value::is_unbound) {
            return Err(type_error!("Required argument '{}' (pos {}) not found", names[index], index + 1));
        }
        match unknown {
            Some(key) => Err(type_error!("'{}' is an invalid keyword argument for this function", key.str()?)),
            None => (self.body)(self, &arranged, &[]).result(),
        }
    }

    #[cold]
    fn no_keywords(&self) -> Error {
        match self.name {
            "__new__" | "__init__" => type_error!("{}() does not take keyword arguments", self.title()),
            name if self.is_slot_wrapper() && self.role == Role::Method => {
                type_error!("wrapper {name} doesn't take keyword arguments")
            }
            name => type_error!("{name}() takes no keyword arguments"),
        }
    }

    #[cold]
    fn wrong_count(&self, given: usize) -> Error {
        let [least, most, given] =
            [self.arity.least, self.arity.most, given].map(|n| n.saturating_sub(self.receivers()));
        let takes_keywords = !self.keywords.get().is_empty();
        let title = self.title();
        let wanted = if given < least { least } else { most };
        let bound = if least == most && !takes_keywords {
            ""
        } else if given < least {
            "at least "
        } else {
            "at most "
        };
        match (bound, wanted) {
            _ if self.unpacked.get() => type_error!("{title} expected {bound}{wanted} arguments, got {given}"),
            _ if self.role == Role::Method && title == self.name && self.is_slot_wrapper() => {
                type_error!("expected {bound}{wanted} arguments, got {given}")
            }
            ("", 0) => type_error!("{title}() takes no arguments ({given} given)"),
            ("", 1) => type_error!("{title}() takes exactly one argument ({given} given)"),
            ("", _) => type_error!("{title}() takes exactly {wanted} arguments ({given} given)"),
            (_, 1) => type_error!("{title}() takes {bound}1 argument ({given} given)"),
            _ => type_error!("{title}() takes {bound}{wanted} arguments ({given} given)"),
        }
    }

    #[cold]
    pub(super) fn wrong_type(&self, index: usize, expected: &str, value: &Value) -> Error {
        let actual = value.type_name();
        if index < self.receivers() {
            let expected = self.owner.map_or(expected, |owner| owner.name);
            return type_error!("descriptor '{}' requires a '{expected}' object but received a '{actual}'", self.name);
        }
        let expected = if expected == "str" { "string" } else { expected };
        let actual: &dyn std::fmt::Display = if value.is_none() { &"None" } else { &actual };
        type_error!("{}() argument {} must be {expected}, not {actual}", self.title(), index + 1 - self.receivers())
    }
}
