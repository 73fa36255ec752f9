//! The commonest calls of builtins, done in place. Each shortcut takes the easy arguments and leaves the rest alone.

use super::{Cpu, Flow, Handler, STRIDE};
use crate::object::class::{SUPER, Super, TYPE};
use crate::object::mapping::DICT;
use crate::object::sequence::{LIST, Range, XRANGE};
use crate::prelude::*;

/// Makes a handler from a function of the arguments that gives `None` where it does not apply.
macro_rules! shortcut {
    ($is_method:literal, |$($argument:ident),*| $body:expr) => {
        Some(|cpu| unsafe { attempt::<$is_method, _>(cpu, #[inline(always)] |[$($argument),*]| $body) })
    };
}

/// The handler for calls of this very callable with `count` arguments, of which a method's receiver is the first.
pub fn find(callable: &Value, count: usize, is_method: bool, feeds_loop: bool) -> Option<Handler> {
    let is_xrange = callable.exact::<Type>().is_some_and(|class| class.is_exactly(&XRANGE));
    let is_range =
        callable.exact::<Native>().is_some_and(|native| (native.module, native.name) == ("__builtin__", "range"));
    if feeds_loop && is_xrange {
        return range_shortcut::<false>(count);
    } else if feeds_loop && is_range {
        return range_shortcut::<true>(count);
    }
    if let Some(class) = callable.exact::<Type>().filter(|_| !is_method) {
        return match count {
            1 if class.is_exactly(&TYPE) => shortcut!(false, |object| Some(object.class().to_value())),
            2 if class.is_exactly(&SUPER) => shortcut!(false, |class, object| Super::of_instance(class, object)),
            _ => None,
        };
    }
    let native = callable.exact::<Native>()?;
    if is_method {
        return match (native.name, count) {
            ("append", 2) if native.owner == Some(&LIST) => {
                shortcut!(true, |list, item| list.exact::<List>().map(|list| list.push(item.clone())).map(Value::from))
            }
            ("pop", 1) if native.owner == Some(&LIST) => shortcut!(true, |list| list.exact::<List>()?.pop()),
            ("get", 2) if native.owner == Some(&DICT) => shortcut!(true, |dict, key| get(dict, key, &Value::NONE)),
            ("get", 3) if native.owner == Some(&DICT) => shortcut!(true, |dict, key, default| get(dict, key, default)),
            _ => None,
        };
    }
    match (native.module, native.name, count) {
        ("__builtin__", "len", 1) => shortcut!(false, |sized| sized.builtin_len().map(|len| Value::int(len as i64))),
        ("__builtin__", "isinstance", 2) => {
            shortcut!(false, |object, class| object.is_instance_if_fast(class).map(Value::bool))
        }
        ("__builtin__", "ord", 1) => {
            shortcut!(false, |text| text.exact::<Str>()?.as_array().map(|&[byte]| byte.into()))
        }
        ("__builtin__", "chr", 1) => {
            shortcut!(false, |number| Str::known_short(u8::try_from(number.exact_int()?).ok()?.into()).map(Value::from))
        }
        ("__builtin__", "abs", 1) => shortcut!(false, |number| match number.exact_float() {
            Some(number) => Some(number.abs().into()),
            None => number.exact_int()?.checked_abs().map(Value::int),
        }),
        ("__builtin__", "min", 2) => {
            shortcut!(false, |one, other| Some(one.exact_int()?.min(other.exact_int()?).into()))
        }
        ("__builtin__", "max", 2) => {
            shortcut!(false, |one, other| Some(one.exact_int()?.max(other.exact_int()?).into()))
        }
        _ => None,
    }
}

/// A loop over `range` or `xrange` needs only the iterator.
fn range_shortcut<const IS_LIST: bool>(count: usize) -> Option<Handler> {
    match count {
        1 => shortcut!(false, |stop| count_through(&Value::int(0), stop, &Value::int(1), IS_LIST)),
        2 => shortcut!(false, |start, stop| count_through(start, stop, &Value::int(1), IS_LIST)),
        3 => shortcut!(false, |start, stop, step| count_through(start, stop, step, IS_LIST)),
        _ => None,
    }
}

#[inline(always)]
fn count_through(start: &Value, stop: &Value, step: &Value, is_list: bool) -> Option<Value> {
    Range::loop_iterator(start.exact_int()?, stop.exact_int()?, step.exact_int()?, is_list)
}

#[inline(always)]
fn get(dict: &Value, key: &Value, default: &Value) -> Option<Value> {
    Some(dict.exact::<Dict>()?.get_if_fast(key)?.unwrap_or_else(|| default.clone()))
}

/// The guard is the callable's address. The code object keeps it alive, so no other can take its place.
#[inline(always)]
unsafe fn attempt<const IS_METHOD: bool, const COUNT: usize>(
    cpu: Cpu,
    apply: impl FnOnce(&[Value; COUNT]) -> Option<Value>,
) -> Flow {
    let first = cpu.uop().left;
    if cpu.get(first).is_object()
        && cpu.get(first).bits() == cpu.uop().guard()
        && let Some(arguments) = cpu.window(first + STRIDE, COUNT).as_array()
        && let Some(result) = apply(arguments)
    {
        return super::give_result(cpu, first, COUNT + 1, result);
    }
    super::native::<IS_METHOD>(cpu)
}
