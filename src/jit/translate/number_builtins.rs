//! The built-in functions on numbers that take only a few machine instructions.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::Translator;
use super::builtins::Given;
use super::state::*;

impl Translator<'_> {
    /// Says whether the arguments are ints, as the profile has it. Exits if they then are not.
    fn guard_ints(&mut self, given: &Given) -> bool {
        let is_int = |(index, &slot)| self.likely(slot, given.tags(index)).only() == Some(Tag::Int);
        given.slots.iter().enumerate().all(is_int)
            && given.slots.iter().all(|&slot| self.guard_tag(slot, Tag::Int).is_some())
    }

    pub fn three_way_compare(&mut self, given: &Given) -> Option<()> {
        if !self.guard_ints(given) {
            return self.call_pure(given, NUMBERS.with(Tag::Str), Tags::of(Tag::Int));
        }
        let x = self.bits_of(given.slots[0]);
        let y = self.bits_of(given.slots[1]);
        let [above, below] = [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|test| self.ins().icmp(test, x, y));
        let sign = self.ins().isub(above, below);
        let sign = self.ins().sextend(I64, sign);
        self.put_int(RESULT, sign, (-1, 1));
        Some(())
    }

    /// A later argument wins only if it lies beyond the best so far.
    pub fn extreme(&mut self, given: &Given, is_max: bool) -> Option<()> {
        let tag = self.narrow_argument(given, 0, INTS_AND_FLOATS)?;
        (1..given.slots.len()).try_for_each(|index| self.narrow_argument(given, index, Tags::of(tag)).map(drop))?;
        self.copy(given.slots[0], RESULT);
        for &rival in &given.slots[1..] {
            if tag == Tag::Float {
                let (x, y) = (self.real(RESULT), self.real(rival));
                let wins = self.ins().fcmp(if is_max { FloatCC::GreaterThan } else { FloatCC::LessThan }, y, x);
                let winner = self.ins().select(wins, y, x);
                self.put_float(RESULT, winner);
            } else {
                let x = self.bits_of(RESULT);
                let y = self.bits_of(rival);
                let one = self.slot(RESULT).bounds;
                let other = self.slot(rival).bounds;
                let (winner, pick): (_, fn(i64, i64) -> i64) =
                    if is_max { (self.ins().smax(x, y), i64::max) } else { (self.ins().smin(x, y), i64::min) };
                self.put_int(RESULT, winner, (pick(one.0, other.0), pick(one.1, other.1)));
            }
        }
        Some(())
    }

    pub fn divmod(&mut self, given: &Given) -> Option<()> {
        if !self.guard_ints(given) {
            return self.call_pure(given, NUMBERS, Tags::of(Tag::Tuple));
        }
        for (operator, part) in [(BinaryOp::FloorDivide, RECEIVER), (BinaryOp::Modulo, SPARE)] {
            self.on_ints(operator, given.slots[0], given.slots[1], false)?;
            self.transfer(RESULT, part);
        }
        self.put_tuple(RESULT, &[RECEIVER, SPARE]);
        Some(())
    }

    pub fn truncate(&mut self, given: &Given) -> Option<()> {
        const LARGEST: i64 = 1 << 62;
        let tag = self.narrow_argument(given, 0, MACHINE_NUMBERS)?;
        let slot = given.slots[0];
        let (number, bounds) = if tag == Tag::Float {
            let real = self.real(slot);
            let magnitude = self.ins().fabs(real);
            self.guard_float(FloatCC::LessThan, magnitude, LARGEST as f64);
            (self.ins().fcvt_to_sint_sat(I64, real), (-LARGEST, LARGEST))
        } else {
            (self.bits_of(slot), self.slot(slot).bounds)
        };
        self.put_int(RESULT, number, bounds);
        Some(())
    }
}
