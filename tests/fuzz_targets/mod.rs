//! What must hold for any input. The fuzzer and the seeded tests both call these.

use pyasm::bytecode::edit::{BuildError, InstructionList};
use pyasm::bytecode::flow::{Flow, Graph};
use pyasm::bytecode::{Code, Opcodes, Pyc, Target, Version};
use pyasm::compiler::{self, Mode, Options, Origin};
use pyasm::disassembler::{Format, hexdump};
use std::sync::LazyLock;

/// A `.pyc` file or marshal data is refused by every command or by none, and then comes back byte for byte.
pub fn pyc(file: &[u8]) {
    examine(file, &Target::default());
}

fn examine(file: &[u8], target: &Target) {
    let is_readable = pyasm::verify(file, target).is_ok();
    assert_eq!(hexdump(file, target, false).damage.is_none(), is_readable);
    for format in [Format::Listing, Format::Json, Format::Dot] {
        assert_eq!(pyasm::disassemble(file, target, format).is_ok(), is_readable);
    }
    decompile(file, target);
    if is_readable {
        let text = pyasm::disassemble(file, target, Format::Pyasm).unwrap();
        let again = pyasm::assemble(&text, "t.pyasm", target).unwrap_or_else(|report| panic!("{report}"));
        assert!(again.bytes == file, "other bytes come of:\n{text:.4000}");
        let pyc = Pyc::read(file, target).unwrap();
        pyc.code.walk().for_each(|code| rebuild(code, &target.opcodes(pyc.version).unwrap()));
    }
}

/// Any code has a graph with dominators, and its list of instructions builds or is refused.
fn rebuild(code: &Code, opcodes: &Opcodes) {
    let flow = Flow::of(code, opcodes);
    let graph = Graph::new(code, opcodes, &flow);
    let dominators = graph.dominators();
    assert!(graph.reverse_postorder().into_iter().all(|block| dominators.dominates(0, block)));
    let built = InstructionList::with_flow(code, opcodes, &flow).build(opcodes);
    assert!(!matches!(built, Err(BuildError::BadLabel | BuildError::WrongOperand(_))), "{built:?}");
}

/// A text is refused with a place, or gives a file that round-trips.
pub fn assembly(text: &[u8]) {
    match pyasm::assemble(text, "t.pyasm", &Target::default()) {
        Ok(assembly) => pyc(&assembly.bytes),
        Err(report) => assert!(report.to_string().contains("t.pyasm:")),
    }
}

/// Python source is refused with a report, or gives code in which the verifier finds no fault.
pub fn source(text: &[u8]) {
    _ = compiler::tokens(text);
    for (mode, origin) in [(Mode::Exec, Origin::File), (Mode::Eval, Origin::Unicode), (Mode::Single, Origin::Str)] {
        match compiler::compile(text, &Options { mode, origin, ..Options::default() }) {
            Ok(compiled) => {
                let Ok(file) = Pyc::new(compiled.code, Version::V2_7).to_bytes() else { continue };
                let findings = pyasm::verify(&file, &Target::default()).unwrap();
                let mut all = findings.iter().flat_map(|code| &code.findings);
                assert_eq!(all.find(|finding| finding.problem.is_fault()), None);
            }
            Err(error) => assert!(!error.report("t.py", text).to_string().is_empty()),
        }
    }
}

/// A module, or the one that a source compiles to, is refused or decompiles to source that compiles.
pub fn decompiler(input: &[u8]) {
    match compiler::compile(input, &Options::default()) {
        Ok(compiled) => {
            decompile(&Pyc::new(compiled.code, Version::V2_7).to_bytes().unwrap_or_default(), &Target::default())
        }
        Err(_) => decompile(input, &Target::default()),
    }
}

fn decompile(file: &[u8], target: &Target) {
    if let Ok(answer) = pyasm::decompiler::decompile(file, target, Default::default()) {
        assert!(compiler::compile(answer.source.as_bytes(), &Options::default()).is_ok(), "{:.4000}", answer.source);
    }
}

/// An opcode map is refused with a line, or a file with every opcode in it round-trips under that map.
pub fn opcode_map(text: &[u8]) {
    static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let bytecode = Opcodes::of(Version::V2_7).iter().flat_map(|(number, _)| [number, 1, 0]).collect();
        to_pyc(Code { bytecode, ..Code::default() })
    });
    match String::from_utf8_lossy(text).parse() {
        Ok(map) => {
            let target = Target { version: None, opcode_map: Some(map) };
            if target.opcodes(Version::V2_7).is_ok() {
                examine(&FILE, &target);
            }
        }
        Err(error) => assert!(error.to_string().starts_with("line ")),
    }
}

fn to_pyc(code: Code) -> Vec<u8> {
    Pyc::new(code, Version::V2_7).to_bytes().unwrap()
}
