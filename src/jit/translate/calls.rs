//! Finds the Python function that a call comes down to, and binds its arguments.

use std::mem::offset_of;

use bytecode::Flags;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self};
use vm::cpu::cached::micro_op::Call;
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::layout::{self, Allocation, FunctionLayout, PAYLOAD, VALUE_SIZE};
use vm::object::ClosureCell;
use vm::prelude::*;

use super::Translator;
use super::state::*;
use crate::exit::Recipient;
use crate::helpers::dict_of_keywords;
use crate::limits;

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<SlotId>,
    pub keywords: Vec<(Ref<Str>, SlotId)>,
}

/// Where a variable of the callee gets its first value.
enum Initial {
    Argument(SlotId),
    /// The instance that is being constructed.
    Instance,
    Default(usize),
    Rest(Vec<SlotId>),
    Keywords(Vec<(Ref<Str>, SlotId)>),
    Unbound,
}

/// A function with the code and the globals of `example` is in [`CALLEE`].
pub struct Callee {
    pub example: Ref<Function>,
    pub recipient: Recipient,
    /// The empty shape of the instance to be constructed.
    pub constructs: Option<usize>,
}

impl Translator<'_> {
    pub fn translate_call(&mut self, call: Call) -> Option<()> {
        let (site, mut callable) = (self.site.clone(), self.slot_of(call.callee));
        let (mut count, mut unbound_of) = (usize::from(call.positional), None);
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
        if call.has_sequence
            && self
                .constant(stars)
                .is_none_or(|constant| constant.exact::<Tuple>().is_none_or(|items| !items.is_empty()))
        {
            let (tuple, _) = self.virtual_in(stars).filter(|(_, found)| found.kind == Kind::Tuple)?;
            arguments.positional.extend(self.state.fields_of(tuple));
        }
        if call.has_mapping {
            arguments.keywords = self.spread_keywords(stars + usize::from(call.has_sequence), &arguments.keywords)?;
        }
        for (index, &argument) in arguments.positional.iter().enumerate().take(2) {
            self.note_use(argument, self.seen(index + 1));
        }
        if let Some(class) = unbound_of {
            let receiver = *arguments.positional.first()?;
            self.narrow(receiver, self.seen(1), Tags::of(Tag::Instance))?;
            let shape = self.narrow_shape(receiver, &site.operands[1])?;
            self.shapes[shape].0.is_subtype_of(class.exact()?).then_some(())?;
        }

        let handled = Tags::of(Tag::Function).with(Tag::Method).with(Tag::Native).with(Tag::Type);
        let (tag, seen) = (self.narrow(callable, self.seen(0), handled)?, &site.operands[0]);
        if tag == Tag::Method {
            let method = self.bits_of(callable);
            self.read_value(CALLEE, (method, PAYLOAD + offset_of!(Method, function)), BOUND, Hold::Fleeting);
            self.read_value(RECEIVER, (method, PAYLOAD + offset_of!(Method, receiver)), Tags::ALL, Hold::Fleeting);
            let is_native = matches!(seen.samples().first()?, Sample::BoundNative(_));
            (seen.samples().len() == 1 || !is_native).then_some(())?;
            self.guard_tag(CALLEE, if is_native { Tag::Native } else { Tag::Function })?;
            self.guard_tags(RECEIVER, BOUND)?;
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
            Some(class) => self.construct(class, &arguments),
            None if arguments.keywords.is_empty() && !call.has_sequence && !call.has_mapping => {
                self.call_builtin(&object, &arguments.positional, call, has_receiver)
            }
            None => None,
        }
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
    fn narrow_function(&mut self, callable: SlotId, seen: &Seen, in_method: bool) -> Option<Ref<Function>> {
        if let Some(function) = self.constant(CALLEE) {
            return function.into_exact().ok();
        }
        let case_of = |sample| match sample {
            Sample::Function { code, globals, example, is_bound } if is_bound == in_method => {
                let (code, globals) =
                    (code.upgrade()?.into_exact::<Code>().ok()?, globals.upgrade()?.into_exact::<Dict>().ok()?);
                let example = example
                    .upgrade()
                    .and_then(|example| example.into_exact::<Function>().ok())
                    .filter(|example| example.code().is(&code));
                Some((layout::parts(&code.to_value()).1, example.unwrap_or_else(|| Function::new(code, globals, None))))
            }
            _ => None,
        };
        let cases = seen.samples().into_iter().filter_map(case_of).filter(|_| !seen.is_megamorphic.get()).collect();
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
        class.metaclass().into_iter().for_each(|metaclass| self.rely_on(&metaclass));
        let constructs = Some(self.shape_number(class, class.empty_shape.clone()));
        self.release(CALLEE);
        self.put_constant(CALLEE, &example.to_value());
        self.call_function(Callee { example, recipient: Recipient::Constructor, constructs }, arguments)
    }

    /// Calls a special method of a new-style instance, whose result is that of the present step.
    pub fn call_special(&mut self, object: SlotId, seen: &Seen, name: &Str, arguments: &[SlotId]) -> Option<()> {
        let number = self.narrow_shape(object, seen)?;
        let (class, shape) = self.shapes[number].clone();
        let may_be_own = class.is_classic() && (class.is_dict_shape(&shape) || shape.position(name).is_some());
        self.call_for_step(&class.lookup(name).filter(|_| !may_be_own)?, arguments, Recipient::Caller)
    }

    /// Calls a function that was found in a class on which the unit relies.
    pub fn call_for_step(&mut self, function: &Value, arguments: &[SlotId], recipient: Recipient) -> Option<()> {
        let example = function.exact_ref::<Function>()?;
        self.release(CALLEE);
        self.put_constant(CALLEE, function);
        let arguments = Arguments { positional: arguments.to_vec(), keywords: Vec::new() };
        self.call_function(Callee { example, recipient, constructs: None }, &arguments)
    }

    fn call_function(&mut self, callee: Callee, arguments: &Arguments) -> Option<()> {
        let code = callee.example.code();
        let is_plain = vm::cpu::tiering::can_call(&code) && code.has(Flags::NEWLOCALS) && !code.has(Flags::GENERATOR);
        if !is_plain
            || self.state.slots.len() + 2 * code.cache.register_count() as usize > FIRST_REGISTER + limits::REGISTERS
        {
            return None;
        }
        let defaults = callee.example.defaults.get().map_or(0, |defaults| defaults.len());
        let initials = plan_binding(&code, arguments, callee.constructs.is_some(), defaults)?;
        let graph = self.graph_to_inline(&code);
        if graph.is_none() && callee.recipient != Recipient::Caller {
            return None;
        }
        let defaults = initials
            .iter()
            .any(|initial| matches!(initial, Initial::Default(_)))
            .then(|| self.guard_tuple(FunctionLayout::DEFAULTS, defaults));
        let closure = (!code.free_vars.is_empty()).then(|| self.guard_closure(code.free_vars.len()));

        // The variables are gathered above all else, and moved to their registers once the step's operands are gone.
        let (depth, stack_end) = (self.bodies.len(), self.body().stack_slot(self.site.step.origin.ceiling + 2));
        let staging = self.state.slots.len().max(stack_end) + code.cache.variable_count() as usize;
        self.bind(&code, &initials, [defaults, closure], callee.constructs, staging);
        self.transfer(CALLEE, function_slot(depth));
        self.release_temporaries();
        if callee.recipient != Recipient::Operator {
            self.release_operands();
        }
        let base = match self.site.step.op {
            vm::cpu::cached::micro_op::MicroOp::Call(call) => self.slot_of(call.callee),
            _ => stack_end,
        };
        (base..staging).for_each(|slot| self.release(slot));
        (0..code.cache.variable_count() as usize).for_each(|index| self.transfer(staging + index, base + index));
        self.state.slots.truncate(base + code.cache.variable_count() as usize);
        self.run_callee(&callee, graph, base);
        Some(())
    }

    /// The tuple in a field of the callee. Exits unless there is one of that length.
    fn guard_tuple(&mut self, field: usize, len: usize) -> ir::Value {
        let function = self.bits_of(CALLEE);
        let tuple = self.read_word(function, PAYLOAD + field);
        self.guard_is(tuple, true);
        let length = self.read_word(tuple, layout::LENGTH);
        self.guard(IntCC::Equal, length, len as i64);
        tuple
    }

    fn guard_closure(&mut self, len: usize) -> ir::Value {
        let closure = self.guard_tuple(FunctionLayout::CLOSURE, len);
        for index in 0..len {
            let tag = self.read(ir::types::I32, (closure, layout::TUPLE_ITEMS + index * VALUE_SIZE + layout::TAG));
            self.guard(IntCC::Equal, tag, Tag::Cell as i64);
        }
        closure
    }

    fn bind(
        &mut self,
        code: &Code,
        initials: &[Initial],
        [defaults, closure]: [Option<ir::Value>; 2],
        constructs: Option<usize>,
        first: SlotId,
    ) {
        let item = |tuple: Option<ir::Value>, index| {
            (tuple.expect("it has been checked"), layout::TUPLE_ITEMS + index * VALUE_SIZE)
        };
        // Arguments may be fields of a virtual object, which has to stay one until they are copied.
        for (slot, initial) in (first..).zip(initials) {
            match *initial {
                Initial::Argument(argument) => self.copy(argument, slot),
                Initial::Default(index) => self.read_value(slot, item(defaults, index), BOUND, Hold::Fleeting),
                Initial::Unbound => self.put_constant(slot, &Value::UNBOUND),
                Initial::Instance | Initial::Rest(_) | Initial::Keywords(_) => {}
            }
        }
        let (mut end, mut gathered) = (first + code.cache.variable_count() as usize, Vec::new());
        for (slot, initial) in (first..).zip(initials) {
            let (kind, start) = (if let Initial::Rest(_) = initial { Kind::Tuple } else { Kind::Keywords }, end);
            match initial {
                Initial::Rest(items) => items.iter().for_each(|&item| {
                    self.copy(item, end);
                    end += 1;
                }),
                Initial::Keywords(pairs) => pairs.iter().for_each(|(name, value)| {
                    self.keep(&name.to_value());
                    self.put_constant(end, &name.to_value());
                    self.copy(*value, end + 1);
                    end += 2;
                }),
                _ => continue,
            }
            gathered.push((slot, kind, (start..end).collect::<Vec<_>>()));
        }
        for (slot, kind, copies) in gathered {
            if kind == Kind::Tuple {
                self.put_tuple(slot, &copies)
            } else {
                self.put_virtual(slot, kind, &copies)
            }
            copies.into_iter().for_each(|copy| self.release(copy));
        }
        if let Some(shape) = constructs {
            let (slots, constructed) = (self.shapes[shape].0.layout.slots.into(), constructed_slot(self.bodies.len()));
            let instance = self.new_virtual(constructed, Kind::Instance(shape), slots);
            self.state.fields_of(instance).for_each(|field| self.put_constant(field, &Value::UNBOUND));
            self.copy(constructed, first);
        }
        let mut slot = first + initials.len();
        for parameter in code.cache.cell_parameters() {
            match parameter {
                Some(parameter) => self.copy(first + parameter, SPARE),
                None => self.put_constant(SPARE, &Value::UNBOUND),
            }
            self.own(SPARE);
            let cell = self.allocate(Allocation::of::<ClosureCell>(0));
            self.give_away(SPARE, (cell, PAYLOAD));
            self.put_bits(slot, Tag::Cell, Bits::Word(cell), Hold::Owned);
            slot += 1;
        }
        (0..code.free_vars.len())
            .for_each(|index| self.read_value(slot + index, item(closure, index), Tags::of(Tag::Cell), Hold::Fleeting));
    }
}

/// The first value of each local, unless the call would fail.
fn plan_binding(code: &Code, arguments: &Arguments, is_constructor: bool, defaults: usize) -> Option<Vec<Initial>> {
    let wanted = code.arg_count as usize;
    let mut initials: Vec<Initial> = is_constructor.then_some(Initial::Instance).into_iter().collect();
    let (named, rest) =
        arguments.positional.split_at(arguments.positional.len().min(wanted.checked_sub(initials.len())?));
    initials.extend(named.iter().copied().map(Initial::Argument));
    initials.resize_with(code.cache.local_count() as usize, || Initial::Unbound);
    if code.has(Flags::VARARGS) && rest.len() <= MOST_FIELDS {
        initials[wanted] = Initial::Rest(rest.to_vec());
    } else if code.has(Flags::VARARGS) || !rest.is_empty() {
        return None;
    }
    let mut others: Vec<(Ref<Str>, SlotId)> = Vec::new();
    for (name, value) in &arguments.keywords {
        let Some(index) = code.locals.iter().take(wanted).position(|parameter| parameter.is(name)) else {
            others.iter().all(|(other, _)| !other.is(name)).then_some(())?;
            others.push((name.clone(), *value));
            continue;
        };
        matches!(std::mem::replace(&mut initials[index], Initial::Argument(*value)), Initial::Unbound).then_some(())?;
    }
    // A class gets its keywords in the order of a dict, which decides that of the next.
    let most_others = if is_constructor { 1 } else { MOST_FIELDS / 2 };
    if code.has(Flags::VARKEYWORDS) && others.len() <= most_others {
        initials[code.parameter_count() - 1] = Initial::Keywords(others);
    } else if code.has(Flags::VARKEYWORDS) || !others.is_empty() {
        return None;
    }
    for (index, initial) in
        initials.iter_mut().enumerate().take(wanted).filter(|(_, initial)| matches!(initial, Initial::Unbound))
    {
        *initial = Initial::Default((index + defaults).checked_sub(wanted)?);
    }
    Some(initials)
}
