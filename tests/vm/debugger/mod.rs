//! The trace, the statistics, the debugger and the reports on crashes.

mod crashes;
mod history;
mod screen;
mod trace;
mod values;

use pyasm::bytecode::{Pyc, Version};
use pyasm::compiler::{Options, compile};
use pyasm::vm::Run;

fn run_of(source: &str) -> Run {
    let options = Options { filename: b"t.py", ..Options::default() };
    let code = compile(source.as_bytes(), &options).unwrap().code;
    let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes().unwrap());
    run.source = Some(source.into());
    run.compiler = Some(pyasm::toolchain::COMPILER);
    run
}
