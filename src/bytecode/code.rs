//! Code objects.

use std::sync::Arc;

use super::{COMPARISONS, Object, Operand};

/// A name in a code object: any bytes in 2.x, UTF-8 in 3.x.
pub type Name = Arc<[u8]>;

/// A code object. Fields that a version lacks are zero or empty. Nothing here is checked against anything else.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Code {
    /// `co_argcount`: the positional parameters, without `*args`.
    pub arg_count: i32,
    /// `co_kwonlyargcount`, from 3.0.
    pub keyword_only_count: i32,
    /// `co_nlocals`.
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
    pub locals: Vec<Name>,
    /// `co_freevars`: the variables of enclosing functions that this one uses.
    pub free_vars: Vec<Name>,
    /// `co_cellvars`: the variables of this function that inner ones use.
    pub cell_vars: Vec<Name>,
    /// `co_filename`.
    pub filename: Name,
    /// `co_name`.
    pub name: Name,
    /// `co_firstlineno`.
    pub first_line: i32,
    /// `co_lnotab`: see [`line_table`](super::line_table).
    pub line_table: Arc<[u8]>,
}

macro_rules! flags {
    ($($name:ident = $bit:literal $meaning:literal,)*) => {
        /// The bits of `co_flags`.
        pub struct Flags;

        impl Flags {
            $(#[doc = $meaning] pub const $name: u32 = $bit;)*

            /// Every bit with its name.
            pub const NAMED: &[(&str, u32)] = &[$((stringify!($name), $bit)),*];
        }
    };
}

flags! {
    OPTIMIZED = 0x1 "Local variables live in slots, not in a dictionary.",
    NEWLOCALS = 0x2 "Each run gets its own locals.",
    VARARGS = 0x4 "There is a `*args` parameter.",
    VARKEYWORDS = 0x8 "There is a `**kwargs` parameter.",
    NESTED = 0x10 "It is defined inside a function.",
    GENERATOR = 0x20 "A call gives a generator.",
    NOFREE = 0x40 "There are no cell or free variables.",
    COROUTINE = 0x80 "It is defined with `async def`.",
    ITERABLE_COROUTINE = 0x100 "It is a generator that can be awaited.",
    GENERATOR_ALLOWED = 0x1000 "`from __future__ import generators`.",
    FUTURE_DIVISION = 0x2000 "`from __future__ import division`.",
    FUTURE_ABSOLUTE_IMPORT = 0x4000 "`from __future__ import absolute_import`.",
    FUTURE_WITH_STATEMENT = 0x8000 "`from __future__ import with_statement`.",
    FUTURE_PRINT_FUNCTION = 0x10000 "`from __future__ import print_function`.",
    FUTURE_UNICODE_LITERALS = 0x20000 "`from __future__ import unicode_literals`.",
    FUTURE_BARRY_AS_BDFL = 0x40000 "`from __future__ import barry_as_FLUFL`.",
    FUTURE_GENERATOR_STOP = 0x80000 "`from __future__ import generator_stop`.",
    KILL_DOCSTRING = 0x100000 "PyPy may drop the docstring under `-OO`.",
}

impl Flags {
    /// The bits that `__future__` imports set, which nested code inherits.
    pub const FUTURES: u32 = 0xff000;

    /// The bits that tell of `*args` and `**kwargs`.
    pub fn of_parameters(has_rest: bool, has_keywords: bool) -> u32 {
        (u32::from(has_rest) * Self::VARARGS) | (u32::from(has_keywords) * Self::VARKEYWORDS)
    }

    /// The name of each bit that is set, or its value in hexadecimal if it has none.
    pub fn names(flags: u32) -> impl Iterator<Item = String> {
        (0..u32::BITS).map(|place| 1 << place).filter(move |bit| flags & bit != 0).map(|bit| {
            let named = Self::NAMED.iter().find(|&&(_, value)| value == bit);
            named.map_or_else(|| format!("{bit:#x}"), |&(name, _)| name.to_owned())
        })
    }
}

impl Code {
    /// The first constant, if it is a string. A function takes it as its docstring.
    pub fn docstring(&self) -> Option<&Object> {
        self.consts.first().filter(|first| matches!(first, Object::Bytes(_) | Object::Unicode(_)))
    }

    /// The name that an argument picks from the names, the locals or the cells.
    pub fn name_at(&self, operand: Operand, index: u32) -> Option<&Name> {
        let index = index as usize;
        match operand {
            Operand::Name => self.names.get(index),
            Operand::Local => self.locals.get(index),
            Operand::Cell => self.cell_vars.get(index).or_else(|| self.free_vars.get(index - self.cell_vars.len())),
            _ => None,
        }
    }

    /// The length of the table that an operand indexes, if it is an index.
    pub fn table_len(&self, operand: Operand) -> Option<usize> {
        match operand {
            Operand::Const => Some(self.consts.len()),
            Operand::Name => Some(self.names.len()),
            Operand::Local => Some(self.locals.len()),
            Operand::Cell => Some(self.cell_vars.len() + self.free_vars.len()),
            Operand::Compare => Some(COMPARISONS.len()),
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
