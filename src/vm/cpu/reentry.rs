//! The ways from machine code back into the cached CPU.
#![allow(unsafe_code, reason = "machine code passes bare addresses")]

use super::cached::{Cpu, Flow, Uop};
use super::frame::{self, Frame};
use crate::memory::safepoint;
use crate::prelude::*;

/// Stands in for the machine code of a function that has none.
///
/// # Safety
/// The innermost frame has just been pushed, for a function with locals of its own.
pub unsafe extern "C" fn start_interpreting(_registers: *mut Value) -> *const Uop {
    unsafe { frame::current() }.code().function_start()
}

/// Set in what the next two functions give if the frame that machine code was running is not the innermost any more.
pub const IN_OTHER_FRAME: usize = 2;

/// Has the cached CPU go on from `pc` for as long as frames above `frame` are running, and gives where it has got to.
///
/// # Safety
/// `pc` is what machine code or a handler has just given. `frame` is on the stack, or was until an exception.
#[inline(always)]
pub unsafe extern "C" fn run_callees(mut pc: *const Uop, frame: *const Frame) -> *const Uop {
    let innermost = || unsafe { frame::Layout::current().read().cast_const() };
    while !pc.is_null() && innermost() > frame {
        pc = unsafe { Flow::at(pc).step() }.pc();
    }
    if innermost() == frame { pc } else { pc.wrapping_byte_add(IN_OTHER_FRAME) }
}

/// Has the cached CPU execute a [`Detached`](super::cached::Detached) micro-operation with all that it calls.
///
/// # Safety
/// It was made for the innermost frame, all of whose values are in its registers.
pub unsafe extern "C" fn execute_detached(start: *const Uop) -> *const Uop {
    unsafe {
        let frame: *const Frame = frame::current();
        loop {
            let pc = run_callees(Cpu::new(start, (*frame).registers()).execute().pc(), frame);
            // A handler that has specialized itself has yet to execute the micro-operation.
            if pc != start {
                return pc;
            }
        }
    }
}

/// Gives where the cached CPU goes on from `pc`, once any safepoint that is due there has been reached.
///
/// # Safety
/// The innermost frame can go on at `pc`.
pub unsafe fn resume_at(pc: *const Uop) -> *const Uop {
    if safepoint::count(0) { unsafe { Cpu::new(pc, frame::current().registers()).safepoint().pc() } } else { pc }
}

/// Gives where the cached CPU goes on once the micro-operation at `pc` has raised an exception.
///
/// # Safety
/// As for [`resume_at`].
pub unsafe fn raise_at(pc: *const Uop, error: Error) -> *const Uop {
    unsafe { Cpu::new(pc, frame::current().registers()).raise(error).pc() }
}
