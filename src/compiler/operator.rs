//! How each operator is spelled, and the instruction that computes it.

use super::token::{BinaryOperator, Comparison};
use super::tree::UnaryOperator;
use bytecode::{Flags, Op};

/// The instructions of one binary operator.
#[derive(Clone, Copy)]
pub struct BinaryOps {
    /// For `a + b`.
    pub plain: Op,
    /// For `a += b`.
    pub in_place: Op,
}

impl BinaryOperator {
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::FloorDivide, Self::Modulo, Self::Power,
        Self::LeftShift, Self::RightShift, Self::BitAnd, Self::BitXor, Self::BitOr,
    ];

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "^", "|"][self as usize]
    }

    /// How tightly it binds, from 1 for the loosest.
    pub fn precedence(self) -> u8 {
        match self {
            Self::BitOr => 1,
            Self::BitXor => 2,
            Self::BitAnd => 3,
            Self::LeftShift | Self::RightShift => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::FloorDivide | Self::Modulo => 6,
            Self::Power => 7,
        }
    }

    /// Its instructions in code with these `co_flags`, which tell what `/` means.
    pub fn ops(self, flags: u32) -> BinaryOps {
        let (plain, in_place) = match self {
            Self::Add => (Op::BinaryAdd, Op::InplaceAdd),
            Self::Subtract => (Op::BinarySubtract, Op::InplaceSubtract),
            Self::Multiply => (Op::BinaryMultiply, Op::InplaceMultiply),
            Self::Divide if flags & Flags::FUTURE_DIVISION != 0 => (Op::BinaryTrueDivide, Op::InplaceTrueDivide),
            Self::Divide => (Op::BinaryDivide, Op::InplaceDivide),
            Self::FloorDivide => (Op::BinaryFloorDivide, Op::InplaceFloorDivide),
            Self::Modulo => (Op::BinaryModulo, Op::InplaceModulo),
            Self::Power => (Op::BinaryPower, Op::InplacePower),
            Self::LeftShift => (Op::BinaryLshift, Op::InplaceLshift),
            Self::RightShift => (Op::BinaryRshift, Op::InplaceRshift),
            Self::BitAnd => (Op::BinaryAnd, Op::InplaceAnd),
            Self::BitXor => (Op::BinaryXor, Op::InplaceXor),
            Self::BitOr => (Op::BinaryOr, Op::InplaceOr),
        };
        BinaryOps { plain, in_place }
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
    const SPELLED: [Self; 10] = [
        Self::Less, Self::LessOrEqual, Self::Equal, Self::NotEqual, Self::Greater, Self::GreaterOrEqual,
        Self::In, Self::NotIn, Self::Is, Self::IsNot,
    ];

    /// The one that `COMPARE_OP` makes with this argument, if source can spell it.
    pub fn numbered(argument: u32) -> Option<Self> {
        Self::SPELLED.get(argument as usize).copied()
    }

    pub fn is_membership(self) -> bool {
        matches!(self, Self::In | Self::NotIn)
    }

    /// The one that always gives the other answer. A class may define `<` and `>=`, or `==` and `!=`, to agree.
    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::In => Some(Self::NotIn),
            Self::NotIn => Some(Self::In),
            Self::Is => Some(Self::IsNot),
            Self::IsNot => Some(Self::Is),
            _ => None,
        }
    }
}
