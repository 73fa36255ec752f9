//! The Gregorian calendar, extended both ways.

use crate::vm::host::Zone;

pub const SECONDS_PER_DAY: i64 = 86_400;
/// The calendar repeats after 400 years.
const DAYS_PER_CYCLE: i64 = 146_097;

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

pub fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

/// Days from the start of 1970 to the start of a month, which may lie outside 1 to 12.
fn days_to(year: i64, month: i64) -> i64 {
    const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let (year, month) = (year + (month - 1).div_euclid(12), (month - 1).rem_euclid(12));
    let days_before =
        |year: i64| year * 365 + (year - 1).div_euclid(4) - (year - 1).div_euclid(100) + (year - 1).div_euclid(400);
    days_before(year) - days_before(1970) + DAYS_BEFORE_MONTH[month as usize] + i64::from(month > 1 && is_leap(year))
}

impl Moment {
    /// The time in a zone at so many seconds since 1970, which are few enough for the year to fit in 40 bits.
    pub fn at(seconds: i64, zone: &Zone) -> Self {
        const THURSDAY: i64 = 3;
        let local = seconds + zone.offset;
        let (days, second) = (local.div_euclid(SECONDS_PER_DAY), local.rem_euclid(SECONDS_PER_DAY));
        let estimate = 1970 + (days * 400).div_euclid(DAYS_PER_CYCLE);
        let year = (estimate - 1..=estimate + 1).rfind(|&year| days_to(year, 1) <= days).unwrap_or(estimate);
        let month = (1..=12).rfind(|&month| days_to(year, month) <= days).unwrap_or(1);
        Self {
            year,
            month,
            day: days - days_to(year, month) + 1,
            hour: second / 3600,
            minute: second / 60 % 60,
            second: second % 60,
            weekday: (days + THURSDAY).rem_euclid(7),
            year_day: days - days_to(year, 1) + 1,
            summer: zone.is_summer.into(),
            offset: zone.offset,
        }
    }

    /// The seconds since 1970 if this is a time in UTC. A field out of range carries over into the next.
    pub fn as_universal(&self) -> i64 {
        (days_to(self.year, self.month) + self.day - 1) * SECONDS_PER_DAY
            + self.hour * 3600
            + self.minute * 60
            + self.second
    }

    /// The year and week of ISO 8601: a week belongs to the year that its Thursday is in.
    pub fn iso_week(&self) -> (i64, i64) {
        let length = |year| 365 + i64::from(is_leap(year));
        match self.year_day - 1 - self.weekday + 3 {
            thursday if thursday < 0 => (self.year - 1, (thursday + length(self.year - 1)) / 7 + 1),
            thursday if thursday >= length(self.year) => (self.year + 1, 1),
            thursday => (self.year, thursday / 7 + 1),
        }
    }
}
