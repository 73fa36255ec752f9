//! Generators. A `for` loop, `next` or `send` inlines one like a call, from where it was suspended to its next `yield`.
//! A generator whose items go to a sink is not suspended at all.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::{Seen, Tags};
use vm::cpu::frame::Layout;
use vm::cpu::layout::{self, FunctionLayout, GeneratorLayout, GeneratorState, PAYLOAD, VALUE_SIZE};
use vm::cpu::tiering;
use vm::prelude::*;

use super::calls::example_of_function;
use super::emit::address_of;
use super::graph::{Graph, Reading};
use super::state::*;
use super::{Translator, require};
use crate::exit::Recipient;
use crate::unit::SiteRef;
use crate::{limits, runtime};

const FRAME: usize = PAYLOAD + GeneratorLayout::FRAME;

/// A place at which a generator can be waiting.
struct Suspension {
    example: Ref<Function>,
    /// The label that it goes on from, and the `yield` before that unless it has yet to begin.
    label: SiteRef,
    after: Option<SiteRef>,
}

impl Suspension {
    /// Tells it from all others: the address of the `yield`, or else that of the code.
    fn key(&self) -> u64 {
        match &self.after {
            Some(site) => address_of(site.uop_past_probe()),
            None => layout::parts(&self.label.code.to_value()).1,
        }
    }
}

impl Translator<'_> {
    /// The places that the generators which the present step has seen are often at, the commonest first.
    fn likely_suspensions(&mut self, seen: &Seen) -> Vec<Suspension> {
        let mut all = Vec::new();
        let examples = seen.samples().into_iter().filter_map(|sample| example_of_function(sample, false));
        for example in examples.filter(|_| !seen.is_megamorphic.get()).take(limits::INLINED_GENERATORS) {
            let code = example.code();
            if !tiering::can_call(&code) || !self.may_inline(&code) {
                continue;
            }
            let labels = code.start_site().into_iter().chain(code.resumption_sites());
            let labels: Vec<_> = labels.map(|label| SiteRef::new(&code, label)).collect();
            let passes = labels.iter().map(|label| u64::from(label.count.get())).sum::<u64>();
            code.cache.heat.make_hot();
            self.ask_for_profile(&code, passes);
            let is_common = |label: &SiteRef| f64::from(label.count.get()) > passes as f64 * limits::RAREST_INLINED;
            for label in labels.into_iter().filter(is_common) {
                let after = label.is_resumption().then(|| SiteRef { index: label.index - 1, ..label.clone() });
                all.push(Suspension { example: example.clone(), label, after });
            }
        }
        all.sort_by_key(|suspension| std::cmp::Reverse(suspension.label.count.get()));
        all
    }

    /// Runs the generator in a slot up to its next item, or leaves the loop.
    pub fn resume_generator(&mut self, slot: SlotId, seen: &Seen, sent: Option<SlotId>) -> Option<()> {
        let reading = Reading { is_resumed: true, ..self.callee_reading() };
        let base = self.end_of_stack();
        let can_be_resumed = |suspension: &Suspension| sent.is_none() || suspension.after.is_some();
        let likely = self.likely_suspensions(seen).into_iter().filter(can_be_resumed).take(limits::INLINED_SUSPENSIONS);
        let with_graph = likely.map(|suspension| (Graph::new(&suspension.label, reading), suspension));
        let fits = |(graph, suspension): &(Graph, Suspension)| {
            let registers = base - FIRST_REGISTER + 2 * suspension.label.code.cache.register_count() as usize;
            graph.steps <= limits::CALLEE_STEPS && !graph.needs_frame && registers <= limits::REGISTERS
        };
        let cases: Vec<_> = with_graph.filter(fits).map(|case| (case.1.key(), case)).collect();
        require(!cases.is_empty())?;

        let generator = self.bits_of(slot);
        let state = self.read(I8, (generator, PAYLOAD + GeneratorLayout::STATE));
        self.guard(IntCC::Equal, state, GeneratorState::Suspended as i64);
        let [pc, code] = [FRAME + Layout::PC, PAYLOAD + GeneratorLayout::CODE].map(|at| self.read_word(generator, at));
        let key = self.ins().select(pc, pc, code);
        let (graph, suspension) = self.choose(slot, key, cases, self.site.failures.get() != 0)?;
        let identities = self.take_over_frame(generator, &suspension, base, sent);

        let code = suspension.example.code();
        let globals = &suspension.example.globals;
        self.note_callee(&code, globals, base);
        let recipient = Recipient::Loop { generator: slot - FIRST_REGISTER };
        let mut body = self.callee_body(Rc::new(graph), reading, globals, base, recipient);
        body.saved_identities = identities;
        let body = self.inline(body);
        if let (Some(path), Some(link)) = (self.merge(body.finished), self.body().reading.link(&self.site)) {
            self.resume(path);
            self.release(slot);
            self.follow(link);
        }
        if let Some(path) = self.merge(body.returned) {
            self.resume(path);
            self.finish();
        }
        Some(())
    }

    /// Moves what a generator has saved into slots, and gives the identities of those values.
    fn take_over_frame(
        &mut self,
        generator: ir::Value,
        suspension: &Suspension,
        base: SlotId,
        sent: Option<SlotId>,
    ) -> Vec<u32> {
        let code = suspension.example.code();
        let globals = suspension.example.globals.to_value();
        let [extras, function] = [Layout::EXTRAS, Layout::FUNCTION].map(|at| self.read_word(generator, FRAME + at));
        self.guard_is(extras, false);
        for (field, expected) in [(FunctionLayout::CODE, code.to_value()), (FunctionLayout::GLOBALS, globals)] {
            let found = self.read_word(function, PAYLOAD + field);
            self.guard(IntCC::Equal, found, layout::parts(&expected).1 as i64);
        }
        let (saved, target) = match suspension.after.as_ref().map(|site| site.step.op) {
            Some(MicroOp::Yield { live, to, .. }) => (live, to),
            _ => (code.cache.variable_count(), None),
        };
        self.release_temporaries();
        (base..self.state.slots.len()).for_each(|slot| self.release(slot));
        self.set_generator_state(generator, GeneratorState::Running);
        self.put_bits(function_slot(self.bodies.len()), Tag::Function, Bits::Word(function), Hold::Owned);
        let room = self.read_word(generator, PAYLOAD + GeneratorLayout::ROOM);
        let read = |index: usize| {
            self.read_value(base + index, (room, index * VALUE_SIZE), Tags::ALL, Hold::Owned);
            self.slot(base + index).identity
        };
        let identities = (0..saved as usize).map(read).collect();
        if let Some(target) = target {
            match sent {
                Some(sent) => self.copy(sent, SPARE),
                None => self.put_constant(SPARE, &Value::NONE),
            }
            self.assign(base + target.0 as usize, SPARE);
        }
        identities
    }

    fn set_generator_state(&mut self, generator: ir::Value, state: GeneratorState) {
        let state = self.ins().iconst(I8, state as i64);
        self.write(state, (generator, PAYLOAD + GeneratorLayout::STATE));
    }

    /// The generator in a register of the frame below, whose body is the innermost.
    fn inlined_generator(&mut self, register: usize) -> ir::Value {
        self.guard_no_extras();
        self.bits_of(FIRST_REGISTER + register)
    }

    pub fn yield_item(&mut self, item: SlotId, live: usize) {
        match (self.body().recipient, self.body().reading.link(&self.site)) {
            _ if self.site.failures.get() != 0 => self.hand_over(),
            (Recipient::Loop { generator }, _) => self.suspend_generator(generator, item, live),
            (_, Some(link)) if self.bodies.len() == 1 => {
                self.offer_to_sink(item);
                self.release_temporaries();
                self.follow(link);
            }
            _ => self.hand_over(),
        }
    }

    fn suspend_generator(&mut self, register: usize, item: SlotId, live: usize) {
        let generator = self.inlined_generator(register);
        let depth = self.bodies.len() - 1;
        let base = self.body().base;
        if live > self.body().saved_identities.len() {
            let capacity = self.read(I32, (generator, PAYLOAD + GeneratorLayout::CAPACITY));
            self.guard(IntCC::UnsignedGreaterThanOrEqual, capacity, live as i64);
        }
        self.owe(self.site.step.cost);
        self.claim(item, RESULT);
        let room = self.read_word(generator, PAYLOAD + GeneratorLayout::ROOM);
        for (index, slot) in (base..base + live).enumerate() {
            if self.body().saved_identities.get(index) == Some(&self.slot(slot).identity) {
                // The generator's room still has it.
                self.own(slot);
                self.disown(slot);
            } else {
                self.give_away(slot, (room, index * VALUE_SIZE));
            }
        }
        self.drop_frame();
        self.own(function_slot(depth));
        self.disown(function_slot(depth));
        let saved = self.ins().iconst(I32, live as i64);
        self.write(saved, (generator, PAYLOAD + GeneratorLayout::SAVED));
        self.write_word(address_of(self.site.uop_past_probe()), (generator, FRAME + Layout::PC));
        self.set_generator_state(generator, GeneratorState::Suspended);
        let path = self.end_path();
        self.body_mut().returned.push(path);
    }

    /// The `return` of an inlined generator.
    pub fn finish_generator(&mut self, register: usize) {
        let depth = self.bodies.len() - 1;
        if self.bodies[depth - 1].reading.link(&self.body().call).is_none() || self.site.failures.get() != 0 {
            return self.hand_over();
        }
        let generator = self.inlined_generator(register);
        self.owe(self.site.step.cost);
        self.drop_frame();
        self.release(function_slot(depth));
        self.set_generator_state(generator, GeneratorState::Finished);
        let path = self.end_path();
        self.body_mut().finished.push(path);
    }

    /// Goes on if a sink takes the item, and otherwise has the cached CPU yield it.
    fn offer_to_sink(&mut self, item: SlotId) {
        self.load(item);
        let refused = Path { block: self.new_block(), state: self.state.clone() };
        let [exit, extras] = [Layout::EXIT, Layout::EXTRAS].map(|field| self.read(I64, (self.frame, field)));
        let is_resumed = self.test(IntCC::Equal, exit, Layout::EXIT_TO_RESUMER as i64);
        self.continue_if(is_resumed, true, refused.block);
        self.continue_if(extras, false, refused.block);
        let generator = self.read_word(self.frame, Layout::EXIT_OBJECT);
        let place = self.scratch(VALUE_SIZE);
        self.write_value(item, (place, 0));
        let is_taken = self.call(runtime::offer as *const (), &[generator, place]);
        self.continue_if(is_taken, true, refused.block);
        let onward = self.suspend();
        self.resume(refused);
        self.hand_over();
        self.resume(onward);
        self.put_constant(RESULT, &Value::NONE);
        self.finish();
    }

    /// Makes a generator of the function in [`CALLEE`], whose variables are in the slots from `first` on.
    pub fn make_generator(&mut self, first: SlotId, count: usize) {
        (first..first + count).chain([CALLEE]).for_each(|slot| self.own(slot));
        let values = self.scratch((count + 1) * VALUE_SIZE);
        for (index, slot) in [CALLEE].into_iter().chain(first..first + count).enumerate() {
            self.give_away(slot, (values, index * VALUE_SIZE));
        }
        let len = self.word(count as u64 + 1);
        let generator = self.call(runtime::make_generator as *const (), &[values, len]);
        self.put_bits(RESULT, Tag::Generator, Bits::Word(generator), Hold::Owned);
    }
}
