//! Step mode: the CPU decodes one instruction at a time, and an observer sees the whole stack before it runs.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::blocks::Block;
use super::cache::{Chunk, Place};
use super::decode;
use super::execute::jump;
use super::frame::{self, Frame};
use super::machine::{Cpu, Flow};
use super::namespace::named_values;
use crate::Stop;
use crate::inspect::{Call, CodeView, Exception, Observer};
use crate::memory::allocator;
use crate::prelude::*;

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    static IS_OBSERVED: Cell<bool> = const { Cell::new(false) };
    static OBSERVER: RefCell<Option<Box<dyn Observer>>> = const { RefCell::new(None) };
}

/// What an observed run keeps with a code object.
#[derive(Default)]
pub struct Observed {
    view: OnceCell<Arc<CodeView>>,
    /// Each single step that has been decoded. Stepping back replays the run, and is only as fast as these steps.
    steps: RefCell<HashMap<(Place, Stage), Rc<Chunk>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Arrival,
    Instruction,
}

impl Code {
    fn observed(&self) -> &Observed {
        self.cache.observed.get_or_init(Box::default)
    }

    /// The same one for as long as the code object lives.
    pub fn view(&self) -> &Arc<CodeView> {
        self.observed().view.get_or_init(|| Arc::new(CodeView::of(self)))
    }
}

/// Call it before any code runs. An observer turns on step mode too.
pub fn begin(observer: Option<Box<dyn Observer>>) {
    let is_on = crate::run::settings().run.step_mode;
    IS_ON.set(is_on || observer.is_some());
    IS_OBSERVED.set(observer.is_some());
    OBSERVER.set(observer);
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.get()
}

/// Whether there is an observer, which then chooses the moments for the cycle collector.
pub fn is_observed() -> bool {
    IS_OBSERVED.get()
}

/// Hands the observer, if there is one, to `report`.
#[inline]
pub fn observe<T>(report: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
    if is_observed() { OBSERVER.with_borrow_mut(|slot| slot.as_mut().map(|it| report(&mut **it))) } else { None }
}

pub fn report_exception(error: &Error) {
    observe(|observer| observer.on_exception(Call(FrameView::innermost()), Exception(error.raised())));
}

pub fn report_exit() {
    observe(|observer| observer.on_exit(Call(FrameView::innermost())));
}

/// Gives the frame the micro-operations of a place, in exchange for those of its last instruction.
fn load(frame: &Frame, place: Place, stage: Stage) -> Cpu {
    let decode = || match stage {
        Stage::Arrival => Rc::new(decode::stepping_stub(&frame.code, place)),
        Stage::Instruction => Rc::new(decode::one(&frame.code, place)),
    };
    let chunk = match is_observed() {
        true => frame.code.observed().steps.borrow_mut().entry((place, stage)).or_insert_with(decode).clone(),
        false => decode(),
    };
    let cpu = Cpu::new(chunk.uops.as_ptr(), frame.registers);
    frame.extras().step.replace(Some((place, chunk)));
    frame.pc.set(cpu.uop());
    cpu
}

pub fn arrive_at(frame: &Frame, place: Place) -> Cpu {
    load(frame, place, Stage::Arrival)
}

/// The handler of every stub in step mode.
pub fn step(stub: Cpu) -> Flow {
    let (frame, place) = (stub.save(), jump::place_of(stub.uop()));
    if let Some((current, _)) = &mut *frame.extras().step.borrow_mut() {
        *current = place;
    }
    match prepare(stub.uop().cost.get().into()) {
        Ok(()) => load(frame, place, Stage::Instruction).pause(),
        Err(error) => stub.raise(error),
    }
}

/// Does all that is due between two instructions.
fn prepare(fuel: i64) -> Result<()> {
    if observe(|observer| observer.should_collect(allocator::is_above_watermark())) == Some(true) {
        crate::garbage::collect_if_enabled();
    }
    if crate::memory::safepoint::count(fuel) || crate::memory::safepoint::is_requested() {
        budget::reach_safepoint(budget::SLICE)?;
    }
    match observe(|observer| observer.before_instruction(Call(FrameView::innermost()))) {
        Some(ControlFlow::Break(())) => Err(budget::stop(Stop::Cancelled)),
        _ => Ok(()),
    }
}

/// A call in progress. It is good until the observer returns.
#[derive(Clone, Copy)]
pub struct FrameView<'a> {
    frame: &'a Frame,
    /// Where the registers of the frame above begin, which may be among this one's.
    end: *mut Value,
    /// How many calls are in progress up to this one.
    pub depth: usize,
}

impl<'a> FrameView<'a> {
    #[inline]
    fn innermost() -> Self {
        Self { frame: frame::current(), end: frame::free_registers(), depth: frame::depth() }
    }

    pub fn caller(&self) -> Option<Self> {
        Some(Self { frame: self.frame.caller()?, end: self.frame.registers, depth: self.depth - 1 })
    }

    #[inline]
    fn place(&self) -> Place {
        self.frame.extras().step.borrow().as_ref().map_or(Place::START, |(place, _)| *place)
    }

    pub fn code(&self) -> &'a Code {
        &self.frame.code
    }

    /// Of the instruction that it is executing, or about to.
    #[inline]
    pub fn offset(&self) -> usize {
        self.place().offset as usize
    }

    /// Bottom first. What the instruction has taken off so far is unbound.
    pub fn stack(&self) -> &[Value] {
        let first = self.frame.registers.wrapping_add(self.frame.variables().len());
        let room = self.end.addr().saturating_sub(first.addr()) / size_of::<Value>();
        frame::window(first, room.min(self.place().depth as usize)).unwrap_or_default()
    }

    /// Innermost first.
    pub fn blocks(&self) -> Vec<Block> {
        self.frame.code.cache.decoded().blocks.walk(self.place().blocks).collect()
    }

    /// Its locals and cells, unbound ones too.
    pub fn variables(&self) -> Vec<(Ref<Str>, Value)> {
        named_values(&self.frame.code, self.frame.variables())
    }

    /// The mapping of a class's body or of `exec`, unless that is the globals.
    pub fn namespace(&self) -> Option<Value> {
        self.frame.extras().namespace.get().filter(|_| !self.frame.names_are_globals())
    }

    pub fn globals(&self) -> &Dict {
        self.frame.globals()
    }
}
