//! What the unit tests share. Their expected values are those of CPython 2.7.18.

use crate::repr::repr;
use crate::{Options, compile};
use bytecode::{COMPARISONS, Code, Instruction, Op, Opcodes, Operand, Version};

pub fn module(source: &str) -> Code {
    compile(source.as_bytes(), &Options::default()).unwrap().code
}

/// The instructions of a function with this body. A load shows only what it loads, and a jump its target's index.
pub fn listing(body: &str) -> String {
    let module = module(&format!("def f():\n {body}"));
    let code = module.nested()[0];
    let decode = |offset| Opcodes::of(Version::V2_7).decode(&code.bytecode, offset).ok();
    let instructions: Vec<_> = std::iter::successors(decode(0), |last| decode(last.next)).collect();
    let describe = |instruction: &Instruction| {
        let Instruction { op, argument, .. } = *instruction;
        match (op, instruction.target()) {
            (_, Some(target)) => format!("{} {}", op.name(), instructions.partition_point(|at| at.offset < target)),
            (Op::LoadConst, _) => repr(&code.consts[argument as usize]).unwrap(),
            (Op::LoadGlobal, _) => code.name_at(Operand::Name, argument).unwrap().escape_ascii().to_string(),
            (Op::CompareOp, _) => COMPARISONS[argument as usize].to_owned(),
            _ => op.name().to_owned(),
        }
    };
    instructions.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// The same for an expression, without the last `RETURN_VALUE`.
pub fn value_listing(expression: &str) -> String {
    listing(&format!("return {expression}")).strip_suffix("; RETURN_VALUE").unwrap().to_owned()
}
