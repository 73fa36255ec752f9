//! The native modules, under CPython's names.

pub mod embedded;
mod math;
mod opcode;
mod sre;

use super::native::Members;

/// Each row is a module's name and the function that fills it on first import.
pub static NATIVE_MODULES: &[(&str, fn(&mut Members))] = &[
    // Text

    // Numbers
    ("math", math::define),
    // Containers

    // Classes

    // System

    // Library
    ("_opcode", opcode::define),
    ("_sre", sre::define),
];
