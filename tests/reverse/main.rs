//! Containers, safe outputs, and the commands for reverse engineers.

mod clean;
mod compare;
mod containers;
#[cfg(all(unix, feature = "vm"))]
mod guide;
mod obfuscator;
#[cfg(unix)]
mod outputs;
mod search;
#[path = "../tools/seeded.rs"]
mod seeded;
#[allow(dead_code)]
#[path = "../tools/support.rs"]
mod support;
#[path = "../fuzz_targets/reverse.rs"]
mod targets;

use support::Scratch;

/// A scratch folder with files of `fixtures/containers`.
fn with_containers(names: &[&str]) -> Scratch {
    let files: Vec<Vec<u8>> = names.iter().map(|name| seeded::sample(&format!("fixtures/containers/{name}"))).collect();
    Scratch::with(&names.iter().copied().zip(files.iter().map(Vec::as_slice)).collect::<Vec<_>>())
}

/// The `.pyc` file that Python 2.7 makes of a source.
fn compiled(source: &str) -> Vec<u8> {
    let code = pyasm::compiler::compile(source.as_bytes(), &Default::default()).expect("the source is sound").code;
    pyasm::bytecode::Pyc::new(code, pyasm::bytecode::Version::V2_7).to_bytes().unwrap()
}

/// One program as each interpreter from 3.6 on compiled it.
fn wordcode_samples() -> impl Iterator<Item = Vec<u8>> {
    (6..=15).map(|minor| seeded::sample(&format!("fixtures/versions/cpython3{minor}.pyc")))
}
