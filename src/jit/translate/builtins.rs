//! Calls of the built-in functions, types and methods that need no frame.

use super::containers::LENGTHS;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32};
use vm::cpu::cached::micro_op::Call;
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::frame::Sequel;
use vm::cpu::layout;
use vm::prelude::*;

use super::Translator;
use super::state::*;
use crate::{helpers, runtime};

/// The methods of strings that run no Python code, if their arguments are ints or strings of the same kind.
const STRING_METHODS: [&str; 26] = [
    "startswith",
    "endswith",
    "find",
    "rfind",
    "index",
    "count",
    "lower",
    "upper",
    "strip",
    "lstrip",
    "rstrip",
    "split",
    "rsplit",
    "partition",
    "rpartition",
    "replace",
    "isdigit",
    "isalpha",
    "isalnum",
    "isspace",
    "isupper",
    "islower",
    "ljust",
    "rjust",
    "zfill",
    "title",
];
/// The same for the functions of `math` on floats and ints.
const MATH_FUNCTIONS: [&str; 10] = ["asin", "acos", "atan", "atan2", "log", "log10", "pow", "hypot", "ceil", "fmod"];

/// The methods that run no Python code whatever they are given, each with the count of its arguments.
const INERT_METHODS: [(&str, &str, usize); 14] = [
    ("list", "reverse", 1),
    ("dict", "keys", 1),
    ("dict", "values", 1),
    ("dict", "items", 1),
    ("dict", "iterkeys", 1),
    ("dict", "itervalues", 1),
    ("dict", "iteritems", 1),
    ("dict", "copy", 1),
    ("set", "pop", 1),
    ("collections.deque", "append", 2),
    ("collections.deque", "appendleft", 2),
    ("collections.deque", "pop", 1),
    ("collections.deque", "popleft", 1),
    ("_random.Random", "random", 1),
];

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
        let given = Given { slots, seen: &site.operands[1..], unseen: usize::from(slots.first() == Some(&RECEIVER)) };
        let (owner, name) = match (callable.exact::<Type>(), callable.exact::<Native>()) {
            (Some(class), _) => ("type", class.definition?.name),
            (_, Some(native)) if has_receiver || given.unseen != 0 => (native.owner?.name, native.name),
            (_, Some(native)) if native.name == "__new__" => return self.allocate_for_class(native.owner?, &given),
            (_, native) => native.filter(|native| native.owner.is_none()).map(|native| (native.module, native.name))?,
        };
        let numbers = Tags::of(Tag::Int).with(Tag::Float);
        match (owner, name, slots.len()) {
            ("__builtin__", "len", 1) => {
                match self.narrow_argument(&given, 0, SEQUENCES.with(Tag::Dict).with(Tag::Instance).with(Tag::Other))? {
                    Tag::Instance => {
                        let shape = self.narrow_shape(slots[0], given.seen(0)?)?;
                        return self.ask_special(shape, name!("__len__"), slots, Sequel::Length);
                    }
                    Tag::Other if let Some(items) = self.guard_array(slots[0], given.seen(0)?) => {
                        let length = self.array_length(&items);
                        self.put_int(RESULT, length, LENGTHS);
                    }
                    Tag::Other => {
                        self.guard_inert_length(slots[0], given.seen(0)?)?;
                        self.call_pure(&given, BOUND, Tags::of(Tag::Int))?
                    }
                    _ => self.put_length(slots[0]),
                }
            }
            ("__builtin__" | "generator", "next", 1) | ("generator", "send", 2) if given.unseen == 0 => {
                self.narrow_argument(&given, 0, Tags::of(Tag::Generator))?;
                return self.resume_generator(slots[0], given.seen(0)?, slots.get(1).copied());
            }
            ("__builtin__", "hasattr", 2) | ("__builtin__", "getattr", 2..=3) => {
                let attribute = self.constant(slots[1])?.into_exact::<Str>().ok()?.interned();
                let is_there = self.probe_attribute(slots[0], given.seen(0)?, &attribute)?;
                match (name, is_there) {
                    ("hasattr", _) => {
                        self.release(RESULT);
                        self.put_constant(RESULT, &Value::bool(is_there));
                    }
                    (_, false) => self.copy(*slots.get(2)?, RESULT),
                    (_, true) => {}
                }
            }
            ("__builtin__", "divmod", 2) => self.divmod(&given)?,
            ("__builtin__", "pow", 2..=3) => self.call_pure(&given, NUMBERS, NUMBERS)?,
            ("__builtin__", "round", 1..=2) => self.call_pure(&given, numbers, Tags::of(Tag::Float))?,
            ("__builtin__", "range", 1..=3) if !call.feeds_loop => {
                self.call_pure(&given, Tags::of(Tag::Int), Tags::of(Tag::List))?
            }
            ("__builtin__", "zip", 2) => self.call_pure(&given, SEQUENCES, Tags::of(Tag::List))?,
            ("__builtin__", "iter", 1) => self.call_pure(&given, SEQUENCES, Tags::of(Tag::PositionIterator))?,
            ("type", "enumerate" | "reversed", 1) => {
                self.narrow_argument(&given, 0, SEQUENCES)?;
                self.call_helper(helpers::convert, &[CALLEE, slots[0]], 0, Tags::of(Tag::Other));
            }
            (_, _, count) if INERT_METHODS.contains(&(owner, name, count)) => {
                self.call_freeing_helper(helpers::call_native, &[&[CALLEE], slots].concat(), 0, BOUND);
            }
            ("__builtin__", "isinstance", 2) => self.is_instance(&given)?,
            ("__builtin__", "ord", 1) => self.ordinal(&given)?,
            ("__builtin__", "chr" | "unichr", 1) => {
                self.narrow_argument(&given, 0, Tags::of(Tag::Int))?;
                let (_, unit) = (self.guard_bounds(slots[0], (0, 255))?, self.bits_of(slots[0]));
                self.put_character(if name == "chr" { Tag::Str } else { Tag::Unicode }, unit);
            }
            ("__builtin__", "abs", 1) => {
                match self.narrow_argument(&given, 0, numbers.with(Tag::Instance).with(Tag::Other))? {
                    Tag::Other => {
                        let [real, imaginary] = self.complex_parts(slots[0], given.seen(0)?)?;
                        self.put_float(RECEIVER, real);
                        self.put_float(SPARE, imaginary);
                        self.call_helper(helpers::magnitude, &[RECEIVER, SPARE], 0, Tags::of(Tag::Float));
                    }
                    Tag::Instance => return self.call_special(slots[0], given.seen(0)?, name!("__abs__"), slots),
                    _ => self.unary_on_number(UnaryOp::Absolute, slots[0])?,
                }
            }
            ("__builtin__", "min" | "max", 2..=MOST_FIELDS) => self.extreme(&given, name == "max")?,
            ("__builtin__", "range", 1..=3) | ("type", "xrange", 1..=3) if call.feeds_loop => {
                (0..slots.len())
                    .try_for_each(|index| self.narrow_argument(&given, index, Tags::of(Tag::Int)).map(drop))?;
                self.call_helper(
                    helpers::count_through,
                    slots,
                    usize::from(name == "range"),
                    Tags::of(Tag::RangeIterator),
                );
            }
            ("type", "int" | "float" | "str" | "list" | "tuple", 1)
                if let Some(result) = self.conversion(&given, name) =>
            {
                self.call_helper(helpers::convert, &[CALLEE, slots[0]], 0, result);
            }
            ("type", "int", 1) => self.truncate(&given)?,
            ("type", "float", 1) => {
                let number = self.narrow_argument(&given, 0, MACHINE_NUMBERS).map(|_| self.real(slots[0]))?;
                self.put_float(RESULT, number);
            }
            ("type", "type", 1) => match self.class_of_argument(&given).filter(|class| !class.is_classic()) {
                Some(class) => self.put_constant(RESULT, &class.to_value()),
                None => self.call_helper(helpers::class_of, slots, 0, Tags::of(Tag::Type)),
            },
            ("__builtin__", "id", 1) => self.call_pure(&given, BOUND, Tags::of(Tag::Int))?,
            ("__builtin__", "cmp", 2) => self.three_way_compare(&given)?,
            ("list", "pop", 2) | ("list", "insert", 3) | ("bytearray", "append", 2) => {
                self.narrow_argument(&given, 0, Tags::of(if owner == "list" { Tag::List } else { Tag::Other }))?;
                self.narrow_argument(&given, 1, Tags::of(Tag::Int))?;

                self.call_helper(helpers::call_native, &[&[CALLEE], slots].concat(), 0, BOUND);
            }
            ("type", "super", 2) => self.make_super(&given)?,
            ("math", "sqrt", 1) => {
                let number = self.narrow_argument(&given, 0, numbers).map(|_| self.real(slots[0]))?;
                self.guard_float(FloatCC::GreaterThanOrEqual, number, 0.0);
                let root = self.ins().sqrt(number);
                self.put_float(RESULT, root);
            }
            ("math", _, 1) if let Some(function) = runtime::math_function(name) => {
                let number = self.narrow_argument(&given, 0, numbers).map(|_| self.real(slots[0]))?;
                let result = self.call_on_floats(function, [number; 2]);
                self.put_float(RESULT, result);
            }
            ("math", _, 1..=2) if MATH_FUNCTIONS.contains(&name) => {
                self.call_pure(&given, numbers, Tags::of(Tag::Float))?
            }
            ("list", "append", 2) => {
                self.narrow_argument(&given, 0, Tags::of(Tag::List)).and_then(|_| self.append(slots[0], slots[1]))?;
                self.put_constant(RESULT, &Value::NONE);
            }
            ("list", "pop", 1) => self.narrow_argument(&given, 0, Tags::of(Tag::List)).map(|_| self.pop(slots[0]))?,
            ("set", "add", 2) => self.call_helper(helpers::add_member, slots, 0, Tags::of(Tag::None)),
            ("dict", "get", 2..=3) => {
                self.narrow_argument(&given, 0, Tags::of(Tag::Dict))?;
                self.get_from_dict(slots[0], (slots[1], given.tags(1)), slots.get(2).copied());
            }
            ("str" | "unicode", _, 1..=4) if STRING_METHODS.contains(&name) => {
                let tag =
                    self.narrow_argument(&given, 0, Tags::of(if owner == "str" { Tag::Str } else { Tag::Unicode }))?;
                self.call_pure(&given, Tags::of(tag).with(Tag::Int), BOUND)?;
            }
            _ => return None,
        }
        self.finish()
    }

    /// Calls the built-in function in [`CALLEE`], if all its arguments have one of the `accepted` tags.
    pub fn call_pure(&mut self, given: &Given, accepted: Tags, result: Tags) -> Option<()> {
        for (index, &slot) in given.slots.iter().enumerate() {
            self.likely(slot, given.seen(index).map_or(accepted, |seen| seen.tags.get()))
                .is_within(accepted)
                .then_some(())?;
            self.guard_tags(slot, accepted)?;
        }
        self.call_helper(helpers::call_native, &[&[CALLEE], given.slots].concat(), 0, result);
        Some(())
    }

    /// The tags of what a type makes of its argument, if that is a conversion which runs no Python code.
    fn conversion(&mut self, given: &Given, name: &str) -> Option<Tags> {
        let sequences = Tags::of(Tag::List).with(Tag::Tuple).with(Tag::Str);
        let (accepted, result) = match name {
            "int" | "float" => (Tags::of(Tag::Str), NUMBERS),
            "str" => (NUMBERS.with(Tag::Str), Tags::of(Tag::Str)),
            _ => (sequences, Tags::of(if name == "list" { Tag::List } else { Tag::Tuple })),
        };
        self.likely(given.slots[0], given.seen(0)?.tags.get()).is_within(accepted).then_some(())?;
        self.guard_tags(given.slots[0], accepted).map(|()| result)
    }

    fn ordinal(&mut self, given: &Given) -> Option<()> {
        let (tag, string) = (self.narrow_argument(given, 0, STRINGS)?, self.bits_of(given.slots[0]));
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
        matches!(definition.name, "set" | "frozenset" | "collections.deque")
            .then(|| _ = self.guard_payload(slot, payload))
    }
}
