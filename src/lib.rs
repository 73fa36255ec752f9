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

pub mod allocator;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod limits;
#[cfg(feature = "toolchain")]
pub mod micro_ops;
#[cfg(feature = "toolchain")]
pub mod toolchain;
#[cfg(feature = "vm")]
#[path = "run.rs"]
pub mod vm;

pub use assembler::{self, assemble};
pub use bytecode::{self, diagnostic, verify};
#[cfg(feature = "vm")]
pub use debugger;
pub use disassembler::{self, disassemble};
pub use semantics::ast;
pub use {analysis, archive, compiler, decompiler};
