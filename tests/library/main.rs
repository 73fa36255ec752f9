//! The native modules: the memory and the fuel that they use, their files, and the state at start-up.
#![cfg(all(feature = "cli", feature = "vm"))]

use std::io::Write;
use std::process::{Child, Command, Stdio};

mod files;
#[cfg(target_os = "linux")]
mod peaks;
mod startup;

const LIMIT_STATUS: i32 = 3;

/// Runs a program in an empty folder, and gives its standard output and standard error.
fn run(options: &[&str], source: &str) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.py"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
    let output = command.arg("run").args(options).arg("main.py").current_dir(&folder).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn start(options: &[&str], source: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
    let mut child =
        command.arg("run").args(options).arg("-").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child
}

#[test]
fn the_stacks_of_threads_that_have_ended_no_longer_count() {
    let source = "import sys, threading
sys.setrecursionlimit(40000)
def dive(depth): depth and dive(depth - 1)
for _ in range(20):
    worker = threading.Thread(target=dive, args=(30000,))
    worker.start()
    worker.join()";
    assert!(start(&["--max-memory", "32M"], source).wait().unwrap().success());
}

#[test]
fn copies_cost_no_more_for_more_data() {
    for source in [
        "import cStringIO\ntext = 'a' * 5000000\nfor _ in xrange(5000): cStringIO.StringIO(text).read(4)",
        "import zlib\nstream = zlib.compressobj()\nstream.compress('ab' * 500000)\nfor _ in xrange(100): stream.copy()",
    ] {
        assert!(start(&["--fuel", "5000000"], source).wait().unwrap().success(), "{source}");
    }
}

#[test]
fn entities_that_multiply_end_at_the_fuel() {
    let source = "import pyexpat
levels = ''.join('<!ENTITY e%d \"%s\">' % (level + 1, '&e%d;' % level * 10) for level in range(12))
pyexpat.ParserCreate().Parse('<!DOCTYPE a [<!ENTITY e0 \"\">%s]><a>&e12;</a>' % levels, True)";
    assert_eq!(start(&["--fuel", "200000"], source).wait().unwrap().code(), Some(LIMIT_STATUS));
}
