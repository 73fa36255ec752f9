//! What is left of an instruction once the special method that it has called returns.

use crate::budget;

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(u8)]
pub enum Sequel {
    /// After `NotImplemented` these four ask the methods that are left.
    InPlaceOperator,
    Operator,
    ReflectedOperator,
    Comparison,
    /// A comparison by `__cmp__`.
    Ordering,
    /// `__contains__`.
    Membership,
    /// The truth of an object, by `__nonzero__` or by `__len__`.
    NonZero,
    LengthAsTruth,
    /// A call of `len`, of an instance with `__call__`, or of a class with `__new__`.
    Length,
    Call,
    New,
    /// The `next` of a loop's iterator.
    NextItem,
}

impl Sequel {
    /// Whether the instruction itself counts as a level of recursion, as it does in CPython.
    pub fn is_nested(self) -> bool {
        matches!(self, Self::Comparison | Self::Ordering | Self::Call | Self::New)
    }

    /// Gives that level back.
    pub(in crate::cpu) fn ascend(self) {
        if self.is_nested() {
            budget::ascend();
        }
    }
}
