//! Signals from outside, and an output that is closed.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Scratch;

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
        [(Signal::TERM, "SIGTERM", 15), (Signal::USR1, "SIGUSR1", 10), (Signal::USR2, "SIGUSR2", 12)]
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
