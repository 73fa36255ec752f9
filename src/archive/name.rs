//! Members' names, which whoever made the container chose, as paths that are safe to write to.

use std::collections::{HashMap, HashSet};

use crate::Member;
use crate::limits::MAX_MEMBER_NAME_LENGTH;

/// A name as a relative path that stays inside its folder on every system.
pub fn make_safe(name: &[u8]) -> String {
    let name = &name[name.len().saturating_sub(MAX_MEMBER_NAME_LENGTH)..];
    let parts = name.split(|byte| b"/\\".contains(byte)).filter(|&part| !part.is_empty() && part != b".");
    let path = parts.map(safe_part).collect::<Vec<_>>().join("/");
    if path.is_empty() { "_".to_owned() } else { path }
}

fn safe_part(part: &[u8]) -> String {
    // Windows drops dots and spaces from the end of a name, so that `.. ` is the parent too.
    if part.iter().all(|byte| b". ".contains(byte)) {
        return percent_encoded(part);
    }
    let mut safe = String::with_capacity(part.len());
    for chunk in part.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() || character == ':' {
                safe += &percent_encoded(character.to_string().as_bytes());
            } else {
                safe.push(character);
            }
        }
        safe += &percent_encoded(chunk.invalid());
    }
    safe
}

fn percent_encoded(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("%{byte:02X}")).collect()
}

/// Of members that share a name such as `a.pyc`, the first keeps it. The others become `a~2.pyc` and so on.
pub fn make_unique(members: &mut [Member]) {
    let mut taken: HashSet<String> = members.iter().map(|member| member.name.clone()).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for member in members {
        let count = counts.entry(member.name.clone()).or_default();
        *count += 1;
        while *count > 1 {
            let numbered = with_number(&member.name, *count);
            if taken.insert(numbered.clone()) {
                member.name = numbered;
                break;
            }
            *count += 1;
        }
    }
}

fn with_number(name: &str, number: usize) -> String {
    let extension = name.rfind('.').filter(|&dot| !name[dot..].contains('/')).unwrap_or(name.len());
    format!("{}~{number}{}", &name[..extension], &name[extension..])
}

/// The path of a module's `.pyc` file, given its dotted name.
pub fn of_module(dotted: &[u8], is_package: bool) -> Vec<u8> {
    let mut path: Vec<u8> = dotted.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect();
    path.extend_from_slice(if is_package { b"/__init__.pyc" } else { b".pyc" });
    path
}
