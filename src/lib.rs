//! An assembler, disassembler, compiler and virtual machine for classic Python bytecode.

pub mod limits;
