//! Every target in one libFuzzer binary, since an instrumented build takes minutes. `TARGET` names the one to run.
#![no_main]

#[path = "../fuzz_targets/mod.rs"]
mod targets;
#[path = "../fuzz_targets/machine/mod.rs"]
mod machine;
#[path = "../fuzz_targets/reverse.rs"]
mod reverse;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("TARGET").as_deref() {
    Ok("assembly") => targets::assembly,
    Ok("pyc") => targets::pyc,
    Ok("source") => targets::source,
    Ok("opcode_map") => targets::opcode_map,
    Ok("container") => reverse::container,
    Ok("analysis") => reverse::analysis,
    Ok("program") => machine::program,
    Ok("instructions") => machine::instructions,
    Ok("natives") => machine::natives,
    other => panic!("TARGET names no target: {other:?}"),
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
