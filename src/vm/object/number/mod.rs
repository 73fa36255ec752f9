//! `int`, `bool`, `long`, `float` and `complex`.

mod bool;
mod complex;
mod float;
mod int;
mod long;

use dashu_int::IBig;

use crate::vm::prelude::*;

pub static INT: TypeDef = TypeDef::new("int", int::define).subclassable();
pub static BOOL: TypeDef = TypeDef::new("bool", bool::define).base(&INT);
pub static LONG: TypeDef = TypeDef::new("long", long::define).subclassable();
pub static FLOAT: TypeDef = TypeDef::new("float", float::define).subclassable();
pub static COMPLEX: TypeDef = TypeDef::new("complex", complex::define).subclassable();

pub struct Long(pub IBig);

payload!(Long: LONG, { const TAG: Tag = Tag::Long; });

#[derive(Clone, Copy, PartialEq)]
pub struct Complex {
    pub real: f64,
    pub imaginary: f64,
}

payload!(Complex: COMPLEX);

impl Value {
    /// An `int` if the number fits in one, else a `long`.
    pub fn integer(number: IBig) -> Self {
        i64::try_from(&number).map_or_else(|_| number.into(), Value::int)
    }

    /// Whether it is an `int` or a `long`, or of a subclass.
    #[inline]
    pub fn is_integer(&self) -> bool {
        matches!(self.unwrapped().tag(), Tag::Int | Tag::Bool | Tag::Long)
    }
}
