//! The most memory that the process takes, as the system sees it.

use std::iter::repeat_n;
use std::process::{Child, Command, Stdio};

use super::{LIMIT_STATUS, start};

/// Gives the peak in KB, and the exit status.
fn finish(mut child: Child) -> (usize, Option<i32>) {
    fn peak_kb(child: &Child) -> Option<usize> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }
    let mut peak = 0;
    loop {
        peak = peak_kb(&child).unwrap_or(peak);
        if let Some(status) = child.try_wait().unwrap() {
            return (peak, status.code());
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Has 60 threads call `dive` and then wait, each with the pages that it has touched.
fn in_threads(dive: &str) -> String {
    format!(
        "import sys, thread, time
sys.setrecursionlimit(40000)
{dive}
def work(): dive(30000); time.sleep(60)
for _ in range(60): thread.start_new_thread(work, ())
time.sleep(20)"
    )
}

#[test]
fn native_calls_and_threads_stay_near_the_memory_limit() {
    const LIMIT_KB: usize = 64 << 10;
    let peak_and_status = |source: &str| finish(start(&["--max-memory", "64M"], source));
    let (at_rest, _) = peak_and_status("import time; time.sleep(0.1)");
    for source in [
        "import _csv; list(_csv.reader(['a,' * 15000000]))",
        "u'{:050000000,}'.format(1)",
        "u'%.50000000f' % 1.0",
        "import cPickle; cPickle.dumps('\\0' * 20000000)",
        "import datetime; datetime.date.today().strftime('%c' * 15000000)",
        "import zlib; [zlib.compressobj() for _ in xrange(100000)]",
        "dict.fromkeys(xrange(50000000))",
        "set(xrange(50000000))",
        &in_threads("def dive(depth): depth and dive(depth - 1)"),
        &in_threads("def dive(depth): map(dive, [depth - 1] * (depth > 25000))"),
        &in_threads("nest = reduce(lambda inner, _: [inner], xrange(4000))\ndef dive(_): nest == nest[0]"),
    ] {
        let (peak, status) = peak_and_status(source);
        assert_eq!(status, Some(LIMIT_STATUS), "{source}");
        assert!(peak <= at_rest + LIMIT_KB * 5 / 4, "{peak} KB for {source}");
    }
}

const LOAD_NONE: [u8; 3] = *b"d\0\0";
const SETUP_LOOP: [u8; 3] = *b"x\0\0";
const POP_BLOCK_AND_NOPS: [u8; 3] = *b"W\t\t";

/// Bytecode in which a branch may skip each of these instructions.
fn with_branches(instructions: impl Iterator<Item = [u8; 3]>) -> Vec<u8> {
    const LOAD_NAME: u8 = 101;
    const EXTENDED_ARG: u8 = 145;
    const POP_JUMP_IF_FALSE: u8 = 114;
    let mut code = Vec::new();
    for instruction in instructions {
        let [low, high, higher, highest] = (code.len() as u32 + 12).to_le_bytes();
        code.extend([LOAD_NAME, 0, 0, EXTENDED_ARG, higher, highest, POP_JUMP_IF_FALSE, low, high]);
        code.extend(instruction);
    }
    code
}

/// A file of Python 2.7 whose code has the constant `None` and one name, and ends by returning.
fn pyc_of(body: &[u8]) -> Vec<u8> {
    let string = |bytes: &[u8]| [b"s", &(bytes.len() as u32).to_le_bytes()[..], bytes].concat();
    let counts = [0u32, 0, 10, 64].map(u32::to_le_bytes).concat();
    let tables = [&b"(\x01\0\0\0N(\x01\0\0\0"[..], &string(b"True"), &b"(\0\0\0\0".repeat(3)].concat();
    let place = [string(b"big.py"), string(b"<module>"), 1u32.to_le_bytes().into(), string(b"")].concat();
    [&b"\x03\xf3\r\n\0\0\0\0c"[..], &counts, &string(&[body, &LOAD_NONE, b"S"].concat()), &tables, &place].concat()
}

#[test]
fn the_tools_take_memory_in_proportion_to_a_hostile_file() {
    let blocks = [SETUP_LOOP; 20].into_iter().chain([POP_BLOCK_AND_NOPS; 20]).cycle().take(40_000);
    let straight = b"d\0\0\x01".repeat(200_000);
    let file = tempfile::Builder::new().suffix(".pyc").tempfile().unwrap();
    for (body, verdict) in [(with_branches(blocks), 1), (with_branches(repeat_n(LOAD_NONE, 50_000)), 0), (straight, 0)]
    {
        let pyc = pyc_of(&body);
        std::fs::write(&file, &pyc).unwrap();
        for (arguments, wanted) in [(&["verify"][..], verdict), (&["dis", "--format", "json"], 0)] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
            command.args(arguments).arg(file.path()).stdout(Stdio::null()).stderr(Stdio::null());
            let (peak, status) = finish(command.spawn().unwrap());
            assert_eq!(status, Some(wanted), "{arguments:?}");
            assert!(peak << 10 <= 100 * pyc.len() + (50 << 20), "{peak} KB for {arguments:?} on {} bytes", pyc.len());
        }
    }
}
