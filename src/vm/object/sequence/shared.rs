//! What `list` and `tuple` have in common.

use std::iter::repeat_n;
use std::ops::Range;

use super::{position, simple_span, span};
use crate::native::FromValue;
use crate::prelude::*;
use crate::protocol::{compare_sequences, guard_repr};

/// A list or a tuple, or an instance of a subclass.
#[derive(Clone, Copy)]
pub enum Sequence<'a> {
    List(&'a List),
    Tuple(&'a Tuple),
}

impl FromValue for Sequence<'_> {
    type Item<'a> = Sequence<'a>;

    #[inline]
    fn from_value(value: &Value) -> Result<Option<Sequence<'_>>> {
        Ok(Sequence::of(value))
    }
}

impl<'a> Sequence<'a> {
    #[inline]
    pub fn of(value: &'a Value) -> Option<Self> {
        Self::exactly(value.unwrapped())
    }

    /// No instance of a subclass.
    #[inline(always)]
    pub(crate) fn exactly(value: &'a Value) -> Option<Self> {
        value.exact().map(Self::List).or_else(|| value.exact().map(Self::Tuple))
    }

    /// `read` runs no Python code.
    #[inline]
    pub(crate) fn read<T>(self, read: impl FnOnce(&[Value]) -> T) -> T {
        match self {
            Self::List(list) => read(&list.items()),
            Self::Tuple(tuple) => read(tuple),
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Tuple(tuple) => tuple.len(),
        }
    }

    #[inline(always)]
    pub fn get(self, position: usize) -> Option<Value> {
        match self {
            Self::List(list) => list.get(position),
            Self::Tuple(tuple) => tuple.get(position).cloned(),
        }
    }

    fn iter_from(self, start: usize) -> impl Iterator<Item = Value> {
        (start..).map_while(move |position| self.get(position))
    }

    fn name(self) -> &'static str {
        if let Self::List(_) = self { "list" } else { "tuple" }
    }

    /// `other`, if it is a sequence of this kind.
    fn sibling(self, other: &Value) -> Option<Sequence<'_>> {
        Sequence::of(other).filter(|other| std::mem::discriminant(other) == std::mem::discriminant(&self))
    }

    fn cut(self, range: Range<usize>) -> Result<Value> {
        budget::reserve::<Value>(range.len())?;
        Ok(match self {
            Self::List(list) => list.items()[range].to_vec().into(),
            Self::Tuple(tuple) if range.len() == tuple.len() => tuple.to_value(),
            Self::Tuple(tuple) => Tuple::from_slice(&tuple[range]).into(),
        })
    }

    /// The number in a subscript that is no slice.
    #[inline]
    pub fn index_in(self, key: &Value) -> Result<i64> {
        if let Some(index) = key.plain_i64() {
            return Ok(index);
        } else if !key.is_index() {
            return Err(type_error!("{} indices must be integers, not {}", self.name(), key.type_name()));
        }
        key.to_index_or(&INDEX_ERROR)
    }

    pub(crate) fn item(self, key: &Value) -> Result<Value> {
        let Some(slice) = key.exact::<Slice>() else {
            let item = position(self.index_in(key)?, self.len()).and_then(|position| self.get(position));
            return item.ok_or_else(|| index_error!("{} index out of range", self.name()));
        };
        let selection = slice.bounds()?.select(self.len());
        if let Some(range) = selection.contiguous() {
            return self.cut(range);
        }
        budget::reserve::<Value>(selection.len)?;
        Ok(match self {
            Self::List(list) => {
                let items = &*list.items();
                Vec::from_iter(selection.positions().map(|position| items[position].clone())).into()
            }
            Self::Tuple(tuple) => Tuple::new(selection.positions().map(|position| tuple[position].clone())).into(),
        })
    }

    /// The first position in `range` that holds `wanted`. `equals` decides where that takes Python code.
    fn search(
        self,
        wanted: &Value,
        mut range: Range<usize>,
        equals: fn(&Value, &Value) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let may_match = |item: &Value| match (item.exact_int(), wanted.exact_int()) {
            (Some(number), Some(wanted)) => number == wanted,
            _ if let (Some(text), Some(wanted)) = (item.exact::<Str>(), wanted.exact::<Str>()) => {
                text.equals_if_fast(wanted).unwrap_or_else(|| text.equals(wanted))
            }
            _ => item.equals_without_calls(wanted) != Some(false),
        };
        loop {
            let (skipped, candidate) = self.read(|items| {
                let rest = items.get(range.start..range.end.min(items.len())).unwrap_or_default();
                let skipped = rest.iter().position(may_match).unwrap_or(rest.len());
                (skipped, rest.get(skipped).cloned())
            });
            budget::charge(skipped + 1)?;
            match candidate {
                None => return Ok(None),
                Some(candidate) if equals(&candidate, wanted)? => return Ok(Some(range.start + skipped)),
                Some(_) => range.start += skipped + 1,
            }
        }
    }

    pub fn find(self, wanted: &Value, range: Range<usize>) -> Result<Option<usize>> {
        self.search(wanted, range, Value::equals)
    }

    pub fn contains(self, wanted: &Value) -> Result<bool> {
        Ok(self.search(wanted, 0..usize::MAX, |item, wanted| wanted.equals(item))?.is_some())
    }

    fn count(self, wanted: &Value) -> Result<usize> {
        let (mut count, mut start) = (0, 0);
        while let Some(found) = self.find(wanted, start..usize::MAX)? {
            (count, start) = (count + 1, found + 1);
        }
        Ok(count)
    }

    fn index(self, wanted: &Value, start: Option<&Value>, stop: Option<&Value>) -> Result<usize> {
        let bound = |given: Option<&Value>, default| match given {
            None => Ok(default),
            Some(bound) if bound.is_index() => Ok(bound.to_slice_bound()?.unwrap_or(default)),
            Some(_) => Err(type_error!("slice indices must be integers or have an __index__ method")),
        };
        match (self.find(wanted, span(bound(start, 0)?, bound(stop, i64::MAX)?, self.len()))?, self) {
            (Some(position), _) => Ok(position),
            (None, Self::List(_)) => Err(value_error!("{} is not in list", wanted.repr()?)),
            (None, Self::Tuple(_)) => Err(value_error!("tuple.index(x): x not in tuple")),
        }
    }

    pub(super) fn concatenate(self, other: &Value) -> Result<Value> {
        let Some(other) = self.sibling(other) else {
            return Err(type_error!("can only concatenate {0} (not \"{1}\") to {0}", self.name(), other.type_name()));
        };
        let len = self.len() + other.len();
        budget::reserve::<Value>(len)?;
        Ok(match (self, other) {
            (Self::Tuple(left), Sequence::Tuple(right)) => Tuple::joined(len, [&left[..], right].into_iter()).into(),
            _ => self.read(|left| other.read(|right| joined(len, [left, right].into_iter()))).into(),
        })
    }

    /// Its items, `times` times over.
    pub fn repeated(self, times: Index) -> Result<Vec<Value>> {
        let (len, times) = self.room_to_repeat(times)?;
        Ok(self.read(|items| match items {
            [only] => vec![only.clone(); len],
            _ => joined(len, repeat_n(items, times)),
        }))
    }

    /// The length of the result, and how many copies make it up.
    fn room_to_repeat(self, Index(times): Index) -> Result<(usize, usize)> {
        let times = if self.len() == 0 { 0 } else { semantics::count(times) };
        let len = self.len().saturating_mul(times);
        budget::reserve::<Value>(len).map(|()| (len, times))
    }

    pub(super) fn repeat(self, times: Index) -> Result<Value> {
        match self {
            _ if times.0 == 1 => self.cut(0..self.len()),
            Self::List(_) => Ok(self.repeated(times)?.into()),
            Self::Tuple(tuple) => {
                let (len, times) = self.room_to_repeat(times)?;
                Ok(Tuple::joined(len, repeat_n(&tuple[..], times)).into())
            }
        }
    }
}

#[inline(always)]
fn joined<'a>(len: usize, parts: impl Iterator<Item = &'a [Value]>) -> Vec<Value> {
    let mut all = Vec::with_capacity(len);
    parts.for_each(|part| all.extend_from_slice(part));
    all
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    match Sequence::of(left).and_then(|left| Some((left, left.sibling(right)?))) {
        Some((Sequence::List(left), right)) if comparison.is_equality() && left.len() != right.len() => {
            Ok((comparison == Comparison::NotEqual).into())
        }
        Some((left, right)) => {
            let may_differ = |(one, other): (&Value, &Value)| one.equals_without_calls(other) != Some(true);
            let shared = left.read(|left| right.read(|right| left.iter().zip(right).position(may_differ)));
            let Some(shared) = shared else {
                budget::charge(left.len().min(right.len()))?;
                return Ok(comparison.apply(&left.len(), &right.len()).into());
            };
            budget::charge(shared)?;
            compare_sequences(left.iter_from(shared), comparison, right.iter_from(shared))
        }
        None => Ok(Value::NOT_IMPLEMENTED),
    }
}

/// Adds a value's `repr` to a text.
pub fn push_repr(text: &mut Vec<u8>, value: &Value) -> Result<()> {
    let shown = value.repr()?;
    text.extend_from_slice(&shown);
    budget::charge(1 + shown.len() / 64)
}

/// The `repr` of each item, with commas between them, inside two brackets.
pub fn join_reprs(open: &str, items: &mut dyn Iterator<Item = Value>, close: &str) -> Result<Value> {
    let mut text = open.as_bytes().to_vec();
    for (position, item) in items.enumerate() {
        if position > 0 {
            text.extend_from_slice(b", ");
        }
        push_repr(&mut text, &item)?;
    }
    text.extend_from_slice(close.as_bytes());
    Ok(text.into())
}

fn repr(container: &Value) -> Result<Value> {
    let Some(sequence) = Sequence::of(container) else { return Ok(Value::NONE) };
    let (open, close, inside_itself) = match sequence {
        Sequence::List(_) => ("[", "]", "[...]"),
        Sequence::Tuple(tuple) => ("(", if tuple.len() == 1 { ",)" } else { ")" }, "(...)"),
    };
    let text = guard_repr(container, || join_reprs(open, &mut sequence.iter_from(0), close))?;
    Ok(text.unwrap_or_else(|| inside_itself.into()))
}

pub fn define(members: &mut Members) {
    members.method("__len__", |items: Sequence| items.len());
    members.method("__getitem__", |items: Sequence, key: &Value| items.item(key));
    members.method("__getslice__", |items: Sequence, start: i64, stop: i64| {
        items.cut(simple_span(start, stop, items.len()))
    });
    members.method("__contains__", |items: Sequence, wanted: &Value| items.contains(wanted));
    members.method("__add__", |items: Sequence, other: &Value| items.concatenate(other));
    for name in ["__mul__", "__rmul__"] {
        members.method(name, |items: Sequence, times: Index| items.repeat(times));
    }
    members.method("__repr__", repr);
    members.comparisons(compare);
    members.method("count", |items: Sequence, wanted: &Value| items.count(wanted));
    members.method("index", |items: Sequence, wanted: &Value, start: Option<&Value>, stop: Option<&Value>| {
        items.index(wanted, start, stop)
    });
}
