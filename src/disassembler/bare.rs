//! Instruction bytes alone, as a textbook prints them, with no file around them and no tables.

use super::operand::describe;
use super::put;
use super::spell::hex;
use bytecode::literal::unescape_str;
use bytecode::{Code, Encoding, Instruction, Op, Opcodes, Operand, Version};

/// Why a text does not spell bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NotBytes {
    /// The line of the text, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub reason: String,
}

/// The runs of instruction bytes that an input stands for: itself if it is binary, or else what it spells as a quoted
/// or `\x` string, in hexadecimal, or as a list of numbers. A line with only a comment starts another run.
pub fn read_code_bytes(input: &[u8]) -> Result<Vec<Vec<u8>>, NotBytes> {
    let is_control = |character: char| character.is_control() && !character.is_whitespace();
    let Some(text) = str::from_utf8(input).ok().filter(|text| !text.contains(is_control)) else {
        return Ok(vec![input.to_vec()]);
    };
    let text = text.trim_start_matches('\u{feff}');
    if let Some(body) = string_body(text.trim()) {
        let bytes =
            unescape_str(body.as_bytes()).map_err(|error| NotBytes { line: 1, reason: error.reason.to_string() });
        return Ok(vec![bytes?]);
    }
    let words_of = |line| {
        str::split(str::split(line, '#').next().unwrap_or_default(), |next: char| {
            next.is_whitespace() || ",[](){}".contains(next)
        })
    };
    let lines = || text.lines().flat_map(|line| line.split('\r'));
    let words = || lines().flat_map(words_of).filter(|word| !word.is_empty());
    let is_listed = lines().any(|line| line.split('#').next().is_some_and(|code| code.contains([',', '['])));
    let has_letters = words().any(|word| !word.starts_with("0x") && word.contains(char::is_alphabetic));
    // Only hexadecimal bytes are written with a leading zero, or always in pairs.
    let is_hex = has_letters
        || words().all(|word| word.len() % 2 == 0) && (!is_listed || words().any(|word| word.starts_with('0')));
    let mut runs = vec![Vec::new()];
    for (line, number) in lines().zip(1..) {
        runs.extend(line.trim_start().starts_with('#').then(Vec::new));
        for word in words_of(line).filter(|word| !word.is_empty()) {
            let reason = || format!("`{}` is not a byte", super::brief_name(word.as_bytes()));
            let bytes = word_bytes(word, is_hex).ok_or_else(|| NotBytes { line: number, reason: reason() })?;
            runs.last_mut().into_iter().for_each(|run| run.extend(&bytes));
        }
    }
    runs.retain(|run| !run.is_empty());
    if runs.is_empty() { Err(NotBytes { line: 1, reason: "there are no bytes".into() }) } else { Ok(runs) }
}

fn string_body(text: &str) -> Option<&str> {
    let unprefixed = text.strip_prefix('b').unwrap_or(text);
    let between = |quote| unprefixed.strip_prefix(quote)?.strip_suffix(quote);
    between('\'').or_else(|| between('"')).or(Some(text).filter(|text| text.contains("\\x") && !text.starts_with('#')))
}

fn word_bytes(word: &str, is_hex: bool) -> Option<Vec<u8>> {
    let in_hex = |digits: &str| u8::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => Some(vec![in_hex(digits)?]),
        None if is_hex => (0..word.len()).step_by(2).map(|start| in_hex(word.get(start..start + 2)?)).collect(),
        None => Some(vec![word.parse().ok()?]),
    }
}

/// Text for runs of instruction bytes, read from the start of each. It assembles to the same instructions.
pub fn disassemble_code(runs: &[Vec<u8>], opcodes: &Opcodes) -> String {
    let mut out = format!(".python {}\n", opcodes.version());
    let Some((module, others)) = runs.split_first() else { return out };
    write_run(&mut out, module, opcodes);
    for (run, number) in others.iter().zip(2..) {
        put!(out, "\n.code code_{number}\n");
        write_run(&mut out, run, opcodes);
        out.push_str(".end\n");
    }
    out
}

fn write_run(out: &mut String, bytes: &[u8], opcodes: &Opcodes) {
    out.push_str(".unchecked  # The indexes have no tables.\n");
    if opcodes.version() >= Version::V3_10 {
        out.push_str(".no_prologue\n");
    }
    let (no_tables, encoding) = (Code::default(), opcodes.version().encoding());
    let mut offset = 0;
    while offset < bytes.len() {
        let decoded = opcodes.decode(bytes, offset).ok().filter(|found| super::text::can_be_spelt(found, bytes));
        let next = decoded
            .map_or(offset + if encoding == Encoding::Classic { 1 } else { 2 }, |found| found.next)
            .min(bytes.len());
        let text = match decoded {
            Some(found) => spell(&no_tables, bytes, opcodes, &found),
            None => format!(".byte 0x{}", hex(&bytes[offset..next]).replace(' ', ", 0x")),
        };
        let caches = decoded.map_or(0, |found| 2 * opcodes.cache_entries(found.op));
        put!(*out, "    {text:35} # {offset:4}: {}\n", hex(&bytes[offset..next - caches]));
        offset = next;
    }
}

fn spell(no_tables: &Code, bytes: &[u8], opcodes: &Opcodes, instruction: &Instruction) -> String {
    let mut text = String::new();
    for prefix in opcodes.prefixes(bytes, instruction) {
        put!(text, "{} {}\n    ", Op::ExtendedArg.name(), prefix.argument);
    }
    text += &describe(no_tables, opcodes, instruction);
    if instruction.operand() == Operand::None && instruction.argument != 0 {
        put!(text, " unused {}", instruction.argument);
    }
    text
}
