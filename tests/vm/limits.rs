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
fn a_finalizer_that_is_due_does_not_outlast_the_limit() {
    let source = "class Mortal:\n  def __del__(self): pass\ndef spin(held):\n  while True: pass\nspin(Mortal())";
    script("--fuel 10000 --timeout 60", source).fails(3, "--fuel");
}

#[test]
fn keys_that_collide_cost_fuel() {
    // The hash of a long is its remainder by this number.
    let source = "keys = [n * STEP for n in range(3000)]\nprint len(dict.fromkeys(keys))\nfor key in keys: pass";
    assert_eq!(script("--fuel 500000", &source.replace("STEP", "2 ** 64")).text(), "3000\n");
    script("--fuel 500000", &source.replace("STEP", "(2 ** 64 - 1)")).fails(3, "--fuel");
}

#[test]
fn compiling_counts_as_memory_by_the_tokens() {
    assert_eq!(script("--max-memory 16M", "print len(eval(repr('a,' * 100000)))").text(), "200000\n");
    is_ended("--max-memory", "16M", "compile('a,' * 100000, '', 'eval')");
}

#[test]
fn cyclic_garbage_takes_no_lasting_memory() {
    let source = "class Node(object): pass
def generate(node): yield node
for n in xrange(20000):
    node = Node()
    node.cycles = [node, {1: node}, lambda node=node: 0, generate(node), ' ' * (1000 + n % 2)]
print 'done'";
    assert_eq!(script("--max-memory 6M", source).text(), "done\n");
    script("--max-memory 6M", &format!("import gc; gc.disable()\n{source}")).fails(3, "--max-memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_the_address_space_lowers_the_memory_limit() {
    let scratch = Scratch::with(&[("main.py", b"kept = []\nprint 'early'\nwhile True: kept.append(' ' * 10 ** 6)")]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -v 300000 && exec "$0" run "$1""#, env!("CARGO_BIN_EXE_pyasm")]);
    let output = shell.arg(scratch.path("main.py")).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(3), &b"early\n"[..]));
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

#[test]
fn time_runs_out_though_nobody_reads_the_output() {
    let floods = [
        ("", "import sys\nwhile True: sys.stderr.write('x' * 9999)"),
        ("", "while True: print 'x' * 9999"),
        ("", "raise Exception('x' * 1000000)"),
        ("--trace", "while True: pass"),
    ];
    for (option, source) in floods {
        let scratch = Scratch::with(&[("main.py", source.as_bytes())]);
        let arguments = format!("run --timeout 0.2 {option} main.py");
        let mut child = scratch.command(&arguments.split_whitespace().collect::<Vec<_>>()).spawn().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{source}");
    }
}

#[test]
fn buffered_output_arrives_at_a_limit() {
    let source = "import io
plain, layered = open('plain', 'wb'), io.open('layered', 'w')
def spin():
    local = io.open('local', 'wb')
    plain.write('data'); layered.write(u'data'); local.write('data')
    while True: pass
spin()";
    let scratch = Scratch::with(&[]);
    scratch.script("--allow-write . --fuel 500000", source).fails(3, "--fuel");
    assert_eq!(["plain", "layered", "local"].map(|name| scratch.read(name)), [b"data"; 3]);
}

#[test]
fn output_runs_out() {
    let scratch = Scratch::with(&[]);
    let source = "import os
os.write(1, 'x' * 600)
log = open('log', 'w')
while True:
    try: log.write('y' * 100)
    except: os.write(2, 'caught')";
    let ran = scratch.script("--allow-write . --max-output 1K", source);
    assert_eq!((ran.out.len(), scratch.read("log").len()), (600, 424));
    assert_eq!((ran.status, &*ran.err), (3, "error: the program reached the limit on output (--max-output)\n"));
    assert_eq!(script("--max-output 4", "print 'abc'").text(), "abc\n");
    script("--max-output 3", "print 'abc'").fails(3, "--max-output");
}
