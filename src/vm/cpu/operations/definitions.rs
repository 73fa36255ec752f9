//! The statements that bring in code: `def`, `import` and `exec`.

use crate::builtins::evaluate::exec_statement;
use crate::cpu::frame::{Frame, Missing};
use crate::object::sequence::PositionIterator;
use crate::prelude::*;

/// The level of an import that looks in the importer's package first, and then at the top.
pub const ANY_LEVEL: i64 = -1;

pub fn make_function(frame: &Frame, code: &Value, defaults: &[Value], cells: Option<&Value>) -> Result<Value> {
    let wrong =
        |wanted, found: &Value| frame.fault(format_args!("a function needs {wanted}, not '{}'", found.type_name()));
    let code = code.exact_ref::<Code>().ok_or_else(|| wrong("a code object", code))?;
    let cells = cells.and_then(Value::unless_none);
    let closure = cells.map(|cells| cells.get_ref().ok_or_else(|| wrong("a tuple of cells", cells))).transpose()?;
    Ok(Function::new(code, frame.globals().to_ref(), closure).with_defaults(defaults))
}

/// How many cells a function with that code needs.
pub fn cell_count(code: &Value) -> u32 {
    code.exact::<Code>().map_or(0, |code| code.free_vars.len() as u32)
}

/// `MAKE_CLOSURE` before 2.5, where the cells are separate operands. They follow the defaults.
pub fn make_old_closure(frame: &Frame, code: &Value, operands: &[Value], default_count: u32) -> Result<Value> {
    let (defaults, cells) = operands.split_at(default_count as usize);
    if cells.len() != cell_count(code) as usize {
        return Err(frame.fault("MAKE_CLOSURE does not get its code from a LOAD_CONST; run with --no-cache"));
    }
    make_function(frame, code, defaults, Some(&Tuple::from_slice(cells).into()))
}

pub fn import(frame: &Frame, name: &Str, level: &Value, names: &Value) -> Result<Value> {
    let importer = frame.builtins().get_name(name!("__import__"));
    let importer = importer.ok_or_else(|| IMPORT_ERROR.error("__import__ not found"))?;
    let locals = frame.existing_namespace();
    let arguments = [name.to_value(), frame.globals().to_value(), locals.into(), names.clone(), level.clone()];
    importer.call(&arguments[..if level.as_int() == Some(ANY_LEVEL) { 4 } else { 5 }])
}

pub fn import_from(module: &Value, name: &Str) -> Result<Value> {
    module.optional_attribute(name)?.ok_or_else(|| IMPORT_ERROR.error_naming("cannot import name ", name, ""))
}

pub fn import_star(frame: &Frame, variables: &[Field], module: &Value) -> Result<()> {
    let outcome = import_all(module, &frame.locals()?);
    outcome.and(frame.absorb_namespace(variables, Missing::Keep))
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

pub fn exec(frame: &Frame, variables: &[Field], program: &Value, globals: &Value, locals: &Value) -> Result<()> {
    exec_statement(program, globals, locals)?;
    let is_in_own_scope = globals.is_none() && !program.holds::<Tuple>();
    if is_in_own_scope { frame.absorb_namespace(variables, Missing::Keep) } else { Ok(()) }
}
