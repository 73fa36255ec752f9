//! Ends a micro-operation whose special method has run in a frame of its own. It still has its operands.

use super::{Cpu, Flow, STRIDE, arithmetic, compare, flag};
use crate::cpu::frame::Sequel;
use crate::cpu::operations::compare::Test;
use crate::prelude::*;
use crate::protocol::order_by_cmp;

#[inline(never)]
pub unsafe fn finish(cpu: Cpu, sequel: Sequel, answer: Value) -> Flow {
    let outcome = interpret(cpu, sequel, answer);
    sequel.ascend();
    match sequel {
        Sequel::InPlaceOperator | Sequel::Operator | Sequel::ReflectedOperator => cpu.complete(outcome),
        Sequel::Comparison | Sequel::Ordering | Sequel::Membership | Sequel::NonZero | Sequel::LengthAsTruth => {
            let is_branch = cpu.uop().has(flag::DISCARDS);
            if is_branch { compare::branch_on(cpu, outcome, cpu.uop().result != 0) } else { cpu.complete(outcome) }
        }
        Sequel::Length | Sequel::Call | Sequel::New | Sequel::NextItem => {
            let result = match outcome {
                Ok(result) => result,
                Err(error) => return cpu.raise(error),
            };
            if sequel != Sequel::NextItem {
                callable_and_arguments(cpu).fill(Value::UNBOUND);
            }
            drop(cpu.deliver(result));
            // With an item, a loop's head skips the jump that leaves the loop.
            if sequel == Sequel::NextItem { cpu.advance().advance().poll() } else { cpu.advance().poll() }
        }
    }
}

/// What the operation gives, now that its method has given `answer`.
unsafe fn interpret(cpu: Cpu, sequel: Sequel, answer: Value) -> Result<Value> {
    let operate = |answer: Value, asked| {
        let (operator, is_in_place) = arithmetic::operator_of(cpu);
        let (left, right) = cpu.any_operands();
        answer.implemented().map_or_else(|| left.ask_operator_methods(operator, right, is_in_place, asked), Ok)
    };
    // Where a test of truth is no branch, it is a `not`.
    let tested = |truth: bool| Value::bool(truth == cpu.uop().has(flag::DISCARDS));
    match sequel {
        Sequel::InPlaceOperator => operate(answer, 1),
        Sequel::Operator => operate(answer, 2),
        Sequel::ReflectedOperator => operate(answer, 3),
        Sequel::Comparison | Sequel::Ordering | Sequel::Membership => match (compare::test_of(cpu), cpu.any_operands())
        {
            (Test::Rich(comparison), (left, right)) if sequel == Sequel::Ordering => {
                Ok(comparison.holds_for(order_by_cmp(left, right, Some(answer))?).into())
            }
            (Test::Rich(comparison), (left, right)) => {
                answer.implemented().map_or_else(|| left.compare_reflected(comparison, right), Ok)
            }
            (test, _) => Ok(Value::bool(answer.is_true()? == (test == Test::In))),
        },
        Sequel::NonZero => cpu.left().truth_from_nonzero(&answer).map(tested),
        Sequel::LengthAsTruth => cpu.left().truth_from_len(&answer).map(tested),
        Sequel::Length => callable_and_arguments(cpu)[1].len_from(&answer).map(Value::int),
        Sequel::New => {
            let (class, arguments) = callable_and_arguments(cpu).split_first().expect("it has a callable");
            class.exact::<Type>().expect("it was checked").initialize(answer, arguments.into())
        }
        Sequel::Call | Sequel::NextItem => Ok(answer),
    }
}

/// Of a call that has only positional arguments, and no receiver.
unsafe fn callable_and_arguments<'a>(cpu: Cpu) -> &'a mut [Value] {
    let first = cpu.uop().left + if cpu.left().is_unbound() { STRIDE } else { 0 };
    cpu.window(first, cpu.uop().right as usize + 1)
}
