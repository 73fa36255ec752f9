//! The methods of `set` and `frozenset`.

use super::iterators::SetIterator;
use super::{Set, compare_as_sets};
use crate::object::sequence::join_reprs;
use crate::prelude::*;
use crate::protocol::guard_repr;

type Combine = fn(&Set, &Value) -> Result<Ref<Set>>;
type Change = fn(&Set, &Value) -> Result<()>;

/// Each operator, what it gives, and what its augmented assignment does.
const OPERATORS: [(BinaryOp, Combine, Change); 4] = [
    (BinaryOp::Or, Set::union, Set::update),
    (BinaryOp::And, Set::intersection, Set::retain_common),
    (BinaryOp::Subtract, Set::difference, Set::subtract),
    (BinaryOp::Xor, Set::symmetric_difference, Set::toggle),
];

/// An operator between two plain sets, if they have it.
#[inline]
pub fn operate(left: &Set, op: BinaryOp, right: &Value) -> Option<Result<Value>> {
    let (_, combine, _) = OPERATORS.into_iter().find(|(known, ..)| *known == op)?;
    Some(combine(left, right).map(|set| {
        if left.is_frozen() {
            set.freeze();
        }
        set.into()
    }))
}

pub fn compare(left: &Set, comparison: Comparison, right: &Set) -> Result<Value> {
    compare_as_sets([left, right], [left.len(), right.len()], comparison, Set::is_inside)
}

pub fn define_set(members: &mut Members) {
    members.constructor(|_: &[Value]| Set::new());
    let initialize = |set: &Set, items: Option<&Value>| {
        set.table.clear();
        items.map_or(Ok(()), |items| set.update(items))
    };
    members.method("__init__", initialize).unpacked();
    define_shared(members);
    members.unhashable();
    members.method("copy", |set: This<Set>| set.copy().map(|copy| like(&set, copy)));
    members.method("add", Set::add);
    members.method("discard", |set: &Set, key: &Value| set.discard(key).map(drop));
    members
        .method("remove", |set: &Set, key: &Value| set.discard(key)?.then_some(()).ok_or_else(|| KEY_ERROR.error(key)));
    members.method("pop", |set: &Set| {
        set.table.pop().map(|entry| entry.key).ok_or_else(|| KEY_ERROR.error("pop from an empty set"))
    });
    members.method("clear", |set: &Set| set.table.clear());
    members.method("update", |set: &Set, others: &[Value]| others.iter().try_for_each(|other| set.update(other)));
    members.method("intersection_update", |set: &Set, others: &[Value]| {
        intersection(set, others).map(|common| set.table.swap(&common.table))
    });
    members.method("difference_update", |set: &Set, others: &[Value]| {
        others.iter().try_for_each(|other| set.subtract(other))
    });
    members.method("symmetric_difference_update", Set::toggle);
    for (op, _, change) in OPERATORS {
        members.method(op.methods()[2], move |set: This<Set>, other: &Value| match other.holds::<Set>() {
            true => change(&set, other).map(|()| set.value.clone()),
            false => Ok(Value::NOT_IMPLEMENTED),
        });
    }
}

pub fn define_frozenset(members: &mut Members) {
    members.constructor(new_frozenset).unpacked();
    define_shared(members);
    members.method("__hash__", Set::hash);
    members.method("copy", |set: This<Set>| match set.value.exact::<Set>() {
        Some(_) => Ok(set.value.clone()),
        None => set.copy().map(|copy| like(&set, copy)),
    });
}

fn define_shared(members: &mut Members) {
    members.method("__len__", Set::len);
    members.method("__contains__", Set::contains);
    members.method("__iter__", SetIterator::over);
    members.method("__repr__", repr);
    members.method("__reduce__", reduce);
    members.method("__cmp__", |_: &Set, _: &Set| Err::<(), _>(type_error!("cannot compare sets using cmp()")));
    members.comparisons(|left, comparison, right| match (left.get::<Set>(), right.get::<Set>()) {
        (Some(left), Some(right)) => compare(left, comparison, right),
        _ => Ok(Value::NOT_IMPLEMENTED),
    });
    members.method("issubset", |set: &Set, other: &Value| set.is_inside(&*as_set(other)?));
    members.method("issuperset", |set: &Set, other: &Value| as_set(other)?.is_inside(set));
    members.method("isdisjoint", Set::is_disjoint);
    for (name, combine) in
        [("union", union as fn(&Set, &[Value]) -> _), ("intersection", intersection), ("difference", difference)]
    {
        members
            .method(name, move |set: This<Set>, others: &[Value]| combine(&set, others).map(|made| like(&set, made)));
    }
    members.method("symmetric_difference", |set: This<Set>, other: &Value| {
        set.symmetric_difference(other).map(|made| like(&set, made))
    });
    for (op, combine, _) in OPERATORS {
        let apply = move |left: &Value, right: &Value| match left.get::<Set>() {
            Some(payload) if right.holds::<Set>() => Ok(like(&This { value: left, payload }, combine(payload, right)?)),
            _ => Ok::<_, Error>(Value::NOT_IMPLEMENTED),
        };
        members.method(op.methods()[0], apply);
        members.method(op.methods()[1], move |right: &Value, left: &Value| apply(left, right));
    }
}

/// Gives a new set the class of `model`.
fn like(model: &This<Set>, set: Ref<Set>) -> Value {
    if model.is_frozen() {
        set.freeze();
    }
    model.value.class().wrap(set.into())
}

fn as_set(items: &Value) -> Result<Ref<Set>> {
    items.get_ref().map_or_else(|| Set::of(items), Ok)
}

struct EmptyFrozenset(Ref<Set>);

impl Default for EmptyFrozenset {
    fn default() -> Self {
        Self(Set::new())
    }
}

fn new_frozenset(items: Option<&Value>) -> Result<Ref<Set>> {
    if let Some(frozen) = items.and_then(Value::exact_ref::<Set>).filter(|set| set.is_frozen()) {
        return Ok(frozen);
    }
    let set = items.map(Set::of).transpose()?.filter(|set| set.len() > 0);
    let set = set.unwrap_or_else(|| state::<EmptyFrozenset>().0.clone());
    set.freeze();
    Ok(set)
}

fn union(set: &Set, others: &[Value]) -> Result<Ref<Set>> {
    let union = set.copy()?;
    let is_another = |other: &&Value| other.get::<Set>().is_none_or(|other| !std::ptr::eq(set, other));
    others.iter().filter(is_another).try_for_each(|other| union.update(other))?;
    Ok(union)
}

fn intersection(set: &Set, others: &[Value]) -> Result<Ref<Set>> {
    let [first, rest @ ..] = others else { return set.copy() };
    rest.iter().try_fold(set.intersection(first)?, |common, other| common.intersection(other))
}

fn difference(set: &Set, others: &[Value]) -> Result<Ref<Set>> {
    let [first, rest @ ..] = others else { return set.copy() };
    let difference = set.difference(first)?;
    rest.iter().try_for_each(|other| difference.subtract(other))?;
    Ok(difference)
}

fn repr(set: This<Set>) -> Result<Value> {
    let name = set.value.type_name();
    let text = guard_repr(set.value, || join_reprs(&format!("{name}(["), &mut set.value.to_vec()?.into_iter(), "])"))?;
    Ok(text.unwrap_or_else(|| format!("{name}(...)").into()))
}

fn reduce(set: This<Set>) -> Result<Value> {
    let attributes = set.value.optional_attribute(name!("__dict__"))?;
    Ok((set.value.class(), (set.members()?,), attributes).into())
}
