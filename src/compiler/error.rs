//! What the compiler reports, in CPython's terms and with a span for people.

use std::ops::Range;

use super::token::Place;

/// The exception that CPython 2.7 raises for the same fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    SyntaxError,
    IndentationError,
    /// A bad `\x` escape in a byte string.
    ValueError,
    /// A null byte in a source string.
    TypeError,
    /// Source that is past a limit of size or nesting.
    MemoryError,
}

/// Why a source cannot be compiled.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct CompileError {
    pub class: ErrorClass,
    /// The exception's `msg`.
    pub message: String,
    /// The exception's `lineno`. It is 0 for a fault of the whole source, such as its encoding.
    pub line: Option<u32>,
    /// The exception's `offset`.
    pub offset: Option<u32>,
    /// The exception's `text`.
    pub text: Option<Vec<u8>>,
    /// Whether the exception's `args` hold the message alone, as for faults of scopes and of `__future__`.
    pub has_bare_args: bool,
    /// The bytes of the source to underline.
    pub span: Range<usize>,
    /// A few words to show at the span.
    pub label: Option<String>,
    /// How to put it right.
    pub hint: Option<String>,
}

/// A `SyntaxWarning`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    pub line: u32,
    /// The bytes of the source to underline.
    pub span: Range<usize>,
}

pub(super) type Result<T> = std::result::Result<T, Box<CompileError>>;

impl CompileError {
    pub(super) fn syntax(message: impl Into<String>, place: Place) -> Box<Self> {
        Box::new(Self {
            class: ErrorClass::SyntaxError,
            message: message.into(),
            line: Some(place.line),
            offset: None,
            text: None,
            has_bare_args: false,
            span: place.span(),
            label: None,
            hint: None,
        })
    }

    /// An exception that has a message and no position.
    pub(super) fn other(class: ErrorClass, message: impl Into<String>, place: Place) -> Box<Self> {
        Box::new(Self { class, line: None, ..*Self::syntax(message, place) })
    }

    pub(super) fn with_bare_args(mut self: Box<Self>) -> Box<Self> {
        self.has_bare_args = true;
        self
    }

    pub(super) fn with_hint(mut self: Box<Self>, hint: impl Into<String>) -> Box<Self> {
        self.hint = Some(hint.into());
        self
    }
}

impl Warning {
    pub(super) fn new(message: impl Into<String>, place: Place) -> Self {
        Self { message: message.into(), line: place.line, span: place.span() }
    }
}
