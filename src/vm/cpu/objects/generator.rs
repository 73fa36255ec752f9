//! A generator: a frame that is put aside, with its registers, between one `yield` and the next.

use std::cell::{Cell, RefCell};

use super::Traceback;
use crate::cpu::execute::{call, exit};
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::machine::Cpu;
use crate::cpu::{cache::Place, step};
use crate::error::{Raised, is_exception_class};
use crate::prelude::*;
use crate::protocol::class_of;

pub static GENERATOR: TypeDef = TypeDef::new("generator", define).weak();

pub struct Generator {
    /// `None` while it runs, and after it has ended.
    frame: RefCell<Option<Frame>>,
    registers: RefCell<Vec<Value>>,
    /// How many frames there are up to its own while it runs, and 0 otherwise.
    running_at: Cell<usize>,
    pub code: Ref<Code>,
}

#[allow(unsafe_code)]
// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Generator {
    const TAG: Tag = Tag::Generator;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.code.trace(visitor);
        self.registers.trace(visitor);
        if let Ok(Some(frame)) = self.frame.try_borrow().as_deref() {
            frame.function.trace(visitor);
            frame.extras.get().inspect(|extras| extras.object.trace(visitor));
            frame.extras.get().inspect(|extras| extras.namespace.trace(visitor));
        }
    }

    fn clear(&self) {
        self.abandon();
    }
}

payload!(impl Generator: GENERATOR, iterator, {
    #[inline]
    fn needs_finalizer(&self) -> bool {
        self.frame.borrow().as_ref().and_then(Frame::uop).is_some_and(|suspension| suspension.variant.get() != 0)
    }

    fn finalize(this: &Ref<Self>) {
        crate::output::unraisable::guard(&this.to_value(), |_| this.close());
    }
});

impl Drop for Generator {
    fn drop(&mut self) {
        self.frame.get_mut().as_ref().inspect(|frame| frame.announce_move(std::ptr::null()));
    }
}

/// Moves values field by field: a wide load of what was just stored in two parts would stall.
#[inline(always)]
fn transfer(from: &mut [Value], to: &mut [Value]) {
    from.iter_mut().zip(to).for_each(|(from, to)| to.overwrite(from.vacate()));
}

impl Generator {
    #[inline(always)]
    pub fn create(frame: Frame, variables: &mut [Value]) -> Value {
        // Room for the iterators of two loops.
        let registers = RefCell::new(Vec::with_capacity(variables.len() + 2));
        let generator =
            Ref::new(Self { frame: RefCell::new(None), registers, running_at: Cell::new(0), code: frame.code() });
        generator.suspend(frame, variables);
        generator.into()
    }

    #[inline(always)]
    pub fn suspend(&self, frame: Frame, live: &mut [Value]) {
        let (mut slot, mut registers) = (self.frame.borrow_mut(), self.registers.borrow_mut());
        if registers.len() != live.len() {
            registers.resize(live.len(), Value::UNBOUND);
        }
        transfer(live, &mut registers);
        std::mem::forget(slot.replace(frame.moved(registers.as_mut_ptr(), Exit::Caller)));
        slot.as_ref().inspect(|&frame| frame.announce_move(frame));
        self.running_at.set(0);
    }

    /// Notes that its frame is ending.
    pub fn finish(&self) {
        self.running_at.set(0);
        self.registers.take();
    }

    fn abandon(&self) {
        if let Some(frame) = self.frame.take() {
            frame.announce_move(std::ptr::null());
            self.finish();
        }
    }

    /// Makes its frame the current one. `None` if it has ended.
    #[inline(always)]
    fn reinstate<'a>(&self, exit: Exit) -> Result<Option<&'a Frame>> {
        let mut slot = self.frame.borrow_mut();
        let Some(frame) = slot.as_ref() else {
            return if self.running_at.get() == 0 {
                Ok(None)
            } else {
                Err(value_error!("generator already executing"))
            };
        };
        let window = frame::window(frame::free_registers(), frame.code.cache.register_limit)?;
        if !budget::descend() {
            return Err(budget::too_deep(""));
        }
        transfer(&mut self.registers.borrow_mut(), window);
        let frame = slot.take().map(|frame| frame::push(frame.moved(window.as_mut_ptr(), exit)));
        frame.inspect(|&frame| frame.announce_move(frame));
        self.running_at.set(frame::depth());
        Ok(frame)
    }

    /// The state in which it goes on with `sent` as the value of its `yield`. `None` if it has ended.
    #[inline(always)]
    pub fn resume(&self, sent: Value, exit: Exit) -> Result<Option<Cpu>> {
        Ok(self.reinstate(exit)?.map(|frame| {
            if frame.uop().is_none() {
                return call::beginning(frame);
            }
            let suspension = Cpu::saved_in(frame);
            drop(suspension.deliver(sent));
            suspension.advance()
        }))
    }

    #[inline(always)]
    fn send(&self, sent: Value) -> Result<Option<Value>> {
        budget::check_stack()?;
        self.resume(sent, Exit::Resumer(self))?.map_or(Ok(None), |cpu| exit::run_to_exit(cpu.pause()).unpack())
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        match self.send(Value::NONE) {
            Ok(item) => Ok(item),
            Err(error) if error.is(&STOP_ITERATION) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn throw(&self, error: Error) -> Result<Option<Value>> {
        budget::check_stack()?;
        let Some(frame) = self.reinstate(Exit::Resumer(self))? else { return Err(error) };
        // One that has not started must not be inside the block that its first instruction opens.
        let cpu = if frame.uop().is_none() { step::arrive_at(frame, Place::START) } else { Cpu::saved_in(frame) };
        exit::run_to_exit(cpu.raise(error)).unpack()
    }

    fn close(&self) -> Result<()> {
        if self.running_at.get() == 0 && !self.needs_finalizer() {
            self.abandon();
            return Ok(());
        }
        match self.throw(GENERATOR_EXIT.bare_error()).catch(&GENERATOR_EXIT).catch(&STOP_ITERATION)? {
            Some(Some(Some(_))) => Err(runtime_error!("generator ignored GeneratorExit")),
            _ => Ok(()),
        }
    }

    fn frame_object(&self) -> Value {
        let running = || frame::all().nth(frame::depth() - self.running_at.get()).map(Frame::object);
        self.frame.borrow().as_ref().map(Frame::object).or_else(running).into()
    }
}

fn or_stop(item: Result<Option<Value>>) -> Result<Value> {
    item?.ok_or_else(|| STOP_ITERATION.bare_error())
}

fn thrown(class: Value, value: Value, traceback: Value) -> Result<Error> {
    if !traceback.is_none() && !traceback.holds::<Traceback>() {
        Err(type_error!("throw() third argument must be a traceback object"))
    } else if is_exception_class(&class) {
        let mut error = Error::from(Raised { class, value, traceback });
        error.instance();
        Ok(error)
    } else if !is_exception_class(&class_of(&class).into()) {
        Err(type_error!("exceptions must be classes, or instances, not {}", class.type_name()))
    } else if value.is_none() {
        Ok(Raised { class: class_of(&class).into(), value: class, traceback }.into())
    } else {
        Err(type_error!("instance exception may not have a separate value"))
    }
}

fn define(members: &mut Members) {
    members.iterator();
    members
        .method("next", |this: &Generator| or_stop(this.send(Value::NONE)))
        .doc("Runs the generator up to its next yield, and gives that value.");
    members.method("send", |this: &Generator, sent: Value| {
        if !sent.is_none() && this.frame.borrow().as_ref().is_some_and(|frame| frame.uop().is_none()) {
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
    members.read_only("gi_running", |this: &Generator| i64::from(this.running_at.get() != 0));
    members.read_only("gi_frame", Generator::frame_object);
}
