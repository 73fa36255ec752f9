//! `from __future__ import ...`.

use memchr::memmem;

use super::error::{CompileError, Result};
use super::token::{Keyword, Kind, Symbol, Token};
use super::tree::{Block, StatementKind};
use bytecode::Flags;

pub const MODULE: &str = "__future__";

/// The bits of `co_flags` that `__future__` imports set, and that `exec` and `compile` inherit.
pub const FLAGS: u32 = Flags::FUTURE_DIVISION
    | Flags::FUTURE_ABSOLUTE_IMPORT
    | Flags::FUTURE_WITH_STATEMENT
    | Flags::FUTURE_PRINT_FUNCTION
    | Flags::FUTURE_UNICODE_LITERALS;

const FEATURES: [(&str, u32); 7] = [
    ("nested_scopes", 0),
    ("generators", 0),
    ("division", Flags::FUTURE_DIVISION),
    ("absolute_import", Flags::FUTURE_ABSOLUTE_IMPORT),
    ("with_statement", Flags::FUTURE_WITH_STATEMENT),
    ("print_function", Flags::FUTURE_PRINT_FUNCTION),
    ("unicode_literals", Flags::FUTURE_UNICODE_LITERALS),
];

fn flag(feature: &[u8]) -> Option<u32> {
    FEATURES.iter().find(|(name, _)| name.as_bytes() == feature).map(|&(_, flag)| flag)
}

/// The names to import from `__future__` for these bits of `co_flags`.
pub fn features(flags: u32) -> impl Iterator<Item = &'static str> {
    FEATURES.into_iter().filter(move |(_, flag)| flags & flag != 0).map(|(name, _)| name)
}

/// Finds the features that change parsing, and makes `print` a name wherever it is a function.
pub fn apply_to_tokens(text: &[u8], tokens: &mut [Token], mut flags: u32) -> u32 {
    if flags & Flags::FUTURE_PRINT_FUNCTION == 0 && memmem::find(text, MODULE.as_bytes()).is_none() {
        return flags;
    }
    let mut in_import = false;
    let mut previous = Kind::Newline;
    for token in tokens {
        match (previous, token.kind) {
            (_, Kind::Keyword(Keyword::Print)) if flags & Flags::FUTURE_PRINT_FUNCTION != 0 => token.kind = Kind::Name,
            (_, Kind::Newline | Kind::Symbol(Symbol::Semicolon)) => in_import = false,
            (Kind::Keyword(Keyword::From), Kind::Name) => in_import = text[token.place.span()] == *MODULE.as_bytes(),
            (_, Kind::Name) if in_import && previous != Keyword::As.into() => {
                flags |= flag(&text[token.place.span()]).unwrap_or(0)
                    & (Flags::FUTURE_PRINT_FUNCTION | Flags::FUTURE_UNICODE_LITERALS);
            }
            _ => {}
        }
        previous = token.kind;
    }
    flags
}

/// The features in force.
#[derive(Clone, Copy)]
pub struct Future {
    pub flags: u32,
    /// Where the imports at the top of the source end. One that starts later is an error.
    pub end: u32,
}

impl Future {
    pub fn of(block: Block<'_>, inherited: u32) -> Result<Self> {
        let mut future = Self { flags: inherited, end: 0 };
        let mut has_docstring = false;
        for statement in block {
            match *statement.kind {
                StatementKind::ImportFrom { module: MODULE, names, .. } => {
                    for alias in names {
                        future.flags |= flag(alias.name.as_bytes()).ok_or_else(|| match alias.name {
                            "braces" => CompileError::syntax("not a chance", statement.place),
                            name => {
                                CompileError::syntax(format!("future feature {name} is not defined"), statement.place)
                                    .with_hint("this compiler takes Python 2.7")
                            }
                        })?;
                    }
                    future.end = statement.place.end;
                }
                _ if !has_docstring && statement.docstring().is_some() => has_docstring = true,
                _ => break,
            }
        }
        Ok(future)
    }

    pub fn has(self, feature: u32) -> bool {
        self.flags & feature != 0
    }
}
