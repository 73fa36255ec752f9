//! `set` and `frozenset`, and their algebra.
//!
//! Which operand is walked, and when a table is resized, decides the order of the result. Both are as in CPython.

use std::cell::Cell;

use super::entry::Stored;
use super::table::Keep;
use super::{Table, all, set_methods};
use crate::prelude::*;
use crate::protocol::Sink;

pub static SET: TypeDef = TypeDef::new("set", set_methods::define_set).subclassable().weak();
pub static FROZENSET: TypeDef = TypeDef::new("frozenset", set_methods::define_frozenset).subclassable().weak();

#[derive(Default)]
pub struct Set {
    pub table: Table<()>,
    is_frozen: Cell<bool>,
    /// Of a frozen set, once it is known.
    hash: Cell<Option<i64>>,
}

payload!(Set: SET, traces(table), {
    #[inline]
    fn class(&self) -> &Type {
        if self.is_frozen() { FROZENSET.get() } else { SET.get() }
    }
});

impl Set {
    pub fn new() -> Ref<Self> {
        Ref::new(Self::default())
    }

    /// `set(items)`.
    pub fn of(items: &Value) -> Result<Ref<Self>> {
        let set = Self::new();
        set.update(items)?;
        Ok(set)
    }

    /// Turns a set that no program has seen into a `frozenset`.
    pub fn freeze(&self) {
        self.is_frozen.set(true);
    }

    pub fn is_frozen(&self) -> bool {
        self.is_frozen.get()
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The members in Python's order.
    pub fn members(&self) -> Result<Vec<Value>> {
        self.table.keys()
    }

    #[inline]
    pub fn add(&self, key: Value) -> Result<()> {
        self.insert(key.hash()?, &key)
    }

    #[inline(always)]
    fn insert(&self, hash: i64, key: &Value) -> Result<()> {
        self.table.insert(hash, key, ()).map(drop)
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> Result<bool> {
        self.table.contains(hash_for_search(key)?, key)
    }

    /// Says whether the key was there.
    pub fn discard(&self, key: &Value) -> Result<bool> {
        self.table.discard(hash_for_search(key)?, key)
    }

    pub(super) fn copy(&self) -> Result<Ref<Self>> {
        let copy = Self::new();
        copy.table.add_all(&self.table)?;
        Ok(copy)
    }

    /// The hash of a frozen set with these members.
    pub(super) fn hash(&self) -> Result<i64> {
        if let Some(hash) = self.hash.get() {
            return Ok(hash);
        }
        budget::charge(self.len())?;
        let spread = |hash: i64| (hash ^ (hash << 16) ^ 89_869_747).wrapping_mul(3_644_798_167);
        let start = 1_927_868_237_i64.wrapping_mul(self.len() as i64 + 1);
        let mixed = self.table.entries().fold(start, |mixed, entry| mixed ^ spread(entry.hash));
        let hash = match mixed.wrapping_mul(69_069).wrapping_add(907_133_923) {
            -1 => 590_923_713,
            hash => hash,
        };
        self.hash.set(self.is_frozen().then_some(hash));
        Ok(hash)
    }

    fn is(&self, other: &Value) -> bool {
        other.get::<Self>().is_some_and(|other| std::ptr::eq(self, other))
    }

    pub fn update(&self, items: &Value) -> Result<()> {
        if let Some(other) = items.get::<Self>() {
            return self.table.add_all(&other.table);
        } else if let Some(dict) = items.exact::<Dict>() {
            self.table.prepare_for(dict.len())?;
            return dict.table.try_for_each(|hash, key, _| self.insert(hash, key));
        }
        let mut items = items.walk()?;
        while let Some(item) = items.next_past(Sink::Set(self)) {
            self.add(item?)?;
        }
        Ok(())
    }

    /// An empty set with room for its members and, if `items` is a set, for those too.
    fn with_room_for_both(&self, items: &Value) -> Result<Ref<Self>> {
        let set = Self::new();
        if let Some(other) = items.get::<Self>() {
            set.table.reserve(self.len() + other.len())?;
        }
        Ok(set)
    }

    pub(super) fn union(&self, items: &Value) -> Result<Ref<Self>> {
        if self.is(items) {
            return self.copy();
        }
        let union = self.with_room_for_both(items)?;
        union.table.add_all(&self.table)?;
        union.update(items)?;
        Ok(union)
    }

    fn select<V: Stored>(&self, keep: Keep, other: &Table<V>) -> Result<Ref<Self>> {
        let selected = Self::new();
        selected.table.select(&self.table, keep, other)?;
        Ok(selected)
    }

    pub(super) fn intersection(&self, items: &Value) -> Result<Ref<Self>> {
        match items.get::<Self>() {
            Some(_) if self.is(items) => return self.copy(),
            Some(other) if other.len() > self.len() => return self.select(Keep::Shared, &other.table),
            Some(other) => return other.select(Keep::Shared, &self.table),
            None => {}
        }
        let common = Self::new();
        for item in items.walk()? {
            let item = item?;
            let hash = item.hash()?;
            if self.table.contains(hash, &item)? {
                common.insert(hash, &item)?;
            }
        }
        Ok(common)
    }

    pub(super) fn retain_common(&self, items: &Value) -> Result<()> {
        self.table.swap(&self.intersection(items)?.table);
        Ok(())
    }

    pub(super) fn difference(&self, items: &Value) -> Result<Ref<Self>> {
        if let Some(other) = items.get::<Self>() {
            return self.select(Keep::Unshared, &other.table);
        } else if let Some(dict) = items.exact::<Dict>() {
            return self.select(Keep::Unshared, &dict.table);
        }
        let rest = self.copy()?;
        rest.subtract(items)?;
        Ok(rest)
    }

    pub(super) fn subtract(&self, items: &Value) -> Result<()> {
        if self.is(items) {
            self.table.clear();
        } else if let Some(other) = items.get::<Self>() {
            self.table.remove_all(&other.table)?;
        } else {
            for item in items.walk()? {
                let item = item?;
                self.table.discard(item.hash()?, &item)?;
            }
        }
        let vacated = self.table.filled_slots() - self.len();
        if vacated * 5 >= self.table.slot_count() - 1 {
            self.table.grow();
        }
        Ok(())
    }

    pub(super) fn symmetric_difference(&self, items: &Value) -> Result<Ref<Self>> {
        let difference = self.with_room_for_both(items)?;
        difference.update(items)?;
        difference.table.toggle_all(&self.table)?;
        Ok(difference)
    }

    /// Removes the items that it has, and adds the others.
    pub(super) fn toggle(&self, items: &Value) -> Result<()> {
        match (items.get::<Self>(), items.exact::<Dict>()) {
            _ if self.is(items) => self.table.clear(),
            (Some(other), _) => self.table.toggle_all(&other.table)?,
            (_, Some(dict)) => self.table.toggle_all(&dict.table)?,
            _ => self.table.toggle_all(&Self::of(items)?.table)?,
        }
        Ok(())
    }

    pub(super) fn is_inside(&self, other: &Self) -> Result<bool> {
        self.table.is_subset(&other.table)
    }

    pub(super) fn is_disjoint(&self, items: &Value) -> Result<bool> {
        let Some(other) = items.exact::<Self>() else {
            return all(items.walk()?, |item| item.and_then(|item| Ok(!self.table.contains(item.hash()?, &item)?)));
        };
        let (smaller, larger) = if other.len() > self.len() { (self, other) } else { (other, self) };
        all(smaller.table.hashed_keys(), |(hash, key)| Ok(!larger.table.contains(hash, &key)?))
    }
}

/// A set cannot be a member, but it finds the frozen set that equals it.
#[inline(always)]
fn hash_for_search(key: &Value) -> Result<i64> {
    match key.hash() {
        Ok(hash) => Ok(hash),
        Err(error) => key.get::<Set>().filter(|_| error.is(&TYPE_ERROR)).ok_or(error)?.hash(),
    }
}
