//! `_opcode`: the table of instructions, for the embedded `opcode` and `dis`.

use bytecode::{COMPARISONS, Op, Opcodes, Operand};
use vm::prelude::*;

const OPERAND_LISTS: [(&str, Operand); 7] = [
    ("hasconst", Operand::Const),
    ("hasname", Operand::Name),
    ("hasjrel", Operand::Relative),
    ("hasjabs", Operand::Absolute),
    ("haslocal", Operand::Local),
    ("hascompare", Operand::Compare),
    ("hasfree", Operand::Cell),
];

pub fn define(members: &mut Members) {
    let opcodes = Opcodes::of(vm::cpu::version::of_program());
    let numbers = Dict::new();
    for (number, op) in opcodes.iter() {
        numbers.set_name(&Str::intern(op.name().as_bytes()), number.into());
    }
    members.constant("opmap", numbers);
    for (name, operand) in OPERAND_LISTS {
        let users = opcodes.iter().filter(|(_, op)| op.operand() == operand);
        members.constant(name, users.map(|(number, _)| number.into()).collect::<Vec<Value>>());
    }
    let comparisons: Vec<Value> = COMPARISONS.iter().chain(&["BAD"]).map(|&symbol| symbol.into()).collect();
    members.constant("cmp_op", Tuple::new(comparisons));
    let first_with_argument = opcodes.iter().find(|(_, op)| op.operand() != Operand::None);
    members.constant("HAVE_ARGUMENT", first_with_argument.map(|(number, _)| number));
    members.constant("EXTENDED_ARG", opcodes.number(Op::ExtendedArg));
}
