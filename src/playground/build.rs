//! A WebAssembly module cannot switch to a larger stack, so it is linked with one that suits the VM.

/// A little more than a run counts on: see `ADDRESS_SPACE` in `program.rs`.
const STACK_SIZE: usize = 65 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_SIZE}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
