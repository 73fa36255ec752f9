//! The host's answers are all that a run depends on.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use pyasm::bytecode::{Pyc, Version};
use pyasm::vm::host::{Answer, Host, Request};
use pyasm::vm::{Ending, Run, Sandbox, Streams};

struct Recorder(Sandbox, Sender<(String, Answer)>);

impl Host for Recorder {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        let answer = self.0.answer(request);
        self.1.send((format!("{request:?}"), answer.clone())).unwrap();
        answer
    }
}

struct Player(Receiver<(String, Answer)>);

impl Host for Player {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        let (recorded, answer) = self.0.try_recv().expect("no more is asked than before");
        assert_eq!(format!("{request:?}"), recorded);
        answer
    }
}

#[test]
fn a_replayed_run_puts_the_same_requests() {
    let source = b"import random, time; print raw_input(), time.time(), time.ctime(), time.clock(), random.random()";
    let code = pyasm::compiler::compile(source, &Default::default()).unwrap().code;
    let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes().unwrap());
    run.compiler = Some(pyasm::toolchain::COMPILER);

    let output = Arc::new(Mutex::new(Vec::new()));
    let (sender, receiver) = channel();
    let sandbox = Sandbox::new(Streams::new(&b"typed\n"[..], output.clone(), output.clone()));
    assert_eq!(run.clone().execute(Recorder(sandbox, sender)).unwrap(), Ending::Exited(0));
    assert!(output.lock().unwrap().starts_with(b"typed "));
    assert_eq!(run.execute(Player(receiver)).unwrap(), Ending::Exited(0));
}
