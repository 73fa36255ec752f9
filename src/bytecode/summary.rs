//! What the table says about each instruction of one version, worked out ahead.
//!
//! A `match` on the opcode is a jump that the processor cannot foresee. A loop over all instructions spends more time
//! on that than on its work, and so looks the answers up here.

use std::sync::OnceLock;

use super::flow::is_simple;
use super::{Effect, Instruction, Op, Opcodes, Operand, Version};

/// The arguments below this one are worked out. That covers the flags of a name, and most counts.
pub(crate) const SMALL_ARGUMENTS: u32 = 4;

struct Summary {
    /// The pops and the pushes, by the lowest bits of the argument.
    effects: [[u8; 2]; SMALL_ARGUMENTS as usize],
    /// Past this argument, those bits do not tell the effect.
    greatest_argument: u32,
    is_simple: bool,
}

pub(crate) struct Summaries([Summary; Op::ALL.len()]);

impl Summaries {
    pub fn of(version: Version) -> &'static Self {
        static BY_VERSION: [OnceLock<Box<Summaries>>; Version::ALL.len()] = [const { OnceLock::new() }; _];
        let summarize_all = || Box::new(Self(std::array::from_fn(|index| summarize(Op::ALL[index], version))));
        BY_VERSION[version as usize].get_or_init(summarize_all)
    }

    /// The same as [`Instruction::effect`].
    #[inline(always)]
    pub fn effect(&self, instruction: &Instruction) -> Effect {
        let summary = &self.0[instruction.op as usize];
        if instruction.argument > summary.greatest_argument {
            return instruction.effect();
        }
        let [pops, pushes] = summary.effects[(instruction.argument % SMALL_ARGUMENTS) as usize].map(u64::from);
        Effect { pops, pushes }
    }

    /// The same as [`is_simple`].
    #[inline(always)]
    pub fn is_simple(&self, op: Op) -> bool {
        self.0[op as usize].is_simple
    }
}

fn summarize(op: Op, version: Version) -> Summary {
    let effect = |argument| {
        let Effect { pops, pushes } = op.effect(argument as u32, version);
        [pops as u8, pushes as u8]
    };
    let may_count = matches!(Opcodes::of(version).operand(op), Operand::Number | Operand::Call | Operand::Choice);
    Summary {
        effects: std::array::from_fn(effect),
        greatest_argument: if may_count { SMALL_ARGUMENTS - 1 } else { u32::MAX },
        is_simple: is_simple(op, version),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_gives_the_effect_that_the_table_does() {
        for &version in Version::ALL {
            for (_, op) in Opcodes::of(version).iter() {
                for argument in (0..20).chain([0x101, 0x1_0002, u32::MAX]) {
                    let instruction = Instruction { op, argument, offset: 0, next: 0, version };
                    assert_eq!(Summaries::of(version).effect(&instruction), instruction.effect(), "{instruction:?}");
                }
            }
        }
    }
}
