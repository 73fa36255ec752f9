//! An assembler, disassembler, compiler and virtual machine for classic Python bytecode.

mod arithmetic;
pub mod assembler;
pub mod bytecode;
pub mod cli;
pub mod compiler;
pub mod debugger;
pub mod diagnostic;
pub mod disassembler;
pub mod limits;
pub mod literal;
pub mod toolchain;
pub mod vm;

pub use assembler::assemble;
pub use bytecode::verify;
pub use disassembler::disassemble;
