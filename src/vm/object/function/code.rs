//! A code object as the VM holds it.

use std::ops::Deref;

use crate::cpu;
use crate::prelude::*;
use bytecode::{Flags, Version, line_table};

pub static CODE: TypeDef = TypeDef::new("code", super::code_attributes::define).weak();

/// The fields of `co_*`. None is checked against another: the CPU trusts none of them.
#[derive(Clone)]
pub struct CodeParts {
    pub arg_count: u32,
    pub local_count: u32,
    pub stack_size: i32,
    pub flags: u32,
    pub bytecode: Ref<Str>,
    pub consts: Ref<Tuple>,
    /// The four lists of names are interned.
    pub names: Box<[Ref<Str>]>,
    pub locals: Box<[Ref<Str>]>,
    pub free_vars: Box<[Ref<Str>]>,
    pub cell_vars: Box<[Ref<Str>]>,
    pub filename: Ref<Str>,
    pub name: Ref<Str>,
    pub first_line: i32,
    pub line_table: Ref<Str>,
}

pub struct Code {
    parts: CodeParts,
    pub cache: cpu::CodeCache,
}

traced!(CodeParts: consts);
payload!(Code: CODE, traces(parts));

// SAFETY: a field is private, and the constructor returns a `Ref`.
#[allow(unsafe_code, reason = "a code object exists only on the heap")]
unsafe impl HeapOnly for Code {}

impl Code {
    pub fn new(parts: CodeParts, version: Version) -> Ref<Self> {
        Ref::new(Self { cache: cpu::CodeCache::new(&parts, version), parts })
    }

    /// The version of Python that its bytecode is for.
    #[inline]
    pub fn version(&self) -> Version {
        self.cache.version()
    }

    pub fn line_at(&self, offset: usize) -> i32 {
        line_table::line_at(&self.line_table, self.first_line, offset)
    }
}

impl CodeParts {
    /// Whether any of these [`Flags`] is set.
    #[inline]
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// The parameters, with `*args` and `**kwargs`.
    pub fn parameter_count(&self) -> usize {
        self.arg_count as usize + usize::from(self.has(Flags::VARARGS)) + usize::from(self.has(Flags::VARKEYWORDS))
    }
}

impl Deref for Code {
    type Target = CodeParts;

    #[inline(always)]
    fn deref(&self) -> &CodeParts {
        &self.parts
    }
}
