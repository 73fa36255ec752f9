//! The names that a frame sees: its variables as a mapping, for `locals()`, `exec` and `import *`, and its builtins.

use bytecode::Flags;

use super::{Frame, for_each_frame};
use crate::object::{ClosureCell, module};
use crate::prelude::*;

/// Where a new frame with these globals finds its built-in names. Without a `__builtins__` it has only `None`.
pub fn builtins_of(globals: &Dict) -> Ref<Dict> {
    let chosen = globals.get_name(name!("__builtins__"));
    chosen.and_then(|builtins| builtins.get_ref().or_else(|| module::dict_of(&builtins))).unwrap_or_else(|| {
        let minimal = Dict::new();
        minimal.set_name(name!("None"), Value::NONE);
        minimal
    })
}

impl Dict {
    /// Whether these globals get other builtins only by a change to themselves. A subclass of `module` can be given
    /// another dict.
    pub fn has_fixed_builtins(&self) -> bool {
        let chosen = self.get_name(name!("__builtins__"));
        chosen.is_some_and(|chosen| chosen.holds::<Dict>() || chosen.class().is_exactly(&module::MODULE))
    }
}

/// Has the frames whose globals have the table at that address keep their builtins, and says whether there are any.
pub fn keep_builtins(table: usize) -> bool {
    let mut is_in_use = false;
    for_each_frame(|frame| {
        if (&raw const frame.globals().table).addr() == table {
            frame.extras().builtins.set(Some(frame.builtins()));
            is_in_use = true;
        }
    });
    is_in_use
}

/// The names that a code's variables go by, each with its register. A class body does not show its free variables.
fn named_registers(code: &Code) -> impl Iterator<Item = (usize, &Ref<Str>)> {
    let local_count = code.cache.local_count as usize;
    let free_vars = if code.has(Flags::OPTIMIZED) { &code.free_vars[..] } else { &[] };
    code.locals.iter().take(local_count).enumerate().chain((local_count..).zip(code.cell_vars.iter().chain(free_vars)))
}

fn cell_at(code: &Code, variables: &[Field], index: usize) -> Option<Ref<ClosureCell>> {
    variables.get(index).filter(|_| index >= code.cache.local_count as usize)?.get().into_exact().ok()
}

/// Each variable's name and value, which may be unbound.
pub fn named_values(code: &Code, variables: &[Field]) -> Vec<(Ref<Str>, Value)> {
    let value = |index| match cell_at(code, variables, index) {
        Some(cell) => cell.0.get(),
        None => variables.get(index).map_or(Value::UNBOUND, Field::get),
    };
    named_registers(code).map(|(index, name)| (name.clone(), value(index))).collect()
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

/// What becomes of a variable whose name is not in the namespace.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Keep,
    Unbind,
}

impl Frame {
    /// Where it finds its built-in names. As in CPython they are chosen as it begins, and taken over from a caller with
    /// the same globals.
    pub fn builtins(&self) -> Ref<Dict> {
        let globals = self.globals();
        if globals.table.has_rebound_builtins() {
            let mut sharers = self.and_callers().take_while(|frame| std::ptr::eq(frame.globals(), globals));
            if let Some(kept) = sharers.find_map(|frame| frame.existing_extras()?.builtins.get()) {
                return kept;
            }
        }
        builtins_of(globals)
    }

    pub fn existing_namespace(&self) -> Option<Value> {
        self.existing_extras()?.namespace.get()
    }

    /// The mapping that `LOAD_NAME` reads, made on first use.
    pub fn namespace(&self) -> Value {
        self.existing_namespace().unwrap_or_else(|| {
            let new = Value::from(Dict::new());
            self.extras().namespace.set(Some(new.clone()));
            new
        })
    }

    pub(super) fn set_namespace(&self, namespace: Value) {
        let is_globals = namespace.exact::<Dict>().is_some_and(|dict| std::ptr::eq(dict, self.globals()));
        self.extras().names_are_globals.set(is_globals);
        self.extras().namespace.set(Some(namespace));
    }

    pub fn names_are_globals(&self) -> bool {
        self.existing_extras().is_some_and(|extras| extras.names_are_globals.get())
    }

    /// Its locals and cells, unbound ones too.
    pub fn named_values(&self) -> Vec<(Ref<Str>, Value)> {
        // SAFETY: they are only read.
        named_values(&self.code, unsafe { self.variables() })
    }

    /// The namespace, with the variables copied into it.
    pub fn locals(&self) -> Result<Value> {
        let namespace = self.namespace();
        publish(&namespace, self.named_values())?;
        Ok(namespace)
    }

    /// Copies the namespace back into its `variables`, which only the CPU that runs it can give.
    pub fn absorb_namespace(&self, variables: &[Field], missing: Missing) -> Result<()> {
        for (index, name) in named_registers(&self.code) {
            let value = match look_up(&self.namespace(), name)? {
                None if missing == Missing::Keep => continue,
                found => found.unwrap_or(Value::UNBOUND),
            };
            match cell_at(&self.code, variables, index) {
                Some(cell) => cell.0.set(value),
                None => variables[index].set(value),
            }
        }
        Ok(())
    }
}
