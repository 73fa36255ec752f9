//! `timedelta`.

use std::ops::{Add, Neg};

use dashu_int::IBig;

use super::{DAY, HOUR, MINUTE, SECOND, TIMEDELTA, compare_with_stranger, spell_call, spell_clock, split_day};
use semantics::arithmetic::integer::true_divide;
use vm::object::number::float_to_integer;
use vm::prelude::*;

const MAX_DAYS: i64 = 999_999_999;
const KEYWORDS: [&str; 7] = ["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"];
const UNITS: [i64; 7] = [DAY, SECOND, 1, 1000, MINUTE, HOUR, 7 * DAY];
/// Fractions are added up from the smallest unit to the largest, which decides how they round.
const BY_SIZE: [usize; 7] = [2, 3, 1, 4, 5, 0, 6];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Delta {
    pub days: i64,
    /// Microseconds: less than a day, and not negative.
    pub rest: i64,
}

payload!(Delta: TIMEDELTA);

impl From<Delta> for Value {
    fn from(delta: Delta) -> Self {
        Value::new(delta)
    }
}

impl Delta {
    /// So many microseconds, which are always within range.
    #[inline]
    pub fn short(span: i64) -> Self {
        Self { days: span.div_euclid(DAY), rest: span.rem_euclid(DAY) }
    }

    fn from_integer(span: &IBig) -> Result<Self> {
        if let Ok(span) = span.try_into() {
            return Ok(Self::short(span));
        }
        let span = span.try_into().unwrap_or(i128::MAX);
        let day = i128::from(DAY);
        let too_large = |_| overflow_error!("Python int too large to convert to C int");
        let days = i32::try_from(span.div_euclid(day)).map_err(too_large)?;
        Self { days: days.into(), rest: span.rem_euclid(day) as i64 }.checked()
    }

    #[inline]
    fn checked(self) -> Result<Self> {
        let days = self.days;
        if days.abs() > MAX_DAYS {
            return Err(overflow_error!("days={days}; must have magnitude <= {MAX_DAYS}"));
        }
        Ok(self)
    }

    pub fn span(self) -> i128 {
        i128::from(self.days) * i128::from(DAY) + i128::from(self.rest)
    }

    fn parts(&self) -> [i64; 3] {
        [self.days, self.rest / SECOND, self.rest % SECOND]
    }

    fn state(&self) -> Value {
        Tuple::new(self.parts().map(Value::int)).into()
    }

    pub fn hash(&self) -> Result<i64> {
        self.state().hash()
    }

    fn spell(&self) -> String {
        let clock = spell_clock(split_day(self.rest), 1);
        match self.days {
            0 => clock,
            days @ (1 | -1) => format!("{days} day, {clock}"),
            days => format!("{days} days, {clock}"),
        }
    }
}

// Neither checks the range: the negative of `timedelta.max` is out of it, and may still be added.
impl Add for Delta {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let days = self.days + other.days;
        let rest = self.rest + other.rest;
        if rest < DAY { Self { days, rest } } else { Self { days: days + 1, rest: rest - DAY } }
    }
}

impl Neg for Delta {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        let Self { days, rest } = self;
        if rest == 0 { Self { days: -days, rest } } else { Self { days: -days - 1, rest: DAY - rest } }
    }
}

fn create(amounts: &[Value]) -> Result<Delta> {
    if amounts.len() > UNITS.len() {
        return Err(type_error!("__new__() takes at most 7 arguments ({} given)", amounts.len()));
    }
    let (mut span, mut leftover) = (IBig::ZERO, 0.0);
    for index in BY_SIZE {
        let Some(amount) = amounts.get(index).filter(|amount| !amount.is_unbound()) else { continue };
        let mut whole = amount.clone();
        if let Some(amount) = amount.as_float() {
            whole = float_to_integer(amount)?;
            let fraction = amount.fract() * UNITS[index] as f64;
            span += fraction as i64;
            leftover += fraction.fract();
        }
        let wrong =
            || type_error!("unsupported type for timedelta {} component: {}", KEYWORDS[index], amount.type_name());
        span += &*whole.borrow_integer().ok_or_else(wrong)? * UNITS[index];
    }
    Delta::from_integer(&(span + f64::round(leftover) as i64))
}

#[inline]
fn combine(left: &Value, right: &Value, operate: impl Fn(Delta, Delta) -> Delta) -> Result<Value> {
    let (Some(left), Some(right)) = (left.get::<Delta>(), right.get::<Delta>()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    operate(*left, *right).checked().map(Value::from)
}

fn scale(delta: &Value, op: BinaryOp, factor: &Value) -> Result<Value> {
    let Some(delta) = delta.get::<Delta>().filter(|_| factor.is_integer()) else { return Ok(Value::NOT_IMPLEMENTED) };
    let span = Value::integer(delta.span().into()).binary(op, factor.unwrapped())?;
    Delta::from_integer(&span.borrow_integer().unwrap_or_default()).map(Value::from)
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    match (left.get::<Delta>(), right.get::<Delta>()) {
        (Some(left), Some(right)) => Ok(comparison.apply(left, right).into()),
        _ => compare_with_stranger(left, comparison, right),
    }
}

pub fn define(members: &mut Members) {
    members.constructor(create).keywords(&KEYWORDS);
    members.constant("min", Delta { days: -MAX_DAYS, rest: 0 });
    members.constant("max", Delta { days: MAX_DAYS, rest: DAY - 1 });
    members.constant("resolution", Delta::short(1));
    for (index, name) in KEYWORDS.into_iter().take(3).enumerate() {
        members.read_only(name, move |delta: &Delta| delta.parts()[index]);
    }
    members.comparisons(compare);
    members.operator(BinaryOp::Add, |left, right| combine(left, right, Delta::add));
    members.operator(BinaryOp::Subtract, |left, right| combine(left, right, |left, right| left + -right));
    for name in ["__mul__", "__rmul__"] {
        members.method(name, |delta: &Value, factor: &Value| scale(delta, BinaryOp::Multiply, factor));
    }
    for op in [BinaryOp::Divide, BinaryOp::FloorDivide] {
        members.operator(op, |delta, divisor| scale(delta, BinaryOp::FloorDivide, divisor));
    }
    members.method("__neg__", |delta: &Delta| delta.neg().checked());
    members.method("__pos__", |delta: &Delta| *delta);
    members.method("__abs__", |delta: &Delta| if delta.days < 0 { delta.neg().checked() } else { Ok(*delta) });
    members.method("__nonzero__", |delta: &Delta| delta.span() != 0);
    members.method("__hash__", Delta::hash);
    members.method("__repr__", |delta: This<Delta>| spell_call(delta.value, &delta.parts(), 1, ""));
    members.method("__str__", Delta::spell);
    members.method("__reduce__", |delta: This<Delta>| (delta.value.class().to_value(), delta.state()));
    members.method("total_seconds", |delta: &Delta| true_divide(&delta.span().into(), &SECOND.into()));
}
