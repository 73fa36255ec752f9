//! The checker passes each solution, and fails what is blank, wrong or endless.

use std::fs;

use crate::support::{Ran, Scratch, in_repository};

/// For each exercise, a slip that a student might make: a part of the solution, and what is written instead.
const SLIPS: [(&str, &str, &str); 10] = [
    ("01_polynomial", "BINARY_SUBTRACT", "ROT_TWO\nBINARY_SUBTRACT"),
    ("02_clock", "LOAD_FAST minutes\n    LOAD_CONST (60)\n    BINARY_MODULO", "LOAD_FAST minutes"),
    ("03_clamp", "POP_JUMP_IF_TRUE above", "POP_JUMP_IF_FALSE above"),
    ("04_gcd", "done:\n    LOAD_FAST a", "done:\n    LOAD_FAST b"),
    ("05_evens", "POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE"),
    ("06_longest_first", "CALL_FUNCTION 1, 2", "CALL_FUNCTION 5"),
    ("07_account", "DUP_TOP\n        STORE_DEREF balance", "NOP"),
    ("08_to_int", "LOAD_GLOBAL ValueError", "LOAD_GLOBAL Exception"),
    ("09_running_sums", "GET_ITER", "LOAD_GLOBAL list\nROT_TWO\nCALL_FUNCTION 1\nGET_ITER"),
    ("10_tally", "DUP_TOP\n        LOAD_FAST self\n        STORE_ATTR count", "NOP"),
];

fn check(scratch: &Scratch, folder: &str, numbers: &[&str]) -> Ran {
    let checker = in_repository("asm/check.py");
    scratch.run(&[&["run", "--fuel", "1000000", "--path", folder, checker.to_str().unwrap()], numbers].concat())
}

fn check_folder(folder: &str) -> Ran {
    check(&Scratch::with(&[]), in_repository(folder).to_str().unwrap(), &[])
}

/// Checks the solution with one part replaced.
fn check_changed(name: &str, part: &str, replacement: &str) -> Ran {
    let solution = fs::read_to_string(in_repository(&format!("asm/solutions/{name}.pyasm"))).unwrap();
    assert!(solution.contains(part), "{name}");
    let text = solution.replacen(part, replacement, 1);
    check(&Scratch::with(&[(&format!("{name}.pyasm"), text.as_bytes())]), ".", &[&name[..2]])
}

fn printed(ran: &Ran) -> &str {
    str::from_utf8(&ran.out).unwrap()
}

#[test]
fn the_solutions_pass_and_the_blank_exercises_fail() {
    assert!(check_folder("asm/solutions").text().ends_with("10 of 10 passed\n"));
    let blank = check_folder("asm/exercises");
    assert_eq!((blank.status, printed(&blank).matches("should give").count()), (1, 10), "{}", printed(&blank));
}

#[test]
fn a_wrong_solution_to_each_exercise_fails() {
    for (name, part, slip) in SLIPS {
        let ran = check_changed(name, part, slip);
        assert!(ran.status == 1 && printed(&ran).contains("should give"), "{name}: {}{}", printed(&ran), ran.err);
    }
}

#[test]
fn a_shortcut_an_exit_and_a_typing_error_fail() {
    let cases = [
        ("LOAD_GLOBAL min\nPOP_TOP\nLOAD_FAST n", "do without min"),
        ("LOAD_GLOBAL SystemExit\nRAISE_VARARGS 1\nLOAD_FAST n", "gives a SystemExit"),
        ("LOAD_FATS n", "03_clamp.pyasm:4:5"),
    ];
    for (replacement, message) in cases {
        let ran = check_changed("03_clamp", "LOAD_FAST n", replacement);
        assert!(ran.status == 1 && printed(&ran).contains(message), "{}", printed(&ran));
    }
}

#[test]
fn an_endless_loop_is_pointed_at() {
    let ran = check_changed("04_gcd", "STORE_FAST b\n    STORE_FAST a", "STORE_FAST a\n    STORE_FAST b");
    ran.fails(3, "a limit ended the run in `gcd`");
}
