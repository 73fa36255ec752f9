//! Tokens as Python's `tokenize` module shows them.

use memchr::{memchr_iter, memrchr};

use super::Tokenizer;
use crate::error::{CompileError, Result};
use crate::source::{self, BYTE_ORDER_MARK};
use crate::syntax_error;
use crate::token::{Kind, Token};

/// A line counted from 1, and a column counted in bytes from 0.
pub type Position = (u32, u32);

/// One token of a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListedToken<'a> {
    /// The name that `tokenize` has for the kind, such as `NAME` or `OP`.
    pub kind: &'static str,
    pub text: &'a [u8],
    pub start: Position,
    pub end: Position,
}

/// Every token of `source`, with its comments and blank lines. The source need not parse.
///
/// # Errors
/// If a string is left open, a number is malformed or the indentation is inconsistent.
pub fn tokens(source: &[u8]) -> std::result::Result<Vec<ListedToken<'_>>, Box<CompileError>> {
    source::check_size(source)?;
    let body = source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source);
    let text = with_line_feeds(body);
    let tokens = scan(&text).map_err(|mut error| {
        error.span = source::original_span(source, &text, &error.span);
        error
    })?;

    let mut listing = Vec::with_capacity(tokens.len());
    let mut line_start = 0;
    let mut seen = 0;
    let mut line = 1;
    let mut position = |offset: usize| {
        for line_end in memchr_iter(b'\n', &text[seen..offset]) {
            (line, line_start) = (line + 1, seen + line_end + 1);
        }
        seen = offset;
        (line, (offset - line_start) as u32)
    };
    // `tokenize` stops before a last line of only blanks.
    let last_line = memrchr(b'\n', &text[..text.len().saturating_sub(1)]).map_or(0, |end| end + 1);
    let ends_in_blanks = body.get(last_line..).is_some_and(|line| line.iter().all(|byte| b" \t\x0c".contains(byte)));
    let text_end = if ends_in_blanks { last_line } else { text.len() };
    for Token { kind, place } in tokens {
        let span = place.span();
        let is_added = span.start == body.len() && !span.is_empty();
        if is_added && (kind == Kind::Newline || ends_in_blanks) {
            continue;
        }
        let token_text = &body[span.start.min(body.len())..span.end.min(body.len())];
        let start = position(span.start.min(text_end));
        let end = if kind == Kind::String { position(span.end) } else { (start.0, start.1 + token_text.len() as u32) };
        listing.push(ListedToken { kind: kind_name(kind), text: token_text, start, end });
    }
    Ok(listing)
}

/// The text with a line feed for each lone carriage return, and after its last line. Offsets stay the same.
fn with_line_feeds(body: &[u8]) -> Vec<u8> {
    let mut text = body.to_vec();
    for offset in memchr_iter(b'\r', body).filter(|offset| body.get(offset + 1) != Some(&b'\n')) {
        text[offset] = b'\n';
    }
    source::end_last_line(&mut text);
    text
}

fn scan(text: &[u8]) -> Result<Vec<Token>> {
    let mut tokenizer = Tokenizer { keeps_trivia: true, ..Tokenizer::new(text) };
    if tokenizer.scan().is_ok() {
        tokenizer.push_empty(Kind::End);
    }
    match tokenizer.tokens.last() {
        Some(&Token { kind: Kind::Fault(fault), .. }) => Err(syntax_error::fault(text, &tokenizer.tokens, fault)),
        _ => Ok(tokenizer.tokens),
    }
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Name | Kind::Keyword(_) => "NAME",
        Kind::Number => "NUMBER",
        Kind::String => "STRING",
        Kind::Symbol(_) | Kind::Binary(_) | Kind::Augmented(_) | Kind::Comparison(_) => "OP",
        Kind::Newline => "NEWLINE",
        Kind::Indent => "INDENT",
        Kind::Dedent => "DEDENT",
        Kind::End => "ENDMARKER",
        Kind::Comment => "COMMENT",
        Kind::LineBreak => "NL",
        Kind::Stray | Kind::Fault(_) => "ERRORTOKEN",
    }
}
