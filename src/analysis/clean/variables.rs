//! The table of variables: readable names, and no slots that nothing uses.

use hashbrown::{HashMap, HashSet};

use super::survey::Survey;
use bytecode::edit::{InstructionList, Step, Value};
use bytecode::literal::is_word_byte;
use bytecode::{Code, Flags, Name, Opcodes, Operand, VariableKind, Version};

/// The words that are no name in any version.
const KEYWORDS: &[&str] = &[
    "and", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally", "for", "from", "global",
    "if", "import", "in", "is", "lambda", "not", "or", "pass", "raise", "return", "try", "while",
];

pub fn parameter_count(code: &Code) -> usize {
    let starred = (code.flags & (Flags::VARARGS | Flags::VARKEYWORDS)).count_ones() as usize;
    code.arg_count.max(0) as usize + code.keyword_only_count.max(0) as usize + starred
}

/// The slots of local variables that a step names.
pub fn variables_of(step: &Step, version: Version) -> impl Iterator<Item = u32> + use<> {
    let slots = match step.value {
        Value::Variable(index) if Opcodes::of(version).operand(step.op) == Operand::Local => [Some(index), None],
        Value::Pair(pair) => pair.map(Some),
        _ => [None; 2],
    };
    slots.into_iter().flatten()
}

/// Drops the plain local variables that no step names.
pub fn drop_unused(list: &mut InstructionList, version: Version) {
    let used: HashSet<u32> = list.steps().flat_map(|step| variables_of(step, version)).collect();
    let code = &mut list.code;
    if used.iter().any(|&index| index as usize >= code.locals.len()) {
        return;
    }
    let is_kept = |&index: &usize| {
        let is_plain = code.local_kinds.get(index).is_none_or(|&kind| kind == VariableKind::LOCAL);
        index < parameter_count(code) || used.contains(&(index as u32)) || !is_plain
    };
    let kept: Vec<usize> = (0..code.locals.len()).filter(is_kept).collect();
    code.local_count = code.local_count.saturating_sub((code.locals.len() - kept.len()) as i32).max(0);
    code.locals = kept.iter().map(|&index| code.locals[index].clone()).collect();
    code.local_kinds = kept.iter().filter_map(|&index| code.local_kinds.get(index).copied()).collect();

    let moved = |index: u32| kept.partition_point(|&old| old < index as usize) as u32;
    for step in list.steps_mut().filter(|step| variables_of(step, version).next().is_some()) {
        match &mut step.value {
            Value::Variable(index) => *index = moved(*index),
            Value::Pair(pair) => *pair = pair.map(moved),
            _ => {}
        }
    }
}

/// Gives readable names to the variables whose names nothing depends on.
pub struct Renamer<'a> {
    survey: &'a Survey,
    /// The names of variables that functions share, with the name that each gets all over the module.
    shared: HashMap<Name, Name>,
}

impl<'a> Renamer<'a> {
    pub fn new(module: &Code, survey: &'a Survey) -> Self {
        let mut renamer = Self { survey, shared: HashMap::new() };
        let mut fixed = HashSet::new();
        for code in module.walk() {
            let is_inspected = survey.inspects_variables(code);
            let names = code
                .locals
                .iter()
                .enumerate()
                .filter(|&(index, _)| is_inspected || renamer.may_be_passed_by_name(code, index));
            fixed.extend(names.map(|(_, name)| name));
            // A class body looks a free variable up by name first.
            if is_inspected || code.flags & Flags::OPTIMIZED == 0 {
                fixed.extend(code.cell_names().chain(code.free_names()));
            }
        }
        let mut count = 0;
        for name in module.walk().flat_map(|code| code.cell_names().chain(code.free_names())) {
            if !renamer.shared.contains_key(name) {
                let is_kept = is_readable(name) || fixed.contains(name);
                let new = if is_kept { name.clone() } else { renamer.fresh("shared", &mut count) };
                renamer.shared.insert(name.clone(), new);
            }
        }
        renamer
    }

    /// Tells how many names changed.
    pub fn rename(&self, code: &mut Code) -> usize {
        let mut parameters = 0;
        let mut locals = 0;
        let mut seen = HashSet::new();
        let is_inspected = self.survey.inspects_variables(code);
        let own_shared: HashSet<Name> = code.cell_names().chain(code.free_names()).cloned().collect();
        let new_name = |(index, name): (usize, &'_ Name)| {
            if own_shared.contains(name) {
                return self.shared.get(name).unwrap_or(name).clone();
            }
            // From 3.12 an inlined comprehension may repeat a name.
            let is_repeated = !seen.insert(name.clone()) && code.local_kinds.is_empty();
            if is_readable(name) && !is_repeated || is_inspected || self.may_be_passed_by_name(code, index) {
                name.clone()
            } else if index < parameter_count(code) {
                self.fresh("arg", &mut parameters)
            } else {
                self.fresh("var", &mut locals)
            }
        };
        let new_locals: Vec<Name> = code.locals.iter().enumerate().map(new_name).collect();
        let mut changed = code.locals.iter().zip(&new_locals).filter(|(old, new)| old != new).count();
        code.locals = new_locals;
        for name in code.cell_vars.iter_mut().chain(&mut code.free_vars) {
            if let Some(new) = self.shared.get(name).filter(|&new| new != name) {
                changed += 1;
                *name = new.clone();
            }
        }
        changed
    }

    /// Whether a call may give the variable by name: a parameter whose name is an identifier, or a string of the module.
    fn may_be_passed_by_name(&self, code: &Code, index: usize) -> bool {
        let name = &code.locals[index];
        index < parameter_count(code) && (is_identifier(name) || self.survey.has_string(name))
    }

    fn fresh(&self, stem: &str, count: &mut usize) -> Name {
        loop {
            *count += 1;
            let name = format!("{stem}{count}");
            if !self.survey.has_word(name.as_bytes()) {
                return name.as_bytes().into();
            }
        }
    }
}

fn is_identifier(name: &[u8]) -> bool {
    str::from_utf8(name).is_ok_and(|name| {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || is_combining(letter))
            && !KEYWORDS.contains(&name)
    })
}

fn is_combining(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}

fn is_readable(name: &[u8]) -> bool {
    const SHORTEST_JUMBLE: usize = 6;
    // Obfuscators make names of characters that look alike.
    let is_jumble = name.len() >= SHORTEST_JUMBLE && name.iter().all(|letter| b"Il1iO0o_".contains(letter));
    // Compilers name their own variables `.0`, `.defaults` and `_[1]`.
    let is_made_up = match name {
        [b'.', rest @ ..] | [b'_', b'[', rest @ .., b']'] => {
            !rest.is_empty() && rest.iter().all(|&byte| is_word_byte(byte))
        }
        _ => false,
    };
    is_made_up || is_identifier(name) && !is_jumble
}
