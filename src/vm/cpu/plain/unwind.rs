//! The plain CPU's block stack: exceptions, `break`, `continue`, `return` and `yield`.

use bytecode::limits::MAX_BLOCK_DEPTH;
use bytecode::{Op, Version};

use super::Resumption;
use super::machine::{Cpu, check_stack, fault};
use crate::cpu::blocks::{Block, BlockKind, Departure, Landing};
use crate::cpu::faults::{self, Fault};
use crate::cpu::operations::exceptions::{self, ExitCall, Thrown};
use crate::cpu::tracing::{self, events};
use crate::prelude::*;

impl Cpu<'_> {
    #[inline]
    pub fn open_block(&self, kind: BlockKind, target: u32) -> Result<()> {
        let mut blocks = self.state.blocks.borrow_mut();
        if blocks.len() == MAX_BLOCK_DEPTH {
            return Err(fault(self.frame, Fault::TooManyBlocks));
        }
        blocks.push(Block { kind, target, level: self.depth() });
        Ok(())
    }

    #[inline]
    pub fn close_block(&self) -> Result<()> {
        let block = self.state.blocks.borrow_mut().pop().ok_or_else(|| fault(self.frame, Fault::NoBlock))?;
        self.cut_stack(block.level);
        Ok(())
    }

    /// Drops values from the top, until the stack is no deeper than `level`.
    fn cut_stack(&self, level: u32) {
        let mut stack = self.state.stack.borrow_mut();
        while stack.len() > level as usize {
            stack.pop();
        }
    }

    fn land(&mut self, Landing { closed, level, pushed, offset }: Landing) {
        let mut blocks = self.state.blocks.borrow_mut();
        let kept = blocks.len() - closed;
        blocks.truncate(kept);
        self.cut_stack(level);
        self.state.stack.borrow_mut().extend(pushed);
        self.state.offset.set(Some(offset));
        (self.pc, self.op) = (offset as usize, Op::Nop);
    }

    /// Sends an exception to the innermost handler, or gives it back if there is none.
    #[inline(never)]
    pub fn go_to_handler(&mut self, exception: Thrown) -> Result<()> {
        // Missing operands are the first thing wrong with an instruction, whatever else it has met.
        let exception = match check_stack(self.frame, self.op, self.argument, self.depth_before) {
            Ok(()) => exception,
            Err(underflow) => Thrown::New(underflow),
        };
        let is_traced = tracing::is_active() && matches!(exception, Thrown::New(_));
        let mut error = exception.with_traceback(self.frame);
        if is_traced {
            error = events::exception(self.frame, self.variables, error);
        }
        let handler = exceptions::find_handler(self.state.blocks.borrow().iter().rev().copied());
        let Some(handler) = handler else { return Err(error) };
        // An instruction that fails has used up its operands.
        let depth = faults::floor(self.op.effect(self.argument, self.frame.code().version()), self.depth_before);
        self.land(exceptions::catch(self.frame, handler, depth, error));
        Ok(())
    }

    /// Leaves blocks until one stops the departure. Gives the result of a `return` that none has stopped.
    #[inline]
    pub fn depart(&mut self, departure: Departure) -> Result<Option<Value>> {
        self.depart_from(self.depth(), departure)
    }

    #[inline]
    fn depart_from(&mut self, depth: u32, departure: Departure) -> Result<Option<Value>> {
        let landing = departure.land(self.state.blocks.borrow().iter().rev().copied(), depth);
        match landing {
            Ok(landing) => self.land(landing),
            Err(Departure::Return(result)) => return Ok(Some(result)),
            Err(_) => return Err(fault(self.frame, Fault::NoLoop)),
        }
        Ok(None)
    }

    pub fn leave_loop(&mut self, departure: Departure) -> Result<()> {
        self.depart(departure).map(drop)
    }

    /// Takes up what a `finally` clause has held back. Gives the result if that is a `return`.
    pub fn end_finally(&mut self) -> Result<Option<Value>, Thrown> {
        let held_back = exceptions::end_finally(self.frame, &mut self.state.stack.borrow_mut())?;
        let Some((departure, taken)) = held_back else {
            self.pop()?;
            return Ok(None);
        };
        Ok(self.depart_from(self.depth() - taken, departure)?)
    }

    pub fn call_exit_method(&mut self) -> Result<()> {
        let call = ExitCall::take(self.frame, &mut self.state.stack.borrow_mut())?;
        self.pop()?;
        if call.make()? {
            self.cut_stack(self.depth() - 3);
            self.push(Value::NONE);
            self.state.offset.set(Some(self.pc as u32));
        }
        Ok(())
    }

    /// Pops the value to yield, and notes where to go on.
    pub fn suspend(&self) -> Result<Value> {
        self.state.resume_at.set(self.pc);
        self.pop()
    }

    #[inline]
    pub fn resume(&mut self, resumption: Resumption) -> Result<()> {
        let sent = match resumption {
            Resumption::Send(value) => value,
            Resumption::Throw(error) => return self.go_to_handler(error.into()),
        };
        let has_begun = self.state.offset.get().is_some();
        // Before 2.5 `yield` is a statement, and has no value.
        if has_begun && self.frame.code().version() >= Version::V2_5 {
            self.push(sent);
        }
        Ok(())
    }
}
