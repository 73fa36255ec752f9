//! Errors and limits in a `.pyasm` text point at that text.

use crate::support::Scratch;

const ADDS_A_STRING: &[u8] = b"\
.code f(x)
    LOAD_FAST x
    LOAD_CONST 'a'
    BINARY_ADD
    RETURN_VALUE
.end
    LOAD_CONST @f
    MAKE_FUNCTION 0
    LOAD_NAME input
    CALL_FUNCTION 0
    CALL_FUNCTION 1
    RETURN_VALUE
";

const REPORT: &str = "\
Traceback (most recent call last):
  File \"a.pyasm\", line 11, in <module>
    CALL_FUNCTION 1
  File \"a.pyasm\", line 4, in f
    BINARY_ADD
TypeError: unsupported operand type(s) for +: 'int' and 'str'

error: BINARY_ADD failed in `f`
 --> a.pyasm:4:5
  |
4 |     BINARY_ADD
  |     ^^^^^^^^^^ its operands are 42 and 'a'
  |
  = help: to look around here: pyasm debug --continue a.pyasm
";

fn errors_of(options: &[&str], text: &str) -> String {
    Scratch::with(&[("a.pyasm", text.as_bytes())]).run(&[&["run"], options, &["a.pyasm"]].concat()).err
}

#[test]
fn an_exception_shows_each_call_and_the_operands_whatever_the_line_ends() {
    let text = String::from_utf8_lossy(ADDS_A_STRING);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [ADDS_A_STRING, text.replace('\n', "\r\n").as_bytes(), text.replace('\n', "\r").as_bytes(), &utf16] {
        let ran = Scratch::with(&[("a.pyasm", text)]).pipe(b"42\n", &["run", "a.pyasm"]);
        assert_eq!((ran.status, &*ran.err), (1, REPORT));
    }
}

#[test]
fn an_imported_text_is_pointed_at_and_no_effect_is_repeated() {
    let library = b".code half(n)\nLOAD_FAST n\nLOAD_CONST (2)\nnow: binary_divide\nRETURN_VALUE\n.end";
    let main = b"import lib\nprint 'once'\nopen('log', 'a').write('once')\nlib.half(4)\nlib.half([])";
    let scratch = Scratch::with(&[("lib.pyasm", library), ("main.py", main)]);
    let ran = scratch.run(&["run", "--allow-write", ".", "main.py"]);
    assert_eq!((&*ran.out, &*scratch.read("log")), (&b"once\n"[..], &b"once"[..]));
    for part in ["\"main.py\", line 5", "lib.pyasm\", line 4, in half", "lib.pyasm:4:6", "operands are [] and 2"] {
        assert!(ran.err.contains(part), "{part}\n{}", ran.err);
    }
}

#[test]
fn the_way_to_the_debugger_has_the_options_of_the_run() {
    let errors = errors_of(&["--stub", "*", "--python", "2.6", "--allow-read", "."], "LOAD_NAME nobody\nRETURN_VALUE");
    assert!(errors.ends_with("pyasm debug --continue --python 2.6 --allow-read . --stub '*' a.pyasm\n"), "{errors}");
}

#[test]
fn equal_code_objects_keep_their_own_lines() {
    let body = |id: &str| format!(".code f() as {id}\nLOAD_CONST {id:?}\nUNARY_NEGATIVE\nRETURN_VALUE\n.end\n");
    let calls = "LOAD_CONST @first\nLOAD_CONST @second\nMAKE_FUNCTION 0\nCALL_FUNCTION 0\nRETURN_VALUE";
    let errors = errors_of(&[], &(body("first") + &body("second") + calls));
    assert!(errors.contains("line 8, in f") && errors.contains("its operand is 'second'"), "{errors}");
}

#[test]
fn a_text_that_names_its_source_shows_both_places() {
    let errors = errors_of(&[], ".file 'lost.py'\n.line 70\nLOAD_NAME nobody\nRETURN_VALUE");
    assert!(errors.contains("\"lost.py\", line 70, in <module>\n    a.pyasm:3: LOAD_NAME nobody\n"), "{errors}");
}

#[test]
fn the_program_sees_only_what_the_bytes_say() {
    let text = b".code f()\nLOAD_CONST None\nRETURN_VALUE\n.end\nLOAD_CONST @f\nLOAD_ATTR co_filename\nRETURN_VALUE";
    assert_eq!(Scratch::with(&[("a.pyasm", text)]).run(&["run", "a.pyasm"]).text(), "'<pyasm>'\n");
}

#[test]
fn a_limit_names_the_function_and_the_line() {
    let text = ".code spin()\nagain: JUMP_ABSOLUTE again\n.end\nLOAD_CONST @spin\nMAKE_FUNCTION 0\nCALL_FUNCTION 0\nRETURN_VALUE";
    for options in [&["--fuel", "1000"][..], &["--fuel", "1000", "--no-cache"]] {
        let errors = errors_of(options, text);
        for part in ["line 6, in <module>", "line 2, in spin", "--break a.pyasm:2 --continue a.pyasm", "out of fuel"] {
            assert!(errors.contains(part), "{part}\n{errors}");
        }
    }
}

#[test]
fn an_exit_or_an_interrupt_is_no_crash() {
    assert_eq!(errors_of(&[], "LOAD_NAME SystemExit\nRAISE_VARARGS 1"), "");
    assert!(errors_of(&[], "LOAD_NAME KeyboardInterrupt\nRAISE_VARARGS 1").ends_with("\nKeyboardInterrupt\n"));
}

#[test]
fn a_replay_that_gives_up_leaves_the_report_of_the_run_alone() {
    let text = b".code f(text)\nLOAD_FAST text\nUNARY_NEGATIVE\nRETURN_VALUE\n.end";
    let scratch = Scratch::with(&[("a.pyasm", text)]);
    let input = vec![b'x'; pyasm::limits::MAX_POSTMORTEM_SIZE + 1];
    let ran = scratch.pipe(&input, &["run", "--report", "report", "--call", "f(raw_input())", "a.pyasm"]);
    assert!(ran.err.contains("--continue --call 'f(raw_input())' a.pyasm") && !ran.err.contains("its operand"));
    let report: serde_json::Value = serde_json::from_slice(&scratch.read("report")).unwrap();
    assert_eq!((&report["ended"], &report["place"]["line"]), (&"exception".into(), &3.into()), "{report}");
}
