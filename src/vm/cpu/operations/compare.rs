//! `COMPARE_OP`.

use bytecode::COMPARISONS;

use crate::prelude::*;

/// What `COMPARE_OP` asks.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Test {
    Rich(Comparison),
    In,
    NotIn,
    Is,
    IsNot,
    ExceptionMatch,
}

impl Test {
    /// In the order of the instruction's argument.
    pub const ALL: [Self; 11] = [
        Self::Rich(Comparison::Less),
        Self::Rich(Comparison::LessOrEqual),
        Self::Rich(Comparison::Equal),
        Self::Rich(Comparison::NotEqual),
        Self::Rich(Comparison::Greater),
        Self::Rich(Comparison::GreaterOrEqual),
        Self::In,
        Self::NotIn,
        Self::Is,
        Self::IsNot,
        Self::ExceptionMatch,
    ];

    pub fn number(self) -> usize {
        Self::ALL.iter().position(|&test| test == self).expect("all are listed")
    }

    pub fn symbol(self) -> &'static str {
        COMPARISONS[self.number()]
    }

    /// The outcome for two machine numbers.
    #[inline(always)]
    pub fn on_numbers(self, left: &Value, right: &Value) -> Option<bool> {
        let Self::Rich(comparison) = self else { return None };
        if let (Some(left), Some(right)) = (left.exact_int(), right.exact_int()) {
            return Some(comparison.apply(&left, &right));
        }
        std::hint::cold_path();
        Some(comparison.apply(&left.as_exact_real()?, &right.as_exact_real()?))
    }

    /// The outcome for other values, if it shows without a call.
    #[inline(always)]
    pub fn on_objects_if_fast(self, left: &Value, right: &Value) -> Option<bool> {
        match self {
            Self::Is | Self::IsNot => Some(left.is(right) == (self == Self::Is)),
            Self::In | Self::NotIn => {
                let position = right.exact::<Dict>()?.table.position_if_fast(left)?;
                Some(position.is_some() == (self == Self::In))
            }
            Self::Rich(comparison) if comparison.is_equality() => {
                let is_equal = left.exact::<Str>()?.equals_if_fast(right.exact()?)?;
                Some(is_equal == (comparison == Comparison::Equal))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        match self.on_numbers(left, right).or_else(|| self.on_objects_if_fast(left, right)) {
            Some(truth) => Ok(truth.into()),
            None => self.apply_slowly(left, right),
        }
    }

    /// What is left to do once the fast paths have declined.
    #[inline(always)]
    pub fn apply_slowly(self, left: &Value, right: &Value) -> Result<Value> {
        let truth = match self {
            Self::Rich(comparison) => return left.compare(comparison, right),
            Self::In => right.contains(left)?,
            Self::NotIn => !right.contains(left)?,
            Self::Is => left.is(right),
            Self::IsNot => !left.is(right),
            Self::ExceptionMatch => left.is_caught_by(right)?,
        };
        Ok(truth.into())
    }
}
