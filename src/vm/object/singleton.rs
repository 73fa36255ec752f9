//! The types of `None`, `NotImplemented` and `Ellipsis`.

use crate::prelude::*;

pub static NONE: TypeDef = TypeDef::new("NoneType", |members| define(members, "None"));
pub static NOT_IMPLEMENTED: TypeDef = TypeDef::new("NotImplementedType", |members| define(members, "NotImplemented"));
pub static ELLIPSIS: TypeDef = TypeDef::new("ellipsis", |members| define(members, "Ellipsis"));

fn define(members: &mut Members, name: &'static str) {
    members.method("__repr__", move |_: &Value| name);
}
