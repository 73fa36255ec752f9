//! The order of `object.__subclasses__()`.
//!
//! Types are made on first use here, but puzzles and obfuscated programs pick them by position, above all `file` at 40.

use super::descriptor::{ACCESSOR, MEMBER, PROPERTY, STATIC_METHOD};
use super::dict_proxy::DICT_PROXY;
use super::{CLASSIC_CLASS, CLASSIC_INSTANCE, OBJECT, SUPER, TYPE, hierarchy};
use crate::cpu::{FRAME, GENERATOR, TRACEBACK};
use crate::native::{BUILTIN_FUNCTION, WRAPPER_DESCRIPTOR};
use crate::object::weak_reference::{CALLABLE_PROXY, PROXY, REFERENCE};
use crate::object::{file, function, mapping, number, sequence, singleton, text};
use crate::prelude::*;

#[rustfmt::skip]
static FIRST_IN_CPYTHON: [&TypeDef; 41] = [
    &TYPE, &REFERENCE, &CALLABLE_PROXY, &PROXY, &number::INT, &text::BASESTRING, &text::BYTEARRAY, &sequence::LIST,
    &singleton::NONE, &singleton::NOT_IMPLEMENTED, &TRACEBACK, &SUPER, &sequence::XRANGE, &mapping::DICT, &mapping::SET,
    &sequence::SLICE, &STATIC_METHOD, &number::COMPLEX, &number::FLOAT, &text::BUFFER, &number::LONG,
    &mapping::FROZENSET, &PROPERTY, &text::MEMORYVIEW, &sequence::TUPLE, &sequence::ENUMERATE, &sequence::REVERSED,
    &function::CODE, &FRAME, &BUILTIN_FUNCTION, &function::METHOD, &function::FUNCTION, &CLASSIC_CLASS, &DICT_PROXY,
    &GENERATOR, &ACCESSOR, &WRAPPER_DESCRIPTOR, &CLASSIC_INSTANCE, &singleton::ELLIPSIS, &MEMBER, &file::FILE,
];

pub fn all() -> Vec<Value> {
    let first = FIRST_IN_CPYTHON.map(TypeDef::value);
    let mut others = hierarchy::subclasses(OBJECT.get());
    others.retain(|class| !first.iter().any(|listed| listed.is(class)));
    first.into_iter().chain(others).collect()
}
