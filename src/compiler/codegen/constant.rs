//! When two constants share a slot.

use std::hash::{Hash, Hasher};

use crate::with_stack;
use bytecode::{Code, Object};

/// A constant that compares as in CPython, where code objects are equal whatever their line tables.
pub struct Constant(pub Object);

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        are_same(&self.0, &other.0)
    }
}

impl Eq for Constant {}

impl Hash for Constant {
    fn hash<State: Hasher>(&self, state: &mut State) {
        hash(&self.0, state);
    }
}

/// All that is compared of a code object, but for the values of its constants.
fn compared_fields(code: &Code) -> impl Hash + Eq {
    let tables = (&code.names, &code.locals, &code.free_vars, &code.cell_vars, code.consts.len());
    (&code.name, code.first_line, code.arg_count, code.flags, &code.bytecode, tables)
}

fn are_same(left: &Object, right: &Object) -> bool {
    let (Object::Code(left), Object::Code(right)) = (left, right) else { return left == right };
    compared_fields(left) == compared_fields(right)
        && with_stack(|| left.consts.iter().zip(right.consts.iter()).all(|(left, right)| are_same(left, right)))
}

fn hash(value: &Object, state: &mut impl Hasher) {
    let Object::Code(code) = value else { return value.hash(state) };
    compared_fields(code).hash(state);
    with_stack(|| code.consts.iter().for_each(|inner| hash(inner, state)));
}
