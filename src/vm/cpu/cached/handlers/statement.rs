//! The instructions that are too rare or too slow to need a handler of their own.

use bytecode::{Op, Version};

use super::{Cpu, Flow};
use crate::cpu::faults::Fault;
use crate::cpu::frame::Frame;
use crate::cpu::operations::{containers, definitions, variables};
use crate::object::class::build_class;
use crate::output::printing;
use crate::prelude::*;

/// The cache holds the opcode, and the operands lie in a row.
pub unsafe fn execute(cpu: Cpu) -> Flow {
    let (uop, frame) = (cpu.uop(), cpu.save());
    let outcome = perform(frame, frame.variables(), Op::ALL[uop.cached_number()], cpu.argument(), cpu.row());
    cpu.clear(uop.left, uop.right as usize);
    match outcome.transpose() {
        Some(outcome) => cpu.complete(outcome),
        None => cpu.advance().poll(),
    }
}

#[inline(always)]
fn perform(frame: &Frame, variables: &[Field], op: Op, argument: u32, operands: &[Value]) -> Result<Option<Value>> {
    let name = || &*frame.code().names[argument as usize];
    let open = &Value::UNBOUND;
    let done = |outcome: Result<()>| outcome.map(|()| None);
    let result = match (op, operands) {
        (Op::UnaryConvert, [value]) => value.repr()?.into(),

        (Op::Slice0, [object]) => object.slice(open, open)?,
        (Op::Slice1, [object, start]) => object.slice(start, open)?,
        (Op::Slice2, [object, stop]) => object.slice(open, stop)?,
        (Op::Slice3, [object, start, stop]) => object.slice(start, stop)?,
        (Op::StoreSlice0, [value, object]) => return done(object.write_slice(open, open, Some(value.clone()))),
        (Op::StoreSlice1, [value, object, start]) => return done(object.write_slice(start, open, Some(value.clone()))),
        (Op::StoreSlice2, [value, object, stop]) => return done(object.write_slice(open, stop, Some(value.clone()))),
        (Op::StoreSlice3, [value, object, start, stop]) => {
            return done(object.write_slice(start, stop, Some(value.clone())));
        }
        (Op::DeleteSlice0, [object]) => return done(object.write_slice(open, open, None)),
        (Op::DeleteSlice1, [object, start]) => return done(object.write_slice(start, open, None)),
        (Op::DeleteSlice2, [object, stop]) => return done(object.write_slice(open, stop, None)),
        (Op::DeleteSlice3, [object, start, stop]) => return done(object.write_slice(start, stop, None)),

        (Op::DeleteSubscr, [object, key]) => return done(object.delete_item(key)),
        (Op::DeleteAttr, [object]) => return done(object.delete_attribute(name())),
        (Op::DeleteGlobal, []) => return done(variables::delete_global(frame, name())),
        (Op::DeleteName, []) => return done(variables::delete_name(frame, name())),
        (Op::LoadLocals, []) => frame.namespace(),

        (Op::BuildSlice, parts) => containers::build_slice(parts),
        (Op::BuildMap, []) => containers::build_map(argument)?,
        (Op::BuildSet, members) => containers::build_set(members)?,
        (Op::BuildClass, [name, bases, namespace]) => build_class(name, bases, namespace)?,
        (Op::MakeFunction, [defaults @ .., code]) => definitions::make_function(frame, code, defaults, None)?,
        (Op::MakeClosure, [operands @ .., code]) if frame.code().version() < Version::V2_5 => {
            definitions::make_old_closure(frame, code, operands, argument)?
        }
        (Op::MakeClosure, [defaults @ .., cells, code]) => {
            definitions::make_function(frame, code, defaults, Some(cells))?
        }

        (Op::PrintExpr, [value]) => return done(printing::display(value)),
        (Op::PrintItem, [item]) => return done(printing::print_item(&Value::NONE, item)),
        (Op::PrintItemTo, [item, file]) => return done(printing::print_item(file, item)),
        (Op::PrintNewline, []) => return done(printing::print_newline(&Value::NONE)),
        (Op::PrintNewlineTo, [file]) => return done(printing::print_newline(file)),

        (Op::ImportName, [level, names]) => definitions::import(frame, name(), level, names)?,
        (Op::ImportName, [names]) => definitions::import(frame, name(), &definitions::ANY_LEVEL.into(), names)?,
        (Op::ImportFrom, [module]) => definitions::import_from(module, name())?,
        (Op::ImportStar, [module]) => return done(definitions::import_star(frame, variables, module)),
        (Op::ExecStmt, [program, globals, locals]) => {
            return done(definitions::exec(frame, variables, program, globals, locals));
        }
        _ => return Err(frame.fault(Fault::NotExecutable(op))),
    };
    Ok(Some(result))
}
