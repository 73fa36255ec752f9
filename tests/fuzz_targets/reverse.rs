//! What must hold for any container, and for the analysis of any module. The fuzzer and the seeded tests call these.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use pyasm::analysis::{clean, diff, grep};
use pyasm::archive::{self, Archive, Error};
use pyasm::bytecode::flow::Flow;
use pyasm::bytecode::{Opcodes, Pyc, Target};

/// A container is refused, or has members whose names are safe. A change is refused, or touches one member alone.
pub fn container(file: &[u8]) {
    let archive = match Archive::open(file.to_vec()) {
        Ok(archive) => archive,
        Err(error) => return assert_eq!(archive::is_container(file), error != Error::NotAContainer),
    };
    let names: Vec<&str> = archive.members().iter().map(|member| member.name()).collect();
    assert!(names.is_sorted_by(|one, next| one < next), "a name is repeated in {names:?}");
    for name in &names {
        assert!(Path::new(name).components().all(|part| matches!(part, Component::Normal(_))), "{name:?} is not safe");
    }
    for &changed in names.iter().take(4) {
        let Ok(old) = archive.read(changed) else { continue };
        let new = [&old[..], b"and some more"].concat();
        let Ok(bytes) = archive.with_members(&BTreeMap::from([(changed.to_owned(), new.clone())])) else { continue };
        let rewritten = Archive::open(bytes).expect("a changed container opens");
        assert_eq!(rewritten.read(changed).as_ref(), Ok(&new));
        for &name in names.iter().filter(|&&name| name != changed) {
            assert!(archive.read(name).is_err() || archive.read(name) == rewritten.read(name), "{name} changed");
        }
    }
}

/// A module equals itself, can be searched, and gets no new fault from cleaning.
pub fn analysis(file: &[u8]) {
    let Ok(pyc) = Pyc::read(file, &Target::default()) else { return };
    let opcodes = Opcodes::of(pyc.version);
    assert_eq!(diff::diff((&pyc.code, opcodes), (&pyc.code, opcodes)), []);
    grep::Pattern::new("[a1]", grep::Options::default()).unwrap().search(&pyc.code, opcodes);

    let cleaned = clean::clean(&pyc.code, opcodes).code;
    for code in cleaned.walk().filter(|code| Flow::of(code, opcodes).faults().next().is_some()) {
        assert!(pyc.code.walk().any(|old| old.bytecode == code.bytecode), "cleaning made faulty code");
    }
    diff::diff((&pyc.code, opcodes), (&cleaned, opcodes));
}
