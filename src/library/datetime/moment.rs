//! The one payload of `date`, `datetime` and `time`, with its arithmetic, order and hash.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::delta::Delta;
use super::zone::Zoned;
use super::{
    DATE, DATETIME, DAY, HOUR, MAX_YEAR, MIN_YEAR, MINUTE, SECOND, TIME, calendar, compare_with_stranger, split_day,
};
use vm::prelude::*;

pub const FIELD_NAMES: [&str; 8] = ["year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"];
/// What stands in the fields that a type does not have.
pub const BLANK: Fields = [1900, 1, 1, 0, 0, 0, 0];

/// From the year to the microsecond.
pub type Fields = [i64; 7];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Date,
    DateTime,
    Time,
}

impl Kind {
    pub fn class(self) -> &'static TypeDef {
        match self {
            Kind::Date => &DATE,
            Kind::DateTime => &DATETIME,
            Kind::Time => &TIME,
        }
    }

    pub fn fields(self) -> Range<usize> {
        match self {
            Kind::Date => 0..3,
            Kind::DateTime => 0..7,
            Kind::Time => 3..7,
        }
    }

    /// The fields, and the zone if the type has one.
    pub fn keywords(self) -> &'static [&'static str] {
        &FIELD_NAMES[self.fields().start..self.fields().end + usize::from(self != Kind::Date)]
    }

    /// Each field's index, and its bytes in a pickle.
    pub fn pickled_widths(self) -> impl Iterator<Item = (usize, usize)> {
        self.fields().map(|index| (index, [2, 1, 1, 1, 1, 1, 3][index]))
    }
}

pub struct Moment {
    pub kind: Kind,
    fields: [i32; 7],
    /// `None` or a `tzinfo`.
    pub zone: Value,
    hash: Cell<Option<i64>>,
}

payload!(Moment: DATE, traces(zone), {
    fn class(&self) -> &Type {
        self.kind.class().get()
    }
});

impl From<Moment> for Value {
    fn from(moment: Moment) -> Self {
        Value::new(moment)
    }
}

/// The fields of so many microseconds after the start of the day with the ordinal 0.
#[inline]
pub fn fields_at(span: i64) -> Fields {
    let [year, month, day] = calendar::date(span.div_euclid(DAY));
    let [hour, minute, second, microsecond] = split_day(span.rem_euclid(DAY));
    [year, month, day, hour, minute, second, microsecond]
}

impl Moment {
    /// Takes only the fields that the type has, and does not check them.
    #[inline]
    pub fn new(kind: Kind, fields: Fields, zone: Value) -> Self {
        let field = |index| if kind.fields().contains(&index) { fields[index] } else { BLANK[index] } as i32;
        Self { kind, fields: std::array::from_fn(field), zone, hash: Cell::new(None) }
    }

    #[inline]
    pub fn fields(&self) -> Fields {
        self.fields.map(i64::from)
    }

    /// The one with that index in [`FIELD_NAMES`].
    pub fn field(&self, index: usize) -> i32 {
        self.fields[index]
    }

    pub fn ordinal(&self) -> i64 {
        let [year, month, day, ..] = self.fields();
        calendar::ordinal([year, month, day])
    }

    fn time_of_day(&self) -> i64 {
        let [.., hour, minute, second, microsecond] = self.fields();
        hour * HOUR + minute * MINUTE + second * SECOND + microsecond
    }

    /// The opposite of [`fields_at`].
    pub fn span(&self) -> i64 {
        self.ordinal() * DAY + self.time_of_day()
    }

    #[inline(always)]
    pub fn shifted(&self, delta: Delta) -> Result<Self> {
        const SHORTEST_MONTH: i64 = 28;
        let [year, month, day, ..] = self.fields();
        let (carry, [hour, minute, second, microsecond]) = if self.kind == Kind::Date {
            (0, [0; 4])
        } else {
            let time = self.time_of_day() + delta.rest;
            (time / DAY, split_day(time % DAY))
        };
        let [year, month, day] = match day + delta.days + carry {
            // A day that every month has spares the calendar.
            day @ 1..=SHORTEST_MONTH => [year, month, day],
            day => calendar::date(calendar::ordinal([year, month, day])),
        };
        if !(MIN_YEAR..=MAX_YEAR).contains(&year) {
            return Err(overflow_error!("date value out of range"));
        }
        let fields = [year, month, day, hour, minute, second, microsecond].map(|field| field as i32);
        Ok(Self { kind: self.kind, fields, zone: self.zone.clone(), hash: Cell::new(None) })
    }

    pub fn pickled(&self) -> Ref<Str> {
        let mut bytes = SmallVec::<[u8; 16]>::new();
        for (index, width) in self.kind.pickled_widths() {
            for place in (0..width).rev() {
                bytes.push((self.fields[index] >> (8 * place)) as u8);
            }
        }
        Str::new(&bytes)
    }
}

#[inline]
pub fn as_moment(value: &Value) -> Option<This<'_, Moment>> {
    value.get().map(|payload| This { value, payload })
}

/// From `right` to `left`, or `None` if only one of them knows its offset from UTC.
#[inline]
fn distance(left: &This<Moment>, right: &This<Moment>) -> Result<Option<i64>> {
    let apart = left.span() - right.span();
    if left.zone.is(&right.zone) {
        return Ok(Some(apart));
    }
    Ok(match (left.utc_offset()?, right.utc_offset()?) {
        (None, None) => Some(apart),
        (Some(left), Some(right)) => Some(apart - left + right),
        _ => None,
    })
}

/// The `timedelta` as it counts for a moment: a `date` takes only its whole days.
#[inline]
fn as_delta_for(moment: &Moment, delta: &Value) -> Option<Delta> {
    let delta = *delta.get::<Delta>()?;
    Some(if moment.kind == Kind::Date { Delta { rest: 0, ..delta } } else { delta })
}

pub fn add(moment: &Moment, delta: &Value) -> Result<Value> {
    let Some(delta) = as_delta_for(moment, delta) else { return Ok(Value::NOT_IMPLEMENTED) };
    Ok(moment.shifted(delta)?.into())
}

pub fn subtract(left: &Value, right: &Value) -> Result<Value> {
    match (as_moment(left).filter(|left| left.kind != Kind::Time), as_moment(right)) {
        (Some(left), None) if let Some(delta) = as_delta_for(&left, right) => Ok(left.shifted(-delta)?.into()),
        (Some(left), Some(right)) if left.kind == right.kind => {
            let mixed = || type_error!("can't subtract offset-naive and offset-aware datetimes");
            Ok(Delta::short(distance(&left, &right)?.ok_or_else(mixed)?).into())
        }
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    match (left.exact::<Moment>(), right.exact::<Moment>()) {
        (Some(own), Some(other)) if own.kind == other.kind && own.zone.is(&other.zone) => {
            let is_true = if comparison.is_equality() {
                (own.fields == other.fields) == (comparison == Comparison::Equal)
            } else {
                comparison.holds_for(own.fields.cmp(&other.fields))
            };
            Ok(is_true.into())
        }
        _ => compare_any(left, comparison, right),
    }
}

/// With subclasses, different zones and other types.
#[inline(never)]
fn compare_any(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let Some(own) = as_moment(left) else { return Ok(Value::NOT_IMPLEMENTED) };
    let apart = match as_moment(right) {
        Some(other) if own.kind == other.kind => {
            let plural = if own.kind == Kind::Time { "times" } else { "datetimes" };
            distance(&own, &other)?
                .ok_or_else(|| type_error!("can't compare offset-naive and offset-aware {plural}"))?
        }
        Some(other) if (own.kind, other.kind) == (Kind::Date, Kind::DateTime) => own.ordinal() - other.ordinal(),
        // Another library's kind of date gets its turn.
        None if own.kind != Kind::Time && right.optional_attribute(name!("timetuple"))?.is_some() => {
            return Ok(Value::NOT_IMPLEMENTED);
        }
        _ => return compare_with_stranger(left, comparison, right),
    };
    Ok(comparison.apply(&apart, &0).into())
}

pub fn hash(moment: This<Moment>) -> Result<i64> {
    let hash = moment.hash.get().map_or_else(|| compute_hash(&moment), Ok)?;
    moment.hash.set(Some(hash));
    Ok(hash)
}

fn compute_hash(moment: &This<Moment>) -> Result<i64> {
    let offset = match (moment.kind, moment.utc_offset()?) {
        (Kind::Date, _) => return Value::from((moment.pickled(),)).hash(),
        (_, None) => return Ok(moment.pickled().hash()),
        (Kind::DateTime, Some(offset)) => return Delta::short(moment.span() - offset).hash(),
        (Kind::Time, Some(offset)) => offset,
    };
    let in_utc = moment.time_of_day() - offset;
    let fields @ [.., minute, second, microsecond] = fields_at(in_utc);
    if (0..DAY).contains(&in_utc) {
        return Ok(Moment::new(Kind::Time, fields, Value::NONE).pickled().hash());
    }
    Value::from((in_utc.div_euclid(HOUR), minute, second, microsecond)).hash()
}

/// Only midnight in UTC is false.
pub fn is_time_true(time: This<Moment>) -> Result<bool> {
    Ok(time.time_of_day() % MINUTE != 0 || time.time_of_day() != time.utc_offset()?.unwrap_or(0))
}
