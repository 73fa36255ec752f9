//! The answer reads as its source did, and compiles the same whatever the peephole pass did to the original.

use std::fs;

use pyasm::bytecode::Target;
use pyasm::compiler::DONT_OPTIMIZE;
use pyasm::decompiler::{Options, decompile};
use snapbox::{IntoData, assert_data_eq};

use crate::support::in_repository;
use crate::{compiled, compiled_with, proved};

#[track_caller]
fn comes_back(source: &str) {
    assert_data_eq!(proved(&compiled(source)), source.raw());
}

#[test]
fn every_idiom_comes_back_letter_for_letter() {
    comes_back(&fs::read_to_string(in_repository("fixtures/decompiler/idioms.py")).unwrap());
}

#[test]
fn features_of_the_future_change_the_spelling() {
    comes_back("from __future__ import print_function, unicode_literals\nprint('text', b'bytes', end='')\n");
}

#[test]
fn a_complex_constant_keeps_its_signed_zeros_and_its_nans() {
    comes_back("a = -0.0 - 0j\nb = -(1j)\nc = -(2 + 0j)\nd = 1e999j * 0\ne = -(1e999j * 0)\n");
    comes_back("from __future__ import division\na = -0j / -1\n");
}

#[test]
fn cpythons_own_files_are_proved() {
    let files = fs::read_dir(in_repository("fixtures/language")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "pyc")).collect();
    assert!(files.len() > 20);
    files.iter().for_each(|path| _ = proved(&fs::read(path).unwrap()));
}

#[test]
fn a_global_is_declared_where_it_is_needed() {
    comes_back("def f(x):\n    def g():\n        global x\n        return lambda: x\n");
    comes_back("x = 1\n\n\ndef f():\n    global x\n    return x\n");
}

#[test]
fn what_only_dead_code_did_is_kept() {
    let source =
        proved(&compiled("def f(a):\n    if 0:\n        b = yield (a for _ in ())\n    return\n    print b\n"));
    assert_eq!(source, "def f(a):\n    if 0:\n        lambda: [a]\n        yield\n");
}

#[test]
fn code_that_the_peephole_pass_skipped_stays_as_it_was() {
    let gap = "\n".repeat(300);
    assert!(proved(&compiled(&format!("a = None{gap}b = 1 + 2\n"))).contains("keep CPython's peephole pass off"));
    assert!(proved(&compiled(&format!("def f():\n    a = None{gap}    b = 1 + 2\n"))).lines().count() < 9);
    comes_back(&format!("a = None, [{}]\nc = 1\n", ["b"; 100].join(", ")));
}

#[test]
fn a_long_answer_does_not_turn_the_peephole_pass_off() {
    let methods = "    def f(self): return 1\n".repeat(200);
    assert!(proved(&compiled(&format!("class A:\n{methods}a = None\n"))).lines().count() < 210);
    let rows = format!("    [{}],\n", ["a_name_that_is_too_long_to_share_a_line"; 4].join(", ")).repeat(100);
    assert!(
        proved(&compiled(&format!("class A:\n  table = {{key: [\n{rows}]}}\n  b = None\na = None\n"))).lines().count()
            < 110
    );
}

#[test]
fn unoptimized_code_is_proved_as_such_on_request() {
    let source = "print 12 * 48 + 59\n";
    let answer = decompile(&compiled_with(source, DONT_OPTIMIZE), &Target::default(), Options { is_unoptimized: true });
    assert_eq!(answer.map(|answer| (answer.source, answer.unproved)), Ok((source.to_owned(), Vec::new())));
}

#[test]
fn long_chains_need_no_deep_stack_and_no_deep_indentation() {
    const LENGTH: usize = 5000;
    let branches = "elif a: b()\n".repeat(LENGTH);
    assert_eq!(proved(&compiled(&format!("if a: b()\n{branches}"))).matches("\nelif a:").count(), LENGTH);
    proved(&compiled(&format!("def f():\n{}", "    if a: return b\n    c()\n".repeat(LENGTH))));
    proved(&compiled(&format!("x = a{}\n", " + a".repeat(LENGTH))));
    proved(&compiled(&format!("if a{}: b()\n", " and \\\n a".repeat(LENGTH))));
    proved(&compiled(&format!("x = {{{}}}\n", "a: b,\n".repeat(LENGTH))));
}
