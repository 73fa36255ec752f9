//! The items of a `bytearray`, and of an `array` of machine numbers.

use std::any::TypeId;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::profile::{Sample, Seen};
use vm::cpu::layout::{ArrayLayout, PAYLOAD};
use vm::object::text::ByteArray;

use super::Translator;
use super::emit::Address;
use super::state::*;

/// The items of an array that has been checked.
pub struct Items {
    /// Of its vector.
    address: Address,
    kind: ir::Type,
    is_signed: bool,
}

impl Items {
    fn bounds(&self) -> Bounds {
        let unused = 64 - self.kind.bits();
        if self.is_signed { (i64::MIN >> unused, i64::MAX >> unused) } else { (0, (u64::MAX >> unused) as i64) }
    }
}

impl Translator<'_> {
    /// The slot holds a value without a tag of its own.
    pub fn guard_array(&mut self, slot: SlotId, seen: &Seen) -> Option<Items> {
        let [Sample::Other { payload, typecode, .. }] = seen.samples()[..] else { return None };
        let is_bytes = payload == TypeId::of::<ByteArray>();
        let code = if is_bytes { b'B' } else { typecode? };
        let kind = match code {
            b'b' | b'B' => I8,
            b'h' | b'H' => I16,
            b'i' => I32,
            b'l' => I64,
            b'd' => F64,
            _ => return None,
        };
        let array = self.guard_payload(slot, payload);
        if !is_bytes {
            let found = self.read_byte((array, PAYLOAD + ArrayLayout::TYPECODE));
            self.guard(IntCC::Equal, found, code.into());
        }
        let vector = PAYLOAD + if is_bytes { ByteArray::BYTES } else { ArrayLayout::BYTES };
        Some(Items { address: (array, vector), kind, is_signed: code.is_ascii_lowercase() })
    }

    pub fn array_length(&mut self, &Items { address: (array, vector), kind, .. }: &Items) -> ir::Value {
        let bytes = self.read_word(array, vector + self.environment.bytes.len);
        self.ins().ushr_imm_u(bytes, i64::from(kind.bytes().trailing_zeros()))
    }

    fn array_element(&mut self, items: &Items, index: SlotId) -> Address {
        let length = self.array_length(items);
        let (array, vector) = items.address;
        let position = self.position(length, index);
        let start = self.read_word(array, vector + self.environment.bytes.items);
        let distance = self.ins().imul_imm_s(position, i64::from(items.kind.bytes()));
        (self.ins().iadd(start, distance), 0)
    }

    pub fn load_from_array(&mut self, items: &Items, index: SlotId) -> Option<()> {
        let element = self.array_element(items, index);
        let item = self.read_unaligned(items.kind, element);
        if items.kind == F64 {
            self.guard_not_nan(item);
        }
        let number = match items.kind {
            F64 | I64 => item,
            _ if items.is_signed => self.ins().sextend(I64, item),
            _ => self.widen(item),
        };
        if items.kind == F64 {
            self.put_float(RESULT, number)
        } else {
            self.put_int(RESULT, number, items.bounds())
        }
        self.finish()
    }

    pub fn store_in_array(&mut self, items: &Items, index: SlotId, value: SlotId) -> Option<()> {
        let item = if items.kind == F64 {
            self.narrow(value, self.seen(2), INTS_AND_FLOATS)?;
            let number = self.real(value);
            self.guard_not_nan(number);
            number
        } else {
            self.narrow(value, self.seen(2), INTEGERS)?;
            self.guard_bounds(value, items.bounds())?;
            let number = self.bits_of(value);
            if items.kind == I64 { number } else { self.ins().ireduce(items.kind, number) }
        };
        let (element, _) = self.array_element(items, index);
        self.ins().store(ir::MemFlagsData::new().with_notrap(), item, element, 0);
        self.finish()
    }

    fn read_unaligned(&mut self, kind: ir::Type, (base, offset): Address) -> ir::Value {
        self.ins().load(kind, ir::MemFlagsData::new().with_notrap(), base, offset as i32)
    }
}
