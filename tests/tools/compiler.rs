//! The source compiler against what CPython 2.7 was recorded to do, and at its limits.

use std::fs;
use std::sync::Arc;

use pyasm::bytecode::{Object, Op, Opcodes, Pyc, Target, Version, marshal};
use pyasm::compiler::{CompileError, Compiled, ErrorClass, Mode, Options, Origin, compile};
use pyasm::limits::{MAX_CLASS_NAME_LENGTH, MAX_SOURCE_NESTING, MAX_SOURCE_SIZE};

use crate::seeded::sample;
use crate::support::in_repository;

fn compile_file(source: impl AsRef<[u8]>) -> Result<Compiled, Box<CompileError>> {
    compile(source.as_ref(), &Options { filename: b"a.py", ..Options::default() })
}

/// A result in the form that `fixtures/compiler/record.py` gives it.
fn as_recorded(result: Result<Compiled, Box<CompileError>>) -> Object {
    let string = |text: &[u8]| Object::Bytes(text.into());
    let number = |number: Option<u32>| number.map_or(Object::None, |number| Object::Int(number.into()));
    Object::Tuple(match result {
        Ok(Compiled { code, warnings }) => {
            let warnings =
                warnings.iter().map(|it| Object::Tuple([string(it.message.as_bytes()), number(Some(it.line))].into()));
            [Object::Code(Arc::new(code)), Object::List(warnings.collect())].into()
        }
        Err(error) => [
            string(format!("{:?}", error.class).as_bytes()),
            string(error.message.as_bytes()),
            number(error.line),
            number(error.offset),
            error.text.as_deref().map_or(Object::None, string),
        ]
        .into(),
    })
}

fn describe(value: &Object) -> String {
    match value {
        Object::Bytes(text) => format!("'{}'", text.escape_ascii()),
        Object::Code(code) => {
            let consts = describe(&Object::Tuple(code.consts.clone()));
            format!("<code '{}' {consts} '{}'>", code.bytecode.escape_ascii(), code.line_table.escape_ascii())
        }
        _ if value.is_container() => format!("({})", value.children().map(describe).collect::<Vec<_>>().join(", ")),
        _ => format!("{value:?}"),
    }
}

#[test]
fn recorded_cases_give_cpythons_code_warnings_and_errors() {
    let (cases, _) = marshal::read(&sample("fixtures/compiler/cases.marshal"), Version::V2_7).unwrap();
    let mut differences = Vec::new();
    for case in cases.children() {
        let [group, source, Object::Bytes(mode), Object::Int(flags), expected] = &case.items().unwrap()[..] else {
            panic!("{case:?} is no case");
        };
        let (text, origin) = match source {
            Object::Bytes(text) => (text, Origin::Str),
            Object::Unicode(text) => (text.utf8(), Origin::Unicode),
            _ => panic!("{source:?} is no source"),
        };
        let mode = match &**mode {
            b"eval" => Mode::Eval,
            b"single" => Mode::Single,
            _ => Mode::Exec,
        };
        let found = as_recorded(compile(text, &Options { filename: b"<case>", mode, origin, flags: *flags as u32 }));
        if found != *expected {
            let [group, source, found, expected] = [group, source, &found, expected].map(describe);
            differences.push(format!("{group} {source:.300}\n  found    {found:.300}\n  expected {expected:.300}"));
        }
    }
    assert!(cases.children().count() > 200);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn language_programs_compile_to_cpythons_code_with_any_line_ends() {
    let paths = fs::read_dir(in_repository("fixtures/language")).unwrap().map(|entry| entry.unwrap().path());
    let compiled: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == "pyc")).collect();
    assert!(!compiled.is_empty());
    for path in compiled {
        let expected = Pyc::read(&fs::read(&path).unwrap(), &Target::default()).unwrap().code;
        let options = Options { filename: &expected.filename, ..Options::default() };
        let source = fs::read(path.with_extension("py")).unwrap();
        let lines: Vec<_> = source.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        for line_end in ["\n", "\r\n", "\r"] {
            let code = compile(&lines.join(line_end.as_bytes()), &options).unwrap().code;
            assert!(code == *expected, "{} with {line_end:?}", path.display());
        }
    }
}

#[test]
fn a_file_must_declare_its_encoding() {
    let error = compile_file("a = 1\nb = 'é'\n").unwrap_err();
    assert!(error.message.starts_with(r"Non-ASCII character '\xc3' in file a.py on line 2, but no encoding declared"));
    assert_eq!((error.line, error.span), (Some(2), 11..12));
}

#[test]
fn an_error_after_parsing_quotes_the_line_of_a_file() {
    let error = compile_file("if a:\n    return\n").unwrap_err();
    assert_eq!((error.line, error.offset, error.text.as_deref()), (Some(2), None, Some(&b"return\n"[..])));
}

#[test]
fn the_end_of_a_file_is_an_empty_line() {
    let error = compile_file("if a:\n").unwrap_err();
    assert_eq!((error.class, error.message.as_str()), (ErrorClass::IndentationError, "expected an indented block"));
    assert_eq!((error.line, error.offset, error.text), (Some(2), Some(6), Some(Vec::new())));
}

#[test]
fn a_wrong_declaration_is_shown_at_the_first_line_that_does_not_fit() {
    assert_eq!(compile_file(b"# coding: ascii\n\na = '\xe9'\n").unwrap_err().line, Some(3));
    assert_eq!(compile_file(b"# coding: euc-jp\n\na = '\xe9'\n").unwrap_err().line, Some(3));
}

#[test]
fn spans_index_the_source_as_it_was_given() {
    let source = "\u{feff}a = 1\r\nb = 2\r\nf() = 3\r\n";
    assert_eq!(&source[compile_file(source).unwrap_err().span], "f()");
}

#[test]
fn python_3_gets_a_hint() {
    for source in ["print(a, end='')", "a = f'{b}'", "def f(a: int): pass", "async def f(): pass", "a, *b = c"] {
        assert!(compile_file(source).unwrap_err().hint.unwrap().contains("takes Python 2.7"), "{source}");
    }
}

#[test]
fn nesting_works_up_to_its_limit_and_is_refused_past_it() {
    let pairs = [("(", ",)"), ("[", "]"), ("f(", ")"), ("-", ""), ("not ", ""), ("lambda: ", ""), ("a ** ", "")];
    for (open, close) in pairs {
        let nest = |depth: usize| compile_file(format!("{}a{}", open.repeat(depth), close.repeat(depth)));
        assert!(nest(MAX_SOURCE_NESTING - 1).is_ok(), "{open}");
        assert_eq!(nest(MAX_SOURCE_NESTING + 1).unwrap_err().class, ErrorClass::MemoryError, "{open}");
    }
}

#[test]
fn sizes_past_their_limits_are_refused() {
    let class = |length: usize| compile_file(format!("class {}: __a", "A".repeat(length)));
    assert!(class(MAX_CLASS_NAME_LENGTH).is_ok());
    assert_eq!(class(MAX_CLASS_NAME_LENGTH + 1).unwrap_err().class, ErrorClass::MemoryError);
    assert_eq!(compile_file(vec![b'#'; MAX_SOURCE_SIZE + 1]).unwrap_err().class, ErrorClass::MemoryError);
}

#[test]
fn long_chains_are_not_nesting() {
    for link in [" + a", ".a", "()", "[a]", " or a", " < a"] {
        let code = compile_file(format!("a{}", link.repeat(50_000))).unwrap().code;
        assert!(code.bytecode.len() > 150_000, "{link}");
    }
}

#[test]
fn huge_constants_are_left_for_the_run() {
    let doubling = format!("a = {}1{}", "(".repeat(30), ",) * 20".repeat(30));
    for (source, op) in [("a = 9 ** 999999999", Op::BinaryPower), (doubling.as_str(), Op::BinaryMultiply)] {
        let code = compile_file(source).unwrap().code;
        assert!(Opcodes::of(Version::V2_7).instructions(&code.bytecode).any(|instruction| instruction.op == op));
    }
}
