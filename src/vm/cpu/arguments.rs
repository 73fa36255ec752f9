//! Turns a call's arguments into a function's variables.

use crate::bytecode::Flags;
use crate::vm::object::ClosureCell;
use crate::vm::prelude::*;

/// `registers` starts with `given` positional arguments, and has room for those and for all variables.
/// If this fails, the registers are left empty.
#[inline]
pub fn bind(
    function: &Function,
    code: &Code,
    registers: &mut [Value],
    given: usize,
    keywords: &[[Value; 2]],
) -> Result<()> {
    registers[given..].iter_mut().for_each(|register| std::mem::forget(register.vacate()));
    let outcome = bind_parameters(function, code, registers, given, keywords)
        .and_then(|()| bind_cells(function, code, registers));
    if outcome.is_err() {
        registers.fill(Value::UNBOUND);
    }
    outcome
}

#[inline]
fn bind_parameters(
    function: &Function,
    code: &Code,
    registers: &mut [Value],
    given: usize,
    keywords: &[[Value; 2]],
) -> Result<()> {
    let wanted = code.arg_count as usize;
    if code.parameter_count() == 0 && given + keywords.len() > 0 {
        return Err(type_error!("{}() takes no arguments ({} given)", code.name, given + keywords.len()));
    }
    if code.has(Flags::VARARGS) {
        let rest = Tuple::new(registers[wanted..given.max(wanted)].iter_mut().map(Value::vacate));
        registers[wanted] = rest.into();
    } else if given > wanted {
        let has_defaults = function.defaults.get().is_some_and(|defaults| !defaults.is_empty());
        return Err(wrong_count(
            code,
            if has_defaults { "at most" } else { "exactly" },
            wanted,
            given + keywords.len(),
        ));
    }
    let others = code.has(Flags::VARKEYWORDS).then(Dict::new);
    for [name, value] in keywords {
        match (parameter_named(code, name)?, &others) {
            (Some(index), _) if registers[index].is_unbound() => registers[index] = value.clone(),
            (Some(_), _) => return Err(wrong_keyword(code, "multiple values for", name)),
            (None, Some(others)) => others.set(name.unwrapped().clone(), value.clone())?,
            (None, None) => return Err(wrong_keyword(code, "an unexpected", name)),
        }
    }
    if let Some(others) = others {
        registers[code.parameter_count() - 1] = others.into();
    }
    if given < wanted { bind_defaults(function, code, &mut registers[..wanted], given) } else { Ok(()) }
}

#[inline]
fn parameter_named(code: &Code, name: &Value) -> Result<Option<usize>> {
    let parameters = || code.locals.iter().take(code.arg_count as usize);
    if let Some(name) = name.exact::<Str>().filter(|name| name.is_interned()) {
        return Ok(parameters().position(|parameter| parameter.is(name)));
    } else if !name.is_string() {
        return Err(type_error!("{}() keywords must be strings", code.name));
    }
    for (index, parameter) in parameters().enumerate() {
        if name.unwrapped().equals(&parameter.to_value())? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

#[inline]
fn bind_defaults(function: &Function, code: &Code, parameters: &mut [Value], given: usize) -> Result<()> {
    let defaults = function.defaults.get();
    let defaults = defaults.as_ref().map_or(&[][..], |defaults| defaults);
    let required = parameters.len().saturating_sub(defaults.len());
    if parameters[given.min(required)..required].iter().any(Value::is_unbound) {
        let bound = if code.has(Flags::VARARGS) || !defaults.is_empty() { "at least" } else { "exactly" };
        return Err(wrong_count(code, bound, required, parameters.iter().filter(|value| !value.is_unbound()).count()));
    }
    for (parameter, default) in parameters[given..].iter_mut().rev().zip(defaults.iter().rev()) {
        if parameter.is_unbound() {
            *parameter = default.clone();
        }
    }
    Ok(())
}

#[inline]
fn bind_cells(function: &Function, code: &Code, registers: &mut [Value]) -> Result<()> {
    let (locals, cells) = registers.split_at_mut(code.cache.local_count as usize);
    for (cell, parameter) in cells.iter_mut().zip(&code.cache.cell_parameters) {
        *cell = Value::new(ClosureCell(parameter.map_or(Value::UNBOUND, |index| locals[index].clone()).into()));
    }
    let closure = function.closure.as_ref().map_or(&[][..], |closure| closure);
    for (index, register) in cells[code.cell_vars.len()..][..code.free_vars.len()].iter_mut().enumerate() {
        let cell = closure.get(index).filter(|cell| cell.tag() == Tag::Cell);
        *register = cell.cloned().ok_or_else(|| missing_cell(code, index))?;
    }
    Ok(())
}

#[cold]
fn missing_cell(code: &Code, index: usize) -> Error {
    let cause = format_args!("the function has no cell for its free variable '{}'", code.free_vars[index]);
    SYSTEM_ERROR.error(super::decode::describe_fault(code, 0, cause))
}

#[cold]
fn wrong_count(code: &Code, bound: &str, wanted: usize, given: usize) -> Error {
    type_error!("{}() takes {bound} {wanted} argument{} ({given} given)", code.name, if wanted == 1 { "" } else { "s" })
}

#[cold]
fn wrong_keyword(code: &Code, problem: &str, name: &Value) -> Error {
    let ascii = |&point: &u32| char::from_u32(point).filter(char::is_ascii).unwrap_or('?');
    let name = match name.get::<Unicode>() {
        Some(text) => text.iter().map(ascii).collect(),
        None => name.get::<Str>().map(Str::to_string).unwrap_or_default(),
    };
    type_error!("{}() got {problem} keyword argument '{name}'", code.name)
}
