//! How a run starts and ends: arguments, exit status and teardown.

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
    script("", "import sys; sys.stderr = None; sys.exit('no good')").fails(1, "no good\n");
    script("", "import sys; sys.exit((0,))").fails(1, "(0,)\n");
    script("", "exit((0,))").fails(1, "(0,)\n");
    script("", "raise SystemExit, (3,)").fails(3, "");
    script("", "import sys\ntry: sys.exit((3,))\nexcept KeyError: pass").fails(3, "");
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
