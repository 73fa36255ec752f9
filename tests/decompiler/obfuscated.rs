//! Files that were changed after they were compiled.

use crate::support::pyc_of;
use crate::{compiled, proved};

/// The source of a module, without the remark on cleaning that it must have.
#[track_caller]
fn cleaned(instructions: &str) -> String {
    let source = proved(&pyc_of(instructions.replace("; ", "\n")));
    let (remark, statements) = source.split_once('\n').unwrap();
    assert!(remark.starts_with("# What was proved is the result of `pyasm clean`: "), "{source}");
    statements.to_owned()
}

#[test]
fn a_branch_that_never_goes_to_its_junk_is_removed() {
    let text = ".unchecked; LOAD_NAME a; LOAD_CONST (1); LOAD_CONST (2); COMPARE_OP <; POP_JUMP_IF_TRUE real; .byte 0xff; \
        real:; STORE_NAME b; LOAD_CONST None; RETURN_VALUE";
    assert_eq!(cleaned(text), "b = a\n");
}

#[test]
fn a_decoy_that_could_be_source_is_told_by_the_line_table() {
    let text = ".line 1; LOAD_NAME a; STORE_NAME b; LOAD_CONST (1); LOAD_CONST (2); COMPARE_OP >; POP_JUMP_IF_FALSE real; \
        LOAD_NAME decoy; STORE_NAME b; real:; .line 2; LOAD_NAME b; STORE_NAME c; LOAD_CONST None; RETURN_VALUE";
    assert_eq!(cleaned(text), "b = a\nc = b\n");
}

#[test]
fn loops_and_handlers_are_found_among_shuffled_blocks() {
    let text = "SETUP_LOOP end; JUMP_ABSOLUTE start; .byte 0xff; \
        body:; STORE_NAME i; SETUP_EXCEPT handler; LOAD_NAME i; PRINT_ITEM; PRINT_NEWLINE; POP_BLOCK; JUMP_ABSOLUTE head; \
        start:; LOAD_NAME a; GET_ITER; head:; FOR_ITER exit; JUMP_ABSOLUTE body; \
        end:; LOAD_NAME i; STORE_NAME last; LOAD_CONST None; RETURN_VALUE; \
        exit:; POP_BLOCK; JUMP_ABSOLUTE end; \
        handler:; DUP_TOP; LOAD_NAME E; COMPARE_OP 10; POP_JUMP_IF_FALSE other; POP_TOP; POP_TOP; POP_TOP; JUMP_ABSOLUTE head; \
        other:; END_FINALLY; JUMP_ABSOLUTE head";
    assert_eq!(cleaned(text), "for i in a:\n    try:\n        print i\n    except E:\n        pass\nlast = i\n");
}

#[test]
fn what_a_programmer_wrote_is_not_cleaned() {
    let source = "if 1 == 2:\n    a()\ntry:\n    1 / 0\nexcept ZeroDivisionError:\n    pass\n";
    assert_eq!(proved(&compiled(source)), source);
}
