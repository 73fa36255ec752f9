//! Odd, rewrapped and faulty files, put together byte by byte without the crate's own writer.

use pyasm::bytecode::{Object, Target};
use pyasm::disassembler::{Format, hexdump};

use crate::support::{Scratch, pyc_of, read, round_trip, string, text_of};

const HEADER: &[u8] = b"\x03\xf3\r\n\0\0\0\0";
/// `LOAD_CONST 0`, `RETURN_VALUE`
const RETURN: &[u8] = b"d\0\0S";

fn sized(type_code: u8, length: usize, content: &[u8]) -> Vec<u8> {
    [&[type_code][..], &(length as u32).to_le_bytes(), content].concat()
}

fn text(bytes: &[u8]) -> Vec<u8> {
    sized(b's', bytes.len(), bytes)
}

fn tuple(items: &[Vec<u8>]) -> Vec<u8> {
    sized(b'(', items.len(), &items.concat())
}

/// A 2.7 code object. Tables and names are marshal data.
#[derive(Clone)]
struct Raw {
    counts: [i32; 4],
    bytecode: Vec<u8>,
    consts: Vec<Vec<u8>>,
    names: Vec<Vec<u8>>,
    locals: Vec<Vec<u8>>,
    name: Vec<u8>,
    line_table: Vec<u8>,
}

impl Raw {
    fn running(bytecode: &[&[u8]]) -> Self {
        let consts = vec![b"N".to_vec(), text(b"yes")];
        let names = vec![text(b"x")];
        let (bytecode, name) = (bytecode.concat(), text(b"odd"));
        Self { counts: [0, 0, 8, 0x40], bytecode, consts, names, locals: Vec::new(), name, line_table: Vec::new() }
    }

    fn plain() -> Self {
        Self::running(&[RETURN])
    }

    fn holding(consts: &[&[u8]]) -> Self {
        Self { consts: consts.iter().map(|constant| constant.to_vec()).collect(), ..Self::plain() }
    }

    fn marshal(&self) -> Vec<u8> {
        let counts = self.counts.map(i32::to_le_bytes).concat();
        let tables = [&self.consts[..], &self.names, &self.locals, &[], &[]].map(tuple).concat();
        let names = self.name.repeat(2);
        let lines = text(&self.line_table);
        [&b"c"[..], &counts, &text(&self.bytecode), &tables, &names, b"\x01\0\0\0", &lines].concat()
    }

    fn pyc(&self) -> Vec<u8> {
        [HEADER, &self.marshal()].concat()
    }
}

/// Sound files, each with something that its text must show.
fn sound() -> Vec<(Raw, &'static str)> {
    let twins = Raw::plain().marshal();
    let hostile = text(b"\"\\\n\x1b[2J\xff\xc2\x9b'<&");
    vec![
        (Raw::running(&[b"n\x02\0\xfe\xff", RETURN]), ".byte 0xfe, 0xff"),
        (Raw::running(&[b"d\0\0s\x0a\0", RETURN, b"\xff"]), ".byte 0xff"),
        (Raw::running(&[b"q\x04\0e", RETURN]), ".byte 0x65"),
        (Raw::running(&[b"e\0\0s\x07\0x\x09\x09", RETURN]), "POP_JUMP_IF_TRUE L6+1"),
        (Raw::running(&[RETURN, b"d\x01"]), ".byte 0x64, 0x01"),
        (Raw::running(&[RETURN, RETURN]), "RETURN_VALUE  # never runs"),
        (Raw::running(&[b"\x91\0\0", RETURN]), "EXTENDED_ARG 0"),
        (Raw::running(&[b"\x91\x07\0\x91\0\0", RETURN]), "EXTENDED_ARG 7"),
        (Raw::running(&[b"\x91\0\0\x09\xaa\xbb", RETURN]), ".byte 0x91"),
        (Raw::running(&[b"q\x07\0", RETURN, b"\x91\xff\xffn\xf6\xff"]), "JUMP_FORWARD L3"),
        (Raw::running(&[b"\x91\x01\0q\x01\0", &[9; 0xfffb], RETURN]), "EXTENDED_ARG 1"),
        (Raw::running(&[b"e\0\0\x04s\0\0S"]), "POP_JUMP_IF_TRUE L0"),
        (Raw { line_table: b"\x01\x05\x09".to_vec(), ..Raw::plain() }, ".line_table"),
        (Raw { counts: [0, 0, 0, 0x40], ..Raw::plain() }, ".stack exactly 0"),
        (Raw { counts: [3, -1, 1, -1], ..Raw::plain() }, ".arg_count 3"),
        (Raw { counts: [2, 2, 1, 0x43], locals: vec![text(b"a"); 2], ..Raw::plain() }, ".locals a, 1: a"),
        (Raw { counts: [0, 1, 1, 0x43], ..Raw::running(&[b"|\0\0S"]) }, "LOAD_FAST 0"),
        (
            Raw {
                names: vec![hostile.clone()],
                consts: vec![hostile.clone()],
                name: hostile,
                ..Raw::running(&[b"e\0\0", RETURN])
            },
            r"\x1b[2J",
        ),
        (Raw { consts: vec![b"N".to_vec(); 2], ..Raw::running(&[b"d\x01\0S"]) }, "LOAD_CONST 1 (None)"),
        (Raw::holding(&[b"I\x01\0\0\0\0\0\0\0", b"l\x01\0\0\0\x01\0"]), ".marshal int64: 1"),
        (Raw::holding(&[b"f\x061.5000"]), "digits '1.5000'"),
        (Raw::holding(&[b"g\x01\0\0\0\0\0\xf0\x7f"]), "nan(0x7ff0000000000001)"),
        (Raw::holding(&[b"t\x02\0\0\0a ", b"t\x02\0\0\0a ", b"R\x01\0\0\0"]), ".marshal copy 2"),
        (Raw::holding(&[b"u\x06\0\0\0\xed\xa0\xbd\xed\xb8\x80"]), r"u'\ud83d\ude00'"),
        (Raw::holding(&[b"{NS0", b"<\x02\0\0\0TT", b"[\x01\0\0\0."]), "{None: StopIteration}"),
        (Raw::holding(&[&twins, &twins, &tuple(std::slice::from_ref(&twins))]), "(@odd_3,)"),
    ]
}

fn faulty() -> Vec<(Raw, usize, &'static str)> {
    let after_nop = |bytecode: &[u8], cause| (Raw::running(&[b"\x09", bytecode]), 1, cause);
    vec![
        after_nop(b"\x01d\0\0S", "stack underflow"),
        after_nop(b"d\x02\0S", "out of range"),
        after_nop(b"|\0\0S", "out of range"),
        after_nop(b"\x88\0\0S", "out of range"),
        after_nop(b"q\x04\0", "leaves the code"),
        after_nop(b"y\x63\0d\0\0S", "leaves the code"),
        after_nop(b"\x09", "runs off the end"),
        after_nop(b"d\0", "middle of an instruction"),
        after_nop(b"\xee", "unknown opcode 238"),
        after_nop(b"Wd\0\0S", "block underflow"),
        after_nop(b"P", "block underflow"),
        after_nop(b"x\0\0q\x01\0", "blocks are open"),
        after_nop(b"d\0\0q\x01\0", "unbounded stack growth"),
        (Raw::running(&[b"d\0\0\x04\x01q\x04\0"]), 4, "stack underflow"),
        (Raw::running(&[b"e\0\0s\x09\0d\0\0S"]), 9, "stack underflow"),
        (Raw::running(&[]), 0, "runs off the end"),
    ]
}

fn faults_of(pyc: &[u8]) -> Vec<(usize, String)> {
    let findings = pyasm::verify(pyc, &Target::default()).unwrap().into_iter().flat_map(|code| code.findings);
    findings.filter(|found| found.problem.is_fault()).map(|found| (found.offset, found.problem.to_string())).collect()
}

#[test]
fn odd_files_round_trip_and_verify() {
    for (raw, shown) in sound() {
        let text = round_trip(&raw.pyc());
        assert!(text.contains(shown), "no `{shown}` in:\n{text:.2000}");
        assert_eq!(faults_of(&raw.pyc()), [], "{shown}");
    }
}

#[test]
fn faulty_files_round_trip_and_their_fault_is_named() {
    for (raw, offset, cause) in faulty() {
        let text = round_trip(&raw.pyc());
        assert!(text.contains(".faulty") || !text.contains("\n    "), "{text}");
        let faults = faults_of(&raw.pyc());
        assert!(
            matches!(&faults[..], [(at, message)] if *at == offset && message.contains(cause)),
            "{cause}: {faults:?}"
        );
    }
}

#[test]
fn every_wrapping_round_trips() {
    let body = Raw::plain().marshal();
    let headers: [&[u8]; 5] = [b"", &[0; 8], &[0; 16], b"\x09\xf3\r\nwhen", b"\x03\xf3\r\n\0\0\0\0size"];
    for header in headers {
        for trailer in [&b""[..], b"signed\0\xff"] {
            round_trip(&[header, &body, trailer].concat());
        }
    }
}

#[test]
fn every_view_keeps_text_as_text() {
    let files = sound().into_iter().map(|(raw, _)| raw).chain(faulty().into_iter().map(|(raw, ..)| raw));
    for pyc in files.map(|raw| raw.pyc()) {
        let view = |format| pyasm::disassemble(&pyc, &Target::default(), format).unwrap();
        let (json, dot) = (view(Format::Json), view(Format::Dot));
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
        for line in dot.replace("\\\\", "").replace("\\\"", "").lines() {
            assert!(line.matches('"').count() % 2 == 0, "{line}");
        }
        for text in [text_of(&pyc), view(Format::Listing), json, dot, hexdump(&pyc, &Target::default(), false).text] {
            assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text}");
        }
    }
}

#[test]
fn the_hex_dump_accounts_for_every_byte() {
    for pyc in sound().into_iter().map(|(raw, _)| [&raw.pyc()[..], b"end"].concat()) {
        let mut shown = Vec::new();
        for row in hexdump(&pyc, &Target::default(), false).text.lines() {
            assert_eq!(usize::from_str_radix(&row[..8], 16), Ok(shown.len()));
            let column = row[10..].split("  ").next().unwrap();
            shown.extend(column.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()));
        }
        assert_eq!(shown, pyc);
    }
}

#[test]
fn an_edit_leaves_the_other_references_to_a_string_right() {
    let pyc =
        Raw::holding(&[b"t\x02\0\0\0a ", b"t\x01\0\0\0b", &tuple(&[b"R\0\0\0\0".to_vec(), b"R\x01\0\0\0".to_vec()])])
            .pyc();
    let edited = text_of(&pyc).replace("LOAD_CONST 'a '", "LOAD_CONST 'new'");
    let pair = Object::Tuple([string("a "), string("b")].into());
    assert_eq!(*read(&pyc_of(edited)).consts, [string("new"), string("b"), pair]);
}

#[test]
fn a_damaged_file_is_explained_up_to_the_damage() {
    let mut pyc = Raw::plain().pyc();
    pyc[39] = b'?';
    let ran = Scratch::with(&[("bad.pyc", &pyc)]).run(&["hexdump", "bad.pyc"]);
    let shown = String::from_utf8(ran.out.clone()).unwrap();
    assert!(shown.contains("3 RETURN_VALUE") && shown.contains("0027:   3f 73 03"), "{shown}");
    ran.fails(1, "bad.pyc: offset 39: bad marshal data (unknown type code 0x3f)");
}
