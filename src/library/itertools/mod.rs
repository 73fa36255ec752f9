//! The module `itertools`.

mod combinatoric;
mod endless;
mod filtering;
mod grouping;
mod joining;
mod tee;

use vm::prelude::*;

/// Declares the type of an iterator. `define` adds the constructor and any further methods.
macro_rules! iterator_type {
    ($definition:ident $name:literal, $define:expr) => {
        pub static $definition: TypeDef = TypeDef::new(concat!("itertools.", $name), |members| {
            let define: fn(&mut Members) = $define;
            members.iterator();
            define(members);
        })
        .subclassable();
    };
}
use iterator_type;

static TYPES: &[&TypeDef] = &[
    &combinatoric::COMBINATIONS,
    &combinatoric::COMBINATIONS_WITH_REPLACEMENT,
    &combinatoric::PERMUTATIONS,
    &combinatoric::PRODUCT,
    &endless::COUNT,
    &endless::CYCLE,
    &endless::REPEAT,
    &filtering::COMPRESS,
    &filtering::DROP_WHILE,
    &filtering::FILTER,
    &filtering::FILTER_FALSE,
    &filtering::SLICE,
    &filtering::TAKE_WHILE,
    &grouping::GROUP_BY,
    &joining::CHAIN,
    &joining::MAP,
    &joining::STAR_MAP,
    &joining::ZIP,
    &joining::ZIP_LONGEST,
];

pub fn define(members: &mut Members) {
    TYPES.iter().for_each(|class| members.class(class));
    members.function("tee", tee::split);
}
