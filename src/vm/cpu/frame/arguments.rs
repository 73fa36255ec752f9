//! Turns a call's arguments into a function's variables.
//!
//! No Python code may run here, not even a warning's: the callee has no frame yet to keep it off these registers.

use crate::cpu::faults::bad_bytecode;
use crate::object::ClosureCell;
use crate::object::mapping::Entry;
use crate::prelude::*;
use bytecode::Flags;

/// `registers` starts with `given` positional arguments, and has room for those and for all variables.
/// If this fails, the registers are left empty.
#[inline(always)]
pub fn bind(
    function: &Function,
    code: &Code,
    registers: &mut [Value],
    given: usize,
    keywords: &[[Value; 2]],
) -> Result<()> {
    registers[given..].iter_mut().for_each(|register| register.overwrite(Value::UNBOUND));
    let outcome = bind_variables(function, code, registers, given, keywords);
    if outcome.is_err() {
        registers.fill(Value::UNBOUND);
    }
    outcome
}

#[inline(always)]
fn bind_variables(
    function: &Function,
    code: &Code,
    registers: &mut [Value],
    given: usize,
    keywords: &[[Value; 2]],
) -> Result<()> {
    let wanted = code.arg_count as usize;
    if code.has(Flags::VARARGS) {
        let rest = Tuple::new(registers[wanted..given.max(wanted)].iter_mut().map(Value::vacate));
        registers[wanted].overwrite(rest.into());
    } else if given > wanted || code.parameter_count() == 0 && !keywords.is_empty() {
        return Err(too_many(function, code, given + keywords.len()));
    }
    if code.has(Flags::VARKEYWORDS) {
        registers[code.parameter_count() - 1].overwrite(Dict::new().into());
    }
    for [name, value] in keywords {
        match parameter_named(code, name)? {
            Some(index) if registers[index].is_unbound() => registers[index].overwrite(value.clone()),
            Some(_) => return Err(wrong_keyword(code, "multiple values for", name)),
            None => bind_other_keyword(code, registers, name, value)?,
        }
    }
    if given < wanted {
        bind_defaults(function, code, &mut registers[..wanted], given)?;
    }
    if code.cache.variable_count == code.cache.local_count { Ok(()) } else { bind_cells(function, code, registers) }
}

#[inline(never)]
fn bind_other_keyword(code: &Code, registers: &[Value], name: &Value, value: &Value) -> Result<()> {
    match registers[code.parameter_count() - 1].exact::<Dict>().filter(|_| code.has(Flags::VARKEYWORDS)) {
        Some(others) => {
            let key = name.unwrapped().clone();
            others.table.insert_keyword(Entry { hash: key.hash()?, key, value: value.clone() });
            Ok(())
        }
        None => Err(wrong_keyword(code, "an unexpected", name)),
    }
}

#[cold]
fn too_many(function: &Function, code: &Code, given: usize) -> Error {
    if code.parameter_count() == 0 {
        return type_error!("{}() takes no arguments ({given} given)", code.name);
    }
    let has_defaults = function.defaults.get().is_some_and(|defaults| !defaults.is_empty());
    wrong_count(code, if has_defaults { "at most" } else { "exactly" }, code.arg_count as usize, given)
}

#[inline(always)]
fn parameter_named(code: &Code, name: &Value) -> Result<Option<usize>> {
    let parameters = code.locals.get(..code.arg_count as usize).unwrap_or(&code.locals);
    match name.exact::<Str>().filter(|name| name.is_interned()) {
        Some(name) => Ok(parameters.iter().position(|parameter| parameter.is(name))),
        None => parameter_equal_to(code, parameters, name),
    }
}

#[inline(never)]
fn parameter_equal_to(code: &Code, parameters: &[Ref<Str>], name: &Value) -> Result<Option<usize>> {
    if !name.is_string() {
        return Err(type_error!("{}() keywords must be strings", code.name));
    }
    Ok(parameters.iter().position(|parameter| name.is_same_name(&parameter.to_value())))
}

#[inline(always)]
fn bind_defaults(function: &Function, code: &Code, parameters: &mut [Value], given: usize) -> Result<()> {
    let defaults = function.defaults.get();
    let defaults = defaults.as_ref().map_or(&[][..], |defaults| defaults);
    let required = parameters.len().saturating_sub(defaults.len());
    for index in given..parameters.len() {
        if !parameters[index].is_unbound() {
            continue;
        } else if index < required {
            return Err(too_few(code, parameters, required));
        }
        let default = defaults[index + defaults.len() - parameters.len()].clone();
        parameters[index].overwrite(default);
    }
    Ok(())
}

#[cold]
fn too_few(code: &Code, parameters: &[Value], required: usize) -> Error {
    let bound = if code.has(Flags::VARARGS) || required < parameters.len() { "at least" } else { "exactly" };
    wrong_count(code, bound, required, parameters.iter().filter(|value| !value.is_unbound()).count())
}

#[inline(always)]
fn bind_cells(function: &Function, code: &Code, registers: &mut [Value]) -> Result<()> {
    let mut index = code.cache.local_count as usize;
    for parameter in &code.cache.cell_parameters {
        let content = parameter.map_or(Value::UNBOUND, |parameter| registers[parameter].clone());
        registers[index].overwrite(Value::new(ClosureCell(content.into())));
        index += 1;
    }
    let closure = function.closure.as_ref().map_or(&[][..], |closure| closure);
    for (free, register) in registers[index..code.cache.variable_count as usize].iter_mut().enumerate() {
        let Some(cell) = closure.get(free).filter(|cell| cell.tag() == Tag::Cell) else {
            return Err(missing_cell(code, free));
        };
        register.overwrite(cell.clone());
    }
    Ok(())
}

#[cold]
fn missing_cell(code: &Code, index: usize) -> Error {
    let cause = format_args!("the function has no cell for its free variable '{}'", code.free_vars[index]);
    bad_bytecode(code, 0, cause)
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
