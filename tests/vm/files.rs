//! Files and the locale, where the result depends on the process. Each expected output is CPython's.

use crate::script::script;
use crate::support::Scratch;

const BOTH: &str = "--allow-read . --allow-write .";

#[test]
fn streams_in_a_cycle_are_closed_from_the_outside_in() {
    let source = "import gc, io, weakref
class Framed(io.BufferedIOBase):
    def __init__(self, below): self.below, self.me = below, self
    def close(self):
        self.below.write('end'); self.below.close()
plain = io.open('plain', 'w'); plain.write(u'abc'); plain.me = plain
watched = weakref.ref(plain)
Framed(io.open('framed', 'wb'))
del plain
gc.collect()
print open('plain').read(), open('framed').read(), gc.garbage, watched()";
    assert_eq!(script(BOTH, source).text(), "abc end [] None\n");
}

#[cfg(unix)]
#[test]
fn the_programs_mask_replaces_that_of_the_process() {
    let source = "import os
def mode(path): return oct(os.stat(path).st_mode & 0777)
open('first', 'w').close()
print mode('first') == oct(0666 & ~os.umask(0))
open('shared', 'w').close(); os.mkdir('folder'); os.chmod('first', 0600); open('first', 'w').close()
print mode('shared'), mode('folder'), mode('first'), os.umask(077)
open('private', 'w').close()
print mode('private')";
    assert_eq!(script(BOTH, source).text(), "True\n0666 0777 0600 0\n0600\n");
}

#[test]
fn the_users_locale_is_utf_8() {
    let source = "from _locale import *
print nl_langinfo(CODESET), setlocale(LC_CTYPE, ''), nl_langinfo(CODESET), setlocale(LC_TIME)
mixed = setlocale(LC_ALL)
print setlocale(LC_ALL, 'C'), setlocale(LC_ALL, mixed) == mixed, setlocale(LC_CTYPE)";
    assert_eq!(script("", source).text(), "ANSI_X3.4-1968 C.UTF-8 UTF-8 C\nC True C.UTF-8\n");
}

/// CPython would read the file, which is the difference that the sandbox is for.
#[test]
fn a_programs_time_zone_names_no_file() {
    let zone = [&b"TZif"[..], &[0; 32], &[0, 0, 0, 1, 0, 0, 0, 4], &[0, 0, 14, 16, 0, 0], b"OWN\0"].concat();
    let scratch = Scratch::with(&[("zone", &zone), ("main.py", b"import time; print time.tzname[0]")]);
    let output = scratch.command(&["run", "main.py"]).env("TZ", scratch.path("zone")).output().unwrap();
    assert_eq!(output.stdout, b"OWN\n");
    let source = "import os, time; os.environ['TZ'] = os.path.abspath('zone'); time.tzset(); print time.timezone";
    assert_eq!(scratch.script("", source).text(), "0\n");
}
