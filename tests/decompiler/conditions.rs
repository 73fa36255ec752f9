//! Every small tree of `and`, `or`, `not` and `if`-`else`, in each place where its jumps are threaded in another way.

use pyasm::bytecode::Target;
use pyasm::compiler::DONT_OPTIMIZE;
use pyasm::decompiler::{Options, decompile};

use crate::{compiled, compiled_with, proved};

const PLACES: [&str; 8] = [
    "return $",
    "x = $",
    "assert $, m",
    "if $: g()",
    "if $: return 1\n else: g()",
    "while $: g()",
    "for i in s:\n  if $: continue\n  g()",
    "return [i for i in s if $]",
];

/// The expressions with this many operators.
fn expressions(operators: usize) -> Vec<String> {
    let Some(inner) = operators.checked_sub(1) else { return vec!["a".to_owned()] };
    let mut all: Vec<_> = expressions(inner).iter().map(|operand| format!("(not {operand})")).collect();
    for in_first in 0..=inner {
        for first in expressions(in_first) {
            for second in expressions(inner - in_first) {
                all.extend([format!("({first} and {second})"), format!("({first} or {second})")]);
            }
            for in_test in 0..=inner - in_first {
                for test in expressions(in_test) {
                    let others = expressions(inner - in_first - in_test);
                    all.extend(others.iter().map(|other| format!("({first} if {test} else {other})")));
                }
            }
        }
    }
    all
}

#[test]
fn each_is_proved_with_and_without_the_peephole_pass() {
    let conditions: Vec<_> = (1..=3).flat_map(expressions).collect();
    for (flags, is_unoptimized) in [(0, false), (DONT_OPTIMIZE, true)] {
        for place in PLACES {
            let source: String =
                conditions.iter().map(|condition| format!("def f():\n {}\n", place.replace('$', condition))).collect();
            let answer = decompile(&compiled_with(&source, flags), &Target::default(), Options { is_unoptimized });
            let unproved = answer.unwrap().unproved;
            let bodies: Vec<_> = unproved.iter().map(|code| source.lines().nth(code.line as usize)).collect();
            assert!(unproved.is_empty(), "{place}, with flags {flags}: {bodies:#?}");
        }
    }
}

#[test]
fn a_constant_test_that_kept_a_jump_from_being_threaded_comes_back() {
    for last in ["b", "[i for i in b]"] {
        let source = format!("if (a or {last}) if 1 else 0:\n    g(None)\n");
        assert!(proved(&compiled(&source)).contains(" if 1 else 0:"));
    }
}
