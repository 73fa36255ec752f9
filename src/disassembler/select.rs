//! Picks code objects by name.

use bytecode::{Code, Name};

/// The code objects that any of the names mean, parents first.
pub fn by_name<'a>(module: &'a Code, names: &[String]) -> Vec<&'a Code> {
    let mut found = Vec::new();
    let mut path = Vec::new();
    let mut pending = vec![(module, 0)];
    while let Some((code, depth)) = pending.pop() {
        path.truncate(depth);
        path.push(code.name.clone());
        if names.iter().any(|name| names_path(name, &path)) {
            found.push(code);
        }
        pending.extend(code.nested().into_iter().rev().map(|nested| (&**nested, depth + 1)));
    }
    found
}

/// Whether a user's name means the code object at the end of a path of nested ones. It is that code's own name, or the
/// end of the path, such as `Class.method`.
pub fn names_path(name: &str, path: &[Name]) -> bool {
    let Some(own) = path.last() else { return false };
    let mut outwards = path.iter().rev();
    let mut parts = name.rsplit('.').filter(|&part| part != "<locals>").peekable();
    **own == *name.as_bytes()
        || parts.peek().is_some() && parts.all(|part| outwards.next().is_some_and(|name| **name == *part.as_bytes()))
}
