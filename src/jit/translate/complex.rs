//! Sums, differences and products of complex numbers, which are made only if they escape.

use std::any::TypeId;
use std::mem::offset_of;

use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::profile::{Sample, Seen};
use vm::cpu::layout::{Allocation, PAYLOAD};
use vm::object::number::Complex;
use vm::prelude::*;

use super::state::*;
use super::{Translator, require};

const PARTS: [usize; 2] = [PAYLOAD + offset_of!(Complex, real), PAYLOAD + offset_of!(Complex, imaginary)];

impl Translator<'_> {
    /// The real and the imaginary part of what is in a slot with one possible tag.
    pub fn complex_parts(&mut self, slot: SlotId, seen: &Seen) -> Option<[ir::Value; 2]> {
        if self.tags(slot).is_within(MACHINE_NUMBERS) {
            return Some([self.real(slot), self.ins().f64const(0.0)]);
        } else if let Some((number, Virtual { kind: Kind::Complex, .. })) = self.virtual_in(slot) {
            return Some([0, 1].map(|part| self.real(field_slot(number, part))));
        } else if let Some(&number) = self.constant(slot).as_ref().and_then(Value::exact::<Complex>) {
            return Some([number.real, number.imaginary].map(|part| self.ins().f64const(part)));
        }
        let [Sample::Other { payload, .. }] = seen.samples()[..] else { return None };
        require(payload == TypeId::of::<Complex>() && self.tags(slot).only() == Some(Tag::Other))?;
        let number = self.guard_payload(slot, payload);
        Some(PARTS.map(|part| self.read(F64, (number, part))))
    }

    pub fn on_complexes(&mut self, operator: BinaryOp, left: SlotId, right: SlotId) -> Option<()> {
        require(matches!(operator, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply))?;
        let site = self.site.clone();
        let [a, b] = self.complex_parts(left, &site.operands[0])?;
        let [c, d] = self.complex_parts(right, &site.operands[1])?;
        let [real, imaginary] = match operator {
            BinaryOp::Add => [self.ins().fadd(a, c), self.ins().fadd(b, d)],
            BinaryOp::Subtract => [self.ins().fsub(a, c), self.ins().fsub(b, d)],
            _ => {
                let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| self.ins().fmul(x, y));
                [self.ins().fsub(ac, bd), self.ins().fadd(ad, bc)]
            }
        };
        self.put_float(CALLEE, real);
        self.put_float(RECEIVER, imaginary);
        self.put_virtual(RESULT, Kind::Complex, &[CALLEE, RECEIVER]);
        self.finish()
    }

    /// Makes a virtual one, and leaves its fields dead.
    pub fn allocate_complex(&mut self, number: usize) -> ir::Value {
        let made = self.allocate(Allocation::of::<Complex>(0));
        for (field, offset) in self.state.fields_of(number).zip(PARTS) {
            let part = self.real(field);
            self.write(part, (made, offset));
            self.release(field);
        }
        made
    }
}
