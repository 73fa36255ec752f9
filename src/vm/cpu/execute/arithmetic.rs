//! The arithmetic operators.

use super::global;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, form};
use crate::object::number;
use crate::object::text::{Text, Unit};
use crate::prelude::*;
use crate::protocol::machine;
use bytecode::Op;

macro_rules! operators {
    ($($operator:ident $binary:ident $in_place:ident,)*) => {
        /// The operator of an opcode, and whether it works in place.
        pub fn operator(op: Op) -> Option<(BinaryOp, bool)> {
            match op {
                $(Op::$binary | Op::$in_place => Some((BinaryOp::$operator, op == Op::$in_place)),)*
                _ => None,
            }
        }

        pub fn handler(operator: BinaryOp, form: u8) -> Handler {
            match (operator, form) {
                $(
                    (BinaryOp::$operator, form::LEFT_CONSTANT) => binary::<{ BinaryOp::$operator as usize }, { form::LEFT_CONSTANT }>,
                    (BinaryOp::$operator, form::RIGHT_CONSTANT) => binary::<{ BinaryOp::$operator as usize }, { form::RIGHT_CONSTANT }>,
                    (BinaryOp::$operator, _) => binary::<{ BinaryOp::$operator as usize }, { form::REGISTERS }>,
                )*
                (BinaryOp::Divmod, _) => unreachable!("no opcode stands for divmod"),
            }
        }
    };
}

operators! {
    Add BinaryAdd InplaceAdd,
    Subtract BinarySubtract InplaceSubtract,
    Multiply BinaryMultiply InplaceMultiply,
    Divide BinaryDivide InplaceDivide,
    TrueDivide BinaryTrueDivide InplaceTrueDivide,
    FloorDivide BinaryFloorDivide InplaceFloorDivide,
    Modulo BinaryModulo InplaceModulo,
    Power BinaryPower InplacePower,
    LeftShift BinaryLshift InplaceLshift,
    RightShift BinaryRshift InplaceRshift,
    And BinaryAnd InplaceAnd,
    Xor BinaryXor InplaceXor,
    Or BinaryOr InplaceOr,
}

pub fn variant(operator: BinaryOp, is_in_place: bool) -> u8 {
    (operator as u8) << 1 | u8::from(is_in_place)
}

fn binary<const OPERATOR: usize, const FORM: u8>(cpu: Cpu) -> Flow {
    let (operator, (left, right)) = (const { BinaryOp::ALL[OPERATOR] }, cpu.operands::<FORM>());
    if let (Some(left), Some(right)) = (left.exact_int(), right.exact_int()) {
        if let Some(number) = machine::on_ints(operator, left, right) {
            return cpu.give(Value::int(number));
        }
    } else if let Some((left, right)) = left.float_operands(right)
        && let Some(number) = machine::on_floats(operator, left, right)
    {
        return cpu.give(Value::float(number));
    }
    std::hint::cold_path();
    if left.tag() == Tag::Long || right.tag() == Tag::Long {
        on_longs::<OPERATOR>(cpu, left, right)
    } else if operator == BinaryOp::Add && FORM != form::LEFT_CONSTANT {
        add(cpu, right)
    } else {
        on_objects(cpu, left, right)
    }
}

#[inline(never)]
fn on_longs<const OPERATOR: usize>(cpu: Cpu, left: &Value, right: &Value) -> Flow {
    match number::on_small_longs(left, const { BinaryOp::ALL[OPERATOR] }, right) {
        Some(number) => cpu.complete(Ok(number)),
        None => on_objects(cpu, left, right),
    }
}

#[inline(never)]
fn on_objects(cpu: Cpu, left: &Value, right: &Value) -> Flow {
    cpu.save();
    let variant = cpu.uop().variant.get();
    cpu.complete(left.operate(BinaryOp::ALL[usize::from(variant >> 1)], right, variant & 1 != 0))
}

#[inline(never)]
fn add(cpu: Cpu, right: &Value) -> Flow {
    match (cpu.left().tag(), right.tag()) {
        (Tag::Str, Tag::Str) => join::<u8>(cpu, right),
        (Tag::Unicode, Tag::Unicode) => join::<u32>(cpu, right),
        _ => on_objects(cpu, cpu.left(), right),
    }
}

/// Strings this short are joined without asking the budget, which sees the memory at the next poll.
const SHORT_TEXT: usize = 64;

#[inline(always)]
fn join<U: Unit>(cpu: Cpu, right: &Value) -> Flow {
    if let (Some(one), Some(other)) = (cpu.left().exact::<Text<U>>(), right.exact::<Text<U>>())
        && (2..=SHORT_TEXT).contains(&(one.len() + other.len()))
    {
        return cpu.complete(Ok(Text::concat(&[one, other]).into()));
    }
    match extend::<U>(cpu, right) {
        Some(outcome) => cpu.complete(outcome),
        None => on_objects(cpu, cpu.left(), right),
    }
}

/// Appends to the left string in place, if the sum is about to replace the only reference to it.
fn extend<U: Unit>(cpu: Cpu, right: &Value) -> Option<Result<Value>> {
    let (uop, left, more) = (cpu.uop(), cpu.left(), right.exact::<Text<U>>()?);
    if uop.left != uop.target.get() && uop.consumes & crate::cpu::uop::consumes::LEFT == 0 || left.tag() != right.tag()
    {
        return None;
    }
    let following = cpu.advance();
    let global =
        global::destination(following).filter(|global| following.uop().left == uop.left && global.get().is(left));
    if left.is(right) || left.reference_count() != 1 + usize::from(global.is_some()) {
        return None;
    }
    cpu.save();
    global.inspect(|global| global.set(Value::NONE));
    let mut text = cpu.take(uop.left).into_exact::<Text<U>>().ok()?;
    let outcome = Text::append(&mut text, more);
    if outcome.is_err() {
        global.inspect(|global| global.set(text.to_value()));
        cpu.fill(uop.left, text.to_value());
    }
    Some(outcome.map(|()| text.into()))
}

pub fn negate(cpu: Cpu) -> Flow {
    match (cpu.left().exact_int().and_then(i64::checked_neg), cpu.left().exact_float()) {
        (Some(number), _) => cpu.give(Value::int(number)),
        (_, Some(number)) => cpu.give(Value::float(-number)),
        _ => unary(cpu, UnaryOp::Negative),
    }
}

pub fn invert(cpu: Cpu) -> Flow {
    match cpu.left().exact_int() {
        Some(number) => cpu.give(Value::int(!number)),
        None => unary(cpu, UnaryOp::Invert),
    }
}

#[inline(never)]
fn unary(cpu: Cpu, operator: UnaryOp) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().unary(operator))
}
