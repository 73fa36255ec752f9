//! Code objects.

use std::sync::Arc;

use super::{Object, Operand};

/// A name in a code object: any bytes in 2.x, UTF-8 in 3.x.
pub type Name = Arc<[u8]>;

/// A code object. Fields that a version lacks are zero or empty. Nothing here is checked against anything else.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Code {
    /// `co_argcount`: the positional parameters, without `*args`.
    pub arg_count: i32,
    /// `co_posonlyargcount`, from 3.8: how many of those cannot be given by name.
    pub positional_only_count: i32,
    /// `co_kwonlyargcount`, from 3.0.
    pub keyword_only_count: i32,
    /// `co_nlocals`. From 3.11 no file holds it, and it is the length of `locals`.
    pub local_count: i32,
    /// `co_stacksize`.
    pub stack_size: i32,
    /// `co_flags`: a sum of [`Flags`].
    pub flags: u32,
    /// `co_code`: the instructions.
    pub bytecode: Arc<[u8]>,
    /// `co_consts`.
    pub consts: Arc<[Object]>,
    /// `co_names`: globals, attributes and modules.
    pub names: Vec<Name>,
    /// `co_varnames`: the parameters, then the other local variables.
    /// From 3.11 it is `co_localsplusnames`, which goes on with the cell and free variables.
    pub locals: Vec<Name>,
    /// `co_localspluskinds`, from 3.11: a sum of [`VariableKind`]s for each of `locals`.
    pub local_kinds: Arc<[u8]>,
    /// `co_freevars`: the variables of enclosing functions that this one uses. See [`Code::free_names`].
    pub free_vars: Vec<Name>,
    /// `co_cellvars`: the variables of this function that inner ones use. See [`Code::cell_names`].
    pub cell_vars: Vec<Name>,
    /// `co_filename`.
    pub filename: Name,
    /// `co_name`.
    pub name: Name,
    /// `co_qualname`, from 3.11.
    pub qualified_name: Name,
    /// `co_firstlineno`.
    pub first_line: i32,
    /// `co_lnotab` or `co_linetable`: see [`positions`](super::positions).
    pub line_table: Arc<[u8]>,
    /// `co_exceptiontable`, from 3.11: see [`exception_table`](super::exception_table).
    pub exception_table: Arc<[u8]>,
}

/// The bits of [`Code::local_kinds`].
pub struct VariableKind;

impl VariableKind {
    /// From 3.14: a parameter that takes positional arguments.
    pub const POSITIONAL: u8 = 0x02;
    /// From 3.14: a parameter that takes keyword arguments.
    pub const KEYWORD: u8 = 0x04;
    /// From 3.14: `*args` or `**kwargs`.
    pub const STARRED: u8 = 0x08;
    /// From 3.12: the variable of a comprehension in a module or a class.
    pub const HIDDEN: u8 = 0x10;
    /// A local variable.
    pub const LOCAL: u8 = 0x20;
    /// A variable that inner functions use.
    pub const CELL: u8 = 0x40;
    /// A variable of an enclosing function.
    pub const FREE: u8 = 0x80;
}

impl Code {
    /// The first constant, if it is a string. A function takes it as its docstring.
    pub fn docstring(&self) -> Option<&Object> {
        self.consts.first().filter(|first| matches!(first, Object::Bytes(_) | Object::Unicode(_)))
    }

    /// The name that an [index](crate::Instruction::index) picks from the names, the locals or the cells.
    pub fn name_at(&self, operand: Operand, index: u32) -> Option<&Name> {
        let index = index as usize;
        match operand {
            Operand::Name => self.names.get(index),
            Operand::Local | Operand::LocalPair => self.locals.get(index),
            Operand::Cell => self.cell_vars.get(index).or_else(|| self.free_vars.get(index - self.cell_vars.len())),
            _ => None,
        }
    }

    /// The cell variables in any version.
    pub fn cell_names(&self) -> impl Iterator<Item = &Name> {
        self.cell_vars.iter().chain(self.locals_of_kind(VariableKind::CELL))
    }

    /// The free variables in any version.
    pub fn free_names(&self) -> impl Iterator<Item = &Name> {
        self.free_vars.iter().chain(self.locals_of_kind(VariableKind::FREE))
    }

    fn locals_of_kind(&self, bit: u8) -> impl Iterator<Item = &Name> {
        self.locals.iter().zip(&*self.local_kinds).filter(move |(_, kind)| *kind & bit != 0).map(|(name, _)| name)
    }

    /// The length of the table that an operand indexes, if it is an index.
    pub fn table_len(&self, operand: Operand) -> Option<usize> {
        match operand {
            Operand::Const => Some(self.consts.len()),
            Operand::Name => Some(self.names.len()),
            Operand::Local | Operand::LocalPair => Some(self.locals.len()),
            Operand::Cell => Some(self.cell_vars.len() + self.free_vars.len()),
            _ => None,
        }
    }

    /// The code objects among the constants, those inside containers included, in the order of the file.
    pub fn nested(&self) -> Vec<&Arc<Code>> {
        Self::nested_in(&self.consts)
    }

    /// The same for any constants.
    pub fn nested_in(constants: &[Object]) -> Vec<&Arc<Code>> {
        let mut found = Vec::new();
        let mut pending: Vec<&Object> = constants.iter().rev().filter(|constant| constant.is_container()).collect();
        while let Some(object) = pending.pop() {
            if let Object::Code(code) = object {
                found.push(code);
            }
            let start = pending.len();
            pending.extend(object.children().filter(|child| child.is_container()));
            pending[start..].reverse();
        }
        found
    }

    /// This code object and all inside it, each parent ahead of its children.
    pub fn walk(&self) -> impl Iterator<Item = &Code> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let code = pending.pop()?;
            pending.extend(code.nested().into_iter().rev().map(Arc::as_ref));
            Some(code)
        })
    }
}
