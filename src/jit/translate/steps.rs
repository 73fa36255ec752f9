//! Walks a code object label by label and step by step, and sends each step to its translation.

use std::rc::Rc;

use bytecode::Op;
use hashbrown::HashMap;
use vm::cpu::cached::micro_op::{MicroOp, Operand, Register};
use vm::cpu::cached::profile::{Link, Tags};
use vm::prelude::*;

use super::Translator;
use super::emit::Truth;
use super::graph::{self, Graph, Reading};
use super::state::*;
use crate::exit::Recipient;
use crate::helpers;
use crate::limits;
use crate::unit::SiteRef;

/// A code object as it is being translated: the entry's own, or an inlined one.
pub struct Body {
    pub graph: Rc<Graph>,
    pub reading: Reading,
    pub code: Ref<Code>,
    pub globals: Ref<Dict>,
    /// The slot of its first register.
    pub base: SlotId,
    /// The step that has called it.
    pub call: SiteRef,
    pub recipient: Recipient,
    /// How much one run of a step counts, if the unit's busiest label counts 1 in all.
    pub weight: f64,
    /// By the position of the label: the paths that wait there, and the head of a loop that has begun.
    waiting: Vec<Vec<Path>>,
    heads: HashMap<usize, usize>,
    position: usize,
    /// The paths that have returned or yielded, with the result in [`RESULT`].
    pub returned: Vec<Path>,
    /// Of a generator: the paths on which it has ended, and the identities of the values that it was resumed with.
    pub finished: Vec<Path>,
    pub saved_identities: Vec<u32>,
}

impl Body {
    pub fn new(
        graph: Rc<Graph>,
        reading: Reading,
        globals: &Dict,
        base: SlotId,
        call: &SiteRef,
        recipient: Recipient,
    ) -> Self {
        let (code, globals, call, waiting) =
            (graph.labels[0].code.clone(), globals.to_ref(), call.clone(), vec![Vec::new(); graph.labels.len()]);
        let busiest = graph.labels.iter().map(|label| label.count.get()).max().unwrap_or(0);
        Self {
            weight: 1.0 / f64::from(busiest.max(1)),
            graph,
            reading,
            code,
            globals,
            base,
            call,
            recipient,
            waiting,
            heads: HashMap::new(),
            position: 0,
            returned: Vec::new(),
            finished: Vec::new(),
            saved_identities: Vec::new(),
        }
    }

    pub fn stack_slot(&self, depth: u32) -> SlotId {
        self.base + (self.code.cache.variable_count() + depth) as usize
    }
}

impl Translator<'_> {
    pub fn body(&self) -> &Body {
        self.bodies.last().expect("there is always the entry's")
    }

    pub fn body_mut(&mut self) -> &mut Body {
        self.bodies.last_mut().expect("there is always the entry's")
    }

    pub fn slot_of(&self, register: Register) -> SlotId {
        self.body().base + register.0 as usize
    }

    pub fn name(&self, index: u32) -> Ref<Str> {
        self.body().code.names[index as usize].clone()
    }

    /// Translates the innermost body, from the present path on.
    pub fn translate_body(&mut self) {
        let (graph, start) = (self.body().graph.clone(), self.suspend());
        self.body_mut().waiting[0].push(start);
        for (position, label) in graph.labels.iter().enumerate() {
            self.site = label.clone();
            self.body_mut().position = position;
            let waiting = std::mem::take(&mut self.body_mut().waiting[position]);
            let Some(path) = self.merge(waiting) else { continue };
            self.resume(path);
            if graph.loop_heads.contains(&label.address()) {
                let head = self.enter_loop();
                self.body_mut().heads.insert(position, head);
            }
            self.translate_run(label);
        }
    }

    /// Translates the steps from a label to the next.
    fn translate_run(&mut self, label: &SiteRef) {
        let (mut paths, mut site) = (vec![self.suspend()], label.clone());
        // The paths of a polymorphic method stay apart until its call, which can then be inlined for each.
        let mut awaited_call = None;
        while !paths.is_empty() {
            site = site.following().expect("a chunk ends in a jump or an exit");
            let mut forks = std::mem::take(&mut paths);
            while let Some(path) = forks.pop() {
                self.resume(path);
                self.site = site.clone();
                self.translate_step();
                forks.append(&mut self.forks);
                if self.is_open {
                    paths.push(self.end_path());
                }
            }
            match site.step.op {
                MicroOp::LoadMethod { to, .. } if awaited_call.is_none() && paths.len() > 1 => awaited_call = Some(to),
                MicroOp::Call(call) if awaited_call == Some(call.callee) => awaited_call = None,
                _ => {}
            }
            if awaited_call.is_none() || paths.len() > 8 {
                paths = self.merge(paths).into_iter().collect();
            }
        }
    }

    /// Ends the path at the label that is the present site.
    fn arrive(&mut self) {
        self.exit = None;
        let body = self.body();
        let Some(&position) = body.graph.positions.get(&self.site.address()) else { return self.give_up() };
        match body.heads.get(&position) {
            Some(&head) => self.repeat_loop(head),
            None if position <= body.position => self.give_up(),
            None => {
                self.trim_stack();
                let path = self.end_path();
                self.body_mut().waiting[position].push(path);
            }
        }
    }

    pub fn follow(&mut self, link: Link) {
        let from = self.site.clone();
        self.owe(link.cost);
        self.site = SiteRef::new(&from.code, link.destination);
        self.arrive();
        self.site = from;
    }

    /// Jumps if the truth is `when`. `finish` does the step's last effects, and is told whether this path jumps.
    pub fn branch(&mut self, truth: Truth, when: bool, finish: impl Fn(&mut Self, bool)) {
        let link = self.body().reading.link(&self.site);
        match (truth, link) {
            (Truth::Known(truth), _) if truth != when => finish(self, false),
            (Truth::Known(_), None) => self.give_up(),
            (Truth::Known(_), Some(link)) => {
                finish(self, true);
                self.follow(link);
            }
            (Truth::Computed(condition), None) => {
                self.guard_is(condition, !when);
                finish(self, false);
            }
            (Truth::Computed(condition), Some(link)) => {
                let taken = self.new_block();
                self.continue_if(condition, !when, taken);
                let onward = Path { block: self.block(), state: self.state.clone() };
                self.switch_to(taken);
                finish(self, true);
                self.follow(link);
                self.resume(onward);
                finish(self, false);
            }
        }
    }

    fn is_full(&mut self) -> bool {
        self.is_premature |= self.steps > limits::TELLING_STEPS && self.exceeds_allowance();
        self.is_premature
            || self.steps > limits::UNIT_STEPS
            || self.cursor.func.dfg.num_insts() > limits::UNIT_INSTRUCTIONS
    }

    fn translate_step(&mut self) {
        use MicroOp::*;
        let (site, reading) = (self.site.clone(), self.body().reading);
        let op = site.step.op;
        self.steps += 1;
        self.runs += u64::from(site.count.get());
        if let Label { .. } = op {
            return self.arrive();
        } else if reading.is_unseen(&site) {
            return self.give_up();
        } else if graph::is_left_to_cached_cpu(op) || self.is_full() {
            return self.hand_over();
        } else if site.is_probed() {
            self.poll();
        }
        let operands = self.operand_slots(op);
        match op {
            Jump { .. } => match reading.link(&site) {
                Some(link) => self.follow(link),
                None => self.give_up(),
            },
            Move { .. } | Swap { .. } | Clear { .. } | CheckBound { .. } => self.shuffle(op, operands),
            Return { .. } => self.leave_body(operands[0]),
            Yield { live, .. } => self.yield_item(operands[0], live as usize),
            _ => {
                // These have a second, more general form.
                let seen = self.seen(0).union(self.seen(1));
                let has_general_form = match op {
                    Binary { .. } => true,
                    LoadItem { .. } => {
                        seen.contains(Tag::Unicode) || self.seen(0).is_within(Tags::of(Tag::Dict).with(Tag::Instance))
                    }
                    NextItem { .. } => seen.contains(Tag::Unicode) || seen.contains(Tag::Generator),
                    _ => false,
                };
                let is_trusted = site.failures.get() <= u8::from(has_general_form);
                if !is_trusted || self.specialize(op, operands).is_none() {
                    self.release_temporaries();
                    self.execute_detached();
                }
            }
        }
        if self.is_open {
            self.release_temporaries();
        }
    }

    pub fn release_temporaries(&mut self) {
        TEMPORARIES.for_each(|slot| self.release(slot));
    }

    fn operand_slots(&mut self, op: MicroOp) -> [SlotId; 3] {
        self.release_temporaries();
        std::array::from_fn(|index| match op.operands()[index] {
            Some(Operand::Owned(register) | Operand::Borrowed(register)) => {
                let slot = self.slot_of(register);
                if self.slot(slot).form == Form::Dead {
                    self.put_in_memory(slot, Tags::ALL);
                }
                self.note_use(slot, self.seen(index));
                slot
            }
            Some(Operand::Constant(constant)) => {
                let constant = self.body().code.consts[constant as usize].clone();
                self.put_constant(CONSTANT_OPERANDS + index, &constant);
                CONSTANT_OPERANDS + index
            }
            None => CONSTANT_OPERANDS + index,
        })
    }

    /// The tags that the present step has seen in an operand.
    pub fn seen(&self, operand: usize) -> Tags {
        self.site.operands[operand].tags.get()
    }

    fn specialize(&mut self, op: MicroOp, [first, second, third]: [SlotId; 3]) -> Option<()> {
        use MicroOp::*;
        match op {
            LoadCell { .. } => self.load_cell(first),
            StoreCell { .. } => self.store_cell(first, second),
            LoadGlobal { name, .. } => self.load_global(&self.name(name)),
            StoreGlobal { name, .. } => self.store_global(&self.name(name), first),
            Unary { operator, .. } => self.unary(operator, first),
            Binary { operator, is_in_place, .. } => self.binary(operator, is_in_place, first, second),
            Not { .. } | BranchOnTruth { .. } if self.test_truth_by_method(first).is_some() => Some(()),
            Compare { test, .. } | BranchOnCompare { test, .. }
                if self.compare_by_method(test, first, second).is_some() =>
            {
                Some(())
            }
            Not { .. } => self.truth_of(first).map(|truth| self.finish_with_truth(truth, false)),
            Compare { test, .. } => {
                self.compare(test, first, second).map(|(truth, sense)| self.finish_with_truth(truth, sense))
            }
            BranchOnTruth { when, .. } => {
                self.truth_of(first).map(|truth| self.branch(truth, when, |this, _| this.release_operands()))
            }
            BranchOnCompare { test, when, .. } => {
                let (truth, sense) = self.compare(test, first, second)?;
                self.branch(truth, when == sense, |this, _| this.release_operands());
                Some(())
            }
            LoadAttribute { name, .. } => self.load_attribute(first, &self.name(name)),
            LoadMethod { to, name, .. } => self.load_method(self.slot_of(to), first, &self.name(name)),
            StoreAttribute { name, .. } => self.store_attribute(first, &self.name(name), second),
            LoadItem { .. } => self.load_item(first, second),
            StoreItem { .. } => self.store_item(first, second, third),
            BuildTuple { first, count, .. } => self.build_tuple(&self.row(first, count)),
            BuildList { first, count, .. } => self.build_list(&self.row(first, count)),
            Append { .. } => self.append(first, second).map(|()| self.release_operands()),
            AddPair { .. } => {
                self.guard_tag(first, Tag::Dict)?;
                let dict = self.bits_of(first);
                self.store_in_dict(first, dict, second, third)
            }
            AddMember { .. } => {
                self.call_helper(helpers::add_member, &[first, second], 0, Tags::of(Tag::None));
                self.finish()
            }
            Unpack { to, count, .. } => self.unpack(first, &self.unpacking_targets(to, count)),
            GetIterator { .. } => self.get_iterator(first),
            NextItem { .. } => self.next_item(first),
            Call(call) => self.translate_call(call),
            OnStack { op: Op::BuildMap, argument, .. } => {
                self.call_helper(helpers::build_dict, &[], argument as usize, Tags::of(Tag::Dict));
                self.finish()
            }
            OnStack { op: op @ (Op::MakeFunction | Op::MakeClosure), first, count, .. } => {
                self.make_function(op == Op::MakeClosure, &self.row(first, count))
            }
            OnStack { op: Op::BuildSlice, first, count, .. } => {
                self.call_helper(helpers::build_slice, &self.row(first, count), 0, Tags::of(Tag::Other));
                self.finish()
            }
            OnStack {
                op: op @ (Op::StoreSlice0 | Op::StoreSlice1 | Op::StoreSlice2 | Op::StoreSlice3),
                first,
                count,
                ..
            } => self.store_slice(op, &self.row(first, count)),
            OnStack { op, first, count, .. } => self.slice(op, &self.row(first, count)),
            EnterWith { .. } => self.enter_with(first),
            WithCleanup { depth, .. } => self.with_cleanup(depth),
            EndFinally { depth } => self.end_finally(depth),
            _ => None,
        }
    }

    /// The first slot above all that the present step may have on the stack.
    pub fn end_of_stack(&self) -> SlotId {
        self.body().stack_slot(self.site.step.origin.ceiling + 2)
    }

    pub fn row(&self, first: Register, count: u32) -> Vec<SlotId> {
        (0..count).map(|index| self.slot_of(first.plus(index))).collect()
    }

    /// The slots that the present step uses up.
    pub fn consumed(&self) -> Vec<SlotId> {
        use MicroOp::*;
        match self.site.step.op {
            BuildTuple { first, count, .. } | BuildList { first, count, .. } | OnStack { first, count, .. } => {
                self.row(first, count)
            }
            Call(call) => self.row(call.callee, call.width()),
            op => {
                let owned = |operand| {
                    if let Some(Operand::Owned(register)) = operand { Some(self.slot_of(register)) } else { None }
                };
                op.operands().into_iter().filter_map(owned).collect()
            }
        }
    }

    /// Moves an operand to a dead slot if the present step uses it up, and otherwise copies it.
    pub fn claim(&mut self, operand: SlotId, to: SlotId) {
        if self.consumed().contains(&operand) { self.transfer(operand, to) } else { self.copy(operand, to) }
    }

    pub fn release_operands(&mut self) {
        self.consumed().into_iter().for_each(|slot| self.release(slot));
    }

    /// Moves [`RESULT`] to where the present step puts it.
    pub fn deliver(&mut self) {
        match self.site.step.op.result() {
            Some(register) => self.assign(self.slot_of(register), RESULT),
            None => self.release(RESULT),
        }
    }

    pub fn assign(&mut self, to: SlotId, from: SlotId) {
        self.release(to);
        self.transfer(from, to);
    }

    /// Ends a step whose result is in [`RESULT`].
    pub fn finish(&mut self) -> Option<()> {
        (RESULT + 1..TEMPORARIES.end).for_each(|slot| self.release(slot));
        self.release_operands();
        self.deliver();
        Some(())
    }

    /// The same for a result that was only read, and so can still be held to the tag that the profile has seen.
    pub fn finish_read(&mut self) -> Option<()> {
        let likely = self.likely(RESULT, self.site.result.get().without(Tag::Unbound)).without(Tag::Unbound);
        self.guard_tags(RESULT, if likely.only().is_some() { likely } else { BOUND })?;
        self.finish()
    }
}
