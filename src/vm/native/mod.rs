//! How Rust functions and types become Python ones.

mod arguments;
mod convert;
mod definition;
mod function;
mod members;
mod parameter;

pub use arguments::Args;
pub(crate) use definition::BuiltinTypes;
pub use definition::TypeDef;
pub use function::{BUILTIN_FUNCTION, Native, Role, WRAPPER_DESCRIPTOR};
pub use members::Members;
pub use parameter::{Bytes, FromValue, Index, IntoNative, Name, ReadOnlyBytes, This};
