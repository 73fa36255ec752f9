//! Finds the Python function that a call comes down to.

use std::mem::offset_of;

use bytecode::{Flags, Version};
use cranelift_codegen::ir::condcodes::IntCC;
use vm::cpu::cached::micro_op::{Call, MicroOp};
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::layout::{self, FunctionLayout, PAYLOAD};
use vm::cpu::tiering;
use vm::prelude::*;

use super::binding::{Arguments, Initial, plan_binding};
use super::state::*;
use super::{Translator, require};
use crate::exit::Recipient;
use crate::runtime::dict_of_keywords;
use crate::{helpers, limits};

/// A function with the code and the globals of `example` is in [`CALLEE`].
pub struct Callee {
    pub example: Ref<Function>,
    pub recipient: Recipient,
    /// The empty shape of the instance to be constructed.
    pub constructs: Option<usize>,
}

impl Translator<'_> {
    pub fn translate_call(&mut self, call: Call) -> Option<()> {
        let site = self.site.clone();
        let mut callable = self.slot_of(call.callee);
        let mut count = usize::from(call.positional);
        let mut unbound_of = None;
        if call.is_method {
            let handled = Tags::of(Tag::Unbound).with(Tag::Type).with(Tag::Function).with(Tag::Native);
            match self.narrow(callable, site.pair_head.get(), handled)? {
                Tag::Unbound => callable += 1,
                Tag::Type => (unbound_of, callable) = (Some(self.constant(callable)?), callable + 1),
                _ => count += 1,
            }
        }
        let has_receiver = count != usize::from(call.positional);
        let mut arguments = Arguments { positional: (callable + 1..=callable + count).collect(), keywords: Vec::new() };
        for name in (callable + count + 1..).step_by(2).take(call.keywords.into()) {
            arguments.keywords.push((self.constant(name)?.into_exact::<Str>().ok()?.interned(), name + 1));
        }
        let stars = callable + count + 1 + 2 * arguments.keywords.len();
        let is_empty_tuple = |constant: Value| constant.exact::<Tuple>().is_some_and(|items| items.is_empty());
        if call.has_sequence && !self.constant(stars).is_some_and(is_empty_tuple) {
            let (tuple, _) = self.virtual_in(stars).filter(|(_, found)| found.kind == Kind::Tuple)?;
            arguments.positional.extend(self.state.fields_of(tuple));
        }
        if call.has_mapping {
            arguments.keywords = self.spread_keywords(stars + usize::from(call.has_sequence), &arguments.keywords)?;
        }
        for (index, &argument) in arguments.positional.iter().enumerate().take(2) {
            self.note_use(argument, self.seen(index + 1));
        }
        if let Some(class) = &unbound_of {
            let receiver = *arguments.positional.first()?;
            self.narrow(receiver, self.seen(1), Tags::of(Tag::Instance))?;
            let shape = self.narrow_shape(receiver, &site.operands[1])?;
            require(self.shapes[shape].0.is_subtype_of(class.exact()?))?;
        }

        let handled = Tags::of(Tag::Function).with(Tag::Method).with(Tag::Native).with(Tag::Type).with(Tag::Instance);
        let tag = self.narrow(callable, self.seen(0), handled)?;
        let seen = &site.operands[0];
        let is_simple = call.keywords == 0 && !call.has_sequence && !call.has_mapping;
        if tag == Tag::Instance {
            require(is_simple && !has_receiver && unbound_of.is_none())?;
            return self.call_object(callable, seen, &arguments.positional);
        } else if tag == Tag::Method {
            self.unwrap_method(callable, seen)?;
            arguments.positional.insert(0, RECEIVER);
        } else {
            self.copy(callable, CALLEE);
        }
        if self.tags(CALLEE).contains(Tag::Function) {
            let example = self.narrow_function(callable, seen, tag == Tag::Method)?;
            return self.call_function(Callee { example, recipient: Recipient::Caller, constructs: None }, &arguments);
        }
        let object = self.narrow_object(CALLEE, seen)?;
        match object.exact::<Type>().filter(|class| !class.is_builtin()) {
            Some(class) if class.traits().plain_new => self.construct(class, &arguments),
            Some(_) if is_simple && !has_receiver => self.call_object(callable, seen, &arguments.positional),
            None if is_simple => self.call_builtin(&object, &arguments.positional, call, has_receiver),
            _ => None,
        }
    }

    /// Puts the parts of a bound method in [`CALLEE`] and [`RECEIVER`].
    pub fn unwrap_method(&mut self, method: SlotId, seen: &Seen) -> Option<()> {
        if let Some((method, _)) = self.virtual_in(method) {
            self.copy(field_slot(method, 0), CALLEE);
            self.copy(field_slot(method, 1), RECEIVER);
            return Some(());
        }
        let method = self.bits_of(method);
        self.read_value(CALLEE, (method, PAYLOAD + offset_of!(Method, function)), BOUND, Hold::Fleeting);
        self.read_value(RECEIVER, (method, PAYLOAD + offset_of!(Method, receiver)), Tags::ALL, Hold::Fleeting);
        let is_native = matches!(seen.samples().first()?, Sample::BoundNative(_));
        require(seen.samples().len() == 1 || !is_native)?;
        self.guard_tag(CALLEE, if is_native { Tag::Native } else { Tag::Function })?;
        self.guard_tags(RECEIVER, BOUND)
    }

    /// The operands are the defaults, the cells if it `has_cells`, and the code.
    pub fn make_function(&mut self, has_cells: bool, operands: &[SlotId]) -> Option<()> {
        require(self.body().code.version() >= Version::V2_5 && operands.len() <= MOST_FIELDS)?;
        self.put_constant(CALLEE, &self.body().globals.to_value());
        self.call_helper(
            helpers::make_function,
            &[&[CALLEE], operands].concat(),
            has_cells.into(),
            Tags::of(Tag::Function),
        );
        self.finish()
    }

    /// All the keywords of a call with `**mapping`. Their order is found by a trial with slots for values.
    fn spread_keywords(&self, mapping: SlotId, explicit: &[(Ref<Str>, SlotId)]) -> Option<Vec<(Ref<Str>, SlotId)>> {
        let (dict, _) = self.virtual_in(mapping).filter(|(_, found)| found.kind == Kind::Keywords)?;
        let pair = |name: SlotId| Some([self.constant(name)?, Value::from(name + 1)]);
        let pairs = self.state.fields_of(dict).step_by(2).map(pair).collect::<Option<Vec<_>>>()?;
        let all = dict_of_keywords(pairs.as_flattened()).into_exact::<Dict>().ok()?;
        let keyword = |(name, slot): (Value, Value)| Some((name.exact_ref()?, slot.exact_int()? as SlotId));
        match explicit {
            [] => all.items().map(keyword).collect(),
            [_] if pairs.is_empty() => Some(explicit.to_vec()),
            _ => None,
        }
    }

    /// A function with the same code and globals as the one in [`CALLEE`] has on this path.
    pub fn narrow_function(&mut self, callable: SlotId, seen: &Seen, in_method: bool) -> Option<Ref<Function>> {
        if let Some(function) = self.constant(CALLEE) {
            return function.into_exact().ok();
        }
        let examples = seen.samples().into_iter().filter_map(|sample| example_of_function(sample, in_method));
        let case_of = |example: Ref<Function>| (layout::parts(&example.code().into()).1, example);
        let cases = examples.map(case_of).filter(|_| !seen.is_megamorphic.get()).collect();
        let function = self.bits_of(CALLEE);
        let code = self.read_word(function, PAYLOAD + FunctionLayout::CODE);
        let example = self.choose(callable, code, cases, false)?;
        self.keep(&example.code().into());
        let globals = self.read_word(function, PAYLOAD + FunctionLayout::GLOBALS);
        self.guard(IntCC::Equal, globals, layout::parts(&example.globals.to_value()).1 as i64);
        Some(example)
    }

    fn construct(&mut self, class: &Type, arguments: &Arguments) -> Option<()> {
        let is_simple = class.layout.payload.is_none()
            && usize::from(class.layout.slots) <= MOST_FIELDS
            && !class.traits().has_finalizer;
        let example = class.python_initializer().filter(|_| is_simple)?;
        if let Some(metaclass) = class.metaclass() {
            self.rely_on(&metaclass);
        }
        let constructs = Some(self.shape_number(class, class.empty_shape.clone()));
        self.release(CALLEE);
        self.put_constant(CALLEE, &example.to_value());
        self.call_function(Callee { example, recipient: Recipient::Constructor, constructs }, arguments)
    }

    /// Calls a function that was found in a class on which the unit relies.
    pub fn call_for_step(&mut self, function: &Value, arguments: &[SlotId], recipient: Recipient) -> Option<()> {
        let example = function.exact_ref::<Function>()?;
        self.release(CALLEE);
        self.put_constant(CALLEE, function);
        let arguments = Arguments { positional: arguments.to_vec(), keywords: Vec::new() };
        self.call_function(Callee { example, recipient, constructs: None }, &arguments)
    }

    pub fn call_function(&mut self, callee: Callee, arguments: &Arguments) -> Option<()> {
        let code = callee.example.code();
        let is_plain = tiering::can_call(&code) && code.has(Flags::NEWLOCALS);
        if !is_plain
            || self.state.slots.len() + 2 * code.cache.register_count() as usize > FIRST_REGISTER + limits::REGISTERS
        {
            return None;
        }
        let defaults = callee.example.defaults.get().map_or(0, |defaults| defaults.len());
        let initials = plan_binding(&code, arguments, callee.constructs.is_some(), defaults)?;
        let graph = if code.has(Flags::GENERATOR) { None } else { self.graph_to_inline(&code) };
        if graph.is_none() && callee.recipient != Recipient::Caller {
            return None;
        }
        let defaults = initials
            .iter()
            .any(|initial| matches!(initial, Initial::Default(_)))
            .then(|| self.guard_tuple(FunctionLayout::DEFAULTS, defaults));
        let closure = (!code.free_vars.is_empty()).then(|| self.guard_closure(code.free_vars.len()));

        // The variables are gathered above all else, and moved to their registers once the step's operands are gone.
        let depth = self.bodies.len();
        let stack_end = self.end_of_stack();
        let staging = self.state.slots.len().max(stack_end) + code.cache.variable_count() as usize;
        self.bind(&code, &initials, [defaults, closure], callee.constructs, staging);
        self.rearrange_for_with();
        if code.has(Flags::GENERATOR) {
            self.note_callee(&code, &callee.example.globals, stack_end);
            self.make_generator(staging, code.cache.variable_count() as usize);
            self.state.slots.truncate(staging);
            return self.finish();
        }
        self.transfer(CALLEE, function_slot(depth));
        self.release_temporaries();
        let keeps_operands = matches!(callee.recipient, Recipient::Special(_));
        if !keeps_operands {
            self.release_operands();
        }
        let base = match self.site.step.op {
            MicroOp::Call(call) if !keeps_operands => self.slot_of(call.callee),
            _ => stack_end,
        };
        (base..staging).for_each(|slot| self.release(slot));
        (0..code.cache.variable_count() as usize).for_each(|index| self.transfer(staging + index, base + index));
        self.state.slots.truncate(base + code.cache.variable_count() as usize);
        self.run_callee(&callee, graph, base);
        Some(())
    }
}

/// A function with the code and the globals that were sampled, if those are still alive.
pub fn example_of_function(sample: Sample, in_method: bool) -> Option<Ref<Function>> {
    let Sample::Function { code, globals, example, is_bound } = sample else { return None };
    let code = code.upgrade()?.into_exact::<Code>().ok()?;
    let globals = globals.upgrade()?.into_exact::<Dict>().ok()?;
    let example = example.upgrade().and_then(|example| example.into_exact::<Function>().ok());
    let example = example.filter(|example| example.code().is(&code));
    (is_bound == in_method).then(|| example.unwrap_or_else(|| Function::new(code, globals, None)))
}
