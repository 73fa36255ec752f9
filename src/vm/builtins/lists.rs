//! The built-in functions that make a list.

use dashu_int::IBig;
use smallvec::SmallVec;

use crate::object::sequence::Range;
use crate::object::sequence::Sequence;
use crate::object::sequence::sort::{Order, sort};
use crate::object::text::{Text, Unit};
use crate::prelude::*;
use crate::protocol::Iter;

pub fn define(members: &mut Members) {
    members.function("range", range).unpacked().doc("range([start, ]stop[, step]) -> list of evenly spaced integers");
    members.function("zip", zip).doc("zip(iterable, ...) -> list of tuples, as long as the shortest");
    members.function("map", map).doc("map(function, iterable, ...) -> list of results");
    members.function("filter", filter).unpacked().doc("filter(function or None, iterable) -> the accepted items");
    members
        .function("sorted", sorted)
        .keywords(&["iterable", "cmp", "key", "reverse"])
        .doc("sorted(iterable, cmp=None, key=None, reverse=False) -> new list");
}

fn range(first: &Value, stop: Option<&Value>, given_step: Option<&Value>) -> Result<Vec<Value>> {
    let (start, stop) = stop.map_or((None, first), |stop| (Some(first), stop));
    let stop = range_argument(stop, "end")?;
    let start = start.map_or(Ok(Value::int(0)), |start| range_argument(start, "start"))?;
    let step = given_step.map_or(Ok(Value::int(1)), |step| range_argument(step, "step"))?;
    let checked_len = |len: Option<i64>| {
        let len = semantics::count(len.ok_or_else(|| overflow_error!("range() result has too many items"))?);
        budget::reserve::<Value>(len).map(|()| len)
    };
    let zero_step = || value_error!("range() step argument must not be zero");
    match [&start, &stop, &step].map(Value::exact_int) {
        [_, _, Some(0)] => Err(zero_step()),
        [Some(start), Some(stop), Some(step)] => {
            let range = Range::new(start, stop, step);
            Ok((0..checked_len(range.len.try_into().ok())?)
                .map(|position| Value::int(range.at(position as u64)))
                .collect())
        }
        // Among longs the step is compared as an object, so a subclass has its say.
        _ if given_step.map_or(Ok(false), |step| step.equals(&Value::int(0)))? => Err(zero_step()),
        _ => {
            let [start, stop, step] = [start, stop, step].map(|number| number.as_big_integer().unwrap_or_default());
            let len = ((stop - &start + &step - step.signum()) / &step).max(IBig::ZERO);
            let item = |position: usize| budget::charge(4).map(|()| (&start + &step * position).into());
            (0..checked_len(len.try_into().ok())?).map(item).collect()
        }
    }
}

/// An `int` if it fits in one, else a `long`.
fn range_argument(argument: &Value, role: &str) -> Result<Value> {
    if let Some(number) = argument.as_int() {
        return Ok(Value::int(number));
    }
    let integer = match argument.unwrapped().tag() {
        Tag::Long => Some(argument.clone()),
        Tag::Float => None,
        _ => argument.call_special(name!("__int__"), &[])?,
    };
    let integer = integer
        .ok_or_else(|| type_error!("range() integer {role} argument expected, got {}.", argument.type_name()))?;
    integer.as_big_integer().map(Value::integer).ok_or_else(|| type_error!("__int__ should return int object"))
}

/// An iterator over each source. `complaint` makes the error for the one at a position that has none.
pub fn iterators(sources: &[Value], complaint: impl Fn(usize) -> Error) -> Result<Vec<Value>> {
    let iterator =
        |(position, source): (_, &Value)| source.iterator().catch(&TYPE_ERROR)?.ok_or_else(|| complaint(position));
    sources.iter().enumerate().map(iterator).collect()
}

/// The next item of each iterator, or `None` as soon as one has ended.
#[inline]
pub fn next_row(iterators: &[Value]) -> Result<Option<Value>> {
    budget::charge(iterators.len())?;
    if let [first, second] = iterators {
        let Some(first) = first.next()? else { return Ok(None) };
        return Ok(second.next()?.map(|second| (first, second).into()));
    }
    let mut row = SmallVec::<[Value; 8]>::new();
    for iterator in iterators {
        let Some(item) = iterator.next()? else { return Ok(None) };
        row.push(item);
    }
    Ok(Some(Tuple::new(row).into()))
}

fn zip(sources: &[Value]) -> Result<Vec<Value>> {
    if let [first, second] = sources
        && let (Some(first), Some(second)) = (Sequence::exactly(first), Sequence::exactly(second))
    {
        let len = first.len().min(second.len());
        budget::reserve::<[Value; 5]>(len)?;
        budget::charge(2 * len)?;
        return Ok(first.read(|first| second.read(|second| first.iter().zip(second).map(Value::from).collect())));
    }
    let hint = |source: &Value| source.expected_len().map(|len| len.unwrap_or(0));
    let shortest = sources.iter().try_fold(usize::MAX, |shortest, source| hint(source).map(|len| len.min(shortest)))?;
    let iterators =
        iterators(sources, |position| type_error!("zip argument #{} must support iteration", position + 1))?;
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    budget::reserve::<Value>(shortest)?;
    let mut rows = Vec::with_capacity(shortest);
    while let Some(row) = next_row(&iterators)? {
        rows.push(row);
    }
    Ok(rows)
}

fn map(arguments: &[Value]) -> Result<Vec<Value>> {
    let Some((function, sources @ [_, ..])) = arguments.split_first() else {
        return Err(type_error!("map() requires at least two args"));
    };
    let iterators = match sources {
        [only] if function.is_none() => return only.to_vec(),
        _ => iterators(sources, |position| type_error!("argument {} to map() must support iteration", position + 2))?,
    };
    let mut results = Vec::with_capacity(sources[0].length_hint()?);
    if let [only] = &iterators[..] {
        for item in Iter(only.clone()) {
            results.push(function.call(&[item?])?);
        }
        return Ok(results);
    }
    let mut running: Vec<_> = iterators.into_iter().map(|iterator| Iter(iterator).fuse()).collect();
    let mut row = Vec::new();
    loop {
        let mut has_any = false;
        for items in &mut running {
            let item = items.next().transpose()?;
            has_any |= item.is_some();
            row.push(item.unwrap_or_default());
        }
        if !has_any {
            return Ok(results);
        }
        results.push(if function.is_none() { Tuple::from_slice(&row).into() } else { function.call(&row)? });
        row.clear();
    }
}

/// Whether `test` accepts an item. `None` accepts what is true.
#[inline]
pub fn accepts(test: &Value, item: &Value) -> Result<bool> {
    if test.is_none() { item.is_true() } else { test.call(std::slice::from_ref(item))?.is_true() }
}

fn filter(test: &Value, source: &Value) -> Result<Value> {
    // Strings and tuples give their own kind, and are read by index even where a subclass has `__iter__`.
    let own_len = source.unwrapped().builtin_len().filter(|_| source.is_string() || source.holds::<Tuple>());
    let mut kept = Vec::new();
    let mut consider = |item: Result<Value>| {
        let item = item?;
        if accepts(test, &item)? {
            kept.push(item);
        }
        Ok::<_, Error>(())
    };
    let Some(len) = own_len else {
        let items = source.walk()?;
        source.expected_len()?;
        items.into_iter().try_for_each(consider)?;
        return Ok(kept.into());
    };
    budget::charge(len)?;
    (0..len).try_for_each(|position| consider(source.item(&position.into())))?;
    match source.unwrapped().tag() {
        Tag::Str => join::<u8>(&kept, "str"),
        Tag::Unicode => join::<u32>(&kept, "unicode"),
        _ => Ok(Tuple::new(kept).into()),
    }
}

fn join<U: Unit>(parts: &[Value], kind: &str) -> Result<Value> {
    let mut units = Vec::with_capacity(parts.len());
    for part in parts {
        let part = part.get::<Text<U>>();
        let part =
            part.ok_or_else(|| type_error!("can't filter {kind} to {kind}: __getitem__ returned different type"))?;
        budget::reserve::<U>(part.len())?;
        units.extend_from_slice(part);
    }
    Ok(Text::new(&units).into())
}

fn sorted(items: &Value, cmp: Option<&Value>, key: Option<&Value>, reverse: Option<i32>) -> Result<Vec<Value>> {
    let mut items = items.to_vec()?;
    sort(&mut items, Order::new(cmp, key, reverse))?;
    Ok(items)
}
