//! The faults that an instruction has on every path: in its argument, and in what must stand beside it.

use super::Problem;
use super::execute::is_plain;
use crate::summary::SMALL_ARGUMENTS;
use crate::{Code, Instruction, Op, Opcodes, Operand, VariableKind, Version};

/// What is wrong with an instruction's argument, or with running it at all.
#[inline(always)]
pub(super) fn argument_problem(code: &Code, instruction: &Instruction) -> Option<Problem> {
    let Instruction { op, argument, version, .. } = *instruction;
    // The frame is sized by the count, whatever names there are.
    let local_count = code.local_count.max(0) as usize;
    let (index, length) = match instruction.operand() {
        Operand::Const => (argument, code.consts.len()),
        Operand::Name => (instruction.index(), code.names.len()),
        Operand::Local if op.needs_cell() && code.local_kinds.get(argument as usize).is_some_and(is_plain_local) => {
            return Some(Problem::NotACell(op));
        }
        Operand::Local => (argument, local_count),
        Operand::LocalPair => (instruction.pair()[0].max(instruction.pair()[1]), local_count),
        Operand::Cell => (argument, code.cell_vars.len() + code.free_vars.len()),
        _ if is_reserved(op) => return Some(Problem::Reserved(op)),
        _ => return (!can_run_with(op, argument, version)).then_some(Problem::BadArgument { op, argument }),
    };
    (index as usize >= length).then_some(Problem::BadIndex { op, index, length })
}

/// Whether an instruction is plain, and has no problem with any argument below its [`SafeLimits`].
pub(crate) fn is_simple(op: Op, version: Version) -> bool {
    let may_name_a_local = op.needs_cell() && version.has_merged_variables();
    let takes_small_arguments = (0..SMALL_ARGUMENTS).all(|argument| can_run_with(op, argument, version));
    is_plain(op) && !is_reserved(op) && !may_name_a_local && takes_small_arguments
}

/// By operand, the indexes that one code object surely has, and otherwise the small arguments.
pub(super) struct SafeLimits([usize; Operand::COUNT]);

impl SafeLimits {
    pub fn of(code: &Code) -> Self {
        let mut limits = [SMALL_ARGUMENTS as usize; _];
        limits[Operand::Const as usize] = code.consts.len();
        limits[Operand::Name as usize] = code.names.len();
        limits[Operand::Local as usize] = code.local_count.max(0) as usize;
        limits[Operand::LocalPair as usize] = 0;
        limits[Operand::Cell as usize] = code.cell_vars.len() + code.free_vars.len();
        Self(limits)
    }

    /// Whether the argument of a [simple](is_simple) instruction needs no closer look.
    #[inline(always)]
    pub fn allow(&self, instruction: &Instruction) -> bool {
        (instruction.index() as usize) < self.0[instruction.operand() as usize]
    }
}

fn is_plain_local(kind: &u8) -> bool {
    kind & (VariableKind::CELL | VariableKind::FREE) == 0
}

fn is_reserved(op: Op) -> bool {
    matches!(op, Op::StopCode | Op::Cache | Op::Reserved | Op::InterpreterExit | Op::EnterExecutor | Op::TraceRecord)
}

#[inline]
fn can_run_with(op: Op, argument: u32, version: Version) -> bool {
    match op {
        Op::RaiseVarargs => argument <= if version.is_python3() { 2 } else { 3 },
        Op::DupTopx => (1..=5).contains(&argument),
        Op::Copy | Op::Swap | Op::RotN => argument > 0,
        Op::LoadSmallInt => argument <= u8::MAX.into(),
        // The lower bits only speed the comparison up.
        Op::CompareOp if version >= Version::V3_13 => argument >> 5 < 6,
        Op::CompareOp if version >= Version::V3_12 => argument >> 4 < 6,
        Op::CompareOp
        | Op::BinaryOp
        | Op::CallIntrinsic1
        | Op::CallIntrinsic2
        | Op::ConvertValue
        | Op::LoadCommonConstant
        | Op::LoadSpecial
        | Op::SetFunctionAttribute => op.choice(argument, version).is_some(),
        _ => true,
    }
}

/// From 3.12, `FOR_ITER` ends its loop by skipping what it expects at its target.
pub(super) fn loop_end_problem(code: &Code, opcodes: &Opcodes, target: usize) -> Option<Problem> {
    let expected: &[Op] = match opcodes.version() {
        Version::V3_13 => &[Op::EndFor, Op::PopTop],
        version if version >= Version::V3_12 => &[Op::EndFor],
        _ => &[],
    };
    let found = |place: usize| code.bytecode.get(target + 2 * place).and_then(|&number| opcodes.op(number));
    let missing = expected.iter().enumerate().find(|&(place, &op)| found(place) != Some(op));
    missing.map(|(_, &op)| Problem::MissingLoopEnd(op))
}

/// Whether an instruction can be part of returning, which raises nothing. 3.15 guards that with too deep a handler.
pub(super) fn is_in_epilogue(op: Op) -> bool {
    matches!(op, Op::LoadCommonConstant | Op::LoadConst | Op::ReturnValue | Op::Nop)
}
