//! A small benchmark for each builtin, method, kind of statement and native module, worst first.

use std::process::Command;

use crate::measure::{check, prepare};
use crate::setting::{Setting, files, fixture, stem};
use crate::table::{Table, Unit, geometric_mean};

/// Snippets at least so much faster than CPython's count only in their topic's mean.
const GOAL: f64 = 2.0;

/// A line from `fixtures/speed/time_snippets.py`.
struct Timing {
    seconds: f64,
    checksum: String,
    snippet: String,
}

pub fn report(setting: &Setting) {
    let mut topics = Table::new("Topic", &[("Mean speed to CPython's", Unit::Ratio), ("Worst", Unit::Ratio)]);
    let mut rows = Vec::new();
    for file in files(&fixture("speed/snippets"), "txt") {
        let mut ours = setting.pyasm("run");
        ours.arg("--path").arg(&setting.cpython.library).arg("--allow-read").arg(fixture("speed"));
        let [ours, cpython] = [ours, setting.cpython.command()].map(|mut command| {
            command.arg(fixture("speed/time_snippets.py")).arg(&file);
            timings(command)
        });
        let first = rows.len();
        for (ours, cpython) in ours.into_iter().zip(cpython) {
            if check(ours.checksum == cpython.checksum, || format!("`{}`: the results differ", ours.snippet)) {
                let name = format!("{}: `{}`", stem(&file), ours.snippet);
                rows.push((name, [ours.seconds, cpython.seconds, cpython.seconds / ours.seconds]));
            }
        }
        let speeds: Vec<_> = rows[first..].iter().map(|(_, [.., speed])| *speed).collect();
        topics.row(&format!("{} ({})", stem(&file), speeds.len()), &mean_and_worst(&speeds));
    }
    let speeds: Vec<_> = rows.iter().map(|(_, [.., speed])| *speed).collect();
    topics.row(&format!("**All {}**", speeds.len()), &mean_and_worst(&speeds));
    topics.end();

    let subject = format!("Those of {} snippets under {GOAL}x", rows.len());
    let mut table = Table::new(&subject, &[("pyasm", Unit::Time), ("CPython", Unit::Time), ("Speed", Unit::Ratio)]);
    rows.sort_by(|(_, [.., a]), (_, [.., b])| a.total_cmp(b));
    for (name, figures) in rows.iter().take_while(|(_, [.., speed])| *speed < GOAL) {
        table.row(name, figures);
    }
    table.end();
}

fn mean_and_worst(speeds: &[f64]) -> [f64; 2] {
    [geometric_mean(speeds.iter().copied()), speeds.iter().copied().fold(f64::INFINITY, f64::min)]
}

fn timings(mut command: Command) -> Vec<Timing> {
    let parse = |line: &str| {
        let [seconds, checksum, snippet] = *line.splitn(3, ' ').collect::<Vec<_>>() else {
            panic!("no timing: {line}")
        };
        Timing { seconds: seconds.parse().unwrap(), checksum: checksum.into(), snippet: snippet.into() }
    };
    prepare(&mut command).lines().map(parse).collect()
}
