//! Constants as Python's `repr` spells them.

use crate::with_stack;
use bytecode::{Object, literal};

/// `None` for what no literal or folding gives, such as a code object.
pub fn repr(value: &Object) -> Option<String> {
    Some(match value {
        Object::None => "None".into(),
        Object::Bool(true) => "True".into(),
        Object::Bool(false) => "False".into(),
        Object::Int(value) => value.to_string(),
        Object::Long(value) => format!("{value}L"),
        Object::Float(value) => literal::float_repr(*value),
        Object::Complex(real, imaginary) => literal::complex_repr(*real, *imaginary),
        Object::Bytes(bytes) => literal::str_repr(bytes),
        Object::Unicode(text) => literal::unicode_repr(&text.code_points().collect::<Vec<_>>()),
        Object::Tuple(items) => {
            let parts: Vec<_> = items.iter().map(|item| with_stack(|| repr(item))).collect::<Option<_>>()?;
            format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
        }
        _ => return None,
    })
}
