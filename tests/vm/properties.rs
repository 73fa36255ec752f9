//! The VM's fuzz targets, on inputs that are the same every time.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded::{check, damaged, sample};
use crate::support::{Scratch, pyc_of};
use crate::targets;

#[test]
fn any_damaged_program_ends_with_a_status_of_ours() {
    let scratch = Scratch::with(&[]);
    check(1500, damaged(pyc_of(sample("asm/class.pyasm"))), |file| {
        fs::write(scratch.path("t.pyc"), file).unwrap();
        let ran = scratch.run(&["run", "--fuel", "100000", "--max-memory", "256M", "--timeout", "60", "t.pyc"]);
        assert!([0, 1, 3].contains(&ran.status) && !ran.err.contains("--timeout"), "{}", ran.err);
    });
}

#[test]
fn any_damaged_program_does_the_same_on_each_cpu() {
    check(200, damaged(pyc_of(sample("asm/exceptions.pyasm"))), |file| targets::program(&file));
}

#[test]
fn any_instructions_do_the_same_on_each_cpu() {
    check(200, vec(any::<u8>(), 0..200), |choices| targets::instructions(&choices));
}

#[test]
fn no_calls_of_builtins_crash() {
    check(100, vec(any::<u8>(), 0..400), |choices| targets::natives(&choices));
}
