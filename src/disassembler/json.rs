//! Every field and instruction as JSON. `docs/cli.md` describes the keys.

use hashbrown::HashMap;
use serde_json::{Value, json};

use super::operand::{brief_speller, describe_operand};
use super::put;
use super::spell::{Speller, hex};
use bytecode::flow::{Flow, Piece};
use bytecode::literal::printable;
use bytecode::{Code, Flags, Header, Instruction, Name, Object, Opcodes, Operand, Pyc};

type Ids = HashMap<*const Code, usize>;

pub(super) fn write(pyc: &Pyc, opcodes: &Opcodes) -> String {
    let ids: Ids = pyc.code.walk().map(std::ptr::from_ref).zip(0..).collect();
    let header = Header::parse(&pyc.header, pyc.version);
    let file = json!({
        "python": pyc.version.name(),
        "magic": header.map(|header| header.magic),
        "timestamp": header.map(|header| header.timestamp),
        "header": hex(&pyc.header),
        "trailer": hex(&pyc.trailer),
        "code_objects": pyc.code.walk().zip(0..).map(|(code, id)| code_object(code, id, opcodes, &ids)).collect::<Value>(),
    });
    ascii_only(&format!("{file:#}\n"))
}

fn code_object(code: &Code, id: usize, opcodes: &Opcodes, ids: &Ids) -> Value {
    let flow = Flow::of(code, opcodes);
    let names = |names: &[Name]| names.iter().map(|name| text(name)).collect::<Value>();
    let lines = code.line_starts();
    let instruction = |instruction: &Instruction, is_reachable: bool| {
        let line = lines[lines.partition_point(|start| start.offset <= instruction.offset) - 1].line;
        json!({
            "offset": instruction.offset,
            "size": instruction.next - instruction.offset,
            "opcode": opcodes.number(instruction.op),
            "opname": instruction.op.name(),
            "arg": (instruction.op.operand() != Operand::None).then_some(instruction.argument),
            "argrepr": describe_operand(code, opcodes, instruction),
            "target": instruction.target(),
            "line": line,
            "reachable": is_reachable,
        })
    };
    let (mut instructions, mut junk) = (Vec::new(), Vec::new());
    for piece in &flow.layout.pieces {
        match piece {
            Piece::Live(live) => instructions.push(instruction(live, true)),
            Piece::Dead(dead) => instructions.push(instruction(dead, false)),
            Piece::Bytes(range) => {
                junk.push(json!({ "offset": range.start, "bytes": hex(&code.bytecode[range.clone()]) }))
            }
        }
        instructions.extend(flow.layout.overlapping_in(piece).iter().map(|inner| instruction(inner, true)));
    }
    let mut object = json!({
        "id": id,
        "name": text(&code.name),
        "filename": text(&code.filename),
        "firstlineno": code.first_line,
        "argcount": code.arg_count,
        "kwonlyargcount": code.keyword_only_count,
        "nlocals": code.local_count,
        "stacksize": code.stack_size,
        "flags": code.flags,
        "flag_names": Flags::names(code.flags, opcodes.version()).collect::<Value>(),
        "consts": code.consts.iter().map(|object| constant(object, opcodes, ids)).collect::<Value>(),
        "names": names(&code.names),
        "varnames": names(&code.locals),
        "cellvars": names(&code.cell_vars),
        "freevars": names(&code.free_vars),
        "code": hex(&code.bytecode),
        "lnotab": hex(&code.line_table),
        "junk": junk,
    });
    object["instructions"] = instructions.into();
    object
}

fn constant(object: &Object, opcodes: &Opcodes, ids: &Ids) -> Value {
    let mut repr = String::new();
    Speller { limit: usize::MAX, ..brief_speller(opcodes.version()) }.value(&mut repr, object);
    match object {
        Object::Code(code) => json!({ "repr": repr, "code_object": ids[&std::ptr::from_ref(&**code)] }),
        _ => json!({ "repr": repr }),
    }
}

/// A name as it is, or with backslash escapes if it is not UTF-8.
fn text(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| printable(name), str::to_owned)
}

/// serde_json leaves DEL, the C1 controls and the marks that turn text around as they are.
fn ascii_only(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            ..'\x7f' => out.push(character),
            _ => character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| put!(out, "\\u{unit:04x}")),
        }
    }
    out
}
