//! Says whether the cached CPU's handlers may call one another.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(chained_handlers)");
    // Elsewhere no such call becomes a jump, so each handler returns to a loop instead.
    let is_optimized = env::var("OPT_LEVEL").is_ok_and(|level| level != "0");
    if is_optimized && env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| !family.contains("wasm")) {
        println!("cargo::rustc-cfg=chained_handlers");
    }
}
