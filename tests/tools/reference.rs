//! `pyasm opcodes`. What each example gives was recorded from the real interpreter.

use pyasm::bytecode::{Op, Opcodes, Target, Version};

use crate::seeded::sample;
use crate::support::Scratch;

/// Each row of the reference as its instruction, its version and its picture of the stack.
fn rows() -> Vec<(Op, Version, String)> {
    let text = String::from_utf8(sample("src/reference/reference.txt")).unwrap();
    let row = |line: &str| {
        let columns: Vec<_> = line.split(" : ").collect();
        let version = columns[1].parse().unwrap();
        (Opcodes::of(version).find(columns[0]).unwrap(), version, columns[2].to_owned())
    };
    text.lines().filter(|line| line.starts_with(char::is_alphabetic)).map(row).collect()
}

/// The program of an entry, and what it is said to give.
fn example(scratch: &Scratch, op: Op, version: Version) -> Option<(String, String)> {
    let entry = scratch.run(&["opcodes", op.name(), "--python", version.name()]).text();
    let (program, result) = entry.split_once("  example  ")?.1.split_once("  gives    ")?;
    Some((program.to_owned(), result.to_owned()))
}

#[test]
fn only_a_jump_has_a_second_picture() {
    let entry = |name| Scratch::with(&[]).run(&["opcodes", name]).text();
    assert!(entry("BINARY_DIVIDE").contains("a / b") && !entry("BINARY_DIVIDE").contains("after a jump"));
    assert!(entry("JUMP_IF_TRUE_OR_POP").contains("after a jump: value"));
}

#[test]
fn every_instruction_has_a_picture_that_fits_its_effect() {
    let rows = rows();
    assert_eq!(Op::ALL.iter().find(|&&op| rows.iter().all(|row| row.0 != op)), None);
    for (op, version, picture) in rows {
        let (before, after) = picture.split(" (jump)").next().unwrap().split_once("->").unwrap();
        let is_counted =
            ["n ", "n-", "perhaps", "the "].iter().any(|word| format!(" {picture}").contains(&format!(" {word}")));
        let count = |values: &str| values.split(',').filter(|value| !value.trim().is_empty()).count() as u64;
        let effect = op.effect(0, version);
        assert!(is_counted || (count(before), count(after)) == (effect.pops, effect.pushes), "{op:?} in {version}");
    }
}

#[test]
fn every_example_uses_its_instruction_and_assembles_without_a_warning() {
    let scratch = Scratch::with(&[]);
    for (op, version, _) in rows() {
        let Some((program, _)) = example(&scratch, op, version) else { continue };
        let assembly =
            pyasm::assemble(&program, op.name(), &Target::default()).unwrap_or_else(|report| panic!("{report}"));
        assert!(program.contains(op.name()) && assembly.warnings.is_none(), "{op:?}: {}", assembly.warnings.unwrap());
    }
}

#[test]
fn every_example_of_2_7_gives_what_it_says() {
    let scratch = Scratch::with(&[]);
    for (_, op) in Opcodes::of(Version::V2_7).iter().filter(|&(_, op)| op != Op::StopCode) {
        let (program, result) = example(&scratch, op, Version::V2_7).unwrap();
        assert_eq!(scratch.pipe(program.as_bytes(), &["run", "-"]).text(), result, "{op:?}");
    }
}

#[test]
fn an_instruction_is_found_by_name_or_by_either_reading_of_a_number() {
    let scratch = Scratch::with(&[]);
    let entry = |name| scratch.run(&["opcodes", name]).text();
    assert_eq!(entry("binary_add"), entry("0x17"));
    assert_eq!(entry("5a"), entry("STORE_NAME"));
    assert!(entry("64").contains("64 in decimal: BINARY_AND") && entry("64").contains("64 in hexadecimal: LOAD_CONST"));
    assert!(entry("resume").contains("151 (0x97) in 3.11"));
    scratch.run(&["opcodes", "binary_ad"]).fails(1, "did you mean `BINARY_ADD`?");
}

#[test]
fn the_opcode_page_is_current() {
    let page = Scratch::with(&[]).run(&["opcodes", "--markdown"]).text();
    assert!(page.as_bytes() == sample("docs/opcodes.md"), "write it with `pyasm opcodes --markdown`");
}
