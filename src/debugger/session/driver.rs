//! The observer of one run. It goes only forwards, and stands still between orders.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender, channel};

use hashbrown::HashMap;

use super::Question;
use super::recording::{Collections, Player, Recording};
use super::state::{State, capture_calls};
use super::stop_finder::{Hit, StopFinder, Wanted};
use crate::Watchpoint;
use vm::inspect::{Call, CodeView, Detail, Exception, Observer, uncounted};
use vm::thread::MAIN;
use vm::{Ending, Run, StartError};

/// How far to run.
#[derive(Clone, Default)]
pub struct Order {
    pub last_step: u64,
    /// How many states before that step to report too.
    pub lead_in: u64,
    pub wanted: Wanted,
    /// Whether to run past wanted steps and report the last, or stop at the first.
    pub is_search: bool,
}

/// What a run that stands still can be told.
#[derive(Clone)]
pub enum Message {
    Run(Order),
    /// About a call, counted from the innermost.
    Ask(usize, Question),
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
    pub hit: Option<Hit>,
    pub uncaught: Option<Uncaught>,
    /// Whether it was told to pause before it got there.
    pub is_early: bool,
}

pub enum Report {
    Arrived(Arrival),
    /// With the watchpoint, if one was asked for.
    Answered(Result<(String, Option<Watchpoint>), String>),
    WantsInput,
    /// It was told to pause, and the instruction in progress does not end.
    Stuck,
    Failed(StartError),
}

/// What a run and its session share.
pub struct Link {
    reports: Sender<Report>,
    /// Whether the session goes on meanwhile, so that the run may wait for it.
    pub can_wait: bool,
    pub cancelled: Arc<AtomicBool>,
    pub should_pause: AtomicBool,
    /// The last step that has begun.
    pub step: AtomicU64,
    pub console_length: AtomicUsize,
}

impl Link {
    pub fn new(can_wait: bool) -> (Arc<Self>, Receiver<Report>) {
        let (reports, receiver) = channel();
        let link = Self {
            reports,
            can_wait,
            cancelled: Arc::default(),
            should_pause: AtomicBool::new(false),
            step: AtomicU64::new(0),
            console_length: AtomicUsize::new(0),
        };
        (Arc::new(link), receiver)
    }

    pub fn report(&self, report: Report) {
        // Nobody listens to a run that was left behind.
        _ = self.reports.send(report);
    }
}

/// Runs the program from its beginning, until it ends or no more messages can come.
pub fn drive(mut run: Run, recording: Arc<Recording>, link: Arc<Link>, order: Order, messages: Receiver<Message>) {
    run.cancelled = link.cancelled.clone();
    let driver = Driver {
        link: link.clone(),
        collections: Collections::new(recording.clone()),
        stop_finder: StopFinder::new(order.wanted.clone()),
        order,
        messages,
        arrival: Arrival::default(),
        step: 0,
        exception: None,
        raising_steps: HashMap::new(),
    };
    if let Err(error) = run.observe(Player::new(recording, link.clone()), driver) {
        link.report(Report::Failed(error));
    }
}

struct Driver {
    link: Arc<Link>,
    collections: Collections,
    stop_finder: StopFinder,
    order: Order,
    messages: Receiver<Message>,
    arrival: Arrival,
    step: u64,
    exception: Option<String>,
    /// For each instruction that has raised an exception, the last step at which it did.
    raising_steps: HashMap<(usize, usize), u64>,
}

fn place(code: &Arc<CodeView>, offset: usize) -> (usize, usize) {
    (Arc::as_ptr(code).addr(), offset)
}

impl Driver {
    /// Notes what the order is looking for, and says whether to stop for it.
    fn look(&mut self, call: Call<'_>) -> bool {
        let change = self.stop_finder.change(call);
        let place = self.stop_finder.stop_at(call, self.step);
        if !self.order.is_search {
            let change = change.map(|change| Hit { step: self.step, remark: Some(format!("Changed {change}")) });
            self.arrival.hit = change.or(place);
            return self.arrival.hit.is_some();
        }
        // A search back is for the instruction that made the change, and for steps before the last.
        let change = change.map(|change| Hit { step: self.step - 1, remark: Some(format!("This changes {change}")) });
        if let Some(hit) = place.filter(|_| self.step < self.order.last_step).or(change) {
            self.arrival.hit = Some(hit);
        }
        false
    }

    #[cold]
    fn capture(&mut self, call: Option<Call<'_>>, ending: Option<Ending>) {
        uncounted(|| {
            self.arrival.states.push(State {
                step: self.step,
                thread: call.map_or(MAIN, |call| call.thread()),
                depth: call.map_or(0, |call| call.depth()),
                calls: call.map(capture_calls).unwrap_or_default(),
                console_length: self.link.console_length.load(Relaxed),
                exception: self.exception.clone(),
                ending,
            });
        });
    }

    fn report(&mut self) {
        self.arrival.is_early = self.link.should_pause.load(Relaxed);
        self.link.report(Report::Arrived(std::mem::take(&mut self.arrival)));
    }

    #[cold]
    fn pause(&mut self, call: Call<'_>) -> ControlFlow<()> {
        self.report();
        while let Ok(message) = self.messages.recv() {
            match message {
                Message::Ask(index, question) => {
                    self.link.report(Report::Answered(uncounted(|| self.answer(call, index, question))));
                }
                Message::Run(order) => {
                    self.stop_finder.look_for(order.wanted.clone(), call);
                    self.order = order;
                    return ControlFlow::Continue(());
                }
            }
        }
        self.link.cancelled.store(true, Relaxed);
        ControlFlow::Break(())
    }

    fn answer(&self, call: Call<'_>, index: usize, question: Question) -> Result<(String, Option<Watchpoint>), String> {
        let chosen = std::iter::successors(Some(call), Call::caller).nth(index).ok_or("there is no such call")?;
        match question {
            Question::Print(path) => Ok((format!("{path} = {}", path.value(chosen)?.show(Detail::Whole)), None)),
            Question::Watch(path) => {
                let entered = |call: Call<'_>| self.stop_finder.entered(call);
                let watchpoint = Watchpoint::new(path, chosen, entered)?;
                let kind = if watchpoint.is_global() { "global" } else { "local" };
                let caveat = if watchpoint.sample(call, entered).has_value() { "" } else { ", which has no value now" };
                Ok((format!("Watching the {kind} {watchpoint}{caveat}"), Some(watchpoint)))
            }
        }
    }
}

impl Observer for Driver {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        if self.link.cancelled.load(Relaxed) {
            return ControlFlow::Break(());
        }
        self.link.step.store(self.step, Relaxed);
        self.stop_finder.enter(call, self.step);
        let is_wanted = self.look(call);
        if is_wanted || self.step >= self.order.last_step || self.link.should_pause.load(Relaxed) {
            self.capture(Some(call), None);
            self.pause(call)?;
        } else if self.order.last_step - self.step <= self.order.lead_in {
            self.capture(Some(call), None);
        }
        self.step += 1;
        self.exception = None;
        ControlFlow::Continue(())
    }

    fn on_exception(&mut self, call: Call<'_>, exception: Exception<'_>) {
        self.exception = Some(exception.describe());
        if let Some(step) = self.stop_finder.step_in_progress(call).filter(|_| exception.is_new()) {
            self.raising_steps.insert(place(call.code(), call.offset()), step);
        }
    }

    fn on_exit(&mut self, call: Call<'_>) {
        self.stop_finder.leave(call);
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
