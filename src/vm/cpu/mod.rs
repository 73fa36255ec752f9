//! The CPUs, which fetch raw bytes from `co_code`, decode them and execute the result.
//!
//! [`plain`] does just that, and is the one to read first. [`cached`] decodes each instruction once, and [`tiering`]
//! hands its hot code to a compiler. What an instruction means is in [`operations`] and the object library, for all
//! of them. They also share the [`frame`]s and the rules for [`blocks`].

pub mod blocks;
pub mod cached;
mod faults;
pub mod frame;
pub mod heat;
pub mod layout;
mod objects;
mod observer;
pub mod operations;
mod plain;
pub mod reentry;
mod restricted;
pub mod tiering;
pub mod tracing;
pub mod version;

pub use blocks::{Block, BlockKind};
pub use cached::CodeCache;
pub(crate) use frame::keep_builtins;
pub use frame::{call, execute, keep_running_code};
pub use objects::{FRAME, GENERATOR, Generator, TRACEBACK};
pub use observer::{FrameView, is_observed, observe};
pub use restricted::{forbid_if_restricted, is_restricted};

use self::frame::Frame;
use self::objects::Traceback;
use crate::error::Raised;
use crate::inspect::Observer;
use crate::machine::vm;
use crate::prelude::*;
use crate::run::settings;
use crate::thread::{self, ThreadId};

/// Prepares the CPUs for a run. An observer needs the plain one.
pub(crate) fn begin(observer: Option<Box<dyn Observer>>) {
    let run = &settings().run;
    let is_plain = run.step_mode || observer.is_some();
    vm().calls.restart();
    vm().tiering.begin(run.jit.filter(|_| !is_plain));
    observer::set(observer);
    tracing::restart(is_plain);
}

pub(crate) fn end() {
    observer::set(None);
    thread::cancel_all();
    tracing::restart(false);
    vm().tiering.end();
    vm().calls.restart();
}

/// The frame object `depth` calls above the running Python code.
pub fn frame_at(depth: usize) -> Option<Value> {
    frame::with_frame(depth, |frame| frame.object().into())
}

/// What `sys._current_frames` gives: the innermost frame object of each thread that has one.
pub fn innermost_frames() -> Result<Ref<Dict>> {
    let frames = Dict::new();
    for thread in vm().calls.threads() {
        if let Some(frame) = frame::with_innermost_of(thread, Frame::object) {
            frames.set(thread.into(), frame.into())?;
        }
    }
    Ok(frames)
}

/// The calls that a thread has in progress, as if an exception had left them all.
pub(crate) fn calls_as_traceback(thread: ThreadId) -> Value {
    let prepend = |next, frame: &Frame| Traceback::prepend(next, frame.object(), frame.offset().unwrap_or(0));
    frame::with_innermost_of(thread, |frame| frame.and_callers().fold(Value::NONE, prepend)).unwrap_or_default()
}

pub fn current_code() -> Option<Ref<Code>> {
    frame::with_frame(0, |frame| frame.code().to_ref())
}

pub fn current_globals() -> Option<Ref<Dict>> {
    frame::with_frame(0, |frame| frame.globals().to_ref())
}

/// Where the running Python code finds its built-in names.
pub fn current_builtins() -> Option<Ref<Dict>> {
    frame::with_frame(0, Frame::builtins)
}

/// What `locals()` gives.
pub fn current_locals() -> Result<Option<Value>> {
    frame::with_frame(0, Frame::locals).transpose()
}

/// What `sys.exc_info()` gives.
pub fn handled_exception() -> Raised {
    vm().calls.handled.borrow().clone()
}

pub fn clear_handled_exception() {
    vm().calls.handled.take();
}

/// The code and line of each entry of a traceback object, outermost first.
pub fn traceback_entries(traceback: &Value) -> Vec<(Ref<Code>, i32)> {
    entries(traceback).map(|entry| (entry.frame.code.clone(), entry.line())).collect()
}

/// The same with offsets.
pub fn traceback_places(traceback: &Value) -> impl Iterator<Item = (&Code, usize)> {
    entries(traceback).map(|entry| (&*entry.frame.code, entry.offset as usize))
}

fn entries(traceback: &Value) -> impl Iterator<Item = &Traceback> {
    std::iter::successors(traceback.exact::<Traceback>(), |entry| entry.next.exact())
}
