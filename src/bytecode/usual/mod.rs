//! What CPython's compiler would put in the fields of a code object.
//!
//! The assembler fills in what a text leaves out from here, and the disassembler leaves out what agrees with it.

mod stack;
mod variables;

pub use self::stack::{STACK_ALLOWANCE, stack_size};
pub use self::variables::Variables;
use crate::flow::Layout;
use crate::positions::Mark;
use crate::{Code, Flags, Op, VariableKind, Version};

/// The name of a module's code.
pub const MODULE_NAME: &[u8] = b"<module>";
/// The file name of code whose text gives none. It is fixed, so that the same text always gives the same bytes.
pub const FILENAME: &[u8] = b"<pyasm>";

/// What a code object is the body of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A module.
    Module,
    /// A class.
    Class,
    /// A function, a lambda or a comprehension.
    Function,
}

/// What a code object takes over from those around it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Surroundings {
    in_function: bool,
    in_class: bool,
    futures: u32,
}

impl Surroundings {
    /// The surroundings of what is nested in a code object of this kind and with these flags.
    pub fn inside(self, kind: Kind, flags: u32, version: Version) -> Self {
        let in_function = self.in_function || kind == Kind::Function;
        Self { in_function, in_class: kind == Kind::Class, futures: flags & Flags::futures_in(version) }
    }

    /// The flags that `__future__` imports set further out.
    pub fn futures(self) -> u32 {
        self.futures
    }
}

/// `co_flags`, except for the bits of `*args`, `**kwargs` and the docstring.
pub fn flags(code: &Code, layout: &Layout, kind: Kind, surroundings: Surroundings, version: Version) -> u32 {
    let mut has_dynamic_locals = false;
    let ops = layout.instructions().map(|found| {
        has_dynamic_locals |= matches!(found.op, Op::LoadName | Op::StoreName | Op::DeleteName | Op::ImportStar);
        (found.op, found.argument)
    });
    let suspension = suspension_flag(ops, version);
    let kind = true_kind(kind, code.locals.first().map(|name| &name[..]), version);
    let is_function = kind == Kind::Function;
    let is_pypy = version.is_pypy();
    let has_cells = !code.cell_vars.is_empty() || !code.free_vars.is_empty();
    // Ahead of its docstring a class body names `__name__`, `__module__` and, in Python 3, `__qualname__`.
    let opening_names = if version.is_python3() { 4 } else { 3 };
    let has_docstring = || match kind {
        Kind::Function => has_doc_slot(kind, &code.name, version) && code.docstring().is_some(),
        _ => code.names.iter().take(opening_names).any(|name| **name == *b"__doc__"),
    };
    let has_no_free_flag = (Version::V2_3..Version::V3_11).contains(&version)
        && (is_function || !is_pypy || (kind == Kind::Module && version.is_python3()));
    let bits = [
        (Flags::OPTIMIZED, is_function && !has_dynamic_locals),
        (Flags::NEWLOCALS, is_function || (kind == Kind::Class && version < Version::V3_4)),
        (Flags::NESTED, is_function && surroundings.in_function && version >= Version::V2_5),
        (Flags::NOFREE, !has_cells && has_no_free_flag),
        (Flags::METHOD, is_function && surroundings.in_class && version >= Version::V3_14),
        (Flags::kill_docstring_in(version), is_pypy && has_docstring()),
    ];
    bits.into_iter()
        .filter(|&(_, is_set)| is_set)
        .fold(surroundings.futures | suspension, |flags, (bit, _)| flags | bit)
}

/// In PyPy 3 a class body takes one parameter, and so is written like a function.
pub fn true_kind(kind: Kind, first_local: Option<&[u8]>, version: Version) -> Kind {
    if version.is_pypy() && version.is_python3() && first_local == Some(b"__locals__") { Kind::Class } else { kind }
}

/// The flag of a generator, a coroutine or an asynchronous generator, if code with these instructions is one.
fn suspension_flag(instructions: impl Iterator<Item = (Op, u32)>, version: Version) -> u32 {
    const ASYNC_GEN_WRAP: u32 = 4;
    let mut yields = false;
    let mut delegates = false;
    let mut awaits = false;
    let mut suspends = false;
    let mut stated = None;
    for instruction in instructions {
        match instruction {
            (Op::GenStart, 0) => stated = Some(Flags::GENERATOR),
            (Op::GenStart, 1) => stated = Some(Flags::COROUTINE),
            (Op::GenStart | Op::AsyncGenWrap, _) | (Op::CallIntrinsic1, ASYNC_GEN_WRAP) => {
                stated = Some(Flags::ASYNC_GENERATOR)
            }
            (Op::YieldValue, _) => yields = true,
            (Op::YieldFrom, _) => delegates = true,
            (Op::GetAwaitable | Op::GetAiter, _) => awaits = true,
            (Op::GetAnext, _) if version >= Version::V3_6 => awaits = true,
            (Op::ReturnGenerator, _) => suspends = true,
            _ => {}
        }
    }
    match (awaits, yields) {
        _ if let Some(flag) = stated => flag,
        // From 3.11 an `await` yields too.
        (true, true) if (Version::V3_6..Version::V3_11).contains(&version) => Flags::ASYNC_GENERATOR,
        (true, _) => Flags::COROUTINE,
        _ if yields || delegates => Flags::GENERATOR,
        _ if suspends => Flags::COROUTINE,
        _ => 0,
    }
}

/// The flag that tells of a docstring, from 3.14.
pub fn docstring_flag(has_docstring: bool, version: Version) -> u32 {
    if has_docstring && version >= Version::V3_14 { Flags::HAS_DOCSTRING } else { 0 }
}

/// The instructions that must come ahead of these, if these hold none of them. From 3.10 a frame that lacks them
/// crashes, or is missing from tracebacks. Of `code`, only the kinds of its variables matter.
pub fn missing_prologue(
    instructions: impl Iterator<Item = (Op, u32)> + Clone,
    code: &Code,
    version: Version,
) -> Vec<(Op, u32)> {
    let is_of_prologue = |(op, argument): (Op, u32)| match op {
        // The low two bits say what the frame resumes after, and 0 is its start.
        Op::Resume => argument % 4 == 0,
        _ => matches!(op, Op::GenStart | Op::CopyFreeVars | Op::MakeCell | Op::ReturnGenerator),
    };
    if version < Version::V3_10 || version.is_pypy() || instructions.clone().any(is_of_prologue) {
        return Vec::new();
    }
    let suspension = suspension_flag(instructions, version);
    if version == Version::V3_10 {
        return match suspension {
            Flags::GENERATOR => vec![(Op::GenStart, 0)],
            Flags::COROUTINE => vec![(Op::GenStart, 1)],
            Flags::ASYNC_GENERATOR => vec![(Op::GenStart, 2)],
            _ => Vec::new(),
        };
    }
    let of_kind =
        |bit| code.local_kinds.iter().zip(0..).filter(move |&(kind, _)| kind & bit != 0).map(|(_, index)| index);
    let free_count = of_kind(VariableKind::FREE).count() as u32;
    let mut prologue = Vec::new();
    if free_count > 0 {
        prologue.push((Op::CopyFreeVars, free_count));
    }
    prologue.extend(of_kind(VariableKind::CELL).map(|index| (Op::MakeCell, index)));
    if suspension != 0 {
        prologue.extend([(Op::ReturnGenerator, 0), (Op::PopTop, 0)]);
    }
    prologue.push((Op::Resume, 0));
    prologue
}

/// Whether constant 0 is kept for the docstring, or `None` in its place.
pub fn has_doc_slot(kind: Kind, name: &[u8], version: Version) -> bool {
    kind == Kind::Function && !is_comprehension(name) && version < Version::V3_14
}

fn is_comprehension(name: &[u8]) -> bool {
    matches!(name, b"<genexpr>" | b"<listcomp>" | b"<setcomp>" | b"<dictcomp>")
}

/// `co_qualname`, given the kind and the qualified name of the parent, if there is one.
pub fn qualified_name(name: &[u8], parent: Option<(Kind, &[u8])>) -> Vec<u8> {
    // Each child repeats its parent's name, which could make a text stand for quadratically many bytes.
    const LONGEST_PARENT: usize = 1024;
    match parent {
        Some((Kind::Module, _)) | None => name.to_vec(),
        Some((_, outer)) if outer.len() > LONGEST_PARENT => name.to_vec(),
        Some((kind, outer)) => {
            let own_name = outer.rsplit(|&byte| byte == b'.').next().unwrap_or(outer);
            let has_locals = kind == Kind::Function && !is_comprehension(own_name);
            [outer, if has_locals { b".<locals>." } else { b"." }, name].concat()
        }
    }
}

/// `co_firstlineno`: the line at which the code stands in its parent, unless its own first mark comes sooner.
pub fn first_line<'a>(line_in_parent: Option<i32>, marks: impl Iterator<Item = &'a Mark>, version: Version) -> i32 {
    // From 3.11 a module opens with an instruction on line 0.
    let first_mark = marks.filter_map(|mark| mark.position.line).find(|&line| line != 0 || version < Version::V3_11);
    line_in_parent.into_iter().chain(first_mark).min().unwrap_or(1)
}
