//! The options of `dis` that choose what is shown, and what it is shown with.

use serde_json::{Value, json};

use crate::seeded::sample;
use crate::support::{Scratch, code_of, pyc_of, text_of};

const SOURCE: &[u8] = b"class Player:\r\n    def jump(self):\r\n        return '\x1b'\r\n\r\ndef jump(): return sorted([], reverse=1)\r\n";

#[test]
fn only_keeps_to_a_name_or_a_path() {
    let scratch = Scratch::with(&[("game.py", SOURCE)]);
    for (format, marker) in
        [("pyasm", ".code jump("), ("listing", "Disassembly of"), ("json", "\"id\""), ("dot", "subgraph")]
    {
        let count =
            |name| scratch.run(&["dis", "game.py", "-f", format, "--only", name]).text().matches(marker).count();
        assert_eq!((count("jump"), count("Player.jump")), (2, 1), "{format}");
    }
    scratch
        .run(&["dis", "game.py", "--only", "jmup"])
        .fails(1, "no code object is called `jmup`; did you mean `jump`?");
}

#[test]
fn each_source_line_stands_above_its_instructions() {
    let scratch = Scratch::with(&[("game.py", SOURCE)]);
    let text = scratch.run(&["dis", "game.py"]).text();
    assert!(text.contains(".line 3  # return '\\x1b'\n            LOAD_CONST"), "{text}");
    let listing = scratch.run(&["dis", "game.py", "-f", "listing", "--source", "game.py"]).text();
    assert!(listing.starts_with("# class Player:\n  1           0 LOAD_CONST"), "{listing}");
}

#[test]
fn a_call_shows_both_counts() {
    let scratch = Scratch::with(&[("game.py", SOURCE)]);
    for view in [&["dis", "game.py"][..], &["dis", "game.py", "-f", "listing"], &["hexdump", "game.py"]] {
        assert!(scratch.run(view).text().contains("1 positional, 1 keyword"));
    }
    let call = |counts| pyc_of(format!(".unchecked\nCALL_FUNCTION {counts}"));
    assert_eq!(call("2, 1"), call("0x0102"));
    assert!(text_of(&call("0x0102")).contains("CALL_FUNCTION 2, 1"));
}

#[test]
fn instruction_bytes_are_read_however_they_are_spelt() {
    let scratch = Scratch::with(&[]);
    let bytes = b"d\0\0d\x01\0\x17S";
    let utf16: Vec<u8> = "\u{feff}64 00 00 64 01 00 17 53\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for spelt in [
        &bytes[..],
        b"64 00 00 64 01 00\r\n17 53\r\n",
        b"6400006401001753",
        b"[100, 0, 0, 100, 1, 0, 23, 83]",
        b"100 0 0 100 1 0 23 83",
        b"0x64, 0, 0, 0x64, 1, 0, 0x17, 0x53",
        b"b'd\\x00\\x00d\\x01\\x00\\x17S'\n",
        b"\\x64\\x00\\x00\\x64\\x01\\x00\\x17\\x53",
        b"\\x64\\x00\\x00\\x64\r\n\\x01\\x00\\x17\\x53\r\n",
        b"'d\\x00\\x00d\\x\n01\\x00\\x17S'",
        b"  \"d\\x00\\x00\"\n  \"d\\x01\\x00\\x17S\"\n",
        b"'d\\x00\\x00d\\\n\\x01\\x00\\x17S'",
        b"0X64 0 0 0X64 1 0 23 83",
        &utf16,
    ] {
        let text = scratch.pipe(spelt, &["dis", "--code", "-"]).text();
        assert!(text.contains("BINARY_ADD") && *code_of(&text).bytecode == *bytes, "{text}");
    }
    scratch.pipe(b"[100, 300]", &["dis", "--code", "-"]).fails(1, "line 1: `300` is not a byte");
    assert!(scratch.pipe(b"[100, 0, 0]", &["dis", "-"]).err.contains("--code"));
}

#[test]
fn bare_wordcode_comes_back_from_its_hex_dump() {
    let scratch = Scratch::with(&[("a.pyc", &sample("fixtures/versions/cpython312.pyc"))]);
    let dump = scratch.run(&["hexdump", "--code", "a.pyc"]).text();
    let text = scratch.pipe(dump.as_bytes(), &["dis", "--code", "-", "--python", "3.12"]).text();
    assert_eq!(code_of(&text).bytecode, crate::support::read(&scratch.read("a.pyc")).bytecode);
}

#[test]
fn json_has_the_columns_and_handlers_that_the_interpreter_reports() {
    let scratch = Scratch::with(&[("a.pyc", &sample("fixtures/versions/cpython313.pyc"))]);
    let file: Value =
        serde_json::from_str(&scratch.run(&["dis", "a.pyc", "-f", "json", "--only", "fail"]).text()).unwrap();
    let sum = file["code_objects"][0]["instructions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["argrepr"] == "+")
        .unwrap();
    assert_eq!(json!([sum["line"], sum["column"], sum["end_line"], sum["end_column"]]), json!([88, 12, 89, 17]));
}

#[test]
fn verify_takes_the_texts_in_a_folder() {
    let scratch =
        Scratch::with(&[("work/good.pyasm", b"LOAD_NAME x\nRETURN_VALUE"), ("work/bad.pyasm", b"RETURN_VALUE")]);
    let ran = scratch.run(&["verify", "work"]);
    assert_eq!(ran.out, b"1 of 2 files ok\n");
    ran.fails(1, "bad.pyasm:1:1");
}
