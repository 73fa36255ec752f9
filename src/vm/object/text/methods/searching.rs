//! Finding, counting and replacing.

use super::{End, limit, operand};
use crate::object::text::{Character, Subject, search};
use crate::prelude::*;

/// The optional `start` and `end` arguments.
type Bounds<'a> = [Option<&'a Value>; 2];

pub fn define<U: Character>(members: &mut Members) {
    for (end, [finder, indexer, matcher]) in
        [(End::Front, ["find", "index", "startswith"]), (End::Back, ["rfind", "rindex", "endswith"])]
    {
        members.method(finder, move |this: Subject<U>, part: &Value, start: Option<&Value>, stop: Option<&Value>| {
            Ok(find(this, end, part, [start, stop])?.map_or(-1, |position| position as i64))
        });
        members.method(indexer, move |this: Subject<U>, part: &Value, start: Option<&Value>, stop: Option<&Value>| {
            let noun = if this.is_array() { "subsection" } else { "substring" };
            find(this, end, part, [start, stop])?.ok_or_else(|| value_error!("{noun} not found"))
        });
        members.method(matcher, move |this: Subject<U>, affix: &Value, start: Option<&Value>, stop: Option<&Value>| {
            has_any_affix(&this, matcher, end, affix, [start, stop])
        });
    }
    members.method("count", |this: Subject<U>, part: &Value, start: Option<&Value>, stop: Option<&Value>| {
        count(this, part, [start, stop])
    });
    members.method("replace", replace::<U>);
}

/// The part within the bounds and where it starts, or `None` if the start lies beyond the end.
#[inline(always)]
fn window<'a, U>(units: &'a [U], [start, stop]: Bounds) -> Result<Option<(usize, &'a [U])>> {
    let Some(start) = start else { return Ok(Some((0, units))) };
    let position = |index: i64| semantics::count(if index < 0 { index + units.len() as i64 } else { index });
    let start = start.to_slice_bound()?.map_or(0, position);
    let stop = stop.map_or(Ok(None), Value::to_slice_bound)?.map_or(usize::MAX, position);
    Ok(units.get(start..stop.min(units.len())).map(|part| (start, part)))
}

fn find<U: Character>(this: Subject<U>, end: End, part: &Value, bounds: Bounds) -> Result<Option<usize>> {
    let part = operand!(this, part, find(end, part, bounds));
    let Some((offset, text)) = window(&this, bounds)? else { return Ok(None) };
    let found = match end {
        End::Front => search::find(text, &part)?,
        End::Back => search::find_last(text, &part)?,
    };
    Ok(found.map(|position| offset + position))
}

fn count<U: Character>(this: Subject<U>, part: &Value, bounds: Bounds) -> Result<usize> {
    let part = operand!(this, part, count(part, bounds));
    window(&this, bounds)?.map_or(Ok(0), |(_, text)| search::count(text, &part, usize::MAX))
}

#[inline]
fn has_any_affix<U: Character>(this: &Subject<U>, name: &str, end: End, affix: &Value, bounds: Bounds) -> Result<bool> {
    if let Some(choices) = affix.get::<Tuple>() {
        budget::charge(choices.len())?;
        let mut outcomes = choices.iter().map(|affix| has_affix(this, end, affix, bounds));
        return outcomes.find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false));
    }
    if !affix.is_string() && !this.is_array() && this.operand(affix).catch(&TYPE_ERROR)?.is_none() {
        return Err(type_error!("{name} first arg must be str, unicode, or tuple, not {}", affix.type_name()));
    }
    has_affix(this, end, affix, bounds)
}

#[inline]
fn has_affix<U: Character>(this: &Subject<U>, end: End, affix: &Value, bounds: Bounds) -> Result<bool> {
    let Some(affix) = this.operand(affix)? else { return has_affix(&this.widened()?, end, affix, bounds) };
    let Some((_, text)) = window(this, bounds)? else { return Ok(U::IS_WIDE && affix.is_empty()) };
    let Some(rest) = text.len().checked_sub(affix.len()) else { return Ok(false) };
    budget::charge_bytes(affix.len())?;
    Ok(match end {
        End::Front => search::same(&text[..affix.len()], &affix),
        End::Back => search::same(&text[rest..], &affix),
    })
}

fn replace<U: Character>(this: Subject<U>, old: &Value, new: &Value, most: Option<i64>) -> Result<Value> {
    let (old, new) = (operand!(this, old, replace(old, new, most)), operand!(this, new, replace(old, new, most)));
    let (mut rest, old, new) = (&*this, &*old, &*new);
    let count = if rest.is_empty() && limit(most) != usize::MAX { 0 } else { search::count(rest, old, limit(most))? };
    if count == 0 {
        return this.unchanged();
    } else if let (&[old], &[new], None) = (old, new, most) {
        return this.map(|unit| if unit == old { new } else { unit });
    }
    let len = count.checked_mul(new.len()).and_then(|added| added.checked_add(rest.len() - count * old.len()));
    let len = len.ok_or_else(|| overflow_error!("replace string is too long"))?;
    let mut outcome = Ok(());
    let replaced = this.build(len, |out| {
        outcome = (0..count).try_for_each(|done| {
            let kept = if old.is_empty() { done.min(1) } else { search::find(rest, old)?.unwrap_or(0) };
            out.write(&rest[..kept]);
            out.write(new);
            rest = &rest[kept + old.len()..];
            Ok(())
        });
        if outcome.is_ok() {
            out.write(rest);
        }
    });
    outcome.and(replaced)
}
