//! Truth tests and comparisons.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, BlockArg, InstBuilder};
use vm::cpu::cached::profile::{Seen, Tags};
use vm::cpu::layout::{self, PAYLOAD};
use vm::cpu::operations::compare::Test;
use vm::prelude::*;

use super::emit::Truth;
use super::state::*;
use super::{Translator, require};
use crate::helpers::{self, Helper};
use crate::runtime;

/// In the order of [`Comparison::ALL`].
pub const CONDITIONS: [(IntCC, FloatCC); 6] = [
    (IntCC::SignedLessThan, FloatCC::LessThan),
    (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
    (IntCC::Equal, FloatCC::Equal),
    (IntCC::NotEqual, FloatCC::NotEqual),
    (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
    (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
];

impl Translator<'_> {
    /// Ends the step with a `bool`: the truth itself if `sense` is true, and otherwise its opposite.
    pub fn finish_with_truth(&mut self, truth: Truth, sense: bool) {
        match truth {
            Truth::Known(truth) => self.put_constant(RESULT, &Value::bool(truth == sense)),
            Truth::Computed(condition) => {
                let bit = self.test(if sense { IntCC::NotEqual } else { IntCC::Equal }, condition, 0);
                let bits = Bits::Word(self.widen(bit));
                self.put_bits(RESULT, Tag::Bool, bits, Hold::Pinned);
            }
        }
        self.finish();
    }

    pub fn truth_of_bits(&mut self, slot: SlotId) -> Truth {
        match self.slot(slot).constant_bits() {
            Some(bits) => Truth::Known(bits != 0),
            None => Truth::Computed(self.bits_of(slot)),
        }
    }

    pub fn truth_of(&mut self, slot: SlotId) -> Option<Truth> {
        let site = self.site.clone();
        let by_bits = INTEGERS.with(Tag::None);
        let likely = self.likely(slot, self.seen(0));
        if likely.is_within(by_bits) {
            return self.guard_tags(slot, likely).map(|()| self.truth_of_bits(slot));
        }
        let handled = by_bits
            .union(SEQUENCES)
            .with(Tag::Float)
            .with(Tag::Dict)
            .with(Tag::Instance)
            .with(Tag::Function)
            .with(Tag::Method)
            .with(Tag::Generator)
            .with(Tag::Long)
            .with(Tag::Other);
        Some(match self.narrow(slot, self.seen(0), handled)? {
            Tag::None => Truth::Known(false),
            Tag::Function | Tag::Method | Tag::Generator => Truth::Known(true),
            Tag::Long => self.truth_by_helper(helpers::truth, &[slot], 0),
            Tag::Other => {
                self.guard_inert_length(slot, &site.operands[0])?;
                self.truth_by_helper(helpers::truth, &[slot], 0)
            }
            Tag::Bool | Tag::Int => self.truth_of_bits(slot),
            Tag::Float => {
                let number = self.real(slot);
                let zero = self.ins().f64const(0.0);
                Truth::Computed(self.ins().fcmp(FloatCC::NotEqual, number, zero))
            }
            Tag::Instance => {
                let shape = self.narrow_shape(slot, &site.operands[0])?;
                self.lacks_all(shape, &[name!("__nonzero__"), name!("__len__")]).then_some(Truth::Known(true))?
            }
            _ => {
                self.put_length(slot);
                let truth = self.truth_of_bits(RESULT);
                self.release(RESULT);
                truth
            }
        })
    }

    /// The outcome, and whether that is the answer itself or its opposite.
    pub fn compare(&mut self, test: Test, left: SlotId, right: SlotId) -> Option<(Truth, bool)> {
        match test {
            Test::Is | Test::IsNot => Some((self.are_identical(left, right), test == Test::Is)),
            Test::In | Test::NotIn => Some((self.contains(left, right)?, test == Test::In)),
            Test::Rich(comparison) => self.compare_values(comparison, left, right),
            Test::ExceptionMatch => Some((self.is_caught(left, right), true)),
        }
    }

    fn is_caught(&mut self, raised: SlotId, handled: SlotId) -> Truth {
        let site = self.site.clone();
        let mut class_in = |slot, seen: &Seen| {
            require(seen.tags.get().only() == Some(Tag::Type) && !seen.is_megamorphic.get())?;
            self.guard_tag(slot, Tag::Type)?;
            self.narrow_object(slot, seen)
        };
        if let Some(classes) = class_in(handled, &site.operands[1])
            && let Some(class) = class_in(raised, &site.operands[0])
            && let Some(is_caught) = class.is_caught_by_if_fast(&classes)
        {
            return Truth::Known(is_caught);
        }
        self.truth_by_helper(helpers::is_caught, &[raised, handled], 0)
    }

    fn are_identical(&mut self, left: SlotId, right: SlotId) -> Truth {
        let (one, other) = (self.slot(left), self.slot(right));
        if one.tags.intersection(other.tags) == Tags::NONE {
            return Truth::Known(false);
        } else if self.virtual_in(left).is_some() || self.virtual_in(right).is_some() {
            return Truth::Known(one.form == other.form);
        } else if other.tags.only() == Some(Tag::None) {
            return Truth::Known(self.split_on_tag(left, Tag::None));
        }
        let words = [(self.tag_of(left), self.tag_of(right)), (self.bits_of(left), self.bits_of(right))];
        let [same_tags, same_bits] = words.map(|(one, other)| self.ins().icmp(IntCC::Equal, one, other));
        let are_alike = one.tags == other.tags && one.tags.only().is_some();
        Truth::Computed(if are_alike { same_bits } else { self.ins().band(same_tags, same_bits) })
    }

    fn truth_by_helper(&mut self, helper: Helper, operands: &[SlotId], detail: usize) -> Truth {
        self.call_helper(helper, operands, detail, Tags::of(Tag::Bool));
        let truth = self.truth_of_bits(RESULT);
        self.release(RESULT);
        truth
    }

    fn contains(&mut self, item: SlotId, container: SlotId) -> Option<Truth> {
        let handled = STRINGS.with(Tag::Dict).with(Tag::Instance).with(Tag::Other).with(Tag::Tuple);
        match self.narrow(container, self.seen(1), handled)? {
            Tag::Dict | Tag::Instance => {
                let dict = self.dict_in(container, &self.site.clone().operands[1], name!("__contains__"))?;
                Some(self.is_in_dict(dict, item, self.seen(0)))
            }
            Tag::Other => Some(self.is_in_set(container, item)),
            Tag::Tuple => {
                let tag = self.narrow(item, self.seen(0), STRINGS.with(Tag::Int))?;
                let items = self.constant(container)?.into_exact::<Tuple>().ok()?;
                items
                    .iter()
                    .all(|item| item.tag() == tag)
                    .then(|| self.truth_by_helper(helpers::compare, &[item, container], Test::In.number()))
            }
            tag => {
                self.narrow(item, self.seen(0), Tags::of(tag))?;
                Some(self.truth_by_helper(helpers::compare, &[item, container], Test::In.number()))
            }
        }
    }

    fn compare_values(&mut self, comparison: Comparison, left: SlotId, right: SlotId) -> Option<(Truth, bool)> {
        let site = self.site.clone();
        let number = Test::Rich(comparison).number();
        let handled = NUMBERS.union(STRINGS).with(Tag::Tuple);
        let handled = if comparison.is_equality() { handled.with(Tag::None).with(Tag::Instance) } else { handled };
        let tags = [self.narrow(left, self.seen(0), handled)?, self.narrow(right, self.seen(1), handled)?];
        let both = Tags::of(tags[0]).with(tags[1]);
        let (on_ints, on_floats) = CONDITIONS[number];
        let asks_equal = comparison == Comparison::Equal;
        let truth = if both.is_within(INTEGERS) {
            match (self.slot(left).constant_bits(), self.slot(right).constant_bits()) {
                (Some(x), Some(y)) => Truth::Known(comparison.apply(&(x as i64), &(y as i64))),
                _ => {
                    let (x, y) = (self.bits_of(left), self.bits_of(right));
                    Truth::Computed(self.ins().icmp(on_ints, x, y))
                }
            }
        } else if both.is_within(MACHINE_NUMBERS) {
            let (x, y) = (self.exact_real(left)?, self.exact_real(right)?);
            Truth::Computed(self.ins().fcmp(on_floats, x, y))
        } else if both == Tags::of(Tag::Str)
            && let (Some(x), Some(y)) = (self.sole_byte(left), self.sole_byte(right))
        {
            Truth::Computed(self.ins().icmp(on_ints, x, y))
        } else if both == Tags::of(Tag::Str) && comparison.is_equality() {
            return Some((self.strings_equal(left, right), asks_equal));
        } else if both.is_within(NUMBERS) || both.is_within(STRINGS) && both.only().is_some() {
            self.truth_by_helper(helpers::compare, &[left, right], number)
        } else if both == Tags::of(Tag::Tuple) {
            self.reserve_level();
            self.truth_by_helper(helpers::compare_tuples, &[left, right], number)
        } else if comparison.is_equality() && both != STRINGS && !both.contains(Tag::Tuple) {
            for (index, slot) in
                [left, right].into_iter().enumerate().filter(|&(index, _)| tags[index] == Tag::Instance)
            {
                let shape = self.narrow_shape(slot, &site.operands[index])?;
                let class = &self.shapes[shape].0;
                let names = [name!("__eq__"), name!("__ne__"), name!("__cmp__"), name!("__coerce__")];
                let is_plain =
                    if class.is_classic() { self.lacks_all(shape, &names) } else { class.traits().plain_equality };
                require(is_plain && class.layout.payload.is_none())?;
            }
            return Some((self.are_identical(left, right), asks_equal));
        } else {
            return None;
        };
        Some((truth, true))
    }

    /// The byte of a string that is known to have just one.
    fn sole_byte(&mut self, slot: SlotId) -> Option<ir::Value> {
        match self.constant(slot) {
            Some(constant) => constant.exact::<Str>()?.as_array().map(|&[byte]| self.word(byte.into())),
            None => {
                let string = self.bits_of(slot);
                self.characters.get(&string).copied()
            }
        }
    }

    /// Most strings that are compared are the same object, or differ in their length or their first byte.
    fn strings_equal(&mut self, left: SlotId, right: SlotId) -> Truth {
        let strings = [self.bits_of(left), self.bits_of(right)];
        let done = self.new_block();
        let outcome = self.parameter(done, I64);
        let settle_if = |this: &mut Self, condition, [one, other]: [_; 2], answer| {
            let holds = this.ins().icmp(condition, one, other);
            let answer = this.word(answer);
            let next = this.new_block();
            this.ins().brif(holds, done, &[BlockArg::Value(answer)], next, &[]);
            this.switch_to(next);
        };
        settle_if(self, IntCC::Equal, strings, 1);
        let lengths = strings.map(|string| self.read_word(string, layout::LENGTH));
        settle_if(self, IntCC::NotEqual, lengths, 0);
        let zero = self.word(0);
        settle_if(self, IntCC::Equal, [lengths[0], zero], 1);
        let initials = strings.map(|string| self.read_byte((string, layout::TEXT_UNITS)));
        settle_if(self, IntCC::NotEqual, initials, 0);
        let one = self.word(1);
        settle_if(self, IntCC::Equal, [lengths[0], one], 1);
        let payloads = strings.map(|string| self.ins().iadd_imm_s(string, PAYLOAD as i64));
        let answer = self.call(runtime::strings_equal as *const (), &payloads);
        self.go_to(done, &[answer]);
        self.switch_to(done);
        Truth::Computed(outcome)
    }
}
