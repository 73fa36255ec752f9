//! The built-in functions that apply one protocol to a value.

use crate::object::sequence::CallIterator;
use crate::prelude::*;

pub fn define(members: &mut Members) {
    members.function("len", Value::len_as_int).doc("len(object) -> how many items it has");
    members.function("id", Value::id).doc("id(object) -> a number that no other living object has");
    members.function("hash", Value::hash).doc("hash(object) -> a number that equal objects share");
    members.function("repr", Value::repr).doc("repr(object) -> text that identifies it");
    members
        .function("cmp", |left: &Value, right: &Value| left.order(right).map(|sign| sign as i64))
        .unpacked()
        .doc("cmp(x, y) -> -1, 0 or 1");
    members.function("iter", iter).unpacked().doc("iter(iterable), iter(function, sentinel) -> iterator");
    members.function("next", next).unpacked().doc("next(iterator[, default]) -> its next item");
    members.function("apply", apply).unpacked().doc("apply(function[, args[, kwargs]]) -> the result of the call");
}

fn iter(source: &Value, sentinel: Option<Value>) -> Result<Value> {
    match sentinel {
        None => source.iterator(),
        Some(sentinel) if source.is_callable() => Ok(CallIterator::over(source.clone(), sentinel)),
        Some(_) => Err(type_error!("iter(v, w): v must be callable")),
    }
}

fn next(iterator: &Value, default: Option<&Value>) -> Result<Value> {
    // Calling the method keeps the arguments of its `StopIteration`.
    if default.is_none()
        && (iterator.tag() == Tag::Generator || !iterator.is_builtin_iterator())
        && let Some(item) = iterator.call_special(name!("next"), &[])?
    {
        return Ok(item);
    }
    iterator.next()?.or_else(|| default.cloned()).ok_or_else(|| STOP_ITERATION.bare_error())
}

fn apply(function: &Value, positional: Option<&Value>, keywords: Option<&Value>) -> Result<Value> {
    let positional = match positional {
        None => Tuple::empty(),
        Some(items) if items.is_sequence() => items.to_tuple()?,
        Some(other) => return Err(type_error!("apply() arg 2 expected sequence, found {}", other.type_name())),
    };
    let keywords: Vec<_> = match keywords.map(|keywords| keywords.get::<Dict>().ok_or(keywords)) {
        None => Vec::new(),
        Some(Ok(dict)) => dict.items().map(Into::into).collect(),
        Some(Err(other)) => return Err(type_error!("apply() arg 3 expected dictionary, found {}", other.type_name())),
    };
    function.call_with(Args { positional: &positional, keywords: &keywords })
}
