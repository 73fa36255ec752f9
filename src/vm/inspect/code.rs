//! A code object as plain data, which outlives the run.

use super::show::{self, show};
use crate::bytecode::{self, Name, Object};
use crate::vm::prelude::*;

/// A code object that a run has executed.
#[derive(Debug, PartialEq, Eq)]
pub struct CodeView {
    /// Its name, safe on a terminal.
    pub name: String,
    /// Its fields. A program can make a constant of any object, so these have stand-ins, which serve for control flow.
    pub fields: bytecode::Code,
    /// The constants as text.
    pub constants: Vec<String>,
}

impl CodeView {
    pub(in crate::vm) fn of(code: &Code) -> Self {
        let names = |names: &[Ref<Str>]| names.iter().map(|name| Name::from(&name[..])).collect();
        let fields = bytecode::Code {
            arg_count: code.arg_count as i32,
            keyword_only_count: 0,
            local_count: code.local_count as i32,
            stack_size: code.stack_size,
            flags: code.flags,
            bytecode: code.bytecode[..].into(),
            consts: code.consts.iter().map(stand_in).collect(),
            names: names(&code.names),
            locals: names(&code.locals),
            free_vars: names(&code.free_vars),
            cell_vars: names(&code.cell_vars),
            filename: code.filename[..].into(),
            name: code.name[..].into(),
            first_line: code.first_line,
            line_table: code.line_table[..].into(),
        };
        Self { name: show::name(&code.name), fields, constants: code.consts.iter().map(show).collect() }
    }
}

/// Something with the same truth, or a list, whose truth the analysis takes as unknown.
fn stand_in(constant: &Value) -> Object {
    let length = constant.exact::<Str>().map(|text| text.len()).or(constant.exact::<Tuple>().map(|items| items.len()));
    match (constant.exact_int(), constant.as_bool().or(length.map(|length| length > 0))) {
        _ if constant.is_none() => Object::None,
        (Some(number), _) => Object::Int(number),
        (_, Some(truth)) => Object::Bool(truth),
        _ => Object::List(Default::default()),
    }
}
