//! The syntax tree. Its nodes live in an arena, so they are cheap to copy and free.

use std::cell::Cell;
use std::sync::Arc;

use dashu_int::IBig;

pub use super::operator::BinaryOps;
pub use super::token::{BinaryOperator, Comparison, Place};
use bytecode::{Object, Unicode};

pub type Block<'a> = &'a [Statement<'a>];

/// The index of a node's scope, which scope analysis fills in.
pub type ScopeLink = Cell<usize>;

pub enum Program<'a> {
    Module(Block<'a>),
    /// One statement as typed at a prompt: the values of expressions are printed.
    Interactive(Block<'a>),
    Expression(Expression<'a>),
}

#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub kind: &'a StatementKind<'a>,
    pub place: Place,
}

pub enum StatementKind<'a> {
    Expression(Expression<'a>),
    Assign {
        targets: &'a [Expression<'a>],
        value: Expression<'a>,
    },
    AugmentedAssign {
        target: Expression<'a>,
        operator: BinaryOperator,
        value: Expression<'a>,
    },
    Print {
        destination: Option<Expression<'a>>,
        values: &'a [Expression<'a>],
        ends_line: bool,
    },
    Delete(&'a [Expression<'a>]),
    Pass,
    Break,
    Continue,
    Return(Option<Expression<'a>>),
    /// Up to three of the type, the value and the traceback.
    Raise(&'a [Expression<'a>]),
    Import(&'a [Alias<'a>]),
    /// `dots` counts the leading dots of a relative import.
    ImportFrom {
        dots: usize,
        module: &'a str,
        names: &'a [Alias<'a>],
    },
    Global(&'a [&'a str]),
    /// The code, then the globals and the locals if they are given.
    Exec(&'a [Expression<'a>]),
    Assert {
        test: Expression<'a>,
        message: Option<Expression<'a>>,
    },
    If {
        branches: &'a [Branch<'a>],
        otherwise: Block<'a>,
    },
    While {
        test: Expression<'a>,
        body: Block<'a>,
        otherwise: Block<'a>,
    },
    For {
        target: Expression<'a>,
        iterable: Expression<'a>,
        body: Block<'a>,
        otherwise: Block<'a>,
    },
    TryExcept {
        body: Block<'a>,
        handlers: &'a [Handler<'a>],
        otherwise: Block<'a>,
    },
    TryFinally {
        body: Block<'a>,
        finally: Block<'a>,
    },
    With {
        items: &'a [WithItem<'a>],
        body: Block<'a>,
    },
    Function {
        decorators: &'a [Expression<'a>],
        function: Function<'a>,
    },
    Class {
        decorators: &'a [Expression<'a>],
        class: Class<'a>,
    },
}

/// An imported name, which may be dotted or `*`.
#[derive(Clone, Copy)]
pub struct Alias<'a> {
    pub name: &'a str,
    pub rename: Option<&'a str>,
}

impl<'a> Alias<'a> {
    /// The variable that the import assigns.
    pub fn variable(&self) -> &'a str {
        self.rename.unwrap_or_else(|| self.name.split_once('.').map_or(self.name, |(package, _)| package))
    }
}

/// An `if` or an `elif`.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub line: u32,
    pub test: Expression<'a>,
    pub body: Block<'a>,
}

#[derive(Clone, Copy)]
pub struct Handler<'a> {
    pub place: Place,
    pub class: Option<Expression<'a>>,
    pub target: Option<Expression<'a>>,
    pub body: Block<'a>,
}

#[derive(Clone, Copy)]
pub struct WithItem<'a> {
    pub place: Place,
    pub manager: Expression<'a>,
    pub target: Option<Expression<'a>>,
}

/// A `def` or a `lambda`.
pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: Parameters<'a>,
    pub body: FunctionBody<'a>,
    pub scope: ScopeLink,
}

pub enum FunctionBody<'a> {
    Block(Block<'a>),
    Lambda(Expression<'a>),
}

#[derive(Clone, Copy, Default)]
pub struct Parameters<'a> {
    /// Names, and tuples that unpack their argument.
    pub positional: &'a [Expression<'a>],
    pub defaults: &'a [Expression<'a>],
    pub star: Option<&'a str>,
    pub double_star: Option<&'a str>,
}

pub struct Class<'a> {
    pub name: &'a str,
    pub bases: &'a [Expression<'a>],
    pub body: Block<'a>,
    pub scope: ScopeLink,
}

#[derive(Clone, Copy)]
pub struct Expression<'a> {
    pub kind: &'a ExpressionKind<'a>,
    pub place: Place,
}

pub enum ExpressionKind<'a> {
    Name(&'a str),
    Literal(Literal<'a>),
    Tuple(&'a [Expression<'a>]),
    List(&'a [Expression<'a>]),
    Set(&'a [Expression<'a>]),
    /// Keys with their values.
    Dict(&'a [(Expression<'a>, Expression<'a>)]),
    Unary(UnaryOperator, Expression<'a>),
    Binary(Expression<'a>, BinaryOperator, Expression<'a>),
    And(&'a [Expression<'a>]),
    Or(&'a [Expression<'a>]),
    Compare(Expression<'a>, &'a [(Comparison, Expression<'a>)]),
    Conditional(&'a Conditional<'a>),
    Lambda(&'a Function<'a>),
    Yield(Option<Expression<'a>>),
    Call(Expression<'a>, &'a Arguments<'a>),
    Attribute(Expression<'a>, &'a str),
    Subscript(Expression<'a>, Expression<'a>),
    /// Found only in a subscript.
    Slice(&'a Slice<'a>),
    Comprehension(&'a Comprehension<'a>),
}

#[derive(Clone, Copy)]
pub enum Literal<'a> {
    Int(i64),
    /// In two's complement, lowest byte first.
    Long(&'a [u8]),
    Float(f64),
    Imaginary(f64),
    Bytes(&'a [u8]),
    /// As UTF-8.
    Unicode(&'a [u8]),
    /// Found only in a subscript.
    Ellipsis,
    /// Any constant, from a tree that a program made.
    Given(&'a Object),
}

impl Literal<'_> {
    pub fn to_object(self) -> Object {
        match self {
            Self::Int(value) => Object::Int(value),
            Self::Long(bytes) => Object::Long(Arc::new(IBig::from_le_bytes(bytes))),
            Self::Float(value) => Object::Float(value),
            Self::Imaginary(value) => Object::Complex(0.0, value),
            Self::Bytes(bytes) => Object::Bytes(bytes.into()),
            Self::Unicode(text) => Object::Unicode(Unicode::from_utf8(text).expect("the parser made this UTF-8")),
            Self::Ellipsis => Object::Ellipsis,
            Self::Given(object) => object.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Invert,
    Not,
    /// Backquotes.
    Repr,
}

pub struct Conditional<'a> {
    pub test: Expression<'a>,
    pub then: Expression<'a>,
    pub otherwise: Expression<'a>,
}

#[derive(Default)]
pub struct Arguments<'a> {
    pub positional: &'a [Expression<'a>],
    pub keywords: &'a [(&'a str, Expression<'a>)],
    pub star: Option<Expression<'a>>,
    pub double_star: Option<Expression<'a>>,
}

impl<'a> Arguments<'a> {
    /// The argument, if there is just one and it is positional.
    pub fn only(&self) -> Option<Expression<'a>> {
        match *self {
            Self { positional: &[only], keywords: [], star: None, double_star: None } => Some(only),
            _ => None,
        }
    }
}

pub struct Slice<'a> {
    pub lower: Option<Expression<'a>>,
    pub upper: Option<Expression<'a>>,
    pub step: Option<Expression<'a>>,
}

pub struct Comprehension<'a> {
    pub product: Product<'a>,
    /// What the first `for` runs over. It is evaluated outside the comprehension's scope.
    pub iterable: Expression<'a>,
    /// The target of the first `for`.
    pub target: Expression<'a>,
    /// The clauses after the first `for`.
    pub clauses: &'a [Clause<'a>],
    /// Unused by a list comprehension, which has no scope of its own.
    pub scope: ScopeLink,
}

/// What a comprehension makes, and of which elements.
#[derive(Clone, Copy)]
pub enum Product<'a> {
    List(Expression<'a>),
    Generator(Expression<'a>),
    Set(Expression<'a>),
    Dict { key: Expression<'a>, value: Expression<'a> },
}

impl Product<'_> {
    /// The name of the hidden function that runs the comprehension, if it has one.
    pub fn function_name(&self) -> Option<&'static str> {
        match self {
            Self::List(_) => None,
            Self::Generator(_) => Some("<genexpr>"),
            Self::Set(_) => Some("<setcomp>"),
            Self::Dict { .. } => Some("<dictcomp>"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Clause<'a> {
    For { target: Expression<'a>, iterable: Expression<'a> },
    If(Expression<'a>),
}

impl<'a> Statement<'a> {
    /// The string, if the statement is nothing else.
    pub fn docstring(&self) -> Option<(Literal<'a>, Place)> {
        match self.kind {
            StatementKind::Expression(Expression {
                kind: ExpressionKind::Literal(text @ (Literal::Bytes(_) | Literal::Unicode(_))),
                place,
            }) => Some((*text, *place)),
            _ => None,
        }
    }
}
