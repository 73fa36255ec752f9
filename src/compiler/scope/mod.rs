//! Decides where each name lives: in a local, a cell, the globals or a namespace searched at run time.

mod collect;
mod resolve;

use bumpalo::Bump;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::error::{Result, Warning};
use super::token::Place;
use super::tree::Program;

/// The scopes of `program`, the module's first. Each node that has a scope is linked to it.
pub fn analyze<'a>(arena: &'a Bump, program: &Program<'a>, warnings: &mut Vec<Warning>) -> Result<Vec<Scope<'a>>> {
    let mut scopes = collect::collect(arena, program, warnings)?;
    resolve::resolve(&mut scopes)?;
    Ok(scopes)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    #[default]
    Module,
    Class,
    Function,
}

/// How a scope reaches a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Fast,
    /// A cell, by its index among the scope's cells and then its free variables.
    Cell(usize),
    Global,
    /// Looked up at run time, first in the locals.
    Named,
}

/// What one scope does with one name.
#[derive(Clone, Copy, Default)]
struct Symbol {
    is_read: bool,
    is_assigned: bool,
    is_imported: bool,
    is_parameter: bool,
    is_declared_global: bool,
    /// A local that an inner scope uses.
    is_captured: bool,
    /// A variable of an outer function, which this scope uses or hands on to an inner one.
    is_free: bool,
}

impl Symbol {
    fn is_bound(self) -> bool {
        self.is_assigned || self.is_imported || self.is_parameter
    }
}

/// The statements that let a function's locals change at run time.
#[derive(Clone, Copy, Default)]
struct Dynamic {
    first: Option<Place>,
    import_star: bool,
    bare_exec: bool,
    exec_in: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parameters: Vec<&'a str>,
    /// The locals that inner scopes use, sorted.
    pub cells: Vec<&'a str>,
    /// The variables that come from outer functions, sorted.
    pub free: Vec<&'a str>,
    /// Whether some function encloses this scope.
    pub is_nested: bool,
    pub is_generator: bool,
    /// The innermost class around or at this scope, for mangling.
    class: Option<&'a str>,
    pub name: &'a str,
    pub place: Place,
    /// How many of `parameters` are positional.
    pub positional_count: usize,
    pub takes_star: bool,
    pub takes_double_star: bool,
    parent: usize,
    symbols: IndexMap<&'a str, Symbol, RandomState>,
    returns_value: bool,
    dynamic: Dynamic,
}

impl<'a> Scope<'a> {
    /// Whether every local is known, so that any other name is a global.
    pub fn is_optimized(&self) -> bool {
        self.kind == ScopeKind::Function && self.dynamic.first.is_none()
    }

    /// Where a name, already mangled, is kept.
    pub fn storage(&self, name: &str) -> Storage {
        let symbol = self.symbols.get(name).copied().unwrap_or_default();
        if symbol.is_declared_global {
            Storage::Global
        } else if symbol.is_captured || symbol.is_free && !symbol.is_bound() {
            Storage::Cell(self.cell_index(name))
        } else if symbol.is_bound() && self.kind == ScopeKind::Function {
            Storage::Fast
        } else if self.is_optimized() {
            Storage::Global
        } else {
            Storage::Named
        }
    }

    /// The index of a name that is among `cells` or `free`.
    pub fn cell_index(&self, name: &str) -> usize {
        self.cells
            .binary_search(&name)
            .unwrap_or_else(|_| self.cells.len() + self.free.partition_point(|&free| free < name))
    }

    /// Inside `class C`, the private name `__x` stands for `_C__x`.
    pub fn mangle(&self, arena: &'a Bump, name: &'a str) -> &'a str {
        if !name.starts_with("__") || name.ends_with("__") || name.contains('.') {
            return name;
        }
        match self.class.map(|class| class.trim_start_matches('_')) {
            None | Some("") => name,
            Some(class) => arena.alloc_str(&format!("_{class}{name}")),
        }
    }
}

/// The hidden parameter that receives the tuple to unpack, or a comprehension's iterator.
fn hidden_parameter(arena: &Bump, position: usize) -> &str {
    arena.alloc_str(&format!(".{position}"))
}

#[cfg(test)]
mod tests {
    use crate::testing::module;
    use bytecode::{Code, Name, Op, Opcodes, Version};

    fn innermost(source: &str) -> Code {
        module(source).walk().find(|code| code.nested().is_empty()).unwrap().clone()
    }

    /// The first instruction of the innermost code, which loads a variable.
    fn load(source: &str) -> Op {
        Opcodes::of(Version::V2_7).decode(&innermost(source).bytecode, 0).unwrap().op
    }

    fn joined(names: &[Name]) -> String {
        String::from_utf8(names.join(&b' ')).unwrap()
    }

    #[test]
    fn a_name_is_found_in_the_nearest_function_that_binds_or_declares_it() {
        assert_eq!(load("def f(): x"), Op::LoadGlobal);
        assert_eq!(load("def f(): x; del x"), Op::LoadFast);
        assert_eq!(load("def f(x):\n def g(): x"), Op::LoadDeref);
        assert_eq!(load("def f(x):\n def g():\n  global x\n  def h(): x"), Op::LoadGlobal);
    }

    #[test]
    fn the_names_of_a_class_are_hidden_from_its_methods() {
        assert_eq!(load("class A:\n x = 1\n def g(): x"), Op::LoadGlobal);
        assert_eq!(load("def f(x):\n class A:\n  global x\n  def g(): x"), Op::LoadDeref);
    }

    #[test]
    fn exec_makes_each_unbound_name_a_search() {
        assert_eq!(load("def f(): x; exec ''"), Op::LoadName);
        assert_eq!(load("def f(): global x; x; exec ''"), Op::LoadGlobal);
    }

    #[test]
    fn cells_are_sorted_and_handed_down_through_each_scope_between() {
        let module = module("def f(b, a, c):\n def g(z):\n  lambda: z + b + a");
        let f = module.nested()[0];
        let g = f.nested()[0];
        assert_eq!([&f.cell_vars, &g.cell_vars, &g.free_vars].map(|names| joined(names)), ["a b", "z", "a b"]);
        assert_eq!(joined(&g.nested()[0].free_vars), "a b z");
    }

    #[test]
    fn the_names_in_a_tuple_of_parameters_come_after_all_others() {
        assert_eq!(joined(&innermost("def f(((a, b), c), d, *e): 0").locals), ".0 d e c a b");
    }

    #[test]
    fn private_names_take_that_of_the_class_without_its_underscores() {
        assert_eq!(joined(&innermost("class _A:\n def f(): __a, __b__, _c").names), "_A__a __b__ _c");
        assert_eq!(joined(&innermost("class __:\n def f(): __a").names), "__a");
    }
}
