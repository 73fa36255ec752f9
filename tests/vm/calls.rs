//! Calling into a program and reporting on its run: `--call`, `--report` and `Run::load`.

use std::sync::{Arc, Mutex};

use pyasm::bytecode::{Object, Pyc, Version};
use pyasm::vm::{CallError, Ending, Program, Run, Sandbox, Stop, Streams};
use serde_json::{Value, json};

use crate::support::{Scratch, string};

const HOMEWORK: &str = "import atexit, sys
calls = []
def gcd(a, b):
    calls.append(a)
    return gcd(b, a % b) if b else a
def spin(turns):
    for turn in xrange(turns): pass
def say(text): print text
if __name__ == '__main__': print 'main'";

fn reported(options: &[&str], name: &str, text: &str) -> Value {
    let scratch = Scratch::with(&[(name, text.as_bytes())]);
    let ran = scratch.run(&[&["run", "--report", "report.json"], options, &[name]].concat());
    let report: Value = serde_json::from_slice(&scratch.read("report.json")).unwrap();
    assert_eq!(report["status"], ran.status);
    report
}

#[test]
fn call_imports_the_program_and_prints_each_repr() {
    let scratch = Scratch::with(&[("work.py", HOMEWORK.as_bytes())]);
    let ran =
        scratch.run(&["run", "--call", "gcd(12, 18)", "--call", "spin(1)", "--call", "__name__, u'é'", "work.py"]);
    assert_eq!(ran.text(), "6\nNone\n('work', u'\\xe9')\n");
    scratch.run(&["run", "--call", "gcd(1)", "work.py"]).fails(1, "TypeError: gcd() takes exactly 2 arguments");
    scratch.run(&["run", "--call", "gcd(", "work.py"]).fails(1, "SyntaxError");
}

#[test]
fn the_report_tells_the_endings_apart() {
    let endings = [
        ("pass", "returned", 0),
        ("exit()", "exit", 0),
        ("exit(3)", "exit", 3),
        ("import os; os._exit(3)", "exit", 3),
        ("1 / 0", "exception", 1),
        ("1 +", "exception", 1),
        ("while True: pass", "limit", 3),
    ];
    for (source, ended, status) in endings {
        let report = reported(&["--fuel", "100000"], "main.py", source);
        assert_eq!((&report["ended"], &report["status"]), (&json!(ended), &json!(status)), "{source}");
        assert_eq!(report["started"], source != "1 +");
        assert_eq!(report["limit"], json!((ended == "limit").then_some("fuel")));
    }
}

#[test]
fn the_report_counts_instructions_and_points_at_the_text() {
    for mode in [&[][..], &["--no-cache"]] {
        let report = reported(mode, "add.pyasm", "LOAD_CONST (7)\nLOAD_CONST (5)\nBINARY_ADD\nRETURN_VALUE");
        assert_eq!(
            (&report["instructions"], &report["output"], &report["place"]),
            (&json!(4), &json!(3), &Value::Null)
        );
    }
    let report = reported(&[], "bad.pyasm", "LOAD_CONST (7)\nLOAD_CONST (0)\n\nBINARY_DIVIDE\nRETURN_VALUE");
    assert_eq!(report["place"], json!({"file": "bad.pyasm", "function": "<module>", "line": 4, "offset": 6}));
    let message = "integer division or modulo by zero";
    assert_eq!(report["exception"], json!({"type": "ZeroDivisionError", "message": message}));
    let report = reported(&["--fuel", "100000", "--call", "spin(10 ** 9)"], "work.py", HOMEWORK);
    assert_eq!((&report["place"]["function"], &report["place"]["line"]), (&json!("spin"), &json!(7)));
}

#[test]
fn the_report_has_the_results_and_the_refusals() {
    let report = reported(&["--call", "gcd(12, 18)", "--call", "open('é\\x9b')"], "work.py", HOMEWORK);
    assert_eq!(report["results"], json!(["6"]));
    assert_eq!(report["refused"], json!([{"action": "read", "subject": "é\u{fffd}", "option": "--allow-read"}]));
}

fn load(source: &str) -> (Result<Program, CallError>, Arc<Mutex<Vec<u8>>>) {
    let code = pyasm::compiler::compile(source.as_bytes(), &Default::default()).unwrap().code;
    let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes().unwrap());
    run.compiler = Some(pyasm::toolchain::COMPILER);
    run.limits.fuel = Some(100_000);
    let output = Arc::new(Mutex::new(Vec::new()));
    (run.load(Sandbox::new(Streams::new(std::io::empty(), output.clone(), output.clone()))), output)
}

#[test]
fn a_loaded_program_keeps_its_state_between_calls() {
    let (program, output) = load(HOMEWORK);
    let mut program = program.unwrap();
    assert_eq!(program.call("gcd", &[Object::Int(12), Object::Int(8)]).unwrap(), Object::Int(4));
    assert_eq!(program.evaluate("calls").unwrap(), Object::List([12, 8, 4].map(Object::Int).into()));
    assert_eq!(program.call("calls.pop", &[]).unwrap(), Object::Int(4));
    program.call("say", &[string("now")]).unwrap();
    assert_eq!(*output.lock().unwrap(), b"now\n");
    program.evaluate("atexit.register(say, 'last') and 0").unwrap();
    assert_eq!(program.finish(), Ending::Exited(0));
    assert_eq!(*output.lock().unwrap(), b"now\nlast\n");
}

#[test]
fn an_exception_fails_one_call() {
    let mut program = load(HOMEWORK).0.unwrap();
    let Err(CallError::Raised { exception, place }) = program.call("gcd", &[Object::None, Object::Int(1)]) else {
        panic!()
    };
    assert_eq!((&*exception.class, place.unwrap().line), ("TypeError", Some(5)));
    assert_eq!(program.call("lcm", &[]).unwrap_err().to_string(), "NameError: name 'lcm' is not defined");
    assert!(matches!(program.evaluate("[gcd]"), Err(CallError::NotPlain(name)) if name == "list"));
    assert_eq!(program.evaluate("gcd(9, 6)").unwrap(), Object::Int(3));
    assert!(matches!(load("1 / 0").0, Err(CallError::Raised { .. })));
}

#[test]
fn each_call_has_the_whole_fuel_and_a_limit_ends_the_program() {
    let mut program = load(HOMEWORK).0.unwrap();
    for _ in 0..10 {
        program.call("spin", &[Object::Int(10_000)]).unwrap();
    }
    for turns in [100_000, 1] {
        let outcome = program.call("spin", &[Object::Int(turns)]);
        assert!(matches!(outcome, Err(CallError::Ended(Ending::Stopped(Stop::Fuel)))));
    }
    assert!(matches!(load("exit(4)").0, Err(CallError::Ended(Ending::Exited(4)))));
}
