//! Every target in one libFuzzer binary, since an instrumented build takes minutes. `TARGET` names the one to run, and
//! `SEEDS` a folder to fill with its first inputs.
#![no_main]

#[cfg(feature = "machine")]
#[path = "../fuzz_targets/machine/mod.rs"]
mod machine;
#[path = "../reverse/obfuscator.rs"]
mod obfuscator;
#[path = "../fuzz_targets/reverse.rs"]
mod reverse;
mod seeds;
#[path = "../fuzz_targets/mod.rs"]
mod tools;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    check: fn(&[u8]),
    seeds: fn() -> Vec<Vec<u8>>,
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match env::var("TARGET").as_deref() {
    Ok("assembly") => Target { check: tools::assembly, seeds: seeds::texts },
    Ok("pyc") => Target { check: tools::pyc, seeds: seeds::modules },
    Ok("source") => Target { check: tools::source, seeds: seeds::sources },
    Ok("decompiler") => Target { check: tools::decompiler, seeds: seeds::sources_and_their_modules },
    Ok("opcode_map") => Target { check: tools::opcode_map, seeds: seeds::opcode_maps },
    Ok("container") => Target { check: reverse::container, seeds: seeds::containers },
    Ok("analysis") => Target { check: reverse::analysis, seeds: seeds::modules },
    #[cfg(feature = "machine")]
    Ok("program") => Target { check: machine::program, seeds: seeds::programs },
    #[cfg(feature = "machine")]
    Ok("instructions") => Target { check: machine::instructions, seeds: Vec::new },
    #[cfg(feature = "machine")]
    Ok("natives") => Target { check: machine::natives, seeds: Vec::new },
    other => panic!("TARGET names no target of this build: {other:?}"),
});

fn write_seeds() {
    let Some(folder) = env::var_os("SEEDS") else { return };
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.check)(input));
