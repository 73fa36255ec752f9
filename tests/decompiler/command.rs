//! `pyasm decompile`.

use crate::compiled;
use crate::support::{Scratch, pyc_of};
use crate::unproved::TANGLED;

#[test]
fn proved_source_goes_to_standard_output() {
    assert_eq!(Scratch::with(&[]).pipe(&compiled("print 'hello'"), &["decompile", "-"]).text(), "print 'hello'\n");
}

#[test]
fn a_folder_is_written_whole_and_what_is_not_proved_is_counted() {
    let scratch = Scratch::with(&[("in/a.pyc", &pyc_of(TANGLED)), ("in/deep/b.pyo", &compiled("b = 1"))]);
    let ran = scratch.run(&["decompile", "in", "-o", "out"]);
    assert!(ran.err.contains("a.pyc: tangled (line "), "{}", ran.err);
    ran.fails(1, "error: 1 of 4 code objects not proved, in 1 of 2 files\n");
    assert!(scratch.read("out/a.py").ends_with(b"return 42\n"));
    assert_eq!(scratch.read("out/deep/b.py"), b"b = 1\n");
}

#[test]
fn the_source_beside_a_file_is_not_overwritten() {
    let scratch =
        Scratch::with(&[("a.py", b"a = 1  # precious"), ("a.pyc", &compiled("a = 1")), ("b.pyc", &compiled("b = 1"))]);
    scratch.run(&["decompile", ".", "-o", "."]).fails(1, "a.pyc: its source lies beside it");
    assert_eq!((scratch.read("a.py"), scratch.read("b.py")), (b"a = 1  # precious".to_vec(), b"b = 1\n".to_vec()));
}

#[test]
fn another_version_is_sent_to_dis() {
    for version in ["2.2", "3.4"] {
        let pyc = pyc_of(format!(".python {version}\nLOAD_CONST None\nRETURN_VALUE\n"));
        let ran = Scratch::with(&[]).pipe(&pyc, &["decompile", "-"]);
        assert!(ran.out.is_empty() && ran.err.contains(version));
        ran.fails(1, "`pyasm dis`");
    }
}

#[cfg(feature = "vm")]
#[test]
fn running_the_source_fails_just_where_it_is_not_proved() {
    let scratch = Scratch::with(&[]);
    let source =
        [&scratch.pipe(&pyc_of(TANGLED), &["decompile", "-"]).out, &b"print plain()\ntangled(1, 2)\n"[..]].concat();
    let ran = scratch.pipe(&source, &["run", "-"]);
    assert_eq!(ran.out, b"42\n");
    ran.fails(1, "NotImplementedError: pyasm could not prove this code");
}
