//! Splitting and joining.

use super::{End, limit, operand};
use crate::object::text::{ByteArray, Character, Subject, Text, Units, search, unicode};
use crate::prelude::*;

pub fn define<U: Character>(members: &mut Members) {
    for (end, [splitter, partitioner]) in [(End::Front, ["split", "partition"]), (End::Back, ["rsplit", "rpartition"])]
    {
        members.method(splitter, move |this: Subject<U>, separator: Option<&Value>, most: Option<i64>| {
            split(this, end, separator.and_then(Value::unless_none), limit(most))
        });
        members.method(partitioner, move |this: Subject<U>, separator: &Value| partition(this, end, separator));
    }
    members.method("splitlines", split_lines::<U>);
    members.method("join", join::<U>);
}

/// The text before and after the first or last separator.
#[inline(always)]
fn cut<'a, U: Character>(text: &'a [U], end: End, separator: &[U]) -> Result<Option<(&'a [U], &'a [U])>> {
    if separator.is_empty() {
        return Err(value_error!("empty separator"));
    }
    let found = if end == End::Back { search::find_last(text, separator)? } else { search::find(text, separator)? };
    Ok(found.map(|start| (&text[..start], &text[start + separator.len()..])))
}

#[inline(always)]
fn add_part<U: Character>(parts: &mut Vec<Value>, this: &Subject<U>, part: &[U]) -> Result<()> {
    parts.push(this.part(part));
    budget::charge(1)
}

fn split<U: Character>(this: Subject<U>, end: End, separator: Option<&Value>, most: usize) -> Result<Value> {
    let mut parts = Vec::with_capacity(8);
    let mut rest = &*this;
    if let Some(value) = separator {
        let separator = operand!(this, value, split(end, separator, most));
        while (parts.len() < most || separator.is_empty())
            && let Some((before, after)) = cut(rest, end, &separator)?
        {
            let (part, remainder) = if end == End::Front { (before, after) } else { (after, before) };
            add_part(&mut parts, &this, part)?;
            rest = remainder;
        }
        add_part(&mut parts, &this, rest)?;
    } else {
        loop {
            take_run(&mut rest, end, U::is_space);
            if rest.is_empty() {
                break;
            }
            let is_last = parts.len() == most;
            let word =
                if is_last { std::mem::take(&mut rest) } else { take_run(&mut rest, end, |unit| !unit.is_space()) };
            add_part(&mut parts, &this, word)?;
        }
    }
    if end == End::Back {
        parts.reverse();
    }
    budget::charge_bytes(this.len())?;
    Ok(parts.into())
}

/// Takes the run of units that pass the test off one end.
#[inline(always)]
fn take_run<'a, U: Character>(text: &mut &'a [U], end: End, test: impl Fn(U) -> bool) -> &'a [U] {
    let belongs = |unit: &&U| test(**unit);
    let run = match end {
        End::Front => text.split_off(..text.iter().take_while(belongs).count()),
        End::Back => text.split_off(text.len() - text.iter().rev().take_while(belongs).count()..),
    };
    run.unwrap_or_default()
}

fn partition<U: Character>(this: Subject<U>, end: End, separator: &Value) -> Result<Value> {
    if this.is_array() && Units::of_buffer(separator).is_none() {
        return Err(type_error!("'{}' does not have the buffer interface", separator.type_name()));
    }
    let units = operand!(this, separator, partition(end, separator));
    budget::reserve::<U>(this.len())?;
    let parts = match cut(&this, end, &units)? {
        // A `str` gives back the separator itself, even a buffer.
        Some((before, after)) if !U::IS_WIDE && !this.is_array() => {
            [this.part(before), separator.clone(), this.part(after)]
        }
        Some((before, after)) => [before, &units, after].map(|part| this.part(part)),
        None if end == End::Back => [&[], &[], &*this].map(|part| this.part(part)),
        None => [&*this, &[], &[]].map(|part| this.part(part)),
    };
    Ok(Tuple::new(parts).into())
}

fn split_lines<U: Character>(this: Subject<U>, keep_ends: Option<i32>) -> Result<Vec<Value>> {
    let (mut lines, mut rest) = (Vec::new(), &*this);
    budget::charge_bytes(rest.len())?;
    while !rest.is_empty() {
        let len = match U::as_bytes(rest) {
            Some(bytes) => memchr::memchr2(b'\n', b'\r', bytes),
            None => rest.iter().position(|unit| unit.is_line_break()),
        };
        let len = len.unwrap_or(rest.len());
        let end = match rest[len..] {
            [first, second, ..] if first.is(b'\r') && second.is(b'\n') => len + 2,
            _ => rest.len().min(len + 1),
        };
        add_part(&mut lines, &this, &rest[..if keep_ends.unwrap_or(0) == 0 { len } else { end }])?;
        rest = &rest[end..];
    }
    Ok(lines)
}

fn join<U: Character>(this: Subject<U>, items: &Value) -> Result<Value> {
    if let Some(list) = items.exact::<List>()
        && let Some(joined) = join_alike(&this, &list.items())?
    {
        return Ok(joined);
    }
    let items = match items.exact::<Tuple>() {
        Some(items) => items.to_vec(),
        None => {
            let items = items.iterator().catch(&TYPE_ERROR)?;
            items.ok_or_else(|| type_error!("can only join an iterable"))?.to_vec()?
        }
    };
    join_alike(&this, &items)?.map_or_else(|| join_mixed(&this, items), Ok)
}

/// `None` unless all items have the separator's units.
fn join_alike<U: Character>(this: &Subject<U>, items: &[Value]) -> Result<Option<Value>> {
    if let [only] = items
        && (only.tag() == Text::<U>::TAG || only.tag() == Tag::Unicode)
        && !this.is_array()
    {
        return Ok(Some(only.clone()));
    }
    let separator = &**this;
    let add = |len: usize, item: &Value| Some(len.saturating_add(item.get::<Text<U>>()?.len()));
    let Some(len) = items.iter().try_fold(separator.len().saturating_mul(items.len().saturating_sub(1)), add) else {
        return Ok(None);
    };
    budget::charge(items.len())?;
    let joined = this.build(len, |out| {
        for (index, text) in items.iter().filter_map(Value::get::<Text<U>>).enumerate() {
            if index > 0 && !separator.is_empty() {
                out.write(separator);
            }
            out.write(text);
        }
    });
    joined.map(Some)
}

fn join_mixed<U: Character>(this: &Subject<U>, mut items: Vec<Value>) -> Result<Value> {
    for index in 0..items.len() {
        let item = &items[index];
        items[index] = if item.holds::<Text<U>>() {
            continue;
        } else if U::IS_WIDE && item.is_string() {
            unicode::coerce(item)?.into()
        } else if this.is_array() && item.holds::<ByteArray>() {
            let bytes = Units::for_array(item)?;
            budget::reserve::<u8>(bytes.len())?;
            Value::from(&*bytes)
        } else if this.is_array() {
            let kind = item.type_name();
            return Err(type_error!("can only join an iterable of bytes (item {index} has type '{kind}')"));
        } else if item.is_string() {
            return join_mixed(&this.widened()?, items);
        } else {
            let wanted = if U::IS_WIDE { "string or Unicode" } else { "string" };
            return Err(type_error!("sequence item {index}: expected {wanted}, {} found", item.type_name()));
        };
    }
    Ok(join_alike(this, &items)?.unwrap_or_default())
}
