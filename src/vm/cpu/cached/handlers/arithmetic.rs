//! The arithmetic operators. The variant is the operator, and the argument says whether it works in place.

use super::{Cpu, Flow, Handler, call, flag, form};
use crate::cpu::frame::{Exit, Sequel};
use crate::cpu::operations::text;
use crate::object::number;
use crate::prelude::*;
use crate::protocol::machine;

pub fn binary_handler(operator: BinaryOp, form: u8) -> Handler {
    macro_rules! by_operator {
        ($($operator:ident)*) => {
            match operator {
                $(BinaryOp::$operator => by_form::<{ BinaryOp::$operator as usize }>(form),)*
                BinaryOp::Divmod => unreachable!("no opcode stands for divmod"),
            }
        };
    }
    fn by_form<const OPERATOR: usize>(form: u8) -> Handler {
        match form {
            form::LEFT_CONSTANT => binary::<OPERATOR, { form::LEFT_CONSTANT }>,
            form::RIGHT_CONSTANT => binary::<OPERATOR, { form::RIGHT_CONSTANT }>,
            _ => binary::<OPERATOR, { form::REGISTERS }>,
        }
    }
    by_operator!(Add Subtract Multiply Divide TrueDivide FloorDivide Modulo Power LeftShift RightShift And Xor Or)
}

unsafe fn binary<const OPERATOR: usize, const FORM: u8>(cpu: Cpu) -> Flow {
    let operator = const { BinaryOp::ALL[OPERATOR] };
    let (left, right) = cpu.operands::<FORM>();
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
        on_longs::<OPERATOR>(cpu)
    } else if operator == BinaryOp::Add && text::are_alike(left, right) {
        add_text(cpu)
    } else {
        on_objects(cpu)
    }
}

#[inline(never)]
unsafe fn on_longs<const OPERATOR: usize>(cpu: Cpu) -> Flow {
    let (left, right) = cpu.any_operands();
    match number::on_small_longs(left, const { BinaryOp::ALL[OPERATOR] }, right) {
        Some(number) => cpu.complete(Ok(number)),
        None => on_objects(cpu),
    }
}

pub unsafe fn operator_of(cpu: Cpu) -> (BinaryOp, bool) {
    (BinaryOp::ALL[usize::from(cpu.uop().variant.get())], cpu.argument() != 0)
}

#[inline(never)]
unsafe fn on_objects(cpu: Cpu) -> Flow {
    cpu.save();
    let (operator, is_in_place) = operator_of(cpu);
    let (left, right) = cpu.any_operands();
    if let Some(instance) = left.exact::<Instance>()
        && let class = instance.own_class()
        && (!right.is_object() || right.exact::<Instance>().is_some_and(|other| std::ptr::eq(other.own_class(), class)))
        && let Some(method) = class.sole_operator(operator, is_in_place)
        && let Some(entered) = call::enter_with(&method, [left, right], Exit::Special(Sequel::Operator))
    {
        return entered.pause();
    }
    cpu.complete(left.operate(operator, right, is_in_place))
}

#[inline(never)]
unsafe fn add_text(cpu: Cpu) -> Flow {
    let uop = cpu.uop();
    let (left, right) = cpu.any_operands();
    if let Some(sum) = text::add_short(left, right) {
        return cpu.complete(Ok(sum));
    }
    let (frame, right) = (cpu.save(), right.clone());
    let is_temporary = uop.left == uop.result && uop.left >= frame.code().cache.variable_count * super::STRIDE;
    let is_owned = !uop.has(flag::LEFT_CONSTANT) && (uop.has(flag::OWNS_LEFT) || is_temporary);
    let left = if is_owned { cpu.take(uop.left) } else { left.clone() };
    let sum = text::add(frame, frame.variables(), left, &right);
    drop(right);
    cpu.complete(sum)
}

pub fn unary_handler(operator: UnaryOp) -> Handler {
    match operator {
        UnaryOp::Negative => negate,
        UnaryOp::Invert => invert,
        UnaryOp::Positive | UnaryOp::Absolute => positive,
    }
}

unsafe fn negate(cpu: Cpu) -> Flow {
    match (cpu.left().exact_int().and_then(i64::checked_neg), cpu.left().exact_float()) {
        (Some(number), _) => cpu.give(Value::int(number)),
        (_, Some(number)) => cpu.give(Value::float(-number)),
        _ => unary(cpu, UnaryOp::Negative),
    }
}

unsafe fn invert(cpu: Cpu) -> Flow {
    match cpu.left().exact_int() {
        Some(number) => cpu.give(Value::int(!number)),
        None => unary(cpu, UnaryOp::Invert),
    }
}

unsafe fn positive(cpu: Cpu) -> Flow {
    unary(cpu, UnaryOp::Positive)
}

#[inline(never)]
unsafe fn unary(cpu: Cpu, operator: UnaryOp) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().unary(operator))
}
