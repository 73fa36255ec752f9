//! The code that executes each micro-operation, a file for each topic.
//!
//! Many small functions get better register allocation than one large `match`. Each has a fast path for the common
//! case, and leaves the rest to what the plain CPU calls too. [`machine`](super::machine) states what they all rely on.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "all of them work under the one contract of `machine`")]

pub mod arithmetic;
pub mod attribute;
pub mod call;
pub mod compare;
pub mod container;
pub mod exit;
pub mod global;
pub mod iterate;
pub mod jump;
pub mod probe;
pub mod sequel;
pub mod statement;
pub mod unwind;
pub mod variable;

use super::machine::{Cpu, Flow, above};
use super::uop::{Handler, STRIDE, Slot, flag, form};
