//! How each operator is spelled, and the instruction that computes it.

use super::token::{BinaryOperator, Comparison};
use super::tree::UnaryOperator;
use bytecode::Op;

impl BinaryOperator {
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::FloorDivide, Self::Modulo, Self::Power,
        Self::LeftShift, Self::RightShift, Self::BitAnd, Self::BitXor, Self::BitOr,
    ];

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "^", "|"][self as usize]
    }

    /// The operator's instruction, and the one for its augmented assignment.
    pub fn ops(self, has_true_division: bool) -> (Op, Op) {
        match self {
            Self::Add => (Op::BinaryAdd, Op::InplaceAdd),
            Self::Subtract => (Op::BinarySubtract, Op::InplaceSubtract),
            Self::Multiply => (Op::BinaryMultiply, Op::InplaceMultiply),
            Self::Divide if has_true_division => (Op::BinaryTrueDivide, Op::InplaceTrueDivide),
            Self::Divide => (Op::BinaryDivide, Op::InplaceDivide),
            Self::FloorDivide => (Op::BinaryFloorDivide, Op::InplaceFloorDivide),
            Self::Modulo => (Op::BinaryModulo, Op::InplaceModulo),
            Self::Power => (Op::BinaryPower, Op::InplacePower),
            Self::LeftShift => (Op::BinaryLshift, Op::InplaceLshift),
            Self::RightShift => (Op::BinaryRshift, Op::InplaceRshift),
            Self::BitAnd => (Op::BinaryAnd, Op::InplaceAnd),
            Self::BitXor => (Op::BinaryXor, Op::InplaceXor),
            Self::BitOr => (Op::BinaryOr, Op::InplaceOr),
        }
    }
}

impl UnaryOperator {
    pub const ALL: [Self; 5] = [Self::Plus, Self::Minus, Self::Invert, Self::Not, Self::Repr];

    pub fn op(self) -> Op {
        match self {
            Self::Plus => Op::UnaryPositive,
            Self::Minus => Op::UnaryNegative,
            Self::Invert => Op::UnaryInvert,
            Self::Not => Op::UnaryNot,
            Self::Repr => Op::UnaryConvert,
        }
    }
}

impl Comparison {
    /// Those that source can spell, in the order of their numbers.
    #[rustfmt::skip]
    pub const SPELLED: [Self; 10] = [
        Self::Less, Self::LessOrEqual, Self::Equal, Self::NotEqual, Self::Greater, Self::GreaterOrEqual,
        Self::In, Self::NotIn, Self::Is, Self::IsNot,
    ];
}
