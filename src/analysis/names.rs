//! Code objects by their qualified names, such as `Door.open`.

use bytecode::Code;
use disassembler::brief_name;

/// How much of the names around a code object's own is kept, so that deep nesting costs no more than shallow.
const LONGEST_PREFIX: usize = 400;

/// The name of a code object inside one with a qualified name, or inside a module if that is empty.
pub fn child_name(parent: &str, code: &Code) -> String {
    let own = brief_name(&code.name);
    if parent.is_empty() {
        return own;
    }
    format!("{}.{own}", &parent[parent.ceil_char_boundary(parent.len().saturating_sub(LONGEST_PREFIX))..])
}

/// A module and all the code in it, parents first, with the names that `dis --only` takes.
pub fn qualified(module: &Code) -> impl Iterator<Item = (String, &Code)> {
    let mut pending = vec![(child_name("", module), module)];
    std::iter::from_fn(move || {
        let (name, code) = pending.pop()?;
        let parent = if std::ptr::eq(code, module) { "" } else { &name };
        pending.extend(code.nested().into_iter().rev().map(|nested| (child_name(parent, nested), &**nested)));
        Some((name, code))
    })
}
