//! The run has a thread of its own, on which it waits between orders.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::Engine;
use crate::session::driver::{Link, Message, Order, Report, drive};
use crate::session::recording::Recording;
use vm::Run;

/// How long a pause waits for the instruction in progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Threaded {
    run: Run,
    recording: Arc<Recording>,
    link: Arc<Link>,
    reports: Receiver<Report>,
    messages: Sender<Message>,
    /// How long an order may take.
    timeout: Option<Duration>,
    pause_at: Option<Instant>,
}

impl Threaded {
    pub fn new(run: Run, recording: Arc<Recording>, timeout: Option<Duration>) -> Self {
        let (link, reports) = Link::new(true);
        Self { run, recording, link, reports, messages: channel().0, timeout, pause_at: None }
    }
}

impl Engine for Threaded {
    /// A replay repeats what has been done within the timeout once, so that does not apply.
    fn restart(&mut self, order: Order) {
        self.link.cancelled.store(true, Relaxed);
        let (sender, messages) = channel();
        (self.link, self.reports) = Link::new(true);
        self.messages = sender;
        self.pause_at = None;
        let run = self.run.clone();
        let recording = self.recording.clone();
        let link = self.link.clone();
        if let Err(error) = std::thread::Builder::new().spawn(move || drive(run, recording, link, order, messages)) {
            self.link.report(Report::Failed(error.into()));
        }
    }

    fn send(&mut self, message: Message) {
        self.link.should_pause.store(false, Relaxed);
        // The session sends nothing to a run that has ended.
        _ = self.messages.send(message);
        self.resume();
    }

    fn resume(&mut self) {
        self.pause_at = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    }

    fn pause(&mut self) {
        let now = Instant::now();
        self.pause_at = Some(self.pause_at.map_or(now, |earlier| earlier.min(now)));
    }

    fn wait(&mut self, time: Duration) -> Option<Report> {
        let overdue = self.pause_at.and_then(|moment| Instant::now().checked_duration_since(moment));
        if overdue.is_some() {
            self.link.should_pause.store(true, Relaxed);
        }
        match self.reports.recv_timeout(time) {
            Ok(report) => Some(report),
            Err(_) if overdue.is_some_and(|overdue| overdue > PATIENCE) => Some(Report::Stuck),
            Err(_) => None,
        }
    }

    fn link(&self) -> &Link {
        &self.link
    }
}

impl Drop for Threaded {
    fn drop(&mut self) {
        self.link.cancelled.store(true, Relaxed);
    }
}
