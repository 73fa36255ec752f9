//! The first inputs of each target, made from the fixtures. Small ones are mutated to better effect, so programs are
//! cut into their functions.

use std::fs;
use std::path::Path;

use pyasm::bytecode::{Code, Pyc, Target, Version};
use pyasm::compiler::{self, Options};
use pyasm::disassembler::Format;

use crate::obfuscator::obfuscate;

type Seeds = Vec<Vec<u8>>;

/// Bytecode of every version: as compiled, obfuscated, and with damaged tables.
pub fn modules() -> Seeds {
    let compiled = functions();
    let can_be_obfuscated = |file: &&Vec<u8>| read(file).version >= Version::V2_6;
    let obfuscated: Seeds = compiled.iter().filter(can_be_obfuscated).map(|file| obfuscate(file, 1)).collect();
    let damaged = compiled.iter().map(|file| with_damaged_tables(file)).collect();
    [compiled, obfuscated, damaged, files("fixtures/listings/0.1.0", &["pyc"]), programs()].concat()
}

/// Whole programs of 2.3 to 2.7.
pub fn programs() -> Seeds {
    let texts = [files("asm", &["pyasm"]), files("fixtures/older", &["pyasm"])].concat();
    let assemble = |text| pyasm::assemble(text, "seed.pyasm", &Target::default()).unwrap().bytes;
    [texts.into_iter().map(assemble).collect(), files("fixtures/decompiler", &["pyc", "pyo"])].concat()
}

/// Assembly as people write it, as `dis` writes it, and as listings.
pub fn texts() -> Seeds {
    let mut texts = [files("asm", &["pyasm"]), files("fixtures/listings", &["dis", "txt", "xasm"])].concat();
    for (module, format) in modules().iter().zip([Format::Pyasm, Format::Pyasm, Format::Listing].iter().cycle()) {
        texts.extend(pyasm::disassemble(module, &Target::default(), *format).map(String::into_bytes));
    }
    texts
}

/// The top-level statements of the language tests.
pub fn sources() -> Seeds {
    let mut statements = Seeds::new();
    for source in [files("fixtures/language", &["py"]), files("fixtures/decompiler", &["py"])].concat() {
        for line in source.split_inclusive(|&byte| byte == b'\n') {
            let goes_on = [&b"el"[..], b"except", b"finally"].iter().any(|word| line.starts_with(word));
            match statements.last_mut() {
                Some(statement) if goes_on || !line[0].is_ascii_alphabetic() => statement.extend(line),
                _ => statements.push(line.to_vec()),
            }
        }
    }
    // Single lines are many, and much alike.
    statements.retain(|statement| statement.trim_ascii().contains(&b'\n'));
    statements
}

pub fn sources_and_their_modules() -> Seeds {
    let sources = sources();
    let codes = sources.iter().filter_map(|source| compiler::compile(source, &Options::default()).ok());
    let compiled: Seeds = codes.map(|compiled| Pyc::new(compiled.code, Version::V2_7).to_bytes().unwrap()).collect();
    let obfuscated = compiled.iter().step_by(10).map(|file| obfuscate(file, 1)).collect();
    [sources, compiled, obfuscated, programs()].concat()
}

pub fn opcode_maps() -> Seeds {
    let dictionary = "{'POP_TOP': 23, 'BINARY_ADD': 0x01, 'LOAD_CONST': 144, 'EXTENDED_ARG': 100}";
    vec![dictionary.into(), "POP_TOP 2 # a comment\nROT_TWO 1\nLOAD_NAME ?\n".into()]
}

pub fn containers() -> Seeds {
    files("fixtures/containers", &["zip", "elf", "exe"])
}

/// Each code object of the programs that real interpreters compiled, as a file of its own.
fn functions() -> Seeds {
    let folders = ["fixtures/versions", "fixtures/versions/oldest", "fixtures/older"];
    let programs = folders.iter().flat_map(|folder| files(folder, &["pyc"])).map(|file| read(&file));
    let split = |Pyc { code, version, .. }| -> Seeds {
        code.walk().map(|code| Pyc::new(code.clone(), version).to_bytes().unwrap()).collect()
    };
    programs.flat_map(split).collect()
}

/// The line table and the exception table, each without its first byte.
fn with_damaged_tables(file: &[u8]) -> Vec<u8> {
    let pyc = read(file);
    let [line_table, exception_table] =
        [&pyc.code.line_table, &pyc.code.exception_table].map(|table| table.get(1..).unwrap_or_default().into());
    Pyc::new(Code { line_table, exception_table, ..Code::clone(&pyc.code) }, pyc.version).to_bytes().unwrap()
}

fn read(file: &[u8]) -> Pyc {
    Pyc::read(file, &Target::default()).unwrap()
}

fn files(folder: &str, extensions: &[&str]) -> Seeds {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}
