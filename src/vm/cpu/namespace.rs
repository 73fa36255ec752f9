//! A frame's variables as a mapping: what `locals()`, `exec` and `import *` work with.

use super::frame::Frame;
use crate::builtins::Builtins;
use crate::object::{ClosureCell, module};
use crate::prelude::*;
use bytecode::Flags;

/// Where code with these globals finds its built-in names.
pub fn builtins_of(globals: &Dict) -> Ref<Dict> {
    let chosen = globals.get_name(name!("__builtins__"));
    let chosen = chosen.and_then(|builtins| builtins.get_ref().or_else(|| module::dict_of(&builtins)));
    chosen.unwrap_or_else(|| state::<Builtins>().dict.clone())
}

/// The names that a code's variables go by, each with its register. A class body does not show its free variables.
fn named_registers(code: &Code) -> impl Iterator<Item = (usize, &Ref<Str>)> {
    let local_count = code.cache.local_count as usize;
    let free_vars = if code.has(Flags::OPTIMIZED) { &code.free_vars[..] } else { &[] };
    code.locals.iter().take(local_count).enumerate().chain((local_count..).zip(code.cell_vars.iter().chain(free_vars)))
}

fn cell_at<'a>(code: &Code, variables: &'a [Value], index: usize) -> Option<&'a Field> {
    let cell = variables.get(index).filter(|_| index >= code.cache.local_count as usize)?;
    cell.exact::<ClosureCell>().map(|cell| &cell.0)
}

/// Each variable's name and value, which may be unbound.
pub fn named_values(code: &Code, variables: &[Value]) -> Vec<(Ref<Str>, Value)> {
    let value = |index| cell_at(code, variables, index).map(Field::get).or_else(|| variables.get(index).cloned());
    named_registers(code).map(|(index, name)| (name.clone(), value(index).unwrap_or(Value::UNBOUND))).collect()
}

pub fn publish(namespace: &Value, variables: Vec<(Ref<Str>, Value)>) -> Result<()> {
    variables.into_iter().try_for_each(|(name, value)| match value.bound() {
        Some(value) => namespace.set_item(&name.into(), value),
        None => namespace.delete_item(&name.into()).catch(&KEY_ERROR).map(drop),
    })
}

/// `None` in place of a `KeyError`.
pub fn look_up(namespace: &Value, name: &Str) -> Result<Option<Value>> {
    match namespace.exact::<Dict>() {
        Some(dict) => Ok(dict.get_name(name)),
        None => namespace.item(&name.to_value()).catch(&KEY_ERROR),
    }
}

impl Frame {
    /// The mapping that `LOAD_NAME` reads, made on first use.
    pub fn namespace(&self) -> Value {
        let slot = &self.extras().namespace;
        slot.get().unwrap_or_else(|| {
            let new = Value::from(Dict::new());
            slot.set(Some(new.clone()));
            new
        })
    }

    pub fn set_namespace(&self, namespace: Value) {
        let is_globals = namespace.exact::<Dict>().is_some_and(|dict| std::ptr::eq(dict, self.globals()));
        self.extras().names_are_globals.set(is_globals);
        self.extras().namespace.set(Some(namespace));
    }

    /// The namespace, with the variables copied into it.
    pub fn locals(&self) -> Result<Value> {
        let (namespace, variables) = (self.namespace(), named_values(&self.code, self.variables()));
        publish(&namespace, variables)?;
        Ok(namespace)
    }

    /// Copies the namespace back into the variables. Only the frame's own handlers may.
    pub fn absorb_namespace(&self) -> Result<()> {
        for (index, name) in named_registers(&self.code) {
            let Some(value) = look_up(&self.namespace(), name)? else { continue };
            match cell_at(&self.code, self.variables(), index) {
                Some(cell) => cell.set(value),
                None => super::frame::window(self.registers, index + 1)?[index] = value,
            }
        }
        Ok(())
    }
}
