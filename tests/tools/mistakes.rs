//! The mistakes of beginners. Each gets one message, which leads to the cure.

use pyasm::bytecode::Target;

const END: &str = "\nLOAD_CONST None\nRETURN_VALUE";

/// Asserts that each text, once it is given an ending, gets one message of this kind with these words.
fn assert_advice(kind: &str, cases: &[(&str, &str)]) {
    for (text, advice) in cases {
        let report = match pyasm::assemble(format!("{text}{END}"), "t.pyasm", &Target::default()) {
            Ok(assembly) => assembly.warnings.unwrap_or_else(|| panic!("no message for:\n{text}")),
            Err(report) => report,
        };
        let shown = report.to_string();
        assert!(
            report.diagnostics().len() == 1 && shown.starts_with(kind) && shown.contains(advice),
            "{advice}:\n{shown}"
        );
    }
}

#[test]
fn a_wrong_mnemonic() {
    assert_advice(
        "error",
        &[
            ("BINARY_SUB", "did you mean `BINARY_SUBTRACT`"),
            ("BINARY_MUL", "did you mean `BINARY_MULTIPLY`?"),
            ("BINARY_DIV", "did you mean `BINARY_DIVIDE`?"),
            ("BINARY_MOD", "did you mean `BINARY_MODULO`?"),
            ("BIN_ADD", "did you mean `BINARY_ADD`?"),
            ("LOAD CONST (1)", "did you mean `LOAD_CONST`?"),
            ("LOAD-NAME x", "did you mean `LOAD_NAME`?"),
            ("PUSH 1", "`LOAD_CONST`"),
            ("top: JMP top", "`JUMP_ABSOLUTE`"),
            ("top\nJUMP_ABSOLUTE top", "`top:`"),
            ("LOOP_START\nJUMP_ABSOLUTE LOOP_START", "`LOOP_START:`"),
            ("x = 1", "this is Python source"),
            ("consts 7, 5", "`.consts`"),
            ("RESUME 0\nPUSH_NULL", "`.python` names the version"),
            (".python 3.12\nBINARY_ADD", "write `BINARY_OP` here"),
        ],
    );
}

#[test]
fn a_wrong_operand() {
    assert_advice(
        "error",
        &[
            (".consts (7, 5)\nLOAD_CONST 0\nLOAD_CONST 1\nLOAD_CONST 1", "drop them: `.consts 7, 5`"),
            (".consts 7, 5\nLOAD_CONST 2", "indexes count from 0"),
            ("LOAD_CONST true", "did you mean `True`?"),
            ("LOAD_CONST total", "`LOAD_NAME total` for a variable"),
            ("LOAD_CONST (1), (2)", "one constant on each line"),
            ("LOAD_CONST (1) + (2)", "a constant is no expression"),
            ("STORE_NAME x 5", "the value comes from the stack"),
            ("LOAD_NAME len('a')", "to call it"),
            ("BINARY_ADD a, b", "it works on the stack"),
            ("PRINT_ITEM 'hi'", "it works on the stack"),
            ("NOP NOP", "a line of its own"),
            ("CALL_FUNCTION f", "the operand counts the arguments"),
            ("CALL_FUNCTION", "for example, `CALL_FUNCTION 1`"),
            ("MAKE_FUNCTION @f", "load the code with `LOAD_CONST @name` first"),
            ("BUILD_LIST [1, 2]", "push the items first"),
            ("COMPARE_OP =", "did you mean `==`?"),
            (".python 3.9\nCOMPARE_OP in", "`CONTAINS_OP in`"),
            ("top: JUMP_ABSOLUTE top:", "only where it is defined"),
            ("top: JUMP_ABSOLUTE @top", "write it bare: `top`"),
            ("JUMP_ABSOLUTE out\nJUMP_ABSOLUTE out", "write `out:`"),
            (".code f()\nJUMP_ABSOLUTE out\n.end\nout: LOAD_CONST @f", "a jump cannot leave its own"),
            (".code f():\n.end", "has no colon"),
            (".code f(a=1)\n.end", "push default values"),
        ],
    );
}

#[test]
fn a_wrong_stack() {
    assert_advice(
        "error",
        &[
            (
                "LOAD_NAME a\nLOAD_NAME b\nBINARY_ADD\nBINARY_ADD",
                "3 | BINARY_ADD\n  | ---------- after this the stack holds 1 value",
            ),
            ("RETURN_VALUE", "push the value to return first"),
            ("LOAD_NAME f\nCALL_FUNCTION 1", "as many arguments as the operand counts"),
            (".python 3.13\nLOAD_NAME f\nCALL 0", "then `PUSH_NULL`"),
            ("IMPORT_NAME math", "the level and the from-list"),
            ("BREAK_LOOP", "`SETUP_LOOP`"),
            ("top: LOAD_NAME x\nJUMP_ABSOLUTE top", "each pass leaves 1 value"),
            ("JUMP_ABSOLUTE 99", "jump to a label"),
        ],
    );
}

#[test]
fn sound_code_that_no_compiler_writes() {
    assert_advice(
        "warning",
        &[
            (
                "top: LOAD_NAME f\nCALL_FUNCTION 0\nLOAD_NAME more\nPOP_JUMP_IF_TRUE top",
                "leaves 1 value, starting with this result\n --> t.pyasm:2:1",
            ),
            ("SETUP_FINALLY clause\nLOAD_CONST None\nclause: END_FINALLY", "`POP_BLOCK`"),
            ("LOAD_NAME x\nPOP_JUMP_IF_FALSE join\nLOAD_NAME y\njoin: NOP", "one with 0 values, another with 1 value"),
            (".module f(x)\nLOAD_NAME x", "write `LOAD_FAST x`"),
            (".module f(x)\nLOAD_GLOBAL x", "write `LOAD_FAST x`"),
            ("LOAD_CONST (1)\nSTORE_NAME x\nLOAD_FAST x", "`LOAD_NAME x`"),
            (".code f\nLOAD_FAST n\nRETURN_VALUE\n.end\nLOAD_CONST @f", "`.code f(n)`"),
            (".code f()\nLOAD_NAME n\nRETURN_VALUE\n.end\nLOAD_CONST @f\nSTORE_NAME f", "`MAKE_FUNCTION`"),
            (".code f()\nLOAD_DEREF n\nRETURN_VALUE\n.end\nLOAD_CONST @f\nMAKE_FUNCTION 0", "`MAKE_CLOSURE`"),
            ("LOAD_CONST (1, 2)\ntop: FOR_ITER out\nPOP_TOP\nJUMP_ABSOLUTE top\nout: NOP", "`GET_ITER`"),
            (".python 3.13\nLOAD_NAME x\nPOP_JUMP_IF_TRUE out\nout: NOP", "`TO_BOOL`"),
        ],
    );
}
