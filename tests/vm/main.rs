//! Tests of the VM as a user runs it.

mod debugger;
mod endings;
mod hostile;
mod imports;
mod limits;
mod replay;
mod sandbox;
mod script;
#[allow(dead_code, reason = "the tests of the tools use the rest")]
#[path = "../tools/support.rs"]
mod support;
mod trees;
