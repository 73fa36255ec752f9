//! All that could differ between two runs of one program: the host's answers, and when the collector ran.
//!
//! Each run of a session takes these from the recording for as long as it lasts, and then adds to it.

use std::hash::BuildHasher;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::Console;
use super::driver::{Link, Report};
use crate::limits::MAX_RECORDING_SIZE;
use crate::lock;
use vm::host::{Answer, Host, Reply, Request};
use vm::inspect::uncounted;

/// How often a program that waits for input looks whether there is some.
const INPUT_POLL: Duration = Duration::from_millis(10);

pub struct Recording {
    pub console: Console,
    /// Why it has had to end a run.
    pub failure: OnceLock<&'static str>,
    journal: Mutex<Journal>,
    /// How many chances to run the collector has had so far, and which of them it took.
    chances: AtomicU64,
    collections: Mutex<Vec<u64>>,
}

struct Journal {
    host: Box<dyn Host>,
    entries: Vec<Entry>,
    size: usize,
}

struct Entry {
    /// The kind of the request.
    kind: u64,
    answer: Answer,
    console_length: usize,
}

impl Recording {
    pub fn new(host: Box<dyn Host>, console: Console) -> Self {
        let journal = Mutex::new(Journal { host, entries: Vec::new(), size: 0 });
        Self { console, failure: OnceLock::new(), journal, chances: AtomicU64::new(0), collections: Mutex::default() }
    }
}

/// The host of one run.
pub struct Player {
    recording: Arc<Recording>,
    link: Arc<Link>,
    position: usize,
}

impl Player {
    pub fn new(recording: Arc<Recording>, link: Arc<Link>) -> Self {
        Self { recording, link, position: 0 }
    }

    fn give_up(&self, reason: &'static str) -> Option<Answer> {
        self.recording.failure.get_or_init(|| reason);
        self.link.cancelled.store(true, Relaxed);
        Some(disconnected())
    }

    /// `None` if the user has to type something first.
    fn attempt(&self, request: Request<'_>) -> Option<Answer> {
        let console = &self.recording.console;
        let mut journal = lock(&self.recording.journal);
        // A run that was left behind closes its files as it ends, and they are still in use.
        if self.link.cancelled.load(Relaxed) {
            return Some(disconnected());
        }
        let kind = kind_of(request);
        if self.position == journal.entries.len() {
            if journal.size + console.length() > MAX_RECORDING_SIZE {
                return self.give_up("the recording of its input and output is full");
            }
            let entry = uncounted(|| {
                let answer = journal.host.answer(request);
                (!console.take_awaited()).then(|| Entry { kind, answer, console_length: console.length() })
            })?;
            journal.size += size_of_answer(&entry.answer);
            uncounted(|| journal.entries.push(entry));
        }
        let entry = &journal.entries[self.position];
        if entry.kind != kind {
            return self.give_up("the replay took another course than the recorded run");
        }
        self.link.console_length.store(entry.console_length, Relaxed);
        Some(entry.answer.clone())
    }
}

fn disconnected() -> Answer {
    Err(io::Error::from(io::ErrorKind::Other).into())
}

/// A number by which a replay can tell that it asks for something else than the recorded run did.
pub fn kind_of(request: Request<'_>) -> u64 {
    foldhash::fast::FixedState::default().hash_one(std::mem::discriminant(&request))
}

/// The bytes that it takes to record an answer.
pub fn size_of_answer(answer: &Answer) -> usize {
    let content = match answer {
        Ok(Reply::Bytes(bytes)) => bytes.capacity(),
        Ok(Reply::Names(names)) => names.iter().map(|name| size_of_val(name) + name.len()).sum(),
        Ok(Reply::Status(status)) => size_of_val(&**status),
        _ => 0,
    };
    size_of::<Entry>() + content
}

impl Host for Player {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        if matches!(request, Request::IsTerminal(1 | 2)) {
            return Ok(Reply::Number(1));
        }
        let mut has_asked = false;
        loop {
            if let Some(answer) = self.attempt(request) {
                self.position += 1;
                return answer;
            }
            if !has_asked {
                has_asked = true;
                self.link.report(Report::WantsInput);
            }
            if self.link.can_wait {
                std::thread::sleep(INPUT_POLL);
            } else {
                self.link.cancelled.store(true, Relaxed);
            }
        }
    }

    /// Nothing in a replayable run depends on it, so it is not recorded.
    fn monotonic_time(&mut self) -> Duration {
        lock(&self.recording.journal).host.monotonic_time()
    }
}

/// When the collector runs in one run.
pub struct Collections {
    recording: Arc<Recording>,
    chance: u64,
    recorded_chances: u64,
    /// The last comes first.
    recorded: Vec<u64>,
}

impl Collections {
    pub fn new(recording: Arc<Recording>) -> Self {
        let recorded = lock(&recording.collections).iter().rev().copied().collect();
        Self { chance: 0, recorded_chances: recording.chances.load(Relaxed), recorded, recording }
    }

    pub fn decide(&mut self, is_due: bool) -> bool {
        self.chance += 1;
        if self.chance <= self.recorded_chances {
            return self.recorded.pop_if(|next| *next == self.chance).is_some();
        }
        self.recording.chances.store(self.chance, Relaxed);
        if is_due {
            lock(&self.recording.collections).push(self.chance);
        }
        is_due
    }
}
