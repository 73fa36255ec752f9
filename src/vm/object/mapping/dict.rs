//! A dict as Rust code uses it.
#![allow(unsafe_code, reason = "a dict exists only on the heap")]

use super::Table;
use crate::prelude::*;

pub static DICT: TypeDef = TypeDef::new("dict", super::dict_methods::define).subclassable();

#[expect(clippy::manual_non_exhaustive, reason = "no other module may make one outside the heap")]
pub struct Dict {
    pub table: Table<Value>,
    _on_heap: (),
}

contents!(for Dict, unsafe(Tag::Dict), traces(table));
payload!(impl Dict: DICT);

// SAFETY: `new` is the only place that makes one.
unsafe impl HeapOnly for Dict {}

impl Dict {
    #[inline]
    pub fn new() -> Ref<Self> {
        Ref::new(Self { table: Table::default(), _on_heap: () })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Result<Option<Value>> {
        Ok(self.table.position(key.hash()?, key)?.map(|position| self.table.value_at(position)))
    }

    /// Like [`get`](Self::get), if that takes next to no work.
    #[inline(always)]
    pub fn get_if_fast(&self, key: &Value) -> Option<Option<Value>> {
        Some(self.table.position_if_fast(key)?.map(|position| self.table.value_at(position)))
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> Result<bool> {
        self.table.contains(key.hash()?, key)
    }

    #[inline]
    pub fn set(&self, key: Value, value: Value) -> Result<()> {
        self.table.insert(key.hash()?, &key, value).map(drop)
    }

    pub fn remove(&self, key: &Value) -> Result<Option<Value>> {
        Ok(self.table.remove(key.hash()?, key)?.map(|entry| entry.value))
    }

    /// `del dict[key]`.
    #[inline]
    pub fn delete(&self, key: &Value) -> Result<()> {
        if self.table.discard(key.hash()?, key)? { Ok(()) } else { Err(KEY_ERROR.error(key)) }
    }

    #[inline]
    pub fn get_name(&self, name: &Str) -> Option<Value> {
        let position = self.table.name_if_fast(name).unwrap_or_else(|| self.table.position_of_name(name));
        position.map(|position| self.table.value_at(position))
    }

    pub fn set_name(&self, name: &Str, value: Value) {
        self.table.insert_name(name, value);
    }

    #[inline]
    pub fn remove_name(&self, name: &Str) -> Option<Value> {
        self.table.remove_name(name).map(|entry| entry.value)
    }

    /// The keys and values in Python's order. The dict may change meanwhile.
    pub fn items(&self) -> impl Iterator<Item = (Value, Value)> {
        self.table.entries().map(|entry| (entry.key, entry.value))
    }

    /// Adds all of `other`, growing once beforehand as CPython does.
    pub fn merge(&self, other: &Dict) -> Result<()> {
        self.table.merge(&other.table)
    }

    /// Like [`merge`](Self::merge) with the dict that CPython would have passed these in.
    pub fn merge_keywords(&self, keywords: &[[Value; 2]]) -> Result<()> {
        if !keywords.is_empty() {
            self.table.prepare_for(keywords.len())?;
        }
        keywords
            .iter()
            .try_for_each(|[key, value]| self.table.insert_presized(key.hash()?, key, value.clone()).map(drop))
    }

    pub fn copy(&self) -> Result<Ref<Dict>> {
        let copy = Dict::new();
        copy.merge(self)?;
        Ok(copy)
    }
}
