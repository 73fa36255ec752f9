//! An assembler, disassembler, compiler and virtual machine for classic Python bytecode.
//!
//! | To | Use |
//! |---|---|
//! | Turn `.pyasm` text into a `.pyc` | [`assemble`] |
//! | Turn a `.pyc` into text, a listing, JSON or a graph | [`disassemble`] |
//! | Find faults without running | [`verify`] |
//! | Compile Python 2.7 source | [`compiler::compile`] |
//! | Run with limits, in a sandbox | [`vm::Run`] |
//! | Read or build code objects | [`bytecode::Pyc`], [`bytecode::Builder`] |

mod arithmetic;
pub mod assembler;
pub mod ast;
pub mod bytecode;
#[doc(hidden)]
pub mod cli;
pub mod compiler;
pub mod debugger;
pub mod diagnostic;
pub mod disassembler;
pub mod limits;
mod literal;
pub mod toolchain;
pub mod vm;

pub use assembler::assemble;
pub use bytecode::verify;
pub use disassembler::disassemble;
