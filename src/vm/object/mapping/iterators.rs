//! The iterators over dicts and sets.

use std::cell::Cell;

use super::entry::Stored;
use super::{Part, Set, Table};
use crate::prelude::*;

/// How far a walk through a table has come.
struct Cursor {
    slot: Cell<usize>,
    /// The size of the table at the start. Once that has changed, no size matches.
    len: Cell<usize>,
    left: Cell<usize>,
}

impl Cursor {
    fn new(len: usize) -> Self {
        Self { slot: Cell::new(0), len: Cell::new(len), left: Cell::new(len) }
    }

    /// Shows the next entry, unless the walk is over or the table has changed.
    #[inline(always)]
    fn step<V: Stored>(&self, table: &Table<V>, part: Part) -> Option<Value> {
        if table.len() != self.len.get() {
            self.len.set(usize::MAX);
            return None;
        }
        let mut slot = self.slot.get();
        let item = table.next_part(&mut slot, part);
        self.slot.set(slot);
        self.left.update(|left| left.saturating_sub(1));
        item
    }

    /// What follows a step that gave nothing.
    #[inline(never)]
    fn end(&self, container: &Field, name: &str) -> Result<()> {
        if self.len.get() == usize::MAX {
            return Err(runtime_error!("{name} changed size during iteration"));
        }
        container.set(Value::NONE);
        Ok(())
    }

    fn length_hint(&self, len: Option<usize>) -> usize {
        if len == Some(self.len.get()) { self.left.get() } else { 0 }
    }
}

static KEY_ITERATOR: TypeDef = TypeDef::new("dictionary-keyiterator", DictIterator::define);
static VALUE_ITERATOR: TypeDef = TypeDef::new("dictionary-valueiterator", DictIterator::define);
static ITEM_ITERATOR: TypeDef = TypeDef::new("dictionary-itemiterator", DictIterator::define);

pub struct DictIterator {
    /// The dict, or an instance of a subclass. `None` after the end.
    dict: Field,
    cursor: Cursor,
    part: Part,
}

payload!(DictIterator: KEY_ITERATOR, traces(dict), iterator, {
    fn class(&self) -> &Type {
        [&KEY_ITERATOR, &VALUE_ITERATOR, &ITEM_ITERATOR][self.part as usize].get()
    }
});

impl DictIterator {
    fn define(members: &mut Members) {
        members.iterator();
        members.method("__length_hint__", |iterator: &Self| {
            iterator.cursor.length_hint(iterator.dict.get().get().map(Dict::len))
        });
    }

    pub fn over(dict: This<Dict>, part: Part) -> Value {
        Value::new(Self { dict: dict.value.clone().into(), cursor: Cursor::new(dict.len()), part })
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        let item = self.dict.get().get::<Dict>().and_then(|dict| self.cursor.step(&dict.table, self.part));
        if item.is_none() {
            self.cursor.end(&self.dict, "dictionary")?;
        }
        Ok(item)
    }
}

static SET_ITERATOR: TypeDef = TypeDef::new("setiterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &SetIterator| {
        iterator.cursor.length_hint(iterator.set.get().get().map(Set::len))
    });
});

pub struct SetIterator {
    /// The set, or an instance of a subclass. `None` after the end.
    set: Field,
    cursor: Cursor,
}

payload!(SetIterator: SET_ITERATOR, traces(set), iterator);

impl SetIterator {
    pub fn over(set: This<Set>) -> Value {
        Value::new(Self { cursor: Cursor::new(set.len()), set: set.value.clone().into() })
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        let item = self.set.get().get::<Set>().and_then(|set| self.cursor.step(&set.table, Part::Keys));
        if item.is_none() {
            self.cursor.end(&self.set, "Set")?;
        }
        Ok(item)
    }
}
