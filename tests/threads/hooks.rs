//! Trace and profile functions that come too late for a call on the cached CPU.

use crate::support::{Ran, Scratch};

const HELPER: &str = "
import sys
def report(frame, event, _):
    print frame.f_code.co_name, event
def watch_caller():
    sys._getframe(1).f_trace = report
    sys.settrace(report)
def start():
    sys.settrace(report)
def start_profile():
    sys.setprofile(report)
";

fn script_with_helper(options: &str, source: &str) -> Ran {
    let scratch = Scratch::with(&[]);
    scratch.write_script("");
    std::fs::write(scratch.path("app/helper.py"), HELPER).unwrap();
    scratch.script(options, source)
}

/// `expected` is what CPython prints first.
#[track_caller]
fn needs_plain_cpu(source: &str, expected: &str) {
    script_with_helper("", source).fails(1, "cannot be traced or profiled; run with --no-cache");
    let printed = script_with_helper("--no-cache", source).text();
    assert!(printed.starts_with(expected), "{printed}");
}

#[test]
fn a_caller_is_out_of_reach() {
    needs_plain_cpu("import helper\nhelper.watch_caller()\npass", "<module> line\n<module> return\n");
    needs_plain_cpu("import helper\nhelper.start_profile()\nlen('')", "start_profile return\n<module> c_call\n");
}

#[test]
fn a_generator_that_has_begun_is_out_of_reach() {
    let source = "def items(): yield 1; yield 2\nit = items()\nnext(it)\nimport helper\nhelper.start()\nnext(it)";
    needs_plain_cpu(source, "items call\n");
}

#[test]
fn calls_after_the_import_are_within_reach() {
    let source = "import helper, sys\ndef main():\n helper.watch_caller()\n pass\nmain()";
    assert!(script_with_helper("", source).text().starts_with("main line\nmain return\n"));
}
