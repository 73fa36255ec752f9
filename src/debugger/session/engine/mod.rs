//! Where a session's runs are carried out. All else in a session is free of threads and clocks.

mod replaying;
mod threaded;

use std::time::Duration;

pub use self::replaying::Replaying;
pub use self::threaded::Threaded;
use super::driver::{Link, Message, Order, Report};

/// One run at a time, which stands still between messages.
pub trait Engine: Send {
    /// Leaves the present run for one that starts from the beginning.
    fn restart(&mut self, order: Order);

    /// Tells the run, which stands still, what to do next.
    fn send(&mut self, message: Message);

    /// Lets a run that has reported [`Report::WantsInput`] go on.
    fn resume(&mut self);

    /// Asks the run to report at its next step.
    fn pause(&mut self);

    /// The run's next report, if it comes within about so much time.
    fn wait(&mut self, time: Duration) -> Option<Report>;

    /// How far the run has got.
    fn link(&self) -> &Link;
}
