//! The stack size that CPython's compiler would declare.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::flow::{Flow, Layout};
use crate::summary::Summaries;
use crate::{Code, Control, Effect, Instruction, Object, Op, Version};

/// The spare stack slots for code whose depth depends on its data.
pub const STACK_ALLOWANCE: i32 = 1024;

/// `co_stacksize`: CPython's generous estimate, and never less than the code needs.
pub fn stack_size(code: &Code, flow: &Flow, version: Version) -> i32 {
    if flow.varying_depth().is_some() {
        flow.max_depth.saturating_add(STACK_ALLOWANCE)
    } else if version == Version::V2_7 || ((Version::V3_2..Version::V3_7).contains(&version) && !version.is_pypy()) {
        flow.max_depth.max(estimate_stack(code, &flow.layout, version).try_into().unwrap_or(0))
    } else {
        flow.max_depth.max(if version >= Version::V3_13 { 1 } else { 0 })
    }
}

/// CPython adds up rough effects along the longest path, and does so before it folds constants.
fn estimate_stack(code: &Code, layout: &Layout, version: Version) -> i64 {
    let summaries = Summaries::of(version);
    // The targets that lie ahead, nearest first, each with the depth that the jump brings.
    let mut jumped_to = BinaryHeap::new();
    let mut depth = Some(0);
    let mut peak = 0;
    let mut folded_peak = 0;
    for instruction in layout.instructions() {
        while let Some(&Reverse((_, arriving))) = jumped_to.peek().filter(|Reverse((to, _))| *to <= instruction.offset)
        {
            depth = depth.max(Some(arriving));
            jumped_to.pop();
        }
        let Some(before) = depth else { continue };
        let after = before + rough_effect(instruction, summaries);
        // The names of a `from` import are a tuple that was never built on the stack.
        peak = peak.max(after).max(if instruction.op == Op::ImportName { 0 } else { folded_peak });
        folded_peak = match instruction.op {
            Op::LoadConst => before + code.consts.get(instruction.argument as usize).map_or(1, slots_to_build),
            _ => 0,
        };
        if let Some(target) = instruction.target().filter(|&target| target > instruction.offset) {
            let at_target = match (instruction.op, instruction.op.control()) {
                (Op::SetupExcept | Op::SetupFinally, _) => after + 3,
                (_, Control::Branch(extra)) => after + i64::from(extra),
                _ => after,
            };
            peak = peak.max(at_target);
            jumped_to.push(Reverse((target, at_target)));
        }
        depth = (instruction.op.control() != Control::Jump).then_some(after);
    }
    peak
}

/// How deep the stack got while a constant was built from its items, before the compiler folded it.
fn slots_to_build(constant: &Object) -> i64 {
    let Some(items) = constant.items() else { return 1 };
    let length = |object: &Object| object.items().map_or(1, |items| items.len().max(1) as i64);
    length(constant) - 1 + items.last().map_or(1, length)
}

#[inline(always)]
fn rough_effect(instruction: &Instruction, summaries: &Summaries) -> i64 {
    match (instruction.op, instruction.version.is_python3()) {
        (Op::SetupWith, false) => 4,
        (Op::EndFinally, false) => -3,
        (Op::SetupWith, true) => 7,
        (Op::SetupExcept | Op::SetupFinally | Op::SetupAsyncWith, true) => 6,
        (Op::WithCleanupFinish, _) => -1,
        _ => {
            let Effect { pops, pushes } = summaries.effect(instruction);
            pushes as i64 - pops as i64
        }
    }
}
