//! Truth, the six comparisons, `cmp`, and the order that Python 2 gives to values of unrelated types.

use std::cmp::Ordering;

use crate::object::class::{ask_classic, compare_classic};
use crate::object::mapping::{Set, compare_sets};
use crate::object::number;
use crate::object::text::shortcuts;
use crate::prelude::*;

/// In the order of `COMPARE_OP`'s argument.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
}

use Comparison::*;

/// The six comparisons of a built-in type. It gives `NotImplemented` for an operand that it does not know.
pub type Comparer = fn(&Value, Comparison, &Value) -> Result<Value>;

impl Comparison {
    pub const ALL: [Self; 6] = [Less, LessOrEqual, Equal, NotEqual, Greater, GreaterOrEqual];

    pub fn method(self) -> &'static str {
        ["__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__"][self as usize]
    }

    pub fn name(self) -> &'static Str {
        match self {
            Less => name!("__lt__"),
            LessOrEqual => name!("__le__"),
            Equal => name!("__eq__"),
            NotEqual => name!("__ne__"),
            Greater => name!("__gt__"),
            GreaterOrEqual => name!("__ge__"),
        }
    }

    /// The one that says the same with the operands exchanged.
    pub fn swapped(self) -> Self {
        [Greater, GreaterOrEqual, Equal, NotEqual, Less, LessOrEqual][self as usize]
    }

    /// Whether it is `==` or `!=`.
    pub fn is_equality(self) -> bool {
        matches!(self, Equal | NotEqual)
    }

    #[inline(always)]
    pub fn apply<T: PartialOrd + ?Sized>(self, left: &T, right: &T) -> bool {
        match self {
            Less => left < right,
            LessOrEqual => left <= right,
            Equal => left == right,
            NotEqual => left != right,
            Greater => left > right,
            GreaterOrEqual => left >= right,
        }
    }

    #[inline]
    pub fn holds_for(self, ordering: Ordering) -> bool {
        self.apply(&ordering, &Ordering::Equal)
    }
}

/// Compares two sequences by their first unequal items, or else by length.
pub fn compare_sequences<Item: std::borrow::Borrow<Value>>(
    mut left: impl Iterator<Item = Item>,
    comparison: Comparison,
    mut right: impl Iterator<Item = Item>,
) -> Result<Value> {
    loop {
        budget::charge(1)?;
        match (left.next(), right.next()) {
            (Some(one), Some(other)) if one.borrow().equals(other.borrow())? => {}
            (Some(_), Some(_)) if comparison.is_equality() => return Ok((comparison == NotEqual).into()),
            (Some(one), Some(other)) => return one.borrow().compare(comparison, other.borrow()),
            (one, other) => return Ok(comparison.apply(&one.is_some(), &other.is_some()).into()),
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn is_true(&self) -> Result<bool> {
        self.immediate_truth().map_or_else(|| self.is_true_object(), Ok)
    }

    /// The truth of `None`, a `bool` or an `int`.
    #[inline(always)]
    pub fn immediate_truth(&self) -> Option<bool> {
        matches!(self.tag(), Tag::Bool | Tag::Int | Tag::None).then_some(self.bits() != 0)
    }

    /// A float, or an int that a float holds exactly.
    #[inline(always)]
    pub fn as_exact_real(&self) -> Option<f64> {
        self.exact_float().or_else(|| Some(i32::try_from(self.exact_int()?).ok()?.into()))
    }

    fn is_true_object(&self) -> Result<bool> {
        if let Some(len) = self.builtin_len() {
            return Ok(len != 0);
        } else if let Some(number) = self.exact_float() {
            return Ok(number != 0.0);
        } else if let Some(Long(number)) = self.exact() {
            return Ok(!number.is_zero());
        } else if self.class().traits().always_true {
            return Ok(true);
        }
        let Some(answer) = self.call_special(name!("__nonzero__"), &[])? else { return Ok(self.len()? != 0) };
        self.truth_from_nonzero(&answer)
    }

    /// Its truth, given what its `__len__` has answered.
    pub(crate) fn truth_from_len(&self, answer: &Value) -> Result<bool> {
        if self.is_classic_instance() { self.truth_from_nonzero(answer) } else { Ok(self.len_from(answer)? != 0) }
    }

    /// The same for `__nonzero__`.
    pub(crate) fn truth_from_nonzero(&self, answer: &Value) -> Result<bool> {
        match answer.tag() {
            _ if self.is_classic_instance() => match answer.as_int() {
                Some(number) if number >= 0 => Ok(number > 0),
                Some(_) => Err(value_error!("__nonzero__ should return >= 0")),
                None => Err(type_error!("__nonzero__ should return an int")),
            },
            Tag::Bool | Tag::Int => Ok(answer.bits() != 0),
            _ => Err(type_error!("__nonzero__ should return bool or int, returned {}", answer.type_name())),
        }
    }

    /// Equality as containers see it, if that can be told without running Python code.
    #[inline(always)]
    pub fn equals_without_calls(&self, other: &Value) -> Option<bool> {
        if self.is(other) { Some(true) } else { self.equals_another_without_calls(other) }
    }

    fn equals_another_without_calls(&self, other: &Value) -> Option<bool> {
        if let (Some(left), Some(right)) = (self.exact::<Tuple>(), other.exact::<Tuple>()) {
            let mut outcomes = left
                .iter()
                .zip(right.iter())
                .map(|(one, other)| if one.is(other) { Some(true) } else { one.compare_scalars(Equal, other) });
            return outcomes.find(|&outcome| outcome != Some(true)).unwrap_or(Some(left.len() == right.len()));
        }
        self.compare_scalars(Equal, other).or_else(|| self.equals_by_identity(other).then_some(false))
    }

    /// Whether `==` between the two goes by identity.
    #[inline]
    fn equals_by_identity(&self, other: &Value) -> bool {
        self.tag() > Tag::Dict && self.class().traits().plain_equality && other.class().traits().plain_equality
    }

    #[inline(always)]
    fn compare_scalars(&self, comparison: Comparison, other: &Value) -> Option<bool> {
        match (self.tag(), other.tag()) {
            (Tag::Int, Tag::Int) => Some(comparison.apply(&self.exact_int()?, &other.exact_int()?)),
            (Tag::Str, Tag::Str) => Some(comparison.apply::<[u8]>(self.exact::<Str>()?, other.exact::<Str>()?)),
            (Tag::Float, Tag::Float) => Some(comparison.apply(&self.exact_float()?, &other.exact_float()?)),
            (Tag::Unicode, Tag::Unicode) => {
                Some(comparison.apply::<[u32]>(self.exact::<Unicode>()?, other.exact::<Unicode>()?))
            }
            (Tag::Unicode, Tag::Str) => {
                Some(comparison.holds_for(shortcuts::order_mixed(self.exact()?, other.exact()?)?))
            }
            (Tag::Str, Tag::Unicode) => {
                Some(comparison.holds_for(shortcuts::order_mixed(other.exact()?, self.exact()?)?.reverse()))
            }
            (Tag::None, Tag::None) => Some(comparison.holds_for(Ordering::Equal)),
            (Tag::None, tag) if tag <= Tag::Dict => Some(comparison.holds_for(Ordering::Less)),
            (tag, Tag::None) if tag <= Tag::Dict => Some(comparison.holds_for(Ordering::Greater)),
            _ => None,
        }
    }

    /// Equality as containers see it: an object equals itself.
    #[inline]
    pub fn equals(&self, other: &Value) -> Result<bool> {
        self.equals_without_calls(other).map_or_else(|| self.compare(Equal, other)?.is_true(), Ok)
    }

    /// The truth of a comparison.
    #[inline]
    pub fn satisfies(&self, comparison: Comparison, other: &Value) -> Result<bool> {
        self.compare_scalars(comparison, other).map_or_else(|| self.compare_objects(comparison, other)?.is_true(), Ok)
    }

    /// What the operator gives, which need not be a `bool`.
    #[inline]
    pub fn compare(&self, comparison: Comparison, other: &Value) -> Result<Value> {
        let plain = self.compare_scalars(comparison, other);
        plain.map_or_else(|| self.compare_objects(comparison, other), |truth| Ok(truth.into()))
    }

    fn compare_objects(&self, comparison: Comparison, other: &Value) -> Result<Value> {
        if let (Some(left), Some(right)) = (self.exact::<Set>(), other.exact::<Set>()) {
            return budget::recurse(" in cmp", || compare_sets(left, comparison, right));
        } else if self.tag() == Tag::Other
            && let Some(compare) = self.class().comparer.get().filter(|_| std::ptr::eq(self.class(), other.class()))
        {
            return match budget::recurse(" in cmp", || compare(self, comparison, other)) {
                Ok(outcome) if outcome.is_not_implemented() => {
                    Ok(comparison.holds_for(order_by_cmp(self, other, None)?).into())
                }
                outcome => outcome,
            };
        } else if let Some(ordering) = order_integers(self, other) {
            return Ok(comparison.holds_for(ordering).into());
        } else if self.is_plain_number() && other.is_plain_number() {
            return number::compare(self, comparison, other);
        } else if comparison.is_equality() && self.equals_by_identity(other) {
            return Ok((self.is(other) == (comparison == Equal)).into());
        }
        budget::recurse(" in cmp", || {
            if let (Some(left), Some(right)) = (self.exact::<Tuple>(), other.exact::<Tuple>()) {
                return compare_sequences(left.iter(), comparison, right.iter());
            }
            match compare_richly(self, comparison, other)? {
                Some(outcome) => Ok(outcome),
                None => Ok(comparison.holds_for(order_by_cmp(self, other, None)?).into()),
            }
        })
    }

    /// What is left of [`compare`](Self::compare) once its own method, which was asked first, has declined.
    pub(crate) fn compare_reflected(&self, comparison: Comparison, other: &Value) -> Result<Value> {
        let reflection = comparison.swapped().name();
        if self.is_classic_instance()
            && let Some(outcome) = ask_classic(other, reflection, self)?.implemented()
        {
            return Ok(outcome);
        }
        match other.call_special(reflection, std::slice::from_ref(self))?.and_then(Value::implemented) {
            Some(outcome) => Ok(outcome),
            None => Ok(comparison.holds_for(order_by_cmp(self, other, None)?).into()),
        }
    }

    /// Python's `cmp`.
    pub fn order(&self, other: &Value) -> Result<Ordering> {
        if let Some(ordering) = order_integers(self, other).or(self.is(other).then_some(Ordering::Equal)) {
            return Ok(ordering);
        }
        budget::recurse(" in cmp", || {
            if std::ptr::eq(self.class(), other.class())
                && let Some(ordering) = ask_cmp(self, other, None)?
            {
                return Ok(ordering);
            }
            for (comparison, ordering) in
                [(Equal, Ordering::Equal), (Less, Ordering::Less), (Greater, Ordering::Greater)]
            {
                let truth = match self.compare_scalars(comparison, other) {
                    Some(truth) => truth,
                    None => compare_richly(self, comparison, other)?.map_or(Ok(false), |outcome| outcome.is_true())?,
                };
                if truth {
                    return Ok(ordering);
                }
            }
            order_by_cmp(self, other, None)
        })
    }
}

fn order_integers(left: &Value, right: &Value) -> Option<Ordering> {
    let small = |value: &Value| matches!(value.tag(), Tag::Int | Tag::Bool).then_some(value.bits() as i64);
    match (left.exact::<Long>(), right.exact::<Long>()) {
        (Some(left), Some(right)) => Some(left.0.cmp(&right.0)),
        (Some(left), None) => Some(left.0.cmp(&small(right)?.into())),
        (None, Some(right)) => Some(right.0.cmp(&small(left)?.into()).reverse()),
        (None, None) => Some(small(left)?.cmp(&small(right)?)),
    }
}

#[inline]
fn compare_richly(left: &Value, comparison: Comparison, right: &Value) -> Result<Option<Value>> {
    let ask = |receiver: &Value, comparison: Comparison, operand| -> Result<_> {
        Ok(receiver.call_special(comparison.name(), std::slice::from_ref(operand))?.and_then(Value::implemented))
    };
    let forward = || ask(left, comparison, right);
    let reflected = || ask(right, comparison.swapped(), left);
    let (left_class, right_class) = (left.class(), right.class());
    if !std::ptr::eq(left_class, right_class) && right_class.is_subtype_of(left_class) {
        reflected()?.map_or_else(forward, |outcome| Ok(Some(outcome)))
    } else {
        forward()?.map_or_else(reflected, |outcome| Ok(Some(outcome)))
    }
}

/// Asks the `__cmp__` of either side. That of a built-in type takes only its own kind.
fn ask_cmp(left: &Value, right: &Value, mut answered: Option<Value>) -> Result<Option<Ordering>> {
    if left.is_classic_instance() || right.is_classic_instance() {
        return compare_classic(left, right, answered);
    }
    let methods = [left, right].map(|value| value.class().lookup(name!("__cmp__")));
    let is_shared =
        matches!(&methods, [Some(one), Some(other)] if one.is(other)) || left.holds::<Set>() && right.holds::<Set>();
    for (method, (receiver, operand, is_reversed)) in methods.iter().zip([(left, right, false), (right, left, true)]) {
        let Some(method) = method else { continue };
        if !is_shared && method.holds::<Native>() {
            continue;
        }
        let ask = || method.call_as_method_of(receiver, std::slice::from_ref(operand).into());
        if let Some(answer) = answered.take().map_or_else(ask, Ok)?.implemented() {
            let ordering = order_integers(answer.unwrapped(), &Value::int(0));
            let ordering = ordering.map_or_else(|| answer.answer_to_i64().map(|number| number.cmp(&0)), Ok)?;
            return Ok(Some(if is_reversed { ordering.reverse() } else { ordering }));
        }
    }
    Ok(None)
}

/// The left side's `__cmp__` is not asked again if it has `answered`.
pub fn order_by_cmp(left: &Value, right: &Value, answered: Option<Value>) -> Result<Ordering> {
    if let Some(ordering) = ask_cmp(left, right, answered)? {
        return Ok(ordering);
    }
    if !left.is_classic_instance()
        && !right.is_classic_instance()
        && let Some([one, other]) = left.coerce(right)?
        && !(one.is(left) && other.is(right))
        && let Some(ordering) = ask_cmp(&one, &other, None)?
    {
        return Ok(ordering);
    }
    Ok(order_arbitrarily(left, right))
}

/// `None`, then numbers, then the rest by the names of their types, and by address within a type.
fn order_arbitrarily(left: &Value, right: &Value) -> Ordering {
    /// CPython orders the types of numbers by their addresses, which on Linux lie so. Classes come before these.
    const NUMBER_TYPES: [&str; 7] = ["bool", "instance", "complex", "float", "int", "long", "weakproxy"];
    let key = |value: &Value| {
        let (class, name) = (value.class(), value.type_name());
        let is_number = value.is_number();
        let rank = NUMBER_TYPES.iter().position(|known| class.is_builtin() && known.as_bytes() == &**name);
        (!value.is_none(), (!is_number).then(|| name.to_vec()), rank)
    };
    if std::ptr::eq(left.class(), right.class()) {
        return left.id().cmp(&right.id());
    }
    let address_of_type = |value: &Value| value.class().to_value().id();
    key(left).cmp(&key(right)).then_with(|| address_of_type(left).cmp(&address_of_type(right)))
}
