//! Sorting.
//!
//! Keys of one plain type are ordered by 64 bits that abbreviate each, with no call and no pointer to follow. The ties
//! that remain, and all other keys, go to a merge sort that survives comparisons that fail or contradict each other.

mod merge;

use std::cmp::Ordering;

pub use merge::bisect;

use super::Sequence;
use crate::prelude::*;

/// The arguments of `list.sort` and `sorted`.
#[derive(Clone, Copy, Default)]
pub struct Order<'a> {
    cmp: Option<&'a Value>,
    key: Option<&'a Value>,
    is_reversed: bool,
}

impl<'a> Order<'a> {
    pub fn new(cmp: Option<&'a Value>, key: Option<&'a Value>, reverse: Option<i32>) -> Self {
        let [cmp, key] = [cmp, key].map(|function| function.and_then(Value::unless_none));
        Self { cmp, key, is_reversed: reverse.is_some_and(|reverse| reverse != 0) }
    }
}

/// Stands for an item while the order is worked out.
#[derive(Clone, Copy)]
struct Entry {
    abbreviation: u64,
    position: usize,
}

/// After a failure the items are as they were.
pub fn sort(items: &mut Vec<Value>, order: Order) -> Result<()> {
    budget::reserve::<[Entry; 2]>(items.len())?;
    let key_of = |key: &Value, item| budget::charge(1).and_then(|()| key.call(std::slice::from_ref(item)));
    let computed = order.key.map(|key| items.iter().map(|item| key_of(key, item)).collect::<Result<Vec<_>>>());
    let computed = computed.transpose()?;
    let keys = computed.as_deref().unwrap_or(items);
    let mut entries: Vec<_> = (0..keys.len()).map(|position| Entry { abbreviation: 0, position }).collect();
    // Reversing before and after keeps equal items in their order.
    if order.is_reversed {
        entries.reverse();
    }
    match order.cmp {
        Some(cmp) => {
            merge::sort(&mut entries, &|one, other| is_less_by(cmp, &keys[one.position], &keys[other.position]))?
        }
        None => sort_naturally(&mut entries, keys)?,
    }
    if order.is_reversed {
        entries.reverse();
    }
    *items = entries.into_iter().map(|entry| std::mem::take(&mut items[entry.position])).collect();
    Ok(())
}

fn sort_naturally(entries: &mut [Entry], keys: &[Value]) -> Result<()> {
    let by_key = |one: Entry, other: Entry| is_less(&keys[one.position], &keys[other.position]);
    let Some(kind) = keys.first().map(kind_of) else { return Ok(()) };
    let are_alike = entries.iter_mut().all(|entry| {
        let key = &keys[entry.position];
        kind_of(key) == kind && abbreviate(&leading_part(key)).map(|bits| entry.abbreviation = bits).is_some()
    });
    if !are_alike {
        return merge::sort(entries, &by_key);
    }
    budget::charge(entries.len() * 4)?;
    entries.sort_by_key(|entry| entry.abbreviation);
    if matches!(kind.0, Tag::Int | Tag::Float) {
        return Ok(());
    }
    let ties = entries.chunk_by_mut(|one, other| one.abbreviation == other.abbreviation);
    ties.filter(|tie| tie.len() > 1).try_for_each(|tie| merge::sort(tie, &by_key))
}

/// The part of a key that counts most: the first item of a tuple or list.
#[inline]
fn leading_part(key: &Value) -> Value {
    Sequence::exactly(key).and_then(|row| row.get(0)).unwrap_or_else(|| key.clone())
}

/// Abbreviations can be compared between keys of one kind.
fn kind_of(key: &Value) -> (Tag, Tag) {
    (key.tag(), leading_part(key).tag())
}

/// A number that is no smaller for a greater value of the same type. For ints and floats it leaves nothing out.
fn abbreviate(value: &Value) -> Option<u64> {
    const SIGN: u64 = 1 << 63;
    if let Some(number) = value.exact_int() {
        Some(number as u64 ^ SIGN)
    } else if let Some(number) = value.exact_float().filter(|number| !number.is_nan()) {
        // Adding zero turns -0.0 into 0.0.
        let bits = (number + 0.0).to_bits();
        Some(if bits & SIGN == 0 { bits | SIGN } else { !bits })
    } else if let Some(text) = value.exact::<Str>() {
        Some(pack(text.iter().map(|&byte| byte.into())))
    } else {
        // Past the first character that does not fit a byte, all texts tie.
        let text = value.exact::<Unicode>()?;
        let fitting = text.iter().take(8).take_while(|&&point| point < 0xFF).count();
        let filler = if fitting < text.len() { 0xFF } else { 0 };
        Some(pack(text[..fitting].iter().copied().chain(std::iter::repeat(filler))))
    }
}

/// The first eight bytes as one number.
fn pack(bytes: impl Iterator<Item = u32>) -> u64 {
    bytes.zip((0..8).rev()).fold(0, |bits, (byte, place)| bits | u64::from(byte) << (8 * place))
}

/// `left < right`, with a short way for tuples and lists of plain values.
#[inline]
pub fn is_less(left: &Value, right: &Value) -> Result<bool> {
    is_less_plainly(left, right).map_or_else(|| left.satisfies(Comparison::Less, right), Ok)
}

/// `left < right`, if that can be told without running Python code.
#[inline]
pub fn is_less_plainly(left: &Value, right: &Value) -> Option<bool> {
    match (Sequence::exactly(left), Sequence::exactly(right)) {
        (Some(one), Some(other)) if left.tag() == right.tag() => {
            one.read(|one| other.read(|other| is_sequence_less(one, other)))
        }
        _ => order_of_scalars(left, right).map(Ordering::is_lt),
    }
}

#[inline]
fn is_sequence_less(left: &[Value], right: &[Value]) -> Option<bool> {
    let mut orderings = left.iter().zip(right.iter()).map(|(one, other)| order_of_scalars(one, other));
    match orderings.find(|&ordering| ordering != Some(Ordering::Equal)) {
        Some(ordering) => ordering.map(Ordering::is_lt),
        None => Some(left.len() < right.len()),
    }
}

#[inline(always)]
fn order_of_scalars(left: &Value, right: &Value) -> Option<Ordering> {
    match left.tag() {
        Tag::Int => Some(left.exact_int()?.cmp(&right.exact_int()?)),
        Tag::Float => left.exact_float()?.partial_cmp(&right.exact_float()?),
        _ => Some(<[u8]>::cmp(left.exact::<Str>()?, right.exact::<Str>()?)),
    }
}

fn is_less_by(cmp: &Value, left: &Value, right: &Value) -> Result<bool> {
    let answer = cmp.call(&[left.clone(), right.clone()])?;
    let sign = answer.as_int();
    Ok(sign.ok_or_else(|| type_error!("comparison function must return int, not {}", answer.type_name()))? < 0)
}
