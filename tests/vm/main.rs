//! Tests of the VM as a user runs it.

mod calls;
mod containers;
mod debugger;
mod dumping;
mod endings;
mod files;
mod hostile;
mod imports;
mod limits;
mod micro_ops;
mod properties;
mod replay;
mod sandbox;
mod script;
#[path = "../tools/seeded.rs"]
mod seeded;
mod signals;
mod stubs;
#[allow(dead_code, reason = "the tests of the tools use the rest")]
#[path = "../tools/support.rs"]
mod support;
#[path = "../fuzz_targets/machine/mod.rs"]
mod targets;
mod terminal;
mod trees;
mod windows;
