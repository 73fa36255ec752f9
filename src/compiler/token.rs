//! Tokens and their places in the source.

use std::ops::Range;

/// A stretch of source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub start: u32,
    pub end: u32,
    /// The line on which the first token *ends*: for CPython a long string is on its last line.
    pub line: u32,
}

impl Place {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    String,
    Keyword(Keyword),
    Symbol(Symbol),
    Binary(BinaryOperator),
    /// `+=` and its like.
    Augmented(BinaryOperator),
    Comparison(Comparison),
    Newline,
    Indent,
    Dedent,
    End,
    Comment,
    /// A line end that ends no statement.
    LineBreak,
    /// A byte that starts no token.
    Stray,
    /// Text that cannot be tokenized. Nothing follows it.
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    BadNumber,
    OpenString,
    OpenLongString,
    TextAfterBackslash,
    UnmatchedDedent,
    DeepIndentation,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    And, As, Assert, Break, Class, Continue, Def, Del, Elif, Else, Except, Exec, Finally, For, From, Global,
    If, Import, In, Is, Lambda, Not, Or, Pass, Print, Raise, Return, Try, While, With, Yield,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    OpenParenthesis, CloseParenthesis, OpenBracket, CloseBracket, OpenBrace, CloseBrace,
    Colon, Comma, Semicolon, Dot, Equals, Backquote, Tilde, At,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power, LeftShift, RightShift, BitAnd, BitXor, BitOr,
}

/// Numbered as the argument of `COMPARE_OP`.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less, LessOrEqual, Equal, NotEqual, Greater, GreaterOrEqual, In, NotIn, Is, IsNot, ExceptionMatch,
}

impl Symbol {
    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParenthesis | Self::OpenBracket | Self::OpenBrace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParenthesis | Self::CloseBracket | Self::CloseBrace)
    }
}

impl From<Keyword> for Kind {
    fn from(keyword: Keyword) -> Self {
        Self::Keyword(keyword)
    }
}

impl From<Symbol> for Kind {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}

impl From<BinaryOperator> for Kind {
    fn from(operator: BinaryOperator) -> Self {
        Self::Binary(operator)
    }
}
