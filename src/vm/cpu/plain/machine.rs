//! The plain CPU's program counter and value stack. Nothing in the code object is trusted, so each step checks.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

use bytecode::limits::MAX_EXTENDED_ARGS;
use bytecode::{DecodeError, Op, Opcodes, Version};

use crate::cpu::blocks::Block;
use crate::cpu::faults::{self, Fault};
use crate::cpu::frame::Frame;
use crate::cpu::observer;
use crate::cpu::operations::call::{self, Keywords, Positional};
use crate::cpu::operations::compare::Test;
use crate::cpu::operations::{definitions, text};
use crate::cpu::tracing::{self, events};
use crate::machine::vm;
use crate::memory::safepoint;
use crate::object::ClosureCell;
use crate::prelude::*;

/// What the frame keeps, for an observer to see and for a generator to go on from.
pub struct State {
    /// Of the instruction being executed, once there is one.
    pub offset: Cell<Option<u32>>,
    /// Where to go on after a `yield`.
    pub(super) resume_at: Cell<usize>,
    pub stack: RefCell<Vec<Value>>,
    pub blocks: RefCell<Vec<Block>>,
}

impl State {
    pub fn new() -> Self {
        let stack = RefCell::new(Vec::with_capacity(8));
        Self { offset: Cell::new(None), resume_at: Cell::new(0), stack, blocks: RefCell::default() }
    }
}

pub struct Cpu<'a> {
    pub frame: &'a Frame,
    /// The locals, then the cells.
    pub variables: &'a [Field],
    pub(super) state: &'a State,
    code: &'a Code,
    bytes: &'a [u8],
    opcodes: &'a Opcodes,
    /// The program counter: the offset of the next byte to fetch.
    pub(super) pc: usize,
    /// The instruction being executed, and the depth of the stack before it.
    pub(super) op: Op,
    pub(super) argument: u32,
    pub(super) depth_before: u32,
    /// What `EXTENDED_ARG` has left for the instruction after it.
    pub(super) prefixes: usize,
    high_bits: u32,
}

impl<'a> Cpu<'a> {
    #[inline]
    pub fn new(frame: &'a Frame, variables: &'a [Field], state: &'a State) -> Self {
        let code = frame.code();
        Self {
            frame,
            variables,
            state,
            code,
            bytes: &code.bytecode,
            opcodes: &code.cache.opcodes,
            pc: state.resume_at.get(),
            op: Op::Nop,
            argument: 0,
            depth_before: state.stack.borrow().len() as u32,
            prefixes: 0,
            high_bits: 0,
        }
    }

    /// Pays for an instruction, and does what is due between two: finalizers, the limits, and whoever watches.
    #[inline]
    pub fn begin_instruction(&mut self) -> Result<()> {
        if self.op == Op::ExtendedArg {
            return Ok(());
        }
        self.op = Op::Nop;
        self.depth_before = self.depth();
        self.prefixes = 0;
        self.high_bits = 0;
        // Running off the end is the fault of the last instruction.
        if self.pc < self.bytes.len() {
            self.state.offset.set(Some(self.pc as u32));
        }
        if safepoint::count(1) || vm().calls.is_watched.get() {
            self.pc = pause(self.frame, self.variables, self.state, self.pc)?;
            self.depth_before = self.depth();
        }
        Ok(())
    }

    #[inline]
    pub fn fetch_byte(&mut self) -> Result<u8> {
        let Some(&byte) = self.bytes.get(self.pc) else {
            let error = if self.follows_prefix() { DecodeError::CutShort } else { DecodeError::PastEnd };
            return Err(fault(self.frame, Fault::Undecodable(error)));
        };
        self.pc += 1;
        Ok(byte)
    }

    #[inline]
    pub fn decode(&self, opcode: u8) -> Result<Op> {
        self.opcodes.op(opcode).ok_or_else(|| fault(self.frame, Fault::Undecodable(DecodeError::UnknownOpcode(opcode))))
    }

    /// Two bytes, the low one first.
    #[inline]
    pub fn fetch_argument(&mut self) -> Result<u32> {
        let Some(&[low, high]) = self.bytes.get(self.pc..self.pc + 2) else {
            return Err(fault(self.frame, Fault::Undecodable(DecodeError::CutShort)));
        };
        self.pc += 2;
        Ok(self.high_bits | u32::from(u16::from_le_bytes([low, high])))
    }

    /// As in CPython, the opcode after an `EXTENDED_ARG` is read with an argument even if it takes none.
    #[inline]
    pub fn follows_prefix(&self) -> bool {
        self.prefixes != 0
    }

    #[inline]
    pub fn extend_next_argument(&mut self, argument: u32) -> Result<()> {
        self.prefixes += 1;
        self.high_bits = argument << 16;
        if self.prefixes > MAX_EXTENDED_ARGS {
            return Err(fault(self.frame, Fault::Undecodable(DecodeError::TooManyPrefixes)));
        }
        Ok(())
    }

    /// Notes the instruction that is about to be executed, and fails if what it pushes would not fit.
    #[inline]
    pub fn check_room(&mut self, op: Op, argument: u32) -> Result<()> {
        (self.op, self.argument) = (op, argument);
        // No instruction pushes more than this, so the exact check is seldom needed.
        let most_pushed = u64::from(argument) + 4;
        if u64::from(self.depth_before) + most_pushed > self.code.cache.max_depth.into() {
            return check_stack(self.frame, op, argument, self.depth_before);
        }
        Ok(())
    }

    #[inline]
    pub fn require_argument(&self, allowed: RangeInclusive<u32>) -> Result<()> {
        let (op, argument) = (self.op, self.argument);
        if allowed.contains(&argument) { Ok(()) } else { Err(fault(self.frame, Fault::BadArgument { op, argument })) }
    }

    /// The offset that a relative jump leads to.
    #[inline]
    pub fn ahead(&self, distance: u32) -> u32 {
        (self.pc as u32).wrapping_add(distance)
    }

    #[inline]
    pub fn jump_to(&mut self, target: u32) -> Result<()> {
        if target as usize >= self.bytes.len() {
            return Err(fault(self.frame, Fault::JumpOutside { target, length: self.bytes.len() as u32 }));
        }
        self.pc = target as usize;
        Ok(())
    }

    #[inline]
    fn entry<'t, T>(&self, table: &'t [T], index: u32) -> Result<&'t T> {
        let (op, count) = (self.op, table.len() as u32);
        table.get(index as usize).ok_or_else(|| fault(self.frame, Fault::OutOfRange { op, index, count }))
    }

    #[inline]
    pub fn constant(&self, index: u32) -> Result<Value> {
        self.entry(&self.code.consts, index).cloned()
    }

    #[inline]
    pub fn name(&self, index: u32) -> Result<&'a Str> {
        Ok(self.entry(&self.code.names, index)?)
    }

    #[inline]
    pub fn local(&self, index: u32) -> Result<&'a Field> {
        self.entry(&self.variables[..self.code.cache.local_count as usize], index)
    }

    #[inline]
    pub fn cell(&self, index: u32) -> Result<Ref<ClosureCell>> {
        let cell = self.entry(&self.variables[self.code.cache.local_count as usize..], index)?.get();
        Ok(cell.into_exact().ok().expect("a frame begins with all its cells"))
    }

    #[inline]
    pub fn test(&self, index: u32) -> Result<Test> {
        self.entry(&Test::ALL, index).copied()
    }

    #[inline]
    pub(super) fn depth(&self) -> u32 {
        self.state.stack.borrow().len() as u32
    }

    #[inline]
    pub fn push(&self, value: Value) {
        self.state.stack.borrow_mut().push(value);
    }

    #[inline]
    pub fn pop(&self) -> Result<Value> {
        let top = self.state.stack.borrow_mut().pop();
        top.ok_or_else(|| self.underflow())
    }

    /// The deeper one comes first.
    #[inline]
    pub fn pop_two(&self) -> Result<(Value, Value)> {
        let top = self.pop()?;
        Ok((self.pop()?, top))
    }

    #[inline]
    pub fn pop_three(&self) -> Result<(Value, Value, Value)> {
        let (second, top) = self.pop_two()?;
        Ok((self.pop()?, second, top))
    }

    #[inline]
    pub fn pop_many(&self, count: u32) -> Result<Positional> {
        let below = self.depth().checked_sub(count).ok_or_else(|| self.underflow())?;
        Ok(self.state.stack.borrow_mut().drain(below as usize..).collect())
    }

    /// The tuple of cells for a function with that code. Before 2.5 they lie on the stack one by one.
    pub fn pop_cells(&self, code: &Value) -> Result<Value> {
        if self.code.version() >= Version::V2_5 {
            return self.pop();
        }
        let count = definitions::cell_count(code);
        let needed = u64::from(self.argument) + u64::from(count) + 1;
        if needed > self.depth_before.into() {
            return Err(fault(self.frame, Fault::Underflow { op: self.op, needed, depth: self.depth_before }));
        }
        Ok(Tuple::new(self.pop_many(count)?).into())
    }

    /// The level of an import, which was none of its operands before 2.5.
    pub fn pop_level(&self) -> Result<Value> {
        if self.code.version() >= Version::V2_5 { self.pop() } else { Ok(definitions::ANY_LEVEL.into()) }
    }

    /// A copy of the value at that place from the top, where the top is 1.
    #[inline]
    pub fn peek(&self, place: u32) -> Result<Value> {
        if place == 0 {
            return Err(fault(self.frame, Fault::BadArgument { op: self.op, argument: 0 }));
        }
        let below = self.depth().checked_sub(place).ok_or_else(|| self.underflow())?;
        Ok(self.state.stack.borrow()[below as usize].clone())
    }

    /// Moves the top value down to that place.
    #[inline]
    pub fn rotate(&self, place: u32) -> Result<()> {
        let below = self.depth().checked_sub(place).ok_or_else(|| self.underflow())?;
        self.state.stack.borrow_mut()[below as usize..].rotate_right(1);
        Ok(())
    }

    #[inline]
    fn underflow(&self) -> Error {
        let outcome = check_stack(self.frame, self.op, self.argument, self.depth_before);
        outcome.expect_err("the opcode table says what each instruction pops")
    }

    /// Replaces the top two values with the result of an operator.
    #[inline]
    pub fn binary(&self, operator: BinaryOp) -> Result<()> {
        self.operate(operator, false)
    }

    /// The same for an augmented assignment, such as `+=`.
    #[inline]
    pub fn in_place(&self, operator: BinaryOp) -> Result<()> {
        self.operate(operator, true)
    }

    #[inline]
    fn operate(&self, operator: BinaryOp, is_in_place: bool) -> Result<()> {
        let (left, right) = self.pop_two()?;
        let result = if let Some(number) = left.machine_binary(operator, &right) {
            number
        } else if operator == BinaryOp::Add && text::are_alike(&left, &right) {
            text::add(self.frame, self.variables, left, &right)?
        } else {
            left.operate(operator, &right, is_in_place)?
        };
        self.push(result);
        Ok(())
    }

    /// Replaces a callable and its arguments with its result. The low byte of `counts` counts the positional ones, and
    /// the next the pairs of a keyword and its value.
    #[inline(always)]
    pub fn call(&self, counts: u32, sequence: Option<Value>, mapping: Option<Value>) -> Result<()> {
        let mut keywords = Keywords::new();
        for _ in 0..counts >> 8 & 0xff {
            keywords.insert(0, self.pop_two()?.into());
        }
        let mut positional = self.pop_many(counts & 0xff)?;
        let callable = self.pop()?;
        match &mapping {
            Some(mapping) => call::spread_mapping(&callable, mapping, &mut keywords)?,
            None if sequence.is_none() => call::order_keywords(&callable, &mut keywords)?,
            None => {}
        }
        if let Some(sequence) = &sequence {
            positional.extend(call::spread_sequence(&callable, sequence)?.iter().cloned());
        }
        drop((sequence, mapping));
        self.push(match tracing::is_active() {
            true => events::call(self.frame, self.variables, callable, &mut positional, &keywords)?,
            false => call::call(callable, &mut positional, &keywords)?,
        });
        Ok(())
    }
}

#[cold]
#[inline(never)]
pub(super) fn fault(frame: &Frame, fault: Fault) -> Error {
    frame.fault(fault)
}

#[cold]
#[inline(never)]
pub(super) fn check_stack(frame: &Frame, op: Op, argument: u32, depth: u32) -> Result<()> {
    let code = frame.code();
    faults::check_stack(op, op.effect(argument, code.version()), depth, code.cache.max_depth)
        .map_err(|fault| frame.fault(fault))
}

/// Gives the offset to go on at, which a trace function may change.
#[inline(never)]
fn pause(frame: &Frame, variables: &[Field], state: &State, mut pc: usize) -> Result<usize> {
    observer::collect_if_asked();
    if safepoint::count(0) {
        budget::reach_safepoint()?;
    }
    let has_instruction = pc < frame.code().bytecode.len();
    if has_instruction && tracing::is_active() {
        events::before_instruction(frame, variables, pc as u32)?;
        pc = state.offset.get().map_or(pc, |offset| offset as usize);
    }
    if has_instruction || state.offset.get().is_none() {
        observer::report_instruction(frame)?;
    }
    Ok(pc)
}
