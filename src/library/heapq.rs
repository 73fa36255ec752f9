//! The module `_heapq`. Items move as in CPython, since programs print their heaps.

use vm::object::sequence::sort::{Order, is_less_plainly, sort};
use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.function("heappush", |list: &Value, item: Value| Heap::of(list)?.push(item)).unpacked();
    members.function("heappop", |list: &Value| Heap::of(list)?.pop());
    members.function("heapreplace", |list: &Value, item: Value| Heap::of(list)?.replace_top(item)).unpacked();
    members.function("heappushpop", |list: &Value, item: Value| Heap::of(list)?.push_and_pop(item)).unpacked();
    members.function("heapify", |list: &Value| Heap::of(list)?.arrange());
    members.function("nlargest", |count: i64, items: &Value| extremes(count, items, Top::Least));
    members.function("nsmallest", |count: i64, items: &Value| extremes(count, items, Top::Greatest));
}

/// Which item of a heap comes first.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    Least,
    Greatest,
}

#[derive(Clone, Copy)]
struct Heap<'a> {
    list: &'a List,
    top: Top,
}

/// An object that has no `__lt__` is asked through `<=`.
fn is_less(left: &Value, right: &Value) -> Result<bool> {
    if left.tag() == Tag::Instance && !left.supports(name!("__lt__")) {
        return Ok(!right.satisfies(Comparison::LessOrEqual, left)?);
    }
    left.satisfies(Comparison::Less, right)
}

fn empty() -> Error {
    index_error!("index out of range")
}

impl<'a> Heap<'a> {
    fn of(list: &'a Value) -> Result<Self> {
        let list = list.get().ok_or_else(|| type_error!("heap argument must be a list"))?;
        Ok(Self { list, top: Top::Least })
    }

    #[inline]
    fn in_order<T>(self, upper: T, lower: T) -> (T, T) {
        if self.top == Top::Greatest { (lower, upper) } else { (upper, lower) }
    }

    /// Whether the item at one position must be above that at another. Afterwards both positions still exist.
    #[inline]
    fn belongs_above(self, one: usize, other: usize) -> Result<bool> {
        let (left, right) = self.in_order(one, other);
        let items = self.list.items();
        if let Some(answer) = is_less_plainly(&items[left], &items[right]) {
            return Ok(answer);
        }
        let left = items[left].clone();
        let right = items[right].clone();
        let len = items.len();
        drop(items);
        let answer = is_less(&left, &right)?;
        if self.list.len() == len { Ok(answer) } else { Err(runtime_error!("list changed size during iteration")) }
    }

    /// Moves an item up, as far as `top` at most.
    fn raise(self, mut position: usize, top: usize) -> Result<()> {
        while position > top && self.belongs_above(position, (position - 1) / 2)? {
            self.list.items_mut().swap(position, (position - 1) / 2);
            position = (position - 1) / 2;
        }
        budget::charge(4)
    }

    /// Moves an item down to a leaf and then back up, which takes fewer comparisons than stopping on the way.
    fn sink(self, top: usize) -> Result<()> {
        let (mut position, len) = (top, self.list.len());
        while position < len / 2 {
            let first = 2 * position + 1;
            let child = first + usize::from(first + 1 < len && !self.belongs_above(first, first + 1)?);
            self.list.items_mut().swap(position, child);
            position = child;
        }
        self.raise(position, top)
    }

    fn arrange(self) -> Result<()> {
        (0..self.list.len() / 2).rev().try_for_each(|position| self.sink(position))
    }

    fn push(self, item: Value) -> Result<()> {
        self.list.push(item);
        self.raise(self.list.len() - 1, 0)
    }

    fn pop(self) -> Result<Value> {
        let last = self.list.pop().ok_or_else(empty)?;
        if self.list.len() == 0 { Ok(last) } else { self.replace_top(last) }
    }

    fn replace_top(self, item: Value) -> Result<Value> {
        let top = self.list.swap_at(0, item).map_err(|_| empty())?;
        self.sink(0).map(|()| top)
    }

    fn push_and_pop(self, item: Value) -> Result<Value> {
        let Some(top) = self.list.get(0) else { return Ok(item) };
        let (left, right) = self.in_order(&top, &item);
        if is_less_plainly(left, right).map_or_else(|| is_less(left, right), Ok)? {
            self.replace_top(item)
        } else {
            Ok(item)
        }
    }
}

/// The `count` items that are furthest from the top of a heap, the furthest first.
fn extremes(count: i64, items: &Value, top: Top) -> Result<Vec<Value>> {
    let mut items = items.iter()?;
    let list = List::new(items.by_ref().take(semantics::count(count)).collect::<Result<_>>()?);
    if list.len() > 0 && list.len() as i64 == count {
        let heap = Heap { list: &list, top };
        heap.arrange()?;
        items.try_for_each(|item| heap.push_and_pop(item?).map(drop))?;
    }
    let mut kept = list.replace(Vec::new());
    sort(&mut kept, Order::default())?;
    if top == Top::Least {
        kept.reverse();
    }
    Ok(kept)
}
