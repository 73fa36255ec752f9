//! Finding strings, numbers and names, and the instructions that use them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use regex::bytes::{Regex, RegexBuilder};

use crate::limits::{MAX_KNOWN_SIZE, MAX_REPEATED_MATCHES};
use crate::names::qualified;
use bytecode::flow::all_instructions;
use bytecode::{Code, Instruction, Object, Op, Opcodes, Operand, Unicode, Version};
use disassembler::{brief_name, describe_constant};

/// How much of a long string is shown, and how much of that comes ahead of the match.
const SHOWN_LENGTH: usize = 160;
const SHOWN_AHEAD: usize = 40;

/// What to search for.
pub struct Pattern {
    regex: Regex,
    /// Whether integers are matched as `0x1f` too.
    is_hexadecimal: bool,
}

/// How a pattern is meant.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// It is plain text, and no regular expression.
    pub is_literal: bool,
    /// Capital and small letters match each other.
    pub ignores_case: bool,
}

/// Why a pattern is no regular expression.
#[derive(Debug, Clone, thiserror::Error)]
#[error(transparent)]
pub struct PatternError(regex::Error);

/// One use of a constant or a name that matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    /// The qualified name of the code object.
    pub function: String,
    /// The offset of the instruction. A docstring, and anything else that no instruction uses, has none.
    pub offset: Option<usize>,
    /// The name, or the constant as Python writes it. Of a long string, only the part around the match.
    pub text: String,
}

/// What matches in one entry of a table.
#[derive(Default)]
struct Entry {
    texts: Vec<String>,
    is_used: bool,
}

/// The entries of a code object by operand and index. Each table ends with its last match.
#[derive(Default)]
struct Entries([Vec<Entry>; Operand::COUNT]);

impl Entries {
    fn add(&mut self, operand: Operand, index: usize, text: String) {
        let table = &mut self.0[operand as usize];
        table.resize_with(table.len().max(index + 1), Entry::default);
        table[index].texts.push(text);
    }

    /// The texts to list for one more use of an entry.
    #[inline]
    fn use_entry(&mut self, operand: Operand, index: u32) -> &[String] {
        let Some(Entry { texts, is_used }) = self.0[operand as usize].get_mut(index as usize) else { return &[] };
        let was_used = std::mem::replace(is_used, true);
        if was_used { &texts[..texts.len().min(MAX_REPEATED_MATCHES)] } else { texts }
    }
}

impl Pattern {
    /// Reads a regular expression in the syntax of the `regex` crate.
    pub fn new(pattern: &str, options: Options) -> Result<Self, PatternError> {
        let source = if options.is_literal { Cow::Owned(regex::escape(pattern)) } else { pattern.into() };
        let regex = RegexBuilder::new(&source).case_insensitive(options.ignores_case).build().map_err(PatternError)?;
        Ok(Self { regex, is_hexadecimal: pattern.to_ascii_lowercase().contains("0x") })
    }

    /// The matches in a module and all the code in it, parents first and then by offset.
    pub fn search(&self, module: &Code, opcodes: &Opcodes) -> Vec<Match> {
        let mut matches = Vec::new();
        for (function, code) in qualified(module) {
            let found = self.search_code(code, opcodes).into_iter();
            matches.extend(found.map(|(offset, text)| Match { function: function.clone(), offset, text }));
        }
        matches
    }

    fn search_code(&self, code: &Code, opcodes: &Opcodes) -> Vec<(Option<usize>, String)> {
        let mut entries = self.matching_entries(code, opcodes.version());
        // Some versions keep small constants in the instructions themselves.
        if entries.0.iter().all(Vec::is_empty) && opcodes.number(Op::LoadSmallInt).is_none() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for instruction in &all_instructions(code, opcodes) {
            let offset = Some(instruction.offset);
            if let Some(text) = self.match_immediate(instruction) {
                found.push((offset, text));
            }
            let mut list = |operand, index| {
                for text in entries.use_entry(operand, index) {
                    found.push((offset, text.clone()));
                }
            };
            match instruction.operand() {
                Operand::LocalPair => instruction.pair().into_iter().for_each(|index| list(Operand::Local, index)),
                operand => list(operand, instruction.index()),
            }
        }
        let unused = entries.0.into_iter().flatten().filter(|entry| !entry.is_used);
        let mut unused: Vec<String> = unused.flat_map(|entry| entry.texts).collect();
        if !unused.is_empty() {
            // Folding constants leaves their parts behind in the table, and those would be listed twice.
            let listed: BTreeSet<&String> = found.iter().map(|(_, text)| text).collect();
            unused.retain(|text| !listed.contains(text));
        }
        found.extend(unused.into_iter().map(|text| (None, text)));
        found.sort_by_key(|&(offset, _)| offset);
        found
    }

    fn matching_entries(&self, code: &Code, version: Version) -> Entries {
        let mut entries = Entries::default();
        for (operand, first_index, names) in [
            (Operand::Name, 0, &code.names),
            (Operand::Local, 0, &code.locals),
            (Operand::Cell, 0, &code.cell_vars),
            (Operand::Cell, code.cell_vars.len(), &code.free_vars),
        ] {
            for (index, name) in (first_index..).zip(names).filter(|(_, name)| self.regex.is_match(name)) {
                entries.add(operand, index, brief_name(name));
            }
        }
        let mut pending = Vec::new();
        for (index, constant) in code.consts.iter().enumerate() {
            pending.push(constant);
            while let Some(object) = pending.pop() {
                if object.is_container() {
                    let first_child = pending.len();
                    pending.extend(object.children());
                    pending[first_child..].reverse();
                } else if let Some(text) = self.match_constant(object, version) {
                    entries.add(Operand::Const, index, text);
                }
            }
        }
        entries
    }

    fn match_immediate(&self, &Instruction { op, argument, version, .. }: &Instruction) -> Option<String> {
        match op {
            Op::LoadSmallInt => self.match_constant(&Object::Int(argument.into()), version),
            Op::LoadCommonConstant => {
                op.choice(argument, version).filter(|word| self.regex.is_match(word.as_bytes())).map(str::to_owned)
            }
            _ => None,
        }
    }

    fn match_constant(&self, constant: &Object, version: Version) -> Option<String> {
        let describe = || describe_constant(constant, version, SHOWN_LENGTH);
        match constant {
            Object::Bytes(bytes) => self.match_string(bytes, version, |part| Object::Bytes(part.into())),
            Object::Unicode(text) => {
                self.match_string(text.utf8(), version, |part| Object::Unicode(Unicode::from_valid(part.into())))
            }
            // Big integers are slow to spell, so a small one becomes one only for its sign in hexadecimal.
            Object::Int(number) if !self.is_hexadecimal => {
                self.regex.is_match(number.to_string().as_bytes()).then(describe)
            }
            Object::Int(number) => self.is_integer_match(&(*number).into()).then(describe),
            Object::Long(number) => self.is_integer_match(number).then(describe),
            Object::Float(_) | Object::Complex(..) => {
                Some(describe()).filter(|text| self.regex.is_match(text.as_bytes()))
            }
            _ => None,
        }
    }

    fn match_string(&self, string: &[u8], version: Version, constant: impl Fn(&[u8]) -> Object) -> Option<String> {
        let found = self.regex.find(string)?;
        let mut start = if found.end() <= SHOWN_LENGTH { 0 } else { found.start().saturating_sub(SHOWN_AHEAD) };
        let is_inside_character = |byte: u8| byte & 0xc0 == 0x80;
        while start > 0 && start < found.start() && is_inside_character(string[start]) {
            start += 1;
        }
        let text = describe_constant(&constant(&string[start..]), version, SHOWN_LENGTH);
        Some(if start == 0 { text } else { format!("...{text}") })
    }

    fn is_integer_match(&self, number: &IBig) -> bool {
        // Decimal digits take more than linear time to work out.
        let is_short = number.bit_len() / 8 <= 16 * MAX_KNOWN_SIZE;
        is_short && self.regex.is_match(number.to_string().as_bytes())
            || self.is_hexadecimal
                && [format!("{number:#x}"), format!("{number:#X}")]
                    .iter()
                    .any(|text| self.regex.is_match(text.as_bytes()))
    }
}
