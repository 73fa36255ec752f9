//! The many names of each encoding.

/// A line for each encoding: its standard name, then the others.
const NAMES: &str = include_str!("tables/names.txt");

/// Each other name of an encoding, with its standard one.
pub fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = NAMES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    rows.flat_map(|(standard, others)| others.split(' ').map(move |alias| (alias, standard)))
}

/// The name of the module that CPython's package `encodings` would look for, such as `cp1252` for `Windows-1252`.
pub fn standard_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|word| !word.is_empty());
    let normalized = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    let without_dots = normalized.replace('.', "_");
    match aliases().find(|&(alias, _)| alias == normalized || alias == without_dots) {
        Some((_, standard)) => standard.to_owned(),
        None => normalized,
    }
}
