//! `deque`: a queue with two ends.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::VecDeque;

use super::deque_iterator::Walk;
use vm::object::class::footprint;
use vm::object::sequence::{join_reprs, plain_index, position};
use vm::prelude::*;
use vm::protocol::{Iter, compare_sequences, guard_repr};

pub static DEQUE: TypeDef =
    TypeDef::new("collections.deque", define).subclassable().weak().sequence().positional().shown_by(first_items);

#[derive(Default)]
pub struct Deque {
    pub items: RefCell<VecDeque<Value>>,
    max_len: Cell<Option<usize>>,
    /// Counts the changes that move items, which end any walk through them.
    pub changes: Cell<u64>,
}

payload!(Deque: DEQUE, traces(items));

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Left,
    Right,
}

/// As if it had only been appended to. CPython starts in the middle of a block.
fn size_in_cpython(deque: This<Deque>) -> i64 {
    const BLOCK_ITEMS: usize = 62;
    const BLOCK_BYTES: usize = 512;
    footprint::size_with(deque.value, (BLOCK_ITEMS / 2 + deque.len()).div_ceil(BLOCK_ITEMS) * BLOCK_BYTES)
}

fn first_items(value: &Value, count: usize) -> Option<Vec<Value>> {
    Some(value.exact::<Deque>()?.items.try_borrow().ok()?.iter().take(count).cloned().collect())
}

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Deque::default()));
    members.method("__init__", Deque::initialize).keywords(&["iterable", "maxlen"]);
    members.getter("maxlen", |deque: &Deque| deque.max_len.get());
    members.unhashable();
    members.comparisons(compare);
    members.method("__repr__", repr);
    members.method("__reduce__", reduce);
    members.method("__copy__", |deque: This<Deque>| {
        let arguments = Vec::from_iter([deque.value.clone()].into_iter().chain(deque.max_len.get().map(Value::from)));
        deque.value.class().to_value().call(&arguments)
    });
    members.method("__len__", Deque::len);
    members.method("__sizeof__", size_in_cpython);
    members.method("__iter__", |deque: This<Deque>| Walk::over(deque, End::Left));
    members.method("__reversed__", |deque: This<Deque>| Walk::over(deque, End::Right));
    members.method("__getitem__", |deque: &Deque, key: &Value| deque.locate(key).map(|position| deque.get(position)));
    members.method("__setitem__", |deque: &Deque, key: &Value, item: Value| {
        deque.locate(key).map(|position| deque.items.borrow_mut()[position] = item)
    });
    members.method("__delitem__", |deque: &Deque, key: &Value| deque.delete(deque.locate(key)?));
    members.method("__iadd__", |deque: This<Deque>, items: &Value| {
        deque.extend(End::Right, items).map(|()| deque.value.clone())
    });
    members.method("append", |deque: &Deque, item: Value| deque.push(End::Right, item));
    members.method("appendleft", |deque: &Deque, item: Value| deque.push(End::Left, item));
    members.method("pop", |deque: &Deque| deque.pop(End::Right));
    members.method("popleft", |deque: &Deque| deque.pop(End::Left));
    members.method("extend", |deque: &Deque, items: &Value| deque.extend(End::Right, items));
    members.method("extendleft", |deque: &Deque, items: &Value| deque.extend(End::Left, items));
    members.method("clear", Deque::empty);
    members.method("count", count);
    members.method("remove", Deque::remove);
    members.method("rotate", Deque::rotate);
    members.method("reverse", |deque: &Deque| {
        budget::charge(deque.len() / 4).map(|()| deque.change().make_contiguous().reverse())
    });
}

impl Deque {
    fn initialize(&self, items: Option<&Value>, max_len: Option<&Value>) -> Result<()> {
        let max_len = max_len.and_then(Value::unless_none).map(Value::truncate_to_i64).transpose()?;
        let checked = |len| semantics::checked_count(len).ok_or_else(|| value_error!("maxlen must be non-negative"));
        self.max_len.set(max_len.map(checked).transpose()?);
        self.empty();
        items.map_or(Ok(()), |items| self.extend(End::Right, items))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Value> {
        self.items.borrow().get(position).cloned()
    }

    #[inline]
    fn change(&self) -> RefMut<'_, VecDeque<Value>> {
        self.changes.update(|changes| changes + 1);
        self.items.borrow_mut()
    }

    fn empty(&self) {
        if self.len() > 0 {
            *self.change() = VecDeque::new();
        }
    }

    #[inline(always)]
    fn locate(&self, key: &Value) -> Result<usize> {
        position(plain_index(key)?, self.len()).ok_or_else(|| index_error!("deque index out of range"))
    }

    #[inline(always)]
    fn push(&self, end: End, item: Value) {
        let mut items = self.change();
        if end == End::Left {
            items.push_front(item)
        } else {
            items.push_back(item)
        }
        if self.max_len.get().is_some_and(|max_len| items.len() > max_len) {
            drop(if end == End::Left { items.pop_back() } else { items.pop_front() });
        }
    }

    #[inline]
    fn pop(&self, end: End) -> Result<Value> {
        let mut items = self.items.borrow_mut();
        let item = if end == End::Left { items.pop_front() } else { items.pop_back() };
        let item = item.ok_or_else(|| index_error!("pop from an empty deque"))?;
        self.changes.update(|changes| changes + 1);
        Ok(item)
    }

    fn extend(&self, end: End, items: &Value) -> Result<()> {
        let is_itself = items.get::<Self>().is_some_and(|other| std::ptr::eq(self, other));
        let items = if is_itself { items.to_vec()?.into() } else { items.clone() };
        for item in items.walk()? {
            self.push(end, item?);
        }
        Ok(())
    }

    fn delete(&self, position: usize) -> Result<()> {
        budget::charge_bytes(position.min(self.len() - position) * size_of::<Value>())?;
        self.change().remove(position);
        Ok(())
    }

    fn remove(&self, wanted: &Value) -> Result<()> {
        let len = self.len();
        for (position, item) in (0..len).map_while(|position| self.get(position)).enumerate() {
            budget::charge(1)?;
            let is_wanted = item.equals(wanted)?;
            if self.len() != len {
                return Err(index_error!("deque mutated during remove()."));
            } else if is_wanted {
                return self.delete(position);
            }
        }
        Err(value_error!("deque.remove(x): x not in deque"))
    }

    fn rotate(&self, steps: Option<i64>) -> Result<()> {
        let len = self.len();
        if len <= 1 {
            return Ok(());
        }
        let steps = steps.unwrap_or(1).rem_euclid(len as i64) as usize;
        self.change().rotate_right(steps);
        budget::charge_bytes(steps.min(len - steps) * size_of::<Value>())
    }
}

fn count(deque: This<Deque>, wanted: &Value) -> Result<usize> {
    Iter(Walk::over(deque, End::Left)).try_fold(0, |count, item| Ok(count + usize::from(item?.equals(wanted)?)))
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let (Some(left), Some(right)) = (left.get::<Deque>(), right.get::<Deque>()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    if comparison.is_equality() && left.len() != right.len() {
        return Ok((comparison == Comparison::NotEqual).into());
    }
    let [left, right] = [left, right].map(|deque| (0..).map_while(move |position| deque.get(position)));
    compare_sequences(left, comparison, right)
}

fn repr(deque: This<Deque>) -> Result<Value> {
    let close = deque.max_len.get().map_or_else(|| "])".to_owned(), |max_len| format!("], maxlen={max_len})"));
    let text = guard_repr(deque.value, || join_reprs("deque([", &mut deque.value.to_vec()?.into_iter(), &close))?;
    Ok(text.unwrap_or_else(|| "[...]".into()))
}

fn reduce(deque: This<Deque>) -> Result<Value> {
    let attributes = deque.value.optional_attribute(name!("__dict__"))?;
    let items = deque.value.to_vec()?;
    let class = deque.value.class();
    Ok(match (attributes, deque.max_len.get()) {
        (None, None) => (class, (items,)).into(),
        (None, Some(max_len)) => (class, (items, max_len)).into(),
        (Some(attributes), max_len) => (class, (items, max_len), attributes).into(),
    })
}
