//! Turns a call's arguments into its callee's variables. Which goes where is settled here, not as the program runs.

use bytecode::Flags;
use cranelift_codegen::ir;
use cranelift_codegen::ir::condcodes::IntCC;
use vm::cpu::cached::profile::Tags;
use vm::cpu::layout::{self, Allocation, FunctionLayout, PAYLOAD, VALUE_SIZE};
use vm::object::ClosureCell;
use vm::prelude::*;

use super::state::*;
use super::{Translator, require};

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<SlotId>,
    pub keywords: Vec<(Ref<Str>, SlotId)>,
}

/// Where a variable of the callee gets its first value.
pub enum Initial {
    Argument(SlotId),
    /// The instance that is being constructed.
    Instance,
    Default(usize),
    Rest(Vec<SlotId>),
    Keywords(Vec<(Ref<Str>, SlotId)>),
    Unbound,
}

impl Translator<'_> {
    /// The tuple in a field of the callee. Exits unless there is one of that length.
    pub fn guard_tuple(&mut self, field: usize, len: usize) -> ir::Value {
        let function = self.bits_of(CALLEE);
        let tuple = self.read_word(function, PAYLOAD + field);
        self.guard_is(tuple, true);
        let length = self.read_word(tuple, layout::LENGTH);
        self.guard(IntCC::Equal, length, len as i64);
        tuple
    }

    pub fn guard_closure(&mut self, len: usize) -> ir::Value {
        let closure = self.guard_tuple(FunctionLayout::CLOSURE, len);
        for index in 0..len {
            let tag = self.read(ir::types::I32, (closure, layout::TUPLE_ITEMS + index * VALUE_SIZE + layout::TAG));
            self.guard(IntCC::Equal, tag, Tag::Cell as i64);
        }
        closure
    }

    pub fn bind(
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
        let mut end = first + code.cache.variable_count() as usize;
        let mut gathered = Vec::new();
        for (slot, initial) in (first..).zip(initials) {
            let kind = if let Initial::Rest(_) = initial { Kind::Tuple } else { Kind::Keywords };
            let start = end;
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
            let constructed = constructed_slot(self.bodies.len());
            self.put_bare_instance(constructed, shape);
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
pub fn plan_binding(code: &Code, arguments: &Arguments, is_constructor: bool, defaults: usize) -> Option<Vec<Initial>> {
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
            require(others.iter().all(|(other, _)| !other.is(name)))?;
            others.push((name.clone(), *value));
            continue;
        };
        require(matches!(initials[index], Initial::Unbound))?;
        initials[index] = Initial::Argument(*value);
    }
    // A class gets its keywords in the order of a dict, which decides that of the next.
    let most_others = if is_constructor { 1 } else { MOST_FIELDS / 2 };
    if code.has(Flags::VARKEYWORDS) && others.len() <= most_others {
        initials[code.parameter_count() - 1] = Initial::Keywords(others);
    } else if code.has(Flags::VARKEYWORDS) || !others.is_empty() {
        return None;
    }
    for (index, initial) in initials.iter_mut().enumerate().take(wanted) {
        if let Initial::Unbound = initial {
            *initial = Initial::Default((index + defaults).checked_sub(wanted)?);
        }
    }
    Some(initials)
}
