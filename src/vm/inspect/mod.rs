//! Watching a run, one instruction at a time.
//!
//! Looking changes nothing that the program can see, and runs none of its code. Values come as text that is
//! safe on a terminal.

mod code;
mod crash;
mod object;
mod show;
mod text;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::code::CodeView;
pub use self::crash::{Cause, Crash, Explainer};
pub use self::object::{Object, Unreadable, order};
pub use self::show::Detail;
use self::show::show_exception;
pub use self::text::{CodeMap, Mapper, Origin, Text, TextMap};
pub(crate) use self::text::{origin_of, remember_origins};
use super::Ending;
use super::cpu::{self, FrameView};
pub use super::cpu::{Block, BlockKind};
use super::error::Raised;
pub use super::memory::allocator::uncounted;
use super::prelude::*;
use crate::limits::{MAX_SHOWN_STACK, MAX_SHOWN_VARIABLES};
use crate::object::module::dict_of;
use crate::sys;
use crate::thread::{self, ThreadId};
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

    /// The number of its thread. The main one has 1, and the others follow in the order in which they start.
    pub fn thread(&self) -> ThreadId {
        thread::identity()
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
        self.show_stack(Detail::Brief)
    }

    /// The same with a choice of detail.
    pub fn show_stack(&self, detail: Detail) -> Vec<String> {
        let gap = (self.0.stack().len() > MAX_SHOWN_STACK).then(|| "...".to_owned());
        gap.into_iter().chain(self.stack_objects().iter().map(|object| object.show(detail))).collect()
    }

    /// The values of the stack that are shown, bottom first.
    pub fn stack_objects(&self) -> Vec<Object<'a>> {
        let stack = self.0.stack();
        let shown = stack.iter().skip(stack.len().saturating_sub(MAX_SHOWN_STACK));
        shown.filter(|value| !value.is_unbound()).cloned().map(Object::new).collect()
    }

    /// The block stack, innermost first.
    pub fn blocks(&self) -> Vec<Block> {
        self.0.blocks()
    }

    /// A function's variables in the order of its tables, then the names that a class body or `exec` has defined.
    pub fn local_objects(&self) -> Vec<(String, Option<Object<'a>>)> {
        let slots = self.0.variables().into_iter().take(MAX_SHOWN_VARIABLES);
        let slots = slots.map(|(name, value)| (show::name(&name), value.bound().map(Object::new)));
        slots.chain(self.namespace().as_deref().into_iter().flat_map(entries)).collect()
    }

    /// The module's variables by name, without those such as `__name__`.
    pub fn global_objects(&self) -> Vec<(String, Option<Object<'a>>)> {
        entries(self.0.globals())
    }

    /// [`local_objects`](Self::local_objects) as text.
    pub fn locals(&self) -> Vec<Variable> {
        shown(self.local_objects())
    }

    /// [`global_objects`](Self::global_objects) as text.
    pub fn globals(&self) -> Vec<Variable> {
        shown(self.global_objects())
    }

    /// If it has a variable of this name, the value, unless that is unbound.
    pub fn local(&self, name: &str) -> Option<Option<Object<'a>>> {
        match self.0.variables().into_iter().find(|(own, _)| ***own == *name.as_bytes()) {
            Some((_, value)) => Some(value.bound().map(Object::new)),
            None => entry(&*self.namespace()?, name).map(Some),
        }
    }

    /// A variable of its module.
    pub fn global(&self, name: &str) -> Option<Object<'a>> {
        entry(self.0.globals(), name)
    }

    /// The name in `sys.modules` of the module whose globals it has.
    pub fn module_name(&self) -> Option<String> {
        let name = self.0.globals().get_name(name!("__name__"))?.exact_ref::<Str>()?;
        let globals = dict_of(&sys::modules().get_name(&name)?)?;
        String::from_utf8(name.to_vec()).ok().filter(|_| std::ptr::eq(&*globals, self.0.globals()))
    }

    /// A variable of any module in `sys.modules`.
    pub fn in_module(&self, module: &str, name: &str) -> Option<Object<'a>> {
        entry(&*dict_of(&sys::modules().get_name(&Str::new(module.as_bytes()))?)?, name)
    }

    /// In an optimized function it would be only the copy that `locals()` made.
    fn namespace(&self) -> Option<Ref<Dict>> {
        self.0.namespace().filter(|_| !self.0.code().has(Flags::OPTIMIZED))?.get_ref()
    }

    /// Whether both calls have the same globals.
    pub fn shares_globals(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.globals(), other.0.globals())
    }
}

fn shown(variables: Vec<(String, Option<Object<'_>>)>) -> Vec<Variable> {
    variables.into_iter().map(|(name, object)| (name, object.map(|object| object.show(Detail::Brief)))).collect()
}

fn entry<'a>(namespace: &Dict, name: &str) -> Option<Object<'a>> {
    namespace.get_name(&Str::new(name.as_bytes())).map(Object::new)
}

fn entries<'a>(namespace: &Dict) -> Vec<(String, Option<Object<'a>>)> {
    let is_special =
        |name: &Str, value: &Value| name.starts_with(b"__") && name.ends_with(b"__") && !value.holds::<Function>();
    let named = namespace.items().filter_map(|(name, value)| Some((name.exact_ref::<Str>()?, value)));
    let chosen = named.filter(|(name, value)| !is_special(name, value)).take(MAX_SHOWN_VARIABLES);
    let mut entries: Vec<_> = chosen.map(|(name, value)| (show::name(&name), Some(Object::new(value)))).collect();
    entries.sort_by(|(left, _), (right, _)| left.cmp(right));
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
