//! A generator: a frame that is put aside, with its registers, between one `yield` and the next.
#![allow(unsafe_code, reason = "moves a frame and its registers on and off the stacks")]

mod methods;
mod suspension;

use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

pub use suspension::{GeneratorLayout, State};

use crate::cpu::blocks::Block;
use crate::cpu::cached::{self, Cpu};
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::plain::Resumption;
use crate::cpu::tracing::{self, events};
use crate::prelude::*;
use crate::protocol::Sink;

pub static GENERATOR: TypeDef = TypeDef::new("generator", methods::define).weak();

pub struct Generator {
    state: Cell<State>,
    /// Only while it is suspended does it own this, and the first `saved` values in its `room`.
    frame: UnsafeCell<MaybeUninit<Frame>>,
    saved: Cell<u32>,
    /// It lies after the payload while that is large enough, and otherwise in `spill`.
    room: Cell<*mut Value>,
    capacity: Cell<u32>,
    spill: Cell<Option<Box<[MaybeUninit<Value>]>>>,
    /// What takes its items while it runs on, if it was resumed with that.
    sink: Cell<Option<NonNull<Sink<'static>>>>,
    /// It keeps the frame's code alive, whatever becomes of the function's.
    code: Ref<Code>,
}

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Generator {
    const TAG: Tag = Tag::Generator;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.code.trace(visitor);
        // SAFETY: tracing resumes nothing.
        if let Some(frame) = unsafe { self.suspended_frame() } {
            frame.trace(visitor);
            unsafe { &*self.saved_registers() }.trace(visitor);
        }
    }

    fn clear(&self) {
        self.abandon();
    }
}

// SAFETY: the fields are private, and the constructor returns a `Ref`.
unsafe impl HeapOnly for Generator {}

payload!(impl Generator: GENERATOR, iterator, {
    /// Whether a handler would see `GeneratorExit`.
    #[inline]
    fn needs_finalizer(&self) -> bool {
        // SAFETY: the borrow ends here.
        unsafe { self.suspended_frame() }.is_some_and(|frame| match frame.plain_state() {
            Some(state) => state.blocks.borrow().iter().any(Block::has_handler),
            None => frame.uop().is_some_and(cached::Uop::has_handlers),
        })
    }

    fn finalize(this: &Ref<Self>) {
        crate::output::unraisable::guard(&this.to_value(), |_| this.close());
    }
});

impl Drop for Generator {
    #[inline]
    fn drop(&mut self) {
        self.abandon();
    }
}

impl Generator {
    pub fn code(&self) -> &Ref<Code> {
        &self.code
    }

    /// Its function, while it is suspended.
    pub(in crate::cpu) fn function(&self) -> Option<Ref<Function>> {
        // SAFETY: the borrow ends here.
        unsafe { self.suspended_frame() }.map(|frame| frame.function().clone())
    }

    fn is_unstarted(&self) -> bool {
        // SAFETY: the borrow ends here.
        unsafe { self.suspended_frame() }.is_some_and(|frame| frame.offset().is_none())
    }

    /// Whether it is to go on on the plain CPU. A frame stays with the CPU that it began on.
    #[inline(always)]
    pub(in crate::cpu) fn needs_plain_cpu(&self) -> bool {
        // SAFETY: the borrow ends here.
        unsafe { self.suspended_frame() }.is_some_and(|frame| {
            frame.uop().is_none() && (frame.plain_state().is_some() || tracing::needs_plain_cpu(&self.code))
        })
    }

    /// Gives the next item that the sink does not take.
    #[inline]
    pub(crate) fn drain_into(&self, sink: &mut Sink) -> Result<Option<Value>> {
        if self.state.get() != State::Suspended {
            return self.advance();
        }
        self.sink.set(Some(NonNull::from(sink).cast()));
        let refused = self.advance();
        self.sink.set(None);
        refused
    }

    pub(in crate::cpu) fn has_sink(&self) -> bool {
        self.sink.get().is_some()
    }

    /// Says whether a sink has taken the item, so that the generator may go straight on. Runs no Python code.
    #[inline]
    pub fn offer(&self, item: &Value) -> bool {
        // SAFETY: `drain_into` has lent the sink, and takes it back before it returns.
        self.sink.get().is_some_and(|mut sink| unsafe { sink.as_mut() }.take(item))
    }

    /// The state in which the cached CPU goes on with `sent` as the value of its `yield`. `None` if it has ended.
    ///
    /// # Safety
    /// As for [`reinstate`](Self::reinstate), and it does not need the plain CPU.
    #[inline(always)]
    pub(in crate::cpu) unsafe fn resume(&self, sent: Value, exit: Exit) -> Result<Option<Cpu>> {
        unsafe {
            if !self.reinstate(exit)? {
                return Ok(None);
            } else if frame::current().uop().is_none() {
                return Ok(Some(cached::beginning(frame::current())));
            }
            let suspension = Cpu::saved();
            drop(suspension.deliver(sent));
            Ok(Some(suspension.advance()))
        }
    }

    #[inline(always)]
    fn send(&self, sent: Value) -> Result<Option<Value>> {
        budget::check_stack()?;
        // SAFETY: the caller's borrow keeps the generator alive, and its frame is run at once.
        unsafe {
            if self.needs_plain_cpu() {
                self.reinstate(Exit::Resumer(self))?;
                return frame::run_plain(Resumption::Send(sent)).unpack();
            } else if tracing::is_active() && self.state.get() == State::Suspended {
                return Err(events::out_of_reach());
            }
            match self.resume(sent, Exit::Resumer(self))? {
                Some(cpu) => cached::run_to_exit(cpu.pause()).unpack(),
                None => Ok(None),
            }
        }
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        self.send(Value::NONE)
    }

    fn throw(&self, error: Error) -> Result<Option<Value>> {
        budget::check_stack()?;
        // SAFETY: the caller's borrow keeps the generator alive, and its frame is run at once.
        unsafe {
            if !self.reinstate(Exit::Resumer(self))? {
                Err(error)
            } else if frame::current().uop().is_none() {
                frame::run_plain(Resumption::Throw(error)).unpack()
            } else {
                cached::run_to_exit(Cpu::saved().raise_at_yield(error)).unpack()
            }
        }
    }

    fn close(&self) -> Result<()> {
        if self.state.get() != State::Running && !self.needs_finalizer() {
            self.abandon();
            return Ok(());
        }
        match self.throw(GENERATOR_EXIT.bare_error()).catch(&GENERATOR_EXIT).catch(&STOP_ITERATION)? {
            Some(Some(Some(_))) => Err(runtime_error!("generator ignored GeneratorExit")),
            _ => Ok(()),
        }
    }

    fn frame_object(&self) -> Value {
        // SAFETY: the borrow ends here.
        let mut object = unsafe { self.suspended_frame() }.map(Frame::object);
        if self.state.get() == State::Running {
            frame::for_each_frame(|frame| {
                if frame.generator().is_some_and(|generator| ptr::eq(generator, self)) {
                    object = Some(frame.object());
                }
            });
        }
        object.into()
    }
}
