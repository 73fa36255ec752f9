//! What one instruction does to the value stack and the block stack, and where it leads.

use super::check::loop_end_problem;
use super::state::{Depth, Link, Role, State};
use super::walk::Walker;
use super::{Edge, EdgeKind, Problem};
use crate::limits::MAX_BLOCK_DEPTH;
use crate::{Control, Effect, Instruction, Object, Op, Version};

impl Walker<'_> {
    /// `constant` is the top value if that is known, and `taken` whether a branch on it jumps.
    pub(super) fn execute(
        &mut self,
        instruction: Instruction,
        mut state: State,
        constant: Option<&Object>,
        taken: Option<bool>,
    ) {
        let Instruction { op, argument, offset, next, .. } = instruction;
        self.check(instruction, state.depth);
        match (op, self.reason_on_top(state, i64::from(op == Op::PopFinally && argument > 0))) {
            (Op::EndFinally, Some(_)) => return self.exits.push(offset),
            // Only the path on which `__exit__` silences the exception goes on, and it does so as if there were none.
            (Op::WithCleanup | Op::WithCleanupStart, Some(reason)) => {
                let extra_slots = i64::from(self.version().is_python3()) + i64::from(op == Op::WithCleanupStart);
                self.measure(state.depth.plus(if self.version().is_pypy() { 0 } else { extra_slots }));
                state = self.without_reason(state, reason, 1);
            }
            (Op::PopFinally, Some(reason)) => state = self.without_reason(state, reason, 1 + i64::from(argument > 0)),
            _ => {}
        }
        state.depth = self.apply_effect(instruction, state.depth, constant);
        let target = instruction.target().unwrap_or(next);
        match instruction.control() {
            Control::Next if closes_block(op) && !self.version().has_exception_table() => {
                self.pop_block(instruction, state);
            }
            Control::Next => {
                // A generator need not be resumed.
                if matches!(op, Op::YieldValue | Op::YieldFrom) {
                    self.exits.push(offset);
                }
                self.follow(Edge { from: offset, to: next, kind: EdgeKind::Next }, state, self.loaded(instruction));
            }
            Control::Jump => self.jump(offset, target, state),
            Control::Branch(extra) => {
                if taken != Some(false) {
                    self.branch(instruction, target, State { depth: state.depth.plus(extra.into()), ..state });
                }
                if taken != Some(true) {
                    self.go_on(instruction, state);
                }
            }
            Control::Setup => self.push_block(instruction, target, state),
            Control::Unwind => self.unwind(instruction, target, state),
            Control::Exit => self.exits.push(offset),
        }
    }

    /// The reason for running a `finally` clause, if it lies this far under the top of the stack.
    fn reason_on_top(&self, state: State, above: i64) -> Option<Link> {
        let is_on_top = |top| state.depth == Depth::Known(top).plus(above);
        self.states.chains.top(state.reasons).filter(|link| link.role.top().is_some_and(is_on_top))
    }

    /// The state with this many plain values in place of a reason and what lies above it.
    fn without_reason(&self, state: State, reason: Link, values: i64) -> State {
        let is_for_reason = |block: &Link| block.role == Role::Handling && matches!(reason.role, Role::Raised(_));
        let blocks = self.states.chains.top(state.blocks).filter(is_for_reason).map_or(state.blocks, |top| top.outer);
        State { depth: reason.level.plus(values), blocks, reasons: reason.outer }
    }

    fn apply_effect(&mut self, instruction: Instruction, depth: Depth, constant: Option<&Object>) -> Depth {
        let Effect { mut pops, pushes } = self.summaries.effect(&instruction);
        let op = instruction.op;
        // Before 2.5 the cells lie on the stack one by one, and only the code object knows how many there are.
        if op == Op::MakeClosure
            && self.version() < Version::V2_5
            && let Some(Object::Code(inner)) = constant
        {
            pops += inner.free_vars.len() as u64;
        }
        match depth {
            Depth::Known(holds) if (holds as u64) < pops => {
                self.keep_trail(instruction.offset, 0);
                self.report(instruction.offset, Problem::StackUnderflow { op, needs: pops, holds });
                Depth::Lost
            }
            _ => depth.plus(pushes as i64 - pops as i64),
        }
    }

    fn branch(&mut self, Instruction { op, offset, .. }: Instruction, target: usize, mut state: State) {
        match (op, state.depth) {
            // The way back is the step to the next instruction, so this path ends at the clause's `END_FINALLY`.
            (Op::CallFinally, Depth::Known(top)) => {
                state.reasons = self.states.chains.push(state.reasons, Role::Called(top), state.depth.plus(-1));
            }
            (Op::ForIter, _) if let Some(problem) = loop_end_problem(self.code, self.opcodes, target) => {
                // The interpreter does not run what stands there, so its effect on the stack would mislead.
                self.report(offset, problem);
                state.depth = Depth::Lost;
            }
            _ => {}
        }
        self.jump(offset, target, state);
    }

    fn push_block(&mut self, instruction: Instruction, target: usize, state: State) {
        let Instruction { op, offset, .. } = instruction;
        // PyPy keeps its blocks in a list that can grow.
        let limit = if self.version().is_pypy() { 4 * MAX_BLOCK_DEPTH } else { MAX_BLOCK_DEPTH };
        if self.states.chains.links(state.blocks).count() >= limit {
            return self.stop(offset, Problem::BlockOverflow(limit));
        }
        // What `__enter__` gave lies above the block.
        let level = state.depth.plus(-i64::from(matches!(op, Op::SetupWith | Op::SetupAsyncWith)));
        let role = if op == Op::SetupLoop { Role::Loop(target as u32) } else { Role::Guard(target as u32) };
        if op != Op::SetupLoop {
            let entry = self.enter_handler(op, level, state);
            self.follow(Edge { from: offset, to: target, kind: EdgeKind::Exception }, entry, None);
        }
        let blocks = self.states.chains.push(state.blocks, role, level);
        self.go_on(instruction, State { blocks, ..state });
    }

    fn enter_handler(&mut self, setup: Op, level: Depth, mut state: State) -> State {
        let version = self.version();
        state.depth = level.plus(match (version.is_pypy(), version.is_python3()) {
            (true, _) if setup != Op::SetupExcept => 1,
            (false, true) => 6,
            _ => 3,
        });
        if version.is_python3() {
            state.blocks = self.states.chains.push(state.blocks, Role::Handling, level);
        }
        // From 3.9 a `finally` clause is copied for each way into it, and none asks for the reason.
        if version < Version::V3_9
            && let Depth::Known(top) = state.depth
        {
            state.reasons = self.states.chains.push(state.reasons, Role::Raised(top), level);
        }
        state
    }

    fn pop_block(&mut self, instruction: Instruction, mut state: State) {
        let fits = |block: &Link| (block.role == Role::Handling) == (instruction.op != Op::PopBlock);
        match self.states.chains.top(state.blocks).filter(fits) {
            // From 3.8 a value may be on its way out, and so the stack is left as it is.
            Some(block) if self.version() >= Version::V3_8 => state.blocks = block.outer,
            Some(block) => state = State { depth: state.depth.unwound_to(block.level), blocks: block.outer, ..state },
            None => self.report(instruction.offset, Problem::BlockUnderflow(instruction.op)),
        }
        self.go_on(instruction, state);
    }

    /// `break` and `continue`. The `finally` clauses on the way are checked from their own blocks.
    fn unwind(&mut self, Instruction { op, offset, .. }: Instruction, target: usize, mut state: State) {
        while let Some(block) = self.states.chains.top(state.blocks) {
            if matches!(block.role, Role::Loop(_)) && op == Op::ContinueLoop {
                return self.jump(offset, target, state);
            }
            state = State { depth: state.depth.unwound_to(block.level), blocks: block.outer, ..state };
            match block.role {
                Role::Loop(end) => return self.jump(offset, end as usize, state),
                Role::Guard(handler) if self.drops_exit_method(handler as usize) => state.depth = state.depth.plus(-1),
                _ => {}
            }
        }
        self.stop(offset, Problem::BlockUnderflow(op));
    }

    fn drops_exit_method(&self, handler: usize) -> bool {
        let first = self.opcodes.decode(&self.code.bytecode, handler);
        first.is_ok_and(|first| matches!(first.op, Op::WithCleanup | Op::WithCleanupStart))
    }

    fn go_on(&mut self, instruction: Instruction, state: State) {
        self.follow(Edge { from: instruction.offset, to: instruction.next, kind: EdgeKind::Next }, state, None);
    }

    fn jump(&mut self, from: usize, to: usize, state: State) {
        self.follow(Edge { from, to, kind: EdgeKind::Jump }, state, None);
    }

    fn version(&self) -> Version {
        self.opcodes.version()
    }
}

fn closes_block(op: Op) -> bool {
    matches!(op, Op::PopBlock | Op::PopExcept | Op::EndAsyncFor)
}

/// Whether an instruction does no more than its row of the table says, and goes on.
#[inline]
pub(super) fn is_plain(op: Op) -> bool {
    op.control() == Control::Next
        && !closes_block(op)
        && !matches!(op, Op::YieldValue | Op::YieldFrom | Op::MakeClosure)
}

/// Whether a conditional jump on a constant is taken. Obfuscators hide junk behind those that never are.
pub(super) fn is_taken(op: Op, constant: &Object, version: Version) -> Option<bool> {
    if let Some(wanted) = op.jumps_if_none() {
        return Some((*constant == Object::None) == wanted);
    }
    match constant {
        Object::List(_) | Object::Set(_) | Object::Dict(_) => None,
        // From 3.13 the jump expects a `bool`.
        _ if version >= Version::V3_13 && !matches!(constant, Object::Bool(_)) => None,
        _ => Some(constant.is_true() == op.jumps_if()?),
    }
}
