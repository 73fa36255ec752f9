//! The bytes that an object would take in a 64-bit CPython, which is what `sys.getsizeof` and `__basicsize__` report.

use crate::object::mapping::Set;
use crate::prelude::*;

const POINTER: i64 = 8;
/// What precedes each object that the collector knows.
const COLLECTOR_HEADER: i64 = 32;

static BUILTIN_TYPES: &str = include_str!("sizes.txt");

/// How CPython lays out the objects of a type. An offset of 0 stands for no such field.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub basic_size: i64,
    pub item_size: i64,
    pub dict_offset: i64,
    pub weak_offset: i64,
    pub is_collected: bool,
}

impl Footprint {
    pub fn of(class: &Type) -> Self {
        let (mut ancestor, mut derived) = (class.to_ref(), Vec::new());
        let listed = loop {
            match (Self::listed(&ancestor), ancestor.base.get()) {
                (None, Some(base)) => derived.push(std::mem::replace(&mut ancestor, base)),
                (listed, _) => break listed.unwrap_or_default(),
            }
        };
        derived.iter().rev().fold(listed, |base, class| base.extended_by(class))
    }

    fn listed(class: &Type) -> Option<Self> {
        let name = class.definition?.name;
        let row = BUILTIN_TYPES.lines().find_map(|row| row.strip_prefix(name)?.strip_prefix(' '))?;
        let numbers: Vec<i64> = row.split(' ').filter_map(|number| number.parse().ok()).collect();
        let [basic_size, item_size, dict_offset, weak_offset, is_collected] = numbers.try_into().ok()?;
        Some(Self { basic_size, item_size, dict_offset, weak_offset, is_collected: is_collected != 0 })
    }

    /// That of a class whose base has this one.
    fn extended_by(self, class: &Type) -> Self {
        let mut own = self;
        own.basic_size += POINTER * class.slot_names.get().map_or(0, |names| names.len() as i64);
        if class.layout.has_dict && self.dict_offset == 0 {
            // After a variable number of items, the offset counts from the end.
            own.dict_offset = if self.item_size == 0 { own.basic_size } else { -POINTER };
            own.basic_size += POINTER;
        }
        if class.layout.is_weak && self.weak_offset == 0 && self.item_size == 0 {
            own.weak_offset = own.basic_size;
            own.basic_size += POINTER;
        }
        own.is_collected |= own.basic_size > self.basic_size;
        own
    }
}

/// What `__sizeof__` gives for an object that keeps `extra` bytes beside its fixed part.
pub fn size_with(object: &Value, extra: usize) -> i64 {
    Footprint::of(object.class()).basic_size + extra as i64
}

/// `object.__sizeof__`.
pub(super) fn size(object: &Value) -> i64 {
    const SLOTS_INSIDE: usize = 8;
    let table = |slots: usize, each: usize| if slots > SLOTS_INSIDE { slots * each } else { 0 };
    let extra = match object {
        _ if let Some(items) = object.get::<Tuple>() => 8 * items.len(),
        _ if let Some(list) = object.get::<List>() => 8 * list.places_in_cpython(),
        _ if let Some(dict) = object.get::<Dict>() => table(dict.table.slot_count(), 24),
        _ if let Some(set) = object.get::<Set>() => table(set.table.slot_count(), 16),
        _ if let Some(class) = object.exact::<Type>() => 40 * class.slot_names.get().map_or(0, |names| names.len()),
        _ => 0,
    };
    size_with(object, extra)
}

/// What `sys.getsizeof` adds to `__sizeof__`.
pub fn overhead(object: &Value) -> i64 {
    let is_static = object.exact::<Type>().is_some_and(Type::is_builtin);
    if Footprint::of(object.class()).is_collected && !is_static { COLLECTOR_HEADER } else { 0 }
}
