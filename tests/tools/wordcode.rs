//! Text for the versions from 3.6 on. The expected bytes are those that the real compilers write.

use pyasm::bytecode::exception_table::{self, Entry};
use pyasm::bytecode::{Flags, Op, Opcodes, Pyc, Target, Version, positions};

use crate::support::{code_of, errors_of, names, pyc_of, read, real_files, round_trip};

#[test]
fn real_files_verify_and_round_trip_without_raw_tables_or_warnings() {
    for (name, bytes) in real_files() {
        assert!(pyasm::verify(&bytes, &Target::default()).unwrap().is_empty(), "{name}");
        let text = round_trip(&bytes);
        for raw in [".line_table", ".exception_table", ".local_kinds", ".byte", ".faulty", "CACHE"] {
            assert!(!text.contains(raw), "{name} has {raw}");
        }
        assert!(pyasm::assemble(text, "t.pyasm", &Target::default()).unwrap().warnings.is_none(), "{name}");
    }
}

#[test]
fn positions_and_handlers_follow_an_edit() {
    for (name, bytes) in real_files() {
        let opcodes = Opcodes::of(Pyc::read(&bytes, &Target::default()).unwrap().version);
        let pad =
            |line: &str| format!("{line}\n{}", "NOP\n".repeat(if line.trim().starts_with("STORE_") { 130 } else { 0 }));
        let edited = pyc_of(round_trip(&bytes).lines().map(pad).collect::<String>());
        for (before, after) in read(&bytes).walk().zip(read(&edited).walk()) {
            let [before, after] = [before, after].map(|code| {
                let marks = positions::decode(code, opcodes);
                let table = exception_table::decode(&code.exception_table);
                let depth_at = |offset| exception_table::find(&table, offset).map(|index| table[index].depth);
                let kept = opcodes.instructions(&code.bytecode).filter(|found| found.op != Op::Nop);
                kept.map(|found| (found.op, positions::at(&marks, found.offset), depth_at(found.offset)))
                    .collect::<Vec<_>>()
            });
            assert_eq!(before, after, "{name}");
        }
    }
}

#[test]
fn caches_flags_and_the_prologue_are_implied() {
    // `def f(a): return len(a) < 2`
    let text = ".python 3.13\n.module f(a)\nLOAD_GLOBAL len + NULL\nLOAD_FAST a\nCALL 1\nLOAD_CONST (2)\nCOMPARE_OP <\nRETURN_VALUE";
    let real = b"\x95\x00[\x01\0\0\0\0\0\0\0\0U\x005\x01\0\0\0\0\0\0S\x01:\x02\0\0$\x00";
    assert_eq!(*code_of(text).bytecode, *real);
}

#[test]
fn a_generator_with_cells_gets_its_whole_prologue() {
    let body = ".module f(a)\n.free outer\n.cells a\nLOAD_DEREF outer\nSTORE_FAST b\nLOAD_DEREF a\nYIELD_VALUE 1\nRETURN_VALUE";
    let code = code_of(&format!(".python 3.12\n{body}"));
    let ops: Vec<_> =
        Opcodes::of(Version::V3_12).instructions(&code.bytecode).map(|found| (found.op, found.argument)).collect();
    let prologue =
        [(Op::CopyFreeVars, 1), (Op::MakeCell, 0), (Op::ReturnGenerator, 0), (Op::PopTop, 0), (Op::Resume, 0)];
    assert_eq!((&ops[..5], ops[5]), (&prologue[..], (Op::LoadDeref, 2)));
    assert_eq!((names(&code.locals), &*code.local_kinds), (vec!["a", "b", "outer"], &b"\x60\x20\x80"[..]));
    assert_ne!(code.flags & Flags::GENERATOR, 0);
}

#[test]
fn nested_handlers_are_cut_apart_and_get_their_depths() {
    let text = ".python 3.12\nouter: LOAD_NAME a\ninner: LOAD_NAME b\nleft: POP_TOP\nend: RETURN_VALUE\ncatch: RERAISE 0\nother: RERAISE 1
        .handler outer to end -> catch\n.handler inner to left -> other lasti";
    let entry = |start, end, target, depth, pushes_offset| Entry { start, end, target, depth, pushes_offset };
    let expected = [entry(2, 4, 10, 0, false), entry(4, 6, 12, 1, true), entry(6, 8, 10, 0, false)];
    assert_eq!(exception_table::decode(&code_of(text).exception_table), expected);
}

#[test]
fn a_pair_that_no_longer_fits_is_split() {
    let code =
        code_of(".python 3.13\n.module f(a)\n.locals 16: far\nLOAD_FAST a\nSTORE_FAST_LOAD_FAST far, a\nRETURN_VALUE");
    let ops: Vec<_> =
        Opcodes::of(Version::V3_13).instructions(&code.bytecode).map(|found| (found.op, found.argument)).collect();
    assert_eq!(ops[2..4], [(Op::StoreFast, 16), (Op::LoadFast, 0)]);
}

#[test]
fn headers_with_a_hash_and_slices_round_trip() {
    let text = round_trip(&pyc_of(
        ".python 3.14\n.source_hash 0x1122334455667788 checked\nLOAD_CONST slice(1, None, -1)\nRETURN_VALUE",
    ));
    assert!(text.contains(".source_hash 0x1122334455667788 checked") && text.contains("slice(1, None, -1)"));
}

#[test]
fn faults_that_would_crash_the_interpreter_are_refused() {
    for (text, cause) in [
        ("a: LOAD_NAME x\nb: RETURN_VALUE\nc: RERAISE 0\n.handler a to b -> c [2]", "the handler keeps 2"),
        ("a: LOAD_NAME x\nb: RETURN_VALUE\nc: POP_TOP\nRETURN_VALUE\n.handler a to b -> c", "stack underflow"),
        ("LOAD_NAME x\nGET_ITER\ntop: FOR_ITER out\nPOP_TOP\nJUMP_BACKWARD top\nout: RETURN_CONST None", "END_FOR"),
        ("top: LOAD_NAME x\nPOP_JUMP_IF_TRUE top\nRETURN_CONST None", "a `JUMP_BACKWARD` further down"),
        (".cells\nLOAD_DEREF x\nRETURN_VALUE", "neither a cell nor free"),
        ("RETURN_CONST None\n.exception_table b'\\x80\\x41'", "exception table is damaged"),
        ("LOAD_NAME x\nLOAD_NAME y\nBINARY_OP 99\nRETURN_VALUE", "the argument 99"),
    ] {
        let report = errors_of(format!(".python 3.12\n{text}"));
        assert!(report.contains(cause), "{cause}:\n{report}");
    }
}
