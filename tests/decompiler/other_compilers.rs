//! Files of PyPy, of `-O`, and of CPython before 2.7.18.

use snapbox::{IntoData, assert_data_eq};

use crate::seeded::sample;
use crate::support::pyc_of;
use crate::{decompiled, proved};

/// The source of a translated file, without the remark that says so.
#[track_caller]
fn translated(pyc: &[u8], from: &str) -> String {
    let source = proved(pyc);
    let (remark, statements) = source.split_once('\n').unwrap();
    assert_eq!(remark, format!("# The bytecode is of {from}. What was proved is its translation to CPython 2.7.18."));
    statements.to_owned()
}

fn module(version: &str, instructions: &str) -> Vec<u8> {
    pyc_of(format!(".python {version}\n{}\nLOAD_CONST None\nRETURN_VALUE\n", instructions.replace("; ", "\n")))
}

#[test]
fn pypy_and_python_2_6_give_the_source_that_they_compiled() {
    let source = String::from_utf8(sample("fixtures/decompiler/portable.py")).unwrap();
    for (peer, name) in [("pypy27", "PyPy 2.7"), ("cpython26", "Python 2.6")] {
        assert_data_eq!(
            translated(&sample(&format!("fixtures/decompiler/portable.{peer}.pyc")), name),
            (&source).raw()
        );
    }
}

#[test]
fn a_file_from_dash_o_has_lost_only_its_assertions() {
    let source = String::from_utf8(sample("fixtures/decompiler/portable.py")).unwrap();
    let expected = source.replace("    assert a and not b, 'message'", "");
    assert_data_eq!(proved(&sample("fixtures/decompiler/portable.cpython27.pyo")), expected.raw());
}

#[test]
fn an_assertion_of_early_2_7_raises_with_two_values() {
    let assertion = ".line 1; LOAD_NAME a; POP_JUMP_IF_TRUE end; LOAD_GLOBAL AssertionError; LOAD_NAME b; RAISE_VARARGS 2; end:; .line 2; LOAD_NAME c; POP_TOP";
    assert_eq!(translated(&module("2.7", assertion), "an early Python 2.7"), "assert a, b\nc\n");
}

#[test]
fn imports_and_comprehensions_of_2_3_are_translated() {
    let instructions = "LOAD_CONST None; IMPORT_NAME os; STORE_NAME os; \
        BUILD_LIST 0; DUP_TOP; LOAD_ATTR append; STORE_NAME '_[1]'; LOAD_NAME os; GET_ITER; head:; FOR_ITER end; STORE_NAME i; \
        LOAD_NAME '_[1]'; LOAD_NAME i; CALL_FUNCTION 1; POP_TOP; JUMP_ABSOLUTE head; end:; DELETE_NAME '_[1]'; STORE_NAME x";
    assert_eq!(translated(&module("2.3", instructions), "Python 2.3"), "import os\nx = [i for i in os]\n");
}

#[test]
fn a_dict_of_2_4_is_translated_only_if_its_order_of_evaluation_cannot_be_seen() {
    let dict = |key, value| {
        module("2.4", &format!("BUILD_MAP 0; DUP_TOP; {key}; {value}; ROT_THREE; STORE_SUBSCR; STORE_NAME x"))
    };
    let call = "LOAD_NAME f; CALL_FUNCTION 0";
    assert_eq!(translated(&dict("LOAD_CONST (1)", call), "Python 2.4"), "x = {1: f()}\n");
    assert_eq!(translated(&dict(call, "LOAD_CONST (1)"), "Python 2.4"), "x = {f(): 1}\n");
    assert_eq!(decompiled(&dict(call, call)).unproved.len(), 1);
}
