//! A program that can be run forwards and backwards.
//!
//! The VM only goes forwards. To go back, the session starts the program again and replays it from a recording up to
//! the step before. It keeps the last states that it was given, so that most steps back need no replay.

mod console;
mod driver;
mod engine;
mod recording;
mod state;
mod stop_finder;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use self::console::Console;
use self::driver::{Arrival, Message, Order, Report, Uncaught};
use self::engine::{Engine, Replaying, Threaded};
use self::recording::Recording;
pub(super) use self::recording::{kind_of, size_of_answer};
pub use self::state::{Aliases, CallState, State};
use self::stop_finder::{Hit, Wanted};
use super::{Breakpoint, Path};
use crate::limits::MAX_KEPT_STATES;
use vm::host::Host;
use vm::{Run, StartError};

/// A replay brings one more earlier state for each so many steps, which adds little to its cost.
const STEPS_PER_KEPT_STATE: u64 = 30_000;
const FEWEST_KEPT_STATES: u64 = 16;
const POLL: Duration = Duration::from_millis(50);

/// A way to move through a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// By so many instructions.
    Step(u64),
    /// To the nearest instruction that is not in a deeper call.
    Next,
    /// Out of the innermost call.
    Finish,
    /// To the nearest breakpoint.
    Continue,
}

/// What a session can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Breakpoints end every motion but `Step`. So does the instruction that raises an uncaught exception.
    Forward(Motion),
    /// The same towards the start.
    Back(Motion),
    /// To a step by its number, or to the end if the run has fewer.
    GoTo(u64),
}

/// What a session can be asked about a call at the present step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// For a value in full.
    Print(Path),
    /// To add a [`Breakpoint::Change`] for a value.
    Watch(Path),
}

/// What a session is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It waits for a command.
    Paused,
    /// It is carrying one out.
    Running,
    /// The program waits for [`Session::type_in`].
    Reading,
}

/// What follows when the engine has arrived.
#[derive(Default)]
enum FollowUp {
    #[default]
    Nothing,
    /// Going back to an uncaught exception, if it was raised after this step.
    Uncaught(u64),
    /// Going to the step that a search found.
    Found,
    /// Going on to a step, or to one that is wanted before it.
    Advance(u64, Wanted),
    /// Putting a question about a call.
    Ask(usize, Question),
}

/// A run under the debugger.
///
/// ```
/// use pyasm::debugger::{Command, Console, Motion, Session};
/// use pyasm::vm::{Run, Sandbox};
///
/// let text = "LOAD_CONST (6)\nLOAD_CONST (7)\nBINARY_MULTIPLY\nRETURN_VALUE";
/// let run = Run::new(pyasm::assemble(text, "answer.pyasm", &Default::default())?.bytes);
/// let console = Console::default();
/// let mut session = Session::new(run, Sandbox::new(console.streams()), console)?;
/// session.perform(Command::Forward(Motion::Step(3)));
/// assert_eq!(session.state().calls[0].stack, ["42"]);
/// session.perform(Command::Back(Motion::Step(1)));
/// assert_eq!(session.state().calls[0].stack, ["6", "7"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    /// Where motions stop.
    pub breakpoints: Vec<Breakpoint>,
    recording: Arc<Recording>,
    engine: Box<dyn Engine>,
    /// Consecutive states up to the one where the engine stands, and the index of the present one. Never empty.
    window: VecDeque<State>,
    present: usize,
    activity: Activity,
    follow_up: FollowUp,
    uncaught: Option<Uncaught>,
    /// What ended the last motion.
    hit: Option<Hit>,
    is_cut_short: bool,
    answer: Option<Result<String, String>>,
    failure: Option<StartError>,
}

impl Session {
    /// Stops a program before its first instruction. The host's standard streams are those of the console.
    ///
    /// The run's timeout pauses a command that takes longer, and does not end the program.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn new(run: impl Into<Run>, host: impl Host + 'static, console: Console) -> Result<Self, StartError> {
        let start = |mut run: Run, recording| {
            let timeout = run.limits.timeout.take();
            Threaded::new(run, recording, timeout)
        };
        Self::with_engine(run.into(), Box::new(host), console, start)
    }

    /// Like [`new`](Self::new), for where there are no threads to keep a run waiting, as in a browser.
    ///
    /// Each command replays the run while the caller waits. Nothing can pause it, so a motion ends after `stride` steps,
    /// or after as many as it had to replay if that is more.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn replaying(
        run: impl Into<Run>,
        host: impl Host + 'static,
        console: Console,
        stride: u64,
    ) -> Result<Self, StartError> {
        Self::with_engine(run.into(), Box::new(host), console, |run, recording| Replaying::new(run, recording, stride))
    }

    fn with_engine<E: Engine + 'static>(
        mut run: Run,
        host: Box<dyn Host>,
        console: Console,
        engine: impl FnOnce(Run, Arc<Recording>) -> E,
    ) -> Result<Self, StartError> {
        run.is_replayable = true;
        run.unbuffered = true;
        let recording = Arc::new(Recording::new(host, console));
        let mut session = Self {
            breakpoints: Vec::new(),
            engine: Box::new(engine(run, recording.clone())),
            recording,
            window: [State::default()].into(),
            present: 0,
            activity: Activity::Running,
            follow_up: FollowUp::Nothing,
            uncaught: None,
            hit: None,
            is_cut_short: false,
            answer: None,
            failure: None,
        };
        session.engine.restart(Order::default());
        session.settle();
        session.failure.take().map_or(Ok(session), Err)
    }

    /// The state at which it last paused.
    pub fn state(&self) -> &State {
        &self.window[self.present]
    }

    /// The state of the step before, if that has been kept.
    pub fn previous_state(&self) -> Option<&State> {
        self.window.get(self.present.checked_sub(1)?)
    }

    /// Whether the last command was paused on its way: by [`pause`](Self::pause), the timeout or the stride.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// What it is doing.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// The number of the step that it shows, or that a command in progress has reached.
    pub fn step(&self) -> u64 {
        if self.activity == Activity::Paused { self.state().step } else { self.engine.link().step.load(Relaxed) }
    }

    /// Reads what the console holds at that step.
    pub fn read_console<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        let length = match self.activity {
            Activity::Paused => self.state().console_length,
            _ => self.engine.link().console_length.load(Relaxed),
        };
        self.recording.console.read(length, read)
    }

    /// The exception that the next instruction raises, if it is known to end the program.
    pub fn uncaught(&self) -> Option<&str> {
        self.uncaught.as_ref().filter(|it| it.step == self.state().step).map(|it| &*it.description)
    }

    /// What a watchpoint or a condition that has ended a motion at this step has to say.
    pub fn remark(&self) -> Option<&str> {
        self.hit.as_ref().filter(|hit| hit.step == self.state().step)?.remark.as_deref()
    }

    /// Why the debugger has had to end the program, if it has.
    pub fn failure(&self) -> Option<String> {
        self.failure.as_ref().map(ToString::to_string).or_else(|| self.recording.failure.get().map(ToString::to_string))
    }

    /// Carries out a command, until it is done or the program wants input.
    pub fn perform(&mut self, command: Command) -> Activity {
        self.begin(command);
        self.settle()
    }

    /// Waits until the command in progress is done or the program wants input.
    pub fn settle(&mut self) -> Activity {
        while self.wait(POLL) == Activity::Running {}
        self.activity
    }

    /// Starts on a command, if it is paused. [`wait`](Self::wait) carries it on.
    pub fn begin(&mut self, command: Command) {
        if self.activity != Activity::Paused {
            return;
        }
        let now = self.state().step;
        self.hit = None;
        self.is_cut_short = false;
        match command {
            Command::GoTo(step) => self.go_to(step),
            Command::Back(Motion::Step(count)) => self.go_to(now.saturating_sub(count)),
            Command::Back(motion) => self.search_back(self.wanted(motion)),
            Command::Forward(Motion::Step(count)) => self.advance(now.saturating_add(count), Wanted::default()),
            Command::Forward(motion) => self.advance(u64::MAX, self.wanted(motion)),
        }
    }

    /// Starts on a question about a call, counted from the innermost, if it is paused. It may take a replay.
    pub fn ask(&mut self, call: usize, question: Question) {
        match self.activity {
            Activity::Paused if self.state().calls.is_empty() => self.answer = Some(Err("the run is over".into())),
            Activity::Paused if self.is_behind_engine() => self.catch_up(FollowUp::Ask(call, question)),
            Activity::Paused => self.send(Message::Ask(call, question), FollowUp::Nothing),
            _ => {}
        }
    }

    /// The answer to the last question or why there is none, once the session is paused again.
    pub fn take_answer(&mut self) -> Option<Result<String, String>> {
        self.answer.take()
    }

    /// Gives the command in progress up to so much time.
    pub fn wait(&mut self, time: Duration) -> Activity {
        if self.activity != Activity::Running {
            return self.activity;
        }
        match self.engine.wait(time) {
            Some(Report::Arrived(arrival)) => self.arrive(arrival),
            Some(Report::Answered(answer)) => {
                let answer = answer.map(|(text, watchpoint)| {
                    let new = watchpoint.map(Breakpoint::Change).filter(|new| !self.breakpoints.contains(new));
                    self.breakpoints.extend(new);
                    text
                });
                self.answer = Some(answer);
                self.activity = Activity::Paused;
            }
            Some(Report::WantsInput) => self.activity = Activity::Reading,
            Some(Report::Stuck) => self.abandon_instruction(),
            Some(Report::Failed(error)) => (self.failure, self.activity) = (Some(error), Activity::Paused),
            None => {}
        }
        self.activity
    }

    /// Ends the command in progress early. An instruction that takes long is left, for the state before it.
    pub fn pause(&mut self) {
        match self.activity {
            Activity::Paused => {}
            Activity::Running => self.engine.pause(),
            Activity::Reading => self.abandon_instruction(),
        }
    }

    /// Answers a program that wants input. No bytes at all stand for the end of the input.
    pub fn type_in(&mut self, bytes: &[u8]) {
        if self.activity == Activity::Reading {
            self.recording.console.type_in(bytes);
            self.engine.resume();
            self.activity = Activity::Running;
        }
    }

    fn wanted(&self, motion: Motion) -> Wanted {
        let depth = match motion {
            // After the end there is no call to stay in.
            Motion::Next => self.state().depth.max(1),
            Motion::Finish => self.state().depth.saturating_sub(1),
            Motion::Step(_) | Motion::Continue => 0,
        };
        Wanted { thread: self.state().thread, depth, breakpoints: self.breakpoints.clone() }
    }

    fn newest(&self) -> &State {
        &self.window[self.window.len() - 1]
    }

    /// Whether the present state is one that was kept, while the run stands at a later one.
    fn is_behind_engine(&self) -> bool {
        self.present + 1 < self.window.len()
    }

    fn send(&mut self, message: Message, follow_up: FollowUp) {
        self.engine.send(message);
        self.activity = Activity::Running;
        self.follow_up = follow_up;
    }

    fn replay(&mut self, order: Order, follow_up: FollowUp) {
        self.engine.restart(order);
        self.activity = Activity::Running;
        self.follow_up = follow_up;
    }

    /// Brings a run to the present step, for what needs the program's objects.
    fn catch_up(&mut self, follow_up: FollowUp) {
        self.replay(Self::order_for(self.state().step), follow_up);
    }

    fn order_for(step: u64) -> Order {
        let lead_in = (step / STEPS_PER_KEPT_STATE).clamp(FEWEST_KEPT_STATES, MAX_KEPT_STATES as u64);
        Order { last_step: step, lead_in, ..Order::default() }
    }

    fn abandon_instruction(&mut self) {
        self.is_cut_short = true;
        self.replay(Self::order_for(self.step()), FollowUp::Nothing);
    }

    fn go_to(&mut self, step: u64) {
        match step.checked_sub(self.window[0].step) {
            None => self.replay(Self::order_for(step), FollowUp::Nothing),
            Some(index) if step <= self.newest().step => self.present = index as usize,
            Some(_) => self.run_on(Self::order_for(step), FollowUp::Nothing),
        }
    }

    fn run_on(&mut self, order: Order, follow_up: FollowUp) {
        if self.newest().ending.is_some() || self.failure.is_some() {
            self.present = self.window.len() - 1;
        } else {
            self.send(Message::Run(order), follow_up);
        }
    }

    fn uncaught_after(&self, step: u64) -> Option<u64> {
        self.uncaught.as_ref().map(|uncaught| uncaught.step).filter(|&raised| raised > step)
    }

    fn advance(&mut self, last_step: u64, wanted: Wanted) {
        if wanted.needs_objects() && self.is_behind_engine() {
            return self.catch_up(FollowUp::Advance(last_step, wanted));
        }
        let now = self.state().step;
        let last_step = last_step.min(self.uncaught_after(now).unwrap_or(u64::MAX));
        let is_goal = |state: &State| state.step >= last_step || (state.step > now && wanted.includes(state));
        match self.window.range(self.present..).position(is_goal) {
            Some(distance) => self.present += distance,
            None => self.run_on(Order { wanted, ..Self::order_for(last_step) }, FollowUp::Uncaught(now)),
        }
    }

    fn search_back(&mut self, wanted: Wanted) {
        // The kept states can tell for their own steps, and a replay has to for those before them.
        let first_told = if wanted.needs_objects() { self.present } else { 0 };
        let last_step = self.window[first_told].step;
        match self.window.range(first_told..self.present).rposition(|state| wanted.includes(state)) {
            Some(index) => self.present = index,
            None if last_step == 0 || (wanted.depth == 0 && wanted.breakpoints.is_empty()) => self.go_to(0),
            None => self.replay(Order { last_step, lead_in: 0, wanted, is_search: true }, FollowUp::Found),
        }
    }

    fn arrive(&mut self, Arrival { states, hit, uncaught, is_early }: Arrival) {
        if states.first().is_some_and(|first| first.step != self.newest().step + 1) {
            self.window.clear();
        }
        self.window.extend(states);
        self.window.drain(..self.window.len().saturating_sub(MAX_KEPT_STATES));
        self.present = self.window.len() - 1;
        self.activity = Activity::Paused;
        self.hit = hit.or(self.hit.take());
        self.uncaught = uncaught.or(self.uncaught.take());
        match std::mem::take(&mut self.follow_up) {
            _ if is_early => self.is_cut_short = true,
            FollowUp::Nothing => {}
            FollowUp::Uncaught(start) => {
                if let Some(step) = self.uncaught_after(start).filter(|&step| step < self.state().step) {
                    self.go_to(step);
                }
            }
            FollowUp::Found => self.go_to(self.hit.as_ref().map_or(0, |hit| hit.step)),
            FollowUp::Advance(last_step, wanted) => self.advance(last_step, wanted),
            FollowUp::Ask(call, question) => self.ask(call, question),
        }
    }
}
