//! What it costs to run under limits that are never reached.

use crate::measure::{agrees, process, race};
use crate::programs;
use crate::setting::{Setting, stem};
use crate::table::{Table, Unit};

const LIMITS: [&str; 4] = ["--fuel", "1000000000000", "--max-memory", "1G"];

pub fn report(setting: &Setting) {
    let columns = [("Defaults", Unit::Time), ("`--fuel`, `--max-memory`", Unit::Time), ("Cost", Unit::Ratio)];
    let mut table = Table::new("Program", &columns);
    for program in programs::all() {
        let run = |options: &[&str]| process(setting.pyasm("run").args(options).arg(&program));
        let [free, limited] = race([&|| run(&[]), &|| run(&LIMITS)]);
        if agrees(stem(&program), &limited, &free) {
            table.row(stem(&program), &[free.seconds, limited.seconds, limited.seconds / free.seconds]);
        }
    }
    table.end_with_means();
}
