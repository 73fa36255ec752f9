//! Gives each micro-operation the handler that executes it, and lays out its operands for that.

use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

use super::cache::{Address, Chunk, Lowered};
use super::decode::Mode;
use super::handlers::{
    arithmetic, attribute, call, compare, container, exit, global, iterate, jump, probe, statement, unwind, variable,
};
use super::micro_op::{Fault, MicroOp, Operand, Origin, Place, Register, Step, Target};
use super::profile::{Site, SiteId};
use super::uop::{Handler, STRIDE, Slot, Uop, flag};
use crate::prelude::*;

fn slot(register: Register) -> Slot {
    register.0 * STRIDE
}

struct Lowering<'a> {
    code: &'a Code,
    lowered: &'a mut Lowered,
    uops: Vec<Uop>,
}

/// Lowers steps that were decoded in one go, keeps them with the code object, and gives their beginning.
pub fn add_chunk(code: &Code, lowered: &mut Lowered, steps: &[Step], mode: Mode) -> Address {
    let number = lowered.chunks.len() as u32;
    let sites: Option<Rc<[Site]>> = mode.is_profiled.then(|| sites_of(steps, number));
    let mut lowering = Lowering { code, lowered, uops: Vec::with_capacity(steps.len() + steps.len() / 4) };
    // Where each step begins, and for each branch its index, its step and its site.
    let (mut starts, mut branches) = (Vec::new(), Vec::new());
    let count = sites.as_ref().map_or(steps.len(), |sites| sites.len());
    let mut index = 0;
    while index < count {
        let site = sites.as_ref().map(|sites| &sites[index]);
        let step = site.map_or_else(|| &steps[index], |site| &site.step);
        if site.is_some() || matches!(step.op, MicroOp::Label { .. }) {
            starts.push((lowering.uops.len(), site));
        }
        index += match site {
            None => lowering.add_fused(&steps[index..], mode),
            Some(site) => lowering.add_probed(site, mode),
        };
        if matches!(step.op, MicroOp::BranchOnTruth { .. } | MicroOp::BranchOnCompare { .. }) {
            branches.push((lowering.uops.len() - 1, step, site));
        }
    }
    for (branch, step, site) in branches {
        lowering.add_branch_stub(branch, step, site, mode);
    }
    let mut uops = lowering.uops;
    uops.shrink_to_fit();
    for (start, site) in starts {
        let uop = uops.as_ptr().wrapping_add(start);
        if let Some(site) = site {
            site.uop.set(uop);
        }
        if site.is_none_or(Site::is_decoded_label) {
            lowered.entries.push(Address { uop, site: site.map(|site| site.id) });
        }
    }
    let beginning = Address { uop: uops.as_ptr(), site: sites.as_ref().map(|sites| sites[0].id) };
    lowered.chunks.push(Chunk { _uops: uops, sites });
    beginning
}

/// A site for each step, and one after each `yield`, where machine code can be entered again.
fn sites_of(steps: &[Step], chunk: u32) -> Rc<[Site]> {
    let mut sites = Vec::with_capacity(steps.len());
    for &step in steps {
        sites.push(Site::new(SiteId { chunk, index: sites.len() as u32 }, step));
        if let MicroOp::Yield { .. } = step.op {
            let Origin { offset, blocks, floor, .. } = step.origin;
            let op = MicroOp::Label { place: Place { offset, depth: floor, blocks } };
            let resumption = Step { op, origin: Origin { executed: 0, ..step.origin }, cost: 0 };
            sites.push(Site::resumption(SiteId { chunk, index: sites.len() as u32 }, resumption));
        }
    }
    sites.into()
}

/// One micro-operation apart from its neighbours, for machine code to have the cached CPU execute.
pub struct Detached {
    /// The micro-operation, then two that do nothing but come back.
    uops: Box<[Uop]>,
    is_loop_head: bool,
}

impl Detached {
    /// It has to live as long as any frame may be executing it, and no longer than the code.
    pub fn new(code: &Code, step: &Step) -> Self {
        let mut lowering = Lowering { code, lowered: &mut code.cache.lowered(), uops: Vec::with_capacity(3) };
        lowering.add(step);
        if matches!(step.op, MicroOp::BranchOnTruth { .. } | MicroOp::BranchOnCompare { .. }) {
            lowering.uops[0].argument.set(2 * size_of::<Uop>() as u32);
            lowering.uops[0].cost.set(0);
        }
        for _ in 0..2 {
            lowering.push(jump::stop, step.origin, 0);
        }
        Self { uops: lowering.uops.into(), is_loop_head: matches!(step.op, MicroOp::NextItem { .. }) }
    }

    pub fn start(&self) -> *const Uop {
        self.uops.as_ptr()
    }

    /// Where the cached CPU stops if it goes on to the following step, or else if it jumps.
    pub fn end(&self, has_jumped: bool) -> *const Uop {
        self.start().wrapping_add(if has_jumped == self.is_loop_head { 1 } else { 2 })
    }
}

impl Lowering<'_> {
    fn push(&mut self, handler: Handler, origin: Origin, cost: i16) -> &mut Uop {
        let origins = &mut self.lowered.origins;
        if origins.last() != Some(&origin) {
            origins.push(origin);
        }
        self.uops.push_mut(Uop {
            handler: Cell::new(handler),
            result: 0,
            left: 0,
            right: 0,
            argument: Cell::new(0),
            origin: origins.len() as u32 - 1,
            cost: Cell::new(cost),
            flags: 0,
            variant: Cell::new(0),
            cache: [Cell::new(Uop::STALE), Cell::new(0)],
        })
    }

    /// Lowers the first step, with any others that can share its handler, and says how many that was.
    fn add_fused(&mut self, steps: &[Step], mode: Mode) -> usize {
        let MicroOp::Move { to: first, .. } = steps[0].op else { return self.add_with_stub(&steps[0], None, mode) };
        let (mut count, mut sources) = (0, [0; variable::MOST_PUSHED]);
        for step in steps.iter().take(sources.len()).take_while(|_| first.0 >= self.code.cache.variable_count) {
            let MicroOp::Move { to, from: Operand::Borrowed(source) } = step.op else { break };
            if to != first.plus(count as u32) {
                break;
            }
            sources[count] = slot(source);
            count += 1;
        }
        if count == 0 {
            return self.add_with_stub(&steps[0], None, mode);
        }
        let uop = self.push(variable::push_handler(count), steps[0].origin, steps[0].cost);
        uop.result = slot(first);
        uop.list_slots(sources);
        count
    }

    fn add_probed(&mut self, site: &Site, mode: Mode) -> usize {
        let add_probe = |lowering: &mut Self, handler| {
            let probe = lowering.push(handler, site.step.origin, 0);
            probe.cache[1].set(ptr::from_ref(site).expose_provenance() as u64);
        };
        match site.step.op {
            MicroOp::Label { .. } => add_probe(self, probe::enter),
            _ if site.is_probed() => add_probe(self, probe::record_operands),
            _ => {}
        }
        self.add_with_stub(&site.step, Some(site), mode);
        if site.has_result_probe() {
            add_probe(self, probe::record_result);
        }
        1
    }

    fn add_with_stub(&mut self, step: &Step, site: Option<&Site>, mode: Mode) -> usize {
        match step.op {
            MicroOp::Label { .. } => {}
            MicroOp::Jump { target } => _ = self.add_stub(target, step.origin, step.cost, site, mode),
            // With an item, the handler skips the stub that leaves the loop.
            MicroOp::NextItem { exit, .. } => {
                self.add(step);
                self.add_stub(exit, step.origin, step.origin.executed, site, mode);
            }
            _ => self.add(step),
        }
        1
    }

    /// What stands for a target until control first goes there.
    fn add_stub(&mut self, target: Target, from: Origin, cost: i16, site: Option<&Site>, mode: Mode) -> &mut Uop {
        let Place { offset, depth, blocks } = target.place;
        let length = self.code.bytecode.len() as u32;
        if offset >= length {
            let trap = MicroOp::Trap(Fault::JumpOutside { target: offset, length });
            self.add(&Step { op: trap, origin: Origin { executed: cost, ..from }, cost });
            return self.uops.last_mut().expect("the trap has just been added");
        }
        let origin = Origin { offset, blocks, floor: depth, ceiling: depth, executed: cost };
        let stub = self.push(jump::link_handler(mode.names_are_globals), origin, cost);
        stub.variant.set((offset <= from.offset).into());
        stub.cache[0].set(target.bound);
        stub.cache[1].set(site.map_or(0, |site| ptr::from_ref(site).expose_provenance() as u64));
        stub
    }

    /// Tells a branch and its stub where the other is.
    fn add_branch_stub(&mut self, branch: usize, step: &Step, site: Option<&Site>, mode: Mode) {
        let distance = ((self.uops.len() - branch) * size_of::<Uop>()) as u32;
        self.uops[branch].argument.set(distance);
        if let Some(target) = step.op.target() {
            self.add_stub(target, step.origin, 0, site, mode).right = distance;
        }
    }

    fn add(&mut self, step: &Step) {
        let code = self.code;
        let uop = self.push(unwind::trap, step.origin, step.cost);
        lay_out_operands(uop, code, step.op);
        let handler = choose_handler(uop, code, step.op);
        uop.handler.set(handler);
        if let MicroOp::Trap(fault) = step.op {
            self.uops[self.uops.len() - 1].argument.set(self.lowered.faults.len() as u32);
            self.lowered.faults.push(fault);
        }
    }
}

fn lay_out_operands(uop: &mut Uop, code: &Code, op: MicroOp) {
    let result = op.result();
    uop.result = result.map_or(0, slot);
    if let MicroOp::BranchOnTruth { when, .. } | MicroOp::BranchOnCompare { when, .. } = op {
        uop.result = when.into();
    }
    if result.is_none() {
        uop.flags |= flag::DISCARDS;
    }
    let [mut left, mut right, mut third] = [0; 3];
    let roles = [
        (&mut left, flag::OWNS_LEFT, flag::LEFT_CONSTANT),
        (&mut right, flag::OWNS_RIGHT, flag::RIGHT_CONSTANT),
        (&mut third, flag::OWNS_THIRD, 0),
    ];
    for (operand, (place, owns, is_constant)) in op.operands().into_iter().zip(roles) {
        match operand {
            Some(Operand::Constant(index)) => {
                uop.set_constant(&code.consts[index as usize]);
                uop.flags |= is_constant;
            }
            Some(Operand::Borrowed(register)) => *place = slot(register),
            Some(Operand::Owned(register)) => {
                *place = slot(register);
                // Writing the result releases what it overwrites. A `yield` gets its result only later.
                if result != Some(register) || matches!(op, MicroOp::Yield { .. }) {
                    uop.flags |= owns;
                }
            }
            None => {}
        }
    }
    (uop.left, uop.right, uop.argument) = (left, right, Cell::new(third));
}

/// Also fills in what the handler needs beyond the operands and the result.
fn choose_handler(uop: &mut Uop, code: &Code, op: MicroOp) -> Handler {
    use MicroOp::*;
    let form = uop.flags & (flag::LEFT_CONSTANT | flag::RIGHT_CONSTANT);
    let with_argument = |uop: &Uop, argument: u32, handler: Handler| {
        uop.argument.set(argument);
        handler
    };
    let on_window = |uop: &mut Uop, first: Register, count: u32, handler: Handler| {
        (uop.left, uop.right) = (slot(first), count);
        handler
    };
    let on_whole_stack =
        |uop: &mut Uop, depth, handler| on_window(uop, Register(code.cache.variable_count), depth, handler);
    match op {
        Label { .. } | Jump { .. } => unreachable!("neither has a handler of its own"),
        Move { from: Operand::Constant(_), .. } => variable::constant,
        Move { from: Operand::Borrowed(_), .. } => variable::copy,
        Move { from: Operand::Owned(_), .. } => variable::transfer,
        Swap { .. } => variable::swap,
        Clear { .. } => variable::clear,
        CheckBound { local } => with_argument(uop, local.0, variable::check_bound),
        LoadCell { cell, .. } => with_argument(uop, cell.0 - code.cache.local_count, variable::load_cell),
        StoreCell { .. } => variable::store_cell,
        LoadGlobal { name, is_name, .. } => {
            uop.variant.set(is_name.into());
            with_argument(uop, name, global::load)
        }
        StoreGlobal { name, .. } => with_argument(uop, name, global::store),
        LoadName { name, .. } => with_argument(uop, name, global::load_name),
        StoreName { name, .. } => with_argument(uop, name, global::store_name),

        Unary { operator, .. } => arithmetic::unary_handler(operator),
        Not { .. } => compare::not,
        Binary { operator, is_in_place, .. } => {
            uop.variant.set(operator as u8);
            with_argument(uop, is_in_place.into(), arithmetic::binary_handler(operator, form))
        }
        Compare { test, .. } | BranchOnCompare { test, .. } => {
            uop.variant.set(test.number() as u8);
            compare::handler(test, form, if let BranchOnCompare { when, .. } = op { Some(when) } else { None })
        }
        BranchOnTruth { when, .. } => compare::truth_branch(when),

        LoadAttribute { name, .. } => with_argument(uop, name, attribute::specialize_load),
        LoadMethod { to, name, .. } => {
            uop.result = slot(to);
            with_argument(uop, name, attribute::specialize_method)
        }
        StoreAttribute { name, .. } => with_argument(uop, name, attribute::specialize_store),
        LoadItem { .. } => container::item_handler(form),
        StoreItem { .. } => container::set_item_handler(form),

        BuildTuple { first, count, .. } => on_window(uop, first, count, container::build_tuple),
        BuildList { first, count, .. } => on_window(uop, first, count, container::build_list),
        Append { .. } => container::append,
        AddMember { .. } => container::add_member,
        AddPair { .. } => container::add_pair,
        Unpack { to, count, .. } => {
            uop.list_slots(to.map(slot));
            with_argument(uop, count, container::unpack_handler(count as usize))
        }
        GetIterator { .. } => iterate::get_iterator,
        NextItem { .. } => {
            uop.flags |= flag::LOOP_HEAD;
            iterate::specialize
        }

        Call(call) => {
            uop.variant.set(call.keywords);
            on_window(uop, call.callee, call.positional.into(), call::handler(call))
        }
        Return { live, .. } => with_argument(uop, live, exit::return_handler(form)),
        Yield { live, has_handlers, .. } => {
            uop.flags |= if has_handlers { flag::HAS_HANDLERS } else { 0 };
            with_argument(uop, live, exit::yield_value)
        }

        EnterWith { .. } => unwind::enter_with,
        WithCleanup { depth, next } => {
            uop.argument.set(next);
            on_whole_stack(uop, depth, unwind::with_cleanup)
        }
        EndFinally { depth } => on_whole_stack(uop, depth, unwind::end_finally),
        Break { depth } => on_whole_stack(uop, depth, unwind::break_loop),
        Continue { depth, offset } => {
            uop.argument.set(offset);
            on_whole_stack(uop, depth, unwind::continue_loop)
        }
        ReturnThroughFinally { depth } => on_whole_stack(uop, depth, unwind::return_through_finally),
        Raise { first, count } => on_window(uop, first, count, unwind::raise_statement),

        OnStack { op, argument, first, count, .. } => {
            uop.argument.set(argument);
            uop.cache[1].set(op as u64);
            on_window(uop, first, count, statement::execute)
        }
        Trap(_) => unwind::trap,
    }
}
