//! The built-in types, exceptions and constants.

use crate::object::{class, mapping, number, sequence, text};
use crate::prelude::*;

static TYPES: &[&TypeDef] = &[
    &class::OBJECT,
    &class::SUPER,
    &class::TYPE,
    &class::descriptor::CLASS_METHOD,
    &class::descriptor::PROPERTY,
    &class::descriptor::STATIC_METHOD,
    &mapping::DICT,
    &mapping::FROZENSET,
    &mapping::SET,
    &number::BOOL,
    &number::COMPLEX,
    &number::FLOAT,
    &number::INT,
    &number::LONG,
    &sequence::ENUMERATE,
    &sequence::LIST,
    &sequence::REVERSED,
    &sequence::SLICE,
    &sequence::TUPLE,
    &sequence::XRANGE,
    &text::BASESTRING,
    &text::STR,
    &text::UNICODE,
    &text::BYTEARRAY,
    &text::BUFFER,
    &text::MEMORYVIEW,
];

pub fn define(members: &mut Members) {
    TYPES.iter().chain(ALL_EXCEPTIONS).for_each(|class| members.class(class));
    members.constant("bytes", text::STR.value());
    members.constant("None", Value::NONE);
    members.constant("NotImplemented", Value::NOT_IMPLEMENTED);
    members.constant("Ellipsis", Value::ELLIPSIS);
    members.constant("False", false);
    members.constant("True", true);
    members.constant("__debug__", true);
    members.constant("__package__", Value::NONE);
    members.constant("__doc__", "Built-in functions, exceptions, and other objects.");
}
