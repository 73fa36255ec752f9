//! `sys.settrace` and `sys.setprofile`: functions of the program that are told what it does.
//!
//! Only the plain CPU reports [`events`], so while a thread has such a hook, its new frames go there. A frame cannot
//! change its CPU halfway. So code that mentions the hooks begins on the plain one, and where an event would still be
//! missed, the program gets an error.

pub(super) mod events;
pub(super) mod jump;

use std::cell::{Cell, RefCell};

use super::tiering;
use crate::machine::vm;
use crate::prelude::*;

/// The names by which code starts to trace or to profile the calls that are already in progress.
const TELLTALE_NAMES: [&[u8]; 4] = [b"set_trace", b"settrace", b"setprofile", b"f_trace"];

/// Standard modules that mention them only on behalf of others, and that programs import with no wish to be traced.
const PROVIDERS: [&[u8]; 4] = [b"bdb", b"doctest", b"pdb", b"threading"];

#[derive(Clone, Copy)]
pub enum Hook {
    Trace,
    Profile,
}

/// Those of one thread.
#[derive(Default)]
pub(crate) struct Hooks {
    /// By [`Hook`].
    functions: [Option<Value>; 2],
    /// What a hook does itself is not reported.
    is_in_hook: bool,
}

pub(crate) struct Tracing {
    hooks: RefCell<Hooks>,
    is_active: Cell<bool>,
    /// Whether all frames go to the plain CPU, with or without a hook.
    is_run_plain: Cell<bool>,
}

impl Tracing {
    pub const fn new() -> Self {
        let hooks = RefCell::new(Hooks { functions: [None, None], is_in_hook: false });
        Self { hooks, is_active: Cell::new(false), is_run_plain: Cell::new(false) }
    }
}

/// Whether events are reported now.
#[inline(always)]
pub(super) fn is_active() -> bool {
    vm().tracing.is_active.get()
}

/// Changes the running thread's hooks, and tells the CPUs.
fn update<T>(change: impl FnOnce(&mut Hooks) -> T) -> T {
    let (tracing, calls) = (&vm().tracing, &vm().calls);
    let mut hooks = tracing.hooks.borrow_mut();
    let result = change(&mut hooks);
    let has_hook = hooks.functions.iter().any(Option::is_some);
    tracing.is_active.set(has_hook && !hooks.is_in_hook);
    calls.use_plain_cpu(has_hook || tracing.is_run_plain.get());
    calls.is_watched.set(tracing.is_active.get() || calls.is_observed.get());
    result
}

/// Takes the hooks away, and says which CPU frames go to without them.
pub(super) fn restart(is_run_plain: bool) {
    vm().tracing.is_run_plain.set(is_run_plain);
    swap_hooks(&mut Hooks::default());
}

pub(crate) fn swap_hooks(other: &mut Hooks) {
    update(|hooks| std::mem::swap(hooks, other));
}

impl Hook {
    pub fn get(self) -> Option<Value> {
        vm().tracing.hooks.borrow().functions[self as usize].clone()
    }

    /// `None` takes it away.
    pub fn set(self, function: &Value) -> Result<()> {
        if function.is_none() {
            self.remove();
            return Ok(());
        } else if matches!(self, Self::Profile) && events::is_innermost_frame_cached() {
            return Err(events::out_of_reach());
        } else if !vm().calls.uses_plain_cpu() {
            tiering::invalidate_all();
        }
        update(|hooks| hooks.functions[self as usize].replace(function.clone()));
        Ok(())
    }

    fn remove(self) {
        update(|hooks| hooks.functions[self as usize].take());
    }
}

/// Runs `work` as a hook does, unreported, or else reported even inside a hook.
fn run_as<T>(is_hook: bool, work: impl FnOnce() -> T) -> T {
    let before = update(|hooks| std::mem::replace(&mut hooks.is_in_hook, is_hook));
    let result = work();
    update(|hooks| hooks.is_in_hook = before);
    result
}

/// `sys.call_tracing`, by which a debugger debugs what it runs itself.
pub fn call_tracing(function: &Value, arguments: &Tuple) -> Result<Value> {
    run_as(false, || function.call(arguments))
}

fn names_any(code: &Code, telltales: &[&[u8]]) -> bool {
    code.names.iter().any(|name| telltales.contains(&&name[..]))
}

/// Whether a new frame for this code goes to the plain CPU.
#[inline]
pub(super) fn needs_plain_cpu(code: &Code) -> bool {
    // Code that has ever begun on the cached CPU need not be looked at again.
    vm().calls.uses_plain_cpu() || (code.cache.known_start().is_null() && names_any(code, &TELLTALE_NAMES))
}

/// Sends all new frames to the plain CPU if any part of a module mentions the hooks, as `pdb.set_trace()` does.
pub(crate) fn prepare_for(name: &Str, module: &Ref<Code>) {
    if PROVIDERS.contains(&&name[..]) {
        return;
    }
    // Many libraries have a `set_trace` on a path that is never taken.
    let telltales = &TELLTALE_NAMES[usize::from(**name != *b"__main__")..];
    let mut pending = vec![module.clone()];
    while let Some(code) = pending.pop() {
        if names_any(&code, telltales) {
            tiering::invalidate_all();
            return update(|_| vm().tracing.is_run_plain.set(true));
        }
        pending.extend(code.consts.iter().filter_map(Value::exact_ref));
    }
}
