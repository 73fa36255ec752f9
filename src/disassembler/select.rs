//! Picks code objects by name.

use bytecode::Code;

/// The code objects that any of the names mean, parents first. A name is a code object's own, or the end of its path,
/// such as `Class.method`.
pub fn by_name<'a>(module: &'a Code, names: &[String]) -> Vec<&'a Code> {
    let wanted: Vec<Vec<&str>> =
        names.iter().map(|name| name.split('.').filter(|&part| part != "<locals>").collect()).collect();
    let mut found = Vec::new();
    let mut path = Vec::<&[u8]>::new();
    let mut pending = vec![(module, 0)];
    while let Some((code, depth)) = pending.pop() {
        path.truncate(depth);
        path.push(&code.name);
        let ends_path = |parts: &Vec<&str>| {
            (1..=path.len()).contains(&parts.len())
                && parts.iter().rev().zip(path.iter().rev()).all(|(part, name)| part.as_bytes() == *name)
        };
        if wanted.iter().any(ends_path) || names.iter().any(|name| *name.as_bytes() == *code.name) {
            found.push(code);
        }
        pending.extend(code.nested().into_iter().rev().map(|nested| (&**nested, depth + 1)));
    }
    found
}
