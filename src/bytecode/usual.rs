//! What CPython's compiler would put in the fields of a code object.
//!
//! The assembler fills in what a text leaves out from here, and the disassembler leaves out what agrees with it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;

use super::flow::{Flow, Layout};
use super::positions::Mark;
use super::summary::Summaries;
use super::{Code, Control, Effect, Flags, Instruction, Name, Object, Op, VariableKind, Version};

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
    in_class: bool,
    futures: u32,
}

impl Surroundings {
    /// The surroundings of what is nested in a code object of this kind and with these flags.
    pub fn inside(self, kind: Kind, flags: u32, version: Version) -> Self {
        let in_function = self.in_function || kind == Kind::Function;
        Self { in_function, in_class: kind == Kind::Class, futures: flags & Flags::futures_in(version) }
    }

    /// The flags that `__future__` imports set further out.
    pub fn futures(self) -> u32 {
        self.futures
    }
}

/// `co_flags`, except for the bits of `*args`, `**kwargs` and the docstring.
pub fn flags(code: &Code, layout: &Layout, kind: Kind, surroundings: Surroundings, version: Version) -> u32 {
    let mut has_dynamic_locals = false;
    let ops = layout.instructions().map(|found| {
        has_dynamic_locals |= matches!(found.op, Op::LoadName | Op::StoreName | Op::DeleteName | Op::ImportStar);
        (found.op, found.argument)
    });
    let suspension = suspension_flag(ops, version);
    let kind = true_kind(kind, code.locals.first().map(|name| &name[..]), version);
    let (is_function, is_pypy) = (kind == Kind::Function, version.is_pypy());
    let has_cells = !code.cell_vars.is_empty() || !code.free_vars.is_empty();
    let has_docstring = || match kind {
        Kind::Function => has_doc_slot(kind, &code.name, version) && code.docstring().is_some(),
        _ => code.names.iter().take(4 - usize::from(!version.is_python3())).any(|name| **name == *b"__doc__"),
    };
    let has_no_free_flag = (Version::V2_3..Version::V3_11).contains(&version)
        && (is_function || !is_pypy || (kind == Kind::Module && version.is_python3()));
    let bits = [
        (Flags::OPTIMIZED, is_function && !has_dynamic_locals),
        (Flags::NEWLOCALS, is_function || (kind == Kind::Class && version < Version::V3_4)),
        (Flags::NESTED, is_function && surroundings.in_function && version >= Version::V2_5),
        (Flags::NOFREE, !has_cells && has_no_free_flag),
        (Flags::METHOD, is_function && surroundings.in_class && version >= Version::V3_14),
        (Flags::kill_docstring_in(version), is_pypy && has_docstring()),
    ];
    bits.into_iter()
        .filter(|&(_, is_set)| is_set)
        .fold(surroundings.futures | suspension, |flags, (bit, _)| flags | bit)
}

/// In PyPy 3 a class body takes one parameter, and so is written like a function.
pub fn true_kind(kind: Kind, first_local: Option<&[u8]>, version: Version) -> Kind {
    if version.is_pypy() && version.is_python3() && first_local == Some(b"__locals__") { Kind::Class } else { kind }
}

/// The flag of a generator, a coroutine or an asynchronous generator, if code with these instructions is one.
pub fn suspension_flag(instructions: impl Iterator<Item = (Op, u32)>, version: Version) -> u32 {
    const ASYNC_GEN_WRAP: u32 = 4;
    let (mut yields, mut delegates, mut awaits, mut suspends) = (false, false, false, false);
    let mut stated = None;
    for instruction in instructions {
        match instruction {
            (Op::GenStart, 0) => stated = Some(Flags::GENERATOR),
            (Op::GenStart, 1) => stated = Some(Flags::COROUTINE),
            (Op::GenStart | Op::AsyncGenWrap, _) | (Op::CallIntrinsic1, ASYNC_GEN_WRAP) => {
                stated = Some(Flags::ASYNC_GENERATOR)
            }
            (Op::YieldValue, _) => yields = true,
            (Op::YieldFrom, _) => delegates = true,
            (Op::GetAwaitable | Op::GetAiter, _) => awaits = true,
            (Op::GetAnext, _) if version >= Version::V3_6 => awaits = true,
            (Op::ReturnGenerator, _) => suspends = true,
            _ => {}
        }
    }
    match (awaits, yields) {
        _ if let Some(flag) = stated => flag,
        // From 3.11 an `await` yields too.
        (true, true) if (Version::V3_6..Version::V3_11).contains(&version) => Flags::ASYNC_GENERATOR,
        (true, _) => Flags::COROUTINE,
        _ if yields || delegates => Flags::GENERATOR,
        _ if suspends => Flags::COROUTINE,
        _ => 0,
    }
}

/// The flag that tells of a docstring, from 3.14.
pub fn docstring_flag(has_docstring: bool, version: Version) -> u32 {
    if has_docstring && version >= Version::V3_14 { Flags::HAS_DOCSTRING } else { 0 }
}

/// The instructions that must come ahead of these, if these hold none of them. From 3.10 a frame that lacks them
/// crashes, or is missing from tracebacks. Of `code`, only the kinds of its variables matter.
pub fn missing_prologue(
    instructions: impl Iterator<Item = (Op, u32)> + Clone,
    code: &Code,
    version: Version,
) -> Vec<(Op, u32)> {
    let is_of_prologue = |(op, argument): (Op, u32)| match op {
        Op::Resume => argument % 4 == 0,
        _ => matches!(op, Op::GenStart | Op::CopyFreeVars | Op::MakeCell | Op::ReturnGenerator),
    };
    if version < Version::V3_10 || version.is_pypy() || instructions.clone().any(is_of_prologue) {
        return Vec::new();
    }
    let suspension = suspension_flag(instructions, version);
    if version == Version::V3_10 {
        let kinds = [Flags::GENERATOR, Flags::COROUTINE, Flags::ASYNC_GENERATOR];
        return kinds
            .into_iter()
            .zip(0..)
            .filter(|&(flag, _)| flag == suspension)
            .map(|(_, kind)| (Op::GenStart, kind))
            .collect();
    }
    let of_kind =
        |bit| code.local_kinds.iter().zip(0..).filter(move |&(kind, _)| kind & bit != 0).map(|(_, index)| index);
    let free_count = of_kind(VariableKind::FREE).count() as u32;
    let mut prologue = Vec::from_iter((free_count > 0).then_some((Op::CopyFreeVars, free_count)));
    prologue.extend(of_kind(VariableKind::CELL).map(|index| (Op::MakeCell, index)));
    if suspension != 0 {
        prologue.extend([(Op::ReturnGenerator, 0), (Op::PopTop, 0)]);
    }
    prologue.push((Op::Resume, 0));
    prologue
}

/// Whether constant 0 is kept for the docstring, or `None` in its place.
pub fn has_doc_slot(kind: Kind, name: &[u8], version: Version) -> bool {
    kind == Kind::Function && !is_comprehension(name) && version < Version::V3_14
}

fn is_comprehension(name: &[u8]) -> bool {
    matches!(name, b"<genexpr>" | b"<listcomp>" | b"<setcomp>" | b"<dictcomp>")
}

/// `co_qualname`, given the kind and the qualified name of the parent, if there is one.
pub fn qualified_name(name: &[u8], parent: Option<(Kind, &[u8])>) -> Vec<u8> {
    // Each child repeats its parent's name, which could make a text stand for quadratically many bytes.
    const LONGEST_PARENT: usize = 1024;
    match parent {
        Some((Kind::Module, _)) | None => name.to_vec(),
        Some((_, outer)) if outer.len() > LONGEST_PARENT => name.to_vec(),
        Some((kind, outer)) => {
            let own_name = outer.rsplit(|&byte| byte == b'.').next().unwrap_or(outer);
            let has_locals = kind == Kind::Function && !is_comprehension(own_name);
            [outer, if has_locals { b".<locals>." } else { b"." }, name].concat()
        }
    }
}

/// The variables of a code object as a text declares them.
#[derive(Debug, Clone, Copy)]
pub struct Variables<'a> {
    /// The parameters, then the other local variables.
    pub locals: &'a [Name],
    /// The cell variables, those among the locals included.
    pub cells: &'a [Name],
    /// The free variables.
    pub free: &'a [Name],
}

impl Variables<'_> {
    /// What `co_localsplusnames` has after the locals, and all of `co_localspluskinds`, from 3.11. Of `code`, only
    /// its counts and flags matter.
    pub fn merged(self, code: &Code, kind: Kind, version: Version) -> (Vec<Name>, Vec<u8>) {
        let mut other_cells: HashSet<&Name> = self.cells.iter().collect();
        let is_hidden = kind != Kind::Function && version >= Version::V3_12;
        let local_kind = |(index, name)| {
            let role = if version >= Version::V3_14 { parameter_kind(code, index) } else { 0 };
            let is_cell = !other_cells.is_empty() && other_cells.remove(name);
            VariableKind::LOCAL
                | role
                | (u8::from(is_hidden) * VariableKind::HIDDEN)
                | (u8::from(is_cell) * VariableKind::CELL)
        };
        let mut kinds: Vec<u8> = self.locals.iter().enumerate().map(local_kind).collect();
        let mut names: Vec<Name> = self.cells.iter().filter(|name| other_cells.contains(name)).cloned().collect();
        kinds.resize(self.locals.len() + names.len(), VariableKind::CELL);
        names.extend_from_slice(self.free);
        kinds.resize(self.locals.len() + names.len(), VariableKind::FREE);
        (names, kinds)
    }
}

fn parameter_kind(code: &Code, index: usize) -> u8 {
    let positional_end = i64::from(code.arg_count);
    let keyword_end = positional_end + i64::from(code.keyword_only_count);
    let rest_end = keyword_end + i64::from(code.flags & Flags::VARARGS != 0);
    let ranges = [
        (code.positional_only_count.into(), VariableKind::POSITIONAL),
        (positional_end, VariableKind::POSITIONAL | VariableKind::KEYWORD),
        (keyword_end, VariableKind::KEYWORD),
        (rest_end, VariableKind::STARRED | VariableKind::POSITIONAL),
        (rest_end + i64::from(code.flags & Flags::VARKEYWORDS != 0), VariableKind::STARRED | VariableKind::KEYWORD),
    ];
    ranges.into_iter().find(|&(end, _)| (index as i64) < end).map_or(0, |(_, kind)| kind)
}

/// `co_firstlineno`: the line at which the code stands in its parent, unless its own first mark comes sooner.
pub fn first_line<'a>(line_in_parent: Option<i32>, marks: impl Iterator<Item = &'a Mark>, version: Version) -> i32 {
    // From 3.11 a module opens with an instruction on line 0.
    let first_mark = marks.filter_map(|mark| mark.position.line).find(|&line| line != 0 || version < Version::V3_11);
    line_in_parent.into_iter().chain(first_mark).min().unwrap_or(1)
}

/// `co_stacksize`: CPython's generous estimate, and never less than the code needs.
pub fn stack_size(code: &Code, flow: &Flow, version: Version) -> i32 {
    if flow.varying_depth().is_some() {
        flow.max_depth.saturating_add(STACK_ALLOWANCE)
    } else if version == Version::V2_7 || ((Version::V3_2..Version::V3_7).contains(&version) && !version.is_pypy()) {
        flow.max_depth.max(estimate_stack(code, &flow.layout, version).try_into().unwrap_or(0))
    } else {
        flow.max_depth.max((version >= Version::V3_13).into())
    }
}

/// CPython adds up rough effects along the longest path, and does so before it folds constants.
fn estimate_stack(code: &Code, layout: &Layout, version: Version) -> i64 {
    let summaries = Summaries::of(version);
    let mut jumped_to = BinaryHeap::new();
    let (mut depth, mut peak, mut folded_peak) = (Some(0), 0, 0);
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
