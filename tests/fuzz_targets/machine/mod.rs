//! What must hold for any program that the VM runs. The fuzzer and the seeded tests both call these.

mod generator;
mod running;

use std::sync::LazyLock;

use pyasm::bytecode::{Code, Object, Pyc, Version};
use pyasm::compiler::{self, Options};

/// Any `.pyc` file ends within its limits, and does the same on each CPU.
pub fn program(file: &[u8]) {
    running::compare_modes(file, b"");
}

/// The same for functions of mostly well-formed instructions, which the bytes choose.
pub fn instructions(choices: &[u8]) {
    static DRIVER: LazyLock<Code> = LazyLock::new(|| compile(include_bytes!("../../../fixtures/hostile/driver.py")));
    let mark = Object::Bytes(b"BODIES"[..].into());
    let bodies = generator::bodies(choices);
    let consts = DRIVER.consts.iter().map(|constant| if *constant == mark { &bodies } else { constant });
    program(&to_pyc(Code { consts: consts.cloned().collect(), ..DRIVER.clone() }));
}

/// No calls of built-in functions and methods, which the bytes choose, crash the VM or outrun its limits.
pub fn natives(choices: &[u8]) {
    static CALLER: LazyLock<Vec<u8>> =
        LazyLock::new(|| to_pyc(compile(include_bytes!("../../../fixtures/hostile/natives.py"))));
    running::run(&CALLER, choices, running::Cpu::Cached);
}

fn compile(source: &[u8]) -> Code {
    compiler::compile(source, &Options::default()).unwrap().code
}

fn to_pyc(code: Code) -> Vec<u8> {
    Pyc::new(code, Version::V2_7).to_bytes().unwrap()
}
