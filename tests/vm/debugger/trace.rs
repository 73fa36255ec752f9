//! `run --trace` and `run --stats`.

use serde_json::{Value, json};

use crate::script::script;
use crate::support::Scratch;

const CALLS: &str = "def double(n):\n    return n + n\nprint double(4)\n";

fn steps(trace: &str) -> Vec<Value> {
    trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// How the trace shows the value of an expression.
fn shown(setup: &str, expression: &str) -> String {
    let ran = script("--trace=json --only probe", &format!("{setup}\ndef probe(v): return v\nprobe({expression})"));
    assert_eq!((ran.status, &*ran.out), (0, &b""[..]), "{}", ran.err);
    steps(&ran.err)[0]["stack"][0].as_str().unwrap().to_owned()
}

#[test]
fn each_instruction_comes_with_the_stack_after_it() {
    let scratch = Scratch::with(&[("a.pyasm", b"LOAD_CONST (6)\nLOAD_CONST (7)\nBINARY_MULTIPLY\nRETURN_VALUE")]);
    let ran = scratch.run(&["run", "--trace=json", "a.pyasm"]);
    let step = |line: u8, offset: u8, bytes: &str, op: &str, arg: Option<u8>, stack: &[&str]| {
        json!({
            "code": "<module>", "offset": offset, "bytes": bytes, "op": op, "arg": arg, "stack": stack,
            "depth": 1, "file": "a.pyasm", "line": line, "label": null, "exception": null,
        })
    };
    let expected = [
        step(1, 0, "64 00 00", "LOAD_CONST", Some(0), &["6"]),
        step(2, 3, "64 01 00", "LOAD_CONST", Some(1), &["6", "7"]),
        step(3, 6, "14", "BINARY_MULTIPLY", None, &["42"]),
        step(4, 7, "53", "RETURN_VALUE", None, &[]),
    ];
    assert_eq!(steps(&ran.err), expected);
    assert_eq!(ran.out, b"42\n");
}

#[test]
fn the_filter_takes_the_paths_that_dis_takes() {
    let classes = b"class A:\n    def f(self): return 1\nclass B:\n    def f(self): return 2\nA().f(), B().f()";
    let scratch = Scratch::with(&[("lib.py", classes), ("main.py", b"import lib")]);
    for file in ["lib.py", "main.py"] {
        let trace = steps(&scratch.run(&["run", "--trace=json", "--only", "B.f", file]).err);
        assert_eq!((trace.len(), &trace[0]["stack"]), (2, &json!(["2"])));
    }
}

#[test]
fn the_filter_takes_names_and_files() {
    let count = |only: &str| steps(&script(&format!("--trace=json {only}"), CALLS).err).len();
    assert_eq!([count(""), count("--only double"), count("--only main.py")], [14, 4, 14]);
    script("--only double", CALLS).fails(2, "--trace");
}

#[test]
fn a_filter_that_matches_nothing_says_so() {
    for option in ["--trace", "--stats"] {
        let errors = script(&format!("{option} --only ain.py --only double --only duble"), CALLS).err;
        assert_eq!(errors.matches("warning").count(), 2, "{errors}");
        assert!(errors.contains("--only ain.py matched nothing") && errors.contains("did you mean `double`?"));
    }
}

#[test]
fn the_trace_has_lines_and_labels() {
    let scratch = Scratch::with(&[("a.pyasm", b"JUMP_FORWARD end\n\nend:\nLOAD_CONST None\nRETURN_VALUE")]);
    let trace = scratch.run(&["run", "--trace", "a.pyasm"]).err;
    let rows: Vec<_> = trace.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows[0], "<module>:1 0 6e 00 00 JUMP_FORWARD 0 (end) []");
    assert_eq!(rows[1], "<module>:4 3 64 00 00 end: LOAD_CONST 0 (None) [None]");
}

#[test]
fn the_json_has_the_depth_the_exception_and_on_request_whole_values() {
    let source = "def f(v):\n    return -v\ntry: f(range(999))\nexcept TypeError: pass";
    let steps = steps(&script("--trace=json --whole-values --only f", source).err);
    assert_eq!(steps[0]["stack"][0], format!("{:?}", Vec::from_iter(0..999)));
    assert_eq!((&steps[1]["depth"], &steps[1]["line"]), (&json!(2), &json!(2)));
    assert_eq!(steps[1]["exception"], "TypeError(\"bad operand type for unary -: 'list'\",)");
}

#[test]
fn plain_data_is_shown_as_its_repr() {
    let data = "[None, True, -1.5, 2L, 1j, 'a\\n', u'\\xe9', (1,), {1: 2}, set([3]), bytearray(b'x'), xrange(4)]";
    assert_eq!(shown("", data), data);
}

#[test]
fn showing_a_value_runs_none_of_its_code() {
    let loud = "class Loud(list):\n    def shout(*a): print 'ran'\n    __repr__ = __iter__ = __getattribute__ = shout";
    assert_eq!(shown(loud, "Loud([1])"), "Loud([1])");
    let old = "class Old:\n    def __getattr__(self, name): print name\no = Old(); o.me = o; o.n = 1";
    assert_eq!(shown(old, "o"), "<Old instance me=... n=1>");
}

#[test]
fn long_deep_and_cyclic_values_are_cut_short() {
    assert_eq!(shown("a = [1]; a.append({2: a})", "a"), "[1, {2: [...]}]");
    assert_eq!(shown("", "1 << 9999"), "<long of 10000 bits>");
    for (setup, value) in [("", "'x' * 10**6"), ("", "range(10**5)"), ("a = ()\nfor _ in range(5000): a = a, a", "a")] {
        let text = shown(setup, value);
        assert!(text.ends_with("...") && text.len() == pyasm::limits::MAX_SHOWN_LENGTH + 3, "{text}");
    }
}

#[test]
fn names_cannot_control_the_terminal() {
    let source = "exec compile('C = type(\"\\\\x1b[2J\", (), {}); C()', '\\x1b]0;', 'exec')";
    for option in ["--trace", "--trace=json", "--stats"] {
        let report = script(option, source).err;
        assert!(report.contains("\\x1b") && !report.contains('\x1b'), "{report}");
    }
}

#[test]
fn bytes_that_are_no_instruction_are_traced_before_the_traceback() {
    let ran = Scratch::with(&[("a.pyasm", b".unchecked\n.byte 0xff")]).run(&["run", "--trace", "a.pyasm"]);
    let (first, rest) = ran.err.split_once('\n').unwrap();
    assert!(first.contains("ff        (unknown opcode 255)") && first.contains("raised SystemError"), "{first}");
    assert!(rest.starts_with("Traceback"), "{rest}");
}

#[test]
fn statistics_count_by_opcode_and_by_code_object() {
    let ran = script("--stats", CALLS);
    let rows: Vec<_> = ran.err.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for start in ["instructions executed: 14", "LOAD_FAST 2 14.3%", "double (main.py:1) 4 28.6% █"] {
        assert!(rows.iter().any(|row| row.starts_with(start)), "{start}\n{}", ran.err);
    }
    assert_eq!(ran.out, b"8\n");
}

#[test]
fn statistics_come_as_json_too() {
    let counts = &steps(&script("--stats=json", CALLS).err)[0];
    assert_eq!((&counts["instructions"], &counts["opcodes"]["LOAD_FAST"]), (&json!(14), &json!(2)));
    assert_eq!(counts["code"][1], json!({ "name": "double", "file": "app/main.py", "line": 1, "instructions": 4 }));
}
