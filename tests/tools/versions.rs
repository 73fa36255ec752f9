//! Telling versions apart, the oldest ones, and shuffled opcodes.

use pyasm::bytecode::{Opcodes, Pyc, PycError, Target, Version, marshal};
use pyasm::disassembler::Format;

use crate::seeded::sample;
use crate::support::{Scratch, errors_of, pyc_of, real_files, round_trip};

fn program(version: Version) -> Vec<u8> {
    pyc_of(format!(
        ".python {version}\n.code f(a)\nLOAD_GLOBAL g\nLOAD_ATTR x\nRETURN_VALUE\n.end
         LOAD_CONST @f\nLOAD_CONST (1.5, 'text', 5, 123456789012345678901234567890)\nCOMPARE_OP ==
         JUMP_FORWARD end\nend: RETURN_VALUE"
    ))
}

#[test]
fn every_version_round_trips_and_is_recognised() {
    for &version in Version::ALL {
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
fn data_without_a_header_is_recognised() {
    for (name, bytes) in real_files() {
        let whole = Pyc::read(&bytes, &Target::default()).unwrap();
        let raw = &bytes[whole.header.len()..];
        assert_eq!(Pyc::read(raw, &Target::default()).unwrap().version, whole.version, "{name}");
    }
}

#[test]
fn a_wrong_version_is_noticed() {
    let file = sample("fixtures/versions/cpython312.pyc");
    let asking = |version| Target { version: Some(version), opcode_map: None };
    for bytes in [&file[..], &file[16..]] {
        assert_eq!(
            Pyc::read(bytes, &asking(Version::V2_7)),
            Err(PycError::WrongVersion { asked: Version::V2_7, found: Version::V3_12 })
        );
    }
    assert!(Pyc::read(&file, &asking(Version::V3_13)).is_err());
    assert_eq!(Pyc::likelier_version(&file[16..], &asking(Version::V3_13)), Some(Version::V3_12));
    assert_eq!(Pyc::likelier_version(&file[16..], &asking(Version::V3_12)), None);
}

#[test]
fn the_magic_numbers_of_pypy_3_name_their_versions() {
    let versions =
        [48, 112, 160, 192, 224, 240, 256, 320, 336, 384, 416].map(|magic| Version::from_magic(magic).unwrap().name());
    assert_eq!(versions.join(" ").replace("pypy", ""), "3.2 3.5 3.6 3.6 3.7 3.7 3.8 3.9 3.9 3.10 3.11");
}

#[test]
fn files_of_the_oldest_interpreters_verify_and_need_no_raw_tables() {
    for name in ["cpython10", "cpython12", "cpython14", "cpython15", "cpython20"] {
        let file = sample(&format!("fixtures/versions/oldest/{name}.pyc"));
        assert!(pyasm::verify(&file, &Target::default()).unwrap().is_empty(), "{name}");
        let text = round_trip(&file);
        assert!(text.contains("<lambda>") && !text.contains(".line_table") && !text.contains(".byte"), "{name}");
    }
}

#[test]
fn before_1_5_an_instruction_sets_the_line() {
    let file = pyc_of(".python 1.4\n.line 7\nLOAD_CONST None\nRETURN_VALUE");
    assert!(
        pyasm::disassemble(&file, &Target::default(), Format::Listing)
            .unwrap()
            .starts_with("  7           0 SET_LINENO")
    );
}

#[test]
fn int64_is_read_in_every_version_from_1_5() {
    let data = b"I\x05\0\0\0\0\0\0\0";
    let reads = [Version::V1_4, Version::V3_3, Version::V3_4, Version::V3_5, Version::V3_6]
        .map(|version| marshal::read(data, version).is_ok());
    assert_eq!(reads, [false, true, true, true, true]);
    assert!(errors_of(".python 1.4\n.marshal int64: 5").contains("no marshal type `int64`"));
}

#[test]
fn verify_finds_what_an_interpreter_has_dropped() {
    let faulty_in = |versions: &[&'static str], lines: &str| -> Vec<&str> {
        let file =
            |version: &str| pyc_of(format!(".python {version}\nLOAD_CONST (5)\nLOAD_CONST (5)\n{lines}\nRETURN_VALUE"));
        let is_faulty = |version: &&str| {
            let findings = pyasm::verify(&file(version), &Target::default()).unwrap();
            findings.iter().flat_map(|code| &code.findings).any(|finding| finding.problem.is_fault())
        };
        versions.iter().copied().filter(is_faulty).collect()
    };
    assert_eq!(faulty_in(&["2.7", "3.4", "3.5", "3.6"], ".marshal int64: 5"), ["3.4", "3.5"]);
    assert_eq!(faulty_in(&["1.2", "1.3", "1.4"], "UNARY_CALL"), ["1.3", "1.4"]);
    assert_eq!(faulty_in(&["1.2", "1.3", "1.4"], "ACCESS_MODE x"), ["1.4"]);
}

#[test]
fn an_opcode_that_a_map_lacks_is_shown_by_number() {
    let file = pyc_of("LOAD_NAME a\nLOAD_ATTR b\nUNARY_NOT\nRETURN_VALUE");
    let target = Target { version: None, opcode_map: Some("LOAD_ATTR ?".parse().unwrap()) };
    let text = pyasm::disassemble(&file, &target, Format::Pyasm).unwrap();
    assert!(text.contains("# unknown opcode 106, argument 1\n    UNARY_NOT\n"), "{text}");
    assert_eq!(pyasm::assemble(text, "t.pyasm", &target).unwrap().bytes, file);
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
        ("unknown", b"NOP 1\nFOO 24"),
    ]);
    scratch.run(&["asm", "a.pyasm", "--opcode-map", "map"]).text();
    let shown = scratch.run(&["hexdump", "--code", "a.pyc"]).text();
    assert_eq!(shown, "c8 00 00 c8 01 00 18 53\n");
    assert_eq!(scratch.run(&["run", "--opcode-map", "map", "a.pyc"]).text(), "12\n");
    assert_eq!(pyc_of(scratch.run(&["dis", "a.pyc", "--opcode-map", "map"]).text()), pyc_of(text));
    scratch.run(&["dis", "a.pyc", "--opcode-map", "twice"]).fails(1, "twice: line 2");
    scratch.run(&["asm", "a.pyasm", "--opcode-map", "unknown"]).fails(1, "unknown: line 2");
}
