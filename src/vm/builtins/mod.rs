//! The module `__builtin__`.

mod console;
pub mod evaluate;
pub mod folds;
mod general;
mod introspection;
pub mod lists;
mod names;
mod numbers;
mod text;

use super::object::module::new_module;
use super::prelude::*;

pub struct Builtins {
    pub module: Value,
    pub dict: Ref<Dict>,
}

impl Default for Builtins {
    fn default() -> Self {
        let (module, dict) = new_module("__builtin__");
        define(&mut Members::of_module("__builtin__", dict.clone()));
        Self { module, dict }
    }
}

fn define(members: &mut Members) {
    names::define(members);
    general::define(members);
    lists::define(members);
    folds::define(members);
    evaluate::define(members);
    console::define(members);
    text::define(members);
    introspection::define(members);
    numbers::define(members);
}
