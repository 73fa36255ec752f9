//! The module `gc`. The collector has one generation and goes by bytes, so thresholds and flags are only remembered.

use std::cell::Cell;

use vm::garbage::{self, Collector};
use vm::memory::collector;
use vm::prelude::*;

struct Settings {
    thresholds: Cell<[i32; 3]>,
    debug: Cell<i32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { thresholds: Cell::new([700, 10, 10]), debug: Cell::new(0) }
    }
}

const DEBUG_FLAGS: [(&str, i32); 7] = [
    ("DEBUG_STATS", 1),
    ("DEBUG_COLLECTABLE", 2),
    ("DEBUG_UNCOLLECTABLE", 4),
    ("DEBUG_INSTANCES", 8),
    ("DEBUG_OBJECTS", 16),
    ("DEBUG_SAVEALL", 32),
    ("DEBUG_LEAK", 62),
];

pub fn define(members: &mut Members) {
    DEBUG_FLAGS.into_iter().for_each(|(name, flag)| members.constant(name, flag));
    members.constant("garbage", state::<Collector>().garbage.clone());
    members.function("enable", || state::<Collector>().enabled.set(true));
    members.function("disable", || state::<Collector>().enabled.set(false));
    members.function("isenabled", || state::<Collector>().enabled.get());
    members.function("collect", collect).keywords(&["generation"]);
    members.function("get_count", || (0, 0, 0));
    members.function("get_debug", || state::<Settings>().debug.get());
    members.function("set_debug", |flags: i32| state::<Settings>().debug.set(flags));
    members.function("get_threshold", || <(i32, i32, i32)>::from(state::<Settings>().thresholds.get()));
    members.function("set_threshold", |young: i32, middle: Option<i32>, old: Option<i32>| {
        state::<Settings>().thresholds.update(|now| [young, middle.unwrap_or(now[1]), old.unwrap_or(now[2])]);
    });
    members.function("is_tracked", |value: &Value| is_tracked(value, 0));
    members.function("get_objects", containers);
    members.function("get_referents", |objects: &[Value]| {
        let mut found = Vec::new();
        for object in objects {
            let referents = referents(object);
            budget::reserve::<Value>(referents.len())?;
            found.extend(referents);
        }
        Ok::<_, Error>(found)
    });
    members.function("get_referrers", |objects: &[Value]| {
        let mut found = Vec::new();
        for container in containers()? {
            let referents = collector::referents(&container);
            budget::charge(referents.len().saturating_mul(objects.len()))?;
            if referents.iter().any(|referent| objects.iter().any(|object| object.is(referent))) {
                found.push(container);
            }
        }
        Ok::<_, Error>(found)
    });
}

fn collect(generation: Option<i32>) -> Result<usize> {
    if generation.is_some_and(|generation| !(0..3).contains(&generation)) {
        return Err(value_error!("invalid generation"));
    }
    budget::charge_bytes(vm::memory::allocator::bytes_in_use())?;
    Ok(garbage::collect())
}

/// The collector passes over numbers and `None`, which are no objects to it.
fn referents(object: &Value) -> Vec<Value> {
    let in_dict = |dict: &Dict| dict.items().flat_map(<[Value; 2]>::from).collect();
    (object.exact::<List>().map(List::to_vec))
        .or_else(|| object.exact::<Tuple>().map(|items| items.to_vec()))
        .or_else(|| object.exact().map(in_dict))
        .unwrap_or_else(|| collector::referents(object))
}

fn containers() -> Result<Vec<Value>> {
    let all = collector::containers();
    budget::charge(all.len()).map(|()| all)
}

/// Whether it could be part of a cycle. Like CPython, this sees through tuples and dicts of plain values.
fn is_tracked(value: &Value, depth: usize) -> bool {
    const DEEPEST: usize = 3;
    let may_lead_on = |item: &Value| item.tag() == Tag::Dict || is_tracked(item, depth + 1);
    match value.tag() {
        Tag::Tuple | Tag::Dict if depth < DEEPEST => {
            let items = collector::referents(value);
            budget::charge(items.len()).is_err() || items.iter().any(may_lead_on)
        }
        Tag::Type => value.exact::<Type>().is_some_and(|class| !class.is_builtin()),
        _ => collector::is_container(value) && !value.class().is_exactly(&vm::object::class::OBJECT),
    }
}
