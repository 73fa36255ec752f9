//! Where an exception or a limit ended assembled code.

use std::fmt::Debug;
use std::sync::Arc;

use super::text::origin_of;
use super::{CodeView, Exception};
use crate::cpu;
use crate::output::traceback;
use crate::prelude::*;

/// Is told of a [`Crash`] when the run is over and its output has been written.
pub trait Explainer: Debug + Send + Sync {
    /// Tells the user what a traceback does not.
    fn explain(&self, crash: &Crash);
}

/// The innermost call of code from a `.pyasm` text that an uncaught exception or a limit ended.
#[derive(Clone, Debug)]
pub struct Crash {
    /// What it ran.
    pub code: Arc<CodeView>,
    /// The instruction that it was executing.
    pub offset: usize,
    /// 1 for the outermost call.
    pub depth: usize,
    /// What ended it.
    pub cause: Cause,
}

/// What ended a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// As [`Exception::describe`] gives it. The VM has written its traceback.
    Exception(String),
    /// With the traceback, which the VM has not written.
    Limit(String),
}

impl Crash {
    pub(crate) fn of(error: &Error) -> Option<Self> {
        // No instruction is at fault for either.
        if error.is(&SYSTEM_EXIT) || error.is(&KEYBOARD_INTERRUPT) {
            return None;
        }
        let entries = &error.raised().traceback;
        let calls = cpu::traceback_places(entries).zip(1..);
        let ((code, offset), depth) = calls.filter(|((code, _), _)| origin_of(code).is_some()).last()?;
        let cause = match error.stop() {
            Some(_) => Cause::Limit(String::from_utf8_lossy(&traceback::format(entries)).into_owned()),
            None => Cause::Exception(Exception(error.raised()).describe()),
        };
        Some(Self { code: code.view().clone(), offset, depth, cause })
    }
}
