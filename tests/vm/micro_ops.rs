//! `dis --format uops`.

use crate::support::{Scratch, in_repository};

const SOURCE: &[u8] = b"def countdown(n):\n    while n > 0:\n        n = n - 1\n";

fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn four_instructions_become_one_micro_operation() {
    let scratch = Scratch::with(&[("t.py", SOURCE)]);
    let rows = rows(&scratch.run(&["dis", "--format", "uops", "--only", "countdown", "t.py"]).text());
    assert_eq!(rows[0], "countdown (line 1):");
    let subtraction =
        ["15 LOAD_FAST 0 (n)", "18 LOAD_CONST 2 (1)", "21 BINARY_SUBTRACT n = subtract n, 1", "22 STORE_FAST 0 (n)"];
    assert_eq!(rows[6..10], subtraction);
}

#[test]
fn a_version_that_the_vm_does_not_run_has_none() {
    let file = in_repository("fixtures/versions/cpython312.pyc");
    let ran = Scratch::with(&[]).run(&["dis", "--format", "uops", file.to_str().unwrap()]);
    ran.fails(1, "the VM runs only 2.3 to 2.7");
}

#[test]
fn faulty_code_is_listed() {
    let scratch = Scratch::with(&[("t.pyasm", b".unchecked\nNOP\nPOP_TOP\n.byte 255")]);
    let text = scratch.run(&["dis", "--format", "uops", "t.pyasm"]).text();
    assert!(rows(&text).iter().any(|row| row.starts_with("1 POP_TOP ") && row.contains("underflow")), "{text}");
}
