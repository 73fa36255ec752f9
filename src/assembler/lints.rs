//! Warnings about code that is sound, but that no compiler writes and that is most likely a mistake.

use super::findings::{Subject, values};
use super::link::Linker;
use bytecode::flow::{Edge, EdgeKind, OpenBlock, StackState};
use bytecode::literal::printable;
use bytecode::usual::{self, Kind};
use bytecode::{Instruction, Name, Object, Op, Operand, Version};

/// How many parameters of a function each name is compared with.
const MOST_PARAMETERS: usize = 32;

impl<'s> Linker<'s, '_> {
    pub(super) fn lint(&mut self, subject: Subject<'s, '_>) {
        self.lint_joins(subject);
        self.lint_parameters(subject);
        // Compilers can write the rest for odd sources, and they always name the source.
        if *subject.code.filename == *usual::FILENAME {
            self.lint_unset_locals(subject);
            for (one, next) in subject.flow.layout.instructions().zip(subject.flow.layout.instructions().skip(1)) {
                if let Some((message, help)) = mismatch(subject, one, next) {
                    self.log.warning_with(subject.text_at(next.offset), message, |warning| warning.with_help(help));
                }
            }
        }
    }

    /// Looks at each place where paths meet, and reports the first at which their stacks differ.
    fn lint_joins(&mut self, subject: Subject<'s, '_>) {
        let flow = subject.flow;
        // After `POP_FINALLY` the ways into a clause go on together, each with what it had on the stack.
        let has_shared_exits = || flow.layout.instructions().any(|found| found.op == Op::PopFinally);
        let is_entered_open = |offset| {
            let is_own = |(block, _)| block == OpenBlock::Guard(offset) || block == OpenBlock::Loop(offset);
            flow.states_at(offset).any(|state| state.blocks().next().is_some_and(is_own))
        };
        let depths_apart = |offset| {
            let first = flow.states_at(offset).find(|state| !state.is_unwinding())?;
            let differs = |other: &StackState<'_>| other.has_blocks_of(&first) && other.depth() != first.depth();
            first.depth().zip(flow.states_at(offset).find(differs)?.depth())
        };
        let targets = || flow.layout.instructions().filter_map(Instruction::target);
        if let Some(offset) = targets().filter(|&offset| is_entered_open(offset)).min() {
            let help = "close the block with `POP_BLOCK` on the way here, or it will catch what comes later";
            let message = "control gets here while the block that leads here is still open";
            self.log.warning_with(subject.text_at(offset), message, |warning| warning.with_help(help));
        } else if let Some((offset, (one, other))) =
            targets().filter_map(|offset| Some((offset, depths_apart(offset)?))).min()
            && !has_shared_exits()
        {
            let fewer = values(one.min(other));
            let more = values(one.max(other));
            let message = format!("paths meet here with different stacks: one with {fewer}, another with {more}");
            let ways_in = flow.edges.iter().filter(|edge| edge.to == offset && edge.kind != EdgeKind::Exception);
            let label = |edge: &Edge| Some(format!("this way brings {}", values(depth_along(subject, edge)?)));
            let related: Vec<_> = ways_in
                .take(4)
                .filter_map(|edge| Some((self.log.span(subject.text_at(edge.from)), label(edge)?)))
                .collect();
            self.log.warning_with(subject.text_at(offset), message, |warning| {
                let warning =
                    related.into_iter().fold(warning, |warning, (span, label)| warning.with_related(span, label));
                warning.with_help("make every branch push and pop the same number of values")
            });
        }
    }

    fn lint_parameters(&mut self, subject: Subject<'s, '_>) {
        // Before nested scopes, a function with `exec` had its parameters in a dictionary.
        let Some(parameters) =
            subject.unit.parameters.as_ref().filter(|_| self.program.opcodes.version() >= Version::V2_1)
        else {
            return;
        };
        let by_name = |found: &&Instruction| matches!(found.op, Op::LoadName | Op::LoadGlobal | Op::StoreName);
        let mut names: Vec<&[u8]> = parameters.all().take(MOST_PARAMETERS).map(|entry| &entry.value[..]).collect();
        for instruction in subject.flow.layout.instructions().filter(by_name) {
            let place = name_of(subject, instruction).and_then(|name| names.iter().position(|&known| *known == **name));
            if let Some(name) = place.map(|place| names.swap_remove(place)) {
                let name = printable(name);
                let cure = if instruction.op == Op::StoreName { "STORE_FAST" } else { "LOAD_FAST" };
                let message = format!("`{name}` is a parameter, which {} does not see", instruction.op.name());
                let help = format!("write `{cure} {name}`");
                self.log.warning_with(subject.text_at(instruction.offset), message, |warning| warning.with_help(help));
            }
        }
    }

    fn lint_unset_locals(&mut self, subject: Subject<'s, '_>) {
        if subject.unit.settings.arg_count.is_some() || self.program.opcodes.version() < Version::V1_3 {
            return;
        }
        let mut is_unset = unset_locals(subject);
        for load in subject.flow.layout.instructions().filter(|found| found.op == Op::LoadFast) {
            let index = load.argument as usize;
            if is_unset.get(index) == Some(&true) {
                // One warning for each variable will do.
                is_unset[index] = false;
                let name = &subject.code.locals[index];
                let message = format!("the local variable `{}` is never set", printable(name));
                self.log.warning_with(subject.text_at(load.offset), message, |warning| {
                    warning.with_help(unset_local_help(subject, name))
                });
            }
        }
    }
}

/// For each local variable, whether it is neither a parameter, nor free, nor stored anywhere.
fn unset_locals(Subject { unit, code, flow, .. }: Subject<'_, '_>) -> Vec<bool> {
    let mut is_unset = vec![true; code.local_count.clamp(0, code.locals.len() as i32) as usize];
    let mut set = |index: usize| {
        if let Some(is_unset) = is_unset.get_mut(index) {
            *is_unset = false;
        }
    };
    let parameter_count = unit.parameters.as_ref().map_or(0, |parameters| parameters.all().count());
    // From 3.11 the free variables are the last of the locals.
    let first_free = code.locals.len().saturating_sub(code.free_names().count() - code.free_vars.len());
    (0..parameter_count).chain(first_free..code.locals.len()).for_each(&mut set);
    for instruction in flow.layout.instructions() {
        let [first, second] = instruction.pair().map(|index| index as usize);
        match instruction.op {
            Op::StoreFast | Op::MakeCell => set(instruction.argument as usize),
            Op::StoreFastLoadFast => set(first),
            Op::StoreFastStoreFast => {
                set(first);
                set(second);
            }
            _ => {}
        }
    }
    is_unset
}

fn unset_local_help(Subject { unit, code, .. }: Subject<'_, '_>, name: &Name) -> String {
    let shown = printable(name);
    if code.names.contains(name) {
        format!(
            "`STORE_FAST` and `LOAD_FAST` go together; a variable stored otherwise is read with `LOAD_NAME {shown}`"
        )
    } else if unit.kind() == Kind::Class {
        format!("if it is a parameter, list it: `.code {}({shown})`", printable(&unit.name))
    } else {
        "store it with `STORE_FAST`, make it a parameter, or use `LOAD_GLOBAL`".to_owned()
    }
}

fn name_of<'a>(subject: Subject<'_, 'a>, instruction: &Instruction) -> Option<&'a Name> {
    subject.code.name_at(instruction.operand(), instruction.index())
}

/// The depth with which control arrives along an edge, if it is always the same.
fn depth_along(subject: Subject<'_, '_>, edge: &Edge) -> Option<i32> {
    let instruction = subject.instruction_at(edge.from)?;
    let extra = match (instruction.control(), edge.kind) {
        (bytecode::Control::Branch(extra), EdgeKind::Jump) => extra.into(),
        _ => 0,
    };
    let effect = instruction.effect();
    (i64::from(subject.flow.depth_at(edge.from)?) + effect.pushes as i64 - effect.pops as i64 + extra).try_into().ok()
}

/// What is wrong, and the cure, if an instruction cannot use the value that the one before it leaves.
fn mismatch(subject: Subject<'_, '_>, one: &Instruction, next: &Instruction) -> Option<(&'static str, &'static str)> {
    let constant = subject.code.consts.get(one.argument as usize).filter(|_| one.op == Op::LoadConst);
    let is_plain_value =
        matches!(one.operand(), Operand::Const | Operand::Name | Operand::Local) && one.effect().pushes > 0;
    let is_store = matches!(next.op, Op::StoreName | Op::StoreFast | Op::StoreGlobal);
    Some(match (constant, next.op) {
        (Some(Object::Code(_)), _) if is_store || (next.op == Op::CallFunction && next.argument == 0) => {
            ("this is given a code object, which cannot be called", "make a function of it first, with `MAKE_FUNCTION`")
        }
        (Some(Object::Code(inner)), Op::MakeFunction) if !inner.free_vars.is_empty() && one.version < Version::V3_0 => {
            (
                "this code has free variables, and gets no cells",
                "push a tuple of `LOAD_CLOSURE` cells, and use `MAKE_CLOSURE`",
            )
        }
        (Some(other), Op::MakeFunction)
            if !matches!(other, Object::Code(_)) && Op::MakeFunction.effect(0, one.version).pops == 1 =>
        {
            (
                "MAKE_FUNCTION needs a code object on top of the stack",
                "push any defaults first, then `LOAD_CONST @name`",
            )
        }
        (_, Op::ForIter) if constant.is_some() || matches!(one.op, Op::BuildList | Op::BuildTuple | Op::BuildSet) => {
            ("FOR_ITER needs an iterator, and this is none", "put `GET_ITER` ahead of the loop's label")
        }
        (None, op)
            if op.jumps_if().is_some()
                && one.version >= Version::V3_13
                && (is_plain_value || one.op == Op::BinaryOp) =>
        {
            ("from 3.13 this jump tests only `True` and `False`", "put `TO_BOOL` ahead of it")
        }
        _ => return None,
    })
}
