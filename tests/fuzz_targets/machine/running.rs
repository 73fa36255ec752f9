//! Runs a program under small limits, in a world that is the same every time.

use std::io::{Cursor, Read};
use std::sync::mpsc::{self, Sender};

use pyasm::vm::host::{Answer, Fault, Host, Reply, Request};
use pyasm::vm::{Ending, Limits, Run};

const LIMITS: Limits = Limits { fuel: Some(60_000), timeout: None, memory: 8 << 20 };

#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Plain,
    Cached,
    Native { after: u32 },
}

/// A host with the standard streams and nothing else.
struct Console {
    input: Cursor<Vec<u8>>,
    output: Sender<Vec<u8>>,
}

impl Host for Console {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        match request {
            Request::Read(0, len) => {
                let mut bytes = Vec::new();
                self.input.by_ref().take(len as u64).read_to_end(&mut bytes)?;
                Ok(Reply::Bytes(bytes))
            }
            Request::Write(1 | 2, bytes) => {
                self.output.send(bytes.to_vec()).unwrap();
                Ok(Reply::Number(bytes.len() as i64))
            }
            _ => Err(Fault::ReadRefused),
        }
    }
}

/// How the program ended and what it wrote, unless the file is none that the VM runs.
pub fn run(pyc: &[u8], input: &[u8], cpu: Cpu) -> Option<(Ending, String)> {
    if let Some(folder) = std::env::var_os("KEEP_PYC_IN") {
        std::fs::write(std::path::Path::new(&folder).join("program.pyc"), pyc).unwrap();
    }
    let mut run = Run::new(pyc.to_vec());
    (run.limits, run.step_mode, run.is_replayable, run.unbuffered) = (LIMITS, matches!(cpu, Cpu::Plain), true, true);
    match (cpu, &mut run.jit) {
        (Cpu::Native { after }, Some(jit)) => jit.after = Some(after),
        (_, jit) => *jit = None,
    }
    run.compiler = Some(pyasm::toolchain::COMPILER);
    let (output, written) = mpsc::channel();
    let ending = run.execute(Console { input: Cursor::new(input.to_vec()), output }).ok()?;
    let text: String = written.try_iter().flatten().map(char::from).collect();
    Some((ending, text))
}

pub fn compare_modes(pyc: &[u8], input: &[u8]) {
    // The CPUs pay for fuel at different moments, so a limit may end them at different places.
    let ended = |cpu| run(pyc, input, cpu).filter(|(ending, _)| matches!(ending, Ending::Exited(_)));
    let plain = ended(Cpu::Plain);
    for cpu in [Cpu::Cached, Cpu::Native { after: 0 }, Cpu::Native { after: 2 }] {
        let (Some(plain), Some(other)) = (&plain, ended(cpu)) else { continue };
        let difference = plain.1.lines().zip(other.1.lines()).find(|(left, right)| left != right);
        assert_eq!(difference, None, "the plain CPU is on the left, {cpu:?} on the right");
        assert_eq!(*plain, other);
    }
}
