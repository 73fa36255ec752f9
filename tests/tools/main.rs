//! Tests of the assembler, the disassembler, the compiler and the command line.

mod compiler;
mod source_commands;
