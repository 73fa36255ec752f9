//! Traps: `try` statements whose body is sure to raise, and whose handler throws the exception away. Each is a jump.

use hashbrown::HashMap;

use super::blocks::{Block, BlockId};
use super::evaluate::{Known, Outcome, State};
use super::fold::pop_for;
use super::propagate::{Arrival, propagate};
use super::{Obstacle, Work};
use crate::limits::MAX_HANDLER_LENGTH;
use bytecode::edit::{Step, Value};
use bytecode::{Op, Operand};

struct Trap {
    /// The block that ends in the instruction which opens the `try`. From 3.11 there is none.
    opener: Option<BlockId>,
    body: BlockId,
    /// What the body does besides raising.
    remainder: Vec<Step>,
    /// The block in which the handler is done with the exception, and how many of its steps that takes.
    landing: (BlockId, usize),
}

impl Work<'_> {
    /// Tells whether there were any.
    pub(super) fn remove_traps(&mut self) -> Result<bool, Obstacle> {
        let ends_abruptly = |&id: &BlockId| self.blocks.all[id].next.is_none();
        let has_try = |block: &Block| {
            block.guard.is_some() || matches!(block.last_op(), Some(Op::SetupExcept | Op::SetupFinally))
        };
        if !self.blocks.order.iter().any(|&id| has_try(&self.blocks.all[id])) {
            return Ok(false);
        }
        let arrivals = propagate(&self.blocks, &self.scope)?;
        let ways_in = self.blocks.count_ways_in();
        let candidates = self.blocks.order.iter().copied().filter(ends_abruptly);
        let mut traps: Vec<Trap> =
            candidates.filter_map(|id| self.trap_in(id, arrivals[id].as_ref()?, &ways_in)).collect();
        if !self.scope.version.is_python3() && !traps.is_empty() {
            let sees_exception = self.blocks_that_see_exceptions(&arrivals);
            traps.retain(|trap| !sees_exception[trap.landing.0]);
        }
        // A block is split in one place only, so a trap that lands elsewhere in it waits for the next round.
        let mut cuts = HashMap::new();
        traps.retain(|Trap { landing: (block, length), .. }| cuts.entry(*block).or_insert(*length) == length);

        for Trap { opener, .. } in &traps {
            if let Some(opener) = opener.map(|id| &mut self.blocks.all[id]) {
                opener.steps.pop();
                opener.target = None;
            }
        }
        let mut rests = HashMap::new();
        for Trap { body, remainder, landing: (block, length), .. } in &traps {
            let rest = *rests.entry(*block).or_insert_with(|| self.split(*block, *length));
            let body = &mut self.blocks.all[*body];
            (body.steps, body.next, body.guard) = (remainder.clone(), Some(rest), None);
        }
        self.report.traps += traps.len();
        self.is_obfuscated |= !traps.is_empty();
        Ok(!traps.is_empty())
    }

    fn trap_in(&self, body: BlockId, arrival: &Arrival, ways_in: &[usize]) -> Option<Trap> {
        let (all, block) = (&self.blocks.all, &self.blocks.all[body]);
        let (opener, handler) = match block.guard {
            Some(guard) if !guard.pushes_offset && block.depth == Some(guard.depth as i32) => (None, guard.handler),
            Some(_) => return None,
            None => {
                let &opener = arrival.openers.last()?;
                let is_try = matches!(all[opener].last_op()?, Op::SetupExcept | Op::SetupFinally);
                if !is_try || all[opener].next != Some(body) || ways_in[body] != 1 {
                    return None;
                }
                (Some(opener), all[opener].target?)
            }
        };
        let mut state = arrival.state.clone();
        state.forget_stack();
        let (raising, before) = block.steps.split_last()?;
        let mut is_pure = true;
        for step in before {
            match self.scope.execute(step, &mut state) {
                Outcome::Pure => {}
                Outcome::Harmless => is_pure = false,
                _ => return None,
            }
        }
        let Outcome::Raises(class) = self.scope.execute(raising, &mut state) else { return None };
        let remainder = match is_pure {
            true => Vec::new(),
            false if state.stack.contains(&Known::Null) => return None,
            false => before.iter().cloned().chain(state.stack.iter().map(|_| pop_for(raising))).collect(),
        };
        Some(Trap { opener, body, remainder, landing: self.follow_handler(handler, class)? })
    }

    /// Runs a handler until it has dropped the exception, if it does nothing else on the way.
    fn follow_handler(&self, mut id: BlockId, class: &'static str) -> Option<(BlockId, usize)> {
        let version = self.scope.version;
        let mut state = State::default();
        state.stack = vec![Known::Exception(class); if version.has_exception_table() { 1 } else { 3 }];
        let mut done = 0;
        let mut has_begun = !version.has_exception_table();
        for _ in 0..MAX_HANDLER_LENGTH {
            let block = &self.blocks.all[id];
            let Some(step) = block.steps.get(done) else {
                (id, done) = (block.next?, 0);
                continue;
            };
            done += 1;
            match step.op {
                Op::PushExcInfo if !has_begun => has_begun = true,
                Op::PopExcept if has_begun && state.stack.is_empty() => return Some((id, done)),
                Op::SetLineno | Op::NotTaken => {}
                _ => match self.scope.execute(step, &mut state) {
                    Outcome::Pure if state.stack.is_empty() && !version.is_python3() => return Some((id, done)),
                    Outcome::Pure => {}
                    Outcome::Decided(jumps) => (id, done) = (if jumps { block.target? } else { block.next? }, 0),
                    _ => return None,
                },
            }
        }
        None
    }

    /// Python 2 remembers an exception until the function returns or catches another. These blocks may lead to code
    /// that asks for it. Unless there are other signs of obfuscation, so may any call.
    fn blocks_that_see_exceptions(&self, arrivals: &[Option<Arrival>]) -> Vec<bool> {
        let (all, order) = (&self.blocks.all, &self.blocks.order);
        let may_see = |step: &Step| match &step.value {
            Value::Name(name, _) => self.scope.survey.reads_exception(name),
            Value::Number(0) if step.op == Op::RaiseVarargs => true,
            _ => !self.is_obfuscated && step.op.operand() == Operand::Call,
        };
        let mut pending: Vec<BlockId> = order.iter().copied().filter(|&id| all[id].steps.iter().any(may_see)).collect();
        let mut predecessors = vec![Vec::new(); all.len()];
        for &id in order {
            // The end of a loop, and a `finally` clause, can be reached from anywhere inside.
            let openers = arrivals[id].iter().flat_map(|arrival| &arrival.openers);
            let jumping = openers.chain([&id]).map(|&from| &all[from]);
            let targets = jumping.filter(|from| from.last_op() != Some(Op::SetupExcept)).filter_map(|from| from.target);
            for to in targets.chain(all[id].next) {
                predecessors[to].push(id);
            }
        }
        let mut sees = vec![false; all.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut sees[id], true) {
                pending.extend(&predecessors[id]);
            }
        }
        sees
    }

    /// Makes a block of all but the first steps of another.
    fn split(&mut self, id: BlockId, length: usize) -> BlockId {
        let rest_id = self.blocks.all.len();
        let block = &mut self.blocks.all[id];
        let steps = block.steps.split_off(length);
        let rest =
            Block { steps, next: block.next.replace(rest_id), target: block.target.take(), depth: None, ..*block };
        self.blocks.all.push(rest);
        rest_id
    }
}
