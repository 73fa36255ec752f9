//! Padding, stripping and tabs.

use super::operand;
use crate::object::text::{Character, Subject, search};
use crate::prelude::*;

/// The padding on the left, given all the padding and the width.
type LeftMargin = fn(usize, usize) -> usize;

pub fn define<U: Character>(members: &mut Members) {
    for (name, ends) in [("strip", [true, true]), ("lstrip", [true, false]), ("rstrip", [false, true])] {
        members.method(name, move |this: Subject<U>, unwanted: Option<&Value>| strip(this, name, ends, unwanted));
    }
    let justifications: [(_, LeftMargin); 3] = [
        ("ljust", |_, _| 0),
        ("rjust", |margin, _| margin),
        ("center", |margin, width| margin / 2 + (margin & width & 1)),
    ];
    for (name, left_margin) in justifications {
        members.method(name, move |this: Subject<U>, width: i64, fill: Option<&Value>| {
            let fill = fill.map_or(Ok(b' '.into()), |fill| fill_unit(&this, name, fill))?;
            let margin = margin(&this, width);
            pad(&this, 0, left_margin(margin, width as usize), margin, fill)
        });
    }
    members.method("zfill", |this: Subject<U>, width: i64| {
        let has_sign = this.first().is_some_and(|first| first.is(b'+') || first.is(b'-'));
        pad(&this, has_sign.into(), margin(&this, width), margin(&this, width), b'0'.into())
    });
    members.method("expandtabs", expand_tabs::<U>);
}

fn strip<U: Character>(this: Subject<U>, name: &str, ends: [bool; 2], unwanted: Option<&Value>) -> Result<Value> {
    let kept = match unwanted.and_then(Value::unless_none) {
        None => trim(&this, ends, U::is_space),
        Some(value) if !value.is_string() && !this.is_array() => {
            let kinds = if U::IS_WIDE { "unicode or str" } else { "str or unicode" };
            return Err(type_error!("{name} arg must be None, {kinds}"));
        }
        Some(value) => {
            let set = operand!(this, value, strip(name, ends, unwanted));
            let is_unwanted = |unit| search::position(&set, unit).is_some();
            // Paying first bounds the time that a long set can take.
            budget::charge(this.len().saturating_mul(set.len() / 256))?;
            trim(&this, ends, is_unwanted)
        }
    };
    budget::charge_bytes(this.len())?;
    Ok(this.part(kept))
}

#[inline(always)]
fn trim<U: Character>(mut units: &[U], [left, right]: [bool; 2], is_unwanted: impl Fn(U) -> bool) -> &[U] {
    if left {
        units = &units[units.iter().take_while(|&&unit| is_unwanted(unit)).count()..];
    }
    if right {
        units = &units[..units.len() - units.iter().rev().take_while(|&&unit| is_unwanted(unit)).count()];
    }
    units
}

fn fill_unit<U: Character>(this: &Subject<U>, name: &str, fill: &Value) -> Result<U> {
    let units = if U::IS_WIDE || fill.holds::<Str>() { this.operand(fill).catch(&EXCEPTION)?.flatten() } else { None };
    match units.as_deref() {
        Some(&[unit]) => Ok(unit),
        _ if !U::IS_WIDE && fill.is_none() => Err(type_error!("{name}() argument 2 must be char, not None")),
        _ if !U::IS_WIDE => Err(type_error!("{name}() argument 2 must be char, not {}", fill.type_name())),
        Some(_) => Err(type_error!("The fill character must be exactly one character long")),
        None => Err(type_error!("The fill character cannot be converted to Unicode")),
    }
}

fn margin<U>(units: &[U], width: i64) -> usize {
    semantics::count(width).saturating_sub(units.len())
}

/// Adds `margin` units: `left` of them after the first `kept` units of the text, and the rest at its end.
fn pad<U: Character>(this: &Subject<U>, kept: usize, left: usize, margin: usize, fill: U) -> Result<Value> {
    if margin == 0 {
        return this.unchanged();
    }
    this.build(this.len() + margin, |out| {
        out.write(&this[..kept]);
        out.take(left).fill(fill);
        out.write(&this[kept..]);
        out.take(margin - left).fill(fill);
    })
}

fn expand_tabs<U: Character>(this: Subject<U>, size: Option<i32>) -> Result<Value> {
    let size = size.unwrap_or(8).max(0) as usize;
    budget::charge_bytes(this.len())?;
    if !this.iter().any(|unit| unit.is(b'\t')) {
        return this.build(this.len(), |out| out.write(&this));
    }
    let widths = || {
        this.iter().scan(0, |column: &mut usize, &unit| {
            let width = if unit.is(b'\t') { size - column.checked_rem(size).unwrap_or(0) } else { 1 };
            *column = if unit.is(b'\n') || unit.is(b'\r') { 0 } else { column.saturating_add(width) };
            Some((if unit.is(b'\t') { b' '.into() } else { unit }, width))
        })
    };
    let len = widths().fold(0, |len: usize, (_, width)| len.saturating_add(width));
    this.build(len, |out| widths().for_each(|(unit, width)| out.take(width).fill(unit)))
}
