//! An assembler and a sandboxed virtual machine for Python bytecode, and the tools around them.
//!
//! The assembler, the disassembler and the verifier take CPython 1.0 to 3.15 and PyPy. The VM and the decompiler take
//! 2.3 to 2.7.
//!
//! | To | Use |
//! |---|---|
//! | Turn `.pyasm` text into a `.pyc` | [`assemble`] |
//! | Turn a `.pyc` into text, a listing, JSON or a graph | [`disassemble`] |
//! | Find faults without running | [`verify`] |
//! | Compile Python 2.7 source | [`compiler::compile`] |
//! | Turn a `.pyc` into proved Python 2.7 source | [`decompiler::decompile`] |
//! | Run with limits, in a sandbox | [`vm::Run`] |
//! | Read or build code objects | [`bytecode::Pyc`], [`bytecode::Builder`] |
//! | Change instructions, and have jumps and tables follow | [`bytecode::edit::InstructionList`] |
//! | Remove obfuscation | [`analysis::clean::clean`] |
//! | Read or rewrite a zip file or a frozen program | [`archive::Archive`] |
//!
//! The tools need no Cargo feature. These are all on by default:
//!
//! | Feature | Adds |
//! |---|---|
//! | `vm` | The VM with its modules, the sandbox and the debugger's engine |
//! | `jit` | Machine code for hot loops and calls |
//! | `toolchain` | The compiler and the assembler as hooks for a VM; `vm` includes it |
//! | `cli` | The `pyasm` command and the debugger's screen |
//! | `allocator` | The global allocator of [`allocator`] |

pub mod allocator;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod limits;
#[cfg(feature = "toolchain")]
pub mod micro_ops;
#[doc(hidden)]
pub mod reference;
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
