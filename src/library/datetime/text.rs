//! Dates and times as text, and as the tuples of the module `time`.

use super::calendar::{self, MONTHS, WEEKDAYS};
use super::moment::{Fields, Kind, Moment, fields_at};
use super::zone::Zoned;
use super::{HOUR, MINUTE, spell_call, spell_clock};
use vm::import::import_module;
use vm::prelude::*;

pub fn repr(moment: This<Moment>) -> Result<String> {
    let zone = moment.zone.unless_none().map(Value::repr).transpose()?;
    let zone = zone.map_or_else(String::new, |zone| format!(", tzinfo={zone}"));
    let fields = moment.kind.fields();
    let least = fields.end.min(5) - fields.start;
    Ok(spell_call(moment.value, &moment.fields()[fields], least, &zone))
}

fn spell_offset(moment: &This<Moment>, separator: &str) -> Result<String> {
    let Some(offset) = moment.utc_offset()? else { return Ok(String::new()) };
    let sign = if offset < 0 { '-' } else { '+' };
    let size = offset.abs();
    Ok(format!("{sign}{:02}{separator}{:02}", size / HOUR, size % HOUR / MINUTE))
}

pub fn iso_date(moment: &Moment) -> String {
    let [year, month, day, ..] = moment.fields();
    format!("{year:04}-{month:02}-{day:02}")
}

pub fn iso_time(moment: This<Moment>) -> Result<String> {
    let [_, _, _, clock @ ..] = moment.fields();
    Ok(spell_clock(clock, 2) + &spell_offset(&moment, ":")?)
}

pub fn iso_datetime(moment: This<Moment>, separator: Option<&Value>) -> Result<Ref<Str>> {
    let separator = separator.map_or(Ok(name!("T")), |separator| {
        let wrong = || type_error!("isoformat() argument 1 must be char, not {}", separator.type_name());
        separator.get::<Str>().filter(|text| text.len() == 1).ok_or_else(wrong)
    })?;
    Ok(Str::concat(&[iso_date(&moment).as_bytes(), separator, iso_time(moment)?.as_bytes()]))
}

pub fn ctime(moment: &Moment) -> String {
    let [year, month, day, hour, minute, second, _] = moment.fields();
    let weekday = WEEKDAYS[calendar::weekday(moment.ordinal()) as usize];
    let month = MONTHS[month as usize - 1];
    format!("{weekday:.3} {month:.3} {day:2} {hour:02}:{minute:02}:{second:02} {year:04}")
}

fn struct_time([year, month, day, hour, minute, second, _]: Fields, is_summer: i64) -> Result<Value> {
    let ordinal = calendar::ordinal([year, month, day]);
    let day_of_year = ordinal - calendar::ordinal([year, 1, 0]);
    let fields = [year, month, day, hour, minute, second, calendar::weekday(ordinal), day_of_year, is_summer];
    import_module("time")?.call_method(name!("struct_time"), &[Tuple::new(fields.map(Value::int)).into()])
}

pub fn time_tuple(moment: This<Moment>) -> Result<Value> {
    struct_time(moment.fields(), moment.summer_offset()?.map_or(-1, |offset| (offset != 0).into()))
}

pub fn utc_time_tuple(moment: This<Moment>) -> Result<Value> {
    struct_time(fields_at(moment.span() - moment.utc_offset()?.unwrap_or(0)), 0)
}

/// Fills in `%z`, `%Z` and `%f`, and leaves the rest to `time.strftime`.
pub fn strftime(moment: This<Moment>, format: ReadOnlyBytes) -> Result<Value> {
    let tuple = match moment.kind {
        Kind::Time => struct_time(moment.fields(), -1)?,
        _ => moment.value.call_method(name!("timetuple"), &[])?,
    };
    if let year @ ..1900 = tuple.item(&0.into())?.to_i64()? {
        return Err(value_error!("year={year} is before 1900; the datetime strftime() methods require year >= 1900"));
    }
    // The prepared format is copied into a string.
    budget::reserve::<[u8; 2]>(format.len())?;
    let mut prepared = Vec::new();
    let mut bytes = format.iter().copied().take_while(|&byte| byte != 0);
    while let Some(byte) = bytes.next() {
        budget::charge(1)?;
        match (byte == b'%').then(|| bytes.next()) {
            None => prepared.push(byte),
            Some(None) => return Err(value_error!("strftime format ends with raw %")),
            Some(Some(b'z')) => prepared.extend(spell_offset(&moment, "")?.bytes()),
            Some(Some(b'f')) => prepared.extend(format!("{:06}", moment.fields()[6]).bytes()),
            Some(Some(b'Z')) => prepared.extend(escaped_zone_name(&moment)?.iter()),
            Some(Some(code)) => prepared.extend([byte, code]),
        }
    }
    import_module("time")?.call_method(name!("strftime"), &[prepared.into(), tuple])
}

fn escaped_zone_name(moment: &This<Moment>) -> Result<Ref<Str>> {
    let Some(name) = moment.zone_name()? else { return Ok(Str::new(&[])) };
    let escaped = name.call_method(name!("replace"), &["%".into(), "%%".into()])?;
    escaped.get_ref().ok_or_else(|| type_error!("tzname.replace() did not return a string"))
}

pub fn format(moment: &Value, format: &Value) -> Result<Value> {
    match format.unwrapped().builtin_len().filter(|_| format.is_string()) {
        Some(0) => moment.str().map(Value::from),
        Some(_) => moment.call_method(name!("strftime"), std::slice::from_ref(format)),
        None => Err(value_error!("__format__ expects str or unicode, not {}", format.type_name())),
    }
}
