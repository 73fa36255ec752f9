//! Tests of the tutorial, the course and its exercises.
#![cfg(all(unix, feature = "cli", feature = "vm"))]

mod exercises;
mod pages;
#[allow(dead_code, reason = "the tests of the tools use the rest")]
#[path = "../tools/support.rs"]
mod support;
