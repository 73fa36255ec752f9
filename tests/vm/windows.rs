//! What the sandbox translates on Windows.
#![cfg(windows)]

use crate::support::Scratch;

const BOTH: &str = "--allow-read data --allow-write data";

fn folders() -> Scratch {
    Scratch::with(&[("data/a.txt", b"one\r\n\x1atwo"), ("secret.txt", b""), ("app/String.py", b"print 'wrong'")])
}

#[test]
fn a_path_may_have_either_form_and_any_case() {
    let source = r"import os
here = os.getcwd()
native = here[1:].replace('/', '\\') + r'\data\a.txt'
paths = native, os.path.abspath(native), here + '/data/a.txt', r'DATA\A.TXT', here[3:] + '/data/./a.txt'
print here[0] + here[2:4], set(open(path).read() for path in paths), __file__";
    assert_eq!(folders().script(BOTH, source).text(), "/:/ set(['one\\r\\n\\x1atwo']) app/main.py\n");
    folders().script(BOTH, r"open(r'data\..\secret.txt')").fails(1, "--allow-read");
}

#[test]
fn no_name_leads_to_a_device_or_a_stream() {
    for name in ["NUL", "con.txt", "COM1", "a.txt:hidden", "a.txt.", "a.txt ", "*"] {
        folders().script(BOTH, &format!("open('data/{name}', 'w')")).fails(1, "[Errno 22] Invalid argument");
    }
}

#[test]
fn an_import_needs_the_exact_case() {
    assert_eq!(folders().script("", "import string; print string.digits").text(), "0123456789\n");
}

#[test]
fn errors_have_the_numbers_of_linux() {
    let source = "import os
for attempt, path in (open, 'data'), (open, 'data/none'), (os.mkdir, 'data/a.txt'), (os.readlink, 'data/none'):
    try: attempt(path)
    except EnvironmentError as error: print error.errno,";
    assert_eq!(folders().script(BOTH, source).text(), "21 2 17 2\n");
}

#[test]
fn the_standard_streams_are_binary() {
    let scratch = Scratch::with(&[("main.py", b"import sys; sys.stdout.write(sys.stdin.read())")]);
    assert_eq!(scratch.pipe(b"a\r\n\x1a\xff\n", &["run", "main.py"]).out, b"a\r\n\x1a\xff\n");
}
