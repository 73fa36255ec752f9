//! Containers as folders.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path};

use proptest::prelude::*;
use pyasm::archive::{Archive, Error};

use crate::seeded::{check, damaged, sample};
use crate::support::Scratch;
use crate::{compiled, targets, with_containers};

const ALL: [&str; 7] = [
    "plain.zip",
    "zip64.zip",
    "streamed.zip",
    "encrypted.zip",
    "pyinstaller27.elf",
    "pyinstaller313.exe",
    "py2exe27.exe",
];

fn fixture(name: &str) -> Vec<u8> {
    sample(&format!("fixtures/containers/{name}"))
}

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let empty = Archive::open([&b"PK\x05\x06"[..], &[0; 18]].concat()).unwrap();
    empty.with_members(&members.iter().map(|&(name, content)| (name.to_owned(), content.to_vec())).collect()).unwrap()
}

fn replaced(mut bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    while let Some(start) = bytes.windows(old.len()).position(|window| window == old.as_bytes()) {
        bytes[start..start + old.len()].copy_from_slice(new.as_bytes());
    }
    bytes
}

fn number_at(bytes: &[u8], offset: usize, width: usize) -> usize {
    bytes[offset..offset + width].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn lengthen_message(scratch: &Scratch, member: &str) {
    let text = scratch.run(&["dis", member]).text().replace("Wrong code.", "No, that is not the code at all.");
    scratch.pipe(text.as_bytes(), &["asm", "-", "-o", member]).text();
}

#[test]
fn list_gives_version_size_and_name() {
    let scratch = with_containers(&ALL);
    let words = |name| scratch.run(&["list", name]).text().split_whitespace().collect::<Vec<_>>().join(" ");
    for zip in ["plain.zip", "zip64.zip", "streamed.zip"] {
        assert_eq!(words(zip), "2.7 209 __main__.pyc 2.7 305 lock.pyc");
    }
    assert_eq!(words("py2exe27.exe"), "2.7 209 __main__.pyc (script) 2.7 305 lock.pyc (script)");
    assert_eq!(words("pyinstaller313.exe"), "3.13 323 game/lock.pyc 3.13 288 vault.pyc (script)");
    assert_eq!(words("pyinstaller27.elf/game"), "2.7 305 lock.pyc");
    assert!(words("pyinstaller27.elf").starts_with(&format!("2.7 209 base_library.zip{MAIN_SEPARATOR}__main__.pyc")));
}

#[test]
fn list_knows_a_module_whatever_the_case_of_its_extension() {
    let scratch = Scratch::with(&[("a.zip", &zip_of(&[("A.PYC", &compiled("x = 1"))]))]);
    assert!(scratch.run(&["list", "a.zip"]).text().starts_with("2.7 "));
}

#[test]
fn a_member_is_replaced_and_no_other_changes() {
    let members =
        ["plain.zip/lock.pyc", "zip64.zip/lock.pyc", "streamed.zip/lock.pyc", "pyinstaller313.exe/game/lock.pyc"];
    let in_program =
        ["game/lock.pyc", "early.pyc", "base_library.zip/lock.pyc"].map(|name| format!("pyinstaller27.elf/{name}"));
    for member in members.into_iter().chain(in_program.iter().map(String::as_str)) {
        let container = member.split('/').next().unwrap();
        let scratch = Scratch::with(&[(container, &fixture(container)), ("old", &fixture(container))]);
        lengthen_message(&scratch, member);
        let changes = String::from_utf8(scratch.run(&["diff", "old", container]).out).unwrap();
        let changed: Vec<_> = changes.lines().filter_map(|line| line.strip_prefix("+++ ")).map(Path::new).collect();
        assert_eq!(changed, [Path::new(member)]);
        assert!(changes.contains("not the code"), "{changes}");
    }
}

#[test]
fn a_linux_programs_section_grows_with_its_package() {
    let scratch = with_containers(&["pyinstaller27.elf"]);
    lengthen_message(&scratch, "pyinstaller27.elf/game/lock.pyc");
    let elf = scratch.read("pyinstaller27.elf");
    let table = number_at(&elf, 40, 8);
    let count = number_at(&elf, 60, 2);
    assert_eq!((table % 8, table + 64 * count), (0, elf.len()));
    let section = |index: usize| {
        &elf[number_at(&elf, table + 64 * index + 24, 8)..][..number_at(&elf, table + 64 * index + 32, 8)]
    };
    let (package, names) = (section(count - 2), section(count - 1));
    assert!(package[package.len() - 88..].starts_with(b"MEI") && names.ends_with(b"pydata\0"));
}

#[test]
fn a_whole_container_comes_back_byte_for_byte() {
    for name in ["streamed.zip", "pyinstaller27.elf", "pyinstaller313.exe"] {
        let scratch = with_containers(&[name]);
        scratch.run(&["dis", name, "-o", "text"]).text();
        scratch.run(&["asm", "text", "-o", name]).text();
        assert!(scratch.read(name) == fixture(name));
    }
}

#[test]
fn a_zip_file_takes_new_members_and_keeps_what_is_around_it() {
    let file = [&b"#!/usr/bin/env python\n"[..], &fixture("zip64.zip")].concat();
    let scratch = Scratch::with(&[("game.mod", &file), ("a.py", b"x = 1")]);
    scratch.run(&["compile", "a.py", "-o", "game.mod/new/a.pyc"]).text();
    assert_eq!(scratch.run(&["verify", "game.mod"]).text(), "3 of 3 files ok\n");
    assert!(scratch.read("game.mod").starts_with(&file[..500]));
}

#[test]
fn what_cannot_be_written_leaves_the_container_whole() {
    let scratch = with_containers(&ALL);
    let write = |member| scratch.pipe(b"x = 1", &["compile", "-", "-o", member]);
    write("pyinstaller313.exe/vault.pyc").fails(1, "needs a .pyc file of Python 3.13");
    write("pyinstaller27.elf/new.pyc").fails(1, "none can be added");
    write("py2exe27.exe/lock.pyc").fails(1, "can be read, but not replaced");
    write("encrypted.zip/lock.pyc").fails(1, "encrypted");
    // Windows works `..` out from the text, so that this path passes through no container.
    #[cfg(unix)]
    write("plain.zip/../../a.pyc").fails(1, "cannot have this name");
    scratch.run(&["clean", "plain.zip", "-o", "plain.zip"]).fails(1, "it is the input");
    assert!(ALL.iter().all(|name| scratch.read(name) == fixture(name)));
}

#[test]
fn writers_at_the_same_time_lose_no_member() {
    let scratch = Scratch::with(&[("a.zip", &zip_of(&[])), ("a.py", b"x = 1")]);
    let start = |number| scratch.command(&["compile", "a.py", "-o", &format!("a.zip/{number}.pyc")]).spawn().unwrap();
    for mut writer in (0..8).map(start).collect::<Vec<_>>() {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(scratch.run(&["verify", "a.zip"]).text(), "8 of 8 files ok\n");
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    let module = compiled("x = 1");
    let zip = zip_of(
        &["AA/a.pyc", "Bb.pyc", "CCCc.pyc", "DDd.pyc", "same1.pyc", "same2.pyc"].map(|name| (name, &module[..])),
    );
    let disguises = [("AA/", "../"), ("Bb.", "/b."), ("CCCc", "..\\c"), ("DDd", "C:\x1b"), ("same2", "same1")];
    let zip = disguises.into_iter().fold(zip, |zip, (old, new)| replaced(zip, old, new));
    let archive = Archive::open(zip.clone()).unwrap();
    let names: Vec<_> = archive.members().iter().map(|member| member.name()).collect();
    assert_eq!(names, ["%2E%2E/a.pyc", "%2E%2E/c.pyc", "C%3A%1B.pyc", "b.pyc", "same1.pyc", "same1~2.pyc"]);

    let scratch = Scratch::with(&[("a.zip", &zip)]);
    scratch.run(&["dis", "a.zip", "-o", "out"]).text();
    assert!(names.iter().all(|name| scratch.path("out").join(name).with_extension("pyasm").is_file()));
}

#[test]
fn a_member_that_inflates_past_the_limit_is_refused() {
    let zip = zip_of(&[("bomb.pyc", &vec![0; 20 << 20])]);
    assert!(matches!(Archive::open(zip.clone()).unwrap().read("bomb.pyc"), Err(Error::TooLarge(_))));
    // The same with a size that lies.
    let zip = replaced(zip, "\0\0\x40\x01", "\x01\0\0\0");
    let message = format!("a.zip{MAIN_SEPARATOR}bomb.pyc: the member inflates past");
    Scratch::with(&[("a.zip", &zip)]).run(&["verify", "a.zip"]).fails(1, &message);
}

#[test]
fn containers_nest_up_to_the_limit() {
    let nest =
        |depth| (0..depth).fold(zip_of(&[("a.pyc", &compiled("x = 1"))]), |inner, _| zip_of(&[("in.zip", &inner)]));
    let limit = pyasm::limits::MAX_CONTAINER_DEPTH;
    let scratch = Scratch::with(&[("deep.zip", &nest(limit)), ("deeper.zip", &nest(limit + 1))]);
    assert!(scratch.run(&["verify", "deep.zip"]).text().ends_with("a.pyc: ok\n"));
    scratch.run(&["verify", "deeper.zip"]).fails(1, "more containers than the limit");
}

#[test]
fn what_cannot_be_opened_is_named() {
    let encrypted = format!("a.zip{MAIN_SEPARATOR}lock.pyc: the member is encrypted with a password");
    let files: [(&str, &[u8], &str); 5] = [
        ("a.zip", &fixture("encrypted.zip"), &encrypted),
        ("cut.zip", &fixture("plain.zip")[..400], "this is a damaged zip file: offset 400"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c\0\x04", "this is a 7-Zip archive"),
        ("a.exe", &fixture("pyinstaller313.exe")[..2600], "this is a Windows program or library with no archive"),
        ("a.mod", &replaced(fixture("plain.zip"), "PK\x01\x02", "PK\x01\x03"), "this is a damaged zip file"),
    ];
    for (name, bytes, message) in files {
        Scratch::with(&[(name, bytes)]).run(&["verify", name]).fails(1, message);
    }
    let scratch = with_containers(&["plain.zip"]);
    scratch.run(&["hexdump", "plain.zip"]).fails(1, "this is a zip file; name a member");
    scratch.run(&["dis", "plain.zip/missing.pyc"]).fails(1, "no such member");
}

#[test]
fn a_module_with_a_zip_file_in_it_is_a_module() {
    let escaped: String = fixture("plain.zip").iter().map(|byte| format!("\\x{byte:02x}")).collect();
    let module = compiled(&format!("payload = '{escaped}'"));
    assert!(!pyasm::archive::is_container(&module) && !pyasm::archive::is_container(&module[8..]));
}

#[test]
fn a_change_that_changes_nothing_keeps_every_byte() {
    let archive = Archive::open(fixture("py2exe27.exe")).unwrap();
    let same = BTreeMap::from([("lock.pyc".to_owned(), archive.read("lock.pyc").unwrap())]);
    assert!(archive.with_members(&same).unwrap() == archive.bytes());
}

#[test]
fn damaged_containers_hold_their_properties() {
    let inputs = proptest::sample::select(&ALL[..]).prop_flat_map(|name| damaged(fixture(name)));
    check(2000, inputs, |file| targets::container(&file));
}

#[test]
fn a_member_that_shares_its_bytes_with_the_section_table_is_not_replaced_wrongly() {
    targets::container(&fixture("section_table_in_member.elf"));
}

#[test]
fn a_change_that_would_alter_how_another_member_unpacks_is_refused() {
    targets::container(&fixture("overlapping_members.elf"));
}
