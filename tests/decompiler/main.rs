//! The decompiler: what it writes, what it proves, and what it does with the rest.

mod command;
mod conditions;
mod generator;
mod obfuscated;
mod other_compilers;
mod readable;
#[allow(dead_code)]
#[path = "../tools/seeded.rs"]
mod seeded;
#[allow(dead_code)]
#[path = "../tools/support.rs"]
mod support;
mod unproved;

use pyasm::bytecode::{Pyc, Target, Version};
use pyasm::compiler::{self, compile};
use pyasm::decompiler::{Decompiled, Options, decompile};

fn compiled_with(source: &str, flags: u32) -> Vec<u8> {
    let options = compiler::Options { flags, ..compiler::Options::default() };
    let code = compile(source.as_bytes(), &options).unwrap_or_else(|error| panic!("{error} in:\n{source}")).code;
    Pyc::new(code, Version::V2_7).to_bytes().unwrap()
}

fn compiled(source: &str) -> Vec<u8> {
    compiled_with(source, 0)
}

fn decompiled(pyc: &[u8]) -> Decompiled {
    decompile(pyc, &Target::default(), Options::default()).unwrap()
}

/// The source of a file, all of which must be proved.
#[track_caller]
fn proved(pyc: &[u8]) -> String {
    let Decompiled { source, unproved, .. } = decompiled(pyc);
    assert!(unproved.is_empty(), "{unproved:?} in:\n{source:.6000}");
    source
}

#[test]
fn random_programs_are_proved() {
    seeded::check(400, generator::programs(), |source| {
        let Decompiled { unproved, source: answer, .. } = decompiled(&compiled(&source));
        assert!(unproved.is_empty(), "{unproved:?} in:\n{}\n{answer}", source.replace("\n\n\n", ""));
    });
}
