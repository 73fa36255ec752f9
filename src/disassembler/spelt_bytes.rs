//! Bytes as people paste them: a string, hexadecimal digits or a list of numbers.

use super::brief_name;
use bytecode::literal::{as_plain_text, unescape_str};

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
    let Some(text) = as_plain_text(input) else { return Ok(vec![input.to_vec()]) };
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).collect();
    let mut runs = match read_string(&lines) {
        Some(bytes) => vec![bytes?],
        None => read_numbers(&lines)?,
    };
    runs.retain(|run| !run.is_empty());
    if runs.is_empty() { Err(NotBytes { line: 1, reason: "there are no bytes".into() }) } else { Ok(runs) }
}

/// The bytes, if each line is a quoted string, or if all are one string that was wrapped.
fn read_string(lines: &[&str]) -> Option<Result<Vec<u8>, NotBytes>> {
    let unescape = |(body, line): (&str, usize)| {
        unescape_str(body.as_bytes()).map_err(|error| NotBytes { line, reason: error.reason.to_owned() })
    };
    let filled = lines.iter().map(|line| line.trim()).zip(1..).filter(|(line, _)| !line.is_empty());
    if let Some(bodies) = filled.map(|(line, number)| Some((unquoted(line)?, number))).collect::<Option<Vec<_>>>() {
        return Some(bodies.into_iter().map(unescape).collect::<Result<Vec<_>, _>>().map(|parts| parts.concat()));
    }
    let joined: String = lines.iter().map(|line| without_continuation(line)).collect();
    let text = joined.trim();
    let is_bare_string = text.contains("\\x") && !text.starts_with('#');
    let body = if is_bare_string { unquoted(text).unwrap_or(text) } else { unquoted(text)? };
    Some(unescape((body, 1)))
}

/// As in Python, a backslash at the end of a line only says that the string goes on.
fn without_continuation(line: &str) -> &str {
    let backslashes = line.len() - line.trim_end_matches('\\').len();
    &line[..line.len() - backslashes % 2]
}

fn unquoted(text: &str) -> Option<&str> {
    let unprefixed = text.strip_prefix('b').unwrap_or(text);
    let between = |quote| unprefixed.strip_prefix(quote)?.strip_suffix(quote);
    between('\'').or_else(|| between('"'))
}

fn read_numbers(lines: &[&str]) -> Result<Vec<Vec<u8>>, NotBytes> {
    let radix = radix_of(lines);
    let (mut runs, mut run) = (Vec::new(), Vec::new());
    for (line, number) in lines.iter().zip(1..) {
        if line.trim_start().starts_with('#') {
            runs.push(std::mem::take(&mut run));
        }
        for word in words(line) {
            let not_a_byte =
                || NotBytes { line: number, reason: format!("`{}` is not a byte", brief_name(word.as_bytes())) };
            run.extend(word_bytes(word, radix).ok_or_else(not_a_byte)?);
        }
    }
    runs.push(run);
    Ok(runs)
}

/// How the numbers without `0x` are meant.
#[derive(Clone, Copy)]
enum Radix {
    Decimal,
    Hexadecimal,
}

fn radix_of(lines: &[&str]) -> Radix {
    let words = || lines.iter().flat_map(|line| words(line));
    let is_listed = lines.iter().any(|line| without_comment(line).contains([',', '[']));
    let has_letters = words().any(|word| after_0x(word).is_none() && word.contains(char::is_alphabetic));
    // Only hexadecimal bytes are written with a leading zero, or always in pairs.
    let is_in_pairs = words().all(|word| word.len() % 2 == 0);
    if has_letters || is_in_pairs && (!is_listed || words().any(|word| word.starts_with('0'))) {
        Radix::Hexadecimal
    } else {
        Radix::Decimal
    }
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || ",[](){}".contains(character);
    without_comment(line).split(is_separator).filter(|word| !word.is_empty())
}

fn after_0x(word: &str) -> Option<&str> {
    word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))
}

fn word_bytes(word: &str, radix: Radix) -> Option<Vec<u8>> {
    let in_hex = |digits: &str| u8::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    match (after_0x(word), radix) {
        (Some(digits), _) => Some(vec![in_hex(digits)?]),
        (None, Radix::Hexadecimal) => {
            (0..word.len()).step_by(2).map(|start| in_hex(word.get(start..start + 2)?)).collect()
        }
        (None, Radix::Decimal) => Some(vec![word.parse().ok()?]),
    }
}
