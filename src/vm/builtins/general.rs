//! The built-in functions that apply one protocol to a value.

use crate::vm::object::sequence::CallIterator;
use crate::vm::prelude::*;

pub fn define(members: &mut Members) {
    members.function("len", Value::len);
    members.function("id", Value::id);
    members.function("hash", Value::hash);
    members.function("repr", Value::repr);
    members.function("cmp", |left: &Value, right: &Value| left.order(right).map(|sign| sign as i64)).unpacked();
    members.function("iter", iter).unpacked();
    members.function("next", next).unpacked();
    members.function("apply", apply).unpacked();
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
        && !iterator.is_builtin_iterator()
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
