//! A code object as plain data, which outlives the run.

use super::show::{self, show};
use crate::loading::constants;
use crate::prelude::*;
use bytecode::{self, Object};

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
    pub(crate) fn of(code: &Code) -> Self {
        let fields = constants::with_constants(code, code.consts.iter().map(stand_in).collect());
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
