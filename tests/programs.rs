//! Runs every program in `fixtures`, and compares it with what `tests/oracle/record.py` recorded
//! from CPython: from source and from bytecode, on each CPU, and traced.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};
use pyasm::bytecode::{Op, Opcodes, Version};

const MODES: [(&str, &[&str]); 5] = [
    ("default", &[]),
    ("plain", &["--no-cache"]),
    ("cached", &["--no-jit"]),
    ("native_at_once", &["--jit-after", "0"]),
    ("native_soon", &["--jit-after", "5"]),
];
const LIMIT_STATUS: i32 = 3;
const DIFFERENCES_SHOWN: usize = 20;

fn main() {
    let mut trials = vec![Trial::test("every_opcode_is_executed", every_opcode_is_executed)];
    for folder in ["language", "modules", "examples", "bench"] {
        for program in programs_in(folder) {
            for (mode, options) in MODES {
                let name = format!("{folder}/{}::{mode}", file_name(&program));
                // An unoptimised build needs many minutes for all of these; `--include-ignored` runs them.
                let is_slow = folder == "bench" && !name.ends_with(".pyc::default");
                // Source and bytecode come to the same instructions.
                if !matches!(mode, "default" | "plain")
                    && file_name(&program).ends_with(".py")
                    && program.with_extension("pyc").exists()
                {
                    continue;
                }
                let program = program.clone();
                trials.push(Trial::test(name, move || matches_recording(&program, options)).with_ignored_flag(is_slow));
            }
            if folder != "bench" && file_name(&program).ends_with(".py") {
                let name = format!("{folder}/{}::traced", file_name(&program));
                trials.push(Trial::test(name, move || trace_changes_nothing(&program)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).expect("fixtures have plain names")
}

/// Files whose names start with an underscore are imported by the programs.
fn programs_in(folder: &str) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(fixtures().join(folder)).expect("the folder exists");
    entries
        .map(|entry| entry.expect("the folder can be read").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "py" || extension == "pyc"))
        .filter(|path| !file_name(path).starts_with('_'))
        .collect()
}

fn command(program: &Path, options: &[&str]) -> Result<Command, Failed> {
    let typed = File::open(program.with_extension("in"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
    command
        .args(["run", "--timeout", "600", "--allow-read", ".", "--allow-env"])
        .args(options)
        .arg(file_name(program))
        .current_dir(program.parent().ok_or("a program is in a folder")?)
        .stdin(typed.map_or_else(|_| Stdio::null(), Stdio::from));
    Ok(command)
}

/// A few programs take millions of steps, so those are traced only in part.
fn trace_changes_nothing(program: &Path) -> Result<(), Failed> {
    let output = command(program, &["--trace", "--fuel", "200000"])?.stderr(Stdio::null()).output()?;
    let recorded = fs::read(program.with_extension("out"))?;
    if output.status.code() == Some(LIMIT_STATUS) && recorded.starts_with(&output.stdout) {
        return Ok(());
    }
    let report = differences(&recorded, &output.stdout);
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

fn matches_recording(program: &Path, options: &[&str]) -> Result<(), Failed> {
    let output = command(program, options)?.output()?;
    let status = output.status.code().map_or_else(|| output.status.to_string(), |code| code.to_string());
    let ending = [output.stderr, format!("exit status {status}\n").into_bytes()].concat();
    let recorded_ending = fs::read(program.with_extension("err")).unwrap_or_else(|_| b"exit status 0\n".into());
    let report = differences(&recorded_ending, &ending)
        + &differences(&fs::read(program.with_extension("out"))?, &output.stdout);
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

/// The first lines that differ, or nothing if the texts are equal.
fn differences(expected: &[u8], actual: &[u8]) -> String {
    let [expected, actual] = [expected, actual].map(|text| text.split(|&byte| byte == b'\n').collect::<Vec<_>>());
    let show =
        |line: Option<&&[u8]>| line.map_or("(no line)".into(), |line| String::from_utf8_lossy(line).into_owned());
    (0..actual.len())
        .map(|index| (index + 1, expected.get(index), actual.get(index)))
        .chain([(actual.len() + 1, expected.get(actual.len()), None)])
        .filter(|(_, wanted, got)| wanted != got)
        .take(DIFFERENCES_SHOWN)
        .map(|(number, wanted, got)| format!("line {number}\n  CPython: {}\n  pyasm:   {}\n", show(wanted), show(got)))
        .collect()
}

fn every_opcode_is_executed() -> Result<(), Failed> {
    let trace = command(&fixtures().join("language/opcodes.pyc"), &["--trace=json"])?.output()?.stderr;
    // A prefix has no line of its own, and shows as the first byte of the instruction that it extends.
    let trace = String::from_utf8(trace)?.replace(r#""bytes":"91 "#, r#""EXTENDED_ARG""#);
    // To execute STOP_CODE is a fault, like any byte that is no instruction.
    let ops = Opcodes::of(Version::V2_7).iter().map(|(_, op)| op).filter(|&op| op != Op::StopCode);
    let missed: Vec<_> = ops.map(Op::name).filter(|name| !trace.contains(&format!("\"{name}\""))).collect();
    if missed.is_empty() { Ok(()) } else { Err(format!("never executed: {}", missed.join(", ")).into()) }
}
