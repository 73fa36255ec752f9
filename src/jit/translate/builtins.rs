//! Calls of the built-in functions that need no frame.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32};
use vm::cpu::cached::micro_op::Call;
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::frame::Sequel;
use vm::cpu::layout;
use vm::prelude::*;

use super::containers::LENGTHS;
use super::state::*;
use super::{Translator, require};
use crate::{helpers, runtime};

/// The functions of `math` that run no Python code on floats and ints.
const MATH_FUNCTIONS: [&str; 10] = ["asin", "acos", "atan", "atan2", "log", "log10", "pow", "hypot", "ceil", "fmod"];

/// The arguments of a call, with what the profile has seen of each.
pub struct Given<'a> {
    pub slots: &'a [SlotId],
    seen: &'a [Seen],
    /// The receiver of a bound method comes first, and has no profile.
    unseen: usize,
}

impl Given<'_> {
    pub fn seen(&self, index: usize) -> Option<&Seen> {
        self.seen.get(index.checked_sub(self.unseen)?)
    }

    pub fn tags(&self, index: usize) -> Tags {
        self.seen(index).map_or(Tags::NONE, |seen| seen.tags.get())
    }
}

impl Translator<'_> {
    pub fn narrow_argument(&mut self, given: &Given, index: usize, handled: Tags) -> Option<Tag> {
        let seen = given.seen(index).map_or(handled, |seen| seen.tags.get());
        self.narrow(given.slots[index], seen, handled)
    }

    /// `has_receiver` says that the first argument has been found to suit the callable, which is its method.
    pub fn call_builtin(&mut self, callable: &Value, slots: &[SlotId], call: Call, has_receiver: bool) -> Option<()> {
        let site = self.site.clone();
        let is_bound = slots.first() == Some(&RECEIVER);
        let given = Given { slots, seen: &site.operands[1..], unseen: is_bound.into() };
        if let Some(class) = callable.exact::<Type>() {
            return self.call_builtin_type(class.definition?.name, &given, call.feeds_loop);
        }
        let native = callable.exact::<Native>()?;
        match (native.owner, native.module) {
            (Some(owner), _) if has_receiver || is_bound => self.call_builtin_method(owner.name, native.name, &given),
            (Some(owner), _) if native.name == "__new__" => self.allocate_for_class(owner, &given),
            (None, "__builtin__") => self.call_builtin_function(native.name, &given, call.feeds_loop),
            (None, "math") => self.call_math_function(native.name, &given),
            _ => None,
        }
    }

    fn call_builtin_function(&mut self, name: &str, given: &Given, feeds_loop: bool) -> Option<()> {
        match (name, given.slots.len()) {
            ("len", 1) => return self.call_len(given),
            ("abs", 1) => return self.call_abs(given),
            ("next", 1) => return self.call_generator(given),
            ("hasattr", 2) => {
                let is_there = self.probe_named_attribute(given)?;
                self.release(RESULT);
                self.put_constant(RESULT, &Value::bool(is_there));
            }
            ("getattr", 2..=3) => {
                if !self.probe_named_attribute(given)? {
                    self.copy(*given.slots.get(2)?, RESULT);
                }
            }
            ("isinstance", 2) => self.is_instance(given)?,
            ("id", 1) => self.call_pure(given, BOUND, Tags::of(Tag::Int))?,
            ("divmod", 2) => self.divmod(given)?,
            ("pow", 2..=3) => self.call_pure(given, NUMBERS, NUMBERS)?,
            ("round", 1..=2) => self.call_pure(given, INTS_AND_FLOATS, Tags::of(Tag::Float))?,
            ("min" | "max", 2..=MOST_FIELDS) => self.extreme(given, name == "max")?,
            ("cmp", 2) => self.three_way_compare(given)?,
            ("range", 1..=3) if feeds_loop => self.count_through(given, true)?,
            ("range", 1..=3) => self.call_pure(given, Tags::of(Tag::Int), Tags::of(Tag::List))?,
            ("zip", 2) => self.call_pure(given, SEQUENCES, Tags::of(Tag::List))?,
            ("iter", 1) => self.call_pure(given, SEQUENCES, Tags::of(Tag::PositionIterator))?,
            ("ord", 1) => self.ordinal(given)?,
            ("chr", 1) => self.character(given, Tag::Str)?,
            ("unichr", 1) => self.character(given, Tag::Unicode)?,
            _ => return None,
        }
        self.finish()
    }

    fn call_math_function(&mut self, name: &str, given: &Given) -> Option<()> {
        match (name, given.slots) {
            ("sqrt", &[argument]) => {
                self.narrow_argument(given, 0, INTS_AND_FLOATS)?;
                let number = self.real(argument);
                self.guard_float(FloatCC::GreaterThanOrEqual, number, 0.0);
                let root = self.ins().sqrt(number);
                self.put_float(RESULT, root);
            }
            (_, &[argument]) if let Some(function) = runtime::math_function(name) => {
                self.narrow_argument(given, 0, INTS_AND_FLOATS)?;
                let number = self.real(argument);
                let result = self.call_on_floats(function, [number; 2]);
                self.put_float(RESULT, result);
            }
            (_, [_] | [_, _]) if MATH_FUNCTIONS.contains(&name) => {
                self.call_pure(given, INTS_AND_FLOATS, Tags::of(Tag::Float))?
            }
            _ => return None,
        }
        self.finish()
    }

    fn call_len(&mut self, given: &Given) -> Option<()> {
        let sized = given.slots[0];
        match self.narrow_argument(given, 0, SEQUENCES.with(Tag::Dict).with(Tag::Instance).with(Tag::Other))? {
            Tag::Instance => {
                let shape = self.narrow_shape(sized, given.seen(0)?)?;
                return self.ask_special(shape, name!("__len__"), given.slots, Sequel::Length);
            }
            Tag::Other if let Some(items) = self.guard_array(sized, given.seen(0)?) => {
                let length = self.array_length(&items);
                self.put_int(RESULT, length, LENGTHS);
            }
            Tag::Other => {
                self.guard_inert_length(sized, given.seen(0)?)?;
                self.call_pure(given, BOUND, Tags::of(Tag::Int))?
            }
            _ => self.put_length(sized),
        }
        self.finish()
    }

    fn call_abs(&mut self, given: &Given) -> Option<()> {
        let number = given.slots[0];
        match self.narrow_argument(given, 0, INTS_AND_FLOATS.with(Tag::Instance).with(Tag::Other))? {
            Tag::Instance => return self.call_special(number, given.seen(0)?, name!("__abs__"), given.slots),
            Tag::Other => {
                let [real, imaginary] = self.complex_parts(number, given.seen(0)?)?;
                self.put_float(RECEIVER, real);
                self.put_float(SPARE, imaginary);
                self.call_helper(helpers::magnitude, &[RECEIVER, SPARE], 0, Tags::of(Tag::Float));
            }
            _ => self.unary_on_number(UnaryOp::Absolute, number)?,
        }
        self.finish()
    }

    /// `next` or `send`, whose first argument is to be a generator.
    pub fn call_generator(&mut self, given: &Given) -> Option<()> {
        let seen = given.seen(0)?;
        self.narrow_argument(given, 0, Tags::of(Tag::Generator))?;
        self.resume_generator(given.slots[0], seen, given.slots.get(1).copied())
    }

    /// The arguments are an object and a constant name.
    fn probe_named_attribute(&mut self, given: &Given) -> Option<bool> {
        let name = self.constant(given.slots[1])?.into_exact::<Str>().ok()?.interned();
        self.probe_attribute(given.slots[0], given.seen(0)?, &name)
    }

    /// A loop over `range` or `xrange` needs only the iterator.
    pub fn count_through(&mut self, given: &Given, is_list: bool) -> Option<()> {
        for index in 0..given.slots.len() {
            self.narrow_argument(given, index, Tags::of(Tag::Int))?;
        }
        self.call_helper(helpers::count_through, given.slots, is_list.into(), Tags::of(Tag::RangeIterator));
        Some(())
    }

    fn character(&mut self, given: &Given, tag: Tag) -> Option<()> {
        self.narrow_argument(given, 0, Tags::of(Tag::Int))?;
        self.guard_bounds(given.slots[0], (0, 255))?;
        let unit = self.bits_of(given.slots[0]);
        self.put_character(tag, unit);
        Some(())
    }

    /// Calls the built-in function in [`CALLEE`], if all its arguments have one of the `accepted` tags.
    pub fn call_pure(&mut self, given: &Given, accepted: Tags, result: Tags) -> Option<()> {
        for (index, &slot) in given.slots.iter().enumerate() {
            let seen = given.seen(index).map_or(accepted, |seen| seen.tags.get());
            require(self.likely(slot, seen).is_within(accepted))?;
            self.guard_tags(slot, accepted)?;
        }
        self.call_helper(helpers::call_native, &[&[CALLEE], given.slots].concat(), 0, result);
        Some(())
    }

    fn ordinal(&mut self, given: &Given) -> Option<()> {
        let tag = self.narrow_argument(given, 0, STRINGS)?;
        let string = self.bits_of(given.slots[0]);
        if let Some(&unit) = self.characters.get(&string) {
            self.put_int(RESULT, unit, (0, 255));
            return Some(());
        }
        let length = self.read_word(string, layout::LENGTH);
        self.guard(IntCC::Equal, length, 1);
        let kind = if tag == Tag::Str { I8 } else { I32 };
        let unit = self.read(kind, (string, layout::TEXT_UNITS));
        let unit = self.widen(unit);
        self.put_int(RESULT, unit, (0, (1 << kind.bits()) - 1));
        Some(())
    }

    /// Exits unless a value without a tag of its own is a container that tells its length without running Python code.
    pub fn guard_inert_length(&mut self, slot: SlotId, seen: &Seen) -> Option<()> {
        let [Sample::Other { payload, definition: Some(definition), .. }] = seen.samples()[..] else { return None };
        require(matches!(definition.name, "set" | "frozenset" | "collections.deque"))?;
        self.guard_payload(slot, payload);
        Some(())
    }
}
