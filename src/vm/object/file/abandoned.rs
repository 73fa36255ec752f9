//! Streams of the module `io` that die in a cycle. Unlike objects with a `__del__` of their own, they are closed and freed.

use hashbrown::HashSet;

use crate::memory::collector::referents;
use crate::prelude::*;

fn finalizer(object: &Value) -> Option<Value> {
    object.exact::<Instance>()?.own_class().lookup(name!("__del__"))
}

/// Whether its finalizer is the native one that closes it.
pub fn is_stream(object: &Value) -> bool {
    finalizer(object).is_some_and(|finalizer| finalizer.holds::<Native>())
}

/// Closes each stream before those that it holds, since closing may still write to them.
pub fn close(mut streams: Vec<Value>) {
    while !streams.is_empty() && budget::charge(streams.len()).is_ok() {
        let mut held = HashSet::new();
        for stream in &streams {
            // A stream holds another in an attribute, or through its payload or its dict.
            let near = referents(stream).into_iter().flat_map(|part| referents(&part).into_iter().chain([part]));
            held.extend(near.filter(|other| is_stream(other) && !other.is(stream)).map(|other| other.id()));
        }
        let (inner, outer): (Vec<_>, Vec<_>) = streams.into_iter().partition(|stream| held.contains(&stream.id()));
        let (now, later) = if outer.is_empty() { (inner, outer) } else { (outer, inner) };
        for stream in &now {
            if let Some(finalizer) = finalizer(stream) {
                _ = finalizer.call(std::slice::from_ref(stream));
            }
        }
        streams = later;
    }
}
