//! Decodes calls. An attribute that is loaded only to be called takes two registers, and no bound method is made.

use super::Decoder;
use crate::cpu::execute::{attribute, call};
use crate::cpu::uop::{Handler, consumes};
use bytecode::{Control, Instruction, Op, Version};

/// How many instructions may lie between a method and its call.
const LONGEST_ARGUMENTS: usize = 48;

impl Decoder<'_> {
    /// The offset of the `CALL_FUNCTION` that calls the value on top of the stack, if control goes straight there.
    fn find_call(&self) -> Option<u32> {
        let (mut offset, mut above) = (self.next.filter(|_| !self.is_stepping)?, 0);
        for _ in 0..LONGEST_ARGUMENTS {
            let Instruction { op, argument, next, .. } = self.fetch(offset).ok()?;
            let effect = op.effect(argument, Version::V2_7);
            if op == Op::CallFunction && effect.pops == above + 1 {
                return Some(offset);
            }
            if op.control() != Control::Next
                || matches!(op, Op::YieldValue | Op::EndFinally | Op::WithCleanup | Op::PopBlock)
            {
                return None;
            }
            (offset, above) = (next as u32, above.checked_sub(effect.pops)? + effect.pushes);
        }
        None
    }

    pub(super) fn load_attribute(&mut self, name: u32) {
        let call = self.find_call().filter(|_| self.handlers == self.blocks);
        let [object] = self.pop_for_result([false]);
        let handler: Handler = if call.is_some() { attribute::learn_method } else { attribute::learn_load };
        let target = self.top();
        self.emit(handler, target, object.register(), name).consumes = object.consumed_as(consumes::LEFT);
        let Some(call) = call else { return self.produce() };
        self.method_calls.push(call);
        self.push_results(2);
        self.note_depth(self.depth());
    }

    pub(super) fn call(&mut self, instruction: Instruction) {
        let Instruction { op, argument, .. } = instruction;
        let is_method = self.method_calls.pop_if(|offset| *offset == self.offset).is_some();
        let (positional, keywords) = (argument & 0xff, (argument >> 8) as u8);
        let first = self.pop_window(op.effect(argument, Version::V2_7).pops as u32 + u32::from(is_method));
        let handler: Handler = match (op, is_method, keywords) {
            (Op::CallFunctionVar, ..) => call::spread::<true, false>,
            (Op::CallFunctionKw, ..) => call::spread::<false, true>,
            (Op::CallFunctionVarKw, ..) => call::spread::<true, true>,
            (_, true, 0) => call::positional::<true>,
            (_, false, 0) => call::positional::<false>,
            (_, true, _) => call::with_keywords::<true>,
            (_, false, _) => call::with_keywords::<false>,
        };
        let following = self.next.filter(|_| !self.is_stepping).and_then(|next| self.fetch(next).ok());
        let feeds_loop =
            op == Op::CallFunction && keywords == 0 && following.is_some_and(|next| next.op == Op::GetIter);
        self.emit(handler, 0, first, positional).variant.set(if feeds_loop { call::FEEDS_LOOP } else { keywords });
        self.produce_discardable();
    }
}
