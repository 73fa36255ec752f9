//! The builtins that opaque predicates and traps are made of.

use super::operators::{Computed, Stop};
use super::value::{Collection, Known};
use bytecode::Version;

const FUNCTIONS: &[&str] = &["abs", "bool", "frozenset", "len", "list", "ord", "set", "tuple"];

/// Exception classes, each with the nearest class above it that every version from 2.5 has.
const EXCEPTIONS: &[(&str, Option<&str>)] = &[
    ("BaseException", None),
    ("Exception", Some("BaseException")),
    ("ArithmeticError", Some("Exception")),
    ("ZeroDivisionError", Some("ArithmeticError")),
    ("OverflowError", Some("ArithmeticError")),
    ("LookupError", Some("Exception")),
    ("IndexError", Some("LookupError")),
    ("KeyError", Some("LookupError")),
    ("NameError", Some("Exception")),
    ("UnboundLocalError", Some("NameError")),
    ("RuntimeError", Some("Exception")),
    ("NotImplementedError", Some("RuntimeError")),
    ("AssertionError", Some("Exception")),
    ("AttributeError", Some("Exception")),
    ("StopIteration", Some("Exception")),
    ("TypeError", Some("Exception")),
    ("ValueError", Some("Exception")),
];

/// The builtin with a name. Before 2.5 some are missing, and exceptions are other things.
pub fn find(name: &[u8], version: Version) -> Option<Known> {
    let mut names = FUNCTIONS.iter().chain(EXCEPTIONS.iter().map(|(name, _)| name));
    names.find(|known| known.as_bytes() == name && version >= Version::V2_5).map(|&name| Known::Builtin(name))
}

pub fn is_exception(name: &str) -> bool {
    EXCEPTIONS.iter().any(|&(known, _)| known == name)
}

/// Whether `except` with a class, or with a tuple of classes, catches an exception.
pub fn matches(raised: &'static str, caught: &Known) -> Option<bool> {
    let parent = |class: &&str| EXCEPTIONS.iter().find(|(known, _)| known == class)?.1;
    match caught {
        Known::Builtin(caught) if is_exception(caught) => {
            Some(std::iter::successors(Some(raised), parent).any(|class| class == *caught))
        }
        Known::Collection(Collection::Tuple, classes) => {
            classes.iter().try_fold(false, |is_caught, class| Some(matches(raised, class)? || is_caught))
        }
        _ => None,
    }
}

pub fn call(callee: &Known, arguments: &[Known]) -> Computed {
    let name = match callee {
        Known::Builtin(name) => *name,
        Known::None | Known::Bool(_) | Known::Int(_) | Known::Bytes(_) | Known::Text(_) => {
            return Err(Stop::Raises("TypeError"));
        }
        _ => return Err(Stop::Unknown),
    };
    let collection = match name {
        "tuple" => Some(Collection::Tuple),
        "list" => Some(Collection::List),
        "set" => Some(Collection::Set),
        "frozenset" => Some(Collection::FrozenSet),
        _ => None,
    };
    let result = match (name, arguments) {
        _ if is_exception(name) => arguments.iter().all(Known::is_simple).then_some(Known::Exception(name)),
        (_, []) => collection.and_then(|kind| kind.of([])),
        ("abs", [Known::Int(value)]) => Some(Known::Int(value * value.signum())),
        ("bool", [value]) => value.truth().map(Known::Bool),
        ("len", [Known::Collection(_, items)]) => Some(Known::Int(items.len().into())),
        ("len", [Known::Bytes(string) | Known::Text(string)]) if string.is_ascii() => {
            Some(Known::Int(string.len().into()))
        }
        ("ord", [Known::Bytes(string) | Known::Text(string)]) if string.len() == 1 => {
            Some(Known::Int(string[0].into()))
        }
        // The order of a set's items is not known.
        (_, [Known::Collection(from, items)]) => {
            collection.filter(|kind| kind.is_set() || !from.is_set()).and_then(|kind| kind.of(items.iter().cloned()))
        }
        _ => None,
    };
    result.ok_or(Stop::Unknown)
}
