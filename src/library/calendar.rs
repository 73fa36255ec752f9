//! The Gregorian calendar, continued without end both ways. The first day of year 1 has the ordinal 1.

/// The ordinal of 1 January 1970.
pub const EPOCH: i64 = 719_163;
pub const SECONDS_PER_DAY: i64 = 86_400;
const MARCH_TO_JANUARY: i64 = 306;
pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Counting years from March puts the leap day last, and gives the months a regular pattern.
#[inline]
pub fn ordinal([year, month, day]: [i64; 3]) -> i64 {
    let year = year + (month - 3).div_euclid(12);
    let month = (month - 3).rem_euclid(12);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 + day - MARCH_TO_JANUARY
}

/// The year, month and day.
#[inline]
pub fn date(day: i64) -> [i64; 3] {
    const DAYS_IN_400_YEARS: i64 = 146_097;
    const DAYS_IN_4_YEARS: u32 = 1461;
    let since_year_zero = day + MARCH_TO_JANUARY - 1;
    let era = since_year_zero.div_euclid(DAYS_IN_400_YEARS);
    let rest = since_year_zero.rem_euclid(DAYS_IN_400_YEARS);
    // Of four centuries, and of four years, the last is the one with a day more.
    let split = |days: u32, in_four: u32| ((4 * days + 3) / in_four, (4 * days + 3) % in_four / 4);
    let (century, rest) = split(rest as u32, DAYS_IN_400_YEARS as u32);
    let (year, since_march) = split(rest, DAYS_IN_4_YEARS);
    let year = 400 * era + i64::from(100 * century + year);
    let since_march = i64::from(since_march);
    let month = (5 * since_march + 2) / 153;
    [year + month / 10, (month + 2) % 12 + 1, since_march - (153 * month + 2) / 5 + 1]
}

pub fn days_in_month(year: i64, month: i64) -> i64 {
    ordinal([year, month + 1, 1]) - ordinal([year, month, 1])
}

/// Monday is 0.
pub fn weekday(day: i64) -> i64 {
    (day - 1).rem_euclid(7)
}

/// The year and the week of ISO 8601, in which a week belongs to the year of its Thursday.
pub fn iso_week(day: i64, weekday: i64) -> (i64, i64) {
    let thursday = day - weekday + 3;
    let [year, ..] = date(thursday);
    (year, (thursday - ordinal([year, 1, 1])) / 7 + 1)
}
