//! Opcode maps: the numbers that an interpreter with shuffled opcodes gives to its instructions.

use std::str::FromStr;

use crate::literal::printable;
use crate::{Op, Opcodes};

/// Mnemonics with their numbers. The text form is `NAME NUMBER` pairs with any punctuation between, so that a printed
/// `opcode.opmap` or its JSON will do. An instruction left out keeps its number, unless another takes it.
/// `NAME ?` says that its number is unknown.
#[derive(Debug, Clone, Default)]
pub struct OpcodeMap {
    entries: Vec<Entry>,
}

#[derive(Debug, Clone)]
struct Entry {
    line: usize,
    mnemonic: String,
    number: Option<u8>,
}

/// A fault in an opcode map.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line} of the opcode map: {reason}")]
pub struct OpcodeMapError {
    line: usize,
    reason: String,
}

impl FromStr for OpcodeMap {
    type Err = OpcodeMapError;

    fn from_str(text: &str) -> Result<Self, OpcodeMapError> {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let mut words = lines.zip(1..).flat_map(|(content, line)| {
            let content = content.split('#').next().unwrap_or_default();
            let is_separator = |character: char| !character.is_alphanumeric() && !"_+-?".contains(character);
            content.split(is_separator).filter(|word| !word.is_empty()).map(move |word| (line, word))
        });
        let mut entries: Vec<Entry> = Vec::new();
        while let Some((line, mnemonic)) = words.next() {
            let mnemonic = printable(mnemonic.as_bytes());
            let fail = |reason| Err(OpcodeMapError { line, reason });
            let number = match words.next().map(|(_, word)| word) {
                Some("?") => None,
                Some(word) if is_never_in_a_file(&mnemonic, word) => continue,
                word => match word.and_then(parse_opcode_number) {
                    None => return fail(format!("expected a mnemonic and a number from 0 to 255 at `{mnemonic}`")),
                    number => number,
                },
            };
            if Op::named(&mnemonic).is_empty() {
                return fail(format!("no version of Python has an instruction `{mnemonic}`"));
            }
            if let Some((number, first)) = number.zip(entries.iter().find(|entry| entry.number == number)) {
                return fail(format!("{number} is given to both {} and {mnemonic}", first.mnemonic));
            }
            entries.push(Entry { line, mnemonic, number });
        }
        if entries.is_empty() {
            return Err(OpcodeMapError { line: 1, reason: "it holds no `NAME NUMBER` pair".to_owned() });
        }
        Ok(Self { entries })
    }
}

impl OpcodeMap {
    pub(super) fn resolve(&self, standard: &Opcodes) -> Result<Vec<(Op, Option<u8>)>, OpcodeMapError> {
        let mut numbers: Vec<(Op, Option<u8>)> = Vec::new();
        for &Entry { line, ref mnemonic, number } in &self.entries {
            let fail = |reason| Err(OpcodeMapError { line, reason });
            let Some(op) = standard.find(mnemonic) else {
                return fail(format!("Python {} has no instruction `{mnemonic}`", standard.version()));
            };
            if numbers.iter().any(|&(earlier, _)| earlier == op) {
                return fail(format!("{mnemonic} is given two numbers"));
            }
            numbers.push((op, number));
        }
        Ok(numbers)
    }
}

/// From 3.12, `opcode.opmap` also lists the compiler's pseudo-instructions and those that monitoring swaps in.
fn is_never_in_a_file(mnemonic: &str, number: &str) -> bool {
    const PSEUDO_PREFIXES: [&str; 8] = [
        "JUMP",
        "SETUP_",
        "POP_BLOCK",
        "LOAD_CLOSURE",
        "LOAD_METHOD",
        "LOAD_SUPER_METHOD",
        "LOAD_ZERO_SUPER_",
        "STORE_FAST_MAYBE_NULL",
    ];
    let is_pseudo =
        PSEUDO_PREFIXES.iter().any(|prefix| mnemonic.starts_with(prefix)) || mnemonic == "ANNOTATIONS_PLACEHOLDER";
    mnemonic.starts_with("INSTRUMENTED_") || (is_pseudo && matches!(number.parse(), Ok(256..300)))
}

/// Reads an opcode in decimal, or in hexadecimal after `0x`.
pub fn parse_opcode_number(word: &str) -> Option<u8> {
    match word.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}
