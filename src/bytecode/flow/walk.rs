//! Follows every path through a code object, depth first, keeping track of the value stack and the block stack.

use super::state::{Chain, Chains, Depth, Role, State};
use super::{Edge, EdgeKind, Finding, Flow, Layout, Problem};
use crate::limits::MAX_BLOCK_DEPTH;
use crate::limits::MAX_STATES_PER_OFFSET;
use crate::{Code, Control, DecodeError, Effect, Instruction, Object, Op, Opcodes, Operand, Version};

pub(super) fn walk(code: &Code, opcodes: &Opcodes) -> Flow {
    let length = code.bytecode.len();
    let state = State { depth: Depth::Known(0), blocks: Chain::default(), raised: Chain::default() };
    let mut walker = Walker {
        code,
        opcodes,
        chains: Chains::default(),
        pending: vec![Step { offset: 0, state, constant: None, path_length: 0 }],
        visits: Vec::with_capacity(length / 2),
        last_visit: vec![None; length + 1],
        path: Vec::with_capacity(length / 2),
        exits: Vec::new(),
        varying_loops: Vec::new(),
        flow: Flow {
            layout: Layout::default(),
            findings: Vec::new(),
            edges: Vec::with_capacity(length / 2),
            handlers: Vec::new(),
            max_depth: 0,
        },
    };
    while let Some(step) = walker.pending.pop() {
        let step = walker.skim(step);
        walker.take(step);
    }
    walker.finish()
}

/// An offset that is still to be visited.
struct Step<'a> {
    offset: usize,
    state: State,
    /// The top value, if the instruction before loaded it as a constant.
    constant: Option<&'a Object>,
    /// How many visits led here.
    path_length: usize,
}

struct Visit {
    /// There is none if the visit followed only one way out, and so cannot stand for a later one.
    state: Option<State>,
    place_in_path: u32,
    /// The visit before this one to the same offset.
    earlier: Option<u32>,
}

struct Walker<'a> {
    code: &'a Code,
    opcodes: &'a Opcodes,
    chains: Chains,
    pending: Vec<Step<'a>>,
    visits: Vec<Visit>,
    /// By offset.
    last_visit: Vec<Option<u32>>,
    /// The visits from the entry to the current one.
    path: Vec<u32>,
    /// The offsets at which control can leave the frame.
    exits: Vec<usize>,
    /// The heads of loops that change the depth, each with its fault should the loop never end.
    varying_loops: Vec<Finding>,
    flow: Flow,
}

impl<'a> Walker<'a> {
    /// Passes over new instructions that only move values and are in order, which is most of any code.
    fn skim(&mut self, mut step: Step<'a>) -> Step<'a> {
        let Depth::Known(mut depth) = step.state.depth else { return step };
        if self.chains.top(step.state.raised).is_some() {
            return step;
        }
        self.path.truncate(step.path_length);
        let handler = self.handler(step.state);
        while self.last_visit[step.offset].is_none()
            && let Ok(instruction) = self.opcodes.decode(&self.code.bytecode, step.offset)
            && let Instruction { op, argument, offset, next } = instruction
            && is_plain(op)
            && next < self.code.bytecode.len()
            && let Effect { pops, pushes } = op.effect(argument, self.opcodes.version())
            && let Some(Ok(after)) = (depth as u64).checked_sub(pops).map(|left| i32::try_from(left + pushes))
        {
            self.check_argument(instruction);
            self.record(offset, Some(step.state), handler);
            self.flow.edges.push(Edge { from: offset, to: next, kind: EdgeKind::Next });
            depth = after;
            step.state.depth = Depth::Known(depth);
            self.measure(step.state.depth);
            (step.offset, step.constant, step.path_length) = (next, self.loaded(instruction), self.path.len());
        }
        step
    }

    #[inline]
    fn record(&mut self, offset: usize, state: Option<State>, handler: Option<usize>) {
        let visit = self.visits.len() as u32;
        let earlier = self.last_visit[offset].replace(visit);
        self.visits.push(Visit { state, place_in_path: self.path.len() as u32, earlier });
        self.path.push(visit);
        if let Some(handler) = handler {
            self.flow.handlers.push((offset, handler));
        }
    }

    fn loaded(&self, instruction: Instruction) -> Option<&'a Object> {
        self.code.consts.get(instruction.argument as usize).filter(|_| instruction.op == Op::LoadConst)
    }

    fn take(&mut self, Step { offset, state, constant, path_length }: Step<'a>) {
        self.path.truncate(path_length);
        let decoded = self.opcodes.decode(&self.code.bytecode, offset);
        let taken = decoded.ok().zip(constant).and_then(|(instruction, value)| is_taken(instruction.op, value));
        let Some(state) = (if taken.is_some() { Some(state) } else { self.admit(offset, state) }) else { return };
        self.record(offset, taken.is_none().then_some(state), self.handler(state));
        match decoded {
            Ok(instruction) => self.execute(instruction, state, constant, taken),
            Err(error) => self.stop(offset, Problem::Undecodable(error)),
        }
    }

    fn visits_to(&self, offset: usize) -> impl Iterator<Item = (u32, &Visit)> {
        std::iter::successors(self.last_visit[offset], |&visit| self.visits[visit as usize].earlier)
            .map(|visit| (visit, &self.visits[visit as usize]))
    }

    /// The state in which to visit an offset, unless that would show nothing new.
    fn admit(&mut self, offset: usize, state: State) -> Option<State> {
        let (mut count, mut round_before) = (0, None);
        for (number, visit) in self.visits_to(offset) {
            let Some(seen) = visit.state else { continue };
            if seen == state {
                return None;
            } else if seen.blocks == state.blocks && self.path.get(visit.place_in_path as usize) == Some(&number) {
                round_before = round_before.or(Some(seen.depth));
            }
            count += 1;
        }
        match (round_before, state.depth) {
            (Some(Depth::Known(before)), Depth::Known(now)) if before != now => {
                let problem = if now > before { Problem::EndlessGrowth } else { Problem::EndlessShrinking };
                self.varying_loops.push(Finding { offset, problem });
                self.exits.extend(self.handler(state).map(|_| offset));
            }
            _ if count < MAX_STATES_PER_OFFSET => return Some(state),
            (_, Depth::Known(_)) => self.report(offset, Problem::TooManyPaths),
            _ => return (count < 2 * MAX_STATES_PER_OFFSET).then_some(state),
        }
        self.admit(offset, State { depth: Depth::Varying, raised: Chain::default(), ..state })
    }

    fn handler(&self, state: State) -> Option<usize> {
        self.chains.links(state.blocks).find_map(|link| if let Role::Guard(at) = link.role { Some(at) } else { None })
    }

    fn execute(&mut self, instruction: Instruction, mut state: State, constant: Option<&Object>, taken: Option<bool>) {
        let Instruction { op, offset, next, .. } = instruction;
        self.check_argument(instruction);
        let raised = self
            .chains
            .top(state.raised)
            .filter(|link| matches!(link.role, Role::Raised(top) if state.depth == Depth::Known(top)));
        match (op, raised) {
            (Op::EndFinally, Some(_)) => return self.exits.push(offset),
            // Only the path on which `__exit__` silences the exception goes on, and it does so as if there were none.
            (Op::WithCleanup | Op::WithCleanupStart, Some(exception)) => {
                self.measure(state.depth.plus(self.extra_slots_in_cleanup(op)));
                state = State { depth: exception.level.plus(1), raised: exception.outer, ..state };
                if let Some(block) = self.chains.top(state.blocks).filter(|block| block.role == Role::Handling) {
                    state.blocks = block.outer;
                }
            }
            _ => {}
        }
        state.depth = self.apply_effect(instruction, state.depth, constant);
        let target = instruction.target().unwrap_or(next);
        match op.control() {
            Control::Next if matches!(op, Op::PopBlock | Op::PopExcept) => self.pop_block(instruction, state),
            Control::Next => {
                self.exits.extend(matches!(op, Op::YieldValue | Op::YieldFrom).then_some(offset));
                self.follow(Edge { from: offset, to: next, kind: EdgeKind::Next }, state, self.loaded(instruction));
            }
            Control::Jump => self.jump(offset, target, state),
            Control::Branch(extra) => {
                if taken != Some(false) {
                    self.jump(offset, target, State { depth: state.depth.plus(extra.into()), ..state });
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

    fn extra_slots_in_cleanup(&self, op: Op) -> i64 {
        i64::from(self.opcodes.version().is_python3()) + i64::from(op == Op::WithCleanupStart)
    }

    #[inline]
    fn check_argument(&mut self, Instruction { op, argument, offset, .. }: Instruction) {
        let length = match self.opcodes.operand(op) {
            // The frame is sized by the count, whatever names there are.
            Operand::Local => Some(self.code.local_count.max(0) as usize),
            operand => self.code.table_len(operand),
        };
        let problem = match (op, length) {
            (_, Some(length)) if argument as usize >= length => Problem::BadIndex { op, index: argument, length },
            (Op::StopCode, _) => Problem::StopCode,
            (Op::RaiseVarargs, _) if argument > 3 => Problem::BadArgument { op, argument },
            (Op::DupTopx, _) if !(1..=5).contains(&argument) => Problem::BadArgument { op, argument },
            _ => return,
        };
        self.report(offset, problem);
    }

    fn apply_effect(&mut self, instruction: Instruction, depth: Depth, constant: Option<&Object>) -> Depth {
        let (op, version) = (instruction.op, self.opcodes.version());
        let Effect { mut pops, pushes } = op.effect(instruction.argument, version);
        // Before 2.5 the cells lie on the stack one by one, and only the code object knows how many there are.
        if let (Op::MakeClosure, Some(Object::Code(inner)), true) = (op, constant, version < Version::V2_5) {
            pops += inner.free_vars.len() as u64;
        }
        match depth {
            Depth::Known(holds) if (holds as u64) < pops => {
                self.report(instruction.offset, Problem::StackUnderflow { op, needs: pops, holds });
                Depth::Lost
            }
            _ => depth.plus(pushes as i64 - pops as i64),
        }
    }

    fn push_block(&mut self, instruction: Instruction, target: usize, state: State) {
        let Instruction { op, offset, .. } = instruction;
        if self.chains.links(state.blocks).count() >= MAX_BLOCK_DEPTH {
            return self.stop(offset, Problem::BlockOverflow);
        }
        // What `__enter__` gave lies above the block.
        let level = state.depth.plus(-i64::from(matches!(op, Op::SetupWith | Op::SetupAsyncWith)));
        let role = if op == Op::SetupLoop { Role::Loop(target) } else { Role::Guard(target) };
        if op != Op::SetupLoop {
            let entry = self.enter_handler(op, level, state);
            self.follow(Edge { from: offset, to: target, kind: EdgeKind::Exception }, entry, None);
        }
        let blocks = self.chains.push(state.blocks, role, level);
        self.go_on(instruction, State { blocks, ..state });
    }

    fn enter_handler(&mut self, setup: Op, level: Depth, mut state: State) -> State {
        let version = self.opcodes.version();
        state.depth = level.plus(match version {
            Version::PyPy2_7 if setup != Op::SetupExcept => 1,
            _ if version.is_python3() => 6,
            _ => 3,
        });
        if version.is_python3() {
            state.blocks = self.chains.push(state.blocks, Role::Handling, level);
        }
        if let Depth::Known(top) = state.depth {
            state.raised = self.chains.push(state.raised, Role::Raised(top), level);
        }
        state
    }

    fn pop_block(&mut self, instruction: Instruction, state: State) {
        let fits = |role| (role == Role::Handling) == (instruction.op == Op::PopExcept);
        match self.chains.top(state.blocks).filter(|block| fits(block.role)) {
            Some(block) => {
                self.go_on(
                    instruction,
                    State { depth: state.depth.unwound_to(block.level), blocks: block.outer, ..state },
                );
            }
            None => {
                self.report(instruction.offset, Problem::BlockUnderflow(instruction.op));
                self.go_on(instruction, state);
            }
        }
    }

    /// `break` and `continue`. The `finally` clauses on the way are checked from their own blocks.
    fn unwind(&mut self, Instruction { op, offset, .. }: Instruction, target: usize, mut state: State) {
        while let Some(block) = self.chains.top(state.blocks) {
            if matches!(block.role, Role::Loop(_)) && op == Op::ContinueLoop {
                return self.jump(offset, target, state);
            }
            state = State { depth: state.depth.unwound_to(block.level), blocks: block.outer, ..state };
            match block.role {
                Role::Loop(end) => return self.jump(offset, end, state),
                Role::Guard(handler) if self.drops_exit_method(handler) => state.depth = state.depth.plus(-1),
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

    fn follow(&mut self, edge: Edge, mut state: State, constant: Option<&'a Object>) {
        self.measure(state.depth);
        let length = self.code.bytecode.len();
        if edge.to >= length {
            let problem = match edge.kind {
                EdgeKind::Next => Problem::Undecodable(DecodeError::PastEnd),
                _ => Problem::JumpOutside { target: edge.to, length },
            };
            return self.stop(edge.from, problem);
        }
        while let Some(exception) = self.chains.top(state.raised) {
            match (exception.role, state.depth) {
                (Role::Raised(top), Depth::Known(depth)) if top <= depth => break,
                _ => state.raised = exception.outer,
            }
        }
        self.flow.edges.push(edge);
        self.pending.push(Step { offset: edge.to, state, constant, path_length: self.path.len() });
    }

    fn measure(&mut self, depth: Depth) {
        if let Depth::Known(depth) = depth {
            self.flow.max_depth = self.flow.max_depth.max(depth);
        }
    }

    fn report(&mut self, offset: usize, problem: Problem) {
        self.flow.findings.push(Finding { offset, problem });
    }

    /// Ends a path at a fault.
    fn stop(&mut self, offset: usize, problem: Problem) {
        self.exits.push(offset);
        self.report(offset, problem);
    }

    fn finish(mut self) -> Flow {
        let mut findings = std::mem::take(&mut self.flow.findings);
        // After a loop that changes the depth, the shortest way through may be one that the data never takes.
        findings.retain(|finding| {
            let varies = |(_, visit): (u32, &Visit)| visit.state.is_some_and(|state| state.depth == Depth::Varying);
            !matches!(finding.problem, Problem::StackUnderflow { .. }) || !self.visits_to(finding.offset).any(varies)
        });
        if !self.varying_loops.is_empty() {
            let can_end = leading_to(self.exits, self.flow.edges.clone(), self.last_visit.len());
            findings.extend(self.varying_loops.into_iter().map(|head| match can_end[head.offset] {
                true => Finding { problem: Problem::VaryingLoop, ..head },
                false => head,
            }));
        }
        let layout = Layout::new(self.code, self.opcodes, |offset| self.last_visit[offset].is_some(), &mut findings);
        findings.sort_by_key(|finding| (finding.offset, !finding.problem.is_fault()));
        findings.dedup_by_key(|finding| (finding.offset, std::mem::discriminant(&finding.problem)));
        Flow { layout, findings, ..self.flow }
    }
}

/// Whether an instruction does no more than its row of the table says, and goes on.
fn is_plain(op: Op) -> bool {
    let is_special = matches!(op, Op::PopBlock | Op::PopExcept | Op::YieldValue | Op::YieldFrom | Op::MakeClosure);
    op.control() == Control::Next && !is_special
}

/// Whether a conditional jump on a constant is taken. Obfuscators hide junk behind those that never are.
fn is_taken(op: Op, constant: &Object) -> Option<bool> {
    match (op, constant) {
        (_, Object::List(_) | Object::Set(_) | Object::Dict(_)) => None,
        (Op::PopJumpIfTrue | Op::JumpIfTrueOrPop | Op::JumpIfTrue, _) => Some(constant.is_true()),
        (Op::PopJumpIfFalse | Op::JumpIfFalseOrPop | Op::JumpIfFalse, _) => Some(!constant.is_true()),
        _ => None,
    }
}

/// For each offset, whether one of the goals can be reached from it.
fn leading_to(mut goals: Vec<usize>, mut edges: Vec<Edge>, offset_count: usize) -> Vec<bool> {
    edges.sort_unstable_by_key(|edge| edge.to);
    let mut leads = vec![false; offset_count];
    while let Some(goal) = goals.pop() {
        if !std::mem::replace(&mut leads[goal], true) {
            let arriving = edges[edges.partition_point(|edge| edge.to < goal)..].iter();
            goals.extend(arriving.take_while(|edge| edge.to == goal).map(|edge| edge.from));
        }
    }
    leads
}
