//! What the plain CPU tells an observer, such as the trace or the debugger.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::blocks::Block;
use super::frame::{self, Frame};
use crate::inspect::{Call, CodeView, Exception, Observer};
use crate::machine::vm;
use crate::memory::allocator;
use crate::prelude::*;
use crate::{Stop, garbage};

impl Code {
    /// The same one for as long as the code object lives.
    pub fn view(&self) -> &Arc<CodeView> {
        self.cache.view.get_or_init(|| Arc::new(CodeView::of(self)))
    }
}

pub(super) fn set(observer: Option<Box<dyn Observer>>) {
    vm().calls.is_observed.set(observer.is_some());
    vm().observer.replace(observer);
}

/// Whether there is an observer, which then chooses the moments for the cycle collector.
#[inline(always)]
pub fn is_observed() -> bool {
    vm().calls.is_observed.get()
}

/// Hands the observer, if there is one, to `report`.
#[inline]
pub fn observe<T>(report: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
    if !is_observed() {
        return None;
    }
    vm().observer.borrow_mut().as_mut().map(|observer| report(&mut **observer))
}

pub(super) fn report_exception(frame: &Frame, error: &Error) {
    observe(|observer| observer.on_exception(Call(FrameView::of(frame)), Exception(error.raised())));
}

pub(super) fn report_exit(frame: &Frame) {
    observe(|observer| observer.on_exit(Call(FrameView::of(frame))));
}

pub(super) fn collect_if_asked() {
    if observe(|observer| observer.should_collect(allocator::is_above_watermark())) == Some(true) {
        garbage::collect_if_enabled();
    }
}

/// Fails if the observer cancels the run.
pub(super) fn report_instruction(frame: &Frame) -> Result<()> {
    match observe(|observer| observer.before_instruction(Call(FrameView::of(frame)))) {
        Some(ControlFlow::Break(())) => Err(budget::stop(Stop::Cancelled)),
        _ => Ok(()),
    }
}

/// A call in progress. It is good until the observer returns.
#[derive(Clone, Copy)]
pub struct FrameView<'a> {
    frame: &'a Frame,
    /// How many calls are in progress up to this one.
    pub depth: usize,
}

impl<'a> FrameView<'a> {
    /// The frame is the innermost.
    #[inline]
    fn of(frame: &'a Frame) -> Self {
        Self { frame, depth: frame::depth() }
    }

    pub fn caller(&self) -> Option<Self> {
        Some(Self { frame: self.frame.caller()?, depth: self.depth - 1 })
    }

    pub fn code(&self) -> &'a Code {
        self.frame.code()
    }

    /// Of the instruction that it is executing, or about to.
    #[inline]
    pub fn offset(&self) -> usize {
        self.frame.offset().unwrap_or(0) as usize
    }

    /// Bottom first, without what the instruction has taken off so far.
    pub fn stack(&self) -> Vec<Value> {
        self.frame.plain_state().map(|state| state.stack.borrow().clone()).unwrap_or_default()
    }

    /// Innermost first.
    pub fn blocks(&self) -> Vec<Block> {
        self.frame.plain_state().map(|state| state.blocks.borrow().iter().rev().copied().collect()).unwrap_or_default()
    }

    /// Its locals and cells, unbound ones too.
    pub fn variables(&self) -> Vec<(Ref<Str>, Value)> {
        self.frame.named_values()
    }

    /// The mapping of a class's body or of `exec`, unless that is the globals.
    pub fn namespace(&self) -> Option<Value> {
        self.frame.existing_namespace().filter(|_| !self.frame.names_are_globals())
    }

    pub fn globals(&self) -> &Dict {
        self.frame.globals()
    }
}
