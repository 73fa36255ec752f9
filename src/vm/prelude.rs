//! What nearly every built-in type, function and module uses.

pub use super::budget;
pub use super::error::{
    Catch, Error, Result, attribute_error, index_error, overflow_error, runtime_error, system_error, type_error,
    value_error,
};
pub use super::machine::state;
pub use super::memory::{Contents, Field, HeapOnly, Ref, Tag, Trace, Value, Visitor, traced};
pub use super::native::{Args, Bytes, Index, Members, Name, Native, ReadOnlyBytes, This, TypeDef};
pub use super::object::Payload;
pub use super::object::exception::classes::*;
pub use super::object::text::intern::name;
pub use super::object::{Code, Dict, Function, Instance, List, Long, Method, Slice, Str, Tuple, Type, Unicode};
pub use super::protocol::{BinaryOp, Comparison, OperatorMethods, UnaryOp};
pub use crate::{contents, payload};
