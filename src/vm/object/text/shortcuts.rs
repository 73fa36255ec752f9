//! Operators on plain strings, without the search for a special method.

use std::cmp::Ordering;

use super::methods::operators;
use super::{Character, Subject, Text, format, search};
use crate::prelude::*;

/// `+`, `*` or `%` on a `str` or `unicode`, where the right operand has no say.
#[inline]
pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Option<Result<Value>> {
    match left.tag() {
        Tag::Str => operate_on::<u8>(left, op, right),
        Tag::Unicode => operate_on::<u32>(left, op, right),
        _ => None,
    }
}

fn operate_on<U: Character>(left: &Value, op: BinaryOp, right: &Value) -> Option<Result<Value>> {
    let text = left.exact::<Text<U>>()?;
    Some(match (op, right.tag()) {
        (BinaryOp::Add, tag) if tag == left.tag() => {
            let more = right.exact::<Text<U>>()?;
            budget::reserve::<U>(text.len() + more.len()).map(|()| Text::concat(&[text, more]).into())
        }
        (BinaryOp::Add, Tag::Str | Tag::Unicode) => operators::add(Subject::<U>::of(left)?, right),
        (BinaryOp::Multiply, Tag::Int) => operators::repeat(Subject::<U>::of(left)?, Index(right.exact_int()?)),
        (BinaryOp::Modulo, tag) if tag != Tag::Instance => format::interpolate(text, right),
        _ => return None,
    })
}

/// `part in text` for two strings of one kind.
#[inline]
pub fn contains(text: &Value, part: &Value) -> Option<Result<bool>> {
    let found = match (text.exact::<Str>(), part.exact::<Str>()) {
        (Some(text), Some(part)) => search::find(text, part),
        _ => search::find(text.exact::<Unicode>()?, part.exact::<Unicode>()?),
    };
    Some(found.map(|position| position.is_some()))
}

/// The order of a `unicode` and a `str`, if that is ASCII and so needs no decoding.
pub fn order_mixed(wide: &Unicode, narrow: &Str) -> Option<Ordering> {
    narrow.is_ascii().then(|| wide.iter().copied().cmp(narrow.iter().map(|&byte| byte.into())))
}
