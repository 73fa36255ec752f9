//! The same jobs through the library, from memory to memory, beside the peers' whole processes.

use std::fs;
use std::hint::black_box;
use std::io;
use std::sync::{Arc, Mutex};

use pyasm::bytecode::{Pyc, Target, Version};
use pyasm::disassembler::{Format, hexdump};
use pyasm::vm::{Ending, Run, Sandbox, Streams};

use crate::measure::{Sample, agrees, check, process, race, timed};
use crate::setting::{Setting, files, stem};
use crate::table::Table;
use crate::tools::{COLUMNS, compile_with_cpython, figures, list_with_cpython};
use crate::{programs, start};

pub fn report(setting: &Setting) {
    tools(setting);
    runs(setting);
}

fn tools(setting: &Setting) {
    let read = |extension| files(setting.corpus(), extension).iter().map(|file| fs::read(file).unwrap()).collect();
    let (sources, pycs, target): (Vec<_>, Vec<_>, _) = (read("py"), read("pyc"), Target::default());
    let disassemble = |pyc: &[u8]| pyasm::disassemble(pyc, &target, Format::Pyasm).unwrap().into_bytes();
    let texts: Vec<_> = pycs.iter().map(|pyc| disassemble(pyc)).collect();
    let listing = list_with_cpython(setting);
    let dis = over(&pycs, disassemble);
    let mut table = Table::new(&format!("{} files", pycs.len()), &COLUMNS);
    let mut row = |name, ours: &Sample, peer: &Sample| table.row(name, &figures(ours, peer));
    row("`disassemble`, against the `dis` module", &dis, &listing);
    let assembly = over(&texts, |text| pyasm::assemble(text, "library", &target).unwrap());
    row("`assemble`, against the `dis` module", &assembly, &listing);
    row("`verify`, against `disassemble`", &over(&pycs, |pyc| pyasm::verify(pyc, &target).unwrap()), &dis);
    row("`hexdump`, against `disassemble`", &over(&pycs, |pyc| hexdump(pyc, &target, false)), &dis);
    row("`compile`, against `compileall`", &over(&sources, compile), &compile_with_cpython(setting));
    table.end();
}

fn over<T>(inputs: &[Vec<u8>], job: impl Fn(&[u8]) -> T) -> Sample {
    let pass = || {
        inputs.iter().for_each(|input| drop(black_box(job(input))));
        Vec::new()
    };
    let [best] = race([&|| timed(pass)]);
    best
}

fn runs(setting: &Setting) {
    let smallest = setting.scratch("start_up.pyc");
    fs::write(&smallest, compile(start::SOURCE.as_bytes())).unwrap();
    let mut table = Table::new("`Run::execute`, against `pyasm run`", &COLUMNS);
    for program in [smallest].iter().chain(&programs::all()) {
        let pyc = fs::read(program).unwrap();
        let [ours, command] = race([&|| timed(|| execute(&pyc)), &|| process(setting.pyasm("run").arg(program))]);
        if agrees(stem(program), &ours, &command) {
            table.row(stem(program), &figures(&ours, &command));
        }
    }
    table.end_with_means();
}

pub fn compile(source: &[u8]) -> Vec<u8> {
    let code = pyasm::compiler::compile(source, &Default::default()).unwrap().code;
    Pyc::new(code, Version::V2_7).to_bytes().unwrap()
}

fn execute(pyc: &[u8]) -> Vec<u8> {
    let mut run = Run::new(pyc.to_vec());
    run.compiler = Some(pyasm::toolchain::COMPILER);
    let output = Arc::new(Mutex::new(Vec::new()));
    let streams = Streams::new(io::empty(), output.clone(), Arc::new(Mutex::new(io::stderr())));
    let ending = run.execute(Sandbox::new(streams)).unwrap();
    check(ending == Ending::Exited(0), || format!("a run ended with {ending:?}"));
    std::mem::take(&mut output.lock().unwrap())
}
