//! Ten times the input should take about ten times the time and memory, or less where start-up weighs in.

use std::path::PathBuf;
use std::process::Command;

use crate::measure::{Sample, agrees, race, weighed};
use crate::setting::{Setting, fixture};
use crate::table::{Table, Unit};

/// What grows, the smaller count, and the source that adds one.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: [Shape; 5] = [
    ("instructions", 10_000, |_| "x = -x\n".into()),
    ("labels", 5_000, |_| "for y in (): pass\n".into()),
    ("constants", 10_000, |n| format!("x = {n}\n")),
    ("names", 10_000, |n| format!("name{n} = x\n")),
    ("functions", 2_000, |n| format!("def function{n}(a): return a + {n}\n")),
];

const FILES: usize = 200;

/// Each command with the extension of its input, in an order in which the input has been made.
const COMMANDS: [(&str, &str); 6] =
    [("compile", "py"), ("dis", "pyc"), ("asm", "pyasm"), ("hexdump", "pyc"), ("verify", "pyc"), ("run", "pyc")];

/// The functions of `fixtures/speed/growth.py`, each with its smaller size.
const WORKLOADS: [(&str, usize); 5] = [
    ("append_to_string", 300_000),
    ("pop_from_front", 10_000),
    ("churn_dict", 100_000),
    ("print_big_integer", 20_000),
    ("collect_beside_live_heap", 50_000),
];

const COLUMNS: [(&str, Unit); 3] = [("Larger input", Unit::Time), ("Time", Unit::Ratio), ("Memory", Unit::Ratio)];

pub fn report(setting: &Setting) {
    commands(setting);
    workloads(setting);
}

fn commands(setting: &Setting) {
    let mut table = Table::new("Ten times the", &COLUMNS);
    for (shape, count, line) in SHAPES {
        let sources = [count, 10 * count].map(|count| {
            let lines: String = (0..count).map(line).collect();
            setting.write(&format!("growth/{shape}{count}.py"), &format!("x = 0\n{lines}"))
        });
        for (command, extension) in COMMANDS {
            let inputs = sources.clone().map(|source| source.with_extension(extension));
            let commands = inputs.map(|input| job(setting, command, input.with_extension("pyasm"), input));
            table.row(&format!("{shape}: `{command}`"), &figures(&both(&commands)));
        }
    }
    let folders = [FILES, 10 * FILES].map(|count| modules(setting, count));
    for (command, _) in COMMANDS.into_iter().filter(|(command, _)| *command != "hexdump") {
        let input = |folder: &PathBuf| if command == "run" { folder.join("main.pyc") } else { folder.clone() };
        let commands = folders.each_ref().map(|folder| job(setting, command, folder.clone(), input(folder)));
        table.row(&format!("files: `{command}`"), &figures(&both(&commands)));
    }
    table.end();
}

/// `dis` writes to `text`, where `asm` then finds it.
fn job(setting: &Setting, subcommand: &str, text: PathBuf, input: PathBuf) -> Command {
    let mut command = setting.pyasm(subcommand);
    command.arg(input);
    if subcommand == "dis" {
        command.arg("-o").arg(text);
    }
    command
}

/// A folder of so many modules, and a `main.py` that imports them all.
fn modules(setting: &Setting, count: usize) -> PathBuf {
    let folder = format!("growth/files{count}");
    for n in 0..count {
        setting.write(&format!("{folder}/module{n}.py"), &format!("def function(a): return a + {n}\n"));
    }
    setting.write(&format!("{folder}/main.py"), &(0..count).map(|n| format!("import module{n}\n")).collect::<String>());
    setting.scratch(&folder)
}

fn workloads(setting: &Setting) {
    let columns = [&COLUMNS[..], &[("CPython's time", Unit::Ratio), ("Speed to CPython's", Unit::Ratio)]].concat();
    let mut table = Table::new("Ten times the work", &columns);
    for (name, size) in WORKLOADS {
        let measure = |interpreter: &dyn Fn() -> Command| {
            both(&[size, 10 * size].map(|size| {
                let mut command = interpreter();
                command.arg(fixture("speed/growth.py")).args([name, &size.to_string()]);
                command
            }))
        };
        let ours = measure(&|| setting.pyasm("run"));
        let cpython = measure(&|| setting.cpython.command());
        if agrees(name, &ours[1], &cpython[1]) {
            let peer = [figures(&cpython)[1], cpython[1].seconds / ours[1].seconds];
            table.row(name, &[&figures(&ours)[..], &peer].concat());
        }
    }
    table.end();
}

fn both([small, large]: &[Command; 2]) -> [Sample; 2] {
    race([&|| weighed(small), &|| weighed(large)])
}

fn figures([small, large]: &[Sample; 2]) -> [f64; 3] {
    [large.seconds, large.seconds / small.seconds, large.megabytes / small.megabytes]
}
