//! Translates the profiled micro-operations from one entry point on into Cranelift's intermediate form.
//!
//! The translator walks the paths that have run, and tracks a [`State`] of what is known about each register. Nothing
//! is written to memory, no count is changed, and no object or frame is made until something could see the difference.
//!
//! A function that translates a step gives `None` to decline, which it does before the step has had any effect. The
//! cached CPU's own handler then does the step.

mod arrays;
mod attributes;
mod benefit;
mod binding;
mod body;
mod builtin_methods;
mod builtin_types;
mod builtins;
mod calls;
mod cases;
mod class_builtins;
mod comparisons;
mod complex;
mod containers;
mod contexts;
mod detached;
mod dicts;
mod dispatch;
mod emit;
mod exits;
mod frames;
mod generators;
mod graph;
mod inlining;
mod iteration;
mod loops;
mod merge;
mod number_builtins;
mod numbers;
mod operands;
mod slots;
mod specials;
mod state;
mod steps;
mod variables;
mod virtuals;

use std::rc::Rc;

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::CallConv;
use hashbrown::HashMap;
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Tags;
use vm::cpu::frame::Layout as FrameLayout;
use vm::cpu::layout::{self, ListLayout};
use vm::object::class::Shape;
use vm::prelude::*;

use self::benefit::{Benefit, CallOut};
use self::body::Body;
use self::emit::address_of;
use self::graph::{Graph, Reading};
use self::loops::{Head, Plan, PlanKey};
use self::state::{FIRST_REGISTER, Path, SlotId, State};
use crate::backend::signature;
use crate::exit::{self, Recipient};
use crate::limits;
use crate::unit::{Kept, SiteRef, Unit};

/// Declines unless the condition holds.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// What is the same for all units of a run.
pub struct Environment {
    pub convention: CallConv,
    pub preserving_call: usize,
    pub list: ListLayout,
    /// Of the entries of a dict.
    pub vector: layout::VectorLayout,
    /// Of the bytes of an array.
    pub bytes: layout::VectorLayout,
    /// Whether code is compiled before it has run.
    pub is_eager: bool,
    /// The address of the counter, if the run keeps one.
    pub native_instructions: Option<usize>,
}

pub enum Refusal {
    /// They are profiled from now on.
    CalleesUnprofiled,
    /// It is too large for the time that has been spent in it so far.
    Premature,
    Unsuitable,
}

pub struct Translation {
    pub function: Result<ir::Function, Refusal>,
    /// The steps of the last pass, and of all passes.
    pub steps: usize,
    pub effort: usize,
}

struct Translator<'a> {
    environment: &'a Environment,
    unit: &'a Unit,
    cursor: FuncCursor<'a>,
    plans: &'a mut HashMap<PlanKey, Plan>,
    kept: Kept,

    /// The registers and the frame that the machine code is entered with.
    registers: ir::Value,
    frame: ir::Value,
    scratch: ir::StackSlot,
    common_exit: ir::Block,

    /// The entry's code, then the inlined calls that lead to the present site.
    bodies: Vec<Body>,
    site: SiteRef,
    state: State,
    /// Whether the present path goes on.
    is_open: bool,
    /// The exit for the present site and state, if it has been made.
    exit: Option<ir::Block>,
    /// The other paths that have yet to do the present step.
    forks: Vec<Path>,
    heads: Vec<Head>,

    shapes: Vec<(Ref<Type>, Rc<Shape>)>,
    /// By their tags and bits.
    constants: HashMap<(u32, u64), Value>,
    /// By the address of a string of one unit: that unit.
    characters: HashMap<ir::Value, ir::Value>,
    identities: u32,
    /// By the identity of a value: the tags seen by the first step that reads it.
    first_uses: HashMap<u32, Tags>,

    steps: usize,
    most_slots: SlotId,
    /// The registers and frames that calls may come to need.
    most_registers: usize,
    most_frames: usize,
    is_settled: bool,
    has_unprofiled_callees: bool,
    benefit: Benefit,
}

/// `spent` is the size of what has been compiled for this code before, unless size is no object.
pub fn translate(environment: &Environment, unit: &Unit, may_wait: bool, spent: Option<usize>) -> Translation {
    let (mut plans, mut effort) = (HashMap::new(), 0);
    let refuse = |refusal, effort| Translation { function: Err(refusal), steps: 0, effort };
    let Some(globals) = unit.entry.globals.upgrade().and_then(|globals| globals.into_exact::<Dict>().ok()) else {
        return refuse(Refusal::Unsuitable, 1);
    };
    let reading =
        Reading { names_are_globals: unit.entry.names_are_globals, is_eager: environment.is_eager, is_resumed: false };
    let graph = Rc::new(Graph::new(&unit.entry.site, reading));
    for _ in 0..limits::PASSES {
        // A pass may decode further paths, and those may need more registers.
        if unit.entry.site.code.cache.register_count() as usize > limits::REGISTERS {
            break;
        }
        let mut function =
            ir::Function::with_name_signature(Default::default(), signature(environment.convention, 1, true));
        let mut translator = Translator::new(environment, unit, &mut function, &mut plans, spent);
        let root = Body::new(graph.clone(), reading, &globals, FIRST_REGISTER, &unit.entry.site, Recipient::Caller);
        translator.translate_unit(root);
        let Translator { steps, kept, is_settled, has_unprofiled_callees, mut benefit, .. } = translator;
        effort += steps;
        benefit.weigh_against(function.dfg.num_insts());
        if benefit.is_premature {
            return refuse(Refusal::Premature, effort);
        } else if may_wait && has_unprofiled_callees {
            return refuse(Refusal::CalleesUnprofiled, effort);
        } else if is_settled {
            unit.kept.replace(kept);
            return Translation { function: Ok(function), steps, effort };
        }
    }
    refuse(Refusal::Unsuitable, effort + 1)
}

impl<'a> Translator<'a> {
    fn new(
        environment: &'a Environment,
        unit: &'a Unit,
        function: &'a mut ir::Function,
        plans: &'a mut HashMap<PlanKey, Plan>,
        spent: Option<usize>,
    ) -> Self {
        let [entry, common_exit] = [(); 2].map(|()| function.dfg.make_block());
        [entry, common_exit].into_iter().for_each(|block| function.layout.append_block(block));
        function.layout.set_cold(common_exit);
        let registers = function.dfg.append_block_param(entry, I64);
        let scratch = function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 3));
        let mut translator = Self {
            environment,
            unit,
            cursor: FuncCursor::new(function),
            plans,
            kept: Kept::default(),
            registers,
            frame: registers,
            scratch,
            common_exit,
            bodies: Vec::new(),
            site: unit.entry.site.clone(),
            state: State::default(),
            is_open: true,
            exit: None,
            forks: Vec::new(),
            heads: Vec::new(),
            shapes: Vec::new(),
            constants: HashMap::new(),
            characters: HashMap::new(),
            identities: 0,
            first_uses: HashMap::new(),
            steps: 0,
            most_slots: 0,
            most_registers: 0,
            most_frames: 0,
            is_settled: true,
            has_unprofiled_callees: false,
            benefit: Benefit::new(&unit.entry.site.code, spent),
        };
        translator.switch_to(common_exit);
        let taken = translator.parameter(common_exit, I64);
        let spilled = translator.scratch(0);
        let next = translator.call(exit::take as *const (), &[taken, spilled, registers]);
        translator.ins().return_(&[next]);
        translator.switch_to(entry);
        let current = translator.at(FrameLayout::current());
        translator.frame = translator.read(I64, current);
        translator
    }

    fn translate_unit(&mut self, root: Body) {
        let (entry, globals) = (self.block(), root.globals.clone());
        // After a `yield`, the value that was sent lies above the label's stack.
        let origin = self.site.step.origin;
        let end = match self.site.step.op {
            MicroOp::Label { place } if self.site.is_decoded_label() => root.stack_slot(place.depth),
            _ => root.stack_slot(origin.ceiling.max(origin.floor) + 1),
        };
        self.put(FIRST_REGISTER, state::Slot::DEAD);
        (FIRST_REGISTER..end).for_each(|slot| self.put_in_memory(slot, Tags::ALL));
        self.bodies.push(root);
        let (refusal, start) = (self.new_exit(true), self.new_block());
        self.switch_to(start);
        if self.site.entry.is_start() || self.site.is_resumption() {
            self.note_call_out(CallOut::Entry);
        }
        // A recursion may have no loop at which to look at the fuel.
        if self.site.entry.is_start() {
            self.pay_and_check();
        }
        self.translate_body();
        self.plan_guards();

        self.switch_to(entry);
        self.exit = Some(refusal);
        self.check_entry(&globals);
        self.go_to(start, &[]);
    }

    fn check_entry(&mut self, globals: &Dict) {
        let counters = layout::counters();
        self.guard_flag(self.unit.assumptions.hold.as_ptr(), true);
        globals.assume_layout(&self.unit.assumptions);
        let found = self.read_word(self.frame, FrameLayout::GLOBALS);
        self.guard(IntCC::Equal, found, address_of(globals) as i64);
        if self.most_frames == 0 {
            return;
        }
        let [depth_left, limit, floor] =
            [counters.depth_left.cast(), FrameLayout::register_limit().cast(), counters.stack_floor].map(|counter| {
                let counter = self.at(counter);
                self.read(I64, counter)
            });
        self.guard(IntCC::SignedGreaterThanOrEqual, depth_left, self.most_frames as i64);
        let registers = self.registers;
        let room = self.most_registers * layout::VALUE_SIZE;
        let end = self.ins().iadd_imm_s(registers, room as i64);
        let top = self.scratch(0);
        for (lower, higher) in [(end, limit), (floor, top)] {
            let fits = self.ins().icmp(IntCC::UnsignedLessThanOrEqual, lower, higher);
            self.guard_is(fits, true);
        }
    }
}
