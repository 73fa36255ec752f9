//! The ways to make a `date`, a `datetime` or a `time`.

use super::calendar::{self, EPOCH, SECONDS_PER_DAY};
use super::moment::{BLANK, FIELD_NAMES, Fields, Kind, Moment, fields_at};
use super::{DATE, MAX_YEAR, MIN_YEAR, SECOND, TIME, TZINFO, split_day};
use vm::host::ask;
use vm::import::import_module;
use vm::prelude::*;

fn check_fields(fields @ [year, month, day, ..]: Fields) -> Result<()> {
    if !(MIN_YEAR..=MAX_YEAR).contains(&year) {
        return Err(value_error!("year is out of range"));
    } else if !(1..=12).contains(&month) {
        return Err(value_error!("month must be in 1..12"));
    } else if day < 1 || day > 28 && day > calendar::days_in_month(year, month) {
        return Err(value_error!("day is out of range for month"));
    }
    match (3..).zip([23, 59, 59, SECOND - 1]).find(|&(index, most)| !(0..=most).contains(&fields[index])) {
        Some((index, most)) => Err(value_error!("{} must be in 0..{most}", FIELD_NAMES[index])),
        None => Ok(()),
    }
}

fn is_zone(zone: &Value) -> bool {
    zone.is_none() || zone.is_a(&TZINFO)
}

fn checked_zone(zone: Option<&Value>) -> Result<Value> {
    match zone {
        Some(zone) if !is_zone(zone) => {
            Err(type_error!("tzinfo argument must be None or of a tzinfo subclass, not type '{}'", zone.type_name()))
        }
        _ => Ok(zone.into()),
    }
}

/// The moment, with those fields changed for which an argument is given. The first `required` must be.
fn fill(start: &Moment, arguments: &[Value], required: usize) -> Result<Moment> {
    let (kind, mut fields) = (start.kind, start.fields());
    if arguments.len() > kind.keywords().len() {
        return Err(type_error!(
            "function takes at most {} arguments ({} given)",
            kind.keywords().len(),
            arguments.len()
        ));
    }
    let given = |position: usize| arguments.get(position).filter(|argument| !argument.is_unbound());
    for (position, index) in kind.fields().enumerate() {
        if let Some(argument) = given(position) {
            fields[index] = argument.to_i32()?.into();
        } else if position < required {
            return Err(type_error!("Required argument '{}' (pos {}) not found", FIELD_NAMES[index], position + 1));
        }
    }
    check_fields(fields)?;
    Ok(Moment::new(kind, fields, checked_zone(given(kind.fields().len()).or(Some(&start.zone)))?))
}

/// Only one field is checked, to tell a pickle from a mistake.
fn unpickle(kind: Kind, state: &[u8]) -> Option<Fields> {
    let (mut fields, mut rest) = (BLANK, state);
    for (index, width) in kind.pickled_widths() {
        fields[index] = rest.split_off(..width)?.iter().fold(0, |field, &byte| field << 8 | i64::from(byte));
    }
    (rest.is_empty() && (1..=12).contains(&fields[1]) && (kind != Kind::Time || fields[3] < 24)).then_some(fields)
}

pub fn from_arguments(kind: Kind, arguments: &[Value]) -> Result<Moment> {
    if let [state, rest @ ..] = arguments
        && rest.len() <= usize::from(kind != Kind::Date)
        && let Some(fields) = state.get::<Str>().and_then(|state| unpickle(kind, state))
    {
        let zone =
            Some(Value::from(rest.first())).filter(is_zone).ok_or_else(|| type_error!("bad tzinfo state arg"))?;
        return Ok(Moment::new(kind, fields, zone));
    }
    fill(&Moment::new(kind, BLANK, Value::NONE), arguments, if kind == Kind::Time { 0 } else { 3 })
}

pub fn replace(moment: This<Moment>, arguments: &[Value]) -> Result<Value> {
    let changed = fill(&moment, arguments, 0)?;
    Ok(moment.value.class().wrap(changed.into()))
}

/// Calls the class, which may be a subclass with a constructor of its own.
fn call(class: &Value, kind: Kind, fields: Fields, zone: Value) -> Result<Value> {
    let numbers = fields[kind.fields()].iter().copied().map(Value::int);
    class.call(&numbers.chain((kind != Kind::Date).then_some(zone)).collect::<Vec<_>>())
}

pub fn from_ordinal(class: &Value, ordinal: i32) -> Result<Value> {
    if ordinal < 1 {
        return Err(value_error!("ordinal must be >= 1"));
    }
    class.call(&calendar::date(ordinal.into()).map(Value::int))
}

/// By which clock a timestamp is read.
#[derive(PartialEq)]
enum Clock {
    Local,
    Universal,
}

fn fields_of_timestamp(timestamp: f64, clock: Clock) -> Result<Fields> {
    /// Past this, the year is too large for C's `int`.
    const MOST_SECONDS: f64 = 6.7e16;
    if timestamp.is_nan() || timestamp.abs() >= i64::MAX as f64 {
        return Err(value_error!("timestamp out of range for platform time_t"));
    } else if timestamp.abs() > MOST_SECONDS {
        return Err(value_error!("timestamp out of range for platform localtime()/gmtime() function"));
    }
    let fraction = (timestamp.fract() * SECOND as f64).round() as i64;
    let seconds = timestamp as i64 + fraction.div_euclid(SECOND);
    let seconds = if clock == Clock::Local { seconds + ask::zone_at(seconds).offset } else { seconds };
    let [year, month, day] = calendar::date(EPOCH + seconds.div_euclid(SECONDS_PER_DAY));
    let [hour, minute, second, _] = split_day(seconds.rem_euclid(SECONDS_PER_DAY) * SECOND);
    Ok([year, month, day, hour, minute, second, fraction.rem_euclid(SECOND)])
}

pub fn date_from_timestamp(class: &Value, timestamp: f64) -> Result<Value> {
    call(class, Kind::Date, fields_of_timestamp(timestamp.trunc(), Clock::Local)?, Value::NONE)
}

/// Asks the module `time`, whose clock a program may have replaced.
pub fn today(class: &Value) -> Result<Value> {
    class.call_method(name!("fromtimestamp"), &[import_module("time")?.call_method(name!("time"), &[])?])
}

pub fn from_timestamp(class: &Value, timestamp: f64, zone: Option<&Value>) -> Result<Value> {
    let zone = checked_zone(zone)?;
    let clock = if zone.is_none() { Clock::Local } else { Clock::Universal };
    let moment = call(class, Kind::DateTime, fields_of_timestamp(timestamp, clock)?, zone.clone())?;
    if zone.is_none() { Ok(moment) } else { zone.call_method(name!("fromutc"), &[moment]) }
}

pub fn from_utc_timestamp(class: &Value, timestamp: f64) -> Result<Value> {
    call(class, Kind::DateTime, fields_of_timestamp(timestamp, Clock::Universal)?, Value::NONE)
}

pub fn combine(class: &Value, date: &Value, time: &Value) -> Result<Value> {
    let part = |position: usize, value: &Value, class: &'static TypeDef| {
        let wrong = || type_error!("combine() argument {position} must be {}, not {}", class.name, value.type_name());
        value.get_ref::<Moment>().filter(|_| value.is_a(class)).ok_or_else(wrong)
    };
    let [year, month, day, ..] = part(1, date, &DATE)?.fields();
    let time = part(2, time, &TIME)?;
    let [.., hour, minute, second, microsecond] = time.fields();
    call(class, Kind::DateTime, [year, month, day, hour, minute, second, microsecond], time.zone.clone())
}

pub fn parse(class: &Value, text: Name, format: Name) -> Result<Value> {
    let parsed = import_module("_strptime")?.call_method(name!("_strptime"), &[text.into(), format.into()])?;
    let mut fields = parsed.item(&0.into())?.to_vec()?;
    fields.truncate(6);
    fields.push(parsed.item(&1.into())?);
    class.call(&fields)
}

/// The least and the greatest value of a type.
pub fn extremes(kind: Kind) -> [Moment; 2] {
    let [start, end] = [MIN_YEAR, MAX_YEAR + 1].map(|year| calendar::ordinal([year, 1, 1]) * super::DAY);
    [start, end - 1].map(|span| Moment::new(kind, fields_at(span), Value::NONE))
}
