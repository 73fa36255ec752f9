//! The GNU C library's `strftime`, in the C locale.

use super::moment::Moment;
use super::{local_seconds, zone_of};
use crate::calendar::{MONTHS, WEEKDAYS};
use vm::prelude::*;

/// What a directive stands for.
enum Piece {
    Text(String),
    /// Text whose case no flag changes.
    Lowercase(&'static str),
    /// With the usual width and the flag for the usual padding.
    Number(i64, usize, u8),
    /// Further directives.
    Layout(&'static str),
}

pub fn format(mut layout: &[u8], moment: &Moment) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    while let Some(start) = memchr::memchr(b'%', layout) {
        budget::charge(1)?;
        out.extend(&layout[..start]);
        let mut rest = &layout[start + 1..];
        let mut take = |wanted: &[u8]| {
            rest.split_off(..rest.iter().take_while(|byte| wanted.contains(byte)).count()).unwrap_or_default()
        };
        let flags = take(b"_-0^#");
        let digits = take(b"0123456789");
        let _ = take(b"EO");
        let width =
            digits.iter().fold(0, |width: usize, digit| width.saturating_mul(10).saturating_add((digit - b'0').into()));
        match rest.split_off_first().and_then(|&letter| piece(letter, moment)) {
            Some(piece) => write(&mut out, piece, flags, width, moment)?,
            None => out.extend(&layout[start..layout.len() - rest.len()]),
        }
        layout = rest;
    }
    out.extend(layout);
    Ok(out)
}

fn write(out: &mut Vec<u8>, piece: Piece, flags: &[u8], width: usize, moment: &Moment) -> Result<()> {
    // `#` puts a word in the case that it does not usually have.
    let changes_case = flags.contains(&b'#') && matches!(piece, Piece::Text(_));
    let is_raised = flags.contains(&b'^') && !matches!(piece, Piece::Lowercase(_));
    let (mut text, usual_width, usual_padding) = match piece {
        Piece::Text(text) => (text.into_bytes(), 0, b'_'),
        Piece::Lowercase(text) => (text.into(), 0, b'_'),
        Piece::Number(number, width, padding) => (number.to_string().into_bytes(), width, padding),
        Piece::Layout(layout) => (format(layout.as_bytes(), moment)?, 0, b'_'),
    };
    if changes_case && !text.iter().any(u8::is_ascii_lowercase) {
        text.make_ascii_lowercase();
    } else if changes_case || is_raised {
        text.make_ascii_uppercase();
    }
    let padding = flags.iter().copied().rfind(|flag| b"_-0".contains(flag)).unwrap_or(usual_padding);
    let missing = width.max(if padding == b'-' { 0 } else { usual_width }).saturating_sub(text.len());
    budget::reserve::<u8>(missing)?;
    out.extend(std::iter::repeat_n(if padding == b'0' { b'0' } else { b' ' }, missing).chain(text));
    Ok(())
}

fn piece(letter: u8, moment: &Moment) -> Option<Piece> {
    let Moment { year, month, day, hour, minute, second, weekday, year_day, summer, offset } = *moment;
    let day_name = WEEKDAYS[weekday.rem_euclid(7) as usize];
    let month_name = MONTHS[(month - 1).rem_euclid(12) as usize];
    let text = |text: &str| Piece::Text(text.to_owned());
    let two_digits = |number| Piece::Number(number, 2, b'0');
    let plain = |number| Piece::Number(number, 1, b'0');
    let half_day_hour = (hour + 11) % 12 + 1;
    let days_since_sunday = (weekday + 1) % 7;
    Some(match letter {
        b'a' => text(&day_name[..3]),
        b'A' => text(day_name),
        b'b' | b'h' => text(&month_name[..3]),
        b'B' => text(month_name),
        b'c' => Piece::Layout("%a %b %e %T %Y"),
        b'C' => two_digits(year.div_euclid(100)),
        b'd' => two_digits(day),
        b'D' | b'x' => Piece::Layout("%m/%d/%y"),
        b'e' => Piece::Number(day, 2, b'_'),
        b'F' => Piece::Layout("%Y-%m-%d"),
        b'g' => two_digits(moment.iso_week().0.rem_euclid(100)),
        b'G' => plain(moment.iso_week().0),
        b'H' => two_digits(hour),
        b'I' => two_digits(half_day_hour),
        b'j' => Piece::Number(year_day, 3, b'0'),
        b'k' => Piece::Number(hour, 2, b'_'),
        b'l' => Piece::Number(half_day_hour, 2, b'_'),
        b'm' => two_digits(month),
        b'M' => two_digits(minute),
        b'n' => text("\n"),
        b'p' => text(if hour < 12 { "AM" } else { "PM" }),
        b'P' => Piece::Lowercase(if hour < 12 { "am" } else { "pm" }),
        b'r' => Piece::Layout("%I:%M:%S %p"),
        b'R' => Piece::Layout("%H:%M"),
        b's' => plain(local_seconds(moment)),
        b'S' => two_digits(second),
        b't' => text("\t"),
        b'T' | b'X' => Piece::Layout("%H:%M:%S"),
        b'u' => plain(weekday + 1),
        b'U' => two_digits((year_day + 6 - days_since_sunday) / 7),
        b'V' => two_digits(moment.iso_week().1),
        b'w' => plain(days_since_sunday),
        b'W' => two_digits((year_day + 6 - weekday) / 7),
        b'y' => two_digits(year.rem_euclid(100)),
        b'Y' => plain(year),
        b'z' | b'Z' if summer < 0 => text(""),
        b'z' => {
            let minutes = offset / 60;
            Piece::Text(format!("{:+05}", minutes / 60 * 100 + minutes % 60))
        }
        b'Z' => Piece::Text(zone_of(year, summer > 0).name),
        b'%' => text("%"),
        _ => return None,
    })
}
