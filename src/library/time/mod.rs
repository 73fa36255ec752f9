//! The module `time`.

mod format;
mod moment;

use std::time::Duration;

use self::moment::Moment;
use super::calendar::SECONDS_PER_DAY;
use vm::guest::errno::{EINVAL, EOVERFLOW};
use vm::host::{Fault, Request, Zone, ask};
use vm::import::import_module;
use vm::object::module::dict_of;
use vm::object::record::{as_tuple, record};
use vm::prelude::*;

record!(STRUCT_TIME "time.struct_time", 9, [
    "tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst",
]);

pub fn define(members: &mut Members) {
    members.class(&STRUCT_TIME.class);
    members.constant("accept2dyear", 1);
    members.function("time", ask::now);
    members.function("clock", || Request::ProcessorTime.ask(&IO_ERROR).map(|time| (time.number() / 1000) as f64 / 1e6));
    members.function("sleep", sleep);
    members
        .function("gmtime", |seconds: Option<&Value>| moment_at(seconds, |_| Zone::default()).map(to_record))
        .unpacked();
    members.function("localtime", |seconds: Option<&Value>| moment_at(seconds, ask::zone_at).map(to_record)).unpacked();
    members.function("mktime", |fields: &Value| from_fields(fields).map(|moment| local_seconds(&moment) as f64));
    members
        .function("ctime", |seconds: Option<&Value>| format::format(b"%c", &moment_at(seconds, ask::zone_at)?))
        .unpacked();
    members.function("asctime", |fields: Option<&Value>| format::format(b"%c", &checked_or_now(fields)?)).unpacked();
    members.function("strftime", |layout: Name, fields: Option<&Value>| {
        if layout.contains(&0) {
            return Err(type_error!("strftime() argument 1 must be string without null bytes, not str"));
        }
        format::format(&layout, &checked_or_now(fields)?)
    });
    members.function("strptime", |arguments: &[Value]| {
        import_module("_strptime")?.call_method(name!("_strptime_time"), arguments)
    });
    // A change of `TZ` takes effect at once, as in C. Only the module's constants wait for this call.
    members.function("tzset", || {
        if let Some(dict) = dict_of(&import_module("time")?) {
            define_zone(&mut Members::of_module("time", dict));
        }
        Ok::<_, Error>(())
    });
    define_zone(members);
}

fn define_zone(members: &mut Members) {
    let year = moment_at(None, ask::zone_at).map_or(1970, |now| now.year);
    let [standard, summer] = [false, true].map(|is_summer| zone_of(year, is_summer));
    members.constant("timezone", -standard.offset);
    members.constant("altzone", -summer.offset);
    members.constant("daylight", i64::from(standard.offset != summer.offset));
    members.constant("tzname", (standard.name, summer.name));
}

fn sleep(seconds: f64) -> Result<()> {
    if seconds < 0.0 || seconds.is_nan() {
        return Err(Fault::System(EINVAL).raise(&IO_ERROR, None));
    }
    vm::thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// The local zone in the winter or the summer of a year.
fn zone_of(year: i64, is_summer: bool) -> Zone {
    let [january, july] =
        [1, 7].map(|month| ask::zone_at(Moment { year, month, day: 1, ..Moment::default() }.as_universal()));
    if (january.offset < july.offset) == is_summer { july } else { january }
}

/// C's `mktime`.
fn local_seconds(moment: &Moment) -> i64 {
    let wall = moment.as_universal();
    let candidates = [-SECONDS_PER_DAY, SECONDS_PER_DAY].map(|shift| ask::zone_at(wall + shift));
    let suits = |zone: &&Zone| moment.summer < 0 || zone.is_summer == (moment.summer > 0);
    let holds = |zone: &&Zone| ask::zone_at(wall - zone.offset).offset == zone.offset;
    let zone = candidates.iter().filter(suits).find(holds).or_else(|| candidates.iter().find(suits));
    wall - zone.map_or_else(|| zone_of(moment.year, moment.summer > 0).offset, |zone| zone.offset)
}

/// The moment at a number of seconds since 1970, or now.
fn moment_at(seconds: Option<&Value>, zone_at: fn(i64) -> Zone) -> Result<Moment> {
    /// Past this the year does not fit in a C `int`.
    const LATEST: f64 = 67_767_976_233_532_800.0;
    let seconds = seconds.and_then(Value::unless_none).map_or_else(ask::now, Value::to_f64)?;
    if seconds.is_nan() || seconds.abs() >= i64::MAX as f64 {
        return Err(value_error!("timestamp out of range for platform time_t"));
    } else if seconds.abs() >= LATEST {
        return Err(Fault::System(EOVERFLOW).raise(&VALUE_ERROR, None));
    }
    Ok(Moment::at(seconds as i64, &zone_at(seconds as i64)))
}

fn to_record(moment: Moment) -> Value {
    let Moment { year, month, day, hour, minute, second, weekday, year_day, summer, .. } = moment;
    STRUCT_TIME.make([year, month, day, hour, minute, second, weekday, year_day, summer].map(Value::int))
}

fn from_fields(fields: &Value) -> Result<Moment> {
    let fields = as_tuple(fields);
    if !fields.is_sequence() || fields.holds::<Str>() {
        return Err(type_error!("argument must be 9-item sequence, not {}", fields.type_name()));
    }
    let numbers = fields.to_vec()?.iter().map(|field| field.to_i32().map(i64::from)).collect::<Result<Vec<_>>>()?;
    let [year, month, day, hour, minute, second, weekday, year_day, summer] = numbers[..] else {
        return Err(type_error!("argument must be sequence of length 9, not {}", numbers.len()));
    };
    let takes_two_digits = || import_module("time")?.attribute(name!("accept2dyear"))?.is_true();
    let year = match year {
        1900.. => year,
        _ if !takes_two_digits()? => return Err(value_error!("year >= 1900 required")),
        69..=99 => year + 1900,
        0..=68 => year + 2000,
        _ => return Err(value_error!("year out of range")),
    };
    Ok(Moment { year, month, day, hour, minute, second, weekday, year_day, summer, offset: 0 })
}

/// A moment to be shown. A zero counts as the first of its kind.
fn checked_or_now(fields: Option<&Value>) -> Result<Moment> {
    let Some(fields) = fields else { return moment_at(None, ask::zone_at) };
    let moment = from_fields(fields)?;
    let ranges = [
        ("month", moment.month, 0..=12),
        ("day of month", moment.day, 0..=31),
        ("hour", moment.hour, 0..=23),
        ("minute", moment.minute, 0..=59),
        ("seconds", moment.second, 0..=61),
        ("day of week", moment.weekday, -1..=i64::MAX),
        ("day of year", moment.year_day, 0..=366),
    ];
    if let Some((name, ..)) = ranges.into_iter().find(|(_, field, range)| !range.contains(field)) {
        return Err(value_error!("{name} out of range"));
    }
    let [month, day, year_day] = [moment.month, moment.day, moment.year_day].map(|field| field.max(1));
    Ok(Moment { month, day, year_day, weekday: moment.weekday.rem_euclid(7), ..moment })
}
