//! Times pyasm beside CPython 2.7 and PyPy, and prints the figures as Markdown.
//!
//! `cargo bench` prints every section but those at scale 10, and `cargo bench -- SECTION...` the ones named. The variable
//! `PYASM` may name another binary to time. Peak memory comes from GNU `time`.

mod builtins;
mod growth;
mod interface;
mod libraries;
mod limits;
mod measure;
mod programs;
mod setting;
mod start;
mod stepping;
mod table;
mod tools;

use std::process::ExitCode;

use setting::Setting;

type Section = (&'static str, fn(&Setting));

const USUAL: &[Section] = &[
    ("programs", |setting| programs::report(setting, 1)),
    ("libraries", |setting| libraries::report(setting, 1)),
    ("start", start::report),
    ("tools", tools::report),
    ("growth", growth::report),
    ("interface", interface::report),
    ("limits", limits::report),
    ("stepping", |_| stepping::report()),
    ("builtins", builtins::report),
];

const ON_REQUEST: &[Section] = &[
    ("programs-10", |setting| programs::report(setting, 10)),
    ("libraries-10", |setting| libraries::report(setting, 10)),
];

fn main() -> ExitCode {
    // Cargo passes this flag to a benchmark, and leaves it out under `cargo test --all-targets`.
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--bench");
    if flags.is_empty() {
        return ExitCode::SUCCESS;
    }
    let all = || USUAL.iter().chain(ON_REQUEST);
    let named = names.iter().map(|name| all().find(|section| section.0 == name).copied());
    let Some(named) = named.collect::<Option<Vec<_>>>() else {
        eprintln!("the sections are: {}", all().map(|section| section.0).collect::<Vec<_>>().join(", "));
        return ExitCode::from(2);
    };
    let setting = Setting::new();
    for (name, report) in if named.is_empty() { USUAL } else { &named } {
        println!("## {name}\n");
        report(&setting);
    }
    if measure::has_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
