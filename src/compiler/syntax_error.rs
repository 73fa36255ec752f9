//! Explains why tokenizing or parsing stopped at a token.

use memchr::memrchr;

use super::error::{CompileError, ErrorClass};
use super::source::{Source, end_of_line};
use super::token::{Fault, Keyword, Kind, Place, Symbol, Token};
use super::{Origin, python3};
use crate::limits::MAX_INDENTATION_LEVELS;

/// The error for text that cannot be tokenized, which is the last of `tokens`.
pub fn fault(text: &[u8], tokens: &[Token], fault: Fault) -> Box<CompileError> {
    let place = tokens[tokens.len() - 1].place;
    let line_end = end_of_line(text, place.end as usize);
    let (message, offset) = match fault {
        Fault::BadNumber => ("invalid token", place.end as usize),
        Fault::OpenString => ("EOL while scanning string literal", place.end as usize),
        Fault::OpenLongString => ("EOF while scanning triple-quoted string literal", line_end),
        Fault::TextAfterBackslash => ("unexpected character after line continuation character", line_end),
        Fault::UnmatchedDedent => ("unindent does not match any outer indentation level", line_end),
        Fault::DeepIndentation => ("too many levels of indentation", line_end),
    };
    let mut error = quoting(text, tokens, message, offset);
    if matches!(fault, Fault::UnmatchedDedent | Fault::DeepIndentation) {
        error.class = ErrorClass::IndentationError;
    }
    match fault {
        Fault::BadNumber if text[place.span()].iter().all(u8::is_ascii_digit) => {
            error.with_hint("a number that starts with 0 is octal, and has no digit 8 or 9")
        }
        Fault::OpenLongString => {
            let quotes = text[place.span()].iter().take_while(|byte| byte.is_ascii_alphabetic()).count() + 3;
            error.span.end = error.span.start + quotes;
            error.label = Some("this string is never closed".into());
            error
        }
        Fault::TextAfterBackslash => error.with_hint("nothing may follow the backslash, not even a space"),
        Fault::UnmatchedDedent => error.with_hint("a tab moves on to the next multiple of 8 columns"),
        Fault::DeepIndentation => error.with_hint(format!("the limit is {MAX_INDENTATION_LEVELS} levels")),
        _ => error,
    }
}

/// The error for `tokens[index]`, which the grammar does not allow. `expected` is the last kind that was tried there.
pub fn unexpected(source: &Source<'_>, tokens: &[Token], index: usize, expected: Option<Kind>) -> Box<CompileError> {
    let text = &*source.text;
    let Token { kind, place } = tokens[index];
    // For CPython, the end of a file is an empty line after the last.
    let ends_file = source.origin == Origin::File && place.start as usize == text.len();
    let (class, message) = match kind {
        Kind::Fault(cause) => return fault(text, tokens, cause),
        _ if place.line <= 1 && !ends_file && was_read_to_the_end(text, tokens[index]) => {
            (ErrorClass::SyntaxError, "unexpected EOF while parsing")
        }
        _ if expected == Some(Kind::Indent) => (ErrorClass::IndentationError, "expected an indented block"),
        Kind::Indent => (ErrorClass::IndentationError, "unexpected indent"),
        Kind::Dedent => (ErrorClass::IndentationError, "unexpected unindent"),
        _ => (ErrorClass::SyntaxError, "invalid syntax"),
    };
    let mut error = quoting(text, &tokens[..=index], message, place.end as usize);
    error.class = class;
    if ends_file {
        (error.line, error.text) = (Some(place.line + 1), Some(Vec::new()));
    }
    error.label = expected.and_then(describe).map(|what| format!("expected {what}"));
    error.hint = python3::hint(text, tokens, index);
    if kind == Kind::Stray {
        describe_stray(&mut error, text);
    } else if let Some(bracket) = unclosed_bracket(tokens, index) {
        error.hint.get_or_insert_with(|| format!("the bracket opened on line {} is never closed", bracket.line));
    }
    error
}

/// An error at the last of `tokens`. CPython's `text` is that token's line, with any lines that a string joins to it,
/// and its `offset` counts from their start.
fn quoting(text: &[u8], tokens: &[Token], message: &str, offset: usize) -> Box<CompileError> {
    let place = tokens[tokens.len() - 1].place;
    let line_start = |offset: usize| memrchr(b'\n', &text[..offset]).map_or(0, |end| end + 1);
    let mut start = line_start(text.len().saturating_sub(1).min(place.start as usize));
    for earlier in tokens.iter().rev().filter(|token| token.kind == Kind::String) {
        if earlier.place.span().contains(&start) {
            start = line_start(earlier.place.start as usize);
        }
    }
    let last_byte = offset.max(place.end as usize).saturating_sub(1).max(place.start as usize);
    let end = end_of_line(text, last_byte);
    let mut error = CompileError::syntax(message, place);
    error.text = Some(text[start..end].to_vec());
    error.offset = Some((offset - start) as u32);
    error
}

/// Whether the tokenizer had to look past the end of the text to be sure of `token`.
fn was_read_to_the_end(text: &[u8], token: Token) -> bool {
    let spelling = &text[token.place.span()];
    let needs_lookahead = match token.kind {
        Kind::Newline => spelling.is_empty(),
        Kind::String => matches!(spelling, [.., b'\'', b'\''] | [.., b'"', b'"']) && spelling.len() < 5,
        Kind::Augmented(_) => spelling.len() < 3,
        _ => true,
    };
    needs_lookahead && token.place.end as usize == text.len()
}

fn describe(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Name => "a name",
        Kind::Number => "an expression",
        Kind::Newline => "the end of the line",
        Kind::Keyword(Keyword::In) => "`in`",
        Kind::Keyword(Keyword::Else) => "`else`",
        Kind::Keyword(Keyword::Import) => "`import`",
        Kind::Keyword(Keyword::Finally) => "`except` or `finally`",
        Kind::Symbol(Symbol::Colon) => "`:`",
        Kind::Symbol(Symbol::OpenParenthesis) => "`(`",
        Kind::Symbol(Symbol::CloseParenthesis) => "`)`",
        Kind::Symbol(Symbol::CloseBracket) => "`]`",
        Kind::Symbol(Symbol::CloseBrace) => "`}`",
        Kind::Symbol(Symbol::Backquote) => "a closing backquote",
        _ => return None,
    })
}

/// Names the character, because pasted text brings ones that look like a space, a quote or a minus.
fn describe_stray(error: &mut CompileError, text: &[u8]) {
    let chunk = text[error.span.start..].utf8_chunks().next();
    let Some(character) = chunk.and_then(|chunk| chunk.valid().chars().next()) else {
        error.label = Some(format!("byte {:#04x} is not allowed here", text[error.span.start]));
        return;
    };
    let name = unicode_names2::name(character).map(|name| format!(" {name}")).unwrap_or_default();
    error.span.end = error.span.start + character.len_utf8();
    error.label = Some(format!("U+{:04X}{name} is not allowed here", u32::from(character)));
    if !character.is_ascii() {
        error.hint = Some("outside strings and comments, Python 2.7 takes only ASCII".into());
    }
}

/// The innermost bracket that is open at `tokens[index]` and stays open to the end.
fn unclosed_bracket(tokens: &[Token], index: usize) -> Option<Place> {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::Symbol(symbol) if symbol.opens() => open.push(token.place),
            Kind::Symbol(symbol) if symbol.closes() => _ = open.pop(),
            Kind::Fault(_) => return None,
            _ => {}
        }
    }
    open.into_iter().rfind(|bracket| bracket.start < tokens[index].place.start)
}
