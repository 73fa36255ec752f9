//! Watching a run, one instruction at a time.
//!
//! Looking changes nothing that the program can see, and runs none of its code. Values come as text that is short and
//! safe on a terminal.

mod code;
mod show;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::code::CodeView;
use self::show::{show, show_exception};
use super::Ending;
use super::cpu::{self, FrameView};
pub use super::cpu::{Block, BlockKind};
use super::error::Raised;
pub use super::memory::allocator::uncounted;
use super::prelude::*;
use crate::limits::MAX_SHOWN_STACK;
use crate::limits::MAX_SHOWN_VARIABLES;
use bytecode::Flags;

/// Is told of each step of a run. See [`Run::observe`](super::Run::observe).
pub trait Observer: Send {
    /// The innermost call is about to execute an instruction. `Break` cancels the run.
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()>;

    /// An exception has been raised in the innermost call, or has reached it.
    fn on_exception(&mut self, _call: Call<'_>, _exception: Exception<'_>) {}

    /// The innermost call is about to return, to yield or to be ended by an exception.
    fn on_exit(&mut self, _call: Call<'_>) {}

    /// An exception other than `SystemExit` has left the main module.
    fn on_uncaught(&mut self, _exception: Exception<'_>) {}

    /// Whether the cycle collector runs before the next instruction. When it is due depends on all that the thread
    /// has allocated, so a replay has to repeat the earlier answers.
    fn should_collect(&mut self, is_due: bool) -> bool {
        is_due
    }

    /// The run is over.
    fn on_end(&mut self, _ending: Ending) {}
}

/// A variable's name and its value, unless it has none.
pub type Variable = (String, Option<String>);

/// A call in progress.
#[derive(Clone, Copy)]
pub struct Call<'a>(pub(super) FrameView<'a>);

impl<'a> Call<'a> {
    /// 1 for the outermost call.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// The call that waits for this one.
    pub fn caller(&self) -> Option<Self> {
        self.0.caller().map(Self)
    }

    /// What it runs. All calls of one code object give the same `Arc`.
    pub fn code(&self) -> &'a Arc<CodeView> {
        self.0.code().view()
    }

    /// The offset of the instruction that it is executing, or about to.
    pub fn offset(&self) -> usize {
        self.0.offset()
    }

    /// The value stack, bottom first. `...` stands for the bottom of a very deep one.
    pub fn stack(&self) -> Vec<String> {
        let (hidden, shown) = self.0.stack().split_at(self.0.stack().len().saturating_sub(MAX_SHOWN_STACK));
        let gap = hidden.first().map(|_| "...".to_owned());
        gap.into_iter().chain(shown.iter().filter(|value| !value.is_unbound()).map(show)).collect()
    }

    /// The block stack, innermost first.
    pub fn blocks(&self) -> Vec<Block> {
        self.0.blocks()
    }

    /// A function's variables in the order of its tables, then the names that a class body or `exec` has defined.
    pub fn locals(&self) -> Vec<Variable> {
        let slots = self.0.variables().into_iter().take(MAX_SHOWN_VARIABLES);
        let slots = slots.map(|(name, value)| (show::name(&name), value.bound().as_ref().map(show)));
        // In an optimized function it is only the copy that `locals()` made.
        let namespace = self.0.namespace().filter(|_| !self.0.code().has(Flags::OPTIMIZED));
        slots.chain(namespace.as_ref().and_then(Value::get).into_iter().flat_map(entries)).collect()
    }

    /// The module's variables by name, without those such as `__name__`.
    pub fn globals(&self) -> Vec<Variable> {
        entries(self.0.globals())
    }

    /// Whether both calls have the same globals.
    pub fn shares_globals(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.globals(), other.0.globals())
    }
}

fn entries(namespace: &Dict) -> Vec<Variable> {
    let is_special =
        |name: &Str, value: &Value| name.starts_with(b"__") && name.ends_with(b"__") && !value.holds::<Function>();
    let named = namespace.items().filter_map(|(name, value)| Some((name.exact_ref::<Str>()?, value)));
    let chosen = named.filter(|(name, value)| !is_special(name, value)).take(MAX_SHOWN_VARIABLES);
    let mut entries: Vec<_> = chosen.map(|(name, value)| (show::name(&name), Some(show(&value)))).collect();
    entries.sort();
    entries
}

/// An exception on its way up.
#[derive(Clone, Copy)]
pub struct Exception<'a>(pub(super) &'a Raised);

impl Exception<'_> {
    /// Its class and arguments, such as `KeyError('x',)`.
    pub fn describe(&self) -> String {
        show_exception(&self.0.class, &self.0.value)
    }

    /// Whether it has left no call yet.
    pub fn is_new(&self) -> bool {
        cpu::traceback_places(&self.0.traceback).nth(1).is_none()
    }

    /// The code and the offset at which it was raised.
    pub fn origin(&self) -> Option<(&Arc<CodeView>, usize)> {
        cpu::traceback_places(&self.0.traceback).last().map(|(code, offset)| (code.view(), offset))
    }
}
