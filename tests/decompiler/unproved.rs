//! What cannot be proved is marked, fails when it runs, and stops nothing else.

use proptest::prelude::*;
use pyasm::bytecode::{Code, Object, Pyc, Target, Version};
use pyasm::decompiler::limits::MAX_CODE_NESTING;
use pyasm::decompiler::{DecompileError, Decompiled, Options, decompile, decompile_with_fault};
use snapbox::{assert_data_eq, str};

use crate::support::{pyc_of, read};
use crate::{compiled, decompiled, proved, seeded};

/// A loop that can be entered at two places, which no statement can be.
pub const TANGLED: &str = "
.line 1
.code tangled(a, b)
.line 2
    LOAD_FAST a
    POP_JUMP_IF_TRUE second
first:
.line 3
    LOAD_FAST b
    LOAD_CONST (1)
    BINARY_SUBTRACT
    STORE_FAST b
second:
.line 4
    LOAD_FAST b
    POP_JUMP_IF_TRUE first
    LOAD_FAST a
    RETURN_VALUE
.end
.line 5
.code plain()
.line 6
    LOAD_CONST (42)
    RETURN_VALUE
.end
.line 7
    LOAD_CONST @tangled
    MAKE_FUNCTION 0
    STORE_NAME tangled
.line 8
    LOAD_CONST @plain
    MAKE_FUNCTION 0
    STORE_NAME plain
    LOAD_CONST None
    RETURN_VALUE
";

fn unproved_names(answer: &Decompiled) -> Vec<&str> {
    answer.unproved.iter().map(|code| &*code.name).collect()
}

/// The file of a source, after a change to the module's code.
fn changed(source: &str, change: impl FnOnce(&mut Code)) -> Vec<u8> {
    let mut code = Code::clone(&read(&compiled(source)));
    change(&mut code);
    Pyc::new(code, Version::V2_7).to_bytes().unwrap()
}

/// Changes the first code object inside another.
fn change_inner(code: &mut Code, change: impl FnOnce(&mut Code)) {
    let mut consts = code.consts.to_vec();
    let Some(Object::Code(inner)) = consts.iter_mut().find(|value| matches!(value, Object::Code(_))) else { panic!() };
    change(std::sync::Arc::make_mut(inner));
    code.consts = consts.into();
}

#[test]
fn a_function_that_no_source_gives_is_listed_in_its_place() {
    let answer = decompiled(&pyc_of(TANGLED));
    assert_eq!((unproved_names(&answer), answer.code_count), (vec!["tangled"], 3));
    assert_data_eq!(
        answer.source,
        str![[r#"
def tangled(a, b):
    # NOT PROVED. Running this raises an exception.
    #
    # Reason: offset 6: the jumps that lead here fit no statement
    #
    #     if a: goto L16
    # L6:
    #     b = b - 1
    # L16:
    #     if b: goto L6
    #     return a
    raise NotImplementedError('pyasm could not prove this code')


def plain():
    return 42

"#]]
    );
}

#[test]
fn the_proof_catches_each_broken_rule() {
    let pyc = compiled(
        "def f(a, b=1):\n    'doc'\n    global n\n    for n in a:\n        if g(a and not b):\n            break\n        \
         n = (a + b) * 2.0\n    return n\ndef g():\n    return 5\n",
    );
    let faults = [
        (" and ", " or "),
        ("not b", "b"),
        ("break", "continue"),
        ("break", "pass"),
        ("(a + b)", "a + b"),
        ("2.0", "2"),
        ("    global n\n", ""),
        ("doc", "other"),
        ("f(a, b=1)", "f(b, a=1)"),
        ("    return n", "        return n"),
    ];
    for (right, wrong) in faults {
        let fault = |source: &str| source.replace(right, wrong);
        let answer = decompile_with_fault(&pyc, &Target::default(), Options::default(), &fault).unwrap();
        assert_eq!(unproved_names(&answer), ["f"], "{wrong}");
        assert!(
            answer.source.contains("raise NotImplementedError") && answer.source.ends_with("def g():\n    return 5\n")
        );
    }
}

#[test]
fn the_functions_of_an_unproved_module_are_still_proved() {
    let pyc = changed("def f(a):\n    return lambda: a\nx = 1\n", |code| code.names[1] = b"not a name"[..].into());
    let answer = decompiled(&pyc);
    assert_eq!(unproved_names(&answer), ["<module>"]);
    assert!(answer.source.ends_with("this code')\n\n\ndef f(a):\n    return lambda: a\n"), "{}", answer.source);
}

#[test]
fn a_long_listing_does_not_stop_the_code_around_it() {
    let source = format!("def f():\n    {}x.y\nz = None\n", "g(); ".repeat(300));
    let answer = decompiled(&changed(&source, |code| change_inner(code, |f| f.names[2] = b"?"[..].into())));
    assert_eq!(unproved_names(&answer), ["f"]);
    assert!(answer.source.contains("z = None\n\n\n# f:\n# NOT PROVED") && answer.source.contains("x.<'?'>"));
}

#[test]
fn a_lambda_fails_alone() {
    let answer = decompiled(&with_spoiled_name("x = lambda a=1: a.b\n"));
    assert_eq!(unproved_names(&answer), ["<lambda>"]);
    assert!(answer.source.starts_with("x = lambda a=1: ().NOT_PROVED_see_the_end_of_the_file\n\n\n# <lambda>:\n"));
}

/// The file of a source whose first code object uses one name, with that name made one that no source has.
fn with_spoiled_name(source: &str) -> Vec<u8> {
    changed(source, |code| change_inner(code, |inner| inner.names[0] = b"?"[..].into()))
}

#[test]
fn a_comprehension_fails_alone() {
    let failure = "().NOT_PROVED_see_the_end_of_the_file";
    for (source, name, stand_in) in [
        ("(i.a for i in s)", "<genexpr>", format!("({failure} for unnamed_item in s)")),
        ("{i.a for i in s if i}", "<setcomp>", format!("{{{failure} for unnamed_item in s}}")),
        ("{i: i.a for i in s}", "<dictcomp>", format!("{{None: {failure} for unnamed_item in s}}")),
    ] {
        let answer = decompiled(&with_spoiled_name(&format!("x = {source}\n")));
        assert_eq!(unproved_names(&answer), [name]);
        assert!(
            answer.source.starts_with(&format!("x = {stand_in}\n\n\n# {name}:\n# NOT PROVED")),
            "{}",
            answer.source
        );
    }
}

#[test]
fn the_code_inside_an_unproved_expression_is_still_proved() {
    for (source, name) in [
        ("x = lambda p: (p.a, lambda: p + 1)", "<lambda>"),
        ("x = lambda p: [(p.a, lambda: i + 1) for i in p]", "<lambda>"),
        ("x = ((i.a, lambda: i + 1, {j for j in i}) for i in s)", "<genexpr>"),
    ] {
        let answer = decompiled(&with_spoiled_name(source));
        assert_eq!(unproved_names(&answer), [name], "{}", answer.source);
        assert!(answer.source.contains(" + 1"), "{}", answer.source);
    }
}

#[test]
fn a_comprehension_that_acts_without_items_has_no_stand_in() {
    let pyc = pyc_of(
        ".code c(items)\nBUILD_SET 0\nLOAD_FAST items\nhead:\nFOR_ITER end\nSET_ADD 2\nJUMP_ABSOLUTE head\n\
         end:\nPRINT_NEWLINE\nRETURN_VALUE\n.end\n\
         LOAD_CONST @c\nMAKE_FUNCTION 0\nLOAD_NAME s\nGET_ITER\nCALL_FUNCTION 1\nPOP_TOP\nLOAD_CONST None\nRETURN_VALUE\n",
    );
    assert_eq!(unproved_names(&decompiled(&pyc)), ["<module>", "c"]);
}

#[test]
fn a_cell_that_goes_to_another_variable_is_not_proved() {
    let swap = |lambda: &mut Code| lambda.free_vars.reverse();
    let pyc = changed("def f(a, b):\n    return lambda: a - b\n", |code| change_inner(code, |f| change_inner(f, swap)));
    assert_eq!(unproved_names(&decompiled(&pyc)), ["f"]);
}

#[test]
fn two_variables_of_one_name_stay_apart() {
    let rename = |f: &mut Code| f.locals[1] = f.locals[0].clone();
    let pyc = changed("def f():\n    a = 1\n    b = 2\n    return a\n", |code| change_inner(code, rename));
    let answer = read(&compiled(&proved(&pyc)));
    assert_eq!(answer.nested()[0].bytecode, read(&pyc).nested()[0].bytecode);
}

#[test]
fn no_name_can_add_a_statement() {
    let source = "import m\nfrom m import n\nclass C:\n    pass\ndef f(p, *r):\n    global g\n    g = p.a(k=1)\n";
    for attack in ["x\nimport os\n", "x\rimport os\r", "x; import os", "x\n# coding: rot13\nimport os", "\x1b[2J"] {
        let attack = || attack.as_bytes().into();
        for pyc in [
            changed(source, |code| code.names.fill(attack())),
            changed(source, |code| change_inner(code, |class| (class.name, class.names[1]) = (attack(), attack()))),
            changed("def f(p, *r):\n    return p\n", |code| change_inner(code, |f| f.locals.fill(attack()))),
            changed("f(k=1)\n", |code| code.consts = [Object::Bytes(attack()), Object::Int(1), Object::None].into()),
        ] {
            let answer = decompiled(&pyc).source;
            assert!(!answer.contains(['\r', '\x1b']));
            assert!(!read(&compiled(&answer)).walk().any(|code| code.names.contains(&b"os"[..].into())), "{answer}");
        }
    }
}

#[test]
fn any_string_is_proved_as_a_value_and_as_a_docstring() {
    let piece = proptest::sample::select(&[
        "'",
        "\"",
        "\"\"\"",
        "\\",
        "\\u",
        "\n",
        "\r",
        "\0",
        "é",
        "\u{2028}",
        " ",
        "a long run of text ",
    ]);
    seeded::check(300, (proptest::collection::vec(piece, 0..24), any::<bool>()), |(pieces, is_unicode)| {
        let text = pieces.concat();
        let value = match is_unicode {
            true => Object::Unicode(text.chars().map(u32::from).collect()),
            false => Object::Bytes(text.as_bytes().into()),
        };
        proved(&changed("'a'\nx = 'a'\n", |code| code.consts = [value, Object::None].into()));
    });
}

#[test]
fn a_damaged_file_gives_an_error_or_source_that_compiles() {
    let original = compiled(&String::from_utf8(seeded::sample("fixtures/decompiler/idioms.py")).unwrap());
    seeded::check(300, seeded::damaged(original), |file| {
        if let Ok(answer) = decompile(&file, &Target::default(), Options::default()) {
            compiled(&answer.source);
            assert_eq!(answer.source.contains("NOT PROVED"), !answer.unproved.is_empty());
        }
    });
}

#[test]
fn nesting_and_growth_have_limits() {
    let lambdas = |depth| compiled(&format!("f = {}1\n", "lambda: ".repeat(depth)));
    proved(&lambdas(MAX_CODE_NESTING));
    let refusal = |pyc: &[u8]| decompile(pyc, &Target::default(), Options::default()).unwrap_err();
    assert_eq!(refusal(&lambdas(MAX_CODE_NESTING + 1)), DecompileError::TooDeep);

    // Each lambda is loaded twice, so the source doubles with each level.
    let mut text = "LOAD_CONST None\nRETURN_VALUE\n".to_owned();
    for level in 0..60 {
        let load = format!("LOAD_CONST @f{level}\nMAKE_FUNCTION 0\n");
        text = format!(".code f{level}()\n{text}.end\n{load}{load}BUILD_TUPLE 2\nRETURN_VALUE\n");
    }
    let text = text.trim_end_matches("RETURN_VALUE\n").to_owned() + "POP_TOP\nLOAD_CONST None\nRETURN_VALUE\n";
    assert!(matches!(refusal(&pyc_of(text)), DecompileError::TooLarge(_)));
}
