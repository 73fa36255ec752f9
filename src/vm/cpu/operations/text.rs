//! Adding strings so that a loop of `s += x` takes linear time.

use bytecode::Op;

use crate::cpu::frame::Frame;
use crate::object::ClosureCell;
use crate::object::text::{Text, Unit};
use crate::prelude::*;

/// A sum of fewer bytes costs no fuel, and is not worth a look at the next instruction.
const SHORT: usize = 64;

/// Whether both are `str`, or both `unicode`.
#[inline(always)]
pub fn are_alike(left: &Value, right: &Value) -> bool {
    matches!(left.tag(), Tag::Str | Tag::Unicode) && left.tag() == right.tag()
}

/// The sum of two strings of one kind, if it is short.
#[inline(always)]
pub fn add_short(left: &Value, right: &Value) -> Option<Value> {
    #[inline(always)]
    fn add<U: Unit>(left: &Value, right: &Value) -> Option<Value> {
        let left = left.exact::<Text<U>>()?;
        let right = right.exact::<Text<U>>()?;
        (2..SHORT / size_of::<U>()).contains(&(left.len() + right.len())).then(|| Text::concat(&[left, right]).into())
    }
    add::<u8>(left, right).or_else(|| add::<u32>(left, right))
}

/// The sum of two strings that [`are_alike`]. The left one grows in place if nothing else refers to it but the
/// variable that the sum is about to be stored in.
pub fn add(frame: &Frame, variables: &[Field], left: Value, right: &Value) -> Result<Value> {
    if let Some(sum) = add_short(&left, right) {
        return Ok(sum);
    }
    let holder = if left.reference_count() == 2 { destination(frame, variables) } else { None };
    let holder = holder.filter(|holder| holder.get().is(&left));
    if holder.is_none() && left.reference_count() != 1 || left.is(right) {
        return left.binary(BinaryOp::Add, right);
    }
    if let Some(holder) = &holder {
        holder.set(Value::NONE);
    }
    let (sum, outcome) = if left.tag() == Tag::Str { append::<u8>(left, right) } else { append::<u32>(left, right) };
    if let (Err(_), Some(holder)) = (&outcome, holder) {
        holder.set(sum.clone());
    }
    outcome.map(|()| sum)
}

/// Gives the left string as it was, should there be no room.
fn append<U: Unit>(left: Value, right: &Value) -> (Value, Result<()>) {
    match (left.into_exact::<Text<U>>(), right.exact::<Text<U>>()) {
        (Ok(mut text), Some(more)) => {
            let outcome = Text::append(&mut text, more);
            (text.into(), outcome)
        }
        _ => unreachable!("the strings are alike"),
    }
}

enum Variable<'a> {
    Local(&'a Field),
    Cell(Ref<ClosureCell>),
    Named(Ref<Dict>, &'a Str),
}

impl Variable<'_> {
    fn get(&self) -> Value {
        match self {
            Self::Local(local) => local.get(),
            Self::Cell(cell) => cell.0.get(),
            Self::Named(dict, name) => dict.get_name(name).unwrap_or_default(),
        }
    }

    fn set(&self, value: Value) {
        match self {
            Self::Local(local) => local.set(value),
            Self::Cell(cell) => cell.0.set(value),
            Self::Named(dict, name) => dict.set_name(name, value),
        }
    }
}

/// The variable that the next instruction stores into.
fn destination<'a>(frame: &'a Frame, variables: &'a [Field]) -> Option<Variable<'a>> {
    let code = frame.code();
    // The operator has no argument, so the next instruction is one byte on.
    let store = code.cache.opcodes.decode(&code.bytecode, frame.offset()? as usize + 1).ok()?;
    let index = store.argument as usize;
    let (locals, cells) = variables.split_at(code.cache.local_count as usize);
    Some(match store.op {
        Op::StoreFast => Variable::Local(locals.get(index)?),
        Op::StoreDeref => Variable::Cell(cells.get(index)?.get().into_exact().ok()?),
        Op::StoreGlobal => Variable::Named(frame.globals().to_ref(), code.names.get(index)?),
        Op::StoreName => Variable::Named(frame.namespace().into_exact().ok()?, code.names.get(index)?),
        _ => return None,
    })
}
