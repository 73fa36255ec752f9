//! Seeded properties: the fuzz targets of `tests/fuzz`, on inputs that are the same every time.

use std::sync::Arc;

use dashu_int::IBig;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use pyasm::bytecode::exception_table::{self, Entry};
use pyasm::bytecode::positions::{self, Columns, Mark, Position};
use pyasm::bytecode::{Code, Encoding, Name, Object, Opcodes, Pyc, Target, Version};
use pyasm::disassembler::Format;

use crate::seeded::{check, damaged, sample};
use crate::support::{pyc_of, text_of};
use crate::targets;

fn name() -> impl Strategy<Value = Name> {
    let awkward = ["a", "b", "a_2", "as", "", "<lambda>", "<genexpr>", "<module>", ".0", "_[1]", "7", "None", "é", "u"];
    prop_oneof![4 => select(awkward.to_vec()).prop_map(String::from), 1 => ".{0,4}", 1 => "x{300}"]
        .prop_map(|name: String| name.as_bytes().into())
}

/// Mostly real instructions with small arguments, so that tables and jumps are hit, and some noise.
fn bytecode(version: Version) -> impl Strategy<Value = Vec<u8>> {
    let opcodes = Opcodes::of(version);
    let common = [
        "LOAD_CONST",
        "LOAD_CONST",
        "LOAD_NAME",
        "LOAD_FAST",
        "LOAD_DEREF",
        "EXTENDED_ARG",
        "JUMP_FORWARD",
        "POP_JUMP_IF_TRUE",
        "JUMP_BACKWARD",
        "LOAD_GLOBAL",
        "LOAD_FAST_LOAD_FAST",
        "MAKE_CELL",
        "NOP",
    ];
    let ops = prop_oneof![
        select(common.into_iter().filter_map(|name| opcodes.find(name)).collect::<Vec<_>>()),
        select(opcodes.iter().map(|(_, op)| op).collect::<Vec<_>>()),
    ];
    let argument = prop_oneof![8 => 0..4u16, 3 => 0..40u16, 1 => any::<u16>()];
    let instruction = (ops, argument).prop_map(|(op, argument)| {
        let mut bytes = [&[opcodes.number(op).unwrap()][..], &argument.to_le_bytes()].concat();
        bytes.resize(opcodes.size(op), 0);
        bytes
    });
    let noise_size = if version.encoding() == Encoding::Wordcode { 2 } else { 1 };
    vec(prop_oneof![40 => instruction, 2 => vec(any::<u8>(), noise_size), 1 => vec(any::<u8>(), 1)], 0..16)
        .prop_map(|pieces| pieces.concat())
}

/// Any bytes, or a table that is well formed whatever it is about.
fn exception_table() -> impl Strategy<Value = Vec<u8>> {
    let entry = (0..8usize, 0..8usize, 0..12usize, 0..3u32, any::<bool>());
    let entry = entry.prop_map(|(start, length, target, depth, pushes_offset)| Entry {
        start: 2 * start,
        end: 2 * (start + length),
        target: 2 * target,
        depth,
        pushes_offset,
    });
    prop_oneof![3 => vec(entry, 0..3).prop_map(|entries| exception_table::encode(&entries)), 1 => vec(any::<u8>(), 0..9)]
}

/// Marks at even offsets, of which some are no instruction's.
fn marks() -> impl Strategy<Value = Vec<Mark>> {
    let column = || proptest::option::weighted(0.9, prop_oneof![0..20u32, 0..300u32]);
    let line = proptest::option::weighted(0.9, prop_oneof![0..4, -300..600]);
    vec((0..6usize, line, column(), prop_oneof![4 => Just(0), 1 => 0..3u32], column()), 0..5).prop_map(|mut marks| {
        marks.sort();
        let mark = |(word, line, start, more_lines, end)| Mark {
            offset: 2 * word,
            position: Position { line, columns: Columns { start, more_lines, end } },
        };
        marks.into_iter().map(mark).collect()
    })
}

fn code(version: Version, constant: impl Strategy<Value = Object>) -> impl Strategy<Value = Code> {
    let count = || prop_oneof![6 => 0..3, 1 => 0..0x10000, 1 => any::<i32>()];
    let flags = prop_oneof![select(vec![0x40, 0x42, 0x43, 0x4f]), 0..0x10000u32];
    let step = prop_oneof![3 => 0..4u8, 2 => Just(255), 1 => any::<u8>()];
    let fields = ([(); 5].map(|()| count()), flags, bytecode(version), vec(step, 0..7));
    let tables = (vec(constant, 0..5), [(); 4].map(|()| vec(name(), 0..4)), name(), name());
    let kinds = vec(select(vec![0x20u8, 0x20, 0x20, 0x26, 0x30, 0x60, 0x40, 0x80]), 4);
    let newer =
        (count(), name(), kinds, proptest::bool::weighted(0.95), exception_table(), proptest::option::of(marks()));
    (fields, tables, newer).prop_map(
        move |((counts, flags, bytecode, line_table), (consts, tables, filename, name), newer)| {
            let [arg_count, keyword_only_count, local_count, stack_size, first_line] = counts;
            let [names, locals, free_vars, cell_vars] = tables;
            let (positional_only_count, qualified_name, mut kinds, has_a_kind_each, exception_table, marks) = newer;
            kinds.truncate(if has_a_kind_each { locals.len() } else { 2 });
            let first_line = if marks.is_some() { first_line % 300 } else { first_line };
            let line_table = marks.map_or(line_table, |mut marks| {
                marks.retain(|mark| mark.offset <= bytecode.len());
                positions::encode(&marks, &bytecode, first_line, Opcodes::of(version))
            });
            Code {
                arg_count,
                positional_only_count,
                keyword_only_count,
                local_count,
                stack_size,
                flags,
                bytecode: bytecode.into(),
                consts: consts.into(),
                names,
                locals,
                local_kinds: kinds.into(),
                free_vars,
                cell_vars,
                filename,
                name,
                qualified_name,
                first_line,
                line_table: line_table.into(),
                exception_table: exception_table.into(),
            }
        },
    )
}

fn constant(version: Version) -> impl Strategy<Value = Object> {
    let float = || prop_oneof![any::<u64>().prop_map(f64::from_bits), proptest::num::f64::ANY];
    let leaf = prop_oneof![
        select(vec![Object::None, Object::Bool(true), Object::Ellipsis, Object::Int(1), Object::Int(1000)]),
        any::<i64>().prop_map(Object::Int),
        (any::<i64>(), 0..1200usize).prop_map(|(value, shift)| Object::Long((IBig::from(value) << shift).into())),
        float().prop_map(Object::Float),
        (float(), float()).prop_map(|(real, imaginary)| Object::Complex(real, imaginary)),
        name().prop_map(Object::Bytes),
        vec(any::<u8>(), 0..4).prop_map(|bytes| Object::Bytes(bytes.into())),
        vec(prop_oneof![0..0x100u32, 0xd7f0..0xe010u32, 0..0x11_0000u32], 0..4)
            .prop_map(|points| Object::Unicode(points.into_iter().collect())),
    ];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        let containers = vec![Object::Tuple as fn(Arc<[Object]>) -> Object, Object::List, Object::FrozenSet];
        prop_oneof![
            2 => (select(containers), vec(inner.clone(), 0..3)).prop_map(|(make, items)| make(items.into())),
            1 => vec((inner.clone(), inner.clone()), 0..2).prop_map(|pairs| Object::Dict(pairs.into())),
            u32::from(version >= Version::V3_14) => vec(inner.clone(), 3).prop_map(|parts| Object::Slice(parts.into())),
            3 => code(version, inner).prop_map(|code| Object::Code(code.into())),
        ]
    })
}

#[test]
fn any_code_object_round_trips() {
    use Version::*;
    for version in [
        V1_0, V1_2, V1_5, V2_4, V2_7, PyPy2_7, V3_2, V3_5, V3_6, V3_8, PyPy3_9, V3_10, PyPy3_11, V3_11, V3_12, V3_13,
        V3_15,
    ] {
        check(100, code(version, constant(version)), |code| {
            // Old versions cannot hold every value.
            if let Ok(file) = Pyc::new(code, version).to_bytes() {
                targets::pyc(&file);
            }
        });
    }
}

#[test]
fn any_damaged_file_is_refused_or_round_trips() {
    let example = |name: &str| String::from_utf8(sample(name)).unwrap();
    let closure = example("asm/closure.pyasm").replace("(40)", "(1.5, 1.5, 'count', 300, 300, (), (2,), (2,))");
    let modern = format!(".python 3.5\n.unchecked\n{}", closure.replace(".cells", ".unchecked\n.cells"));
    for text in [
        example("asm/class.pyasm"),
        example("asm/exceptions.pyasm"),
        format!(".python 2.4\n{closure}"),
        closure,
        modern,
    ] {
        check(1500, damaged(pyc_of(text)), |file| targets::pyc(&file));
    }
}

#[test]
fn any_damaged_wordcode_is_refused_or_round_trips() {
    for name in ["cpython38", "cpython310", "cpython311", "cpython314"] {
        check(60, damaged(sample(&format!("fixtures/versions/{name}.pyc"))), |file| targets::pyc(&file));
    }
}

#[test]
fn any_damaged_wordcode_text_is_refused_or_assembles() {
    let listed = |name: &str| pyasm::disassemble(&sample(name), &Target::default(), Format::Listing).unwrap();
    for text in [
        text_of(&sample("fixtures/versions/cpython313.pyc")),
        listed("fixtures/versions/cpython311.pyc"),
        listed("fixtures/versions/cpython315.pyc"),
    ] {
        check(60, damaged(text.into_bytes()), |text| targets::assembly(&text));
    }
}

#[test]
fn any_damaged_text_is_refused_or_assembles() {
    let disassembled = text_of(&sample("fixtures/listings/nested.pyc")).into_bytes();
    for text in [disassembled, sample("fixtures/listings/flat.dis"), sample("fixtures/listings/nested.xasm")] {
        check(400, damaged(text), |text| targets::assembly(&text));
    }
}

#[test]
fn any_damaged_source_is_refused_or_compiles_to_sound_code() {
    check(400, damaged(sample("fixtures/listings/nested.py")), |text| targets::source(&text));
}

#[test]
fn any_damaged_source_that_compiles_is_decompiled_to_source_that_does() {
    check(200, damaged(sample("fixtures/listings/nested.py")), |text| targets::decompiler(&text));
}

#[test]
fn any_damaged_opcode_map_is_refused_or_round_trips() {
    let map = b"{'POP_TOP': 23, 'BINARY_ADD': 1, 'SLICE+0': 0x08}\nLOAD_CONST 144 # a comment\nEXTENDED_ARG 100\n";
    check(200, damaged(map.to_vec()), |text| targets::opcode_map(&text));
}
