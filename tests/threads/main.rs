//! Threads, trace functions and older bytecode, where a recording from CPython cannot say what is right.
#![cfg(all(feature = "vm", feature = "cli"))]

mod endings;
mod hooks;
mod older;
mod repeating;
#[allow(dead_code, reason = "the tests of the VM use the rest")]
#[path = "../vm/script.rs"]
mod script;
#[allow(dead_code, reason = "the tests of the tools use the rest")]
#[path = "../tools/support.rs"]
mod support;

use pyasm::bytecode::{Pyc, Version};
use pyasm::compiler::{Options, compile};
use pyasm::vm::Run;

const CPUS: [&str; 2] = ["", "--no-cache"];

fn run_of(source: &str) -> Run {
    let code = compile(source.as_bytes(), &Options { filename: b"t.py", ..Options::default() }).unwrap().code;
    let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes().unwrap());
    run.compiler = Some(pyasm::toolchain::COMPILER);
    run
}
