//! The errors of single lines that beginners make most, each with its cure.

use super::directive::is_directive;
use super::token::{Advice, Outcome, fail, fail_with, is_end, is_space, mnemonic, skip_space, stray, word};
use super::{Reader, lines};
use crate::syntax::Item;
use bytecode::diagnostic::nearest;
use bytecode::{Op, Opcodes, Operand, Version};

/// What other machines call the instructions that they share with this one.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("PUSH", &["LOAD_CONST", "LOAD_NAME"]),
    ("JMP", &["JUMP_ABSOLUTE", "JUMP_FORWARD", "JUMP_BACKWARD"]),
    ("GOTO", &["JUMP_ABSOLUTE", "JUMP_FORWARD", "JUMP_BACKWARD"]),
    ("JZ", &["POP_JUMP_IF_FALSE"]),
    ("JNZ", &["POP_JUMP_IF_TRUE"]),
    ("CMP", &["COMPARE_OP"]),
    ("RET", &["RETURN_VALUE"]),
    ("HALT", &["RETURN_VALUE"]),
    ("DROP", &["POP_TOP"]),
    ("SWAP", &["ROT_TWO"]),
    ("CALL", &["CALL_FUNCTION"]),
    ("LOAD_VAR", &["LOAD_NAME", "LOAD_FAST"]),
    ("STORE_VAR", &["STORE_NAME", "STORE_FAST"]),
];
const PYTHON_KEYWORDS: &[&str] = &["def", "class", "if", "elif", "for", "while", "import", "from", "with"];

fn help<T>(at: &str, message: impl Into<String>, help: impl Into<String>) -> Outcome<'_, T> {
    fail_with(at, message, Advice::Help(help.into()))
}

fn first_word(text: &str) -> &str {
    text.split(is_space).next().unwrap_or(text)
}

impl<'s> Reader<'s, '_> {
    /// Explains a word that stands where a mnemonic should. `rest` follows it on the line.
    #[cold]
    pub(super) fn unknown_mnemonic<T>(&mut self, name: &'s str, rest: &'s str) -> Outcome<'s, T> {
        let opcodes = self.opcodes()?.clone();
        let capitals = name.to_ascii_uppercase();
        let message = format!("unknown mnemonic `{name}`");
        if is_end(rest) && self.is_jumped_to(name) {
            // The jumps to it need no errors of their own.
            self.unit().items.push(Item::Label(name));
            return help(name, message, format!("a label ends in a colon: `{name}:`"));
        } else if is_directive(&format!(".{name}")) {
            return help(name, message, format!("a directive starts with a dot: `.{}`", name.to_ascii_lowercase()));
        } else if PYTHON_KEYWORDS.contains(&name) || skip_space(rest).starts_with('=') {
            return help(name, "this is Python source, not assembly", "`pyasm dis FILE.py` shows the assembly for it");
        }
        let meant = meant_mnemonics(&opcodes, &capitals, rest);
        if let Some(versions) = versions_with(name) {
            let instead = instead_of(&opcodes, name, meant);
            let advice = format!("{instead}it is in Python {versions}; `.python` names the version");
            // With a cure of its own, it is a mistake of its own.
            let advice = if instead.is_empty() { Advice::OtherVersion(advice) } else { Advice::Help(advice) };
            return fail_with(name, format!("Python {} has no `{name}`", opcodes.version()), advice);
        }
        let advice = match nearest(name, opcodes.iter().map(|(_, op)| op.name())) {
            _ if !meant.is_empty() => format!("did you mean `{}`?", meant.join("` or `")),
            _ if is_end(rest) && name != capitals && !name.contains('_') => {
                format!("a label ends in a colon: `{name}:`")
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => "`pyasm opcodes` lists the instructions".into(),
        };
        help(name, message, advice)
    }

    fn is_jumped_to(&mut self, name: &str) -> bool {
        let label_in = |line: &'s str| {
            let mut words = line.split_whitespace().skip_while(|word| word.ends_with(':'));
            Op::named(words.next()?).iter().any(|op| op.operand().is_jump()).then(|| words.next())?
        };
        let source = self.log.source;
        self.jumped_to.get_or_insert_with(|| lines(source).filter_map(label_in).collect()).contains(name)
    }

    #[cold]
    pub(super) fn missing_operand<T>(&self, name: &'s str, op: Op, kind: Operand) -> Outcome<'s, T> {
        let example = match kind {
            Operand::Const => "(7)",
            Operand::Name | Operand::Local | Operand::Cell => "total",
            Operand::LocalPair => "a, b",
            _ if kind.is_jump() => "done",
            _ if op == Op::MakeFunction => "0",
            _ => op.choices(self.dialect.version).map(|(_, word)| word).find(|word| !word.is_empty()).unwrap_or("1"),
        };
        let message = format!("{} needs an operand: the {}", op.name(), kind.noun());
        help(name, message, format!("for example, `{} {example}`", op.name()))
    }
}

/// The mnemonics that a word is short for, is the start of, or is another name for.
fn meant_mnemonics(opcodes: &Opcodes, capitals: &str, rest: &str) -> Vec<&'static str> {
    const MOST: usize = 6;
    let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        opcodes.iter().map(|(_, op)| op.name()).filter(|known| fits(known)).take(MOST).collect()
    };
    let synonyms = SYNONYMS.iter().find(|(word, _)| *word == capitals).map_or(&[][..], |(_, ours)| ours);
    let second = rest.split(|next| is_space(next) || next == '-' || next == '.').find(|part| !part.is_empty());
    let joined = format!("{capitals}_{}", second.unwrap_or_default().to_ascii_uppercase());
    let shortens = |known: &str| {
        let mut parts = known.split('_');
        capitals.split('_').all(|short| parts.next().is_some_and(|part| part.starts_with(short)))
    };
    let guesses = [
        matching(&|known| second.is_some() && known.starts_with(&joined)),
        matching(&|known| synonyms.contains(&known)),
        matching(&|known| capitals.len() > 2 && shortens(known)),
        matching(&|known| capitals.len() > 2 && known.split('_').any(|part| part.starts_with(capitals))),
    ];
    guesses.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// What a version has in place of an instruction of other versions.
fn instead_of(opcodes: &Opcodes, name: &str, mut meant: Vec<&'static str>) -> String {
    let has = |op| opcodes.number(op).is_some();
    let replacement = match Op::named(name).first() {
        Some(Op::JumpAbsolute) => Some("JUMP_FORWARD` or `JUMP_BACKWARD"),
        Some(Op::JumpIfFalse) => Some("POP_JUMP_IF_FALSE"),
        Some(Op::JumpIfTrue) => Some("POP_JUMP_IF_TRUE"),
        Some(Op::CallFunction | Op::CallMethod) if has(Op::Call) => Some("CALL"),
        Some(Op::DupTop) => Some("COPY 1"),
        Some(Op::RotTwo) => Some("SWAP 2"),
        Some(Op::LoadClosure) if has(Op::MakeCell) => Some("LOAD_FAST"),
        Some(op) if has(Op::BinaryOp) && matches!(op.name().split('_').next(), Some("BINARY" | "INPLACE")) => {
            Some("BINARY_OP")
        }
        _ => None,
    };
    if let Some(replacement) = replacement {
        meant = vec![replacement];
    }
    if meant.is_empty() { String::new() } else { format!("write `{}` here; ", meant.join("` or `")) }
}

/// The versions that have a mnemonic, as in `1.0 to 2.6, 3.0`.
fn versions_with(name: &str) -> Option<String> {
    let runs = Version::runs(|version| Opcodes::of(version).find(name).map(Op::name));
    let runs: Vec<_> = runs.into_iter().map(|(versions, _)| versions).collect();
    (!runs.is_empty()).then(|| runs.join(", "))
}

fn is_mnemonic(text: &str) -> bool {
    mnemonic(text.trim_start_matches([',', ' '])).is_ok_and(|(_, name)| !Op::named(name).is_empty())
}

#[cold]
pub(super) fn unwanted_operand<T>(op: Op, text: &str) -> Outcome<'_, T> {
    let message = format!("{} takes no operand", op.name());
    match op.effect(0, Version::V2_7).pops {
        _ if is_mnemonic(text) => help(text, message, "each instruction stands on a line of its own"),
        1.. if text.starts_with(|first: char| first.is_alphanumeric() || "('\"".contains(first)) => {
            help(text, message, "it works on the stack: push the values first, with `LOAD_CONST` or `LOAD_NAME`")
        }
        _ => stray(text, message),
    }
}

/// Explains what follows a complete instruction.
#[cold]
pub(super) fn extra_text<T>(op: Op, text: &str) -> Outcome<'_, T> {
    let found = first_word(text);
    let message = "expected the end of the line";
    let advice = match (op, text.chars().next()) {
        _ if is_mnemonic(text) => "each instruction stands on a line of its own",
        (_, Some(':')) if op.operand().is_jump() => "a label has its colon only where it is defined",
        (Op::LoadConst, Some(',')) => "load one constant on each line, or write a tuple in brackets",
        (Op::LoadConst, Some('+' | '-' | '*' | '%')) => {
            "a constant is no expression: load each operand, then combine them"
        }
        (Op::StoreName | Op::StoreFast | Op::StoreGlobal, Some('=' | ',' | '0'..='9' | '(' | '\'' | '"')) => {
            "the value comes from the stack: push it first, with `LOAD_CONST`"
        }
        (Op::LoadName | Op::LoadFast | Op::LoadGlobal, Some('(')) => {
            "to call it, push the arguments and use a call instruction"
        }
        (Op::LoadName | Op::LoadFast | Op::LoadGlobal, Some(',')) => "load one variable on each line",
        _ => return stray(found, message.into()),
    };
    help(found, message, advice)
}

#[cold]
pub(super) fn not_a_label<T>(text: &str) -> Outcome<'_, T> {
    match word(text.trim_start_matches(['@', '.', ':', '$', '\'', '"', '('])) {
        Ok((_, label)) => help(first_word(text), "expected a label", format!("write it bare: `{label}`")),
        Err(_) => stray(first_word(text), "expected a label".into()),
    }
}

#[cold]
pub(super) fn not_a_count<T>(op: Op, text: &str) -> Outcome<'_, T> {
    let advice = match op {
        _ if !text.starts_with(|first: char| first.is_alphabetic() || "@[('\"".contains(first)) => {
            return stray(first_word(text), "expected a number".into());
        }
        Op::MakeFunction => "load the code with `LOAD_CONST @name` first; the operand counts the default values",
        _ if op.name().starts_with("CALL") => {
            "push the function and then its arguments; the operand counts the arguments"
        }
        _ if op.name().starts_with("BUILD") => "push the items first; the operand counts them",
        _ => return fail(first_word(text), "expected a number"),
    };
    help(first_word(text), "expected a number", advice)
}

#[cold]
pub(super) fn unknown_choice<T>(op: Op, text: &str, version: Version) -> Outcome<'_, T> {
    let noun = op.operand_in(version).noun();
    let words: Vec<_> = op.choices(version).map(|(_, word)| word).filter(|word| !word.is_empty()).collect();
    let advice = match (op, text) {
        (Op::MakeFunction, _) => return not_a_count(op, text),
        (Op::CompareOp, "=" | "===" | "eq") => "did you mean `==`?".into(),
        (Op::CompareOp, "<>" | "=!" | "!==" | "ne") => "did you mean `!=`?".into(),
        (Op::CompareOp, "=<" | "le") => "did you mean `<=`?".into(),
        (Op::CompareOp, "=>" | "ge") => "did you mean `>=`?".into(),
        (Op::CompareOp, "in" | "not in") => format!("from 3.9 this is `CONTAINS_OP {text}`"),
        (Op::CompareOp, "is" | "is not") => format!("from 3.9 this is `IS_OP {text}`"),
        _ => format!("the {noun}s are {}", words.join(", ")),
    };
    help(text, format!("unknown {noun}"), advice)
}
