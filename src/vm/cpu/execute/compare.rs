//! Truth tests and `COMPARE_OP`, alone or joined with the branch that follows.

use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, consumes, form};
use crate::prelude::*;

/// The arguments of `COMPARE_OP` past those of [`Comparison`].
const IN: u8 = 6;
const NOT_IN: u8 = 7;
const IS: u8 = 8;
const IS_NOT: u8 = 9;
const EXCEPTION_MATCH: u8 = 10;

/// What becomes of a comparison's outcome.
const STORE: u8 = 0;
const JUMP_IF_FALSE: u8 = 1;
const JUMP_IF_TRUE: u8 = 2;

/// `jump_if` is the truth on which to branch, if the result is not to be stored.
pub fn handler(comparison: u8, form: u8, jump_if: Option<bool>) -> Handler {
    fn by_use<const COMPARISON: u8, const FORM: u8>(jump_if: Option<bool>) -> Handler {
        match jump_if {
            None => compare::<COMPARISON, FORM, STORE>,
            Some(false) => compare::<COMPARISON, FORM, JUMP_IF_FALSE>,
            Some(true) => compare::<COMPARISON, FORM, JUMP_IF_TRUE>,
        }
    }
    macro_rules! by_form {
        ($($number:literal)*) => {
            match (comparison, form) {
                $(($number, form::REGISTERS) => by_use::<$number, { form::REGISTERS }>(jump_if),
                ($number, _) => by_use::<$number, { form::RIGHT_CONSTANT }>(jump_if),)*
                _ => unreachable!("the decoder has checked the argument"),
            }
        };
    }
    by_form!(0 1 2 3 4 5 6 7 8 9 10)
}

fn compare<const COMPARISON: u8, const FORM: u8, const USE: u8>(cpu: Cpu) -> Flow {
    let (left, right) = cpu.operands::<FORM>();
    let on_numbers =
        |truth| if USE == STORE { cpu.give(Value::bool(truth)) } else { cpu.branch(truth == (USE == JUMP_IF_TRUE)) };
    let on_objects = |truth| match USE {
        STORE => cpu.finish(consumes::LEFT | consumes::RIGHT, Value::bool(truth)),
        _ => cpu.release_and_branch(truth == (USE == JUMP_IF_TRUE)),
    };
    if COMPARISON == IS || COMPARISON == IS_NOT {
        return on_objects(left.is(right) == (COMPARISON == IS));
    }
    if (COMPARISON == IN || COMPARISON == NOT_IN)
        && let Some(dict) = right.exact::<Dict>()
        && let Some(position) = dict.table.position_if_fast(left)
    {
        return on_objects(position.is_some() == (COMPARISON == IN));
    }
    if let Some(&comparison) = Comparison::ALL.get(usize::from(COMPARISON)) {
        if let (Some(left), Some(right)) = (left.exact_int(), right.exact_int()) {
            return on_numbers(comparison.apply(&left, &right));
        }
        std::hint::cold_path();
        if let (Some(left), Some(right)) = (left.as_exact_real(), right.as_exact_real()) {
            return on_numbers(comparison.apply(&left, &right));
        } else if let (true, Some(left), Some(right)) =
            (comparison.is_equality(), left.exact::<Str>(), right.exact::<Str>())
            && let Some(is_equal) = left.equals_if_fast(right)
        {
            return on_objects(is_equal == (comparison == Comparison::Equal));
        }
    }
    if USE == STORE {
        store_outcome(cpu, left, right)
    } else {
        branch_on_outcome(cpu, left, right, USE == JUMP_IF_TRUE)
    }
}

#[inline(always)]
fn test(comparison: u8, left: &Value, right: &Value) -> Result<bool> {
    match comparison {
        IN | NOT_IN => right.contains(left).map(|is_in| is_in == (comparison == IN)),
        EXCEPTION_MATCH => left.is_caught_by(right),
        _ => left.satisfies(Comparison::ALL[usize::from(comparison)], right),
    }
}

#[inline(never)]
fn store_outcome(cpu: Cpu, left: &Value, right: &Value) -> Flow {
    cpu.save();
    let comparison = cpu.uop().variant.get();
    cpu.complete(match Comparison::ALL.get(usize::from(comparison)) {
        Some(&comparison) => left.compare(comparison, right),
        None => test(comparison, left, right).map(Value::bool),
    })
}

#[inline(never)]
fn branch_on_outcome(cpu: Cpu, left: &Value, right: &Value, jump_if: bool) -> Flow {
    cpu.save();
    cpu.decide(test(cpu.uop().variant.get(), left, right).map(|truth| truth == jump_if))
}

pub fn truth_branch(jump_if: bool) -> Handler {
    if jump_if { branch_on_truth::<true, { Tag::None as u8 }> } else { branch_on_truth::<false, { Tag::None as u8 }> }
}

/// `TAG` is that of the last object tested.
fn branch_on_truth<const JUMP_IF: bool, const TAG: u8>(cpu: Cpu) -> Flow {
    let value = cpu.left();
    if let Some(truth) = value.immediate_truth() {
        return cpu.branch(truth == JUMP_IF);
    } else if value.tag() as u32 != u32::from(TAG) {
        return branch_on_object::<JUMP_IF>(cpu);
    }
    match value.builtin_len() {
        Some(len) => cpu.release_and_branch((len != 0) == JUMP_IF),
        None if value.exact::<Instance>().is_some_and(Instance::is_known_to_be_true) => cpu.release_and_branch(JUMP_IF),
        None => branch_on_object::<JUMP_IF>(cpu),
    }
}

#[inline(never)]
fn branch_on_object<const JUMP_IF: bool>(cpu: Cpu) -> Flow {
    macro_rules! learn {
        ($($tag:ident)*) => {
            match cpu.left().tag() {
                $(Tag::$tag => cpu.uop().handler.set(branch_on_truth::<JUMP_IF, { Tag::$tag as u8 }>),)*
                _ => {}
            }
        };
    }
    learn!(Str Unicode Tuple List Dict Instance);
    cpu.save();
    cpu.decide(cpu.left().is_true().map(|truth| truth == JUMP_IF))
}

pub fn not(cpu: Cpu) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().is_true().map(|truth| Value::bool(!truth)))
}
