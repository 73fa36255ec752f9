//! Source to code objects, through the embedder's compiler.

use std::sync::Arc;

use super::constants;
use crate::output::warning;
use crate::prelude::*;
use crate::run::hooks::{Compiled, Compiler, Source, SourceError};
use crate::run::settings;
use bytecode::{self, Object, Opcodes, Version};
use semantics::ast::Part;

/// The compiler needs about this many bytes for each byte of source, before it knows enough to ask for the rest.
const MEMORY_PER_BYTE: usize = 16;

/// What it needs for each part of a syntax tree.
const MEMORY_PER_PART: usize = 128;

fn compiler_for(size: usize) -> Result<Compiler> {
    budget::reserve::<[u8; MEMORY_PER_BYTE]>(size)?;
    budget::charge(size)?;
    settings().run.compiler.ok_or_else(|| runtime_error!("this VM was given no source compiler"))
}

pub fn compile(source: Source) -> Result<Ref<Code>> {
    load((compiler_for(source.text.len())?.compile)(source, may_use), source.filename)
}

pub fn parse(source: Source) -> Result<Vec<Part>> {
    checked((compiler_for(source.text.len())?.parse)(source, may_use), source.filename)
}

pub fn compile_tree(tree: &[Part], filename: &[u8], flags: u32) -> Result<Ref<Code>> {
    budget::reserve::<[u8; MEMORY_PER_PART]>(tree.len())?;
    load((compiler_for(tree.len())?.compile_tree)(tree, filename, flags), filename)
}

fn may_use(bytes: usize) -> bool {
    budget::reserve::<u8>(bytes).is_ok()
}

/// A limit that the compiler ran into comes before the error that it gave up with.
fn checked<T>(outcome: Result<T, SourceError>, filename: &[u8]) -> Result<T> {
    budget::check()?;
    outcome.map_err(|error| exception(error, filename))
}

fn load(compiled: Result<Compiled, SourceError>, filename: &[u8]) -> Result<Ref<Code>> {
    let Compiled { code, warnings } = checked(compiled, filename)?;
    for (line, message) in warnings {
        if warning::warn_at(&SYNTAX_WARNING, &message, filename, line).catch(&SYNTAX_WARNING)?.is_none() {
            let error = SourceError {
                class: "SyntaxError",
                message,
                line: Some(line),
                offset: None,
                text: None,
                has_bare_args: false,
            };
            return Err(exception(error, filename));
        }
    }
    load_standard(&code, Version::V2_7)
}

fn exception(error: SourceError, filename: &[u8]) -> Error {
    let class = ALL_EXCEPTIONS.iter().copied().find(|class| class.short_name() == error.class).unwrap_or(&SYNTAX_ERROR);
    let Some(line) = error.line else { return class.error(error.message) };
    let message = Value::from(error.message);
    let place = (filename, line, error.offset, error.text);
    let instance = class.value().call(&[message.clone(), place.into()]).and_then(|instance| {
        if error.has_bare_args {
            instance.set_attribute(name!("args"), (message,).into())?;
        }
        Ok(instance)
    });
    instance.map_or_else(|failure| failure, |instance| Error::new(class.value(), instance))
}

/// Loads code that has the standard opcode numbers, whatever numbers the run has.
pub(crate) fn load_standard(code: &bytecode::Code, version: Version) -> Result<Ref<Code>> {
    if settings().opcodes_of(version).is_mapped() {
        return constants::load_code(&renumbered(code)?, version);
    }
    constants::load_code(code, version)
}

fn renumbered(code: &bytecode::Code) -> Result<bytecode::Code> {
    budget::check_stack()?;
    let standard = Opcodes::of(settings().opcodes.version());
    let mut bytes = code.bytecode.to_vec();
    let mut offset = 0;
    while let Some(op) = bytes.get(offset).and_then(|&number| standard.op(number)) {
        let missing = || system_error!("the opcode map leaves {} without a number", op.name());
        bytes[offset] = settings().opcodes.number(op).ok_or_else(missing)?;
        offset += if op.operand() == bytecode::Operand::None { 1 } else { 3 };
    }
    let consts = code.consts.iter().map(|constant| match constant {
        Object::Code(inner) => Ok(Object::Code(Arc::new(renumbered(inner)?))),
        other => Ok(other.clone()),
    });
    Ok(bytecode::Code { bytecode: bytes.into(), consts: consts.collect::<Result<_>>()?, ..code.clone() })
}
