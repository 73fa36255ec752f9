//! The module `__builtin__`.

mod console;
pub mod evaluate;
pub mod folds;
mod general;
mod introspection;
pub mod lists;
mod names;
mod numbers;
mod site;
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

impl Builtins {
    /// Runs `work` with the built-in names as they were at the start.
    pub fn while_untouched<T>(work: impl FnOnce() -> T) -> T {
        let (own, untouched) = (state::<Self>(), Dict::new());
        define(&mut Members::of_module("__builtin__", untouched.clone()));
        own.dict.table.swap(&untouched.table);
        let outcome = work();
        own.dict.table.swap(&untouched.table);
        outcome
    }
}

/// Obfuscated programs pick builtins by their position in the dict. Its order is CPython's if these get their slots first.
const FIRST_TO_BE_PLACED: &str = "False GeneratorExit IndentationError PendingDeprecationWarning __import__ abs id any \
                                  apply hash input int isinstance list next reduce repr sorted";
const SLOTS: usize = 512;

fn define(members: &mut Members) {
    members.dict().table.resize(SLOTS - 1);
    FIRST_TO_BE_PLACED.split(' ').for_each(|name| members.constant(name, Value::NONE));
    names::define(members);
    general::define(members);
    lists::define(members);
    folds::define(members);
    evaluate::define(members);
    console::define(members);
    text::define(members);
    introspection::define(members);
    numbers::define(members);
    site::define(members);
}
