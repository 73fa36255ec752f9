//! The debugger's first step back after a long run, which replays all of it.

use std::path::Path;

use pyasm::debugger::{Command, Console, Motion, Session};
use pyasm::limits::MAX_KEPT_STATES;
use pyasm::vm::{Run, Sandbox};

use crate::measure::{check, race, timed};
use crate::programs;
use crate::setting::stem;
use crate::table::{Table, Unit};

const STEPS: u64 = 1_000_000;
/// Going back this far leaves the kept states behind. It costs what one step does after a stop at a breakpoint.
const OVERSHOOT: u64 = MAX_KEPT_STATES as u64;

pub fn report() {
    let mut table = Table::new("Program", &[("Back to step 1,000,000", Unit::Time)]);
    for program in programs::all() {
        // A program that spends its time in builtins has ended by then.
        if after_many_steps(&program).state().ending.is_some() {
            continue;
        }
        let [back] = race([&|| {
            let mut session = after_many_steps(&program);
            let sample = timed(|| {
                session.perform(Command::Back(Motion::Step(OVERSHOOT)));
                Vec::new()
            });
            check(session.state().step == STEPS, || format!("{}: the replay ended early", stem(&program)));
            sample
        }]);
        table.row(stem(&program), &[back.seconds]);
    }
    table.end();
}

fn after_many_steps(program: &Path) -> Session {
    let mut run = Run::new(std::fs::read(program).unwrap());
    let console = Console::default();
    run.arguments = vec![program.into()];
    run.compiler = Some(pyasm::toolchain::COMPILER);
    let mut session = Session::new(run, Sandbox::new(console.streams()), console).unwrap();
    session.perform(Command::Forward(Motion::Step(STEPS + OVERSHOOT)));
    session
}
