//! Step mode: each instruction is fetched and decoded afresh, and an observer sees the whole stack before it runs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::blocks::Block;
use super::cache::{Chunk, Place};
use super::decode;
use super::execute::jump;
use super::frame::{self, Frame};
use super::machine::{Cpu, Flow};
use super::namespace::named_values;
use crate::vm::prelude::*;

/// Watches a run in step mode. It must run no Python code.
pub trait Observer {
    /// The innermost frame is about to execute an instruction. An error is raised there.
    fn before_instruction(&self) -> Result<()>;

    /// An exception has been raised in the innermost frame, or has reached it from a call.
    fn on_exception(&self, _error: &Error) {}

    /// The innermost frame is about to return or yield `result`, or without one to be ended by an exception.
    fn on_exit(&self, _result: Option<&Value>) {}
}

#[derive(Default)]
struct Watching(RefCell<Option<Rc<dyn Observer>>>);

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
}

/// Call it before any code runs.
pub fn set_step_mode(is_on: bool) {
    IS_ON.set(is_on);
}

/// Turns on step mode too.
pub fn set_observer(observer: Rc<dyn Observer>) {
    set_step_mode(true);
    state::<Watching>().0.replace(Some(observer));
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.get()
}

fn observer() -> Option<Rc<dyn Observer>> {
    is_on().then(|| state::<Watching>().0.borrow().clone()).flatten()
}

pub fn report_exception(error: &Error) {
    observer().inspect(|observer| observer.on_exception(error));
}

pub fn report_exit(result: Option<&Value>) {
    observer().inspect(|observer| observer.on_exit(result));
}

/// Gives the frame these micro-operations in place of those of its last instruction.
fn load(frame: &Frame, place: Place, chunk: Chunk) -> Cpu {
    let mut step = frame.extras().step.borrow_mut();
    let cpu = Cpu::new(step.insert((place, chunk)).1.uops.as_ptr(), frame.registers);
    frame.pc.set(cpu.uop());
    cpu
}

pub fn arrive_at(frame: &Frame, place: Place) -> Cpu {
    load(frame, place, decode::stepping_stub(&frame.code, place))
}

/// The handler of every stub in step mode.
pub fn step(stub: Cpu) -> Flow {
    let (frame, place) = (stub.save(), jump::place_of(stub.uop()));
    let is_due = budget::spend(stub.uop().cost.replace(0).into());
    if let Some((current, _)) = &mut *frame.extras().step.borrow_mut() {
        *current = place;
    }
    let attended = if is_due { budget::attend() } else { Ok(()) };
    match attended.and_then(|()| observer().map_or(Ok(()), |observer| observer.before_instruction())) {
        Ok(()) => load(frame, place, decode::one(&frame.code, place)).pause(),
        Err(error) => stub.raise(error),
    }
}

/// A call in progress as an [`Observer`] sees it. It is good until the observer returns.
pub struct FrameView<'a> {
    frame: &'a Frame,
    /// Where the registers of the frame above begin, which may be among this one's.
    end: *mut Value,
}

/// The calls in progress, innermost first.
pub fn call_stack<'a>() -> impl Iterator<Item = FrameView<'a>> {
    frame::all().scan(frame::free_registers(), |end, frame| {
        Some(FrameView { frame, end: std::mem::replace(end, frame.registers) })
    })
}

pub fn call_depth() -> usize {
    frame::depth()
}

impl FrameView<'_> {
    fn place(&self) -> Place {
        self.frame.extras().step.borrow().as_ref().map_or(Place::START, |(place, _)| *place)
    }

    pub fn code(&self) -> &Ref<Code> {
        &self.frame.code
    }

    /// Of the instruction that it is executing, or about to.
    pub fn offset(&self) -> usize {
        self.place().offset as usize
    }

    /// Bottom first, without what the instruction has taken off so far.
    pub fn stack(&self) -> Vec<Value> {
        let first = self.frame.registers.wrapping_add(self.frame.variables().len());
        let depth =
            (self.end.addr().saturating_sub(first.addr()) / size_of::<Value>()).min(self.place().depth as usize);
        frame::window(first, depth).into_iter().flatten().filter_map(|value| value.clone().bound()).collect()
    }

    /// Innermost first.
    pub fn blocks(&self) -> Vec<Block> {
        self.frame.code.cache.decoded().blocks.walk(self.place().blocks).collect()
    }

    /// Its locals and cells, unbound ones too.
    pub fn variables(&self) -> Vec<(Ref<Str>, Value)> {
        named_values(&self.frame.code, self.frame.variables())
    }

    /// The mapping of a module's or a class's body.
    pub fn namespace(&self) -> Option<Value> {
        self.frame.extras().namespace.get()
    }

    pub fn globals(&self) -> &Dict {
        self.frame.globals()
    }
}
