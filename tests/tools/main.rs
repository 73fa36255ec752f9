//! Tests of the assembler, the disassembler, the compiler and the command line.

mod awkward;
mod cli;
mod compatibility;
mod compiler;
mod graph;
mod language;
mod limits;
mod mistakes;
mod obfuscated;
mod pasted;
mod properties;
mod reference;
mod seeded;
mod source_commands;
mod support;
#[path = "../fuzz_targets/mod.rs"]
mod targets;
mod versions;
mod views;
mod wordcode;
