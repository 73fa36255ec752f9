//! Classes of both styles, their instances, and descriptors.

mod classic;
pub mod descriptor;
mod instance;
mod layout;
mod lookup;
mod object_methods;
mod shape;
mod type_methods;
mod type_object;
pub mod version;

pub use instance::Instance;
pub use layout::Layout;
pub use lookup::Traits;
pub use shape::Shape;
pub use type_object::Type;

use crate::vm::prelude::*;

/// What `BUILD_CLASS` does.
pub fn build_class(_name: &Value, _bases: &Value, _namespace: &Value) -> Result<Value> {
    todo!()
}

pub static OBJECT: TypeDef = TypeDef::new("object", object_methods::define).plain(&[]).subclassable();
pub static TYPE: TypeDef = TypeDef::new("type", type_methods::define).dict().weak().subclassable();
/// The type of old-style classes.
pub static CLASSIC_CLASS: TypeDef = TypeDef::new("classobj", classic::define_class).weak();
/// The type of their instances. Its special methods forward to those of the instance.
pub static CLASSIC_INSTANCE: TypeDef = TypeDef::new("instance", classic::define_instance).weak();
