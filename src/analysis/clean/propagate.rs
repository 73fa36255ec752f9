//! Conditional constant propagation: what is known at the start of each block, on the paths that can be taken.

use std::collections::BTreeSet;

use super::Obstacle;
use super::blocks::{Block, BlockId, Blocks};
use super::evaluate::{Outcome, Scope, State};
use bytecode::limits::MAX_BLOCK_DEPTH;
use bytecode::{Control, Op};

/// How control arrives at a block.
#[derive(Clone, Default)]
pub struct Arrival {
    pub state: State,
    /// The blocks that opened the loops and `try` statements around it, the innermost last.
    pub openers: Vec<BlockId>,
}

/// Gives `None` for each block that control cannot reach.
pub fn propagate(blocks: &Blocks, scope: &Scope<'_>) -> Result<Vec<Option<Arrival>>, Obstacle> {
    let mut solver = Solver { blocks, scope, arrivals: vec![None; blocks.all.len()], pending: BTreeSet::new() };
    solver.arrive(blocks.entry(), &State::default(), &[])?;
    while let Some(id) = solver.pending.pop_first() {
        solver.run(id)?;
    }
    Ok(solver.arrivals)
}

struct Solver<'a> {
    blocks: &'a Blocks,
    scope: &'a Scope<'a>,
    arrivals: Vec<Option<Arrival>>,
    pending: BTreeSet<BlockId>,
}

impl Solver<'_> {
    fn arrive(&mut self, to: impl Into<Option<BlockId>>, state: &State, openers: &[BlockId]) -> Result<(), Obstacle> {
        let Some(id) = to.into() else { return Ok(()) };
        let has_changed = match &mut self.arrivals[id] {
            Some(known) if known.openers != openers && !self.blocks.all[id].is_junk => {
                return Err(Obstacle::TangledBlocks);
            }
            Some(known) => known.state.meet(state),
            unreached => {
                *unreached = Some(Arrival { state: state.clone(), openers: openers.to_vec() });
                true
            }
        };
        if has_changed {
            self.pending.insert(id);
        }
        Ok(())
    }

    fn run(&mut self, id: BlockId) -> Result<(), Obstacle> {
        let block = &self.blocks.all[id];
        let Arrival { mut state, mut openers } = self.arrivals[id].clone().expect("only reached blocks are pending");
        self.raise(block, &state, &openers)?;
        for step in &block.steps {
            let outcome = self.scope.execute(step, &mut state);
            if outcome != Outcome::Pure {
                self.raise(block, &state, &openers)?;
            }
            match outcome {
                Outcome::Raises(_) => return Ok(()),
                Outcome::Decided(jumps) => {
                    return self.arrive(if jumps { block.target } else { block.next }, &state, &openers);
                }
                _ => {}
            }
        }
        match block.last_op().map(|op| (op, op.control_in(self.blocks.version))) {
            Some((Op::PopBlock, _)) => _ = openers.pop(),
            // PyPy has room for more blocks than CPython.
            Some((_, Control::Setup)) if openers.len() > 4 * MAX_BLOCK_DEPTH => return Err(Obstacle::TangledBlocks),
            Some((_, Control::Setup)) => openers.push(id),
            Some((op, Control::Unwind)) => return self.leave_loop(op, block, state, &openers),
            Some((Op::CallFinally, _)) => {
                self.arrive(block.target, &state, &openers)?;
                state.forget_variables();
            }
            _ => self.arrive(block.target, &state, &openers)?,
        }
        self.arrive(block.next, &state, &openers)
    }

    /// Any instruction may raise an exception, if only `KeyboardInterrupt`.
    fn raise(&mut self, block: &Block, state: &State, openers: &[BlockId]) -> Result<(), Obstacle> {
        let innermost_try = openers.iter().rposition(|&opener| !self.is_loop(opener));
        let (handler, outer) = match (block.guard, innermost_try) {
            (Some(guard), _) => (Some(guard.handler), openers),
            (None, Some(place)) => (self.blocks.all[openers[place]].target, &openers[..place]),
            (None, None) => return Ok(()),
        };
        let mut state = state.clone();
        state.forget_stack();
        self.arrive(handler, &state, outer)
    }

    /// `break` and `continue`.
    fn leave_loop(&mut self, op: Op, block: &Block, mut state: State, openers: &[BlockId]) -> Result<(), Obstacle> {
        let place = openers.iter().rposition(|&opener| self.is_loop(opener)).ok_or(Obstacle::TangledBlocks)?;
        // A `finally` clause may run on the way.
        if place + 1 < openers.len() {
            state.forget_variables();
        }
        if op == Op::ContinueLoop {
            self.arrive(block.target, &state, &openers[..=place])
        } else {
            self.arrive(self.blocks.all[openers[place]].target, &state, &openers[..place])
        }
    }

    fn is_loop(&self, opener: BlockId) -> bool {
        self.blocks.all[opener].last_op() == Some(Op::SetupLoop)
    }
}
