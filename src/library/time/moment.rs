//! A time split into its fields.

use crate::calendar::{self, EPOCH, SECONDS_PER_DAY};
use vm::host::Zone;

/// C's `struct tm`, counted as Python does.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    /// Monday is 0.
    pub weekday: i64,
    /// The first of January is 1.
    pub year_day: i64,
    /// Positive in daylight saving time, and negative if that is not known.
    pub summer: i64,
    /// Seconds ahead of UTC, which only a moment read from the clock knows.
    pub offset: i64,
}

impl Moment {
    /// The time in a zone at so many seconds since 1970, which are few enough for the year to fit in 40 bits.
    pub fn at(seconds: i64, zone: &Zone) -> Self {
        let local = seconds + zone.offset;
        let ordinal = EPOCH + local.div_euclid(SECONDS_PER_DAY);
        let second = local.rem_euclid(SECONDS_PER_DAY);
        let [year, month, day] = calendar::date(ordinal);
        Self {
            year,
            month,
            day,
            hour: second / 3600,
            minute: second / 60 % 60,
            second: second % 60,
            weekday: calendar::weekday(ordinal),
            year_day: ordinal - calendar::ordinal([year, 1, 0]),
            summer: zone.is_summer.into(),
            offset: zone.offset,
        }
    }

    /// The seconds since 1970 if this is a time in UTC. A field out of range carries over into the next.
    pub fn as_universal(&self) -> i64 {
        (calendar::ordinal([self.year, self.month, self.day]) - EPOCH) * SECONDS_PER_DAY
            + self.hour * 3600
            + self.minute * 60
            + self.second
    }

    pub fn iso_week(&self) -> (i64, i64) {
        calendar::iso_week(calendar::ordinal([self.year, 1, self.year_day]), self.weekday)
    }
}
