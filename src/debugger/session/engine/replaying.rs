//! No run is kept waiting. For each message, one is replayed up to the present step while the caller waits.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::Engine;
use crate::session::driver::{Link, Message, Order, Report, drive};
use crate::session::recording::Recording;
use vm::Run;

pub struct Replaying {
    run: Run,
    recording: Arc<Recording>,
    link: Arc<Link>,
    /// The most steps that one order goes on by, since nobody can pause it. Further on it may go as far as it has come,
    /// so that all the replays of a long run take only twice its time.
    stride: u64,
    /// Where the last run stood when it was left.
    step: u64,
    /// The next run's first order, and what it is told once it is there.
    order: Order,
    message: Option<Message>,
}

impl Replaying {
    pub fn new(run: Run, recording: Arc<Recording>, stride: u64) -> Self {
        Self { run, recording, link: Link::new(false).0, stride, step: 0, order: Order::default(), message: None }
    }
}

impl Engine for Replaying {
    fn restart(&mut self, order: Order) {
        self.order = order;
        self.message = None;
    }

    fn send(&mut self, message: Message) {
        self.order = Order { last_step: self.step, ..Order::default() };
        self.message = Some(message);
    }

    fn resume(&mut self) {}

    fn pause(&mut self) {}

    fn wait(&mut self, _: Duration) -> Option<Report> {
        let (link, reports) = Link::new(false);
        let (sender, messages) = channel();
        let stride_end = self.step.saturating_add(self.stride.max(self.step));
        let mut is_capped = false;
        if let Some(mut message) = self.message.clone() {
            if let Message::Run(order) = &mut message {
                is_capped = order.last_step > stride_end;
                order.last_step = order.last_step.min(stride_end);
            }
            _ = sender.send(message);
        }
        // With no sender left, the run ends where it would wait.
        drop(sender);
        drive(self.run.clone(), self.recording.clone(), link.clone(), self.order.clone(), messages);
        self.link = link;
        // The first report on a message is of the return to the present step, unless the replay failed before it.
        let mut report = reports.try_iter().take(1 + usize::from(self.message.is_some())).last()?;
        if let Report::Arrived(arrival) = &mut report {
            let last = arrival.states.last()?;
            self.step = last.step;
            arrival.is_early = is_capped && last.step == stride_end && last.ending.is_none() && arrival.hit.is_none();
        }
        Some(report)
    }

    fn link(&self) -> &Link {
        &self.link
    }
}
