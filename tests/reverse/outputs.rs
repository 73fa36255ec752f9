//! No output costs the user a file, and none leaves a draft.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Scratch;

const SOURCE: &[u8] = b"x = 1\n";

/// Runs a script in which `$0` is pyasm.
fn shell(scratch: &Scratch, script: &str) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_pyasm")]).current_dir(scratch.path("")).output().unwrap()
}

fn drafts(scratch: &Scratch, folder: &str) -> usize {
    let entries = fs::read_dir(scratch.path(folder)).into_iter().flatten();
    entries.filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with(".pyasm")).count()
}

#[test]
fn a_log_behind_a_descriptor_keeps_its_lines() {
    for redirection in ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log", "log >>log"] {
        let scratch = Scratch::with(&[("a.py", SOURCE), ("log", b"earlier\n")]);
        assert!(shell(&scratch, &format!("\"$0\" dis a.py -o {redirection}")).status.success());
        let log = String::from_utf8(scratch.read("log")).unwrap();
        assert!(log.starts_with("earlier\n") && log.contains("STORE_NAME x"), "{redirection}: {log}");
    }
}

#[test]
fn no_file_that_was_read_is_replaced() {
    let scratch = Scratch::with(&[("a.py", SOURCE), ("map", b"BINARY_ADD 23\n")]);
    scratch.run(&["compile", "a.py"]).text();
    scratch.run(&["dis", "a.pyc", "--opcode-map", "map", "-o", "map"]).fails(1, "it is the input");
    fs::hard_link(scratch.path("a.py"), scratch.path("same")).unwrap();
    scratch.run(&["dis", "a.py", "-o", "same"]).fails(1, "it is the input");
    assert!(!shell(&scratch, "\"$0\" dis - -o a.py <a.py").status.success());
    assert_eq!((scratch.read("map"), scratch.read("a.py")), (b"BINARY_ADD 23\n".to_vec(), SOURCE.to_vec()));
}

#[test]
fn a_link_among_the_outputs_of_a_folder_harms_no_other_file() {
    let sources = ["in/a.py", "in/b.py", "in/c.py", "in/d.py", "in/sub/e.py", "out/notes.txt", "away/e.pyc"];
    let scratch = Scratch::with(&sources.map(|name| (name, SOURCE)));
    for (target, link) in [("../in/b.py", "a.pyc"), ("notes.txt", "b.pyc"), ("d.pyc", "c.pyc"), ("../away", "sub")] {
        symlink(target, scratch.path("out").join(link)).unwrap();
    }
    let ran = scratch.run(&["compile", "in", "-o", "out"]);
    assert_eq!(ran.err.matches("link to another kind of file").count(), 2, "{}", ran.err);
    assert!(ran.err.contains("leads out of the output folder"), "{}", ran.err);
    ran.fails(1, "another output of this command goes to the same file");
    assert!(sources.iter().all(|name| scratch.read(name) == SOURCE));
}

#[test]
fn a_link_beside_the_input_is_not_followed_to_other_files() {
    let scratch = Scratch::with(&[("a.py", SOURCE), ("notes.txt", b"notes")]);
    symlink("notes.txt", scratch.path("a.pyc")).unwrap();
    scratch.run(&["compile", "a.py"]).fails(1, "link to another kind of file");
    assert_eq!(scratch.read("notes.txt"), b"notes");
}

#[test]
fn a_named_link_stays_a_link() {
    let scratch = Scratch::with(&[("a.py", SOURCE)]);
    symlink("target", scratch.path("dangling")).unwrap();
    symlink("ring", scratch.path("ring")).unwrap();
    scratch.run(&["dis", "a.py", "-o", "dangling"]).text();
    scratch.run(&["dis", "a.py", "-o", "ring"]).fails(1, "cannot write");
    assert!(scratch.path("dangling").is_symlink() && scratch.path("ring").is_symlink());
    assert_eq!(scratch.read("target"), scratch.run(&["dis", "a.py"]).out);
}

#[test]
fn a_replaced_file_keeps_its_owner_and_permissions() {
    let scratch = Scratch::with(&[("a.py", SOURCE), ("owned", b"old")]);
    // Only root may give a file away. For others the test is about the permissions alone.
    _ = chown(scratch.path("owned"), Some(1234), Some(1234));
    fs::set_permissions(scratch.path("owned"), Permissions::from_mode(0o4750)).unwrap();
    let access = || fs::metadata(scratch.path("owned")).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access();
    scratch.run(&["dis", "a.py", "-o", "owned"]).text();
    assert_eq!(access(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_attributes() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    let scratch = Scratch::with(&[("a.py", SOURCE), ("noted", b"old")]);
    let is_supported = setxattr(scratch.path("noted"), "user.note", b"mine", XattrFlags::empty()).is_ok();
    scratch.run(&["dis", "a.py", "-o", "noted"]).text();
    let mut value = [0; 4];
    let is_kept = getxattr(scratch.path("noted"), "user.note", &mut value[..]).is_ok() && value == *b"mine";
    assert_eq!(is_kept, is_supported);
}

#[test]
fn the_limit_on_file_size_is_an_error_that_leaves_the_old_file() {
    let scratch = Scratch::with(&[("big.py", &SOURCE.repeat(9000)), ("old", b"old")]);
    let output = shell(&scratch, "ulimit -f 8; \"$0\" dis big.py -o old");
    assert_eq!((output.status.code(), drafts(&scratch, ""), scratch.read("old")), (Some(1), 0, b"old".to_vec()));
}

#[test]
fn a_signal_leaves_no_draft() {
    let text = format!("LOAD_CONST '{}'\nRETURN_VALUE\n", "x".repeat(20_000));
    let scratch = Scratch::with(&[("in/0.pyasm", text.as_bytes())]);
    for number in 1..1000 {
        fs::hard_link(scratch.path("in/0.pyasm"), scratch.path(&format!("in/{number}.pyasm"))).unwrap();
    }
    for (signal, folder) in [(Signal::INT, "int"), (Signal::TERM, "term"), (Signal::HUP, "hup")] {
        let mut child = scratch.command(&["asm", "in", "-o", folder]).spawn().unwrap();
        while drafts(&scratch, folder) == 0 {
            assert_eq!(child.try_wait().unwrap(), None, "no draft was ever seen");
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        let status = child.wait().unwrap();
        // A signal that this test was started to ignore is ignored by pyasm too.
        assert!(status.signal() == Some(signal.as_raw()) || status.success());
        assert_eq!(drafts(&scratch, folder), 0);
    }
}
