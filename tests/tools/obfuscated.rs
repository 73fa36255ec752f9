//! Edits to the text of code that hides instructions or has faults.

use crate::seeded::sample;
use crate::support::{errors_of, pyc_of, read, round_trip};

fn hidden_jump() -> String {
    String::from_utf8(sample("fixtures/listings/hidden_jump.pyasm")).unwrap()
}

#[test]
fn an_edit_that_breaks_a_hidden_jump_is_refused() {
    let with_directives = round_trip(&pyc_of(hidden_jump()));
    for text in [&hidden_jump(), &with_directives] {
        assert!(errors_of(text.replace(".line 1\n", ".line 1\nNOP\nNOP\n")).contains("cannot follow"));
    }
    assert!(errors_of(with_directives.replace("STOP_CODE\n", "STOP_CODE\nNOP\n")).contains("cannot follow"));
}

#[test]
fn an_edit_that_leaves_it_whole_keeps_the_old_indexes() {
    let text = round_trip(&pyc_of(hidden_jump()))
        .replace("    LOAD_CONST 'ok'\n", "LOAD_CONST 'new'\nPOP_TOP\nLOAD_CONST 'ok'\n");
    assert_eq!(read(&pyc_of(text)).consts[..2], read(&pyc_of(hidden_jump())).consts[..]);
}

#[test]
fn one_fault_does_not_hide_another() {
    let file = pyc_of(
        ".unchecked\nLOAD_NAME x\nPOP_JUMP_IF_TRUE fine\nLOAD_CONST 99\n.byte 0xff\nfine: LOAD_NAME x\nRETURN_VALUE",
    );
    let text = round_trip(&file);
    assert_eq!(text.matches(".faulty").count(), 2);
    assert!(errors_of(text.replace("RETURN_VALUE", "BINARY_ADD\nRETURN_VALUE")).contains("stack underflow"));
}
