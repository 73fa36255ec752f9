//! The arithmetic operators.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    TrueDivide,
    FloorDivide,
    Modulo,
    Divmod,
    Power,
    LeftShift,
    RightShift,
    And,
    Xor,
    Or,
}

use BinaryOp::*;

impl BinaryOp {
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Add, Subtract, Multiply, Divide, TrueDivide, FloorDivide, Modulo, Divmod, Power,
        LeftShift, RightShift, And, Xor, Or,
    ];

    /// As error messages have it.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "/", "//", "%", "divmod()", "** or pow()", "<<", ">>", "&", "^", "|"][self as usize]
    }

    /// Whether only integers have it.
    pub fn is_bitwise(self) -> bool {
        matches!(self, LeftShift | RightShift | And | Xor | Or)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnaryOp {
    Negative,
    Positive,
    Invert,
    Absolute,
}
