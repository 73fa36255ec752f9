//! A token slice as nom's input, and the parsers of single tokens.

use std::cell::{Cell, RefCell};
use std::iter::{Copied, Enumerate};
use std::slice::Iter;

use bumpalo::Bump;
use nom::error::{ErrorKind, ParseError};
use nom::{IResult, Needed, Parser};

use crate::error::{CompileError, ErrorClass};
use crate::limits::MAX_SOURCE_NESTING;
use crate::source::Source;
use crate::token::{Kind, Place, Token};
use crate::tree::{Expression, ExpressionKind, Statement, StatementKind};
use crate::with_stack;

/// What all the parsers of one source share.
pub struct Context<'a> {
    pub(super) arena: &'a Bump,
    pub(super) source: &'a Source<'a>,
    pub(super) tokens: &'a [Token],
    pub(super) unicode_literals: bool,
    /// The grammar needs one token of lookahead, so the furthest mismatch is where a syntax error is.
    pub(super) furthest: Cell<Furthest>,
    /// The first construct that fits the grammar and is not allowed. Any syntax error comes before it.
    pub(super) rejection: RefCell<Option<Box<CompileError>>>,
    depth: Cell<usize>,
    /// The source if it is UTF-8, or else nothing. One check of it all is faster than one of each name.
    checked_text: &'a str,
}

/// The mismatch that is furthest into the source.
#[derive(Clone, Copy)]
pub(super) struct Furthest {
    pub tokens_left: usize,
    /// The kind that was tried there last.
    pub expected: Option<Kind>,
}

impl<'a> Context<'a> {
    pub fn new(arena: &'a Bump, source: &'a Source<'a>, tokens: &'a [Token], unicode_literals: bool) -> Self {
        let furthest = Cell::new(Furthest { tokens_left: tokens.len(), expected: None });
        let (rejection, depth) = Default::default();
        let checked_text = str::from_utf8(&source.text).unwrap_or_default();
        Self { arena, source, tokens, unicode_literals, furthest, rejection, depth, checked_text }
    }
}

/// The tokens that are left. The last one is never consumed, so there is always a next one.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub rest: &'a [Token],
    pub context: &'a Context<'a>,
}

/// A parser's failure. The details are in the [`Context`].
pub struct Mismatch;

pub type Parsed<'a, T> = IResult<Input<'a>, T, Mismatch>;

/// A nom parser of tokens.
pub trait Rule<'a, T>: Parser<Input<'a>, Output = T, Error = Mismatch> {}

impl<'a, T, P: Parser<Input<'a>, Output = T, Error = Mismatch>> Rule<'a, T> for P {}

impl<'a> Input<'a> {
    pub fn kind(self) -> Kind {
        self.rest[0].kind
    }

    pub fn at(self, kind: impl Into<Kind>) -> bool {
        self.kind() == kind.into()
    }

    pub fn place(self) -> Place {
        self.rest[0].place
    }

    /// The text of the next token.
    pub fn spelling(self) -> &'a [u8] {
        &self.context.source.text[self.place().span()]
    }

    /// The text of the next token, which is a name or a number and so ASCII.
    pub fn word(self) -> &'a str {
        let checked = self.context.checked_text.get(self.place().span());
        checked.unwrap_or_else(|| str::from_utf8(self.spelling()).unwrap_or_default())
    }

    pub fn advance(self) -> Self {
        Self { rest: &self.rest[1..], ..self }
    }

    /// The place of the tokens between here and `rest`, of which there is at least one.
    pub fn place_until(self, rest: Self) -> Place {
        self.place().through(self.last_before(rest).place)
    }

    /// The last of those tokens.
    pub fn last_before(self, rest: Self) -> Token {
        self.rest[self.rest.len() - rest.rest.len() - 1]
    }

    pub fn mismatch<T>(self, expected: impl Into<Kind>) -> Parsed<'a, T> {
        if self.rest.len() <= self.context.furthest.get().tokens_left {
            self.context.furthest.set(Furthest { tokens_left: self.rest.len(), expected: Some(expected.into()) });
        }
        Err(nom::Err::Error(Mismatch))
    }

    /// Notes a construct that fits the grammar and is not allowed. Parsing goes on, in case a syntax error follows.
    pub fn reject(self, message: impl Into<String>, place: Place) {
        self.reject_with(CompileError::syntax(message, place));
    }

    pub fn reject_with(self, error: Box<CompileError>) {
        self.context.rejection.borrow_mut().get_or_insert(error);
    }

    pub fn store<T>(self, value: T) -> &'a T {
        self.context.arena.alloc(value)
    }

    pub fn store_all<T: Copy>(self, values: &[T]) -> &'a [T] {
        self.context.arena.alloc_slice_copy(values)
    }

    pub fn expression(self, kind: ExpressionKind<'a>, place: Place) -> Expression<'a> {
        Expression { kind: self.store(kind), place }
    }

    /// Succeeds with an expression made of the tokens between here and `rest`.
    pub fn expression_until(self, rest: Self, kind: ExpressionKind<'a>) -> Parsed<'a, Expression<'a>> {
        Ok((rest, self.expression(kind, self.place_until(rest))))
    }

    pub fn statement(self, kind: StatementKind<'a>, place: Place) -> Statement<'a> {
        Statement { kind: self.store(kind), place }
    }

    /// Runs a parser that can recurse, within the limit on nesting.
    pub fn nested<T>(self, parser: impl FnOnce(Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        let depth = self.context.depth.get();
        if depth == MAX_SOURCE_NESTING {
            let message = format!("expression is nested more than {MAX_SOURCE_NESTING} levels deep");
            self.context.rejection.replace(Some(CompileError::other(ErrorClass::MemoryError, message, self.place())));
            return Err(nom::Err::Failure(Mismatch));
        }
        self.context.depth.set(depth + 1);
        let parsed = with_stack(|| parser(self));
        self.context.depth.set(depth);
        parsed
    }
}

/// One token of the given kind.
pub fn token<'a>(kind: impl Into<Kind>) -> impl Rule<'a, Place> + Copy {
    let kind = kind.into();
    move |input: Input<'a>| if input.at(kind) { Ok((input.advance(), input.place())) } else { input.mismatch(kind) }
}

pub fn name(input: Input<'_>) -> Parsed<'_, &str> {
    token(Kind::Name).map(|_| input.word()).parse(input)
}

impl<'a> ParseError<Input<'a>> for Mismatch {
    fn from_error_kind(_: Input<'a>, _: ErrorKind) -> Self {
        Self
    }

    fn append(_: Input<'a>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = Token;
    type Iter = Copied<Iter<'a, Token>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.rest.len()
    }

    fn take(&self, count: usize) -> Self {
        Self { rest: &self.rest[..count], ..*self }
    }

    fn take_from(&self, count: usize) -> Self {
        Self { rest: &self.rest[count..], ..*self }
    }

    fn take_split(&self, count: usize) -> (Self, Self) {
        (self.take_from(count), self.take(count))
    }

    fn position<P: Fn(Token) -> bool>(&self, predicate: P) -> Option<usize> {
        self.iter_elements().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.rest.iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.rest.len() { Ok(count) } else { Err(Needed::new(count - self.rest.len())) }
    }
}
