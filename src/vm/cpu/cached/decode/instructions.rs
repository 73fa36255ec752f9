//! What each opcode decodes to.

use bytecode::{Effect, Instruction, Op};

use super::{Decoder, Fault};
use crate::cpu::blocks::BlockKind;
use crate::cpu::cached::micro_op::{Bound, MOST_ADDRESSED, MicroOp, Operand, Register};
use crate::cpu::operations::compare::Test;
use crate::prelude::{BinaryOp, UnaryOp};

impl Decoder<'_> {
    pub(super) fn translate(&mut self, instruction: Instruction, effect: Effect) -> Result<(), Fault> {
        let Instruction { op, argument, next, .. } = instruction;
        self.check_index(op, argument)?;
        let target = || instruction.target().unwrap_or_default() as u32;
        let name = argument;
        let local = Register(argument);
        let cell = Register(self.outline.locals.wrapping_add(argument));
        let names_are_globals = self.mode.names_are_globals;
        match op {
            Op::Nop => {}
            Op::PopTop => self.discard(),
            Op::RotTwo => self.expose(2).rotate_right(1),
            Op::RotThree => self.expose(3).rotate_right(1),
            Op::RotFour => self.expose(4).rotate_right(1),
            Op::DupTop => self.duplicate(1),
            Op::DupTopx if (1..=5).contains(&argument) => self.duplicate(argument as usize),

            Op::LoadConst => self.push(Operand::Constant(argument)),
            Op::LoadFast => {
                self.require_bound(local);
                self.push(Operand::Borrowed(local));
            }
            Op::StoreFast => {
                self.store(local);
                self.bound |= bit(local);
            }
            Op::DeleteFast => {
                self.require_bound(local);
                self.settle(0);
                self.emit(MicroOp::Clear { register: local });
                self.bound &= !bit(local);
            }
            Op::LoadClosure => self.push(Operand::Borrowed(cell)),
            Op::LoadDeref => self.load(|to| MicroOp::LoadCell { to, cell }),
            Op::StoreDeref => self.consume(|value| MicroOp::StoreCell { cell, value }),
            Op::LoadGlobal => self.load(|to| MicroOp::LoadGlobal { to, name, is_name: false }),
            Op::LoadName if names_are_globals => self.load(|to| MicroOp::LoadGlobal { to, name, is_name: true }),
            Op::LoadName => self.load(|to| MicroOp::LoadName { to, name }),
            Op::StoreName if !names_are_globals => self.consume(|value| MicroOp::StoreName { name, value }),
            Op::StoreName | Op::StoreGlobal => self.consume(|value| MicroOp::StoreGlobal { name, value }),

            Op::UnaryNot => match self.absorb_branch() {
                Some((when, target)) => self.pop_jump_if(!when, target),
                None => self.transform(|to, operand| MicroOp::Not { to, operand }),
            },
            Op::UnaryPositive => self.unary(UnaryOp::Positive),
            Op::UnaryNegative => self.unary(UnaryOp::Negative),
            Op::UnaryInvert => self.unary(UnaryOp::Invert),
            Op::CompareOp => self.compare(Test::ALL[argument as usize]),

            Op::LoadAttr => self.load_attribute(name),
            Op::StoreAttr => {
                let [value, object] = self.pop([false, false]);
                self.emit(MicroOp::StoreAttribute { object, name, value });
            }
            Op::BinarySubscr => {
                let [object, key] = self.pop_for_result([false, true]);
                self.produce(|to| MicroOp::LoadItem { to, object, key });
            }
            Op::StoreSubscr => {
                let [value, object, key] = self.pop([false, false, true]);
                self.emit(MicroOp::StoreItem { object, key, value });
            }
            Op::StoreMap => self.add_to_display(op, 1),
            Op::ListAppend | Op::SetAdd | Op::MapAdd if argument != 0 => self.add_to_display(op, argument),
            Op::BuildTuple => {
                let first = self.pop_window(argument);
                self.produce(|to| MicroOp::BuildTuple { to, first, count: argument });
            }
            Op::BuildList => {
                let first = self.pop_window(argument);
                self.produce(|to| MicroOp::BuildList { to, first, count: argument });
            }
            Op::UnpackSequence => self.unpack(argument),

            Op::JumpForward | Op::JumpAbsolute => self.jump(target())?,
            Op::PopJumpIfFalse | Op::PopJumpIfTrue => self.pop_jump_if(op == Op::PopJumpIfTrue, argument),
            Op::JumpIfFalseOrPop | Op::JumpIfTrueOrPop => self.jump_or_pop(op == Op::JumpIfTrueOrPop, argument),
            Op::GetIter => self.transform(|to, iterable| MicroOp::GetIterator { to, iterable }),
            Op::ForIter => self.for_iter(target()),
            Op::SetupLoop => self.open_block(BlockKind::Loop, target())?,
            Op::SetupExcept => self.open_block(BlockKind::Except, target())?,
            Op::SetupFinally => self.open_block(BlockKind::Finally, target())?,
            Op::SetupWith => {
                let manager = self.home(self.depth() - 1);
                self.emit_on_stack(|_| MicroOp::EnterWith { to: manager.plus(1), manager });
                self.open_block(BlockKind::With, target())?;
                self.push_results(1);
            }
            Op::PopBlock => self.close_block()?,
            Op::BreakLoop => self.leave_loop(None)?,
            Op::ContinueLoop => self.leave_loop(Some(argument))?,
            Op::EndFinally => {
                self.emit_on_stack(|depth| MicroOp::EndFinally { depth });
                self.settled -= 1;
            }
            Op::WithCleanup => {
                self.emit_on_stack(|depth| MicroOp::WithCleanup { depth, next: next as u32 });
                self.settled -= 1;
            }
            Op::RaiseVarargs if argument <= 3 => {
                let first = self.home(self.depth() - argument);
                self.end_with(|_| MicroOp::Raise { first, count: argument });
            }

            Op::CallFunction | Op::CallFunctionVar | Op::CallFunctionKw | Op::CallFunctionVarKw => {
                self.call(op, argument)
            }
            Op::ReturnValue => self.return_value(),
            Op::YieldValue => self.yield_value(effect.pushes == 1),
            Op::ImportFrom => {
                self.duplicate(1);
                self.on_stack(op, argument, 1, true);
            }

            Op::JumpIfFalse | Op::JumpIfTrue => self.jump_and_keep(instruction),
            Op::OldListAppend => self.append_and_pop_list(),

            Op::DupTopx | Op::ListAppend | Op::SetAdd | Op::MapAdd | Op::RaiseVarargs => {
                return Err(Fault::BadArgument { op, argument });
            }
            Op::StopCode => return Err(Fault::NotExecutable(op)),
            _ if let Some((operator, is_in_place)) = operator(op) => self.binary(operator, is_in_place),
            _ => self.on_stack(op, argument, effect.pops as u32, effect.pushes == 1),
        }
        Ok(())
    }

    fn check_index(&self, op: Op, index: u32) -> Result<(), Fault> {
        let count = match op.operand() {
            bytecode::Operand::Const => self.outline.constants,
            bytecode::Operand::Name => self.outline.names,
            bytecode::Operand::Local => self.outline.locals,
            bytecode::Operand::Cell => self.outline.variables - self.outline.locals,
            bytecode::Operand::Compare => Test::ALL.len() as u32,
            _ => return Ok(()),
        };
        if index < count { Ok(()) } else { Err(Fault::OutOfRange { op, index, count }) }
    }

    fn require_bound(&mut self, local: Register) {
        if self.bound & bit(local) == 0 {
            self.emit(MicroOp::CheckBound { local });
            self.bound |= bit(local);
        }
    }

    fn duplicate(&mut self, count: usize) {
        for _ in 0..count {
            let copy = match self.expose(count)[0] {
                Operand::Owned(register) => Operand::Borrowed(register),
                operand => operand,
            };
            self.push(copy);
        }
    }

    /// For an instruction that pops nothing and pushes one value.
    fn load(&mut self, op: impl FnOnce(Register) -> MicroOp) {
        self.pop_for_result([]);
        self.produce(op);
    }

    /// For one that pops one value and pushes nothing.
    pub(super) fn consume(&mut self, op: impl FnOnce(Operand) -> MicroOp) {
        let [value] = self.pop([false]);
        self.emit(op(value));
    }

    /// For one that pops one value and pushes one.
    fn transform(&mut self, op: impl FnOnce(Register, Operand) -> MicroOp) {
        let [operand] = self.pop_for_result([false]);
        self.produce(|to| op(to, operand));
    }

    fn unary(&mut self, operator: UnaryOp) {
        self.transform(|to, operand| MicroOp::Unary { to, operator, operand });
    }

    fn binary(&mut self, operator: BinaryOp, is_in_place: bool) {
        // A string in the variable that gets the sum may grow in place, and no copy on the stack may see that.
        if operator == BinaryOp::Add
            && self.unsettled.len() > 2
            && let Some(variable) = self.next_store()
        {
            self.detach(variable, 2);
        }
        let [left, right] = self.pop_for_result([true, true]);
        self.produce(|to| MicroOp::Binary { to, operator, is_in_place, left, right });
    }

    fn compare(&mut self, test: Test) {
        let branch = self.absorb_branch();
        if branch.is_some() {
            self.settle(2);
        }
        let [left, right] = self.pop_for_result([false, true]);
        let Some((when, offset)) = branch else { return self.produce(|to| MicroOp::Compare { to, test, left, right }) };
        let target = self.target(self.place(offset));
        self.emit(MicroOp::BranchOnCompare { test, left, right, when, target });
    }

    /// Adds to the list, set or dict that a display or a comprehension is building `distance` places down the stack.
    fn add_to_display(&mut self, op: Op, distance: u32) {
        let operands = if matches!(op, Op::MapAdd | Op::StoreMap) { 2 } else { 1 };
        self.settle(operands as usize);
        let display = self.home(self.depth() - operands - distance);
        match op {
            Op::ListAppend => self.consume(|item| MicroOp::Append { list: display, item }),
            Op::SetAdd => self.consume(|member| MicroOp::AddMember { set: display, member }),
            _ => {
                let [value, key] = self.pop([false, false]);
                self.emit(MicroOp::AddPair { dict: display, key, value });
            }
        }
    }

    /// The local that the next instruction stores into.
    fn next_store(&self) -> Option<Register> {
        let store = self.fetch(self.next?).ok()?;
        (store.op == Op::StoreFast && store.argument < self.outline.locals).then_some(Register(store.argument))
    }

    /// If the next instruction stores into a local, takes that over, and gives the local.
    pub(super) fn absorb_store(&mut self) -> Option<Register> {
        let local = self.next_store()?;
        self.absorb(self.absorbable()?);
        self.bound |= bit(local);
        Some(local)
    }

    /// A few items go straight to the variables that they are for.
    fn unpack(&mut self, count: u32) {
        self.settle(1);
        let [source] = self.pop_for_result([false]);
        let (first, mut on_stack) = (self.top(), count);
        let mut to = [first; MOST_ADDRESSED];
        for (register, depth) in to.get_mut(..count as usize).into_iter().flatten().zip((0..count).rev()) {
            let variable = if on_stack == depth + 1 { self.absorb_store() } else { None };
            on_stack -= u32::from(variable.is_some());
            *register = variable.unwrap_or(first.plus(depth));
        }
        self.emit(MicroOp::Unpack { to, source, count });
        self.push_results(on_stack);
    }

    fn on_stack(&mut self, op: Op, argument: u32, count: u32, has_result: bool) {
        if matches!(op, Op::ExecStmt | Op::ImportStar) {
            // These two may write any variable.
            self.settle(0);
        }
        let first = self.pop_window(count);
        let with_result = |to| MicroOp::OnStack { to, op, argument, first, count };
        if has_result { self.produce(|to| with_result(Some(to))) } else { self.emit(with_result(None)) }
    }
}

fn bit(local: Register) -> Bound {
    Bound::unbounded_shl(1, local.0)
}

/// The operator of an opcode, and whether it works in place.
fn operator(op: Op) -> Option<(BinaryOp, bool)> {
    let (operator, in_place) = match op {
        Op::BinaryAdd | Op::InplaceAdd => (BinaryOp::Add, Op::InplaceAdd),
        Op::BinarySubtract | Op::InplaceSubtract => (BinaryOp::Subtract, Op::InplaceSubtract),
        Op::BinaryMultiply | Op::InplaceMultiply => (BinaryOp::Multiply, Op::InplaceMultiply),
        Op::BinaryDivide | Op::InplaceDivide => (BinaryOp::Divide, Op::InplaceDivide),
        Op::BinaryTrueDivide | Op::InplaceTrueDivide => (BinaryOp::TrueDivide, Op::InplaceTrueDivide),
        Op::BinaryFloorDivide | Op::InplaceFloorDivide => (BinaryOp::FloorDivide, Op::InplaceFloorDivide),
        Op::BinaryModulo | Op::InplaceModulo => (BinaryOp::Modulo, Op::InplaceModulo),
        Op::BinaryPower | Op::InplacePower => (BinaryOp::Power, Op::InplacePower),
        Op::BinaryLshift | Op::InplaceLshift => (BinaryOp::LeftShift, Op::InplaceLshift),
        Op::BinaryRshift | Op::InplaceRshift => (BinaryOp::RightShift, Op::InplaceRshift),
        Op::BinaryAnd | Op::InplaceAnd => (BinaryOp::And, Op::InplaceAnd),
        Op::BinaryXor | Op::InplaceXor => (BinaryOp::Xor, Op::InplaceXor),
        Op::BinaryOr | Op::InplaceOr => (BinaryOp::Or, Op::InplaceOr),
        _ => return None,
    };
    Some((operator, op == in_place))
}
