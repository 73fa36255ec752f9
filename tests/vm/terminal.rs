//! What a program can do to a terminal.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::Scratch;

/// What a terminal gets when a program makes each of these writes, to its two streams in turn.
fn received(writes: &[&str]) -> String {
    let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&controller).and_then(|()| unlockpt(&controller)).unwrap();
    let name = ptsname(&controller, Vec::new()).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).custom_flags(OpenptFlags::NOCTTY.bits() as i32).open(name).unwrap();
    let source = format!("import os\nfor n, text in enumerate(['{}']): os.write(1 + n % 2, text)", writes.join("', '"));
    let scratch = Scratch::with(&[("main.py", source.as_bytes())]);
    let ran = scratch.command(&["run", "main.py"]).stdout(terminal.try_clone().unwrap()).stderr(terminal).status();
    assert!(ran.unwrap().success());
    let mut shown = Vec::new();
    // The end of a terminal's output is an error.
    _ = File::from(controller).read_to_end(&mut shown);
    String::from_utf8_lossy(&shown).into_owned()
}

#[test]
fn colours_and_cursor_movement_pass() {
    let shown = received(&[r"\x1b[1;38;5;9mr\xc3\xa9d\x1b(B\x1b[m\x1b[2;3H\x1b[K\x1b[?25l\t\b\r"]);
    assert_eq!(shown, "\x1b[1;38;5;9mréd\x1b(B\x1b[m\x1b[2;3H\x1b[K\x1b[?25l\t\x08\r");
    assert_eq!(received(&[r"\x1b[3", "", r"1m\xc3", "", r"\xa9"]), "\x1b[31mé");
}

#[test]
fn other_sequences_are_shown_as_text() {
    let clipboard_title_queries_and_modes = [
        r"\x1b]52;c;aGk=",
        r"\x1b]0;title",
        r"\x1b[6n\x1b[21t\x05",
        r"\x1bPq\x1b[?1049h\x1b[3J\x1bc",
        r"\xc2\x9d52;\x9b6n",
    ];
    for sequence in clipboard_title_queries_and_modes {
        assert_eq!(received(&[sequence]), sequence);
    }
}

#[test]
fn two_streams_cannot_share_a_sequence() {
    assert_eq!(received(&[r"\x1b", "]52;c;", "!"]), r"]52;c;\x1b!");
    assert_eq!(received(&[r"\xc2", r"\x9d52"]), r"\x9d52");
}

#[test]
fn a_pipe_gets_every_byte() {
    assert_eq!(crate::script::script("", r"print '\x1b]52;c;aGk=\x07'").text(), "\x1b]52;c;aGk=\x07\n");
}
