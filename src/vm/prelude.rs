//! What nearly every built-in type, function and module uses.

pub(crate) use super::budget;
pub(crate) use super::error::{
    Catch, Error, Result, attribute_error, index_error, overflow_error, runtime_error, system_error, type_error,
    value_error,
};
pub(crate) use super::memory::{Field, HeapOnly, Payload, Ref, Tag, Trace, Value, Visitor, payload};
pub(crate) use super::native::{Args, Bytes, Index, Members, Name, Native, This, TypeDef};
pub(crate) use super::object::exception::classes::*;
pub(crate) use super::object::text::intern::name;
pub(crate) use super::object::{Code, Dict, Function, Instance, List, Long, Method, Slice, Str, Tuple, Type, Unicode};
pub(crate) use super::protocol::{BinaryOp, Comparison, UnaryOp};
pub(crate) use super::state::state;
