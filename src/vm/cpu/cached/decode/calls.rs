//! Decodes calls. An attribute that is loaded only to be called takes two registers, and no bound method is made.

use super::Decoder;
use super::older::has_loose_cells;
use crate::cpu::cached::micro_op::{Call, MicroOp};
use bytecode::{Control, Instruction, Op};

/// How many instructions may lie between a method and its call.
const LONGEST_ARGUMENTS: usize = 48;

impl Decoder<'_> {
    /// The offset of the `CALL_FUNCTION` that calls the value on top of the stack, if control goes straight there.
    fn find_call(&self) -> Option<u32> {
        let (mut offset, mut above) = (self.next?, 0);
        for _ in 0..LONGEST_ARGUMENTS {
            let instruction @ Instruction { op, next, .. } = self.fetch(offset).ok()?;
            let effect = instruction.effect();
            if op == Op::CallFunction && effect.pops == above + 1 {
                return Some(offset);
            }
            if op.control() != Control::Next
                || has_loose_cells(instruction)
                || matches!(op, Op::YieldValue | Op::EndFinally | Op::WithCleanup | Op::PopBlock)
            {
                return None;
            }
            (offset, above) = (next as u32, above.checked_sub(effect.pops)? + effect.pushes);
        }
        None
    }

    pub(super) fn load_attribute(&mut self, name: u32) {
        let call = self.find_call().filter(|_| self.origin.floor >= self.highest_level);
        let [object] = self.pop_for_result([false]);
        let Some(call) = call else { return self.produce(|to| MicroOp::LoadAttribute { to, object, name }) };
        self.emit(MicroOp::LoadMethod { to: self.top(), object, name });
        self.method_calls.push(call);
        self.push_results(2);
    }

    pub(super) fn call(&mut self, op: Op, argument: u32) {
        let is_method = self.method_calls.pop_if(|offset| *offset == self.origin.offset).is_some();
        self.origin.floor -= u32::from(is_method);
        let callee =
            self.pop_window(op.effect(argument, self.outline.opcodes.version()).pops as u32 + u32::from(is_method));
        let [positional, keywords, ..] = argument.to_le_bytes();
        let following = self.next.and_then(|next| self.fetch(next).ok());
        let call = Call {
            to: None,
            callee,
            is_method,
            positional,
            keywords,
            has_sequence: matches!(op, Op::CallFunctionVar | Op::CallFunctionVarKw),
            has_mapping: matches!(op, Op::CallFunctionKw | Op::CallFunctionVarKw),
            feeds_loop: following.is_some_and(|next| next.op == Op::GetIter),
        };
        self.produce(|to| MicroOp::Call(Call { to: Some(to), ..call }));
    }
}
