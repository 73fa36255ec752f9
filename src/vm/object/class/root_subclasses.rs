//! The order of `object.__subclasses__()`.
//!
//! Types are made on first use here, but puzzles and obfuscated programs pick them by position, above all `file` at 40.

use std::cell::OnceCell;

use hashbrown::HashSet;

use super::descriptor::{ACCESSOR, MEMBER, PROPERTY, STATIC_METHOD};
use super::dict_proxy::DICT_PROXY;
use super::{CLASSIC_CLASS, CLASSIC_INSTANCE, OBJECT, SUPER, TYPE, hierarchy};
use crate::builtins::Builtins;
use crate::cpu::{FRAME, GENERATOR, TRACEBACK};
use crate::import::import_module;
use crate::native::{BUILTIN_FUNCTION, WRAPPER_DESCRIPTOR};
use crate::object::weak_reference::{CALLABLE_PROXY, PROXY, REFERENCE};
use crate::object::{file, function, mapping, number, sequence, singleton, text};
use crate::prelude::*;

#[rustfmt::skip]
static FIRST_IN_CPYTHON: [&TypeDef; 41] = [
    &TYPE, &REFERENCE, &CALLABLE_PROXY, &PROXY, &number::INT, &text::BASESTRING, &text::BYTEARRAY, &sequence::LIST,
    &singleton::NONE, &singleton::NOT_IMPLEMENTED, &TRACEBACK, &SUPER, &sequence::XRANGE, &mapping::DICT, &mapping::SET,
    &sequence::SLICE, &STATIC_METHOD, &number::COMPLEX, &number::FLOAT, &text::BUFFER, &number::LONG,
    &mapping::FROZENSET, &PROPERTY, &text::MEMORYVIEW, &sequence::TUPLE, &sequence::ENUMERATE, &sequence::REVERSED,
    &function::CODE, &FRAME, &BUILTIN_FUNCTION, &function::METHOD, &function::FUNCTION, &CLASSIC_CLASS, &DICT_PROXY,
    &GENERATOR, &ACCESSOR, &WRAPPER_DESCRIPTOR, &CLASSIC_INSTANCE, &singleton::ELLIPSIS, &MEMBER, &file::FILE,
];

/// The classes after those, which the library makes or imports.
#[derive(Default)]
struct Startup {
    classes: OnceCell<Vec<Value>>,
    /// Those that came to be only on the way to them.
    hidden: OnceCell<Vec<Value>>,
}

pub fn all() -> Result<Vec<Value>> {
    let startup = state::<Startup>();
    if startup.classes.get().is_none() {
        let before = hierarchy::subclasses(OBJECT.get());
        let classes = import_startup_classes()?;
        _ = startup.hidden.set(without(hierarchy::subclasses(OBJECT.get()), &before));
        _ = startup.classes.set(classes);
    }
    let [classes, hidden] = [&startup.classes, &startup.hidden].map(|list| list.get().map_or(&[][..], Vec::as_slice));
    let first: Vec<_> = FIRST_IN_CPYTHON.map(TypeDef::value).into_iter().chain(classes.iter().cloned()).collect();
    let mut later = without(without(hierarchy::subclasses(OBJECT.get()), &first), hidden);
    // CPython lists the interpreter's other types only by chance, and a program expects its own latest class last.
    later.retain(|class| class.exact::<Type>().and_then(|it| it.definition).is_none_or(|it| it.name.contains('.')));
    budget::charge(later.len())?;
    Ok([first, later].concat())
}

fn without(mut classes: Vec<Value>, unwanted: &[Value]) -> Vec<Value> {
    let unwanted: HashSet<_> = unwanted.iter().filter_map(Value::exact::<Type>).map(std::ptr::from_ref).collect();
    classes.retain(|class| class.exact::<Type>().is_some_and(|class| !unwanted.contains(&std::ptr::from_ref(class))));
    classes
}

fn import_startup_classes() -> Result<Vec<Value>> {
    // CPython has imported those modules before a jail can take the builtins away.
    match Builtins::while_untouched(|| import_module("_startup")).catch(&IMPORT_ERROR)? {
        Some(module) => module.attribute(name!("CLASSES"))?.to_vec(),
        None => Ok(Vec::new()),
    }
}
