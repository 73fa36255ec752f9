//! Bytecode that no compiler would make, and programs that pull the ground from under the VM.

use std::collections::HashMap;
use std::sync::Arc;

use pyasm::bytecode::{Builder, Code, Object, Op, Opcodes, Pyc, Version};

use crate::script::script;
use crate::support::{Ran, Scratch, in_repository, pyc_of, read};

const MODES: [&[&str]; 2] = [&["run", "t.pyc"], &["run", "--no-cache", "t.pyc"]];

fn in_both_modes(pyc: &[u8]) -> [Ran; 2] {
    let scratch = Scratch::with(&[("t.pyc", pyc)]);
    MODES.map(|arguments| scratch.run(arguments))
}

/// A module of unverified instructions, with `;` between them.
fn unchecked(instructions: &str) -> Vec<u8> {
    pyc_of(format!(".unchecked\n.consts None, 1, 8\n{}", instructions.replace("; ", "\n")))
}

#[test]
fn a_fault_is_reported_with_its_place() {
    let faults = [
        ("NOP; POP_TOP", 1, "stack underflow"),
        ("LOAD_CONST 0; ROT_THREE", 3, "stack underflow"),
        ("LOAD_CONST 2; END_FINALLY", 3, "stack underflow"),
        ("NOP; again:; LOAD_CONST 0; JUMP_ABSOLUTE again", 1, "stack overflow"),
        ("NOP; POP_BLOCK", 1, "block stack underflow"),
        ("again:; SETUP_LOOP 0; JUMP_ABSOLUTE again", 0, "more than 20 blocks"),
        ("NOP; BREAK_LOOP", 1, "no loop block"),
        ("NOP; .byte 100, 9, 0", 1, "LOAD_CONST asks for constant 9"),
        ("NOP; .byte 136, 0, 0", 1, "LOAD_DEREF asks for"),
        ("NOP; .byte 255", 1, "unknown opcode 255"),
        ("NOP; .byte 100, 0", 1, "the code ends in the middle"),
        ("NOP; LOAD_CONST 0", 1, "control runs off the end"),
        ("LOAD_CONST 0; UNARY_NOT; POP_JUMP_IF_FALSE 0", 4, "control runs off the end"),
        ("LOAD_CONST 0; UNARY_NOT; POP_JUMP_IF_TRUE 999; NOP", 4, "it jumps to offset 999"),
        ("LOAD_CONST 1; FOR_ITER 0; NOP", 3, "FOR_ITER needs an iterator"),
        ("LOAD_CONST 1; MAKE_FUNCTION 0", 3, "a function needs a code object"),
        ("LOAD_CONST 1; DUP_TOP; LIST_APPEND 1", 4, "it adds to 'int'"),
        ("LOAD_CONST 1; END_FINALLY", 3, "END_FINALLY finds 'int'"),
    ];
    for (instructions, offset, cause) in faults {
        for ran in in_both_modes(&unchecked(instructions)) {
            ran.fails(1, &format!("SystemError: bad bytecode in <module> at offset {offset}: {cause}"));
        }
    }
}

#[test]
fn a_handler_finds_values_where_the_stack_was_taken_below_its_block() {
    let instructions = "LOAD_CONST 0; LOAD_CONST 0; LOAD_NAME ValueError; SETUP_EXCEPT caught; END_FINALLY; \
                        caught:; POP_TOP; POP_TOP; POP_TOP; BUILD_TUPLE 2; RETURN_VALUE";
    assert_eq!(in_both_modes(&unchecked(instructions)).map(Ran::text), ["(None, None)\n"; 2]);
}

#[test]
fn a_handler_gets_no_empty_register_after_a_fault_below_its_block() {
    let instructions = "SETUP_EXCEPT outer; outer:; SETUP_EXCEPT inner; inner:; BUILD_TUPLE 3; BUILD_TUPLE 3; \
                        LOAD_CONST 1; BINARY_SUBSCR; LOAD_CONST 0; COMPARE_OP is; RETURN_VALUE";
    for ran in in_both_modes(&unchecked(instructions)) {
        ran.fails(1, "SystemError: bad bytecode in <module> at offset 9: stack underflow");
    }
}

/// The same program with its instructions in another order, each followed by a jump to the next and by junk.
fn shuffled(code: &Code) -> Code {
    let opcodes = Opcodes::of(Version::V2_7);
    let mut builder = Builder::new(opcodes);
    let mut instructions = Vec::from_iter(opcodes.instructions(&code.bytecode));
    let labels: HashMap<_, _> = instructions.iter().map(|instruction| (instruction.offset, builder.label())).collect();
    instructions.sort_by_key(|instruction| instruction.offset * 7919 % 1009);
    builder.jump(Op::JumpAbsolute, labels[&0]);
    for instruction in instructions {
        // A relative jump cannot lead backwards, so each jump goes by way of an absolute one.
        let detour = builder.label();
        builder.bind(labels[&instruction.offset]);
        match instruction.target() {
            Some(_) => builder.jump(instruction.op, detour),
            None => builder.emit(instruction.op, instruction.argument),
        }
        labels.get(&instruction.next).inspect(|&&next| builder.jump(Op::JumpAbsolute, next));
        builder.bytes(&[0xff, 0x64, 0x90][..instruction.offset % 4]);
        builder.bind(detour);
        instruction.target().inspect(|target| builder.jump(Op::JumpAbsolute, labels[target]));
    }
    let consts = code.consts.iter().map(|constant| match constant {
        Object::Code(inner) => Object::Code(Arc::new(shuffled(inner))),
        other => other.clone(),
    });
    Code { bytecode: builder.finish().bytecode.into(), consts: consts.collect(), ..code.clone() }
}

#[test]
fn a_program_shuffled_among_junk_runs_as_before() {
    let fixture = |name: &str| std::fs::read(in_repository("fixtures/language").join(name)).unwrap();
    for name in ["control_flow", "calls", "scopes"] {
        let pyc = Pyc::new(shuffled(&read(&fixture(&format!("{name}.pyc")))), Version::V2_7).to_bytes().unwrap();
        let scratch = Scratch::with(&[("t.pyc", &pyc), ("_cases.py", &fixture("_cases.py"))]);
        for arguments in MODES {
            assert!(scratch.run(arguments).text().as_bytes() == fixture(&format!("{name}.out")), "{name}");
        }
    }
}

#[test]
fn no_code_runs_while_arguments_are_bound() {
    // Comparing the two last keywords would write a `UnicodeWarning`.
    let source = r"import sys
class Log:
    def write(self, text): return [text] * 3
sys.stderr = Log()
def many(a=0, b=0, c=0, d=0, e=0, f=0, **rest): return a, b, c, d, e, f, len(rest)
def call(keywords): return many(**keywords)
keywords = {'\xe9': 1}
keywords[u'\xe9'] = 2
keywords.update(a=1, b=2, c=3, d=4, e=5, f=6)
print call(keywords)";
    assert_eq!(script("", source).text(), "(1, 2, 3, 4, 5, 6, 2)\n");
}

#[test]
fn a_class_outlives_the_operation_that_replaces_it() {
    let source = "import gc
class Other(object): pass
def make():
    class Doomed(object):
        def __add__(self, other):
            self.__class__ = Other
            gc.collect()
            return NotImplemented
    return Doomed()
make() + Other()";
    script("", source).fails(1, "TypeError: unsupported operand type(s) for +: 'Other' and 'Other'");
}
