//! The module `datetime`.

mod create;
mod delta;
mod methods;
mod moment;
mod text;
mod zone;

use super::calendar;
use vm::prelude::*;

static DATE: TypeDef = TypeDef::new("datetime.date", methods::define_date).subclassable();
static DATETIME: TypeDef = TypeDef::new("datetime.datetime", methods::define_datetime).base(&DATE).subclassable();
static TIME: TypeDef = TypeDef::new("datetime.time", methods::define_time).subclassable();
static TIMEDELTA: TypeDef = TypeDef::new("datetime.timedelta", delta::define).subclassable();
static TZINFO: TypeDef = TypeDef::new("datetime.tzinfo", zone::define).plain(&[]).subclassable();

const MIN_YEAR: i64 = 1;
const MAX_YEAR: i64 = 9999;

/// Spans of time are counted in microseconds.
const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

pub fn define(members: &mut Members) {
    members.constant("MINYEAR", MIN_YEAR);
    members.constant("MAXYEAR", MAX_YEAR);
    for class in [&DATE, &DATETIME, &TIME, &TIMEDELTA, &TZINFO] {
        members.class(class);
    }
}

/// With a value of another type there is no equality, and no order even by address.
fn compare_with_stranger(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    if comparison.is_equality() {
        return Ok((comparison == Comparison::NotEqual).into());
    }
    Err(type_error!("can't compare {} to {}", left.type_name(), right.type_name()))
}

/// `Class(1, 2)`: the first `least` numbers, and more up to the last that is not zero.
fn spell_call(object: &Value, numbers: &[i64], least: usize, rest: &str) -> String {
    let count = numbers.iter().rposition(|&number| number != 0).map_or(0, |last| last + 1).max(least);
    let numbers: Vec<String> = numbers[..count].iter().map(i64::to_string).collect();
    format!("{}({}{rest})", object.type_name(), numbers.join(", "))
}

/// Hours, minutes, seconds and microseconds.
fn split_day(span: i64) -> [i64; 4] {
    [span / HOUR, span % HOUR / MINUTE, span % MINUTE / SECOND, span % SECOND]
}

fn spell_clock([hour, minute, second, microsecond]: [i64; 4], hour_width: usize) -> String {
    let whole = format!("{hour:0hour_width$}:{minute:02}:{second:02}");
    if microsecond == 0 { whole } else { format!("{whole}.{microsecond:06}") }
}
