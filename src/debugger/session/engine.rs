//! One run of the program, on its own thread. It goes only forwards, and waits between orders.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender, channel};

use hashbrown::HashMap;

use super::recording::{Collections, Player, Recording};
use super::state::{State, capture_calls};
use crate::Breakpoint;
use vm::inspect::{Call, CodeView, Exception, Observer, uncounted};
use vm::{Ending, Run, StartError};

/// The steps that a command is looking for.
#[derive(Clone, Default)]
pub struct Wanted {
    /// Those with at most this many calls in progress.
    pub depth: usize,
    pub breakpoints: Vec<Breakpoint>,
}

impl Wanted {
    fn offsets_in(&self, code: &CodeView) -> Vec<usize> {
        self.breakpoints.iter().flat_map(|breakpoint| breakpoint.offsets_in(code)).collect()
    }

    pub fn includes(&self, state: &State) -> bool {
        let is_at_breakpoint =
            state.calls.first().is_some_and(|call| self.offsets_in(&call.code).contains(&call.offset));
        state.depth <= self.depth || is_at_breakpoint
    }
}

/// How far to run.
#[derive(Default)]
pub struct Order {
    pub last_step: u64,
    /// How many states before that step to report too.
    pub lead_in: u64,
    pub wanted: Wanted,
    /// Whether to run past wanted steps and report the last, or stop at the first.
    pub is_search: bool,
}

/// An exception that ended the program.
#[derive(Clone)]
pub struct Uncaught {
    /// The step that raised it.
    pub step: u64,
    pub description: String,
}

/// What came of an order.
#[derive(Default)]
pub struct Arrival {
    /// Consecutive, up to the one where the run now stands.
    pub states: Vec<State>,
    pub last_wanted: Option<u64>,
    pub uncaught: Option<Uncaught>,
}

pub enum Report {
    Arrived(Arrival),
    WantsInput,
    Failed(StartError),
}

/// What the two threads share.
pub struct Link {
    reports: Sender<Report>,
    pub cancelled: Arc<AtomicBool>,
    pub should_pause: AtomicBool,
    /// The last step that has begun.
    pub step: AtomicU64,
    pub console_length: AtomicUsize,
}

impl Link {
    pub fn report(&self, report: Report) {
        // Nobody listens to a run that was left behind.
        _ = self.reports.send(report);
    }
}

/// The session's end of a run. Dropping it ends the run.
pub struct Engine {
    pub link: Arc<Link>,
    pub reports: Receiver<Report>,
    orders: Sender<Order>,
}

impl Engine {
    /// Starts the program from its beginning.
    pub fn start(run: &Run, recording: &Arc<Recording>, order: Order) -> Self {
        let ((orders, later_orders), (sender, reports)) = (channel(), channel());
        let (cancelled, should_pause, step, console_length) = Default::default();
        let link = Arc::new(Link { reports: sender, cancelled, should_pause, step, console_length });
        let (mut run, host) = (run.clone(), Player::new(recording.clone(), link.clone()));
        run.cancelled = link.cancelled.clone();
        let driver = Driver {
            link: link.clone(),
            collections: Collections::new(recording.clone()),
            order,
            later_orders,
            arrival: Arrival::default(),
            step: 0,
            levels: Vec::new(),
            exception: None,
            raising_steps: HashMap::new(),
        };
        let far_end = link.clone();
        let work = move || run.observe(host, driver).map_err(|error| far_end.report(Report::Failed(error)));
        if let Err(error) = std::thread::Builder::new().spawn(work) {
            link.report(Report::Failed(error.into()));
        }
        Self { link, reports, orders }
    }

    pub fn send(&self, order: Order) {
        self.link.should_pause.store(false, Relaxed);
        // The session gives no order to a run that has ended.
        _ = self.orders.send(order);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.link.cancelled.store(true, Relaxed);
    }
}

/// The VM's end of a run.
struct Driver {
    link: Arc<Link>,
    collections: Collections,
    order: Order,
    later_orders: Receiver<Order>,
    arrival: Arrival,
    step: u64,
    /// By call depth.
    levels: Vec<Level>,
    exception: Option<String>,
    /// For each instruction that has raised an exception, the last step at which it did.
    raising_steps: HashMap<(usize, usize), u64>,
}

#[derive(Default)]
struct Level {
    /// The step of the instruction in progress.
    step: u64,
    /// The code that last ran at this depth, and its breakpoints.
    breakpoints: Option<(Arc<CodeView>, Vec<usize>)>,
}

fn place(code: &Arc<CodeView>, offset: usize) -> (usize, usize) {
    (Arc::as_ptr(code).addr(), offset)
}

impl Driver {
    /// Notes that a step begins, and says whether the order is looking for it.
    fn enter(&mut self, call: Call<'_>) -> bool {
        let (wanted, depth) = (&self.order.wanted, call.depth());
        if self.levels.len() < depth {
            self.levels.resize_with(depth, Level::default);
        }
        let level = &mut self.levels[depth - 1];
        level.step = self.step;
        self.link.step.store(self.step, Relaxed);
        if depth <= wanted.depth || wanted.breakpoints.is_empty() {
            return depth <= wanted.depth;
        }
        let code = call.code();
        level.breakpoints.take_if(|(known, _)| !Arc::ptr_eq(known, code));
        level.breakpoints.get_or_insert_with(|| (code.clone(), wanted.offsets_in(code))).1.contains(&call.offset())
    }

    #[cold]
    fn capture(&mut self, call: Option<Call<'_>>, ending: Option<Ending>) {
        uncounted(|| {
            self.arrival.states.push(State {
                step: self.step,
                depth: call.map_or(0, |call| call.depth()),
                calls: call.map(capture_calls).unwrap_or_default(),
                console_length: self.link.console_length.load(Relaxed),
                exception: self.exception.clone(),
                ending,
            });
        });
    }

    fn report(&mut self) {
        self.link.report(Report::Arrived(std::mem::take(&mut self.arrival)));
    }

    #[cold]
    fn pause(&mut self) -> ControlFlow<()> {
        self.report();
        self.levels.iter_mut().for_each(|level| level.breakpoints = None);
        let Ok(order) = self.later_orders.recv() else { return ControlFlow::Break(()) };
        self.order = order;
        ControlFlow::Continue(())
    }
}

impl Observer for Driver {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        let is_wanted = self.enter(call);
        let Order { last_step, lead_in, is_search, .. } = self.order;
        if self.step >= last_step || (is_wanted && !is_search) || self.link.should_pause.load(Relaxed) {
            self.capture(Some(call), None);
            self.pause()?;
        } else {
            if is_wanted {
                self.arrival.last_wanted = Some(self.step);
            }
            if last_step - self.step <= lead_in {
                self.capture(Some(call), None);
            }
        }
        (self.step, self.exception) = (self.step + 1, None);
        ControlFlow::Continue(())
    }

    fn on_exception(&mut self, call: Call<'_>, exception: Exception<'_>) {
        self.exception = Some(exception.describe());
        if let Some(level) = self.levels.get(call.depth() - 1).filter(|_| exception.is_new()) {
            self.raising_steps.insert(place(call.code(), call.offset()), level.step);
        }
    }

    fn on_uncaught(&mut self, exception: Exception<'_>) {
        let step = exception.origin().and_then(|(code, offset)| self.raising_steps.get(&place(code, offset)));
        self.arrival.uncaught = step.map(|&step| Uncaught { step, description: exception.describe() });
    }

    fn should_collect(&mut self, is_due: bool) -> bool {
        !self.link.cancelled.load(Relaxed) && self.collections.decide(is_due)
    }

    fn on_end(&mut self, ending: Ending) {
        self.capture(None, Some(ending));
        self.report();
    }
}
