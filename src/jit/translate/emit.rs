//! Small pieces of Cranelift's intermediate form.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, BlockArg, InstBuilder, MemFlagsData};
use cranelift_codegen::isa::CallConv;
use vm::cpu::layout::{self, Allocation};

use super::Translator;
use super::state::Bits;
use crate::backend::signature;
use crate::runtime;

/// A base and an offset.
pub type Address = (ir::Value, usize);

/// The outcome of a test, which may be known beforehand.
#[derive(Clone, Copy)]
pub enum Truth {
    Known(bool),
    /// True unless it is 0.
    Computed(ir::Value),
}

pub fn address_of<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

impl Translator<'_> {
    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub fn new_block(&mut self) -> ir::Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        block
    }

    pub fn new_cold_block(&mut self) -> ir::Block {
        let block = self.new_block();
        self.cursor.func.layout.set_cold(block);
        block
    }

    pub fn parameter(&mut self, block: ir::Block, kind: ir::Type) -> ir::Value {
        self.cursor.func.dfg.append_block_param(block, kind)
    }

    pub fn block(&self) -> ir::Block {
        self.cursor.current_block().expect("the cursor is in a block")
    }

    pub fn switch_to(&mut self, block: ir::Block) {
        self.cursor.goto_bottom(block);
    }

    pub fn go_to(&mut self, block: ir::Block, arguments: &[ir::Value]) {
        let arguments: Vec<_> = arguments.iter().copied().map(BlockArg::Value).collect();
        self.ins().jump(block, &arguments);
    }

    /// Goes on in a new block if the condition is `expected`, and otherwise jumps.
    pub fn continue_if(&mut self, condition: ir::Value, expected: bool, otherwise: ir::Block) {
        let next = self.new_block();
        let (if_true, if_false) = if expected { (next, otherwise) } else { (otherwise, next) };
        self.ins().brif(condition, if_true, &[], if_false, &[]);
        self.switch_to(next);
    }

    /// Emits code that runs only if the condition holds. It must not change what is known about the slots.
    pub fn only_if(&mut self, condition: ir::Value, is_rare: bool, emit: impl FnOnce(&mut Self)) {
        let body = if is_rare { self.new_cold_block() } else { self.new_block() };
        let after = self.new_block();
        self.ins().brif(condition, body, &[], after, &[]);
        self.switch_to(body);
        emit(self);
        self.go_to(after, &[]);
        self.switch_to(after);
    }

    pub fn word(&mut self, word: u64) -> ir::Value {
        self.ins().iconst(I64, word as i64)
    }

    pub fn at<T>(&mut self, pointer: *const T) -> Address {
        (self.word(address_of(pointer)), 0)
    }

    pub fn read(&mut self, kind: ir::Type, (base, offset): Address) -> ir::Value {
        self.ins().load(kind, MemFlagsData::trusted(), base, offset as i32)
    }

    pub fn read_word(&mut self, base: ir::Value, offset: usize) -> ir::Value {
        self.read(I64, (base, offset))
    }

    pub fn read_byte(&mut self, address: Address) -> ir::Value {
        let byte = self.read(I8, address);
        self.widen(byte)
    }

    pub fn write(&mut self, value: ir::Value, (base, offset): Address) {
        self.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    pub fn write_word(&mut self, word: u64, address: Address) {
        let word = self.word(word);
        self.write(word, address);
    }

    /// Adds to a number in memory, and gives the sum.
    pub fn add_to(&mut self, kind: ir::Type, address: Address, amount: i64) -> ir::Value {
        let number = self.read(kind, address);
        let sum = self.ins().iadd_imm_s(number, amount);
        self.write(sum, address);
        sum
    }

    pub fn widen(&mut self, narrow: ir::Value) -> ir::Value {
        self.ins().uextend(I64, narrow)
    }

    pub fn test(&mut self, condition: IntCC, value: ir::Value, constant: i64) -> ir::Value {
        self.ins().icmp_imm_s(condition, value, constant)
    }

    pub fn as_word(&mut self, bits: Bits) -> ir::Value {
        match bits {
            Bits::Constant(word) => self.word(word),
            Bits::Word(word) => word,
            Bits::Float(number) => self.ins().bitcast(I64, MemFlagsData::new(), number),
        }
    }

    pub fn as_float(&mut self, bits: Bits) -> ir::Value {
        match bits {
            Bits::Constant(word) => self.ins().f64const(f64::from_bits(word)),
            Bits::Word(word) => self.ins().bitcast(F64, MemFlagsData::new(), word),
            Bits::Float(number) => number,
        }
    }

    /// The address of the value at an index.
    pub fn element(&mut self, (base, offset): Address, index: ir::Value) -> Address {
        let distance = self.ins().imul_imm_s(index, layout::VALUE_SIZE as i64);
        (self.ins().iadd(base, distance), offset)
    }

    pub fn call_at(&mut self, function: ir::Value, arguments: &[ir::Value], has_result: bool) -> Option<ir::Value> {
        let signature =
            self.cursor.func.import_signature(signature(self.environment.convention, arguments.len(), has_result));
        let call = self.ins().call_indirect(signature, function, arguments);
        self.cursor.func.dfg.inst_results(call).first().copied()
    }

    pub fn call(&mut self, function: *const (), arguments: &[ir::Value]) -> ir::Value {
        let function = self.word(address_of(function));
        self.call_at(function, arguments, true).expect("it has a result")
    }

    /// For a rare path: the call keeps all machine registers.
    pub fn call_preserving(&mut self, function: ir::Value, first: ir::Value, second: ir::Value) {
        let signature = self.cursor.func.import_signature(signature(CallConv::PreserveAll, 3, false));
        let preserving = self.word(self.environment.preserving_call as u64);
        self.ins().call_indirect(signature, preserving, &[function, first, second]);
    }

    /// Room on the native stack, for use between two steps.
    pub fn scratch(&mut self, bytes: usize) -> ir::Value {
        let scratch = self.scratch;
        let size = &mut self.cursor.func.sized_stack_slots[self.scratch].size;
        *size = (*size).max(bytes as u32);
        self.ins().stack_addr(I64, scratch, 0)
    }

    /// A new object with a count of 1, whose payload has yet to be written.
    pub fn allocate(&mut self, allocation: Allocation) -> ir::Value {
        let list = self.at(allocation.free_list);
        let refill = self.new_cold_block();
        let done = self.new_block();
        let cell = self.read(I64, list);
        let object = self.parameter(done, I64);
        self.continue_if(cell, true, refill);
        let next = self.read_word(cell, layout::KIND);
        self.write(next, list);
        self.write_word(allocation.header[0], (cell, 0));
        self.write_word(allocation.header[1], (cell, layout::KIND));
        self.go_to(done, &[cell]);

        self.switch_to(refill);
        let exchange = self.scratch(8);
        self.write_word(allocation.payload_bytes as u64, (exchange, 0));
        let [helper, allocate] = [runtime::allocate as *const (), allocation.allocate as *const ()]
            .map(|function| self.word(address_of(function)));
        self.call_preserving(helper, allocate, exchange);
        let cell = self.read_word(exchange, 0);
        self.go_to(done, &[cell]);
        self.switch_to(done);
        object
    }

    pub fn tag_constant(&mut self, tag: vm::prelude::Tag) -> ir::Value {
        self.ins().iconst(I32, tag as i64)
    }
}
