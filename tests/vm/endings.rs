//! How a run starts and ends: arguments, exit status, teardown, Ctrl-C and closed pipes.

use std::io::{BufRead, BufReader};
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

/// Starts a script, waits for its first line, and then closes its output or sends it Ctrl-C.
fn disturbed(source: &str, closes_output: bool) -> Output {
    let scratch = Scratch::with(&[("main.py", format!("import sys\n{source}").as_bytes())]);
    let mut child = scratch.command(&["run", "--timeout", "60", "main.py"]).spawn().unwrap();
    let _open_input = child.stdin.take();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    if closes_output {
        child.stdout = None;
    } else {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    }
    child.wait_with_output().unwrap()
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let output = disturbed("while True: print 'y'", true);
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn ctrl_c_raises_keyboard_interrupt_or_calls_the_handler() {
    let handler = "import signal; signal.signal(signal.SIGINT, lambda *args: sys.exit(5))";
    for wait in ["while True: pass", "raw_input()", "import time; time.sleep(1000)"] {
        for (setup, status) in [("", 4), (handler, 5)] {
            let source =
                format!("{setup}\ntry:\n print; sys.stdout.flush()\n {wait}\nexcept KeyboardInterrupt: sys.exit(4)");
            assert_eq!(disturbed(&source, false).status.code(), Some(status), "{source}");
        }
    }
}

#[test]
fn code_that_the_program_makes_is_saved_once_and_runs() {
    let (scratch, source) = (
        Scratch::with(&[]),
        "import marshal, collections
collections.namedtuple('Point', 'x y')
c = compile('print 12', 'layer', 'exec')
built = type(c)(0, 0, 1, 64, c.co_code, (13, None), (), (), 'f', '../a/b', 1, '')
marshal.loads(marshal.dumps([c]).replace('layer', 'other'))
marshal.loads(marshal.dumps(built))",
    );
    assert_eq!(scratch.script("--dump-code out", source).text(), "");
    let saved = [("0001-compiled-module", "12\n"), ("0002-built-ab", "13\n"), ("0003-unmarshalled-module", "12\n")];
    for (name, output) in saved {
        assert_eq!(scratch.run(&["run", &format!("out/{name}.pyc")]).text(), output);
    }
    assert_eq!(scratch.path("out").read_dir().unwrap().count(), saved.len());
}
