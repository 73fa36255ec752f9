//! Where modules are found, and in which order.

use crate::script::script;
use crate::support::{Scratch, pyc_of};

const ASSEMBLY: &str =
    "LOAD_CONST (6)\nLOAD_CONST (7)\nBINARY_MULTIPLY\nSTORE_NAME answer\nLOAD_CONST None\nRETURN_VALUE";

#[test]
fn modules_come_from_source_bytecode_and_assembly() {
    let pyc = pyc_of(ASSEMBLY);
    let scratch =
        Scratch::with(&[("app/a.py", b"answer = 42"), ("app/b.pyc", &pyc), ("app/c.pyasm", ASSEMBLY.as_bytes())]);
    assert_eq!(scratch.script("", "import a, b, c; print a.answer, b.answer, c.answer").text(), "42 42 42\n");
    assert_eq!(scratch.path("app").read_dir().unwrap().count(), 4, "importing writes no file");
}

#[test]
fn the_order_is_native_own_folder_path_embedded() {
    let files = ["app/math.py", "app/a.py", "one/a.py", "one/b.py", "two/b.py", "two/string.py"];
    let texts = files.map(|name| format!("print {name:?}"));
    let scratch = Scratch::with(&std::array::from_fn::<_, 6, _>(|index| (files[index], texts[index].as_bytes())));
    let output = scratch.script("--path one --path two", "import math, a, b, string, keyword").text();
    assert_eq!(output, "app/a.py\none/b.py\ntwo/string.py\n");
}

#[test]
fn packages_import_relatively_and_in_circles() {
    let scratch = Scratch::with(&[
        ("app/p/__init__.py", b"__all__ = ['a']"),
        ("app/p/a.py", b"import b\nfrom .q import c\nprint __name__, b.__name__, c.__name__"),
        ("app/p/b.py", b"import p.a"),
        ("app/p/q/__init__.py", b""),
        ("app/p/q/c.py", b"from .. import b"),
    ]);
    assert_eq!(scratch.script("", "from p import *\nreload(a)").text(), "p.a p.b p.q.c\n".repeat(2));
}

#[test]
fn a_folder_on_sys_path_needs_a_grant() {
    let scratch = Scratch::with(&[("other/m.py", b"print 1")]);
    let source = "import sys; sys.path.append('other'); import m";
    scratch
        .script("", source)
        .fails(1, "No module named m\nwarning: the sandbox refused to import from other (--path)");
    assert_eq!(scratch.script("--allow-read other", source).text(), "1\n");
}

#[test]
fn a_bad_module_is_named_and_not_kept() {
    let scratch =
        Scratch::with(&[("app/a.pyc", b"\x03\xf3\r\n\0\0\0\0c"), ("app/b.pyasm", b"BINARY_AD"), ("app/c.py", b"1 +")]);
    scratch.script("", "import a").fails(1, "a.pyc: offset 9: the data is cut short");
    scratch.script("", "import b").fails(1, "BINARY_ADD");
    scratch.script("", "try: import c\nexcept SyntaxError: import c").fails(1, "c.py\", line 1\n    1 +\n");
}

#[test]
fn a_missing_standard_module_gets_a_hint() {
    script("", "import xml.dom").fails(1, "hint: xml is not built in; give a Python 2.7 library with --path");
    assert!(!script("", "import misspelt").err.contains("hint"));
}

#[test]
fn an_opcode_map_holds_for_bytecode_and_not_for_source() {
    let swapped = pyc_of(ASSEMBLY.replace("BINARY_MULTIPLY", "BINARY_ADD"));
    let scratch = Scratch::with(&[("app/m.pyc", &swapped), ("map", b"BINARY_ADD 20\nBINARY_MULTIPLY 23")]);
    let source = "import m, string; print m.answer + 1, eval('m.answer * 2'), len(string.letters)";
    assert_eq!(scratch.script("--opcode-map map", source).text(), "43 84 52\n");
}

#[test]
fn a_program_compiled_with_optimization_imports_such_modules() {
    let main = pyc_of("LOAD_CONST (-1)\nLOAD_CONST None\nIMPORT_NAME m\nLOAD_ATTR answer\nRETURN_VALUE");
    let scratch = Scratch::with(&[("main.pyo", &main), ("main.pyc", &main), ("m.pyo", &pyc_of(ASSEMBLY))]);
    assert_eq!(scratch.run(&["run", "main.pyo"]).text(), "42\n");
    scratch.run(&["run", "main.pyc"]).fails(1, "No module named m");
}

#[test]
fn the_stand_ins_serve_a_program_from_standard_input() {
    let ran = Scratch::with(&[]).pipe(b"import _socket, pwd; print _socket.inet_aton('65.66.67.68')", &["run", "-"]);
    assert_eq!(ran.text(), "ABCD\n");
}

#[test]
fn the_variable_pyasm_path_follows_the_option() {
    let files: [(&str, &[u8]); 4] = [
        ("app/main.py", b"import a, b"),
        ("one/a.py", b"print 1"),
        ("two/a.py", b"print 2"),
        ("three/b.py", b"print 3"),
    ];
    let scratch = Scratch::with(&files);
    let run = |entries: &[&str]| {
        let mut command = scratch.command(&["run", "--path", "one", "app/main.py"]);
        command.env("PYASM_PATH", std::env::join_paths(entries).unwrap()).output().unwrap()
    };
    assert_eq!(run(&["two", "", "three"]).stdout, b"1\n3\n");
    assert!(String::from_utf8_lossy(&run(&["gone"]).stderr).contains("gone: PYASM_PATH names it"));
}
