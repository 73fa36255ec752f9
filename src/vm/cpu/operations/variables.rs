//! Variables: locals, cells, the names of module and class bodies, globals and builtins.

use crate::cpu::frame::{Frame, look_up};
use crate::prelude::*;

#[cold]
pub fn undefined(name: &Str, is_global: bool) -> Error {
    NAME_ERROR.error_naming(if is_global { "global name '" } else { "name '" }, name, "' is not defined")
}

fn used_before_assignment(name: &Str) -> Error {
    UNBOUND_LOCAL_ERROR.error_naming("local variable '", name, "' referenced before assignment")
}

#[cold]
pub fn unbound_local(frame: &Frame, index: u32) -> Error {
    match frame.code().locals.get(index as usize) {
        Some(name) => used_before_assignment(name),
        None => frame.fault(format_args!("local {index} has no value and no name")),
    }
}

/// `index` counts the cell variables, then the free ones.
#[cold]
pub fn empty_cell(code: &Code, index: u32) -> Error {
    match code.cell_vars.get(index as usize) {
        Some(name) => used_before_assignment(name),
        None => {
            let name = &code.free_vars[index as usize - code.cell_vars.len()];
            NAME_ERROR.error_naming("free variable '", name, "' referenced before assignment in enclosing scope")
        }
    }
}

#[inline]
fn global_or_builtin(frame: &Frame, name: &Str) -> Option<Value> {
    frame.globals().get_name(name).or_else(|| frame.builtins().get_name(name))
}

#[inline]
pub fn load_global(frame: &Frame, name: &Str) -> Result<Value> {
    global_or_builtin(frame, name).ok_or_else(|| undefined(name, true))
}

pub fn delete_global(frame: &Frame, name: &Str) -> Result<()> {
    frame.globals().remove_name(name).map(drop).ok_or_else(|| undefined(name, true))
}

pub fn load_name(frame: &Frame, name: &Str) -> Result<Value> {
    let own = if frame.names_are_globals() { None } else { look_up(&frame.namespace(), name)? };
    own.or_else(|| global_or_builtin(frame, name)).ok_or_else(|| undefined(name, false))
}

pub fn store_name(frame: &Frame, name: &Str, value: Value) -> Result<()> {
    let namespace = frame.namespace();
    match namespace.exact::<Dict>() {
        Some(dict) => dict.set_name(name, value),
        None => namespace.set_item(&name.to_value(), value)?,
    }
    Ok(())
}

pub fn delete_name(frame: &Frame, name: &Str) -> Result<()> {
    frame.namespace().delete_item(&name.to_value()).catch(&EXCEPTION)?.ok_or_else(|| undefined(name, false))
}
