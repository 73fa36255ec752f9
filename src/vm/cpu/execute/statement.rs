//! The instructions that are too rare or too slow to need a handler of their own.

use super::global::undefined;
use crate::builtins::evaluate::exec_statement;
use crate::cpu::frame::Frame;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::namespace::builtins_of;
use crate::cpu::uop::STRIDE;
use crate::object::class::build_class;
use crate::object::mapping::Set;
use crate::object::sequence::PositionIterator;
use crate::output::printing;
use crate::prelude::*;
use bytecode::Op;

/// The variant is the opcode and the right operand its argument. The operands lie in a row from the left one on.
pub fn execute(cpu: Cpu) -> Flow {
    let (uop, frame) = (cpu.uop(), cpu.save());
    let operands = cpu.window(uop.left, uop.cached_number());
    let outcome = perform(cpu, frame, Op::ALL[usize::from(uop.variant.get())], uop.right as usize, operands);
    cpu.clear(uop.left, uop.cached_number());
    match outcome.transpose() {
        Some(outcome) => cpu.complete(outcome),
        None => cpu.advance().poll(),
    }
}

#[inline(always)]
fn perform(cpu: Cpu, frame: &Frame, op: Op, argument: usize, operands: &[Value]) -> Result<Option<Value>> {
    let (name, absent) = (|| &*frame.code.names[argument], &Value::UNBOUND);
    let done = |outcome: Result<()>| outcome.map(|()| None);
    let result = match (op, operands) {
        (Op::UnaryPositive, [value]) => value.unary(UnaryOp::Positive)?,
        (Op::UnaryConvert, [value]) => value.repr()?.into(),

        (Op::Slice0, [object]) => object.slice(absent, absent)?,
        (Op::Slice1, [object, start]) => object.slice(start, absent)?,
        (Op::Slice2, [object, stop]) => object.slice(absent, stop)?,
        (Op::Slice3, [object, start, stop]) => object.slice(start, stop)?,
        (Op::StoreSlice0, [value, object]) => return done(object.write_slice(absent, absent, Some(value.clone()))),
        (Op::StoreSlice1, [value, object, start]) => {
            return done(object.write_slice(start, absent, Some(value.clone())));
        }
        (Op::StoreSlice2, [value, object, stop]) => return done(object.write_slice(absent, stop, Some(value.clone()))),
        (Op::StoreSlice3, [value, object, start, stop]) => {
            return done(object.write_slice(start, stop, Some(value.clone())));
        }
        (Op::DeleteSlice0, [object]) => return done(object.write_slice(absent, absent, None)),
        (Op::DeleteSlice1, [object, start]) => return done(object.write_slice(start, absent, None)),
        (Op::DeleteSlice2, [object, stop]) => return done(object.write_slice(absent, stop, None)),
        (Op::DeleteSlice3, [object, start, stop]) => return done(object.write_slice(start, stop, None)),
        (Op::BuildSlice, [start, stop, step @ ..]) => {
            Value::new(Slice { start: start.clone(), stop: stop.clone(), step: step.first().into() })
        }

        (Op::DeleteSubscr, [object, key]) => return done(object.delete_item(key)),
        (Op::DeleteAttr, [object]) => return done(object.delete_attribute(name())),
        (Op::DeleteGlobal, []) => {
            return frame.globals().remove_name(name()).map(|_| None).ok_or_else(|| undefined(name(), true));
        }
        (Op::DeleteName, []) => {
            let deleted = frame.namespace().delete_item(&name().to_value()).catch(&EXCEPTION)?;
            return deleted.map(|()| None).ok_or_else(|| undefined(name(), false));
        }
        (Op::LoadLocals, []) => frame.namespace(),

        (Op::BuildMap, []) => {
            let dict = Dict::new();
            // CPython sizes the table for the items to come, which decides their order.
            if argument > 5 {
                budget::charge_bytes(argument.min(1 << 16))?;
                dict.table.resize(argument.min(1 << 16));
            }
            dict.into()
        }
        (Op::BuildSet, members) => {
            let set = Set::new();
            members.iter().try_for_each(|member| set.add(member.clone()))?;
            set.into()
        }
        (Op::BuildClass, [name, bases, namespace]) => build_class(name, bases, namespace)?,
        (Op::MakeFunction, [defaults @ .., code]) => make_function(cpu, frame, code, defaults, None)?,
        (Op::MakeClosure, [defaults @ .., cells, code]) => make_function(cpu, frame, code, defaults, Some(cells))?,

        (Op::PrintExpr, [value]) => return done(printing::display(value)),
        (Op::PrintItem, [item]) => return done(printing::print_item(&Value::NONE, item)),
        (Op::PrintItemTo, [item, file]) => return done(printing::print_item(file, item)),
        (Op::PrintNewline, []) => return done(printing::print_newline(&Value::NONE)),
        (Op::PrintNewlineTo, [file]) => return done(printing::print_newline(file)),

        (Op::ImportName, [level, names]) => import(frame, name(), level, names)?,
        (Op::ImportFrom, [module]) => module
            .optional_attribute(name())?
            .ok_or_else(|| IMPORT_ERROR.error(format!("cannot import name {}", name())))?,
        (Op::ImportStar, [module]) => return done(import_all(module, &frame.locals()?).and(frame.absorb_namespace())),
        (Op::ExecStmt, [program, globals, locals]) => {
            exec_statement(program, globals, locals)?;
            let is_in_own_scope = globals.is_none() && !program.holds::<Tuple>();
            return done(if is_in_own_scope { frame.absorb_namespace() } else { Ok(()) });
        }
        _ => return Err(cpu.fault(format_args!("{} is not an instruction of Python 2.7", op.name()))),
    };
    Ok(Some(result))
}

fn make_function(cpu: Cpu, frame: &Frame, code: &Value, defaults: &[Value], cells: Option<&Value>) -> Result<Value> {
    let wrong =
        |wanted, found: &Value| cpu.fault(format_args!("a function needs {wanted}, not '{}'", found.type_name()));
    let code = code.exact_ref::<Code>().ok_or_else(|| wrong("a code object", code))?;
    let cells = cells.and_then(Value::unless_none);
    let closure = cells.map(|cells| cells.get_ref().ok_or_else(|| wrong("a tuple of cells", cells))).transpose()?;
    let function = Function::new(code, frame.function.globals.clone(), closure);
    function.defaults.set((!defaults.is_empty()).then(|| Tuple::from_slice(defaults)));
    Ok(function.into())
}

fn import(frame: &Frame, name: &Str, level: &Value, names: &Value) -> Result<Value> {
    let importer = builtins_of(frame.globals()).get_name(name!("__import__"));
    let importer = importer.ok_or_else(|| IMPORT_ERROR.error("__import__ not found"))?;
    let locals = frame.extras.get().and_then(|extras| extras.namespace.get());
    let arguments = [name.to_value(), frame.globals().to_value(), locals.into(), names.clone(), level.clone()];
    importer.call(&arguments[..if level.as_int() == Some(-1) { 4 } else { 5 }])
}

fn import_all(module: &Value, namespace: &Value) -> Result<()> {
    let listed = module.optional_attribute(name!("__all__"))?;
    let names = match &listed {
        Some(names) => names.clone(),
        None => (module.optional_attribute(name!("__dict__"))?)
            .ok_or_else(|| IMPORT_ERROR.error("from-import-* object has no __dict__ and no __all__"))?
            .call_method(name!("keys"), &[])?,
    };
    for key in PositionIterator::over(names).iter()? {
        let key = key?;
        let name =
            key.to_name()?.ok_or_else(|| type_error!("attribute name must be string, not '{}'", key.type_name()))?;
        if listed.is_some() || !name.starts_with(b"_") {
            namespace.set_item(&key, module.attribute(&name)?)?;
        }
    }
    Ok(())
}

/// Replaces a context manager with its `__exit__`, and pushes what its `__enter__` gives.
pub fn enter_with(cpu: Cpu) -> Flow {
    cpu.save();
    let register = cpu.uop().target.get() - STRIDE;
    let method = |name: &Str| match cpu.get(register) {
        manager if manager.is_classic_instance() => manager.attribute(name),
        manager => manager.special(name)?.ok_or_else(|| ATTRIBUTE_ERROR.error(name)),
    };
    cpu.complete(method(name!("__exit__")).and_then(|exit| {
        let enter = method(name!("__enter__"))?;
        drop(cpu.replace(register, exit));
        enter.call(&[])
    }))
}
