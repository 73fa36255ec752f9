//! The plain CPU: fetch a byte and its argument from `co_code`, decode it, and execute it on a stack of values.
//!
//! This is the machine as a book would describe it. It runs `--no-cache`, the trace, the debugger and
//! `sys.settrace`, and the faster CPUs are tested against it. [`machine`] has the program counter and the value stack,
//! and [`unwind`] the blocks.
#![forbid(unsafe_code)]

mod machine;
mod unwind;

use bytecode::{Op, Operand};

use self::machine::Cpu;
pub use self::machine::State;
use super::blocks::{BlockKind, Departure};
use super::faults::Fault;
use super::frame::Frame;
use super::operations::exceptions::{self, Thrown};
use super::operations::{containers, definitions, variables};
use crate::object::class::build_class;
use crate::object::mapping::Set;
use crate::output::printing;
use crate::prelude::*;

/// How a frame has been left, other than by an exception.
pub enum Outcome {
    Returned(Value),
    Yielded(Value),
}

/// What a frame gets as it begins, or goes on after a `yield`.
pub enum Resumption {
    Send(Value),
    Throw(Error),
}

/// A bound of a slice that is left out.
const OPEN: &Value = &Value::UNBOUND;

/// Runs a frame until it returns, yields or fails.
pub fn run(frame: &Frame, variables: &[Field], state: &State, resumption: Resumption) -> Result<Outcome> {
    let mut cpu = Cpu::new(frame, variables, state);
    cpu.resume(resumption)?;
    loop {
        match execute(&mut cpu) {
            Ok(outcome) => return Ok(outcome),
            // If no block of this frame has a handler, the exception goes to the caller.
            Err(exception) => cpu.go_to_handler(exception)?,
        }
    }
}

/// Executes instructions until the frame is left or one of them raises an exception.
#[inline(always)]
fn execute(cpu: &mut Cpu) -> Result<Outcome, Thrown> {
    let frame = cpu.frame;
    loop {
        cpu.begin_instruction()?;

        // Fetch and decode.
        let opcode = cpu.fetch_byte()?;
        let op = cpu.decode(opcode)?;
        let argument = if op.operand() != Operand::None || cpu.follows_prefix() { cpu.fetch_argument()? } else { 0 };
        cpu.check_room(op, argument)?;

        // Execute.
        match op {
            // The stack
            Op::Nop => {}
            Op::PopTop => drop(cpu.pop()?),
            Op::RotTwo => cpu.rotate(2)?,
            Op::RotThree => cpu.rotate(3)?,
            Op::RotFour => cpu.rotate(4)?,
            Op::DupTop => cpu.push(cpu.peek(1)?),
            Op::DupTopx => {
                cpu.require_argument(1..=5)?;
                for _ in 0..argument {
                    cpu.push(cpu.peek(argument)?);
                }
            }
            Op::ExtendedArg => cpu.extend_next_argument(argument)?,

            // Constants and variables
            Op::LoadConst => cpu.push(cpu.constant(argument)?),
            Op::LoadFast => {
                let value = cpu.local(argument)?.get().bound();
                cpu.push(value.ok_or_else(|| variables::unbound_local(frame, argument))?);
            }
            Op::StoreFast => cpu.local(argument)?.set(cpu.pop()?),
            Op::DeleteFast => {
                let value = cpu.local(argument)?.replace(Value::UNBOUND).bound();
                value.ok_or_else(|| variables::unbound_local(frame, argument))?;
            }
            Op::LoadClosure => cpu.push(cpu.cell(argument)?.into()),
            Op::LoadDeref => {
                let value = cpu.cell(argument)?.0.get().bound();
                cpu.push(value.ok_or_else(|| variables::empty_cell(frame.code(), argument))?);
            }
            Op::StoreDeref => cpu.cell(argument)?.0.set(cpu.pop()?),
            Op::LoadGlobal => cpu.push(variables::load_global(frame, cpu.name(argument)?)?),
            Op::StoreGlobal => frame.globals().set_name(cpu.name(argument)?, cpu.pop()?),
            Op::DeleteGlobal => variables::delete_global(frame, cpu.name(argument)?)?,
            Op::LoadName => cpu.push(variables::load_name(frame, cpu.name(argument)?)?),
            Op::StoreName => variables::store_name(frame, cpu.name(argument)?, cpu.pop()?)?,
            Op::DeleteName => variables::delete_name(frame, cpu.name(argument)?)?,
            Op::LoadLocals => cpu.push(frame.namespace()),

            // Operators
            Op::UnaryPositive => cpu.push(cpu.pop()?.unary(UnaryOp::Positive)?),
            Op::UnaryNegative => cpu.push(cpu.pop()?.unary(UnaryOp::Negative)?),
            Op::UnaryInvert => cpu.push(cpu.pop()?.unary(UnaryOp::Invert)?),
            Op::UnaryNot => cpu.push(Value::bool(!cpu.pop()?.is_true()?)),
            Op::UnaryConvert => cpu.push(cpu.pop()?.repr()?.into()),
            Op::BinaryAdd => cpu.binary(BinaryOp::Add)?,
            Op::BinarySubtract => cpu.binary(BinaryOp::Subtract)?,
            Op::BinaryMultiply => cpu.binary(BinaryOp::Multiply)?,
            Op::BinaryDivide => cpu.binary(BinaryOp::Divide)?,
            Op::BinaryTrueDivide => cpu.binary(BinaryOp::TrueDivide)?,
            Op::BinaryFloorDivide => cpu.binary(BinaryOp::FloorDivide)?,
            Op::BinaryModulo => cpu.binary(BinaryOp::Modulo)?,
            Op::BinaryPower => cpu.binary(BinaryOp::Power)?,
            Op::BinaryLshift => cpu.binary(BinaryOp::LeftShift)?,
            Op::BinaryRshift => cpu.binary(BinaryOp::RightShift)?,
            Op::BinaryAnd => cpu.binary(BinaryOp::And)?,
            Op::BinaryXor => cpu.binary(BinaryOp::Xor)?,
            Op::BinaryOr => cpu.binary(BinaryOp::Or)?,
            Op::InplaceAdd => cpu.in_place(BinaryOp::Add)?,
            Op::InplaceSubtract => cpu.in_place(BinaryOp::Subtract)?,
            Op::InplaceMultiply => cpu.in_place(BinaryOp::Multiply)?,
            Op::InplaceDivide => cpu.in_place(BinaryOp::Divide)?,
            Op::InplaceTrueDivide => cpu.in_place(BinaryOp::TrueDivide)?,
            Op::InplaceFloorDivide => cpu.in_place(BinaryOp::FloorDivide)?,
            Op::InplaceModulo => cpu.in_place(BinaryOp::Modulo)?,
            Op::InplacePower => cpu.in_place(BinaryOp::Power)?,
            Op::InplaceLshift => cpu.in_place(BinaryOp::LeftShift)?,
            Op::InplaceRshift => cpu.in_place(BinaryOp::RightShift)?,
            Op::InplaceAnd => cpu.in_place(BinaryOp::And)?,
            Op::InplaceXor => cpu.in_place(BinaryOp::Xor)?,
            Op::InplaceOr => cpu.in_place(BinaryOp::Or)?,
            Op::CompareOp => {
                let (left, right) = cpu.pop_two()?;
                cpu.push(cpu.test(argument)?.apply(&left, &right)?);
            }

            // Attributes and subscripts
            Op::LoadAttr => cpu.push(cpu.pop()?.cached_attribute(cpu.name(argument)?)?),
            Op::StoreAttr => {
                let (value, object) = cpu.pop_two()?;
                object.set_cached_attribute(cpu.name(argument)?, value)?;
            }
            Op::DeleteAttr => cpu.pop()?.delete_attribute(cpu.name(argument)?)?,
            Op::BinarySubscr => {
                let (object, key) = cpu.pop_two()?;
                cpu.push(object.item(&key)?);
            }
            Op::StoreSubscr => {
                let (value, object, key) = cpu.pop_three()?;
                object.set_item(&key, value)?;
            }
            Op::DeleteSubscr => {
                let (object, key) = cpu.pop_two()?;
                object.delete_item(&key)?;
            }

            // Slices
            Op::Slice0 => cpu.push(cpu.pop()?.slice(OPEN, OPEN)?),
            Op::Slice1 => {
                let (object, start) = cpu.pop_two()?;
                cpu.push(object.slice(&start, OPEN)?);
            }
            Op::Slice2 => {
                let (object, stop) = cpu.pop_two()?;
                cpu.push(object.slice(OPEN, &stop)?);
            }
            Op::Slice3 => {
                let (object, start, stop) = cpu.pop_three()?;
                cpu.push(object.slice(&start, &stop)?);
            }
            Op::StoreSlice0 => {
                let (value, object) = cpu.pop_two()?;
                object.write_slice(OPEN, OPEN, Some(value))?;
            }
            Op::StoreSlice1 => {
                let (value, object, start) = cpu.pop_three()?;
                object.write_slice(&start, OPEN, Some(value))?;
            }
            Op::StoreSlice2 => {
                let (value, object, stop) = cpu.pop_three()?;
                object.write_slice(OPEN, &stop, Some(value))?;
            }
            Op::StoreSlice3 => {
                let (object, start, stop) = cpu.pop_three()?;
                object.write_slice(&start, &stop, Some(cpu.pop()?))?;
            }
            Op::DeleteSlice0 => cpu.pop()?.write_slice(OPEN, OPEN, None)?,
            Op::DeleteSlice1 => {
                let (object, start) = cpu.pop_two()?;
                object.write_slice(&start, OPEN, None)?;
            }
            Op::DeleteSlice2 => {
                let (object, stop) = cpu.pop_two()?;
                object.write_slice(OPEN, &stop, None)?;
            }
            Op::DeleteSlice3 => {
                let (object, start, stop) = cpu.pop_three()?;
                object.write_slice(&start, &stop, None)?;
            }

            // Containers
            Op::BuildTuple => cpu.push(Tuple::new(cpu.pop_many(argument)?).into()),
            Op::BuildList => cpu.push(cpu.pop_many(argument)?.into_vec().into()),
            Op::BuildSet => cpu.push(containers::build_set(&cpu.pop_many(argument)?)?),
            Op::BuildMap => cpu.push(containers::build_map(argument)?),
            Op::BuildSlice => cpu.push(containers::build_slice(&cpu.pop_many(if argument == 3 { 3 } else { 2 })?)),
            Op::StoreMap => {
                let (value, key) = cpu.pop_two()?;
                containers::display::<Dict>(frame, &cpu.peek(1)?)?.set(key, value)?;
            }
            Op::ListAppend => {
                let item = cpu.pop()?;
                containers::display::<List>(frame, &cpu.peek(argument)?)?.push(item);
            }
            Op::SetAdd => {
                let member = cpu.pop()?;
                containers::display::<Set>(frame, &cpu.peek(argument)?)?.add(member)?;
            }
            Op::MapAdd => {
                let (value, key) = cpu.pop_two()?;
                containers::display::<Dict>(frame, &cpu.peek(argument)?)?.set(key, value)?;
            }
            Op::UnpackSequence => {
                for item in containers::unpack(&cpu.pop()?, argument as usize)?.into_iter().rev() {
                    cpu.push(item);
                }
            }

            // Jumps
            Op::JumpForward => cpu.jump_to(cpu.ahead(argument))?,
            Op::JumpAbsolute => cpu.jump_to(argument)?,
            Op::PopJumpIfFalse => {
                if !cpu.pop()?.is_true()? {
                    cpu.jump_to(argument)?;
                }
            }
            Op::PopJumpIfTrue => {
                if cpu.pop()?.is_true()? {
                    cpu.jump_to(argument)?;
                }
            }
            Op::JumpIfFalseOrPop => match cpu.peek(1)?.is_true()? {
                false => cpu.jump_to(argument)?,
                true => drop(cpu.pop()?),
            },
            Op::JumpIfTrueOrPop => match cpu.peek(1)?.is_true()? {
                true => cpu.jump_to(argument)?,
                false => drop(cpu.pop()?),
            },
            Op::GetIter => cpu.push(cpu.pop()?.iterator()?),
            Op::ForIter => match containers::next_item(frame, &cpu.peek(1)?)? {
                Some(item) => cpu.push(item),
                None => {
                    cpu.pop()?;
                    cpu.jump_to(cpu.ahead(argument))?;
                }
            },

            // Blocks and exceptions
            Op::SetupLoop => cpu.open_block(BlockKind::Loop, cpu.ahead(argument))?,
            Op::SetupExcept => cpu.open_block(BlockKind::Except, cpu.ahead(argument))?,
            Op::SetupFinally => cpu.open_block(BlockKind::Finally, cpu.ahead(argument))?,
            Op::SetupWith => {
                let [exit, enter] = exceptions::context_methods(&cpu.pop()?)?;
                cpu.push(exit);
                let entered = enter.call(&[])?;
                cpu.open_block(BlockKind::With, cpu.ahead(argument))?;
                cpu.push(entered);
            }
            Op::PopBlock => cpu.close_block()?,
            Op::BreakLoop => cpu.leave_loop(Departure::Break)?,
            Op::ContinueLoop => cpu.leave_loop(Departure::Continue(argument))?,
            Op::WithCleanup => cpu.call_exit_method()?,
            Op::EndFinally => {
                if let Some(result) = cpu.end_finally()? {
                    return Ok(Outcome::Returned(result));
                }
            }
            Op::RaiseVarargs => {
                cpu.require_argument(0..=3)?;
                return Err(exceptions::raise(&mut cpu.pop_many(argument)?));
            }

            // Functions and classes
            Op::CallFunction => cpu.call(argument, None, None)?,
            Op::CallFunctionVar => cpu.call(argument, Some(cpu.pop()?), None)?,
            Op::CallFunctionKw => cpu.call(argument, None, Some(cpu.pop()?))?,
            Op::CallFunctionVarKw => {
                let (sequence, mapping) = cpu.pop_two()?;
                cpu.call(argument, Some(sequence), Some(mapping))?;
            }
            Op::ReturnValue => {
                // A `finally` clause may have to run first.
                if let Some(result) = cpu.depart(Departure::Return(cpu.pop()?))? {
                    return Ok(Outcome::Returned(result));
                }
            }
            Op::YieldValue => return Ok(Outcome::Yielded(cpu.suspend()?)),
            Op::MakeFunction => {
                let code = cpu.pop()?;
                cpu.push(definitions::make_function(frame, &code, &cpu.pop_many(argument)?, None)?);
            }
            Op::MakeClosure => {
                let code = cpu.pop()?;
                let cells = cpu.pop_cells(&code)?;
                cpu.push(definitions::make_function(frame, &code, &cpu.pop_many(argument)?, Some(&cells))?);
            }
            Op::BuildClass => {
                let (name, bases, namespace) = cpu.pop_three()?;
                cpu.push(build_class(&name, &bases, &namespace)?);
            }

            // Statements
            Op::ImportName => {
                let names = cpu.pop()?;
                let level = cpu.pop_level()?;
                cpu.push(definitions::import(frame, cpu.name(argument)?, &level, &names)?);
            }
            Op::ImportFrom => cpu.push(definitions::import_from(&cpu.peek(1)?, cpu.name(argument)?)?),
            Op::ImportStar => definitions::import_star(frame, cpu.variables, &cpu.pop()?)?,
            Op::ExecStmt => {
                let (program, globals, locals) = cpu.pop_three()?;
                definitions::exec(frame, cpu.variables, &program, &globals, &locals)?;
            }
            Op::PrintExpr => printing::display(&cpu.pop()?)?,
            Op::PrintItem => printing::print_item(&Value::NONE, &cpu.pop()?)?,
            Op::PrintItemTo => {
                let (item, file) = cpu.pop_two()?;
                printing::print_item(&file, &item)?;
            }
            Op::PrintNewline => printing::print_newline(&Value::NONE)?,
            Op::PrintNewlineTo => printing::print_newline(&cpu.pop()?)?,

            // Only before 2.7
            Op::JumpIfFalse => {
                if !cpu.peek(1)?.is_true()? {
                    cpu.jump_to(cpu.ahead(argument))?;
                }
            }
            Op::JumpIfTrue => {
                if cpu.peek(1)?.is_true()? {
                    cpu.jump_to(cpu.ahead(argument))?;
                }
            }
            Op::OldListAppend => {
                let (list, item) = cpu.pop_two()?;
                containers::display::<List>(frame, &list)?.push(item);
            }

            // `STOP_CODE`, and the instructions of other versions.
            _ => return Err(frame.fault(Fault::NotExecutable(op)).into()),
        }
    }
}
