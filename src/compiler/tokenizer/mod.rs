//! Splits source into tokens, and turns its layout into `NEWLINE`, `INDENT` and `DEDENT`.

mod lexeme;
pub mod listing;

use std::cmp::Ordering;

use memchr::{memchr_iter, memchr2, memmem};

pub use self::lexeme::is_name;
use self::lexeme::{blanks, continuation, lexeme};
use super::token::{Fault, Kind, Place, Token};
use crate::limits::MAX_INDENTATION_LEVELS;

/// Tokens for the parser, ending with `End` or a fault. A fault is a token so that an earlier syntax error wins.
///
/// Without `imply_dedent`, a block that the source leaves open stays open.
pub fn tokenize(text: &[u8], imply_dedent: bool) -> Vec<Token> {
    let mut tokenizer = Tokenizer::new(text);
    if tokenizer.scan().is_ok() {
        tokenizer.line = tokenizer.last_line();
        if !tokenizer.tokens.is_empty() {
            tokenizer.push_empty(Kind::Newline);
        }
        if imply_dedent && !tokenizer.indents.is_empty() {
            for _ in 0..tokenizer.indents.len() {
                tokenizer.push_empty(Kind::Dedent);
            }
            tokenizer.push_empty(Kind::Newline);
        }
        tokenizer.push_empty(Kind::End);
    }
    tokenizer.tokens
}

/// The last token is a fault.
struct Stopped;

struct Tokenizer<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    line: u32,
    /// The columns of the open blocks.
    indents: Vec<usize>,
    open_brackets: usize,
    /// `None` if the text has no tab or form feed, so that a column is a count of bytes.
    tab_width: Option<usize>,
    /// Whether comments and line breaks become tokens.
    keeps_trivia: bool,
    tokens: Vec<Token>,
}

impl<'a> Tokenizer<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            rest: text,
            line: 1,
            indents: Vec::new(),
            open_brackets: 0,
            tab_width: memchr2(b'\t', b'\x0c', text).map(|_| 8),
            keeps_trivia: false,
            tokens: Vec::with_capacity(text.len() / 5),
        }
    }

    fn scan(&mut self) -> Result<(), Stopped> {
        loop {
            let is_blank = self.open_brackets == 0 && self.indentation()?;
            if !self.rest_of_line(is_blank)? {
                return Ok(());
            }
        }
    }

    /// Reads the start of a line, and says whether the line is blank.
    fn indentation(&mut self) -> Result<bool, Stopped> {
        let start = self.offset();
        let blanks = self.skip_blanks();
        if matches!(self.rest, [b'#' | b'\n' | b'\r', ..]) {
            return Ok(true);
        }
        let advance = |column: usize, blank: &u8| match (blank, self.tab_width) {
            (b'\t', Some(width)) => column + width - column % width,
            (b'\x0c', _) => 0,
            _ => column + 1,
        };
        let is_spaces = self.tab_width.is_none();
        let column = if is_spaces { blanks.len() } else { blanks.iter().fold(0, advance) };
        if self.rest.is_empty() {
            self.line = self.last_line();
        }
        match column.cmp(&self.block_column()) {
            Ordering::Equal => {}
            Ordering::Greater if self.indents.len() == MAX_INDENTATION_LEVELS => {
                return self.stop(Fault::DeepIndentation, start);
            }
            Ordering::Greater => {
                self.indents.push(column);
                self.push(Kind::Indent, start);
            }
            Ordering::Less if column != 0 && !self.indents.contains(&column) => {
                return self.stop(Fault::UnmatchedDedent, start);
            }
            Ordering::Less => {
                while self.indents.pop_if(|open| *open > column).is_some() {
                    self.push_empty(Kind::Dedent);
                }
            }
        }
        Ok(false)
    }

    /// Reads through the next line end, and says whether there was one.
    fn rest_of_line(&mut self, is_blank: bool) -> Result<bool, Stopped> {
        loop {
            self.skip_blanks();
            let start = self.offset();
            match self.rest {
                [] => return Ok(false),
                [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => {
                    self.rest = rest;
                    if !is_blank && self.open_brackets == 0 {
                        self.push(Kind::Newline, start);
                    } else if self.keeps_trivia {
                        self.push(Kind::LineBreak, start);
                    }
                    self.line += 1;
                    return Ok(true);
                }
                [b'#', ..] => self.comment(start),
                [b'\\', after @ ..] => match continuation(self.rest) {
                    Ok((rest, _)) => (self.rest, self.line) = (rest, self.line + 1),
                    Err(_) => {
                        self.rest = after;
                        return self.stop(Fault::TextAfterBackslash, start);
                    }
                },
                _ => self.token(start)?,
            }
        }
    }

    fn token(&mut self, start: usize) -> Result<(), Stopped> {
        let (rest, kind) = lexeme(self.rest);
        self.rest = rest;
        match kind {
            Kind::Symbol(symbol) if symbol.opens() => self.open_brackets += 1,
            Kind::Symbol(symbol) if symbol.closes() => self.open_brackets = self.open_brackets.saturating_sub(1),
            Kind::String | Kind::Fault(_) => {
                // A line end that is the last byte of the text starts no line.
                let spanned = &self.text[start..self.offset().min(self.text.len() - 1)];
                self.line += memchr_iter(b'\n', spanned).count() as u32;
            }
            _ => {}
        }
        self.push(kind, start);
        if matches!(kind, Kind::Fault(_)) { Err(Stopped) } else { Ok(()) }
    }

    fn comment(&mut self, start: usize) {
        let (comment, rest) = self.rest.split_at(memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = rest;
        if self.keeps_trivia {
            self.push(Kind::Comment, start);
        }
        if let Some(width) = &mut self.tab_width {
            *width = declared_tab_width(comment).unwrap_or(*width);
        }
    }

    fn skip_blanks(&mut self) -> &'a [u8] {
        let (rest, skipped) = blanks(self.rest).unwrap_or((self.rest, &[]));
        self.rest = rest;
        skipped
    }

    fn block_column(&self) -> usize {
        self.indents.last().copied().unwrap_or(0)
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn last_line(&self) -> u32 {
        memchr_iter(b'\n', self.text).count() as u32 + u32::from(self.text.last().is_some_and(|&last| last != b'\n'))
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let place = Place { start: start as u32, end: self.offset() as u32, line: self.line };
        self.tokens.push(Token { kind, place });
    }

    fn push_empty(&mut self, kind: Kind) {
        self.push(kind, self.offset());
    }

    fn stop<T>(&mut self, fault: Fault, start: usize) -> Result<T, Stopped> {
        self.push(Kind::Fault(fault), start);
        Err(Stopped)
    }
}

/// CPython 2 obeys an Emacs or vi tab setting in the first 80 bytes of any comment.
fn declared_tab_width(comment: &[u8]) -> Option<usize> {
    let comment = &comment[..comment.len().min(80)];
    ["set tabsize=", ":ts=", ":tabstop=", "tab-width:"].iter().find_map(|setting| {
        let value = &comment[memmem::find(comment, setting.as_bytes())? + setting.len()..];
        let (_, width) = nom::character::complete::usize::<_, ()>(value.trim_ascii_start()).ok()?;
        (1..=40).contains(&width).then_some(width)
    })
}
