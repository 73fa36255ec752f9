//! The methods of `tuple`.

use crate::prelude::*;
use crate::protocol::hash;

pub fn define(members: &mut Members) {
    let new = |items: Option<&Value>| items.map_or_else(|| Ok(Tuple::empty()), Value::to_tuple);
    members.constructor(new).keywords(&["sequence"]);
    super::shared::define(members);
    members.method("__hash__", |tuple: &Tuple| hash::of_tuple(tuple));
    members.method("__iter__", |tuple: This<Tuple>| super::PositionIterator::over_stored(tuple.value));
    members.method("__getnewargs__", |tuple: Ref<Tuple>| (tuple,));
}
