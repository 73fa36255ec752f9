//! The native modules, under CPython's names.

mod bisect;
mod codecs;
mod collections;
pub mod embedded;
mod exceptions;
mod functools;
mod gc;
mod heapq;
mod itertools;
mod math;
mod opcode;
mod operator;
mod pickle;
mod sre;
mod string_io;
pub mod sys;
mod unicodedata;
pub mod weakref;

use super::native::Members;

/// Each row is a module's name and the function that fills it on first import.
pub static NATIVE_MODULES: &[(&str, fn(&mut Members))] = &[
    // Text
    ("_codecs", codecs::define),
    ("cStringIO", string_io::define),
    ("unicodedata", unicodedata::define),
    // Numbers
    ("math", math::define),
    // Containers
    ("_bisect", bisect::define),
    ("_collections", collections::define),
    ("_functools", functools::define),
    ("_heapq", heapq::define),
    ("itertools", itertools::define),
    ("operator", operator::define),
    // Classes
    ("_weakref", weakref::define),
    ("cPickle", pickle::define),
    ("exceptions", exceptions::define),
    ("gc", gc::define),
    // System
    ("_warnings", super::warning::define),
    // Library
    ("_opcode", opcode::define),
    ("_sre", sre::define),
];
