//! The statements that bring in code: `def`, `import` and `exec`.

use crate::builtins::evaluate::exec_statement;
use crate::cpu::frame::{Frame, Missing};
use crate::object::sequence::PositionIterator;
use crate::prelude::*;

pub fn make_function(frame: &Frame, code: &Value, defaults: &[Value], cells: Option<&Value>) -> Result<Value> {
    let wrong =
        |wanted, found: &Value| frame.fault(format_args!("a function needs {wanted}, not '{}'", found.type_name()));
    let code = code.exact_ref::<Code>().ok_or_else(|| wrong("a code object", code))?;
    let cells = cells.and_then(Value::unless_none);
    let closure = cells.map(|cells| cells.get_ref().ok_or_else(|| wrong("a tuple of cells", cells))).transpose()?;
    let function = Function::new(code, frame.globals().to_ref(), closure);
    function.defaults.set((!defaults.is_empty()).then(|| Tuple::from_slice(defaults)));
    Ok(function.into())
}

pub fn import(frame: &Frame, name: &Str, level: &Value, names: &Value) -> Result<Value> {
    let importer = frame.builtins().get_name(name!("__import__"));
    let importer = importer.ok_or_else(|| IMPORT_ERROR.error("__import__ not found"))?;
    let locals = frame.existing_namespace();
    let arguments = [name.to_value(), frame.globals().to_value(), locals.into(), names.clone(), level.clone()];
    importer.call(&arguments[..if level.as_int() == Some(-1) { 4 } else { 5 }])
}

pub fn import_from(module: &Value, name: &Str) -> Result<Value> {
    module.optional_attribute(name)?.ok_or_else(|| IMPORT_ERROR.error(format!("cannot import name {name}")))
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
