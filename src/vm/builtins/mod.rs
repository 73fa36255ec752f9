//! The module `__builtin__`.

pub mod evaluate;
mod numbers;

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
    evaluate::define(members);
    numbers::define(members);
}
