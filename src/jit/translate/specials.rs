//! The special methods of instances, inlined into the steps that call them.
//!
//! Machine code goes on with the usual kind of result. For any other it hands over inside the method, and the cached CPU
//! does the [`Sequel`].

use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::{Seen, Tags};
use vm::cpu::frame::Sequel;
use vm::cpu::operations::compare::Test;
use vm::object::class::TYPE;
use vm::object::class::descriptor::StaticMethod;
use vm::prelude::*;
use vm::protocol::OperatorMethods;

use super::attributes::CORE_DATA;
use super::comparisons::CONDITIONS;
use super::state::*;
use super::{Translator, require};
use crate::exit::Recipient;

impl Translator<'_> {
    /// Whether an instance with that shape has none of those special methods. A classic one could have its own.
    pub fn lacks_all(&self, shape: usize, names: &[&Str]) -> bool {
        let class = &self.shapes[shape].0;
        let may_make_one = class.is_classic() && class.traits().fallback_get;
        names.iter().all(|name| class.lookup(name).is_none() && !self.may_have_own(shape, name)) && !may_make_one
    }

    fn may_have_own(&self, shape: usize, name: &Str) -> bool {
        let (class, shape) = &self.shapes[shape];
        class.is_classic() && (class.is_dict_shape(shape) || shape.position(name).is_some())
    }

    fn special_method(&self, shape: usize, name: &Str) -> Option<Value> {
        self.shapes[shape].0.lookup(name).filter(|_| !self.may_have_own(shape, name))
    }

    /// Calls a special method whose result is that of the present step.
    pub fn call_special(&mut self, object: SlotId, seen: &Seen, name: &Str, arguments: &[SlotId]) -> Option<()> {
        let shape = self.narrow_shape(object, seen)?;
        self.call_for_step(&self.special_method(shape, name)?, arguments, Recipient::Caller)
    }

    /// The same for one whose result the step has yet to look at.
    pub fn ask_special(&mut self, shape: usize, name: &Str, arguments: &[SlotId], sequel: Sequel) -> Option<()> {
        self.call_for_step(&self.special_method(shape, name)?, arguments, Recipient::Special(sequel))
    }

    /// The shape of a right operand that is an instance. Declines if it may have the first say.
    fn subordinate(&mut self, right: SlotId, left_shape: usize) -> Option<Option<usize>> {
        if self.tags(right).is_within(CORE_DATA) {
            return Some(None);
        }
        self.guard_tag(right, Tag::Instance)?;
        let shape = self.narrow_shape(right, &self.site.clone().operands[1])?;
        let class = &self.shapes[shape].0;
        let left_class = &self.shapes[left_shape].0;
        (class.is(left_class) || class.is_classic() || !class.is_subtype_of(left_class)).then_some(Some(shape))
    }

    pub fn overloaded(&mut self, operator: BinaryOp, is_in_place: bool, left: SlotId, right: SlotId) -> Option<()> {
        let (site, coerce) = (self.site.clone(), name!("__coerce__"));
        let is_reflected = !self.tags(left).contains(Tag::Instance);
        let own = if is_reflected { right } else { left };
        let shape = self.narrow_shape(own, &site.operands[usize::from(is_reflected)])?;
        let class = self.shapes[shape].0.clone();
        let may_coerce = class.is_classic() && !self.lacks_all(shape, &[coerce]);
        if may_coerce || class.layout.payload.is_some() || is_in_place && operator == BinaryOp::Power {
            return None;
        } else if is_reflected {
            require(self.tags(left).is_within(MACHINE_NUMBERS))?;
            return self.ask_special(shape, operator.reflected_name(), &[right, left], Sequel::ReflectedOperator);
        }
        let other = self.subordinate(right, shape)?;
        let (name, sequel) = match (is_in_place, self.lacks_all(shape, &[operator.in_place_name()])) {
            // For an old-style instance the plain method is part of the first attempt, as is the other side's.
            (true, true) if class.is_classic() => {
                require(other.is_none_or(|other| self.lacks_all(other, &[operator.reflected_name(), coerce])))?;
                (operator.name(), Sequel::InPlaceOperator)
            }
            (true, false) if class.is_classic() => return None,
            (true, false) => (operator.in_place_name(), Sequel::InPlaceOperator),
            _ => (operator.name(), Sequel::Operator),
        };
        self.ask_special(shape, name, &[left, right], sequel)
    }

    /// The shape of an operand, if it is an instance on this path.
    fn shape_of_operand(&mut self, slot: SlotId, operand: usize) -> Option<usize> {
        require(self.likely(slot, self.seen(operand)).contains(Tag::Instance))?;
        self.narrow(slot, self.seen(operand), Tags::of(Tag::Instance))?;
        self.narrow_shape(slot, &self.site.clone().operands[operand])
    }

    pub fn test_truth_by_method(&mut self, object: SlotId) -> Option<()> {
        let shape = self.shape_of_operand(object, 0)?;
        match self.lacks_all(shape, &[name!("__nonzero__")]) {
            true => self.ask_special(shape, name!("__len__"), &[object], Sequel::LengthAsTruth),
            false => self.ask_special(shape, name!("__nonzero__"), &[object], Sequel::NonZero),
        }
    }

    pub fn compare_by_method(&mut self, test: Test, left: SlotId, right: SlotId) -> Option<()> {
        match test {
            Test::Rich(comparison) => {
                let shape = self.shape_of_operand(left, 0)?;
                let is_rich = !self.lacks_all(shape, &[comparison.name()]);
                let (name, sequel) = if is_rich {
                    (comparison.name(), Sequel::Comparison)
                } else {
                    (name!("__cmp__"), Sequel::Ordering)
                };
                self.special_method(shape, name).filter(|method| method.tag() == Tag::Function)?;
                self.narrow(right, self.seen(1), CORE_DATA.with(Tag::Instance))?;
                let other = self.subordinate(right, shape)?;
                if !is_rich {
                    let coerce = name!("__coerce__");
                    let reflection = comparison.swapped().name();
                    let is_alike = self.shapes[other?].0.is_classic() == self.shapes[shape].0.is_classic();
                    require(
                        is_alike && self.lacks_all(shape, &[coerce]) && self.lacks_all(other?, &[coerce, reflection]),
                    )?;
                }
                self.ask_special(shape, name, &[left, right], sequel)
            }
            Test::In | Test::NotIn => {
                let shape = self.shape_of_operand(right, 1)?;
                self.ask_special(shape, name!("__contains__"), &[right, left], Sequel::Membership)
            }
            _ => None,
        }
    }

    /// Calls an instance, or a class with a `__new__` of its own.
    pub fn call_object(&mut self, callable: SlotId, seen: &Seen, arguments: &[SlotId]) -> Option<()> {
        let arguments = [&[callable], arguments].concat();
        if self.tags(callable).contains(Tag::Instance) {
            let shape = self.narrow_shape(callable, seen)?;
            return self.ask_special(shape, name!("__call__"), &arguments, Sequel::Call);
        }
        let class = self.narrow_object(callable, seen)?.into_exact::<Type>().ok()?;
        if let Some(metaclass) = class.metaclass() {
            self.rely_on(&metaclass);
            require(metaclass.inherits(name!("__call__"), &TYPE))?;
        }
        let new = class.lookup(name!("__new__")).filter(|_| class.traits().plain_init && !class.is_classic())?;
        let function = new.exact::<StaticMethod>()?.0.get();
        self.call_for_step(&function, &arguments, Recipient::Special(Sequel::New))
    }

    /// Exits unless a special method returns what leaves its step nothing to do, and declines if it cannot.
    pub fn guard_answer(&mut self, answer: SlotId, sequel: Sequel) -> Option<()> {
        match sequel {
            Sequel::InPlaceOperator | Sequel::Operator | Sequel::ReflectedOperator => {
                self.guard_tags(answer, BOUND.without(Tag::NotImplemented))
            }
            Sequel::Comparison | Sequel::Membership => self.guard_tag(answer, Tag::Bool),
            Sequel::Ordering => self.guard_tag(answer, Tag::Int),
            Sequel::NonZero | Sequel::LengthAsTruth | Sequel::Length => {
                self.guard_tags(answer, if sequel == Sequel::Length { Tags::of(Tag::Int) } else { INTEGERS })?;
                self.guard_bounds(answer, (0, i64::MAX)).map(drop)
            }
            Sequel::New => {
                let site = self.site.clone();
                self.narrow(answer, self.seen(0), Tags::of(Tag::Instance))?;
                let shape = self.narrow_shape(answer, &site.operands[0])?;
                require(self.shapes[shape].0.traits().plain_init)
            }
            Sequel::Call | Sequel::NextItem => Some(()),
        }
    }

    /// Ends the present step, whose special method has left its answer in [`RESULT`].
    pub fn finish_special(&mut self, sequel: Sequel) {
        if let MicroOp::Compare { test, .. } | MicroOp::BranchOnCompare { test, .. } = self.site.step.op
            && sequel == Sequel::Ordering
        {
            let sign = self.bits_of(RESULT);
            let holds = self.test(CONDITIONS[test.number()].0, sign, 0);
            let bits = Bits::Word(self.widen(holds));
            self.put_bits(RESULT, Tag::Bool, bits, Hold::Pinned);
        }
        let (sense, when) = match self.site.step.op {
            MicroOp::Not { .. } | MicroOp::Compare { test: Test::NotIn, .. } => (false, None),
            MicroOp::BranchOnTruth { when, .. } => (true, Some(when)),
            MicroOp::BranchOnCompare { test, when, .. } => (test != Test::NotIn, Some(when)),
            _ => {
                self.finish();
                return;
            }
        };
        let truth = self.truth_of_bits(RESULT);
        self.release(RESULT);
        let Some(when) = when else { return self.finish_with_truth(truth, sense) };
        // The method has run, so an exit must not lead back to this step.
        self.body().reading.assume_taken(&self.site);
        self.branch(truth, when == sense, |this, _| this.release_operands());
    }
}
