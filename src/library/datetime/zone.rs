//! `tzinfo`, and the questions that a `datetime` or a `time` puts to one.

use super::delta::Delta;
use super::moment::{Kind, Moment, as_moment};
use super::{DAY, MINUTE, TZINFO};
use vm::prelude::*;

/// What a `datetime` or a `time` learns from its `tzinfo`.
pub(super) trait Zoned {
    fn ask_zone(&self, method: &Str) -> Result<Option<Value>>;
    fn ask_offset(&self, method: &Str) -> Result<Option<i64>>;
    fn utc_offset(&self) -> Result<Option<i64>>;
    fn summer_offset(&self) -> Result<Option<i64>>;
    fn zone_name(&self) -> Result<Option<Value>>;
}

impl Zoned for This<'_, Moment> {
    fn ask_zone(&self, method: &Str) -> Result<Option<Value>> {
        let Some(zone) = self.zone.unless_none() else { return Ok(None) };
        let subject = if self.kind == Kind::Time { Value::NONE } else { self.value.clone() };
        Ok(zone.call_method(method, &[subject])?.unless_none().cloned())
    }

    fn ask_offset(&self, method: &Str) -> Result<Option<i64>> {
        let Some(answer) = self.ask_zone(method)? else { return Ok(None) };
        let wrong = || type_error!("tzinfo.{method}() must return None or timedelta, not '{}'", answer.type_name());
        let span = answer.get::<Delta>().ok_or_else(wrong)?.span();
        let (day, minute) = (i128::from(DAY), i128::from(MINUTE));
        if span.abs() < day && span % minute != 0 {
            Err(value_error!("tzinfo.{method}() must return a whole number of minutes"))
        } else if span.abs() >= day {
            // CPython's message gives no number beyond a day.
            let minutes = if span == -day { -DAY / MINUTE } else { DAY / MINUTE };
            Err(value_error!("tzinfo.{method}() returned {minutes}; must be in -1439 .. 1439"))
        } else {
            Ok(Some(span as i64))
        }
    }

    fn utc_offset(&self) -> Result<Option<i64>> {
        self.ask_offset(name!("utcoffset"))
    }

    fn summer_offset(&self) -> Result<Option<i64>> {
        self.ask_offset(name!("dst"))
    }

    fn zone_name(&self) -> Result<Option<Value>> {
        match self.ask_zone(name!("tzname"))? {
            Some(other) if !other.holds::<Str>() => {
                Err(type_error!("tzinfo.tzname() must return None or a string, not '{}'", other.type_name()))
            }
            name => Ok(name),
        }
    }
}

pub fn in_zone(moment: This<Moment>, zone: &Value) -> Result<Value> {
    if !zone.is_a(&TZINFO) {
        let actual = if zone.is_none() { name!("None").to_ref() } else { zone.type_name() };
        return Err(type_error!("astimezone() argument 1 must be datetime.tzinfo, not {actual}"));
    } else if moment.zone.is(zone) {
        return Ok(moment.value.clone());
    }
    let offset =
        moment.utc_offset()?.ok_or_else(|| value_error!("astimezone() cannot be applied to a naive datetime"))?;
    let mut in_utc = moment.shifted(Delta::short(-offset))?;
    in_utc.zone = zone.clone();
    zone.call_method(name!("fromutc"), &[in_utc.into()])
}

fn from_utc(zone: &Value, moment: &Value) -> Result<Moment> {
    let moment = as_moment(moment).filter(|moment| moment.kind == Kind::DateTime);
    let moment = moment.ok_or_else(|| type_error!("fromutc: argument must be a datetime"))?;
    if !moment.zone.is(zone) {
        return Err(value_error!("fromutc: dt.tzinfo is not self"));
    }
    let offset = moment.utc_offset()?.ok_or_else(|| value_error!("fromutc: non-None utcoffset() result required"))?;
    let summer = moment.summer_offset()?.ok_or_else(|| value_error!("fromutc: non-None dst() result required"))?;
    let standard = Ref::new(moment.shifted(Delta::short(offset - summer))?);
    let summer = This { value: &standard.to_value(), payload: &*standard }.summer_offset()?;
    let summer = summer.ok_or_else(|| value_error!("fromutc: tz.dst() gave inconsistent results; cannot convert"))?;
    standard.shifted(Delta::short(summer))
}

fn reduce(zone: &Value) -> Result<Value> {
    let ask = |method| zone.optional_attribute(method)?.map(|method| method.call(&[])).transpose();
    let arguments = ask(name!("__getinitargs__"))?.unwrap_or_else(|| Tuple::empty().into());
    let state = match ask(name!("__getstate__"))? {
        None => zone.optional_attribute(name!("__dict__"))?.filter(|attributes| attributes.builtin_len() != Some(0)),
        state => state.filter(|state| !state.is_none()),
    };
    Ok(Tuple::from_slice(&[zone.class().into(), arguments].into_iter().chain(state).collect::<Vec<_>>()).into())
}

pub fn define(members: &mut Members) {
    members.method("__init__", |_zone: &Value, _ignored: Args| ());
    for name in ["utcoffset", "dst", "tzname"] {
        let missing = move || NOT_IMPLEMENTED_ERROR.error(format!("a tzinfo subclass must implement {name}()"));
        members.method(name, move |_zone: &Value, _moment: &Value| Err::<(), _>(missing()));
    }
    members.method("fromutc", from_utc);
    members.method("__reduce__", reduce);
}
