//! Instructions between code generation and the builder.

use std::sync::LazyLock;

use bytecode::{Control, Op, Operand, Version};

#[derive(Clone, Copy)]
pub struct Instruction {
    pub op: Op,
    /// For a jump, the index of its target.
    pub argument: u32,
    /// The line that starts here, if one does.
    pub line: Option<u32>,
}

impl Instruction {
    /// The size in bytes, without any `EXTENDED_ARG`.
    pub fn size(self) -> usize {
        if self.op.operand() == Operand::None { 1 } else { bytecode::Instruction::SIZE_WITH_ARGUMENT }
    }

    pub fn target(self) -> Option<usize> {
        self.op.operand().is_jump().then_some(self.argument as usize)
    }
}

/// `co_stacksize` as CPython estimates it, which is often more than the code needs: it follows control past a `return`
/// or a `break`, and never gives back one slot of a `with`.
pub fn estimated_stack_size(instructions: &[Instruction]) -> i32 {
    // A jump back leads to the head of a loop, which is never counted twice. So one pass forward is enough.
    let mut arriving: Vec<Option<i32>> = vec![None; instructions.len() + 1];
    arriving[0] = Some(0);
    let mut largest = 0;
    for (index, &instruction @ Instruction { op, argument, .. }) in instructions.iter().enumerate() {
        let Some(before) = arriving[index] else { continue };
        let is_counted = matches!(op.operand(), Operand::Number | Operand::Call);
        let after = before + if is_counted { growth(op, argument) } else { FIXED_GROWTH[op as usize] };
        let at_target = match (op, op.control()) {
            (Op::SetupExcept | Op::SetupFinally, _) => after + 3,
            (_, Control::Branch(extra)) => after + i32::from(extra),
            _ => after,
        };
        largest = largest.max(after).max(at_target);
        if let Some(target) = instruction.target() {
            arriving[target] = arriving[target].max(Some(at_target));
        }
        if op.control() != Control::Jump {
            arriving[index + 1] = arriving[index + 1].max(Some(after));
        }
    }
    largest
}

/// The growth of each opcode whose argument does not count values. A look-up is much faster than a branch on each.
static FIXED_GROWTH: LazyLock<Vec<i32>> = LazyLock::new(|| Op::ALL.iter().map(|&op| growth(op, 0)).collect());

/// How CPython reckons that an instruction changes the depth of the stack.
fn growth(op: Op, argument: u32) -> i32 {
    let effect = op.effect(argument, Version::V2_7);
    match op {
        Op::SetupWith => 4,
        Op::EndFinally => -3,
        _ => effect.pushes as i32 - effect.pops as i32,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::module;

    #[test]
    fn the_stack_size_is_cpythons_estimate() {
        for (source, size) in [
            ("f(a, k=b)", 4),
            ("for a in b: c", 2),
            ("try: a\nexcept: b", 3),
            ("try: a\nfinally: b", 4),
            ("with a: b", 5),
            ("with a: b\nwith a: b", 6),
        ] {
            assert_eq!(module(source).stack_size, size, "{source}");
        }
    }
}
