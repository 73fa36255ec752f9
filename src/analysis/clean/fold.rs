//! Folds the branches that go one way, and removes the instructions that served only them.

use hashbrown::HashSet;

use super::blocks::{Block, BlockId};
use super::evaluate::{Outcome, State, argument_of, kept_by_branch};
use super::propagate::propagate;
use super::signs::is_leftover;
use super::variables::variables_of;
use super::{Obstacle, Work};
use bytecode::edit::{Step, Value};
use bytecode::{Effect, Op, Version};

impl Work<'_> {
    pub(super) fn fold(&mut self) -> Result<(), Obstacle> {
        let arrivals = propagate(&self.blocks, &self.scope)?;
        let mut evaluated = Vec::new();
        for id in self.blocks.order.clone() {
            let Some(arrival) = &arrivals[id] else { continue };
            let block = &mut self.blocks.all[id];
            if block.last_op() == Some(Op::SetupLoop) {
                block.target = block.target.filter(|&end| arrivals[end].is_some());
            }
            evaluated.push((id, self.settle_ending(id, arrival.state.clone())));
        }
        let scratch = self.scratch_variables(&evaluated);
        for (id, outcomes) in evaluated {
            let steps = std::mem::take(&mut self.blocks.all[id].steps);
            let steps = steps.into_iter().zip(outcomes).filter_map(|(step, outcome)| match (step.op, &step.value) {
                (Op::Nop, _) => None,
                (Op::DeleteFast, Value::Variable(index)) if scratch.contains(index) => None,
                (Op::StoreFast, Value::Variable(index)) if scratch.contains(index) => {
                    Some((pop_for(&step), Outcome::Pure))
                }
                _ => Some((step, outcome)),
            });
            let (steps, has_shrunk) = without_dead_values(steps, self.scope.version);
            self.blocks.all[id].steps = steps;
            self.is_obfuscated |= has_shrunk;
        }
        Ok(())
    }

    /// Cuts a block off where it is sure to raise, or folds its branch. Gives the outcome of each step that is left.
    fn settle_ending(&mut self, id: BlockId, mut state: State) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for step in &self.blocks.all[id].steps {
            outcomes.push(self.scope.execute(step, &mut state));
            if matches!(outcomes.last(), Some(Outcome::Raises(_))) {
                break;
            }
        }
        let version = self.scope.version;
        match outcomes.last() {
            Some(Outcome::Raises(_)) => {
                let block = &mut self.blocks.all[id];
                self.is_obfuscated |= block.steps.drain(outcomes.len()..).any(|step| !is_leftover(step.op, version));
                (block.next, block.target) = (None, None);
            }
            Some(&Outcome::Decided(jumps)) => {
                let is_idiom = self.is_idiom(&self.blocks.all[id]);
                self.is_obfuscated |= !is_idiom;
                self.report.folded_branches += 1;
                let block = &mut self.blocks.all[id];
                let branch = block.steps.pop().expect("a step was decided");
                let pops = branch.op.effect(0, version).pops as usize - kept_by_branch(branch.op, jumps);
                block.steps.extend(std::iter::repeat_n(pop_for(&branch), pops));
                block.next = if jumps { block.target } else { block.next };
                block.target = None;
                outcomes.pop();
                outcomes.resize(block.steps.len(), Outcome::Pure);
            }
            _ => {}
        }
        outcomes
    }

    /// Whether a fixed branch is one that people write: `a and 1 or 2`, `assert 0`, or `while 1` before 2.7.
    fn is_idiom(&self, block: &Block) -> bool {
        let [.., constant, branch] = &block.steps[..] else { return false };
        let fails_assertion = |id: BlockId| {
            self.blocks.all[id].steps.first().is_some_and(|first| match &first.value {
                Value::Name(name, _) => **name == *b"AssertionError",
                _ => first.op == Op::LoadAssertionError,
            })
        };
        constant.op == Op::LoadConst
            && (kept_by_branch(branch.op, true) == 1 || block.next.is_some_and(fails_assertion))
    }

    /// The variables that only ever get known values, and that nothing reads any more.
    fn scratch_variables(&self, evaluated: &[(BlockId, Vec<Outcome>)]) -> HashSet<u32> {
        let mut written = HashSet::new();
        let mut needed = HashSet::new();
        for (id, outcomes) in evaluated {
            for (step, outcome) in self.blocks.all[*id].steps.iter().zip(outcomes) {
                let is_write = matches!(step.op, Op::StoreFast | Op::DeleteFast) && *outcome == Outcome::Harmless;
                let variables = variables_of(step, self.scope.version);
                if is_write { written.extend(variables) } else { needed.extend(variables) }
            }
        }
        // One that nothing ever read is the programmer's own.
        let is_scratch = |index: &u32| {
            self.is_obfuscated
                && !self.scope.inspects_variables
                && *index as usize >= self.scope.parameter_count
                && self.scope.once_read.contains(index)
                && !needed.contains(index)
        };
        written.into_iter().filter(is_scratch).collect()
    }
}

pub fn pop_for(step: &Step) -> Step {
    Step { op: Op::PopTop, value: Value::None, ..step.clone() }
}

/// Removes each run of pure steps that leaves the stack as it found it. Also tells whether one was more than the
/// `LOAD_CONST` and `POP_TOP` that an idiom leaves.
fn without_dead_values(steps: impl Iterator<Item = (Step, Outcome)>, version: Version) -> (Vec<Step>, bool) {
    let (mut kept, mut has_shrunk) = (Vec::<Step>::new(), false);
    // For each value on top of the stack, where the pure steps that made it start. Several may share a start.
    let mut starts: Vec<usize> = Vec::new();
    for (step, outcome) in steps {
        let Effect { pops, pushes } = step.op.effect(argument_of(&step), version);
        let is_copy = matches!(step.op, Op::DupTop | Op::Copy) && pushes == pops + 1;
        let is_pure = outcome == Outcome::Pure || is_copy || step.op == Op::PopTop;
        let (pops, pushes) = if is_copy { (0, 1) } else { (pops as usize, pushes as usize) };
        kept.push(step);
        let Some(rest) = starts.len().checked_sub(pops).filter(|_| is_pure) else {
            starts.clear();
            has_shrunk |= drop_full_turn(&mut kept);
            continue;
        };
        let start = starts.drain(rest..).next().unwrap_or(kept.len() - 1);
        if pushes == 0 && starts.last() != Some(&start) {
            has_shrunk |= kept.len() - start > 2 || kept[start].op != Op::LoadConst;
            kept.truncate(start);
        }
        starts.extend(std::iter::repeat_n(start, pushes));
    }
    (kept, has_shrunk)
}

/// Removes rotations from the end that together change nothing.
fn drop_full_turn(steps: &mut Vec<Step>) -> bool {
    let Some(last) = steps.last() else { return false };
    let period = match last.op {
        Op::RotTwo | Op::Swap => 2,
        Op::RotThree => 3,
        Op::RotFour => 4,
        _ => return false,
    };
    let is_same = |step: &&Step| (step.op, &step.value) == (last.op, &last.value);
    let is_full_turn = steps.iter().rev().take(period).take_while(is_same).count() == period;
    if is_full_turn {
        steps.truncate(steps.len() - period);
    }
    is_full_turn
}
