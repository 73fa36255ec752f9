//! Truth tests and `COMPARE_OP`, alone or joined with the branch that follows. The variant is the number of the test.

use super::{Cpu, Flow, Handler, flag, form};
use crate::cpu::operations::compare::Test;
use crate::memory::safepoint;
use crate::prelude::*;

/// What becomes of a comparison's outcome.
const STORE: u8 = 0;
const JUMP_IF_FALSE: u8 = 1;
const JUMP_IF_TRUE: u8 = 2;

/// `jump_if` is the truth on which to branch, if the result is not to be stored.
pub fn handler(test: Test, form: u8, jump_if: Option<bool>) -> Handler {
    fn by_use<const TEST: usize, const FORM: u8>(jump_if: Option<bool>) -> Handler {
        match jump_if {
            None => compare::<TEST, FORM, STORE>,
            Some(false) => compare::<TEST, FORM, JUMP_IF_FALSE>,
            Some(true) => compare::<TEST, FORM, JUMP_IF_TRUE>,
        }
    }
    macro_rules! by_form {
        ($($number:literal)*) => {
            match (test.number(), form) {
                $(($number, form::REGISTERS) => by_use::<$number, { form::REGISTERS }>(jump_if),
                ($number, _) => by_use::<$number, { form::RIGHT_CONSTANT }>(jump_if),)*
                _ => unreachable!("there are no more tests"),
            }
        };
    }
    by_form!(0 1 2 3 4 5 6 7 8 9 10)
}

unsafe fn compare<const TEST: usize, const FORM: u8, const USE: u8>(cpu: Cpu) -> Flow {
    let test = const { Test::ALL[TEST] };
    let (left, right) = cpu.operands::<FORM>();
    if let Some(truth) = test.on_numbers(left, right) {
        return if USE == STORE { cpu.give(Value::bool(truth)) } else { cpu.branch(truth == (USE == JUMP_IF_TRUE)) };
    }
    match (test.on_objects_if_fast(left, right), USE) {
        (Some(truth), STORE) => cpu.finish(flag::OWNS_LEFT | flag::OWNS_RIGHT, Value::bool(truth)),
        (Some(truth), _) => cpu.release_and_branch(truth == (USE == JUMP_IF_TRUE)),
        (None, STORE) => store_outcome(cpu),
        (None, _) => branch_on_outcome(cpu, USE == JUMP_IF_TRUE),
    }
}

#[inline(always)]
unsafe fn outcome(cpu: Cpu) -> Result<Value> {
    cpu.save();
    let (left, right) = cpu.any_operands();
    test_of(cpu).apply_slowly(left, right)
}

#[inline(always)]
pub unsafe fn test_of(cpu: Cpu) -> Test {
    Test::ALL[usize::from(cpu.uop().variant.get())]
}

#[inline(never)]
unsafe fn store_outcome(cpu: Cpu) -> Flow {
    cpu.complete(outcome(cpu))
}

#[inline(never)]
unsafe fn branch_on_outcome(cpu: Cpu, jump_if: bool) -> Flow {
    branch_on(cpu, outcome(cpu), jump_if)
}

#[inline(always)]
pub unsafe fn branch_on(cpu: Cpu, outcome: Result<Value>, jump_if: bool) -> Flow {
    let truth = match outcome {
        Ok(outcome) => outcome.is_true(),
        Err(error) => return cpu.raise(error),
    };
    if truth.is_err() {
        // The branch instruction has been executed too.
        safepoint::count(1);
    }
    cpu.decide(truth.map(|truth| truth == jump_if))
}

pub fn truth_branch(jump_if: bool) -> Handler {
    if jump_if { branch_on_truth::<true, { Tag::None as u8 }> } else { branch_on_truth::<false, { Tag::None as u8 }> }
}

/// `TAG` is that of the last object tested.
unsafe fn branch_on_truth<const JUMP_IF: bool, const TAG: u8>(cpu: Cpu) -> Flow {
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
unsafe fn branch_on_object<const JUMP_IF: bool>(cpu: Cpu) -> Flow {
    macro_rules! specialize {
        ($($tag:ident)*) => {
            match cpu.left().tag() {
                $(Tag::$tag => cpu.uop().handler.set(branch_on_truth::<JUMP_IF, { Tag::$tag as u8 }>),)*
                _ => {}
            }
        };
    }
    specialize!(Str Unicode Tuple List Dict Instance);
    cpu.save();
    cpu.decide(cpu.left().is_true().map(|truth| truth == JUMP_IF))
}

pub unsafe fn not(cpu: Cpu) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().is_true().map(|truth| Value::bool(!truth)))
}
