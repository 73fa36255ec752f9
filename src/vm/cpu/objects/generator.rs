//! A generator: a frame that is put aside, with its registers, between one `yield` and the next.
#![allow(unsafe_code, reason = "moves a frame and its registers on and off the stacks")]

use std::cell::{Cell, RefCell};

use super::Traceback;
use crate::cpu::blocks::Block;
use crate::cpu::cached::{self, Cpu};
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::operations::exceptions::normalize;
use crate::cpu::plain::Resumption;
use crate::cpu::tracing::{self, events};
use crate::error::Raised;
use crate::prelude::*;

pub static GENERATOR: TypeDef = TypeDef::new("generator", define).weak();

pub struct Generator {
    /// `None` while it runs, and after it has ended.
    frame: RefCell<Option<Frame>>,
    registers: RefCell<Vec<Value>>,
    is_running: Cell<bool>,
    /// It keeps the frame's code alive, whatever becomes of the function's.
    code: Ref<Code>,
}

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Generator {
    const TAG: Tag = Tag::Generator;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.code.trace(visitor);
        self.registers.trace(visitor);
        if let Ok(Some(frame)) = self.frame.try_borrow().as_deref() {
            frame.trace(visitor);
        }
    }

    fn clear(&self) {
        self.abandon();
    }
}

payload!(impl Generator: GENERATOR, iterator, {
    /// Whether a handler would see `GeneratorExit`.
    #[inline]
    fn needs_finalizer(&self) -> bool {
        self.frame.borrow().as_ref().is_some_and(|frame| match frame.plain_state() {
            Some(state) => state.blocks.borrow().iter().any(Block::has_handler),
            None => frame.uop().is_some_and(cached::Uop::has_handlers),
        })
    }

    fn finalize(this: &Ref<Self>) {
        crate::output::unraisable::guard(&this.to_value(), |_| this.close());
    }
});

impl Drop for Generator {
    fn drop(&mut self) {
        self.abandon();
    }
}

/// Moves values field by field: a wide load of what was just stored in two parts would stall.
#[inline(always)]
fn transfer(from: &mut [Value], to: &mut [Value]) {
    from.iter_mut().zip(to).for_each(|(from, to)| to.overwrite(from.vacate()));
}

impl Generator {
    pub fn code(&self) -> &Ref<Code> {
        &self.code
    }

    /// # Safety
    /// As for [`suspend`](Self::suspend).
    #[inline(always)]
    pub(in crate::cpu) unsafe fn create(frame: Frame, live: usize) -> Value {
        // Room for the iterators of two loops.
        let (registers, code) = (RefCell::new(Vec::with_capacity(live + 2)), frame.code().to_ref());
        let generator = Ref::new(Self { frame: RefCell::new(None), registers, is_running: Cell::new(false), code });
        unsafe { generator.suspend(frame, live) };
        generator.into()
    }

    /// # Safety
    /// The frame is its own and has just been popped. The first `live` registers hold all its values.
    #[inline(always)]
    pub(in crate::cpu) unsafe fn suspend(&self, frame: Frame, live: usize) {
        let (mut slot, mut registers) = (self.frame.borrow_mut(), self.registers.borrow_mut());
        if registers.len() != live {
            registers.resize(live, Value::UNBOUND);
        }
        unsafe {
            transfer(std::slice::from_raw_parts_mut(frame.registers(), live), &mut registers);
            std::mem::forget(slot.replace(frame.moved(registers.as_mut_ptr(), Exit::Caller)));
        }
        if let Some(frame) = &*slot {
            frame.announce_move();
        }
        self.is_running.set(false);
    }

    /// Notes that its frame, which is on the stack, is ending.
    pub(in crate::cpu) fn finish(&self) {
        if self.is_running.take() {
            self.registers.take();
        }
    }

    /// Ends it where it stands, without running its code.
    fn abandon(&self) {
        if let Some(frame) = self.frame.take() {
            // SAFETY: the frame is dropped here.
            unsafe { frame.retire_object() };
            drop(frame);
            self.registers.take();
        }
    }

    /// Whether it is to go on on the plain CPU. A frame stays with the CPU that it began on.
    #[inline(always)]
    pub(in crate::cpu) fn needs_plain_cpu(&self) -> bool {
        self.frame.borrow().as_ref().is_some_and(|frame| {
            frame.uop().is_none() && (frame.plain_state().is_some() || tracing::needs_plain_cpu(&self.code))
        })
    }

    /// Makes its frame the innermost, and says whether it has one.
    ///
    /// # Safety
    /// The exit names this generator, which lives until the caller has run the frame to its next exit.
    #[inline(always)]
    unsafe fn reinstate(&self, exit: Exit) -> Result<bool> {
        let mut slot = self.frame.borrow_mut();
        if slot.is_none() {
            return if self.is_running.get() { Err(value_error!("generator already executing")) } else { Ok(false) };
        }
        let (first, mut saved) = (frame::free_registers(), self.registers.borrow_mut());
        if !frame::has_room(first, self.code.cache.register_limit as usize) || !budget::descend() {
            return Err(budget::too_deep(""));
        }
        unsafe {
            let len = saved.len();
            transfer(&mut saved, std::slice::from_raw_parts_mut(first, len));
            if let Some(frame) = slot.take() {
                frame::push(frame.moved(first, exit)).announce_move();
            }
        }
        self.is_running.set(true);
        Ok(true)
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
            } else if tracing::is_active() && self.frame.borrow().is_some() {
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
        if !self.is_running.get() && !self.needs_finalizer() {
            self.abandon();
            return Ok(());
        }
        match self.throw(GENERATOR_EXIT.bare_error()).catch(&GENERATOR_EXIT).catch(&STOP_ITERATION)? {
            Some(Some(Some(_))) => Err(runtime_error!("generator ignored GeneratorExit")),
            _ => Ok(()),
        }
    }

    fn frame_object(&self) -> Value {
        let mut object = self.frame.borrow().as_ref().map(Frame::object);
        if self.is_running.get() {
            frame::for_each_frame(|frame| {
                if frame.generator().is_some_and(|generator| std::ptr::eq(generator, self)) {
                    object = Some(frame.object());
                }
            });
        }
        object.into()
    }
}

fn or_stop(item: Result<Option<Value>>) -> Result<Value> {
    item?.ok_or_else(|| STOP_ITERATION.bare_error())
}

fn thrown(class: Value, value: Value, traceback: Value) -> Result<Error> {
    if !traceback.is_none() && !traceback.holds::<Traceback>() {
        return Err(type_error!("throw() third argument must be a traceback object"));
    }
    let unfit = |name| type_error!("exceptions must be classes, or instances, not {name}");
    normalize(Raised { class, value, traceback }, unfit)
}

fn define(members: &mut Members) {
    members.iterator();
    members
        .method("next", |this: &Generator| or_stop(this.send(Value::NONE)))
        .doc("Runs the generator up to its next yield, and gives that value.");
    members.method("send", |this: &Generator, sent: Value| {
        if !sent.is_none() && this.frame.borrow().as_ref().is_some_and(|frame| frame.offset().is_none()) {
            return Err(type_error!("can't send non-None value to a just-started generator"));
        }
        or_stop(this.send(sent))
    });
    let throw = |this: &Generator, class: Value, value: Option<Value>, traceback: Option<Value>| {
        or_stop(this.throw(thrown(class, value.unwrap_or_default(), traceback.unwrap_or_default())?))
    };
    members.method("throw", throw).unpacked();
    members.method("close", Generator::close);
    members.method("__repr__", |this: This<Generator>| {
        format!("<generator object {} at {:#x}>", this.code.name, this.value.id())
    });
    members.getter("__name__", |this: &Generator| this.code.name.clone());
    members.read_only("gi_code", |this: &Generator| this.code.clone());
    members.read_only("gi_running", |this: &Generator| i64::from(this.is_running.get()));
    members.read_only("gi_frame", Generator::frame_object);
}
