//! The methods of `dict`.

use std::cmp::Ordering;

use super::Part;
use super::iterators::DictIterator;
use super::views::View;
use super::{Entry, Set, all};
use crate::object::sequence::push_repr;
use crate::prelude::*;
use crate::protocol::guard_repr;

pub fn define(members: &mut Members) {
    members.constructor(|_: Args| Dict::new());
    members.method("__init__", |dict: &Dict, args: Args| update(dict, args, "dict"));
    members.class_method("fromkeys", from_keys).unpacked();
    members.unhashable();
    members.comparisons(compare);
    members.method("__cmp__", |left: &Dict, right: &Dict| order(left, right).map(|sign| sign as i64));
    members.method("__repr__", repr);
    members.method("__len__", Dict::len);
    members.method("__getitem__", item);
    members.method("__setitem__", Dict::set);
    members.method("__delitem__", Dict::delete);
    members.method("__contains__", Dict::contains);
    members.method("has_key", Dict::contains);
    members.method("__iter__", |dict: This<Dict>| DictIterator::over(dict, Part::Keys));
    members.method("get", get).unpacked();
    members.method("setdefault", set_default).unpacked();
    members.method("pop", pop).unpacked();
    members.method("popitem", |dict: &Dict| {
        let entry = dict.table.pop().ok_or_else(|| KEY_ERROR.error("popitem(): dictionary is empty"));
        entry.map(|entry| (entry.key, entry.value))
    });
    members.method("update", |dict: &Dict, args: Args| update(dict, args, "update"));
    members.method("clear", |dict: &Dict| dict.table.clear());
    members.method("copy", Dict::copy);
    for (part, [list, iterator, view]) in [
        (Part::Keys, ["keys", "iterkeys", "viewkeys"]),
        (Part::Values, ["values", "itervalues", "viewvalues"]),
        (Part::Items, ["items", "iteritems", "viewitems"]),
    ] {
        members.method(list, move |dict: &Dict| dict.table.to_list(part));
        members.method(iterator, move |dict: This<Dict>| DictIterator::over(dict, part));
        members.method(view, move |dict: This<Dict>| {
            Value::new(View { owner: dict.value.clone(), dict: dict.to_ref(), part })
        });
    }
}

fn item(dict: This<Dict>, key: &Value) -> Result<Value> {
    dict.get(key)?.map_or_else(|| dict.value.missing_item(key), Ok)
}

fn get(dict: &Dict, key: &Value, default: Option<&Value>) -> Result<Value> {
    Ok(dict.get(key)?.unwrap_or_else(|| default.into()))
}

fn set_default(dict: &Dict, key: &Value, default: Option<&Value>) -> Result<Value> {
    dict.table.get_or_insert(key.hash()?, key, default.into())
}

fn pop(dict: &Dict, key: &Value, default: Option<&Value>) -> Result<Value> {
    // An empty dict does not even hash the key.
    let removed = if dict.len() == 0 { None } else { dict.remove(key)? };
    removed.or_else(|| default.cloned()).ok_or_else(|| KEY_ERROR.error(key))
}

/// What `dict.update` and `dict.__init__` do. `caller` is the name for messages.
pub fn update(dict: &Dict, args: Args, caller: &str) -> Result<()> {
    match args.positional {
        [] => {}
        [source] => update_from(dict, source)?,
        more => return Err(type_error!("{caller} expected at most 1 arguments, got {}", more.len())),
    }
    dict.merge_keywords(args.keywords)
}

fn update_from(dict: &Dict, source: &Value) -> Result<()> {
    if let Some(other) = source.get::<Dict>() {
        return dict.merge(other);
    }
    let is_plain = source.builtin_len().is_some() || source.is_builtin_iterator();
    if !is_plain && source.optional_attribute(name!("keys"))?.is_some() {
        return source.call_method(name!("keys"), &[])?.iter()?.try_for_each(|key| {
            let key = key?;
            let value = source.item(&key)?;
            dict.set(key, value)
        });
    }
    for (number, pair) in source.walk()?.enumerate() {
        let wrong = || type_error!("cannot convert dictionary update sequence element #{number} to a sequence");
        let pair = match pair?.into_exact::<Tuple>() {
            Ok(pair) => pair,
            Err(other) => other.to_tuple().catch(&TYPE_ERROR)?.ok_or_else(wrong)?,
        };
        let [key, value] = &pair[..] else {
            let len = pair.len();
            return Err(value_error!("dictionary update sequence element #{number} has length {len}; 2 is required"));
        };
        dict.set(key.clone(), value.clone())?;
    }
    Ok(())
}

fn from_keys(class: &Value, keys: &Value, value: Option<&Value>) -> Result<Value> {
    let (made, value) = (class.call(&[])?, Value::from(value));
    let empty = made.exact::<Dict>().filter(|dict| dict.len() == 0);
    let fill = |dict: &Dict, len: usize, hashed: &mut dyn Iterator<Item = (i64, Value)>| {
        budget::reserve::<Entry<Value>>(len)?;
        dict.table.resize(len / 2 * 3);
        for (hash, key) in hashed {
            dict.table.insert_presized(hash, &key, value.clone())?;
        }
        Ok(())
    };
    match (empty, keys.exact::<Dict>(), keys.exact::<Set>()) {
        (Some(dict), Some(keys), _) => fill(dict, keys.len(), &mut keys.table.hashed_keys()),
        (Some(dict), _, Some(keys)) => fill(dict, keys.len(), &mut keys.table.hashed_keys()),
        (Some(dict), ..) => keys.walk()?.try_for_each(|key| dict.set(key?, value.clone())),
        _ => keys.iter()?.try_for_each(|key| made.set_item(&key?, value.clone())),
    }?;
    Ok(made)
}

pub fn repr(dict: This<Dict>) -> Result<Value> {
    let show = || {
        let mut text = vec![b'{'];
        for (position, (key, value)) in dict.items().enumerate() {
            if position > 0 {
                text.extend_from_slice(b", ");
            }
            push_repr(&mut text, &key)?;
            text.extend_from_slice(b": ");
            push_repr(&mut text, &value)?;
        }
        text.push(b'}');
        Ok(text.into())
    };
    Ok(guard_repr(dict.value, show)?.unwrap_or_else(|| "{...}".into()))
}

/// Whether `dict` has this key, with an equal value.
fn has_entry(dict: &Dict, entry: &Entry<Value>) -> Result<bool> {
    let position = dict.table.position(entry.hash, &entry.key)?;
    position.map_or(Ok(false), |position| entry.value.equals(&dict.table.value_at(position)))
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let (Some(left), Some(right), true) = (left.get::<Dict>(), right.get::<Dict>(), comparison.is_equality()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let are_equal = left.len() == right.len()
        && (left.table.is_inside_without_calls(&right.table)?
            || all(left.table.entries(), |entry| has_entry(right, &entry))?);
    Ok((are_equal == (comparison == Comparison::Equal)).into())
}

/// Of the entries that `other` lacks, the one with the least key.
fn least_difference(dict: &Dict, other: &Dict) -> Result<Option<Entry<Value>>> {
    budget::charge(dict.len())?;
    let mut least: Option<Entry<Value>> = None;
    for entry in dict.table.entries() {
        let is_beaten = least.as_ref().map_or(Ok(false), |least| least.key.satisfies(Comparison::Less, &entry.key))?;
        if !is_beaten && !has_entry(other, &entry)? {
            least = Some(entry);
        }
    }
    Ok(least)
}

fn order(left: &Dict, right: &Dict) -> Result<Ordering> {
    if left.len() != right.len() {
        return Ok(left.len().cmp(&right.len()));
    }
    let Some(ours) = least_difference(left, right)? else { return Ok(Ordering::Equal) };
    let Some(theirs) = least_difference(right, left)? else { return Ok(Ordering::Equal) };
    match ours.key.order(&theirs.key)? {
        Ordering::Equal => ours.value.order(&theirs.value),
        unequal => Ok(unequal),
    }
}
