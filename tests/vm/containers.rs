//! Running and importing from containers.

use std::collections::BTreeMap;

use pyasm::archive::Archive;

use crate::support::{Scratch, pyc_of};

/// A zip file's end record, with nothing ahead of it.
const EMPTY_ZIP: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let members: BTreeMap<_, _> = members.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
    Archive::open(EMPTY_ZIP.to_vec()).unwrap().with_members(&members).unwrap()
}

fn library() -> Vec<u8> {
    let compiled = pyc_of("LOAD_CONST (42)\nSTORE_NAME answer\nLOAD_CONST None\nRETURN_VALUE");
    zip(&[
        ("__main__.py", b"import game.keys, sys; print __name__, __file__, sys.argv, game.keys.answer"),
        ("game/__init__.py", b""),
        ("game/keys.pyc", &compiled),
        ("game/tool.py", b"import keys, game\r\nprint keys.answer\r\n1 / 0"),
        ("game/level.txt", b"private"),
        ("stale.py", b"answer = 'source'"),
        ("stale.pyc", &compiled),
    ])
}

#[test]
fn a_zip_file_or_a_folder_runs_its_main_module() {
    let scratch = Scratch::with(&[("app.egg", &library()), ("folder/__main__.py", b"print 12"), ("no.zip", EMPTY_ZIP)]);
    assert_eq!(scratch.run(&["run", "app.egg", "x"]).text(), "__main__ app.egg/__main__.py ['app.egg', 'x'] 42\n");
    assert_eq!(scratch.run(&["run", "folder"]).text(), "12\n");
    scratch.run(&["run", "no.zip"]).fails(1, "name a member as FILE/MEMBER");
}

#[test]
fn a_member_runs_beside_the_others() {
    let scratch = Scratch::with(&[("app.zip", &library())]);
    assert_eq!(scratch.run(&["run", "--call", "answer", "app.zip/game/keys.pyc"]).text(), "42\n");
    let ran = scratch.run(&["run", "app.zip/game/tool.py"]);
    assert_eq!(ran.out, b"42\n");
    ran.fails(1, "line 3, in <module>\n    1 / 0\n");
}

#[test]
fn a_container_on_the_path_is_imported_from_as_by_zipimport() {
    let scratch = Scratch::with(&[("lib.zip", &library()), ("notes.txt", b"text")]);
    let source = "import game.keys, stale
loader = game.keys.__loader__
print game.keys.__file__.split('/')[-3:], type(loader), loader.prefix, stale.answer
print game.__loader__.is_package('game'), loader.get_source('game.keys'), loader.get_data('game/level.txt')";
    let expected = "['lib.zip', 'game', 'keys.pyc'] <type 'zipimport.zipimporter'> game/ source\nTrue None private\n";
    assert_eq!(scratch.script("--path lib.zip", source).text(), expected);
    assert_eq!(scratch.script("--path lib.zip/game", "import keys; print keys.answer").text(), "42\n");
    scratch.script("--path notes.txt", "").fails(1, "neither a folder nor a container");
}

#[test]
fn the_right_to_import_shows_only_a_containers_code() {
    let scratch = Scratch::with(&[("app/lib.zip", &library()), ("other/lib.zip", &library())]);
    let importing =
        |path| format!("import sys; sys.path.append('{path}'); import game.keys; loader = game.__loader__\n");
    let listing = importing("app/lib.zip") + "print game.keys.answer, 'game/level.txt' in loader._files";
    assert_eq!(scratch.script("", &listing).text(), "42 False\n");
    let reading = importing("app/lib.zip") + "print loader.get_data('game/level.txt')";
    scratch.script("", &reading).fails(1, "refused to read app/lib.zip/game/level.txt (--allow-read)");
    assert_eq!(scratch.script("--allow-read app", &reading).text(), "private\n");
    scratch.script("", &importing("other/lib.zip")).fails(1, "refused to import from other/lib.zip (--path)");
    let moving = "import os; os.rename('other/lib.zip', 'app/mine.zip')";
    scratch.script("--allow-write .", moving).fails(1, "grant the folder with --allow-read");
}

#[test]
fn a_damaged_member_is_named() {
    let mut damaged = zip(&[("m.py", b"print 12")]);
    // The first byte of its data, after a header of 30 bytes and its name.
    damaged[30 + "m.py".len()] ^= 0xff;
    Scratch::with(&[("lib.zip", &damaged)]).script("--path lib.zip", "import m").fails(1, "lib.zip/m.py is damaged");
}
