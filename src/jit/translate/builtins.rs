//! Calls of the built-in functions, types and methods that need no frame.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use vm::cpu::cached::micro_op::Call;
use vm::cpu::cached::profile::{Seen, Tags};
use vm::cpu::layout;
use vm::prelude::*;

use super::Translator;
use super::attributes::{CORE_DATA, example_of};
use super::state::*;
use crate::helpers;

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
const MATH_FUNCTIONS: [&str; 16] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "exp", "log", "log10", "pow", "hypot", "floor", "ceil",
    "fabs", "fmod",
];

/// The arguments of a call, with what the profile has seen of each.
struct Given<'a> {
    slots: &'a [SlotId],
    seen: &'a [Seen],
    /// The receiver of a bound method comes first, and has no profile.
    unseen: usize,
}

impl Given<'_> {
    fn seen(&self, index: usize) -> Option<&Seen> {
        self.seen.get(index.checked_sub(self.unseen)?)
    }
}

impl Translator<'_> {
    fn narrow_argument(&mut self, given: &Given, index: usize, handled: Tags) -> Option<Tag> {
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
            (_, native) => native.filter(|native| native.owner.is_none()).map(|native| (native.module, native.name))?,
        };
        let numbers = Tags::of(Tag::Int).with(Tag::Float);
        match (owner, name, slots.len()) {
            ("__builtin__", "len", 1) => {
                self.narrow_argument(&given, 0, SEQUENCES.with(Tag::Dict)).map(|_| self.put_length(slots[0]))?
            }
            ("__builtin__", "isinstance", 2) => self.is_instance(&given)?,
            ("__builtin__", "ord", 1) => self.ordinal(&given)?,
            ("__builtin__", "chr" | "unichr", 1) => {
                self.narrow_argument(&given, 0, Tags::of(Tag::Int))?;
                let (_, unit) = (self.guard_bounds(slots[0], (0, 255))?, self.bits_of(slots[0]));
                self.put_character(if name == "chr" { Tag::Str } else { Tag::Unicode }, unit);
            }
            ("__builtin__", "abs", 1) => match self.narrow_argument(&given, 0, numbers.with(Tag::Instance))? {
                Tag::Instance => return self.call_special(slots[0], given.seen(0)?, name!("__abs__"), slots),
                _ => self.unary_on_number(UnaryOp::Absolute, slots[0])?,
            },
            ("__builtin__", "min" | "max", 2) => self.extreme(&given, name == "max")?,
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
            ("__builtin__", "cmp", 2) => self.call_pure(&given, NUMBERS.with(Tag::Str), Tags::of(Tag::Int))?,
            ("list", "pop", 2) | ("bytearray", "append", 2) => {
                self.narrow_argument(&given, 0, Tags::of(if owner == "list" { Tag::List } else { Tag::Other }))?;
                self.narrow_argument(&given, 1, Tags::of(Tag::Int))?;

                self.call_helper(helpers::call_native, &[CALLEE, slots[0], slots[1]], 0, BOUND);
            }
            ("type", "super", 2) => self.make_super(&given)?,
            ("math", "sqrt", 1) => {
                let number = self.narrow_argument(&given, 0, numbers).map(|_| self.real(slots[0]))?;
                self.guard_float(FloatCC::GreaterThanOrEqual, number, 0.0);
                let root = self.ins().sqrt(number);
                self.put_float(RESULT, root);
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
                self.call_helper(helpers::dict_get, slots, 0, BOUND);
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
    fn call_pure(&mut self, given: &Given, accepted: Tags, result: Tags) -> Option<()> {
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

    fn class_of_argument(&mut self, given: &Given) -> Option<Ref<Type>> {
        match self.narrow_argument(given, 0, CORE_DATA.with(Tag::Instance))? {
            Tag::Instance => {
                self.narrow_shape(given.slots[0], given.seen(0)?).map(|shape| self.shapes[shape].0.clone())
            }
            tag => Some(example_of(tag)?.class().to_ref()),
        }
    }

    fn is_instance(&mut self, given: &Given) -> Option<()> {
        let wanted = self
            .narrow_argument(given, 1, Tags::of(Tag::Type))
            .and_then(|_| self.narrow_object(given.slots[1], given.seen(1)?));
        let is_varied = given.seen(0)?.samples().len() > 4 && self.known_shape(given.slots[0]).is_none();
        if let Some(wanted) = wanted.as_ref().and_then(Value::exact::<Type>).filter(|_| !is_varied)
            && let Some(own) = self.class_of_argument(given)
        {
            self.rely_on(wanted);
            self.rely_on(Payload::class(wanted));
            let is_plain = !wanted.is_classic()
                && Payload::class(wanted).traits().plain_instance_check
                && own.traits().plain_class;
            if own.is_classic() && wanted.is_classic() || !own.is_classic() && is_plain {
                self.put_constant(RESULT, &Value::bool(own.is_subtype_of(wanted)));
                return Some(());
            }
        }
        self.call_helper(helpers::is_instance, given.slots, 0, Tags::of(Tag::Bool));
        Some(())
    }

    fn make_super(&mut self, given: &Given) -> Option<()> {
        self.narrow_argument(given, 0, Tags::of(Tag::Type))?;
        let after = self.narrow_object(given.slots[0], given.seen(0)?)?;
        self.narrow_argument(given, 1, Tags::of(Tag::Instance))?;
        let shape = self.narrow_shape(given.slots[1], given.seen(1)?)?;
        let (class, after) = (&self.shapes[shape].0, after.exact::<Type>()?);
        (!class.is_classic() && !after.is_classic() && class.is_subtype_of(after)).then_some(())?;
        self.put_virtual(RESULT, Kind::Super, given.slots);
        Some(())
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

    /// The second argument wins only if it lies beyond the first.
    fn extreme(&mut self, given: &Given, is_max: bool) -> Option<()> {
        let tag = self.narrow_argument(given, 0, Tags::of(Tag::Int).with(Tag::Float))?;
        self.narrow_argument(given, 1, Tags::of(tag))?;
        let (first, second) = (given.slots[0], given.slots[1]);
        if tag == Tag::Float {
            let (x, y) = (self.real(first), self.real(second));
            let wins = self.ins().fcmp(if is_max { FloatCC::GreaterThan } else { FloatCC::LessThan }, y, x);
            let winner = self.ins().select(wins, y, x);
            self.put_float(RESULT, winner);
        } else {
            let (x, y, one, other) =
                (self.bits_of(first), self.bits_of(second), self.slot(first).bounds, self.slot(second).bounds);
            let (winner, pick): (_, fn(i64, i64) -> i64) =
                if is_max { (self.ins().smax(x, y), i64::max) } else { (self.ins().smin(x, y), i64::min) };
            self.put_int(RESULT, winner, (pick(one.0, other.0), pick(one.1, other.1)));
        }
        Some(())
    }

    fn truncate(&mut self, given: &Given) -> Option<()> {
        const LARGEST: i64 = 1 << 62;
        let (tag, slot) = (self.narrow_argument(given, 0, MACHINE_NUMBERS)?, given.slots[0]);
        let (number, bounds) = if tag == Tag::Float {
            let real = self.real(slot);
            let magnitude = self.ins().fabs(real);
            self.guard_float(FloatCC::LessThan, magnitude, LARGEST as f64);
            (self.ins().fcvt_to_sint_sat(I64, real), (-LARGEST, LARGEST))
        } else {
            (self.bits_of(slot), self.slot(slot).bounds)
        };
        self.put_int(RESULT, number, bounds);
        Some(())
    }
}
