//! What texts assemble to.

use std::fs;

use pyasm::bytecode::{Flags, Object, Target};

use crate::support::{Scratch, code_of, errors_of, in_repository, names, pyc_of, round_trip, string};

const RETURN: &str = "LOAD_CONST None\nRETURN_VALUE\n";

#[test]
fn examples_print_what_cpython_printed() {
    let paths = fs::read_dir(in_repository("asm")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == "pyasm")).collect();
    assert!(examples.len() >= 10);
    for example in examples {
        let expected = fs::read_to_string(example.with_extension("out")).unwrap();
        let path = example.to_str().unwrap();
        assert_eq!(Scratch::with(&[]).run(&["run", path]).text(), expected, "{path}");
        assert_eq!(Scratch::with(&[]).run(&["run", "--no-cache", path]).text(), expected, "{path}");
        round_trip(&pyc_of(fs::read(path).unwrap()));
    }
}

#[test]
fn the_first_program_has_the_promised_bytes() {
    let code = code_of(&fs::read_to_string(in_repository("asm/add.pyasm")).unwrap());
    assert_eq!(*code.bytecode, [0x64, 0, 0, 0x64, 1, 0, 0x17, 0x53]);
    assert_eq!((code.stack_size, code.flags), (2, Flags::NOFREE));
}

#[test]
fn the_texts_in_the_language_reference_assemble() {
    let names = ["docs/language.md", "docs/wordcode.md", "docs/listings.md"];
    let page = names.map(|name| fs::read_to_string(in_repository(name)).unwrap()).concat();
    let texts: Vec<_> = page.split("```pyasm\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(texts.len() >= 5);
    texts.into_iter().for_each(|text| drop(round_trip(&pyc_of(text))));
}

#[test]
fn parameters_set_counts_flags_and_locals() {
    let module =
        code_of(".python 3.4\n.code f(a, b, *rest, key, **options)\nLOAD_FAST key\nYIELD_VALUE\nRETURN_VALUE\n.end");
    let code = module.nested()[0];
    assert_eq!((code.arg_count, code.keyword_only_count, code.local_count), (2, 1, 5));
    assert_eq!(names(&code.locals), ["a", "b", "key", "rest", "options"]);
    assert_eq!(code.flags, 0x6f);
}

#[test]
fn a_text_of_only_code_blocks_defines_them() {
    let scratch = Scratch::with(&[
        ("lib.pyasm", b".code twice(n)\nLOAD_FAST n\nDUP_TOP\nBINARY_ADD\nRETURN_VALUE\n.end"),
        ("main.py", b"import lib\nprint lib.twice(21), lib.twice.__doc__"),
    ]);
    scratch.run(&["asm", "lib.pyasm"]).text();
    assert_eq!(scratch.run(&["run", "main.py"]).text(), "42 None\n");
}

#[test]
fn the_class_bodies_of_early_python_3_take_their_namespace() {
    let class = |version| {
        code_of(&format!(".python {version}\n.code C\n.code m(self)\n{RETURN}.end\n.end")).nested()[0].clone()
    };
    let (old, new) = (class("3.3"), class("3.4"));
    // LOAD_FAST 0, STORE_LOCALS
    assert_eq!((old.arg_count, names(&old.locals), &old.bytecode[..4]), (1, vec!["__locals__"], &[124, 0, 0, 69][..]));
    assert_eq!((new.arg_count, &new.bytecode[..]), (0, &old.bytecode[4..]));
}

#[test]
fn cells_are_inferred_when_none_are_declared() {
    let module = code_of(".code f(a)\nLOAD_DEREF outer\nSTORE_DEREF own\nLOAD_DEREF a\nRETURN_VALUE\n.end");
    let code = module.nested()[0];
    assert_eq!((names(&code.cell_vars), names(&code.free_vars)), (vec!["own", "a"], vec!["outer"]));
    assert_eq!(*code.bytecode, [136, 2, 0, 137, 0, 0, 136, 1, 0, 83]);
}

#[test]
fn values_take_the_slots_that_declarations_leave() {
    let code = code_of(".consts 1: 'b', 4: 'e'\nLOAD_CONST 'x'\nLOAD_CONST 'e'\nLOAD_CONST 'y'\nRETURN_VALUE");
    assert_eq!(*code.consts, [string("x"), string("b"), string("y"), Object::None, string("e")]);
}

#[test]
fn constants_that_compare_equal_keep_their_own_entries() {
    let loads =
        ["1", "1L", "1.0", "True", "0.0", "-0.0", "'a'", "u'a'", "0x1"].map(|value| format!("LOAD_CONST ({value})\n"));
    assert_eq!(code_of(&(loads.concat() + "RETURN_VALUE")).consts.len(), 8);
}

#[test]
fn literals_mean_what_they_mean_in_python() {
    let text = r#"LOAD_CONST (0b11, 0o17, -0xff, 99999999999999999999, .5, 1e3, 2j, (1-2j), -inf, float('inf'), 'a\x41\101\n', r'\n', "it's", u'\u20ac', [], {1: (2,)}, frozenset([3]), Ellipsis)
RETURN_VALUE"#;
    let printed = r#"(3, 15, -255, 99999999999999999999L, 0.5, 1000.0, 2j, (1-2j), -inf, inf, 'aAA\n', '\\n', "it's", u'\u20ac', [], {1: (2,)}, frozenset([3]), Ellipsis)"#;
    assert_eq!(Scratch::with(&[]).pipe(text.as_bytes(), &["run", "-"]).text().trim_end(), printed);
}

#[test]
fn a_raw_literal_resolves_code_points_only_in_python_2() {
    let text = |text: &str| Object::Unicode(text.chars().map(u32::from).collect());
    let constant = |lines: &str| code_of(&format!("{lines}\nRETURN_VALUE")).consts[0].clone();
    assert_eq!(constant(r"LOAD_CONST ur'\u20ac\n\\u0041'"), text(r"€\n\\u0041"));
    assert_eq!(constant(".python 3.4\nLOAD_CONST r'\\u20ac'"), text(r"\u20ac"));
}

#[test]
fn a_far_jump_gets_a_prefix_and_a_near_one_does_not() {
    let with_gap = |gap| code_of(&format!("JUMP_FORWARD end\n{}end: {RETURN}", "NOP\n".repeat(gap)));
    assert_eq!(with_gap(0xffff).bytecode[..4], [110, 0xff, 0xff, 9]);
    assert_eq!(with_gap(0x10000).bytecode[..7], [145, 1, 0, 110, 0, 0, 9]);
}

#[test]
fn line_marks_make_the_line_table() {
    let code = code_of(&format!(".line 10\nNOP\n11: NOP\n.line 400\n{RETURN}"));
    assert_eq!((code.first_line, &*code.line_table), (10, &[1, 1, 1, 255, 0, 134][..]));
}

#[test]
fn a_declared_stack_size_grows_with_the_code() {
    let body = "LOAD_CONST None\nDUP_TOP\nDUP_TOP\nRETURN_VALUE";
    let size = |directive| code_of(&format!("{directive}\n{body}")).stack_size;
    assert_eq!([".stack 1", ".stack 9", ".stack exactly 1"].map(size), [3, 9, 1]);
}

#[test]
fn a_loop_that_changes_the_depth_is_a_warning() {
    let text = "again: LOAD_NAME x\nDUP_TOP\nPOP_JUMP_IF_TRUE again\nRETURN_VALUE";
    let assembly = pyasm::assemble(text, "t.pyasm", &Target::default()).unwrap();
    assert!(assembly.warnings.unwrap().to_string().contains("changes the depth"));
}

#[test]
fn a_text_means_the_same_however_it_was_saved() {
    let clean = fs::read_to_string(in_repository("asm/countdown.pyasm")).unwrap();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("LOAD_", "load_").replace(".code", ".CODE"),
        clean.replace("# ", "# счётчик 計数 "),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
    ];
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(pyc_of(variant), pyc_of(&clean));
    }
}

#[test]
fn each_error_names_its_place_and_cause() {
    let cases: &[(&[u8], &str, &str)] = &[
        (b"", "1:1", "the file is empty"),
        (b"NOP\n BINARY_AD", "2:2", "did you mean `BINARY_ADD`?"),
        (b"RETURN", "1:1", "did you mean `RETURN_VALUE`?"),
        (b"add", "1:1", "`BINARY_ADD` or `INPLACE_ADD`"),
        (b"again", "1:1", "a label ends in a colon"),
        (b"LOAD_NAME a ; why", "1:13", "a comment starts with `#`"),
        (b"POP_TOP // why", "1:9", "a comment starts with `#`"),
        (b">>> dis.dis(f)", "1:1", "Python's prompt"),
        (b"  1     0 RESUME     0", "1:11", "could be from Python 3.11, 3.12"),
        (b"JUMP_IF_FALSE 0", "1:1", "Python 1.0 to 2.6, 3.0;"),
        (b"start: JUMP_ABSOLUTE strat", "1:22", "did you mean `start`?"),
        (b"a:\na: JUMP_ABSOLUTE a", "2:1", "duplicate label `a`"),
        (b"a: JUMP_FORWARD a", "1:17", "can only jump forward"),
        (b"BUILD_LIST 4294967296", "1:12", "out of range"),
        (b"LOAD_CONST 7", "1:1", "write `LOAD_CONST (7)`"),
        (b"LOAD_CONST -1", "1:12", "write `LOAD_CONST (-1)`"),
        (b".consts 7\nLOAD_CONST 0 (8)", "2:14", "disagree"),
        (b".consts 7\nLOAD_CONST 1 (8)", "2:14", "disagree"),
        (b"COMPARE_OP 0 (>)", "1:15", "comparison 4, not 0"),
        (b"LOAD_CONST (1)\nBINARY_ADD\nRETURN_VALUE", "2:1", "stack underflow"),
        (b"NOP", "1:1", "runs off the end"),
        (b"POP_TOP 1", "1:9", "takes no operand"),
        (b"LOAD_NAME", "1:1", "needs an operand"),
        (b"LOAD_CONST (010)", "1:13", "octal or decimal"),
        (b"LOAD_CONST 'a\\x4'", "1:14", "invalid \\x escape"),
        (b"LOAD_CONST 'abc", "1:12", "no closing quote"),
        ("LOAD_CONST \u{201c}a\u{201d}".as_bytes(), "1:12", "typographic quote"),
        (b"LOAD_CONST 'caf\xe9'", "1:16", "not UTF-8"),
        (b"YIELD_FROM", "1:1", "Python 3.3 to 3.10;"),
        (b".python 3.99", "1:9", "the versions are"),
        (b"NOP\n.python 3.4", "2:9", "before all else"),
        (b".python 1.5\nBUILD_LIST 70000", "2:1", "has no EXTENDED_ARG"),
        (b".python 3.8\n.source_hash 7\n.source_size 3", "3:1", "either `.source_hash`, or"),
        (b".python 3.8\n.timestamp 5\n.source_hash 7", "3:1", "either `.source_hash`, or"),
        (b".python 3.8\nEXTENDED_ARG 300\nBUILD_LIST 0", "2:14", "from 0 to 255"),
        (b".python 2.2\nLOAD_CONST None\nLOAD_CONST (1, True)\nRETURN_VALUE", "3:12", "cannot marshal"),
        (b".code f()\nLOAD_NAME a\nRETURN_VALUE\n.faulty\n.end\nRETURN_VALUE", "6:1", "stack underflow"),
        (b".stack 1\n.stack 2", "2:1", "given twice"),
        (b".code f(a, a)\n.end", "1:12", "declared twice"),
        (b".code f(*a, b)\n.end", "1:13", "need Python 3"),
        (b".code f()\nNOP", "1:7", "has no `.end`"),
        (b".end", "1:1", "has no `.code`"),
        (b"LOAD_CONST @f", "1:12", "no code object `f`"),
        (b".code f()\nLOAD_CONST @f\nRETURN_VALUE\n.end", "2:12", "cannot hold itself"),
        (b".code f()\n.end\n.code f()\n.end", "3:7", "with `as`"),
    ];
    for &(text, place, cause) in cases {
        let report = errors_of(text);
        assert!(report.contains(&format!("t.pyasm:{place}\n")) && report.contains(cause), "{cause}:\n{report}");
    }
}

#[test]
fn one_run_reports_several_errors() {
    assert_eq!(errors_of("NOPE\nJUMP_ABSOLUTE nowhere\n.nothing").matches("error: ").count(), 3);
}
