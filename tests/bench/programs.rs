//! Whole programs on the three interpreters.

use std::path::PathBuf;
use std::process::Command;

use crate::measure::{agrees, race, weighed};
use crate::setting::{Setting, files, fixture, stem};
use crate::table::{Table, Unit};

/// The benchmark programs, as CPython compiled them.
pub fn all() -> Vec<PathBuf> {
    files(&fixture("bench"), "pyc")
}

pub fn report(setting: &Setting, scale: u32) {
    compare("Program", &all(), |program| {
        let mut commands = [setting.pyasm("run"), setting.cpython.command(), setting.pypy.command()];
        // PyPy has bytecode of its own.
        for (command, extension) in commands.iter_mut().zip(["pyc", "pyc", "py"]) {
            command.arg(program.with_extension(extension)).arg(scale.to_string());
        }
        commands
    });
}

/// Prints a table of programs, given the commands that run one on pyasm, CPython and PyPy.
pub fn compare(subject: &str, programs: &[PathBuf], commands: impl Fn(&PathBuf) -> [Command; 3]) {
    let columns = [
        ("pyasm", Unit::Time),
        ("CPython", Unit::Time),
        ("Speed to CPython's", Unit::Ratio),
        ("PyPy's to CPython's", Unit::Ratio),
        ("Speed to PyPy's", Unit::Ratio),
        ("Peak memory", Unit::Megabytes),
        ("Memory to CPython's", Unit::Ratio),
    ];
    let mut table = Table::new(subject, &columns);
    for program in programs {
        let [ours, cpython, pypy] = commands(program);
        let [ours, cpython, pypy] = race([&|| weighed(&ours), &|| weighed(&cpython), &|| weighed(&pypy)]);
        if agrees(stem(program), &ours, &cpython) {
            let (time, memory) = (ours.seconds, ours.megabytes);
            let speeds = [cpython.seconds / time, cpython.seconds / pypy.seconds, pypy.seconds / time];
            let figures = [&[time, cpython.seconds][..], &speeds, &[memory, memory / cpython.megabytes]];
            table.row(stem(program), &figures.concat());
        }
    }
    table.end_with_means();
}
