//! Arithmetic. Ints and floats stay in machine registers, and known bounds spare the checks for overflow.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder};
use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::Translator;
use super::emit::address_of;
use super::state::*;
use crate::helpers;
use crate::runtime::{self, FloatFunction};

/// A float holds every int up to this one.
const EXACT_IN_FLOAT: i64 = 1 << 53;

/// The bounds of a sum, a difference or a product, unless it may overflow.
fn bounds_of(operator: BinaryOp, left: Bounds, right: Bounds) -> Option<Bounds> {
    let apply = match operator {
        BinaryOp::Add => i64::checked_add,
        BinaryOp::Subtract => i64::checked_sub,
        _ => i64::checked_mul,
    };
    let corners = [apply(left.0, right.0)?, apply(left.0, right.1)?, apply(left.1, right.0)?, apply(left.1, right.1)?];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

impl Translator<'_> {
    /// Declines if the int cannot lie within the bounds.
    pub fn guard_bounds(&mut self, slot: SlotId, (low, high): Bounds) -> Option<Bounds> {
        let known = self.slot(slot).bounds;
        let bounds = Some((known.0.max(low), known.1.min(high))).filter(|(low, high)| low <= high)?;
        if bounds != known {
            let number = self.bits_of(slot);
            if high == i64::MAX {
                self.guard(IntCC::SignedGreaterThanOrEqual, number, low);
            } else {
                let distance = self.ins().iadd_imm_s(number, low.wrapping_neg());
                self.guard(IntCC::UnsignedLessThanOrEqual, distance, high.wrapping_sub(low));
            }
            self.learn(slot, |slot| slot.bounds = bounds);
        }
        Some(bounds)
    }

    /// The slot holds a float or an int.
    pub fn real(&mut self, slot: SlotId) -> ir::Value {
        let bits = self.load(slot).bits;
        if self.tags(slot).contains(Tag::Float) {
            return self.as_float(bits);
        }
        let number = self.as_word(bits);
        self.ins().fcvt_from_sint(F64, number)
    }

    /// The same, where an int must not be rounded.
    pub fn exact_real(&mut self, slot: SlotId) -> Option<ir::Value> {
        if !self.tags(slot).contains(Tag::Float) {
            self.guard_bounds(slot, (-EXACT_IN_FLOAT, EXACT_IN_FLOAT))?;
        }
        Some(self.real(slot))
    }

    pub fn guard_float(&mut self, condition: FloatCC, number: ir::Value, constant: f64) {
        let constant = self.ins().f64const(constant);
        let holds = self.ins().fcmp(condition, number, constant);
        self.guard_is(holds, true);
    }

    /// A NaN has an identity among its bits, which only the other CPUs give and take away.
    pub fn guard_not_nan(&mut self, number: ir::Value) {
        self.guard_float(FloatCC::Ordered, number, 0.0);
    }

    /// Exits unless the result is finite.
    pub fn call_on_floats(&mut self, function: FloatFunction, arguments: [ir::Value; 2]) -> ir::Value {
        let params = vec![AbiParam::new(F64); 2];
        let returns = vec![AbiParam::new(F64)];
        let signature = ir::Signature { params, returns, call_conv: self.environment.convention };
        let signature = self.cursor.func.import_signature(signature);
        let function = self.word(address_of(function as *const ()));
        let call = self.ins().call_indirect(signature, function, &arguments);
        let result = self.cursor.func.dfg.first_result(call);
        let magnitude = self.ins().fabs(result);
        self.guard_float(FloatCC::LessThan, magnitude, f64::INFINITY);
        result
    }

    pub fn unary(&mut self, operator: UnaryOp, operand: SlotId) -> Option<()> {
        let seen = self.site.clone();
        match self.narrow(operand, self.seen(0), INTS_AND_FLOATS.with(Tag::Instance))? {
            Tag::Instance => {
                let name = match operator {
                    UnaryOp::Negative => name!("__neg__"),
                    UnaryOp::Invert => name!("__invert__"),
                    _ => return None,
                };
                self.call_special(operand, &seen.operands[0], name, &[operand])
            }
            _ => self.unary_on_number(operator, operand).and_then(|()| self.finish()),
        }
    }

    pub fn unary_on_number(&mut self, operator: UnaryOp, operand: SlotId) -> Option<()> {
        if operator == UnaryOp::Positive {
            self.copy(operand, RESULT);
        } else if self.tags(operand).contains(Tag::Float) {
            let number = self.real(operand);
            let result = match operator {
                UnaryOp::Negative => self.ins().fneg(number),
                UnaryOp::Absolute => self.ins().fabs(number),
                _ => return None,
            };
            self.put_float(RESULT, result);
        } else if operator == UnaryOp::Invert {
            let number = self.bits_of(operand);
            let (low, high) = self.slot(operand).bounds;
            let inverse = self.ins().bnot(number);
            self.put_int(RESULT, inverse, (!high, !low));
        } else {
            let (low, high) = self.guard_bounds(operand, (-i64::MAX, i64::MAX))?;
            let number = self.bits_of(operand);
            let is_negation = operator == UnaryOp::Negative;
            let result = if is_negation { self.ins().ineg(number) } else { self.ins().iabs(number) };
            self.put_int(RESULT, result, if is_negation { (-high, -low) } else { (0, high.max(-low)) });
        }
        Some(())
    }

    pub fn binary(&mut self, operator: BinaryOp, is_in_place: bool, left: SlotId, right: SlotId) -> Option<()> {
        let likely = [self.likely(left, self.seen(0)), self.likely(right, self.seen(1))];
        let has_longs = likely.iter().any(|tags| tags.contains(Tag::Long));
        let detail = (operator as usize) << 1 | usize::from(is_in_place);
        let is_cautious = self.site.failures.get() != 0;
        if likely.iter().all(|tags| tags.is_within(NUMBERS))
            && (is_cautious || has_longs && likely.iter().all(|tags| tags.only().is_none()))
        {
            return self.binary_by_helper(detail, left, right);
        } else if is_cautious {
            return None;
        }
        let handled = NUMBERS.union(SEQUENCES).with(Tag::Instance).with(Tag::Other);
        let tags = (self.narrow(left, self.seen(0), handled)?, self.narrow(right, self.seen(1), handled)?);
        let both = Tags::of(tags.0).with(tags.1);
        match (operator, tags) {
            _ if both.contains(Tag::Instance) => return self.overloaded(operator, is_in_place, left, right),
            _ if both.contains(Tag::Other) => return self.on_complexes(operator, left, right),
            _ if both.is_within(NUMBERS) => {
                let has_overflowed = self.site.result.get().contains(Tag::Long) && !has_longs;
                let done = if both.contains(Tag::Long) || both == Tags::of(Tag::Bool) {
                    None
                } else if both.contains(Tag::Float) || operator == BinaryOp::TrueDivide {
                    self.on_floats(operator, left, right)
                } else {
                    self.on_ints(operator, left, right, has_overflowed)
                };
                if done.is_none() {
                    return self.binary_by_helper(detail, left, right);
                }
            }
            (BinaryOp::Add, (tag, _)) if both.only().is_some() && STRINGS.contains(tag) => {
                self.call_helper(helpers::add_strings, &[left, right], 0, both);
            }
            (BinaryOp::Add, (Tag::Tuple, Tag::Tuple)) => match (self.virtual_in(left), self.virtual_in(right)) {
                (Some((head, first)), Some((tail, second))) if first.len + second.len <= MOST_FIELDS => {
                    self.put_tuple(
                        RESULT,
                        &self.state.fields_of(head).chain(self.state.fields_of(tail)).collect::<Vec<_>>(),
                    );
                }
                _ => self.call_helper(helpers::binary, &[left, right], detail, both),
            },
            (BinaryOp::Multiply, (tag, Tag::Int)) | (BinaryOp::Add, (tag @ Tag::List, Tag::List))
                if !is_in_place || tag != Tag::List =>
            {
                self.call_helper(helpers::binary, &[left, right], detail, Tags::of(tag));
            }
            _ => return None,
        }
        self.finish()
    }

    fn binary_by_helper(&mut self, detail: usize, left: SlotId, right: SlotId) -> Option<()> {
        self.guard_tags(left, NUMBERS)?;
        self.guard_tags(right, NUMBERS)?;
        let is_float = [left, right].iter().any(|&slot| self.tags(slot).only() == Some(Tag::Float));
        self.call_helper(
            helpers::binary,
            &[left, right],
            detail,
            if is_float { Tags::of(Tag::Float) } else { NUMBERS },
        );
        self.finish()
    }

    fn on_floats(&mut self, operator: BinaryOp, left: SlotId, right: SlotId) -> Option<()> {
        use BinaryOp::*;
        let is_square = operator == Power && self.tags(right).contains(Tag::Int) && self.slot(right).bounds == (2, 2);
        if !matches!(operator, Add | Subtract | Multiply | Divide | TrueDivide | Power) {
            return None;
        }
        let are_ints = self.tags(left).union(self.tags(right)).is_within(INTEGERS);
        let (x, y) = if are_ints {
            (self.exact_real(left)?, self.exact_real(right)?)
        } else {
            (self.real(left), self.real(right))
        };
        let result = match operator {
            Add => self.ins().fadd(x, y),
            Subtract => self.ins().fsub(x, y),
            Multiply => self.ins().fmul(x, y),
            Power if !is_square => self.call_on_floats(runtime::power, [x, y]),
            Power => {
                let square = self.ins().fmul(x, x);
                self.guard_float(FloatCC::LessThan, square, f64::INFINITY);
                square
            }
            _ => {
                // Shifted to leave out the sign of a float.
                if self.slot(right).constant_bits().is_none_or(|bits| bits << 1 == 0) {
                    self.guard_float(FloatCC::NotEqual, y, 0.0);
                }
                self.ins().fdiv(x, y)
            }
        };
        self.put_float(RESULT, result);
        Some(())
    }

    pub fn on_ints(&mut self, operator: BinaryOp, left: SlotId, right: SlotId, has_overflowed: bool) -> Option<()> {
        use BinaryOp::*;
        if let (Some(left), Some(right)) = (self.constant(left), self.constant(right))
            && let Some(result) = left.machine_binary(operator, &right)
        {
            self.put_constant(RESULT, &result);
            return Some(());
        }
        let x = self.bits_of(left);
        let y = self.bits_of(right);
        let first = self.slot(left).bounds;
        let second = self.slot(right).bounds;
        let (result, bounds) = match operator {
            Add | Subtract | Multiply => match bounds_of(operator, first, second) {
                Some(bounds) => (self.without_overflow(operator, x, y), bounds),
                None if has_overflowed => return None,
                None => {
                    let is_natural = operator != Subtract && first.0 >= 0 && second.0 >= 0;
                    (self.unless_overflow(operator, x, y), if is_natural { (0, i64::MAX) } else { UNBOUNDED })
                }
            },
            Divide | FloorDivide | Modulo => {
                let divisor = self.guard_bounds(right, (1, i64::MAX))?;
                let quotient = self.floor_quotient(x, y, first, divisor);
                if operator == Modulo {
                    let multiple = self.ins().imul(quotient, y);
                    (self.ins().isub(x, multiple), (0, divisor.1 - 1))
                } else {
                    (quotient, (first.0.min(0), first.1.max(0)))
                }
            }
            LeftShift => {
                let count = self.guard_bounds(right, (0, 62))?;
                let bounds = bounds_of(Multiply, first, (1 << count.0, 1 << count.1));
                let shifted = (bounds.is_some() || !has_overflowed).then(|| self.ins().ishl(x, y))?;
                if bounds.is_none() {
                    let restored = self.ins().sshr(shifted, y);
                    let is_whole = self.ins().icmp(IntCC::Equal, restored, x);
                    self.guard_is(is_whole, true);
                }
                (shifted, bounds.unwrap_or(UNBOUNDED))
            }
            RightShift => {
                let least = self.guard_bounds(right, (0, 63))?.0;
                (self.ins().sshr(x, y), ((first.0 >> least).min(0), (first.1 >> least).max(0)))
            }
            And => {
                let most = [first, second].into_iter().filter(|bounds| bounds.0 >= 0).map(|bounds| bounds.1).min();
                (self.ins().band(x, y), most.map_or(UNBOUNDED, |most| (0, most)))
            }
            Or | Xor => {
                let ones = u64::MAX.unbounded_shr(first.1.max(second.1).leading_zeros()) as i64;
                let result = if operator == Or { self.ins().bor(x, y) } else { self.ins().bxor(x, y) };
                (result, if first.0 >= 0 && second.0 >= 0 { (0, ones) } else { UNBOUNDED })
            }
            Power if !has_overflowed && second.0 == second.1 && (1..=4).contains(&second.0) => {
                let exponent = second.0;
                let mut power = x;
                for _ in 1..exponent {
                    power = self.unless_overflow(Multiply, power, x);
                }
                (power, if exponent % 2 == 0 { (0, i64::MAX) } else { UNBOUNDED })
            }
            TrueDivide | Power | Divmod => return None,
        };
        self.put_int(RESULT, result, bounds);
        Some(())
    }

    /// A sum, a difference or a product that is known to fit.
    fn without_overflow(&mut self, operator: BinaryOp, x: ir::Value, y: ir::Value) -> ir::Value {
        match operator {
            BinaryOp::Add => self.ins().iadd(x, y),
            BinaryOp::Subtract => self.ins().isub(x, y),
            _ => self.ins().imul(x, y),
        }
    }

    /// The same for one that may not. Exits if it does not.
    fn unless_overflow(&mut self, operator: BinaryOp, x: ir::Value, y: ir::Value) -> ir::Value {
        let (result, overflows) = match operator {
            BinaryOp::Add => self.ins().sadd_overflow(x, y),
            BinaryOp::Subtract => self.ins().ssub_overflow(x, y),
            _ => self.ins().smul_overflow(x, y),
        };
        self.guard_is(overflows, false);
        result
    }

    /// The divisor is positive. A negative dividend is inverted before and after, which rounds it down.
    fn floor_quotient(&mut self, x: ir::Value, y: ir::Value, dividend: Bounds, divisor: Bounds) -> ir::Value {
        if divisor.0 == divisor.1 && divisor.0.count_ones() == 1 {
            return self.ins().sshr_imm_u(x, i64::from(divisor.0.trailing_zeros()));
        } else if dividend.0 >= 0 {
            return self.ins().udiv(x, y);
        }
        let sign = self.ins().sshr_imm_u(x, 63);
        let natural = self.ins().bxor(x, sign);
        let quotient = self.ins().udiv(natural, y);
        self.ins().bxor(quotient, sign)
    }
}
