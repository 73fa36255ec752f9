//! Timing jobs against each other, and checking what they print.

use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A race goes on for more rounds until it has lasted this long.
const RACE_TIME: Duration = Duration::from_millis(600);

static FAILED: AtomicBool = AtomicBool::new(false);

/// What one run of a job took and gave.
#[derive(Default)]
pub struct Sample {
    pub seconds: f64,
    /// Peak resident memory, where it was measured.
    pub megabytes: f64,
    pub output: Vec<u8>,
}

/// Runs the jobs in turn, so that a slow spell of the machine hits them alike, and keeps the best round of each.
pub fn race<const N: usize>(jobs: [&dyn Fn() -> Sample; N]) -> [Sample; N] {
    race_at_least(1, jobs)
}

pub fn race_at_least<const N: usize>(least_rounds: usize, jobs: [&dyn Fn() -> Sample; N]) -> [Sample; N] {
    let start = Instant::now();
    let mut best = jobs.map(|job| job());
    let mut rounds = 1;
    while rounds < least_rounds || start.elapsed() < RACE_TIME {
        rounds += 1;
        for (best, job) in best.iter_mut().zip(jobs) {
            best.seconds = best.seconds.min(job().seconds);
        }
    }
    best
}

/// Times work in this process.
pub fn timed(work: impl FnOnce() -> Vec<u8>) -> Sample {
    let start = Instant::now();
    let output = work();
    Sample { seconds: start.elapsed().as_secs_f64(), output, ..Sample::default() }
}

/// Times a whole process.
pub fn process(command: &mut Command) -> Sample {
    timed(|| {
        let ended = finish(command);
        check(ended.status.success(), || format!("{command:?}: {}", ended.status));
        ended.stdout
    })
}

/// Like [`process`], with the peak memory. A direct child's peak would start from that of this process.
pub fn weighed(command: &Command) -> Sample {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut wrapped = Command::new("time");
    wrapped.args(["--quiet", "--format=%M", "--output"]).arg(report.path());
    wrapped.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => wrapped.env(name, value),
            None => wrapped.env_remove(name),
        };
    }
    let sample = process(&mut wrapped);
    let kilobytes: f64 = std::fs::read_to_string(report.path()).unwrap().trim().parse().unwrap();
    Sample { megabytes: kilobytes / 1024.0, ..sample }
}

/// Runs a step that nothing can be measured without, and gives its output.
pub fn prepare(command: &mut Command) -> String {
    let ended = finish(command);
    assert!(ended.status.success(), "{command:?}: {}", ended.status);
    String::from_utf8_lossy(&ended.stdout).trim_end().to_owned()
}

fn finish(command: &mut Command) -> Output {
    command.stderr(Stdio::inherit()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"))
}

/// Whether we printed what the peer did. A wrong answer gets no figure.
pub fn agrees(job: &str, ours: &Sample, peer: &Sample) -> bool {
    check(ours.output == peer.output, || format!("{job}: the outputs differ"))
}

/// Reports a failure and goes on, so that the other figures are still taken.
pub fn check(holds: bool, failure: impl FnOnce() -> String) -> bool {
    if !holds {
        eprintln!("error: {}", failure());
        FAILED.store(true, Ordering::Relaxed);
    }
    holds
}

pub fn has_failed() -> bool {
    FAILED.load(Ordering::Relaxed)
}
