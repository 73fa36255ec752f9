//! `enumerate`, `reversed` and the iterator that calls a function.

use std::cell::Cell;

use dashu_int::IBig;

use crate::prelude::*;

pub static ENUMERATE: TypeDef = TypeDef::new("enumerate", |members| {
    members.constructor(Enumerate::over).keywords(&["sequence", "start"]);
    members.iterator();
})
.subclassable();

pub struct Enumerate {
    pub source: Value,
    pub count: Field,
}

payload!(Enumerate: ENUMERATE, traces(source), iterator);

impl Enumerate {
    fn over(items: &Value, start: Option<&Value>) -> Result<Value> {
        let start = start.map_or(Ok(Value::int(0)), Value::index)?;
        let count = start.as_int().map(Value::int).or_else(|| start.as_big_integer().map(Value::integer));
        Ok(Value::new(Self { source: items.iterator()?, count: count.unwrap_or(start).into() }))
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        let Some(item) = self.source.next()? else { return Ok(None) };
        Ok(Some((count_up(&self.count, &Value::int(1))?, item).into()))
    }
}

/// Adds `step` to a counter, and gives what it was before.
#[inline(always)]
pub fn count_up(counter: &Field, step: &Value) -> Result<Value> {
    let count = counter.get();
    match count.machine_binary(BinaryOp::Add, step) {
        Some(next) => counter.set(next),
        None => counter.set(count.binary(BinaryOp::Add, step)?),
    }
    Ok(count)
}

pub static REVERSED: TypeDef = TypeDef::new("reversed", |members| {
    members.constructor(Reversed::over).unpacked();
    Reversed::define(members);
})
.subclassable();
static LIST_REVERSE_ITERATOR: TypeDef = TypeDef::new("listreverseiterator", Reversed::define);

pub struct Reversed {
    sequence: Field,
    left: Cell<usize>,
    definition: &'static TypeDef,
}

payload!(Reversed: REVERSED, traces(sequence), iterator, {
    fn class(&self) -> &Type {
        self.definition.get()
    }
});

impl Reversed {
    /// Where machine code finds its type, from the start of its payload.
    pub const DEFINITION: usize = std::mem::offset_of!(Reversed, definition);

    fn define(members: &mut Members) {
        members.iterator();
        members.method("__length_hint__", Self::length_hint);
    }

    fn length_hint(&self) -> Result<Value> {
        let left = self.left.get();
        let left = if left == 0 || self.source(&self.sequence.get()).len()? < left { 0 } else { left };
        // CPython gives a long for a list.
        Ok(if *self.definition == REVERSED { left.into() } else { IBig::from(left).into() })
    }

    fn over(sequence: &Value) -> Result<Value> {
        if let Some(method) = sequence.special(name!("__reversed__"))? {
            return method.call(&[]);
        } else if !sequence.is_sequence() {
            return Err(type_error!("argument to reversed() must be a sequence"));
        }
        Ok(Value::new(Self { left: sequence.len()?.into(), sequence: sequence.clone().into(), definition: &REVERSED }))
    }

    pub fn over_list(list: This<List>) -> Value {
        let sequence = list.value.clone().into();
        let left = list.len().into();
        Value::new(Self { sequence, left, definition: &LIST_REVERSE_ITERATOR })
    }

    /// What the items are taken from. A list's own iterator ignores the methods of a subclass.
    fn source<'a>(&self, sequence: &'a Value) -> &'a Value {
        if *self.definition == REVERSED { sequence } else { sequence.unwrapped() }
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        if let Some(index) = self.left.get().checked_sub(1)
            && let Some(item) = self.sequence.get().stored_item_at(index as i64)
        {
            self.left.set(index);
            return Ok(Some(item));
        }
        self.advance_by_calling()
    }

    #[inline(never)]
    fn advance_by_calling(&self) -> Result<Option<Value>> {
        let sequence = self.sequence.take();
        let Some(index) = self.left.take().checked_sub(1) else { return Ok(None) };
        let item = self.source(&sequence).item(&index.into()).catch(&INDEX_ERROR).catch(&STOP_ITERATION)?.flatten();
        if item.is_some() {
            self.sequence.set(sequence);
            self.left.set(index);
        }
        Ok(item)
    }
}

static CALL_ITERATOR: TypeDef = TypeDef::new("callable-iterator", Members::iterator);

/// What `iter(function, sentinel)` gives.
pub struct CallIterator {
    function: Field<Option<Value>>,
    sentinel: Value,
}

payload!(CallIterator: CALL_ITERATOR, traces(function, sentinel), iterator);

impl CallIterator {
    pub fn over(function: Value, sentinel: Value) -> Value {
        Value::new(Self { function: Some(function).into(), sentinel })
    }

    fn advance(&self) -> Result<Option<Value>> {
        let Some(function) = self.function.get() else { return Ok(None) };
        match function.call(&[]).catch(&STOP_ITERATION)? {
            Some(item) if !self.sentinel.equals(&item)? => return Ok(Some(item)),
            _ => self.function.set(None),
        }
        Ok(None)
    }
}
