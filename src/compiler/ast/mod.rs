//! Converts between the compiler's own tree and that of Python's `ast` module.

pub mod outline;
mod read;
mod write;

pub use self::read::read;
pub use self::write::write;
use super::token::{BinaryOperator, Comparison};
use super::tree::UnaryOperator;
use semantics::ast::Class;

/// An operator that has a class of nodes to itself.
trait Operator: Copy + PartialEq + 'static {
    const CLASSES: &[(Self, Class)];

    fn class(self) -> Class {
        Self::CLASSES.iter().find(|row| row.0 == self).expect("the parser makes only operators that are listed").1
    }

    fn of(class: Class) -> Option<Self> {
        Self::CLASSES.iter().find(|row| row.1 == class).map(|row| row.0)
    }
}

macro_rules! operators {
    ($($kind:ty { $($operator:ident $class:ident),* })*) => {$(
        impl Operator for $kind {
            const CLASSES: &[(Self, Class)] = &[$((Self::$operator, Class::$class)),*];
        }
    )*};
}

operators! {
    BinaryOperator {
        Add Add, Subtract Sub, Multiply Mult, Divide Div, FloorDivide FloorDiv, Modulo Mod, Power Pow,
        LeftShift LShift, RightShift RShift, BitAnd BitAnd, BitXor BitXor, BitOr BitOr
    }
    UnaryOperator { Plus UAdd, Minus USub, Invert Invert, Not Not }
    Comparison {
        Less Lt, LessOrEqual LtE, Equal Eq, NotEqual NotEq, Greater Gt, GreaterOrEqual GtE,
        In In, NotIn NotIn, Is Is, IsNot IsNot
    }
}
