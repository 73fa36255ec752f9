//! What each opcode decodes to.

use super::stack::Item;
use super::{Decoder, Fault};
use crate::cpu::blocks::BlockKind;
use crate::cpu::cache::Bound;
use crate::cpu::execute::{arithmetic, attribute, compare, container, global, iterate, statement, unwind, variable};
use crate::cpu::uop::{Handler, Register, STRIDE, consumes};
use crate::prelude::*;
use bytecode::{COMPARISONS, Instruction, Op, Operand, Version};

/// In the place of an operand that a micro-operation does not have.
const UNUSED: Item = Item::Borrowed(0);

impl Decoder<'_> {
    pub(super) fn translate(&mut self, instruction: Instruction) -> Result<(), Fault> {
        let Instruction { op, argument, .. } = instruction;
        self.check_index(op, argument)?;
        let target = || instruction.target().unwrap_or_default() as u32;
        let cell = || (self.code.cache.local_count + argument) * STRIDE;
        match op {
            Op::Nop => {}
            Op::PopTop => self.discard(),
            Op::RotTwo => self.expose(2).rotate_right(1),
            Op::RotThree => self.expose(3).rotate_right(1),
            Op::RotFour => self.expose(4).rotate_right(1),
            Op::DupTop => self.duplicate(1),
            Op::DupTopx if (1..=5).contains(&argument) => self.duplicate(argument as usize),
            Op::DupTopx => return Err(format!("DUP_TOPX copies 1 to 5 values, not {argument}")),

            Op::LoadConst => self.push(Item::Constant(argument)),
            Op::LoadFast => {
                self.require_bound(argument);
                self.push(Item::Borrowed(argument * STRIDE));
            }
            Op::StoreFast => {
                self.store(argument * STRIDE);
                self.mark_bound(argument);
            }
            Op::DeleteFast => {
                self.require_bound(argument);
                self.settle(0);
                self.emit(variable::clear, 0, argument * STRIDE, 0);
                self.bound &= !bit(argument);
            }
            Op::LoadClosure => self.push(Item::Borrowed(cell())),
            Op::LoadDeref => self.load(variable::load_cell, cell(), argument),
            Op::StoreDeref => self.store_with(variable::store_cell, cell()),
            Op::LoadGlobal => self.load(global::load, 0, argument),
            Op::LoadName if self.names_are_globals => self.load(global::load, global::AS_NAME, argument),
            Op::LoadName => self.load(global::load_name, 0, argument),
            Op::StoreGlobal => self.store_with(global::store, argument),
            Op::StoreName if self.names_are_globals => self.store_with(global::store, argument),
            Op::StoreName => self.store_with(global::store_name, argument),

            Op::UnaryNot => match self.absorb_branch() {
                Some((truth, target)) => self.pop_jump_if(!truth, target),
                None => self.unary(compare::not),
            },
            Op::UnaryNegative => self.unary(arithmetic::negate),
            Op::UnaryInvert => self.unary(arithmetic::invert),
            Op::CompareOp => self.compare(argument),

            Op::LoadAttr => self.load_attribute(argument),
            Op::StoreAttr => {
                let [value, object] = self.pop([false, false]);
                let uop = self.emit_on(|_| attribute::learn_store, object, value);
                uop.target.set(argument);
                // What a property's setter returns.
                uop.consumes |= consumes::TARGET;
            }
            Op::BinarySubscr => {
                let [object, key] = self.pop_for_result([false, true]);
                self.emit_on(container::item_handler, object, key);
                self.produce();
            }
            Op::StoreSubscr => {
                let [value, object, key] = self.pop([false, false, true]);
                self.emit_with_third(container::set_item_handler, object, key, value);
            }
            Op::ListAppend | Op::SetAdd | Op::MapAdd | Op::StoreMap => self.add_to_display(op, argument)?,
            Op::BuildTuple => self.gather(container::build_tuple, argument),
            Op::BuildList => self.gather(container::build_list, argument),
            Op::UnpackSequence => self.unpack(argument),

            Op::JumpForward | Op::JumpAbsolute => self.jump(target())?,
            Op::PopJumpIfFalse | Op::PopJumpIfTrue => self.pop_jump_if(op == Op::PopJumpIfTrue, argument),
            Op::JumpIfFalseOrPop | Op::JumpIfTrueOrPop => self.jump_or_pop(op == Op::JumpIfTrueOrPop, argument),
            Op::GetIter => self.unary(iterate::get_iter),
            Op::ForIter => self.for_iter(target()),
            Op::SetupLoop => self.open_block(BlockKind::Loop, instruction)?,
            Op::SetupExcept => self.open_block(BlockKind::Except, instruction)?,
            Op::SetupFinally => self.open_block(BlockKind::Finally, instruction)?,
            Op::SetupWith => {
                self.emit_on_stack(statement::enter_with, 0);
                self.open_block(BlockKind::With, instruction)?;
                self.push_results(1);
            }
            Op::PopBlock => self.close_block()?,
            Op::BreakLoop => self.leave_loop(None)?,
            Op::ContinueLoop => self.leave_loop(Some(argument))?,
            Op::EndFinally | Op::WithCleanup => {
                let handler: Handler = if op == Op::EndFinally { unwind::end_finally } else { unwind::with_cleanup };
                self.emit_on_stack(handler, instruction.next as u32);
                self.settled -= 1;
            }
            Op::RaiseVarargs if argument <= 3 => self.end_with(unwind::raise_statement, argument),
            Op::RaiseVarargs => return Err(format!("RAISE_VARARGS takes at most 3 values, not {argument}")),

            Op::CallFunction | Op::CallFunctionVar | Op::CallFunctionKw | Op::CallFunctionVarKw => {
                self.call(instruction)
            }
            Op::ReturnValue => self.return_value(),
            Op::YieldValue => self.yield_value(),
            Op::ImportFrom => {
                self.duplicate(1);
                self.statement(op, argument, 1, true);
            }
            Op::StopCode => return Err("STOP_CODE cannot be executed".to_owned()),
            _ => match arithmetic::operator(op) {
                Some((operator, is_in_place)) => self.arithmetic(operator, is_in_place),
                None => {
                    let effect = op.effect(argument, Version::V2_7);
                    self.statement(op, argument, effect.pops as u32, effect.pushes == 1);
                }
            },
        }
        Ok(())
    }

    fn check_index(&self, op: Op, index: u32) -> Result<(), Fault> {
        let (code, operand) = (self.code, op.operand());
        let count = match operand {
            Operand::Const => code.consts.len(),
            Operand::Name => code.names.len(),
            Operand::Local => code.cache.local_count as usize,
            Operand::Cell => code.cell_vars.len() + code.free_vars.len(),
            Operand::Compare => COMPARISONS.len(),
            _ => return Ok(()),
        };
        let outside = || format!("{} asks for {} {index}, and there are {count}", op.name(), operand.noun());
        if (index as usize) < count { Ok(()) } else { Err(outside()) }
    }

    fn mark_bound(&mut self, local: u32) {
        self.bound |= bit(local);
    }

    fn require_bound(&mut self, local: u32) {
        if self.bound & bit(local) == 0 {
            self.emit(variable::check_bound, 0, local * STRIDE, 0);
            self.mark_bound(local);
        }
    }

    fn duplicate(&mut self, count: usize) {
        for _ in 0..count {
            let copy = match self.expose(count)[0] {
                Item::Owned(register) => Item::Borrowed(register),
                item => item,
            };
            self.push(copy);
        }
    }

    fn load(&mut self, handler: Handler, left: u32, right: u32) {
        self.pop_for_result([]);
        self.emit(handler, 0, left, right);
        self.produce();
    }

    fn store_with(&mut self, handler: Handler, destination: u32) {
        let [value] = self.pop([false]);
        self.emit_on(|_| handler, value, Item::Borrowed(destination));
    }

    fn unary(&mut self, handler: Handler) {
        let [operand] = self.pop_for_result([false]);
        self.emit_on(|_| handler, operand, UNUSED);
        self.produce();
    }

    fn arithmetic(&mut self, operator: BinaryOp, is_in_place: bool) {
        let [left, right] = self.pop_for_result([true, true]);
        let uop = self.emit_on(|form| arithmetic::handler(operator, form), left, right);
        uop.variant.set(arithmetic::variant(operator, is_in_place));
        self.produce();
    }

    fn compare(&mut self, comparison: u32) {
        let comparison = comparison as u8;
        let branch = self.absorb_branch();
        if branch.is_some() {
            self.settle(2);
        }
        let [left, right] = self.pop_for_result([false, true]);
        let truth = branch.map(|(truth, _)| truth);
        self.emit_on(|form| compare::handler(comparison, form, truth), left, right).variant.set(comparison);
        match branch {
            Some((_, target)) => self.branch_to(target),
            None => self.produce(),
        }
    }

    /// A store has no result, so its third operand takes that place.
    fn emit_with_third(&mut self, handler: impl FnOnce(u8) -> Handler, left: Item, right: Item, third: Item) {
        let uop = self.emit_on(handler, left, right);
        uop.target.set(third.register());
        uop.consumes |= third.consumed_as(consumes::TARGET);
    }

    /// Adds to the list, set or dict that a display or a comprehension is building further down the stack.
    fn add_to_display(&mut self, op: Op, argument: u32) -> Result<(), Fault> {
        let is_pair = matches!(op, Op::MapAdd | Op::StoreMap);
        let (distance, operands) = (if op == Op::StoreMap { 1 } else { argument }, 1 + usize::from(is_pair));
        if distance == 0 {
            return Err(format!("{} 0 names no container", op.name()));
        }
        self.settle(operands);
        let display = Item::Borrowed(self.home(self.depth() - operands as u32 - distance));
        if is_pair {
            let [value, key] = self.pop([false, false]);
            self.emit_with_third(|_| container::add_pair, display, key, value);
        } else {
            let [item] = self.pop([false]);
            let handler: Handler = if op == Op::ListAppend { container::append } else { container::add_member };
            self.emit_on(|_| handler, display, item);
        }
        Ok(())
    }

    /// If the next instruction stores into a variable, takes that over, and gives the variable's register.
    pub(super) fn absorb_store(&mut self) -> Option<Register> {
        let store = self.absorbable()?;
        (store.op == Op::StoreFast && store.argument < self.code.cache.local_count).then(|| {
            self.mark_bound(store.argument);
            self.next = Some(store.next as u32);
            self.cost += 1;
            store.argument * STRIDE
        })
    }

    /// A few items go straight to the variables that they are for.
    fn unpack(&mut self, count: u32) {
        self.settle(1);
        let [source] = self.pop_for_result([false]);
        let (first, mut on_stack, mut registers) = (self.top(), count, [0; container::MOST_ADDRESSED]);
        for (register, depth) in registers.get_mut(..count as usize).into_iter().flatten().zip((0..count).rev()) {
            let variable = if on_stack == depth + 1 { self.absorb_store() } else { None };
            on_stack -= u32::from(variable.is_some());
            *register = variable.unwrap_or(first + depth * STRIDE);
        }
        let uop = self.emit_on(|_| container::unpack_handler(count as usize), source, Item::Borrowed(count));
        uop.target.set(first);
        uop.list_registers(registers);
        self.push_results(on_stack);
    }

    fn gather(&mut self, handler: Handler, count: u32) {
        let first = self.pop_window(count);
        self.emit(handler, 0, first, count);
        self.produce();
    }

    /// An instruction with no handler of its own takes its operands from the stack, as in a plain stack machine.
    fn statement(&mut self, op: Op, argument: u32, pops: u32, has_result: bool) {
        if matches!(op, Op::ExecStmt | Op::ImportStar) {
            // These two may write any variable.
            self.settle(0);
        }
        let first = self.pop_window(pops);
        let uop = self.emit(statement::execute, 0, first, argument);
        uop.variant.set(op as u8);
        uop.cache[1].set(pops.into());
        if has_result {
            self.produce();
        }
    }
}

fn bit(local: u32) -> Bound {
    Bound::unbounded_shl(1, local)
}
