//! The ways in which bytecode can be unfit to run. Each would crash CPython, and raises `SystemError` here.

use std::fmt::{self, Display};

use bytecode::limits::MAX_BLOCK_DEPTH;
use bytecode::{Control, DecodeError, Effect, Op};

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Undecodable(DecodeError),
    Underflow {
        op: Op,
        needed: u64,
        depth: u32,
    },
    Overflow {
        op: Op,
        depth: u32,
    },
    /// The argument is an index past the end of its table.
    OutOfRange {
        op: Op,
        index: u32,
        count: u32,
    },
    /// The argument is a number that the instruction does not take.
    BadArgument {
        op: Op,
        argument: u32,
    },
    JumpOutside {
        target: u32,
        length: u32,
    },
    TooManyBlocks,
    NoBlock,
    NoLoop,
    NotExecutable(Op),
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Undecodable(error) => error.fmt(out),
            Self::Underflow { op, needed, depth } => {
                write!(out, "stack underflow: {} needs {needed} and the stack has {depth}", op.name())
            }
            Self::Overflow { op, depth } => {
                write!(out, "stack overflow: {} takes the stack past {depth} values", op.name())
            }
            Self::OutOfRange { op, index, count } => {
                write!(out, "{} asks for {} {index}, and there are {count}", op.name(), op.operand().noun())
            }
            Self::BadArgument { op: Op::DupTopx, argument } => {
                write!(out, "DUP_TOPX copies 1 to 5 values, not {argument}")
            }
            Self::BadArgument { op: Op::RaiseVarargs, argument } => {
                write!(out, "RAISE_VARARGS takes at most 3 values, not {argument}")
            }
            Self::BadArgument { op, argument } => write!(out, "{} {argument} names no container", op.name()),
            Self::JumpOutside { target, length } => {
                write!(out, "it jumps to offset {target}, outside the code's {length} bytes")
            }
            Self::TooManyBlocks => write!(out, "more than {MAX_BLOCK_DEPTH} blocks are open"),
            Self::NoBlock => out.write_str("block stack underflow: no block is open"),
            Self::NoLoop => out.write_str("no loop block is open"),
            Self::NotExecutable(op) => write!(out, "{} cannot be executed", op.name()),
        }
    }
}

#[cold]
pub fn bad_bytecode(code: &Code, offset: u32, cause: impl Display) -> Error {
    system_error!("bad bytecode in {} at offset {offset}: {cause}", code.name)
}

/// The depth of the stack once an instruction has taken its operands, or as many as there are.
pub fn floor(effect: Effect, depth: u32) -> u32 {
    u64::from(depth).saturating_sub(effect.pops) as u32
}

/// Checks that an instruction finds its operands on a stack of that depth, and that what it pushes fits.
#[inline]
pub fn check_stack(op: Op, effect: Effect, depth: u32, max_depth: u32) -> Result<(), Fault> {
    // A handler is given three values.
    let pushes = effect.pushes + if op.control() == Control::Setup { 3 } else { 0 };
    match u64::from(depth).checked_sub(effect.pops) {
        None => Err(Fault::Underflow { op, needed: effect.pops, depth }),
        Some(floor) if pushes > effect.pops && floor + pushes > max_depth.into() => Err(Fault::Overflow { op, depth }),
        Some(_) => Ok(()),
    }
}
