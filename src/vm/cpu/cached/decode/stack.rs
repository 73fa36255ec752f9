//! The value stack as the decoder sees it.
//!
//! Each depth has a register of its own. But loading a variable or a constant, copying and rotating only note where a
//! value can be found, so that the instruction that uses it reads it there. Wherever paths meet, all is settled.

use super::Decoder;
use crate::cpu::cached::micro_op::Operand::{self, Borrowed, Constant, Owned};
use crate::cpu::cached::micro_op::{Call, MicroOp, Register};

/// Keeps the searches among the unsettled values short.
const MOST_UNSETTLED: usize = 12;

impl Decoder<'_> {
    pub(super) fn depth(&self) -> u32 {
        self.settled + self.unsettled.len() as u32
    }

    /// The register of the value at a depth.
    pub(super) fn home(&self, depth: u32) -> Register {
        Register(self.outline.variables + depth)
    }

    /// The register of the next value to be pushed.
    pub(super) fn top(&self) -> Register {
        self.home(self.depth())
    }

    pub(super) fn note_depth(&mut self, depth: u32) {
        self.decoded.deepest = self.decoded.deepest.max(depth);
    }

    pub(super) fn push(&mut self, operand: Operand) {
        self.unsettled.push(operand);
    }

    /// Pushes values that a micro-operation has written to their own registers.
    pub(super) fn push_results(&mut self, count: u32) {
        if self.unsettled.is_empty() {
            self.settled += count;
        } else {
            (0..count).for_each(|_| self.push(Owned(self.top())));
        }
    }

    /// The top `count` values.
    pub(super) fn expose(&mut self, count: usize) -> &mut [Operand] {
        while self.unsettled.len() < count {
            self.settled -= 1;
            self.unsettled.insert(0, Owned(self.home(self.settled)));
        }
        let below = self.unsettled.len() - count;
        &mut self.unsettled[below..]
    }

    /// Moves each temporary that a rotation has displaced to the register of its depth.
    fn straighten(&mut self) {
        for index in 0..self.unsettled.len() {
            let home = self.home(self.settled + index as u32);
            let Owned(found) = self.unsettled[index] else { continue };
            if found == home {
                continue;
            }
            self.emit(MicroOp::Swap { first: home, second: found });
            for operand in &mut self.unsettled {
                match operand {
                    Owned(register) | Borrowed(register) if *register == home => *register = found,
                    Owned(register) | Borrowed(register) if *register == found => *register = home,
                    _ => {}
                }
            }
        }
    }

    /// Makes the values that `is_chosen` picks, by their index among the unsettled, temporaries in their own registers.
    fn materialize(&mut self, is_chosen: impl Fn(usize, Operand) -> bool) {
        if !self.unsettled.iter().enumerate().any(|(index, &operand)| is_chosen(index, operand)) {
            return;
        }
        self.straighten();
        for index in 0..self.unsettled.len() {
            let from = self.unsettled[index];
            let to = self.home(self.settled + index as u32);
            if is_chosen(index, from) && from != Owned(to) {
                self.emit(MicroOp::Move { to, from });
                self.unsettled[index] = Owned(to);
            }
        }
    }

    /// Puts all values but the top `spared` into their own registers.
    pub(super) fn settle(&mut self, spared: usize) {
        let count = self.unsettled.len().saturating_sub(spared);
        self.materialize(|index, _| index < count);
        self.unsettled.drain(..count);
        self.settled += count as u32;
    }

    pub(super) fn limit_unsettled(&mut self) {
        if self.unsettled.len() > MOST_UNSETTLED {
            self.settle(0);
        }
    }

    /// Gives copies of their own to the values below the top `spared` that stand for a variable which is to change.
    pub(super) fn detach(&mut self, variable: Register, spared: usize) {
        let below = self.unsettled.len().saturating_sub(spared);
        self.materialize(|index, operand| index < below && operand == Borrowed(variable));
    }

    /// Pops `count` values into consecutive registers, and gives the first.
    pub(super) fn pop_window(&mut self, count: u32) -> Register {
        self.straighten();
        let below = self.unsettled.len().saturating_sub(count as usize);
        let first = self.home(self.depth() - count);
        self.materialize(|index, operand| index >= below || matches!(operand, Borrowed(source) if source >= first));
        self.settled -= count - (self.unsettled.len() - below) as u32;
        self.unsettled.truncate(below);
        first
    }

    /// Pops the operands of a micro-operation, deepest first. Only the last of those in `may_be_constant` that is a
    /// constant stays one.
    pub(super) fn pop<const N: usize>(&mut self, may_be_constant: [bool; N]) -> [Operand; N] {
        let exposed = self.expose(N);
        let kept = (0..N).rfind(|&index| may_be_constant[index] && matches!(exposed[index], Constant(_)));
        let below = self.unsettled.len() - N;
        self.materialize(|index, operand| {
            index >= below && Some(index - below) != kept && matches!(operand, Constant(_))
        });
        let (rest, operands) = self.unsettled.split_at(below);
        if rest.iter().any(|operand| matches!(*operand, Borrowed(source) if operands.contains(&Owned(source)))) {
            self.materialize(|index, _| index < below);
        }
        let operands = std::array::from_fn(|index| self.unsettled[below + index]);
        self.unsettled.truncate(below);
        operands
    }

    /// Like [`pop`](Self::pop), and frees the registers above the rest for results.
    pub(super) fn pop_for_result<const N: usize>(&mut self, may_be_constant: [bool; N]) -> [Operand; N] {
        self.straighten();
        self.pop(may_be_constant)
    }

    /// Emits a micro-operation whose result goes to the top of the stack, and pushes that.
    pub(super) fn produce(&mut self, op: impl FnOnce(Register) -> MicroOp) {
        self.emit(op(self.top()));
        self.can_redirect = true;
        self.push_results(1);
    }

    /// The last micro-operation, if its result is on top of the stack and nothing else refers to that.
    fn producer_of_top(&mut self) -> Option<&mut MicroOp> {
        let result = self.steps.last().filter(|_| self.can_redirect)?.op.result()?;
        let is_on_top = self.expose(1)[0] == Owned(result) && !self.unsettled.contains(&Borrowed(result));
        self.steps.last_mut().filter(|_| is_on_top).map(|step| &mut step.op)
    }

    /// Pops the top value into a variable.
    pub(super) fn store(&mut self, variable: Register) {
        self.expose(1);
        self.detach(variable, 1);
        if let Some(result) = self.producer_of_top().and_then(MicroOp::result_mut) {
            *result = variable;
            self.can_redirect = false;
            self.unsettled.pop();
        } else {
            let [from] = self.pop([true]);
            self.emit(MicroOp::Move { to: variable, from });
        }
    }

    /// Pops the top value and drops it.
    pub(super) fn discard(&mut self) {
        if let Some(MicroOp::Call(Call { to, .. }) | MicroOp::Yield { to, .. }) = self.producer_of_top() {
            *to = None;
            self.can_redirect = false;
            self.unsettled.pop();
        } else if let [Owned(register)] = self.pop([true]) {
            self.emit(MicroOp::Clear { register });
        }
    }

    /// Drops values until the stack is no deeper than `level`.
    pub(super) fn cut(&mut self, level: u32) {
        (level..self.depth()).for_each(|_| self.discard());
    }
}
