//! The iterators that leave items out.

use std::cell::Cell;

use super::iterator_type;
use vm::builtins::lists::accepts;
use vm::prelude::*;

iterator_type!(FILTER "ifilter", |members| Filter::define(members, Rule::Accepted));
iterator_type!(FILTER_FALSE "ifilterfalse", |members| Filter::define(members, Rule::Rejected));
iterator_type!(TAKE_WHILE "takewhile", |members| Filter::define(members, Rule::BeforeRejection));
iterator_type!(DROP_WHILE "dropwhile", |members| Filter::define(members, Rule::FromRejection));

/// Which items pass.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Accepted,
    Rejected,
    BeforeRejection,
    FromRejection,
}

struct Filter {
    test: Value,
    source: Value,
    rule: Rule,
    /// Whether the test has rejected an item, where only the first such item counts.
    has_turned: Cell<bool>,
}

payload!(Filter: FILTER, traces(test, source), iterator, {
    fn class(&self) -> &Type {
        [&FILTER, &FILTER_FALSE, &TAKE_WHILE, &DROP_WHILE][self.rule as usize].get()
    }
});

impl Filter {
    fn define(members: &mut Members, rule: Rule) {
        let new = move |test: Value, items: &Value| {
            items.iterator().map(|source| Value::new(Self { test, source, rule, has_turned: Cell::new(false) }))
        };
        members.constructor(new).unpacked();
    }

    fn advance(&self) -> Result<Option<Value>> {
        if self.has_turned.get() {
            return if self.rule == Rule::FromRejection { self.source.next() } else { Ok(None) };
        }
        while let Some(item) = self.source.next()? {
            budget::charge(1)?;
            if let Rule::Accepted | Rule::Rejected = self.rule {
                if accepts(&self.test, &item)? == (self.rule == Rule::Accepted) {
                    return Ok(Some(item));
                }
            } else if !self.test.call(std::slice::from_ref(&item))?.is_true()? {
                self.has_turned.set(true);
                return Ok((self.rule == Rule::FromRejection).then_some(item));
            } else if self.rule == Rule::BeforeRejection {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

iterator_type!(COMPRESS "compress", |members| {
    let new = |data: &Value, selectors: &Value| {
        Ok::<_, Error>(Value::new(Compress { data: data.iterator()?, selectors: selectors.iterator()? }))
    };
    members.constructor(new).keywords(&["data", "selectors"]);
});

struct Compress {
    data: Value,
    selectors: Value,
}

payload!(Compress: COMPRESS, traces(data, selectors), iterator);

impl Compress {
    fn advance(&self) -> Result<Option<Value>> {
        while let Some(item) = self.data.next()?
            && let Some(selector) = self.selectors.next()?
        {
            if selector.is_true()? {
                return Ok(Some(item));
            }
            budget::charge(1)?;
        }
        Ok(None)
    }
}

iterator_type!(SLICE "islice", |members| _ = members.constructor(SliceIterator::over).unpacked());

struct SliceIterator {
    source: Field<Option<Value>>,
    /// How many items have been read.
    read: Cell<u64>,
    /// The position of the next item to give.
    next: Cell<u64>,
    stop: u64,
    step: u64,
}

payload!(SliceIterator: SLICE, traces(source), iterator);

/// An argument of `islice`, unless it is left out or `None`.
fn at_least(least: i64, argument: Option<&Value>, complaint: &str) -> Result<Option<u64>> {
    let Some(argument) = argument.and_then(Value::unless_none) else { return Ok(None) };
    match argument.truncate_to_i64().catch(&EXCEPTION)? {
        Some(number) if number >= least => Ok(Some(number as u64)),
        _ => Err(VALUE_ERROR.error(complaint)),
    }
}

impl SliceIterator {
    fn over(items: &Value, first: &Value, stop: Option<&Value>, step: Option<&Value>) -> Result<Value> {
        const BAD_STOP: &str = "Stop argument for islice() must be None or an integer: 0 <= x <= maxint.";
        const BAD_START: &str = "Indices for islice() must be None or an integer: 0 <= x <= maxint.";
        const BAD_STEP: &str = "Step for islice() must be a positive integer or None.";
        let (start, stop) = if stop.is_some() { (Some(first), stop) } else { (None, Some(first)) };
        let stop = at_least(0, stop, BAD_STOP)?.unwrap_or(u64::MAX);
        let start = at_least(0, start, BAD_START)?.unwrap_or(0);
        let step = at_least(1, step, BAD_STEP)?.unwrap_or(1);
        let source = Some(items.iterator()?).into();
        Ok(Value::new(Self { source, read: Cell::new(0), next: Cell::new(start), stop, step }))
    }

    fn advance(&self) -> Result<Option<Value>> {
        let Some(source) = self.source.get() else { return Ok(None) };
        let item = self.pick(&source);
        if !matches!(item, Ok(Some(_))) {
            self.source.set(None);
        }
        item
    }

    fn pick(&self, source: &Value) -> Result<Option<Value>> {
        while self.read.get() < self.next.get() {
            budget::charge(1)?;
            if source.next()?.is_none() {
                return Ok(None);
            }
            self.read.update(|read| read + 1);
        }
        if self.read.get() >= self.stop {
            return Ok(None);
        }
        let item = source.next()?;
        self.read.update(|read| read + 1);
        self.next.update(|next| next.saturating_add(self.step).min(self.stop));
        Ok(item)
    }
}
