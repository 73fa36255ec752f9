//! Follows every path through a code object, depth first, and decides which are worth following.

use std::mem::{Discriminant, discriminant};

use hashbrown::HashSet;

use super::check::{SafeLimits, argument_problem, is_in_epilogue};
use super::execute::{is_plain, is_taken};
use super::layout::after_unknown;
use super::state::{Chain, Depth, Role, State, States};
use super::{Edge, EdgeKind, Finding, Flow, Layout, Problem, Trail};
use crate::exception_table::{self, Entry};
use crate::limits::{MAX_STATES_PER_OFFSET, max_findings, max_visits};
use crate::summary::Summaries;
use crate::{Code, DecodeError, Effect, Instruction, Object, Op, Opcodes, Version};

pub(super) fn walk(code: &Code, opcodes: &Opcodes) -> Flow {
    let length = code.bytecode.len();
    let depth = depth_on_entry(code, opcodes);
    let state = State::with_depth(Depth::Known(depth));
    let table = exception_table::decode(&code.exception_table);
    let mut walker = Walker {
        code,
        opcodes,
        summaries: Summaries::of(opcodes.version()),
        safe_limits: SafeLimits::of(code),
        progress: vec![EntryProgress::default(); table.len()],
        table,
        has_too_many_paths: false,
        states: States::new(length),
        pending: vec![Step { offset: 0, state, constant: None, path_length: 0 }],
        path: Vec::with_capacity(length / 2),
        exits: Vec::new(),
        varying_loops: Vec::new(),
        findings: Vec::new(),
        reported: HashSet::new(),
        trails: Vec::new(),
        edges: Vec::with_capacity(length / 2),
        repeated_edges: HashSet::new(),
        handlers: Vec::new(),
        max_depth: depth,
    };
    if !exception_table::is_well_formed(&code.exception_table, &walker.table) {
        walker.report(0, Problem::BadExceptionTable);
    }
    if opcodes.version().has_merged_variables() && code.local_kinds.len() != code.locals.len() {
        walker.report(0, Problem::BadVariableKinds);
    }
    while let Some(step) = walker.pending.pop() {
        let step = walker.fast_path(step);
        walker.visit(step);
    }
    walker.finish()
}

/// Before 1.3 a function starts with its tuple of arguments on the stack, and in 3.10 a generator with `None`.
fn depth_on_entry(code: &Code, opcodes: &Opcodes) -> i32 {
    if opcodes.version() >= Version::V1_3 && opcodes.version() != Version::V3_10 {
        return 0;
    }
    let mut ops = opcodes.instructions(&code.bytecode).map(|instruction| instruction.op);
    let first = ops.find(|op| !matches!(op, Op::SetLineno | Op::ReserveFast | Op::Nop));
    matches!(first, Some(Op::UnpackArg | Op::UnpackVararg | Op::GenStart)).into()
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

/// What has been done about an entry of the exception table.
#[derive(Clone, Copy, Default)]
struct EntryProgress {
    is_followed: bool,
    is_faulty: bool,
}

pub(super) struct Walker<'a> {
    pub code: &'a Code,
    pub opcodes: &'a Opcodes,
    pub summaries: &'static Summaries,
    pub states: States,
    /// The offsets at which control can leave the frame.
    pub exits: Vec<usize>,
    safe_limits: SafeLimits,
    table: Vec<Entry>,
    progress: Vec<EntryProgress>,
    has_too_many_paths: bool,
    pending: Vec<Step<'a>>,
    /// The visits from the entry to the current one.
    path: Vec<u32>,
    /// The heads of loops that change the depth, each with its fault should the loop never end.
    varying_loops: Vec<Finding>,
    findings: Vec<Finding>,
    reported: HashSet<(usize, Discriminant<Problem>)>,
    trails: Vec<Trail>,
    edges: Vec<Edge>,
    /// The edges that were taken again from instructions that were visited before.
    repeated_edges: HashSet<Edge>,
    handlers: Vec<(usize, usize)>,
    max_depth: i32,
}

impl<'a> Walker<'a> {
    /// Passes over new instructions that only move values and have no fault, which is most of any code. Gives the first
    /// step that needs a full [visit](Self::visit).
    fn fast_path(&mut self, mut step: Step<'a>) -> Step<'a> {
        let Depth::Known(mut depth) = step.state.depth else { return step };
        if self.states.chains.top(step.state.reasons).is_some() {
            return step;
        }
        self.path.truncate(step.path_length);
        let handler = self.guard(step.state);
        let mut last = None;
        while !self.states.is_reached(step.offset)
            && let Ok(instruction) = self.opcodes.decode(&self.code.bytecode, step.offset)
            && let Instruction { offset, next, .. } = instruction
            && self.suits_fast_path(&instruction)
            && next < self.code.bytecode.len()
            && let Effect { pops, pushes } = self.summaries.effect(&instruction)
            && let Some(Ok(after)) = (depth as u64).checked_sub(pops).map(|left| i32::try_from(left + pushes))
        {
            self.record(offset, step.state, false, handler);
            self.follow_table(instruction, step.state.depth);
            self.edges.push(Edge { from: offset, to: next, kind: EdgeKind::Next });
            depth = after;
            step.state.depth = Depth::Known(depth);
            self.measure(step.state.depth);
            (step.offset, last) = (next, Some(instruction));
        }
        if let Some(last) = last {
            (step.constant, step.path_length) = (self.loaded(last), self.path.len());
        }
        step
    }

    #[inline(always)]
    fn suits_fast_path(&self, instruction: &Instruction) -> bool {
        (self.summaries.is_simple(instruction.op) && self.safe_limits.allow(instruction))
            || (is_plain(instruction.op) && argument_problem(self.code, instruction).is_none())
    }

    fn visit(&mut self, Step { offset, state, constant, path_length }: Step<'a>) {
        self.path.truncate(path_length);
        let decoded = self.opcodes.decode(&self.code.bytecode, offset);
        let taken = decoded.ok().zip(constant).and_then(|(found, value)| is_taken(found.op, value, found.version));
        // Where a branch on a constant goes is no part of the state, so no earlier visit can stand for this one.
        let state = if taken.is_some() { Some(state) } else { self.admit(offset, state) };
        let Some(state) = state else { return };
        self.record(offset, state, taken.is_some(), self.guard(state));
        match decoded {
            Ok(instruction) => self.execute(instruction, state, constant, taken),
            Err(error) => {
                self.stop(offset, Problem::Undecodable(error));
                if let Some(to) = after_unknown(self.code, self.opcodes, offset) {
                    let state = State { depth: Depth::Lost, ..state };
                    self.follow(Edge { from: offset, to, kind: EdgeKind::Next }, state, None);
                }
            }
        }
    }

    #[inline(always)]
    fn record(&mut self, offset: usize, state: State, is_one_way: bool, handler: Option<usize>) {
        if let Some(handler) = handler.filter(|_| !self.states.is_reached(offset)) {
            self.handlers.push((offset, handler));
        }
        let visit = self.states.add(offset, state, (!is_one_way).then_some(self.path.len()));
        self.path.push(visit);
    }

    /// The constant that an instruction leaves on top of the stack, if it is a `LOAD_CONST`.
    #[inline]
    pub fn loaded(&self, instruction: Instruction) -> Option<&'a Object> {
        self.code.consts.get(instruction.argument as usize).filter(|_| instruction.op == Op::LoadConst)
    }

    /// The state in which to visit an offset, unless that would show nothing new. So that the walk ends, the depth is
    /// widened to [`Depth::Varying`] once a loop has changed it, or too many depths have met here.
    fn admit(&mut self, offset: usize, state: State) -> Option<State> {
        // If the current path has come round a loop: the depth that it had here before, and that place in the path.
        let mut round_before = None;
        let mut count = 0;
        for (number, visit) in self.states.visits_to(offset) {
            let Some(place) = visit.place_in_path() else { continue };
            if visit.state == state {
                return None;
            } else if visit.state.blocks == state.blocks && self.path.get(place) == Some(&number) {
                round_before = round_before.or(Some((visit.state.depth, place)));
            }
            count += 1;
        }
        let most =
            if self.states.visit_count() < max_visits(self.code.bytecode.len()) { MAX_STATES_PER_OFFSET } else { 1 };
        match (round_before, state.depth) {
            (Some((Depth::Known(before), place)), Depth::Known(now)) if before != now => {
                let problem = if now > before { Problem::EndlessGrowth } else { Problem::EndlessShrinking };
                self.keep_trail(offset, place);
                self.varying_loops.push(Finding { offset, problem });
                // An exception can end any loop that has a handler.
                if self.is_guarded(offset, state) {
                    self.exits.push(offset);
                }
            }
            _ if count < most => return Some(state),
            // One note stands for all.
            (_, Depth::Known(_)) if self.has_too_many_paths => {}
            (_, Depth::Known(_)) => {
                self.has_too_many_paths = true;
                self.findings.push(Finding { offset, problem: Problem::TooManyPaths });
            }
            _ => return (count < 2 * most).then_some(state),
        }
        self.admit(offset, State { depth: Depth::Varying, reasons: Chain::default(), ..state })
    }

    /// The handler of the innermost block that has one.
    fn guard(&self, state: State) -> Option<usize> {
        let mut roles = self.states.chains.links(state.blocks).map(|link| link.role);
        roles.find_map(|role| if let Role::Guard(handler) = role { Some(handler as usize) } else { None })
    }

    fn is_guarded(&self, offset: usize, state: State) -> bool {
        self.guard(state).is_some() || exception_table::find(&self.table, offset).is_some()
    }

    /// Checks an instruction that has just been recorded, and follows its entry in the exception table.
    pub fn check(&mut self, instruction: Instruction, depth: Depth) {
        if let Some(problem) = argument_problem(self.code, &instruction) {
            self.report(instruction.offset, problem);
        }
        self.follow_table(instruction, depth);
    }

    #[inline(always)]
    fn follow_table(&mut self, instruction: Instruction, depth: Depth) {
        if !self.table.is_empty()
            && let Some(index) = exception_table::find(&self.table, instruction.opcode_offset())
        {
            self.follow_entry(index, instruction.op, instruction.offset, depth);
        }
    }

    #[inline(never)]
    fn follow_entry(&mut self, index: usize, op: Op, offset: usize, depth: Depth) {
        let Entry { target, depth: kept, pushes_offset, .. } = self.table[index];
        if !self.states.is_revisited(offset) {
            self.handlers.push((offset, target));
        }
        if let Depth::Known(holds) = depth
            && (holds as u32) < kept
            && !is_in_epilogue(op)
            && !self.progress[index].is_faulty
        {
            self.progress[index].is_faulty = true;
            self.report(offset, Problem::HandlerTooDeep { kept, holds });
        }
        if !self.progress[index].is_followed {
            self.progress[index].is_followed = true;
            let state = State::with_depth(Depth::Known(1).plus(i64::from(kept) + i64::from(pushes_offset)));
            self.follow(Edge { from: offset, to: target, kind: EdgeKind::Exception }, state, None);
        }
    }

    /// Records an edge, and puts its end among the steps to take.
    pub fn follow(&mut self, edge: Edge, mut state: State, constant: Option<&'a Object>) {
        self.measure(state.depth);
        let length = self.code.bytecode.len();
        if edge.to >= length {
            let problem = match edge.kind {
                EdgeKind::Next => Problem::Undecodable(DecodeError::PastEnd),
                _ => Problem::JumpOutside { target: edge.to, length },
            };
            return self.stop(edge.from, problem);
        }
        // A reason that the stack no longer reaches up to has been popped.
        while let Some(reason) = self.states.chains.top(state.reasons) {
            match (reason.role.top(), state.depth) {
                (Some(top), Depth::Known(depth)) if top <= depth => break,
                _ => state.reasons = reason.outer,
            }
        }
        // However often an edge is taken, it is listed at most twice.
        if !self.states.is_revisited(edge.from) || self.repeated_edges.insert(edge) {
            self.edges.push(edge);
        }
        self.pending.push(Step { offset: edge.to, state, constant, path_length: self.path.len() });
    }

    #[inline]
    pub fn measure(&mut self, depth: Depth) {
        if let Depth::Known(depth) = depth {
            self.max_depth = self.max_depth.max(depth);
        }
    }

    /// Keeps the current path from this place on, to explain a finding at an offset.
    pub fn keep_trail(&mut self, offset: usize, start: usize) {
        const MOST_TRAILS: usize = 16;
        const MOST_STEPS: usize = 4096;
        if self.trails.len() < MOST_TRAILS && self.trails.iter().all(|trail| trail.offset != offset) {
            let visits = &self.path[start.max(self.path.len().saturating_sub(MOST_STEPS))..];
            self.trails.push(Trail { offset, steps: self.states.steps(visits) });
        }
    }

    #[cold]
    pub fn report(&mut self, offset: usize, problem: Problem) {
        let has_room = self.findings.len() <= max_findings(self.code.bytecode.len());
        if has_room && self.reported.insert((offset, discriminant(&problem))) {
            self.findings.push(Finding { offset, problem });
        }
    }

    /// Ends a path at a fault.
    pub fn stop(&mut self, offset: usize, problem: Problem) {
        self.exits.push(offset);
        self.report(offset, problem);
    }

    fn finish(self) -> Flow {
        let Self { code, opcodes, states, exits, varying_loops, mut findings, trails, edges, handlers, .. } = self;
        // For hostile code these are large, and the layout needs the memory.
        drop((self.path, self.pending, self.repeated_edges));
        let most = max_findings(code.bytecode.len());
        let mut is_cut_short = findings.len() > most;
        // After a loop that changes the depth, the shortest way through may be one that the data never takes.
        findings.retain(|finding| {
            !matches!(finding.problem, Problem::StackUnderflow { .. })
                || states.visits_to(finding.offset).all(|(_, visit)| visit.state.depth != Depth::Varying)
        });
        if !varying_loops.is_empty() {
            let can_end = leading_to(exits, edges.clone(), code.bytecode.len() + 1);
            findings.extend(varying_loops.into_iter().take(most).map(|head| match can_end[head.offset] {
                true => Finding { problem: Problem::VaryingLoop, ..head },
                false => head,
            }));
        }
        let mut notes = Vec::new();
        let layout = Layout::new(code, opcodes, &states, &mut notes);
        is_cut_short |= notes.len() > most;
        findings.extend(notes.into_iter().take(most));
        findings.sort_by_key(|finding| (finding.offset, !finding.problem.is_fault()));
        findings.dedup_by_key(|finding| (finding.offset, discriminant(&finding.problem)));
        if let Some(&Finding { offset, .. }) = findings.last().filter(|_| is_cut_short) {
            findings.push(Finding { offset, problem: Problem::MoreFindings });
        }
        Flow { layout, findings, trails, edges, handlers, max_depth: self.max_depth, states }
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
