//! The members of `date`, `datetime` and `time`.

use super::delta::Delta;
use super::moment::{self, FIELD_NAMES, Kind, Moment};
use super::zone::Zoned;
use super::{DAY, calendar, create, text, zone};
use vm::host::ask;
use vm::prelude::*;

fn reduce(moment: This<Moment>) -> (Value, Value) {
    let state = match moment.zone.unless_none() {
        Some(zone) => (moment.pickled(), zone).into(),
        None => (moment.pickled(),).into(),
    };
    (moment.value.class().into(), state)
}

fn define_common(members: &mut Members, kind: Kind) {
    members.constructor(move |arguments: &[Value]| create::from_arguments(kind, arguments)).keywords(kind.keywords());
    members.method("replace", create::replace).keywords(kind.keywords());
    let [least, greatest] = create::extremes(kind);
    members.constant("min", least);
    members.constant("max", greatest);
    members.constant("resolution", Delta::short(if kind == Kind::Date { DAY } else { 1 }));
    for index in kind.fields() {
        members.getter(FIELD_NAMES[index], move |moment: &Moment| moment.field(index));
    }
    members.comparisons(moment::compare);
    members.method("__hash__", moment::hash);
    members.method("__repr__", text::repr);
    members.method("__reduce__", reduce);
    members.method("__format__", text::format);
    members.method("strftime", text::strftime).keywords(&["format"]);
    members.method("__str__", move |moment: &Value| {
        let separator = (kind == Kind::DateTime).then(|| " ".into());
        moment.call_method(name!("isoformat"), separator.as_slice())
    });
}

fn define_zoned(members: &mut Members) {
    members.getter("tzinfo", |moment: &Moment| moment.zone.clone());
    members.method("utcoffset", |moment: This<Moment>| moment.utc_offset().map(|span| span.map(Delta::short)));
    members.method("dst", |moment: This<Moment>| moment.summer_offset().map(|span| span.map(Delta::short)));
    members.method("tzname", |moment: This<Moment>| moment.zone_name());
}

pub fn define_date(members: &mut Members) {
    let weekday = |date: &Moment| calendar::weekday(date.ordinal());
    define_common(members, Kind::Date);
    members.class_method("today", create::today);
    members.class_method("fromtimestamp", create::date_from_timestamp);
    members.class_method("fromordinal", create::from_ordinal);
    for name in ["__add__", "__radd__"] {
        members.method(name, moment::add);
    }
    members.operator(BinaryOp::Subtract, moment::subtract);
    members.method("toordinal", Moment::ordinal);
    members.method("weekday", weekday);
    members.method("isoweekday", move |date: &Moment| weekday(date) + 1);
    members.method("isocalendar", move |date: &Moment| {
        let (year, week) = calendar::iso_week(date.ordinal(), weekday(date));
        (year, week, weekday(date) + 1)
    });
    members.method("isoformat", text::iso_date);
    members.method("ctime", text::ctime);
    members.method("timetuple", text::time_tuple);
}

pub fn define_datetime(members: &mut Members) {
    define_common(members, Kind::DateTime);
    define_zoned(members);
    let now = |class: &Value, zone: Option<&Value>| create::from_timestamp(class, ask::now()?, zone);
    members.class_method("now", now).keywords(&["tz"]);
    members.class_method("utcnow", |class: &Value| create::from_utc_timestamp(class, ask::now()?));
    members.class_method("fromtimestamp", create::from_timestamp).keywords(&["timestamp", "tz"]);
    members.class_method("utcfromtimestamp", create::from_utc_timestamp);
    members.class_method("combine", create::combine).keywords(&["date", "time"]);
    members.class_method("strptime", create::parse);
    members.method("date", |moment: &Moment| Moment::new(Kind::Date, moment.fields(), Value::NONE));
    members.method("time", |moment: &Moment| Moment::new(Kind::Time, moment.fields(), Value::NONE));
    members.method("timetz", |moment: &Moment| Moment::new(Kind::Time, moment.fields(), moment.zone.clone()));
    members.method("astimezone", zone::in_zone).keywords(&["tz"]);
    members.method("isoformat", text::iso_datetime).keywords(&["sep"]);
    members.method("utctimetuple", text::utc_time_tuple);
}

pub fn define_time(members: &mut Members) {
    define_common(members, Kind::Time);
    define_zoned(members);
    members.method("__nonzero__", moment::is_time_true);
    members.method("isoformat", text::iso_time);
}
