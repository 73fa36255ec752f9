//! A panic in a run reaches the caller, whichever CPU is running.
//!
//! The standard harness cannot run this: it ends by replacing the panic hook, which an abandoned run never leaves.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use libtest_mimic::{Arguments, Failed, Trial};
use pyasm::bytecode::{Pyc, Version};
use pyasm::vm::host::{Answer, Host, Request};
use pyasm::vm::{Ending, Run, Sandbox, Streams, abandon_runs_that_panic};

const PROGRAM: &str = "import thread, time
def look(): return [time.clock() for turn in range(3)]
def look_from_a_thread():
    thread.start_new_thread(look, ())
    while True: pass
";

/// Panics when it is asked for the processor's time.
struct BrokenClock(Sandbox);

impl Host for BrokenClock {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        assert!(!matches!(request, Request::ProcessorTime), "the clock is broken");
        self.0.answer(request)
    }
}

fn host() -> BrokenClock {
    let nowhere = Arc::new(Mutex::new(io::sink()));
    BrokenClock(Sandbox::new(Streams::new(io::empty(), nowhere.clone(), nowhere)))
}

/// All of it runs as machine code, in a build that has that.
fn run(ending: &str) -> Run {
    let code = pyasm::compiler::compile(format!("{PROGRAM}{ending}").as_bytes(), &Default::default()).unwrap().code;
    let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes().unwrap());
    if let Some(jit) = &mut run.jit {
        jit.after = Some(0);
    }
    run
}

fn message_of<T>(work: impl FnOnce() -> T) -> String {
    let panic = panic::catch_unwind(AssertUnwindSafe(work)).err().expect("it panics");
    *panic.downcast().unwrap()
}

fn main() {
    abandon_runs_that_panic();
    let trial = Trial::test("a_panic_reaches_the_caller", a_panic_reaches_the_caller);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit();
}

fn a_panic_reaches_the_caller() -> Result<(), Failed> {
    for ending in ["look()", "look_from_a_thread()"] {
        assert_eq!(message_of(|| run(ending).execute(host())), "the clock is broken");
    }
    let mut program = run("").load(host()).unwrap();
    assert_eq!(message_of(|| program.call("look", &[])), "the clock is broken");
    assert_eq!(run("raise SystemExit(7)").execute(host()).unwrap(), Ending::Exited(7));
    Ok(())
}
