//! Operators on known values.

use dashu_int::IBig;

use super::value::{Collection, Known, contains, is_subset};
use crate::limits::MAX_KNOWN_SIZE;
use bytecode::{Op, Version};
use semantics::arithmetic::{BinaryOp, Complex, operate};
use semantics::{Budget, Failure};

/// Why an operation gives no known value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Unknown,
    /// It is sure to raise the builtin exception with this name.
    Raises(&'static str),
}

pub type Computed = Result<Known, Stop>;

const TYPE_ERROR: Stop = Stop::Raises("TypeError");

/// What an instruction does with two operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Plain(BinaryOp),
    InPlace(BinaryOp),
    Subscript,
}

impl Operator {
    pub fn of(op: Op, argument: u32, version: Version) -> Option<Self> {
        use BinaryOp::*;
        let arithmetic = match op {
            Op::BinaryOp => return Self::spelled(op.choice(argument, version)?),
            Op::BinarySubscr => return Some(Self::Subscript),
            Op::BinaryAdd | Op::InplaceAdd => Add,
            Op::BinarySubtract | Op::InplaceSubtract => Subtract,
            Op::BinaryMultiply | Op::InplaceMultiply => Multiply,
            Op::BinaryDivide | Op::InplaceDivide => Divide,
            Op::BinaryTrueDivide | Op::InplaceTrueDivide => TrueDivide,
            Op::BinaryFloorDivide | Op::InplaceFloorDivide => FloorDivide,
            Op::BinaryModulo | Op::InplaceModulo => Modulo,
            Op::BinaryPower | Op::InplacePower => Power,
            Op::BinaryLshift | Op::InplaceLshift => LeftShift,
            Op::BinaryRshift | Op::InplaceRshift => RightShift,
            Op::BinaryAnd | Op::InplaceAnd => And,
            Op::BinaryXor | Op::InplaceXor => Xor,
            Op::BinaryOr | Op::InplaceOr => Or,
            _ => return None,
        };
        Some(if op.name().starts_with("INPLACE_") { Self::InPlace(arithmetic) } else { Self::Plain(arithmetic) })
    }

    /// The operator of 3.11's `BINARY_OP` that `dis` shows with this symbol.
    fn spelled(symbol: &str) -> Option<Self> {
        let arithmetic = match symbol.trim_end_matches('=') {
            "[]" => return Some(Self::Subscript),
            "/" => BinaryOp::TrueDivide,
            "**" => BinaryOp::Power,
            other => *BinaryOp::ALL.iter().find(|op| op.symbol() == other)?,
        };
        Some(if symbol.ends_with('=') { Self::InPlace(arithmetic) } else { Self::Plain(arithmetic) })
    }
}

pub fn binary(left: &Known, operator: Operator, right: &Known, version: Version) -> Computed {
    let op = match operator {
        Operator::Subscript => return subscript(left, right, version),
        Operator::InPlace(_) if left.is_mutable() => return Err(Stop::Unknown),
        Operator::Plain(op) | Operator::InPlace(op) => op,
    };
    let is_string = |value: &Known| matches!(value, Known::Bytes(_) | Known::Text(_));
    let result = match (left, op, right) {
        _ if left.is_number() && right.is_number() => arithmetic(left, op, right, version)?,
        (Known::Collection(kind, left), _, Known::Collection(other, right)) if kind.is_set() && other.is_set() => {
            return combine_sets(*kind, left, op, right).ok_or(Stop::Unknown);
        }
        (Known::Collection(kind, left), BinaryOp::Add, Known::Collection(other, right)) if kind == other => {
            return kind.of(left.iter().chain(&**right).cloned()).ok_or(Stop::Unknown);
        }
        (Known::Bytes(left), BinaryOp::Add, Known::Bytes(right)) => Known::Bytes([&**left, right].concat().into()),
        (Known::Text(left), BinaryOp::Add, Known::Text(right)) => Known::Text([&**left, right].concat().into()),
        (Known::None, _, other) | (other, _, Known::None) if other.is_number() => return Err(TYPE_ERROR),
        (_, BinaryOp::Add | BinaryOp::Subtract, _)
            if left.is_number() && is_string(right) || is_string(left) && right.is_number() =>
        {
            return Err(TYPE_ERROR);
        }
        _ => return Err(Stop::Unknown),
    };
    if result.is_simple() { Ok(result) } else { Err(Stop::Unknown) }
}

fn arithmetic(left: &Known, op: BinaryOp, right: &Known, version: Version) -> Computed {
    let result = match (left.integer(), right.integer()) {
        (Some(left), Some(right)) => operate::on_longs(&SmallResults, &left, op, &right)?,
        _ => operate::on_floats(left.float().ok_or(Stop::Unknown)?, op, right.float().ok_or(Stop::Unknown)?)?,
    };
    match (left, right, result) {
        (Known::Bool(_), Known::Bool(_), Known::Int(bit))
            if matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) =>
        {
            Ok(Known::Bool(!bit.is_zero()))
        }
        // Before 2.4 an `int` could overflow, at a size that depends on the machine.
        (.., Known::Int(value)) if version < Version::V2_4 && i32::try_from(&value).is_err() => Err(Stop::Unknown),
        (.., result) => Ok(result),
    }
}

fn combine_sets(kind: Collection, left: &[Known], op: BinaryOp, right: &[Known]) -> Option<Known> {
    let is_kept = |in_left: bool, in_right: bool| match op {
        BinaryOp::And => Some(in_left && in_right),
        BinaryOp::Or => Some(true),
        BinaryOp::Xor => Some(in_left != in_right),
        BinaryOp::Subtract => Some(!in_right),
        _ => None,
    };
    // Two empty sets lack the other operators too.
    is_kept(true, true)?;
    let mut kept = Vec::new();
    for item in left.iter().chain(right) {
        if is_kept(contains(left, item)?, contains(right, item)?)? {
            kept.push(item.clone());
        }
    }
    kind.of(kept)
}

fn subscript(container: &Known, index: &Known, version: Version) -> Computed {
    let place = |length: usize| {
        let index = index.integer().and_then(|index| i32::try_from(index).ok()).ok_or(Stop::Unknown)?;
        let place = if index < 0 { length.checked_sub(index.unsigned_abs() as usize) } else { Some(index as usize) };
        place.filter(|&place| place < length).ok_or(Stop::Raises("IndexError"))
    };
    match container {
        Known::Collection(kind, items) if !kind.is_set() => Ok(items[place(items.len())?].clone()),
        Known::Bytes(bytes) if version.is_python3() => Ok(Known::Int(bytes[place(bytes.len())?].into())),
        Known::Bytes(bytes) => Ok(Known::Bytes([bytes[place(bytes.len())?]].into())),
        Known::Text(text) if text.is_ascii() => Ok(Known::Text([text[place(text.len())?]].into())),
        Known::None | Known::Bool(_) | Known::Int(_) | Known::Float(_) => Err(TYPE_ERROR),
        _ => Err(Stop::Unknown),
    }
}

pub fn unary(op: Op, operand: &Known) -> Option<Known> {
    Some(match (op, operand) {
        (Op::UnaryNot, _) => Known::Bool(!operand.truth()?),
        (Op::ToBool, _) => Known::Bool(operand.truth()?),
        (Op::UnaryNegative, Known::Float(value)) => Known::Float(-value),
        (Op::UnaryNegative, Known::Int(value)) => Known::Int(-value),
        (Op::UnaryInvert, Known::Int(value)) => Known::Int(!value),
        (Op::UnaryPositive, Known::Int(_) | Known::Float(_)) => operand.clone(),
        _ => return None,
    })
}

/// The outcome of a comparison that is spelt as `dis` does.
pub fn compare(left: &Known, word: &str, right: &Known) -> Option<bool> {
    let word = word.strip_prefix("bool(").and_then(|word| word.strip_suffix(')')).unwrap_or(word);
    match (word, left, right) {
        ("==", ..) => left.equals(right),
        ("!=", ..) => left.equals(right).map(|is_equal| !is_equal),
        ("not in", ..) => Some(!compare(left, "in", right)?),
        ("is not", ..) => Some(!compare(left, "is", right)?),
        ("in", _, Known::Collection(_, items)) if left.is_simple() => contains(items, left),
        ("in", Known::Bytes(part), Known::Bytes(whole)) | ("in", Known::Text(part), Known::Text(whole)) => {
            (whole.is_ascii() && !part.is_empty()).then(|| whole.windows(part.len()).any(|window| window == &**part))
        }
        ("is", Known::None | Known::Bool(_), other) | ("is", other, Known::None | Known::Bool(_)) => {
            (*other != Known::Null).then(|| left == right)
        }
        ("<" | "<=" | ">" | ">=", Known::Collection(kind, left), Known::Collection(other, right))
            if kind.is_set() && other.is_set() =>
        {
            let (inner, outer) = if word.starts_with('<') { (left, right) } else { (right, left) };
            let may_be_inside = word.ends_with('=') || inner.len() < outer.len();
            Some(may_be_inside && is_subset(inner, outer)?)
        }
        ("<", ..) => Some(left.compare(right)?.is_lt()),
        ("<=", ..) => Some(left.compare(right)?.is_le()),
        (">", ..) => Some(left.compare(right)?.is_gt()),
        (">=", ..) => Some(left.compare(right)?.is_ge()),
        ("exception match", Known::Exception(class), _) => super::builtins::matches(class, right),
        _ => None,
    }
}

/// Refuses the work for a result that would be too large to keep.
struct SmallResults;

impl Budget for SmallResults {
    type Error = Stop;

    fn charge(&self, _: usize) -> Result<(), Stop> {
        Ok(())
    }

    fn reserve<T>(&self, count: usize) -> Result<(), Stop> {
        if count.saturating_mul(size_of::<T>()) <= MAX_KNOWN_SIZE { Ok(()) } else { Err(Stop::Unknown) }
    }
}

impl From<Failure> for Stop {
    /// The other failures differ between versions.
    fn from(failure: Failure) -> Self {
        if let Failure::ZeroDivision(_) = failure { Self::Raises("ZeroDivisionError") } else { Self::Unknown }
    }
}

impl operate::Number for Known {
    fn pair(_: Self, _: Self) -> Self {
        Self::Other(true)
    }
}

impl From<i64> for Known {
    fn from(number: i64) -> Self {
        Self::Int(number.into())
    }
}

impl From<IBig> for Known {
    fn from(number: IBig) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Known {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<Complex> for Known {
    fn from(number: Complex) -> Self {
        Self::Other(number.real != 0.0 || number.imaginary != 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(value: i64) -> Known {
        value.into()
    }

    fn of(kind: Collection, items: &[i64]) -> Known {
        kind.of(items.iter().copied().map(int)).unwrap()
    }

    fn run(left: Known, op: Op, right: Known) -> Computed {
        binary(&left, Operator::of(op, 0, Version::V2_7).unwrap(), &right, Version::V2_7)
    }

    #[test]
    fn each_symbol_of_binary_op_has_its_operator() {
        let operator = |argument| Operator::of(Op::BinaryOp, argument, Version::V3_14);
        assert_eq!(operator(8), Some(Operator::Plain(BinaryOp::Power)));
        assert_eq!(operator(11), Some(Operator::Plain(BinaryOp::TrueDivide)));
        assert_eq!(operator(16), Some(Operator::InPlace(BinaryOp::LeftShift)));
        assert_eq!(operator(26), Some(Operator::Subscript));
    }

    #[test]
    fn an_operation_gives_a_value_or_is_sure_to_raise() {
        assert_eq!(run(int(-7), Op::BinaryDivide, int(2)), Ok(int(-4)));
        assert_eq!(run(Known::Bool(true), Op::BinaryXor, Known::Bool(true)), Ok(Known::Bool(false)));
        assert_eq!(run(int(1), Op::InplaceModulo, int(0)), Err(Stop::Raises("ZeroDivisionError")));
        assert_eq!(run(of(Collection::List, &[1]), Op::BinarySubscr, int(-2)), Err(Stop::Raises("IndexError")));
    }

    #[test]
    fn a_huge_result_and_a_change_in_place_are_not_known() {
        assert_eq!(run(int(9), Op::BinaryPower, int(1 << 40)), Err(Stop::Unknown));
        assert_eq!(run(of(Collection::List, &[]), Op::InplaceAdd, of(Collection::List, &[1])), Err(Stop::Unknown));
    }

    #[test]
    fn sets_are_compared_by_inclusion() {
        let set = |items| of(Collection::Set, items);
        assert_eq!(compare(&set(&[1]), "<", &set(&[2, 1])), Some(true));
        assert_eq!(compare(&set(&[1]), "<", &set(&[1, 1])), Some(false));
        assert_eq!(compare(&set(&[3]), "<=", &set(&[1, 2])), Some(false));
        assert_eq!(compare(&set(&[1, 2]), "==", &of(Collection::FrozenSet, &[2, 1])), Some(true));
    }
}
