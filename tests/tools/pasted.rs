//! Text from other tools: the output of Python's `dis`, and of `pydisasm -F xasm`.

use std::fs;

use pyasm::bytecode::Object;

use crate::support::{Scratch, code_of, errors_of, in_repository, pyc_of, read};

fn fixture(name: &str) -> String {
    fs::read_to_string(in_repository("fixtures/listings").join(name)).unwrap()
}

/// pydisasm leaves out most labels past offset 255.
fn without_a_label() -> String {
    fixture("nested.xasm").replace("L267:\n", "")
}

fn output_of(text: &str) -> String {
    Scratch::with(&[("t.pyasm", text.as_bytes())]).run(&["run", "t.pyasm"]).text()
}

#[test]
fn a_listing_runs_as_pasted() {
    assert_eq!(output_of(&fixture("flat.dis")), fixture("flat.out"));
}

#[test]
fn jumps_of_a_listing_survive_inserted_lines() {
    assert_eq!(output_of(&fixture("flat.dis").replace('\n', "\nNOP\n")), fixture("flat.out"));
}

#[test]
fn gaps_among_the_constants_hold_none() {
    let code = code_of("  1  0 LOAD_CONST  2 (5)\n  3 RETURN_VALUE");
    assert_eq!(*code.consts, [Object::None, Object::None, Object::Int(5)]);
}

#[test]
fn a_listing_says_what_it_lacks() {
    for (listing, lack) in [
        ("1 0 LOAD_CONST 0 (<code object f at 0x7f2a, file \"a.py\", line 1>)", "the body of the code object `f`"),
        ("2 0 LOAD_FAST 0 (n)\n3 RETURN_VALUE", "parameters"),
        ("2 0 LOAD_DEREF 0 (n)\n3 RETURN_VALUE", "enclosing function"),
        ("Disassembly of f:", "parameters"),
        ("1 0 JUMP_FORWARD 48 (to 51)", "offset 51"),
    ] {
        assert!(errors_of(listing).contains(lack), "{listing}");
    }
}

#[test]
fn a_code_block_supplies_a_body_that_a_listing_lacks() {
    let text = ".code f(n)\n2 0 LOAD_FAST 0 (n)\n3 RETURN_VALUE\n.end
        1 0 LOAD_CONST 0 (<code object f at 0x7f2a, file \"a.py\", line 1>)
          3 MAKE_FUNCTION 0
          6 LOAD_CONST 1 (4)
          9 CALL_FUNCTION 1
         12 RETURN_VALUE";
    assert_eq!(output_of(text), "4\n");
}

#[test]
fn pydisasm_text_gives_the_code_that_it_came_from() {
    let original = read(&fs::read(in_repository("fixtures/listings/nested.pyc")).unwrap());
    assert_eq!(read(&pyc_of(fixture("nested.xasm"))), original);
    assert_eq!(read(&pyc_of(without_a_label())), original);
}

#[test]
fn pydisasm_text_that_has_lost_something_is_refused() {
    assert!(errors_of(fixture("nested.xasm").replace("u'plain'", "u'\\u'")).contains("lost the content"));
    let edited = without_a_label().replace("GET_ITER\n", "GET_ITER\n NOP\n");
    assert!(errors_of(edited).contains("left out the label"));
    assert!(errors_of(fixture("nested.xasm") + "\n.end").contains("has no `.code`"));
}
