//! The standard modules, native and embedded, under CPython's names.

mod binascii;
mod bisect;
mod bz2;
mod calendar;
mod cmath;
mod codecs;
mod collections;
mod csv;
mod datetime;
mod digest;
mod embedded;
mod errno;
mod exceptions;
mod functools;
mod gc;
mod heapq;
mod imp;
mod io;
mod itertools;
mod json;
pub mod limits;
mod locale;
mod marshal;
mod math;
mod opcode;
mod operator;
mod pickle;
mod posix;
mod random;
mod signal;
mod sre;
mod string_io;
mod structure;
mod thread;
mod time;
mod unicodedata;
mod weakref;
mod xml;
mod zipimport;
mod zlib;

use vm::import::library::{Define, Library};
use vm::object::{array, syntax_tree};

/// What a run registers to have these modules.
pub const LIBRARY: Library = Library {
    native: NATIVE_MODULES,
    find_embedded: embedded::find,
    preferred: embedded::PREFERRED,
    path_hooks: || vec![zipimport::IMPORTER.value()],
    import_stub: posix::stand_ins::import_stub,
    character_named: semantics::unicode::named,
};

/// Each row is a module's name and the function that fills it on first import.
const NATIVE_MODULES: &[(&str, Define)] = &[
    // Text
    ("_codecs", codecs::define),
    ("_codecs_cn", codecs::define_east_asian),
    ("_codecs_hk", codecs::define_east_asian),
    ("_codecs_iso2022", codecs::define_east_asian),
    ("_codecs_jp", codecs::define_east_asian),
    ("_codecs_kr", codecs::define_east_asian),
    ("_codecs_tw", codecs::define_east_asian),
    ("cStringIO", string_io::define),
    ("unicodedata", unicodedata::define),
    // Numbers
    ("math", math::define),
    ("cmath", cmath::define),
    ("_struct", structure::define),
    ("array", array::define),
    ("binascii", binascii::define),
    ("zlib", zlib::define),
    ("_bz2", bz2::define),
    ("_md5", digest::define_md5),
    ("_sha", digest::define_sha1),
    ("_sha256", digest::define_sha256),
    ("_sha512", digest::define_sha512),
    ("_random", random::define),
    ("datetime", datetime::define),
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
    ("_io", io::define),
    ("_locale", locale::define),
    ("_sandbox", posix::stand_ins::define),
    ("_warnings", vm::output::warning::define),
    ("errno", errno::define),
    ("imp", imp::define),
    ("marshal", marshal::define),
    ("posix", posix::define),
    ("signal", signal::define),
    ("thread", thread::define),
    ("time", time::define),
    ("zipimport", zipimport::define),
    // Library
    ("_ast", syntax_tree::define),
    ("_csv", csv::define),
    ("_json", json::define),
    ("_opcode", opcode::define),
    ("_sre", sre::define),
    ("pyexpat", xml::define),
];
