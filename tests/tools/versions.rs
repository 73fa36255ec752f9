//! The versions from 1.0 to 3.5, and shuffled opcodes.

use pyasm::bytecode::{Opcodes, Pyc, PycError, Target, Version};

use crate::support::{Scratch, pyc_of, round_trip};

fn program(version: Version) -> Vec<u8> {
    pyc_of(format!(
        ".python {version}\n.code f(a)\nLOAD_GLOBAL g\nLOAD_ATTR x\nRETURN_VALUE\n.end
         LOAD_CONST @f\nLOAD_CONST (1.5, 'text', 5, 123456789012345678901234567890)\nCOMPARE_OP is
         JUMP_FORWARD end\nend: RETURN_VALUE"
    ))
}

#[test]
fn every_version_round_trips_and_is_recognised() {
    for &version in Version::ALL.iter().filter(|&&version| version < Version::V3_6) {
        let pyc = program(version);
        round_trip(&pyc);
        assert_eq!(Pyc::read(&pyc, &Target::default()).unwrap().version.magic(), version.magic());
        assert!(pyasm::verify(&pyc, &Target::default()).unwrap().is_empty());
    }
}

#[test]
fn instruction_sets_have_the_sizes_of_the_real_opmaps() {
    let size = |version| Opcodes::of(version).iter().count();
    assert_eq!([Version::V2_7, Version::PyPy2_7, Version::V3_4, Version::V3_5].map(size), [119, 123, 101, 114]);
}

#[test]
fn other_interpreters_are_refused_by_name() {
    for (magic, name) in
        [(3700u16, "Python 3.16"), (21290, "GraalPy"), (1011, "Jython"), (62135, "Dropbox's Python 2.5")]
    {
        let file = [&magic.to_le_bytes()[..], b"\r\n", &[0; 40]].concat();
        assert_eq!(Pyc::read(&file, &Target::default()), Err(PycError::Unsupported(name.into())));
    }
}

#[test]
fn a_version_can_be_named_for_data_without_a_header() {
    let raw = &program(Version::V3_5)[12..];
    let scratch = Scratch::with(&[("raw", raw)]);
    assert_eq!(pyc_of(scratch.run(&["dis", "raw", "--python", "3.5"]).text()), raw);
}

#[test]
fn only_2_7_runs() {
    Scratch::with(&[("new.pyc", &program(Version::V3_5))]).run(&["run", "new.pyc"]).fails(1, "3.5");
}

#[test]
fn an_opcode_map_works_in_both_directions() {
    let text = b"LOAD_CONST (7)\nLOAD_CONST (5)\nBINARY_ADD\nRETURN_VALUE";
    let scratch = Scratch::with(&[
        ("a.pyasm", text),
        ("map", b"\xef\xbb\xbf{\"BINARY_ADD\": 24,\r\n \"binary_subtract\": 23, \"LOAD_CONST\": 0xc8}"),
        ("twice", b"NOP 1\nPOP_TOP 1"),
    ]);
    scratch.run(&["asm", "a.pyasm", "--opcode-map", "map"]).text();
    let shown = scratch.run(&["hexdump", "--code", "a.pyc"]).text();
    assert_eq!(shown, "c8 00 00 c8 01 00 18 53\n");
    assert_eq!(scratch.run(&["run", "--opcode-map", "map", "a.pyc"]).text(), "12\n");
    assert_eq!(pyc_of(scratch.run(&["dis", "a.pyc", "--opcode-map", "map"]).text()), pyc_of(text));
    scratch.run(&["dis", "a.pyc", "--opcode-map", "twice"]).fails(1, "twice: line 2");
}
