//! The iterators over dicts and sets.

use std::cell::Cell;

use super::{Entry, Set, Table};
use crate::vm::prelude::*;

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

    #[inline(always)]
    fn advance<V: Clone>(&self, table: &Table<V>, container: &str) -> Result<Option<Entry<V>>> {
        if table.len() != self.len.get() {
            self.len.set(usize::MAX);
            return Err(runtime_error!("{container} changed size during iteration"));
        }
        let mut slot = self.slot.get();
        let entry = table.next_entry(&mut slot);
        self.slot.set(slot);
        self.left.update(|left| left.saturating_sub(1));
        Ok(entry)
    }

    fn length_hint(&self, len: Option<usize>) -> usize {
        if len == Some(self.len.get()) { self.left.get() } else { 0 }
    }
}

/// What a list, an iterator or a view shows of each entry of a dict.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

impl Part {
    #[inline(always)]
    pub fn of(self, entry: Entry<Value>) -> Value {
        match self {
            Self::Keys => entry.key,
            Self::Values => entry.value,
            Self::Items => (entry.key, entry.value).into(),
        }
    }
}

static KEY_ITERATOR: TypeDef = TypeDef::new("dictionary-keyiterator", DictIterator::define);
static VALUE_ITERATOR: TypeDef = TypeDef::new("dictionary-valueiterator", DictIterator::define);
static ITEM_ITERATOR: TypeDef = TypeDef::new("dictionary-itemiterator", DictIterator::define);

pub struct DictIterator {
    dict: Field<Option<Ref<Dict>>>,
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
            iterator.cursor.length_hint(iterator.dict.get().map(|dict| dict.len()))
        });
    }

    pub fn over(dict: &Dict, part: Part) -> Value {
        Value::new(Self { dict: Some(dict.to_ref()).into(), cursor: Cursor::new(dict.len()), part })
    }

    fn advance(&self) -> Result<Option<Value>> {
        let Some(dict) = self.dict.get() else { return Ok(None) };
        let entry = self.cursor.advance(&dict.table, "dictionary")?;
        if entry.is_none() {
            self.dict.set(None);
        }
        Ok(entry.map(|entry| self.part.of(entry)))
    }
}

static SET_ITERATOR: TypeDef = TypeDef::new("setiterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &SetIterator| {
        iterator.cursor.length_hint(iterator.set.get().map(|set| set.len()))
    });
});

pub struct SetIterator {
    set: Field<Option<Ref<Set>>>,
    cursor: Cursor,
}

payload!(SetIterator: SET_ITERATOR, traces(set), iterator);

impl SetIterator {
    pub fn over(set: Ref<Set>) -> Value {
        Value::new(Self { cursor: Cursor::new(set.len()), set: Some(set).into() })
    }

    fn advance(&self) -> Result<Option<Value>> {
        let Some(set) = self.set.get() else { return Ok(None) };
        let entry = self.cursor.advance(&set.table, "Set")?;
        if entry.is_none() {
            self.set.set(None);
        }
        Ok(entry.map(|entry| entry.key))
    }
}
