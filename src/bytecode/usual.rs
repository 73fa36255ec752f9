//! What CPython's compiler would put in the fields of a code object.
//!
//! The assembler fills in what a text leaves out from here, and the disassembler leaves out what agrees with it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::flow::{Flow, Layout};
use super::{Code, Control, Effect, Flags, Instruction, Object, Op, Version};

/// The name of a module's code.
pub const MODULE_NAME: &[u8] = b"<module>";
/// The file name of code whose text gives none. It is fixed, so that the same text always gives the same bytes.
pub const FILENAME: &[u8] = b"<pyasm>";
/// The spare stack slots for code whose depth depends on its data.
pub const STACK_ALLOWANCE: i32 = 1024;

/// What a code object is the body of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A module.
    Module,
    /// A class.
    Class,
    /// A function, a lambda or a comprehension.
    Function,
}

/// What a code object takes over from those around it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Surroundings {
    in_function: bool,
    futures: u32,
}

impl Surroundings {
    /// The surroundings of what is nested in a code object of this kind and with these flags.
    pub fn inside(self, kind: Kind, flags: u32) -> Self {
        Self { in_function: self.in_function || kind == Kind::Function, futures: flags & Flags::FUTURES }
    }

    /// The flags that `__future__` imports set further out.
    pub fn futures(self) -> u32 {
        self.futures
    }
}

/// `co_flags`, except for the bits of `*args` and `**kwargs`.
pub fn flags(code: &Code, layout: &Layout, kind: Kind, surroundings: Surroundings, version: Version) -> u32 {
    let (mut yields, mut awaits, mut has_dynamic_locals) = (false, false, false);
    for instruction in layout.instructions() {
        match instruction.op {
            Op::YieldValue | Op::YieldFrom => yields = true,
            Op::GetAwaitable | Op::GetAiter => awaits = true,
            Op::LoadName | Op::StoreName | Op::DeleteName | Op::ImportStar => has_dynamic_locals = true,
            _ => {}
        }
    }
    let (is_function, is_pypy) = (kind == Kind::Function, version == Version::PyPy2_7);
    let has_cells = !code.cell_vars.is_empty() || !code.free_vars.is_empty();
    let has_docstring = || match kind {
        Kind::Function => has_doc_slot(kind, &code.name) && code.docstring().is_some(),
        _ => code.names.iter().take(3).any(|name| **name == *b"__doc__"),
    };
    let bits = [
        (Flags::OPTIMIZED, is_function && !has_dynamic_locals),
        (Flags::NEWLOCALS, is_function || (kind == Kind::Class && version < Version::V3_4)),
        (Flags::NESTED, is_function && surroundings.in_function && version >= Version::V2_5),
        (Flags::GENERATOR, yields && !awaits),
        (Flags::COROUTINE, awaits),
        (Flags::NOFREE, !has_cells && version >= Version::V2_3 && (is_function || !is_pypy)),
        (Flags::KILL_DOCSTRING, is_pypy && has_docstring()),
    ];
    bits.into_iter().filter(|&(_, is_set)| is_set).fold(surroundings.futures, |flags, (bit, _)| flags | bit)
}

/// Whether constant 0 is kept for the docstring, or `None` in its place.
pub fn has_doc_slot(kind: Kind, name: &[u8]) -> bool {
    kind == Kind::Function && !matches!(name, b"<genexpr>" | b"<listcomp>" | b"<setcomp>" | b"<dictcomp>")
}

/// `co_firstlineno`: the line at which the code stands in its parent, unless its own first mark comes sooner.
pub fn first_line(line_in_parent: Option<i32>, first_mark: Option<i32>) -> i32 {
    line_in_parent.into_iter().chain(first_mark).min().unwrap_or(1)
}

/// `co_stacksize`: CPython's generous estimate, and never less than the code needs.
pub fn stack_size(code: &Code, flow: &Flow, version: Version) -> i32 {
    if flow.varying_depth().is_some() {
        flow.max_depth.saturating_add(STACK_ALLOWANCE)
    } else if version == Version::V2_7 || version >= Version::V3_2 {
        flow.max_depth.max(estimate_stack(code, &flow.layout, version).try_into().unwrap_or(0))
    } else {
        flow.max_depth
    }
}

/// CPython adds up rough effects along the longest path, and does so before it folds constants.
fn estimate_stack(code: &Code, layout: &Layout, version: Version) -> i64 {
    let mut jumped_to = BinaryHeap::new();
    let (mut depth, mut peak, mut folded_peak) = (Some(0), 0, 0);
    for instruction in layout.instructions() {
        while let Some(&Reverse((_, arriving))) = jumped_to.peek().filter(|Reverse((to, _))| *to <= instruction.offset)
        {
            depth = depth.max(Some(arriving));
            jumped_to.pop();
        }
        let Some(before) = depth else { continue };
        let after = before + rough_effect(instruction, version);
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

fn slots_to_build(constant: &Object) -> i64 {
    let length = |object: &Object| object.items().map_or(1, |items| items.len().max(1) as i64);
    length(constant) - 1 + constant.items().and_then(|items| items.last()).map_or(1, length)
}

fn rough_effect(instruction: &Instruction, version: Version) -> i64 {
    match (instruction.op, version.is_python3()) {
        (Op::SetupWith, false) => 4,
        (Op::EndFinally, false) => -3,
        (Op::SetupWith, true) => 7,
        (Op::SetupExcept | Op::SetupFinally | Op::SetupAsyncWith, true) => 6,
        (Op::WithCleanupFinish, _) => -1,
        (op, _) => {
            let Effect { pops, pushes } = op.effect(instruction.argument, version);
            pushes as i64 - pops as i64
        }
    }
}
