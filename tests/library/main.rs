//! What the native modules cost: memory beside the limit, and fuel for work that need not be repeated.
#![cfg(all(feature = "cli", feature = "vm"))]

use std::io::Write;
use std::process::{Child, Command, Stdio};

const LIMIT_STATUS: i32 = 3;

fn start(options: &[&str], source: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
    let mut child =
        command.arg("run").args(options).arg("-").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child
}

#[cfg(target_os = "linux")]
#[test]
fn one_native_call_stays_near_the_memory_limit() {
    const LIMIT_KB: usize = 64 << 10;
    fn peak_kb(child: &Child) -> Option<usize> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }
    let peak_and_status = |source: &str| {
        let (mut child, mut peak) = (start(&["--max-memory", "64M"], source), 0);
        loop {
            peak = peak_kb(&child).unwrap_or(peak);
            if let Some(status) = child.try_wait().unwrap() {
                return (peak, status.code());
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    };
    let (at_rest, _) = peak_and_status("import time; time.sleep(0.1)");
    for source in [
        "import _csv; list(_csv.reader(['a,' * 15000000]))",
        "u'{:050000000,}'.format(1)",
        "u'%.50000000f' % 1.0",
        "import cPickle; cPickle.dumps('\\0' * 20000000)",
        "import datetime; datetime.date.today().strftime('%c' * 15000000)",
        "import zlib; [zlib.compressobj() for _ in xrange(100000)]",
    ] {
        let (peak, status) = peak_and_status(source);
        assert_eq!(status, Some(LIMIT_STATUS), "{source}");
        assert!(peak <= at_rest + LIMIT_KB * 5 / 4, "{peak} KB for {source}");
    }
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
