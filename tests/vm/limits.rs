//! Fuel, time and memory end a run, whatever the program does about it.

use crate::script::script;
use crate::support::Scratch;

const ENDLESS: &[&str] = &[
    "while True: pass",
    "import itertools; sum(itertools.count())",
    "import re; re.match('(a*)*b', 'a' * 60)",
    "10 ** 10 ** 9",
];

/// Neither a handler, a `finally`, a finalizer nor the exit function may run once the limit is reached.
#[track_caller]
fn is_ended(option: &str, value: &str, work: &str) {
    let source = format!(
        "import sys
def late(*args): print 'late'
class Finalized: __del__ = late
finalized, sys.exitfunc = Finalized(), late
print 'early'
try: exec {work:?}
except: late()
finally: late()"
    );
    let ran = script(&format!("{option} {value}"), &source);
    assert_eq!(ran.out, b"early\n", "{work}");
    ran.fails(3, option);
}

#[test]
fn fuel_runs_out() {
    ENDLESS.iter().for_each(|work| is_ended("--fuel", "1000000", work));
}

#[test]
fn time_runs_out() {
    for work in ENDLESS.iter().chain(&["import time; time.sleep(1000)"]) {
        script("--timeout 0.2", &format!("try: exec {work:?}\nexcept: pass")).fails(3, "--timeout");
    }
}

#[test]
fn time_runs_out_while_waiting_for_input() {
    let scratch = Scratch::with(&[("main.py", b"raw_input()")]);
    let mut child = scratch.command(&["run", "--timeout", "0.2", "main.py"]).spawn().unwrap();
    let _open_input = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn memory_runs_out() {
    let greedy = [
        "'a' * 10 ** 12",
        "kept = []\nwhile True: kept.append(' ' * 1000 + str(len(kept)))",
        "import io; f = io.BytesIO(); f.seek(10 ** 10); f.write('x')",
        "import marshal; marshal.loads('[\\0\\0\\x20\\0' + 'N' * 0x200000)",
    ];
    greedy.iter().for_each(|work| is_ended("--max-memory", "16M", work));
    script("", "'a' * 10 ** 12").fails(3, "--max-memory");
}

#[test]
fn a_program_within_its_limits_is_left_alone() {
    let source = "for n in range(100): text = 'a' * 10 ** 6\nprint len(text)";
    assert_eq!(script("--fuel 10000000 --timeout 600 --max-memory 8MiB", source).text(), "1000000\n");
}

#[test]
fn malformed_limits_are_wrong_usage() {
    script("--max-memory lots", "").fails(2, "such as 512K, 64M or 2G");
    script("--timeout nan", "").fails(2, "a number of seconds");
}
