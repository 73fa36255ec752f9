//! How a run starts and ends: arguments, exit status, teardown, Ctrl-C and closed pipes.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use rustix::process::{Pid, Signal, kill_process};

use crate::script::script;
use crate::support::Scratch;

#[test]
fn all_after_the_file_belongs_to_the_program() {
    let scratch = Scratch::with(&[("main.py", b"import sys; print sys.argv")]);
    assert_eq!(scratch.run(&["run", "main.py", "--fuel", "-h", "x"]).text(), "['main.py', '--fuel', '-h', 'x']\n");
}

#[test]
fn the_exit_status_is_the_programs() {
    script("", "exit(7)").fails(7, "");
    script("", "import sys; sys.exit('no good')").fails(1, "no good\n");
    let ran = script("", "import os\ntry: print 'unflushed'; os._exit(9)\nfinally: print 'late'");
    assert_eq!((ran.status, &*ran.out), (9, &b""[..]));
}

#[test]
fn the_exit_function_runs_before_the_finalizers() {
    let source = "import atexit
class Noisy:
    def __del__(self): print 'finalized'
def leave(): print 'leaving',
kept = Noisy()
atexit.register(leave)";
    assert_eq!(script("", source).text(), "leaving\nfinalized\n");
}

#[test]
fn a_finalizer_that_hangs_from_a_cycle_runs() {
    let source = "import gc
class Noisy:
    def __del__(self): print 'finalized'
cycle = [Noisy()]
cycle.append(cycle)
del cycle
gc.collect()
print gc.garbage";
    assert_eq!(script("", source).text(), "finalized\n[]\n");
}

#[test]
fn a_traceback_cannot_steer_the_terminal() {
    let ran = script("", r"exec compile('raise ValueError(chr(27) + \'[2J\')', '\x1b[1m\n', 'exec')");
    ran.fails(1, "  File \"\\x1b[1m\\n\", line 1, in <module>\nValueError: \\x1b[2J\n");
}

/// Starts a script, waits for its first line, and then sends it a signal or else closes its output.
fn disturbed(source: &str, signal: Option<Signal>) -> Output {
    let scratch = Scratch::with(&[("main.py", format!("import sys\n{source}").as_bytes())]);
    let mut child = scratch.command(&["run", "--timeout", "60", "main.py"]).spawn().unwrap();
    let _open_input = child.stdin.take();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    match signal {
        Some(signal) => kill_process(Pid::from_child(&child), signal).unwrap(),
        None => child.stdout = None,
    }
    child.wait_with_output().unwrap()
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let output = disturbed("while True: print 'y'", None);
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn ctrl_c_raises_keyboard_interrupt_or_calls_the_handler() {
    let handler = "import signal; signal.signal(signal.SIGINT, lambda *args: sys.exit(5))";
    for wait in ["while True: pass", "raw_input()", "import time; time.sleep(1000)"] {
        for (setup, status) in [("", 4), (handler, 5)] {
            let source =
                format!("{setup}\ntry:\n print; sys.stdout.flush()\n {wait}\nexcept KeyboardInterrupt: sys.exit(4)");
            assert_eq!(disturbed(&source, Some(Signal::INT)).status.code(), Some(status), "{source}");
        }
    }
}

#[test]
fn other_signals_call_their_handlers_or_end_the_process() {
    for (signal, name, number) in
        [(Signal::TERM, "SIGTERM", 15), (Signal::HUP, "SIGHUP", 1), (Signal::USR1, "SIGUSR1", 10)]
    {
        let setup = format!("import signal; signal.signal(signal.{name}, lambda number, frame: sys.exit(40 + number))");
        for wait in ["while True: pass", "raw_input()", "signal.pause()"] {
            let source = format!("{setup}\nprint; sys.stdout.flush()\n{wait}");
            assert_eq!(disturbed(&source, Some(signal)).status.code(), Some(40 + number), "{source}");
        }
        let unhandled = disturbed("print; sys.stdout.flush()\nwhile True: pass", Some(signal));
        assert_eq!(unhandled.status.signal(), Some(signal.as_raw()));
    }
}

#[test]
fn an_option_after_the_file_that_the_program_never_reads_is_pointed_out() {
    let scratch = Scratch::with(&[
        ("deaf.py", b"import os, sys"),
        ("direct.py", b"def main(): return __import__('sys').argv"),
        ("indirect.py", b"import direct"),
        ("packed.py", b"exec 'from sys import ' + 'vgra'[::-1]"),
    ]);
    let notice = "--trace went to the program, which never reads its arguments; options for pyasm go before deaf.py";
    scratch.run(&["run", "deaf.py", "data", "--trace"]).fails(0, notice);
    assert_eq!(scratch.run(&["run", "deaf.py", "data", "-5"]).text(), "");
    for reader in ["direct.py", "indirect.py", "packed.py"] {
        assert_eq!(scratch.run(&["run", reader, "--trace"]).text(), "");
    }
}

#[test]
fn a_file_of_python_3_names_its_interpreter() {
    let file = crate::support::in_repository("fixtures/versions/cpython312.pyc");
    Scratch::with(&[]).run(&["run", file.to_str().unwrap()]).fails(1, "run it with python3.12");
}
