//! Every field and instruction as JSON. `docs/disassembler.md` describes the keys.

use hashbrown::HashMap;
use serde_json::{Value, json};

use super::operand::{brief_speller, describe_operand};
use super::put;
use super::sink::Sink;
use super::spell::{Speller, hex};
use bytecode::flow::{Flow, Piece};
use bytecode::literal::{printable, push_ascii_json};
use bytecode::positions::{self, Format, Mark};
use bytecode::{
    Code, Flags, Header, Instruction, Name, Object, Opcodes, Operand, Pyc, VariableKind, Version, exception_table,
};

type Ids = HashMap<*const Code, usize>;

pub(super) fn write(sink: &mut Sink<'_>, pyc: &Pyc, codes: &[&Code], opcodes: &Opcodes) {
    let ids: Ids = pyc.code.walk().map(std::ptr::from_ref).zip(0..).collect();
    let is_whole = codes.len() == pyc.code.walk().count();
    let header = Header::parse(&pyc.header, pyc.version);
    let hash = header.and_then(Header::source_hash);
    sink.text.push_str("{\n");
    for (key, value) in [
        ("python", json!(pyc.version.name())),
        ("magic", json!(header.map(|header| header.magic))),
        ("timestamp", json!(header.filter(|_| hash.is_none()).map(|header| header.timestamp))),
        ("source_hash", json!(hash.map(|hash| hex(&hash.to_le_bytes())))),
        ("header", json!(hex(&pyc.header))),
        ("trailer", json!(hex(&pyc.trailer))),
    ] {
        member(&mut sink.text, 1, key, &value);
    }
    sink.text.push_str("  \"code_objects\": [");
    for (index, &code) in codes.iter().enumerate() {
        sink.text.push_str(if index == 0 { "\n    {\n" } else { ",\n    {\n" });
        // A code object that the file stores once is listed as often as it is used.
        let id = if is_whole { index } else { ids[&std::ptr::from_ref(code)] };
        code_object(sink, code, id, opcodes, &ids);
        sink.text.push_str("\n    }");
    }
    sink.text.push_str("\n  ]\n}\n");
}

fn code_object(sink: &mut Sink<'_>, code: &Code, id: usize, opcodes: &Opcodes, ids: &Ids) {
    let version = opcodes.version();
    let names = |names: &mut dyn Iterator<Item = &Name>| names.map(|name| text(name)).collect::<Value>();
    let is_local =
        |&(index, _): &(usize, &Name)| code.local_kinds.get(index).is_none_or(|kind| kind & VariableKind::LOCAL != 0);
    let locals = || code.locals.iter().enumerate().filter(is_local).map(|(_, name)| name);
    let mut fields = vec![
        ("id", json!(id)),
        ("name", json!(text(&code.name))),
        ("filename", json!(text(&code.filename))),
        ("firstlineno", json!(code.first_line)),
        ("argcount", json!(code.arg_count)),
        ("posonlyargcount", json!(code.positional_only_count)),
        ("kwonlyargcount", json!(code.keyword_only_count)),
        ("nlocals", if version.has_merged_variables() { json!(locals().count()) } else { json!(code.local_count) }),
        ("stacksize", json!(code.stack_size)),
        ("flags", json!(code.flags)),
        ("flag_names", Flags::names(code.flags, version).collect()),
        ("names", names(&mut code.names.iter())),
        ("varnames", names(&mut locals())),
        ("cellvars", names(&mut code.cell_names())),
        ("freevars", names(&mut code.free_names())),
        ("code", json!(hex(&code.bytecode))),
        (if version >= Version::V3_10 { "linetable" } else { "lnotab" }, json!(hex(&code.line_table))),
    ];
    if version.has_exception_table() {
        fields.push(("qualname", json!(text(&code.qualified_name))));
        fields.push(("localsplusnames", names(&mut code.locals.iter())));
        fields.push(("exceptiontable", json!(hex(&code.exception_table))));
    }
    fields.iter().for_each(|(key, value)| member(&mut sink.text, 3, key, value));

    list(sink, "consts", code.consts.iter().map(|object| constant(object, opcodes, ids)));
    sink.text.push_str(",\n");
    list(sink, "handlers", exception_table::decode(&code.exception_table).into_iter().map(handler));
    let layout = Flow::of(code, opcodes).layout;
    let junk = layout.pieces.iter().filter(|piece| piece.instruction().is_none()).map(Piece::range);
    sink.text.push_str(",\n");
    list(sink, "junk", junk.map(|range| json!({ "offset": range.start, "bytes": hex(&code.bytecode[range]) })));
    let marks = positions::decode(code, opcodes);
    let instructions = layout.pieces.iter().flat_map(|piece| {
        let own = piece.instruction().map(|found| (found, matches!(piece, Piece::Live(_))));
        own.into_iter().chain(layout.overlapping_in(piece).iter().map(|inner| (inner, true)))
    });
    sink.text.push_str(",\n");
    list(
        sink,
        "instructions",
        instructions.map(|(found, is_reached)| instruction(code, opcodes, &marks, found, is_reached)),
    );
}

fn instruction(code: &Code, opcodes: &Opcodes, marks: &[Mark], instruction: &Instruction, is_reached: bool) -> Value {
    let positions::Position { line, columns } = positions::at(marks, instruction.offset);
    let mut object = json!({
        "offset": instruction.offset,
        "size": instruction.next - instruction.offset,
        "opcode": opcodes.number(instruction.op),
        "opname": instruction.op.name(),
        "arg": (instruction.operand() != Operand::None).then_some(instruction.argument),
        "argrepr": describe_operand(code, opcodes, instruction),
        "target": instruction.target(),
        "line": line,
        "reachable": is_reached,
    });
    if Format::of(opcodes.version()) == Format::Locations {
        object["end_line"] = json!(line.map(|line| i64::from(line) + i64::from(columns.more_lines)));
        object["column"] = json!(columns.start);
        object["end_column"] = json!(columns.end);
    }
    object
}

fn handler(exception_table::Entry { start, end, target, depth, pushes_offset }: exception_table::Entry) -> Value {
    json!({ "start": start, "end": end, "target": target, "depth": depth, "lasti": pushes_offset })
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

/// A line `"key": value,`.
fn member(out: &mut String, depth: usize, key: &str, value: &Value) {
    put!(*out, "{:1$}\"{key}\": ", "", 2 * depth);
    push_ascii_json(out, &value.to_string());
    out.push_str(",\n");
}

/// A member of a code object that is a list, with an item on each line. The items are never all in memory.
fn list(sink: &mut Sink<'_>, key: &str, items: impl Iterator<Item = Value>) {
    put!(sink.text, "      \"{key}\": [");
    let mut is_empty = true;
    for item in items {
        sink.text.push_str(if is_empty { "\n        " } else { ",\n        " });
        is_empty = false;
        push_ascii_json(&mut sink.text, &item.to_string());
        sink.pause();
    }
    sink.text.push_str(if is_empty { "]" } else { "\n      ]" });
}
