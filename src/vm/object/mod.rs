//! The built-in types, a folder for each family.

pub mod array;
pub mod class;
pub mod exception;
pub mod file;
pub mod function;
pub mod item_getter;
pub mod mapping;
pub mod module;
pub mod number;
mod packed;
pub mod payload;
pub mod record;
pub mod sequence;
pub mod singleton;
pub mod syntax_tree;
pub mod text;
mod value;
pub mod weak_reference;

pub use class::{Instance, Type};
pub use function::{ClosureCell, Code, Function, Method};
pub use mapping::Dict;
pub use number::Long;
pub use packed::Packed;
pub use payload::Payload;
pub use sequence::{List, Slice, Tuple};
pub use text::{Str, Unicode};

use super::memory::Tag;
use super::native::TypeDef;

/// The type of a value that is not on the heap.
#[inline]
pub fn immediate_type(tag: Tag) -> &'static TypeDef {
    match tag {
        Tag::Int => &number::INT,
        Tag::Float => &number::FLOAT,
        Tag::Bool => &number::BOOL,
        Tag::NotImplemented => &singleton::NOT_IMPLEMENTED,
        Tag::Ellipsis => &singleton::ELLIPSIS,
        _ => &singleton::NONE,
    }
}
