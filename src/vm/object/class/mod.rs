//! Classes of both styles, their instances, and descriptors.

mod class_cache;
mod classic;
mod classic_instance;
mod creation;
pub mod descriptor;
pub mod descriptor_methods;
mod dict_proxy;
pub mod footprint;
mod former_classes;
mod hierarchy;
mod instance;
mod layout;
mod lookup;
mod name_cache;
mod object_methods;
mod reduction;
mod root_subclasses;
mod shape;
mod super_object;
mod type_methods;
mod type_object;

pub use class_cache::ClassCache;
pub use classic_instance::{ask_operator as ask_classic, compare_classic};
pub use creation::build_class;
pub use instance::{Instance, InstanceLayout};
pub use layout::Layout;
pub use lookup::Traits;
pub(crate) use name_cache::NameCache;
pub use object_methods::attribute_name;
pub use shape::Shape;
pub use super_object::{SUPER, Super};
pub use type_object::Type;

use crate::prelude::*;

pub static OBJECT: TypeDef = TypeDef::new("object", object_methods::define).plain(&[]).subclassable();
pub static TYPE: TypeDef = TypeDef::new("type", type_methods::define).dict().weak().subclassable();
/// The type of old-style classes.
pub static CLASSIC_CLASS: TypeDef = TypeDef::new("classobj", classic::define).weak();
/// The type of their instances. Its special methods forward to those of the instance.
pub static CLASSIC_INSTANCE: TypeDef = TypeDef::new("instance", classic_instance::define).weak();
