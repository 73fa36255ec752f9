//! The module `gc`.

mod census;

use vm::garbage::Collector;
use vm::memory::collector;
use vm::prelude::*;

use self::census::*;

const DEBUG_FLAGS: [(&str, i32); 7] = [
    ("DEBUG_STATS", DEBUG_STATS),
    ("DEBUG_COLLECTABLE", DEBUG_COLLECTABLE),
    ("DEBUG_UNCOLLECTABLE", DEBUG_UNCOLLECTABLE),
    ("DEBUG_INSTANCES", DEBUG_INSTANCES),
    ("DEBUG_OBJECTS", DEBUG_OBJECTS),
    ("DEBUG_SAVEALL", DEBUG_SAVEALL),
    ("DEBUG_LEAK", DEBUG_COLLECTABLE | DEBUG_UNCOLLECTABLE | DEBUG_INSTANCES | DEBUG_OBJECTS | DEBUG_SAVEALL),
];

/// How many tuples and dicts deep [`is_tracked`] looks.
const DEEPEST: usize = 3;

pub fn define(members: &mut Members) {
    _ = state::<Collector>().observer.set(state::<Census>());
    DEBUG_FLAGS.into_iter().for_each(|(name, flag)| members.constant(name, flag));
    members.constant("garbage", state::<Collector>().garbage.clone());
    for (name, is_enabled) in [("enable", true), ("disable", false)] {
        members.function(name, move || {
            state::<Census>().is_enabled.set(is_enabled);
            state::<Census>().apply();
        });
    }
    members.function("isenabled", || state::<Census>().is_enabled.get());
    members.function("collect", collect).keywords(&["generation"]);
    members.function("get_count", || state::<Census>().counts());
    members.function("get_debug", || state::<Census>().debug.get());
    members.function("set_debug", |flags: i32| state::<Census>().debug.set(flags));
    members.function("get_threshold", || <(i32, i32, i32)>::from(state::<Census>().thresholds.get()));
    members.function("set_threshold", |young: i32, middle: Option<i32>, old: Option<i32>| {
        state::<Census>().thresholds.update(|now| [young, middle.unwrap_or(now[1]), old.unwrap_or(now[2])]);
        state::<Census>().apply();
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
    match generation.map_or(Ok(OLDEST), usize::try_from) {
        Ok(generation @ ..=OLDEST) => state::<Census>().collect(generation),
        _ => Err(value_error!("invalid generation")),
    }
}

/// The collector passes over numbers and `None`, which are no objects to it.
fn referents(object: &Value) -> Vec<Value> {
    if let Some(list) = object.exact::<List>() {
        list.to_vec()
    } else if let Some(items) = object.exact::<Tuple>() {
        items.to_vec()
    } else if let Some(dict) = object.exact::<Dict>() {
        dict.items().flat_map(<[Value; 2]>::from).collect()
    } else {
        collector::referents(object)
    }
}

fn containers() -> Result<Vec<Value>> {
    let all = collector::containers();
    budget::charge(all.len()).map(|()| all)
}

/// Whether a tuple or a dict that holds it is tracked for that reason.
fn may_lead_on(item: &Value, depth: usize) -> bool {
    item.tag() == Tag::Dict || is_tracked(item, depth)
}

/// Whether it could be part of a cycle. Like CPython, this sees through tuples and dicts of plain values.
fn is_tracked(value: &Value, depth: usize) -> bool {
    match value.tag() {
        Tag::Tuple | Tag::Dict if depth < DEEPEST => {
            let items = collector::referents(value);
            budget::charge_later(items.len());
            items.iter().any(|item| may_lead_on(item, depth + 1))
        }
        _ if value.holds::<Code>() => false,
        Tag::Type => value.exact::<Type>().is_some_and(|class| !class.is_builtin()),
        _ => collector::is_container(value) && !value.class().is_exactly(&vm::object::class::OBJECT),
    }
}
