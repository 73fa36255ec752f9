//! `count`, `cycle` and `repeat`.

use std::cell::Cell;

use super::iterator_type;
use vm::object::sequence::{count_up, join_reprs};
use vm::prelude::*;

iterator_type!(COUNT "count", |members| {
    members.constructor(Count::start).keywords(&["start", "step"]);
    members.method("__reduce__", |count: This<Count>| (count.value.class().to_value(), count.arguments()));
    members.method("__repr__", |count: &Count| {
        join_reprs("count(", &mut count.arguments().iter().cloned(), ")")
    });
});

struct Count {
    next: Field,
    step: Value,
}

payload!(Count: COUNT, traces(next, step), iterator);

impl Count {
    fn start(start: Option<Value>, step: Option<Value>) -> Result<Value> {
        let mut start = start.unwrap_or(Value::int(0));
        let mut step = step.unwrap_or(Value::int(1));
        if !start.is_number() || !step.is_number() {
            return Err(type_error!("a number is required"));
        }
        // Plain counting gives plain ints, even from a bool.
        if step.as_int() == Some(1) {
            (start, step) = (start.as_int().map_or(start, Value::int), Value::int(1));
        }
        Ok(Value::new(Self { next: start.into(), step }))
    }

    /// What makes an iterator that goes on from here.
    fn arguments(&self) -> Ref<Tuple> {
        let both = [self.next.get(), self.step.clone()];
        Tuple::from_slice(&both[..if self.step.exact_int() == Some(1) { 1 } else { 2 }])
    }

    fn advance(&self) -> Result<Option<Value>> {
        count_up(&self.next, &self.step).map(Some)
    }
}

iterator_type!(CYCLE "cycle", |members| {
    let new = |items: &Value| {
        let source = Some(items.iterator()?).into();
        Ok::<_, Error>(Value::new(Cycle { source, seen: List::new(Vec::new()), next: Cell::new(0) }))
    };
    members.constructor(new).unpacked();
});

struct Cycle {
    source: Field<Option<Value>>,
    seen: Ref<List>,
    next: Cell<usize>,
}

payload!(Cycle: CYCLE, traces(source, seen), iterator);

impl Cycle {
    fn advance(&self) -> Result<Option<Value>> {
        if let Some(source) = self.source.get() {
            if let Some(item) = source.next()? {
                self.seen.push(item.clone());
                return Ok(Some(item));
            }
            self.source.set(None);
        }
        let position = if self.next.get() < self.seen.len() { self.next.get() } else { 0 };
        self.next.set(position + 1);
        Ok(self.seen.get(position))
    }
}

iterator_type!(REPEAT "repeat", |members| {
    let new = |item: Value, times: Option<i64>| Value::new(Repeat { item, left: times.map(|n| n.max(0)).into() });
    members.constructor(new).keywords(&["object", "times"]);
    members.method("__length_hint__", |repeat: &Repeat| {
        repeat.left.get().ok_or_else(|| type_error!("len() of unsized object"))
    });
    members.method("__repr__", |repeat: &Repeat| {
        let mut arguments = [repeat.item.clone()].into_iter().chain(repeat.left.get().map(Value::int));
        join_reprs("repeat(", &mut arguments, ")")
    });
});

struct Repeat {
    item: Value,
    /// `None` for no end.
    left: Cell<Option<i64>>,
}

payload!(Repeat: REPEAT, traces(item), iterator);

impl Repeat {
    fn advance(&self) -> Result<Option<Value>> {
        if self.left.get() == Some(0) {
            return Ok(None);
        }
        self.left.update(|left| left.map(|left| left - 1));
        Ok(Some(self.item.clone()))
    }
}
