//! Most instructions hold only a name or a number, and so are in no cycle. As CPython does with tuples, we hide those
//! from its cycle collector, which would otherwise visit each of them many times during a walk.
#![allow(unsafe_code, reason = "PyO3 has no safe form of these calls")]

use pyo3::ffi;
use pyo3::prelude::*;

use super::Instruction;

pub fn untrack(instruction: &Bound<'_, Instruction>) {
    // SAFETY: it is alive, and its class supports the collector. It may be untracked already.
    unsafe { ffi::PyObject_GC_UnTrack(instruction.as_ptr().cast()) }
}

/// For one that is about to hold any object.
pub fn track(instruction: &Bound<'_, Instruction>) {
    untrack(instruction);
    // SAFETY: it is alive and untracked, and its class supports the collector.
    unsafe { ffi::PyObject_GC_Track(instruction.as_ptr().cast()) }
}
