//! Functions and what they are made of: code objects, cells and bound methods.

mod attributes;
mod code;
mod code_attributes;
pub mod native_attributes;

use std::mem::offset_of;

pub use code::{CODE, Code, CodeParts};

use crate::native::BUILTIN_FUNCTION;
use crate::prelude::*;

pub static FUNCTION: TypeDef = TypeDef::new("function", attributes::define_function).weak();
pub static METHOD: TypeDef = TypeDef::new("instancemethod", attributes::define_method).weak();
pub static METHOD_WRAPPER: TypeDef = TypeDef::new("method-wrapper", native_attributes::define_method_wrapper);
pub static CELL: TypeDef = TypeDef::new("cell", attributes::define_cell);

pub struct Function {
    code: Field<Ref<Code>>,
    pub globals: Ref<Dict>,
    pub defaults: Field<Option<Ref<Tuple>>>,
    /// Nothing checks that it holds cells, or enough of them, before a call.
    pub closure: Option<Ref<Tuple>>,
    pub name: Field<Ref<Str>>,
    pub doc: Field,
    pub module: Field,
    pub dict: Field<Option<Ref<Dict>>>,
}

contents!(for Function, unsafe(Tag::Function), traces(code, globals, defaults, closure, doc, module, dict));
payload!(impl Function: FUNCTION);

// SAFETY: `new` is the only place that makes one.
#[allow(unsafe_code, reason = "a function exists only on the heap")]
unsafe impl HeapOnly for Function {}

impl Function {
    pub fn new(code: Ref<Code>, globals: Ref<Dict>, closure: Option<Ref<Tuple>>) -> Ref<Self> {
        globals.table.serve_as_globals();
        let doc = code.consts.first().filter(|first| first.is_string()).cloned();
        Ref::new(Self {
            name: code.name.clone().into(),
            doc: doc.unwrap_or_default().into(),
            module: globals.get_name(name!("__name__")).unwrap_or_default().into(),
            code: code.into(),
            globals,
            defaults: Field::default(),
            closure,
            dict: Field::default(),
        })
    }

    /// Completes a function that has just been made.
    #[inline]
    pub fn with_defaults(&self, defaults: &[Value]) -> Value {
        self.defaults.set((!defaults.is_empty()).then(|| Tuple::from_slice(defaults)));
        self.to_value()
    }

    #[inline]
    pub fn code(&self) -> Ref<Code> {
        self.code.get()
    }

    /// # Safety
    /// It gets no other code while the borrow lasts.
    #[inline(always)]
    #[allow(unsafe_code, reason = "each call would otherwise count a reference")]
    pub(crate) unsafe fn peek_code(&self) -> &Ref<Code> {
        unsafe { self.code.peek() }
    }

    pub fn set_code(&self, code: Ref<Code>) {
        crate::cpu::keep_running_code(self);
        self.code.set(code);
    }

    /// Whether its code has any of these flags.
    pub fn has(&self, flags: u32) -> bool {
        self.code.get().has(flags)
    }

    /// Its `__dict__`, made on first use.
    pub fn attributes(&self) -> Ref<Dict> {
        let dict = self.dict.get().unwrap_or_else(Dict::new);
        self.dict.set(Some(dict.clone()));
        dict
    }
}

/// Where machine code finds the fields of a function, from the start of its payload.
pub struct FunctionLayout;

impl FunctionLayout {
    pub const CODE: usize = offset_of!(Function, code);
    pub const GLOBALS: usize = offset_of!(Function, globals);
    pub const DEFAULTS: usize = offset_of!(Function, defaults);
    pub const CLOSURE: usize = offset_of!(Function, closure);
}

/// A callable with its first argument. It serves for `instancemethod`, and for the bound methods of built-in types.
#[repr(C)]
pub struct Method {
    pub function: Value,
    /// Unbound in an unbound method.
    pub receiver: Value,
    /// `im_class`. Unbound if the function is a [`Native`] that was bound as a method of its own type.
    pub class: Value,
}

contents!(for Method, unsafe(Tag::Method), traces(function, receiver, class));
payload!(impl Method: METHOD, {
    fn class(&self) -> &Type {
        match self.native() {
            Some(native) if native.is_slot_wrapper() => &METHOD_WRAPPER,
            Some(_) => &BUILTIN_FUNCTION,
            None => &METHOD,
        }
        .get()
    }
});

impl Method {
    /// The function, if this is a bound method of a built-in type.
    #[inline]
    pub fn native(&self) -> Option<&Native> {
        self.function.exact().filter(|_| self.class.is_unbound())
    }
}

/// A variable that inner functions share. It is unbound while empty.
pub struct ClosureCell(pub Field);

contents!(for ClosureCell, unsafe(Tag::Cell), traces(0));
payload!(impl ClosureCell: CELL);
