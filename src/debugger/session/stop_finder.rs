//! Telling, step by step, whether a run has come to where a motion ends.

use std::sync::Arc;

use hashbrown::HashMap;

use super::State;
use crate::Breakpoint;
use crate::watchpoint::{Sample, Watchpoint};
use vm::inspect::{Call, CodeView};
use vm::thread::{MAIN, ThreadId};

/// The steps that a command is looking for.
#[derive(Clone, Default)]
pub struct Wanted {
    /// Those of this thread with at most this many calls in progress.
    pub thread: ThreadId,
    pub depth: usize,
    pub breakpoints: Vec<Breakpoint>,
}

impl Wanted {
    /// Whether it takes the program's objects to tell, which a [`State`] does not have.
    pub fn needs_objects(&self) -> bool {
        self.breakpoints.iter().any(|breakpoint| matches!(breakpoint, Breakpoint::When(..) | Breakpoint::Change(_)))
    }

    fn is_shallow(&self, thread: ThreadId, depth: usize) -> bool {
        depth <= self.depth && (thread == self.thread || depth == 0)
    }

    pub fn includes(&self, state: &State) -> bool {
        let is_at = |breakpoint: &Breakpoint| {
            state.calls.first().is_some_and(|call| breakpoint.offsets_in(&call.code).contains(&call.offset))
        };
        self.is_shallow(state.thread, state.depth) || self.breakpoints.iter().any(is_at)
    }
}

/// A wanted step.
pub struct Hit {
    pub step: u64,
    /// What the user has to be told about it.
    pub remark: Option<String>,
}

pub struct StopFinder {
    wanted: Wanted,
    /// Each with what it saw at the step before.
    watched: Vec<(Watchpoint, Option<Sample>)>,
    /// By call depth. Those past `depth` are kept for their breakpoints.
    levels: Vec<Level>,
    depth: usize,
    /// The thread that these two are about, and the same for the others.
    thread: ThreadId,
    parked: HashMap<ThreadId, (Vec<Level>, usize)>,
}

#[derive(Default)]
struct Level {
    /// The step at which its call began or was resumed.
    entered: u64,
    /// The step of the instruction in progress.
    step: u64,
    /// The code that last ran at this depth.
    code: Option<Arc<CodeView>>,
    /// The offset and the index of each breakpoint in that code.
    stops: Vec<(usize, usize)>,
}

fn watchpoints(wanted: &Wanted) -> Vec<(Watchpoint, Option<Sample>)> {
    let unseen = |breakpoint: &Breakpoint| match breakpoint {
        Breakpoint::Change(watchpoint) => Some((watchpoint.clone(), None)),
        _ => None,
    };
    wanted.breakpoints.iter().filter_map(unseen).collect()
}

impl StopFinder {
    pub fn new(wanted: Wanted) -> Self {
        Self {
            watched: watchpoints(&wanted),
            wanted,
            levels: Vec::new(),
            depth: 0,
            thread: MAIN,
            parked: HashMap::new(),
        }
    }

    /// Starts on another command at this step.
    pub fn look_for(&mut self, wanted: Wanted, call: Call<'_>) {
        self.watched = watchpoints(&wanted);
        self.wanted = wanted;
        let parked = self.parked.values_mut().flat_map(|(levels, _)| levels);
        self.levels.iter_mut().chain(parked).for_each(|level| level.code = None);
        self.change(call);
    }

    fn follow_thread(&mut self, call: Call<'_>) {
        if call.thread() == self.thread {
            return;
        }
        if self.depth > 0 {
            self.parked.insert(self.thread, (std::mem::take(&mut self.levels), self.depth));
        }
        (self.levels, self.depth) = self.parked.remove(&call.thread()).unwrap_or_default();
        self.thread = call.thread();
    }

    /// Notes that a step begins.
    pub fn enter(&mut self, call: Call<'_>, step: u64) {
        self.follow_thread(call);
        let depth = call.depth();
        if depth > self.depth {
            self.levels.resize_with(self.levels.len().max(depth), Level::default);
            self.levels[self.depth..depth].iter_mut().for_each(|level| level.entered = step);
        }
        self.depth = depth;
        self.levels[depth - 1].step = step;
    }

    pub fn leave(&mut self, call: Call<'_>) {
        self.follow_thread(call);
        self.depth = self.depth.min(call.depth() - 1);
    }

    /// The step at which a call in progress began or was resumed.
    pub fn entered(&self, call: Call<'_>) -> u64 {
        self.levels[call.depth() - 1].entered
    }

    pub fn step_in_progress(&mut self, call: Call<'_>) -> Option<u64> {
        self.follow_thread(call);
        self.levels.get(call.depth() - 1).map(|level| level.step)
    }

    /// How a watched value has changed since the step before.
    pub fn change(&mut self, call: Call<'_>) -> Option<String> {
        let mut first = None;
        for (watchpoint, last) in &mut self.watched {
            let sample = watchpoint.sample(call, |call| self.levels[call.depth() - 1].entered);
            first = first.or_else(|| watchpoint.change(last.as_ref()?, &sample, call));
            *last = Some(sample);
        }
        first
    }

    /// Whether the depth or a breakpoint asks for this step. So does a condition that cannot be tested.
    pub fn stop_at(&mut self, call: Call<'_>, step: u64) -> Option<Hit> {
        let is_shallow = self.wanted.is_shallow(call.thread(), call.depth());
        let breakpoints = &self.wanted.breakpoints;
        if is_shallow || breakpoints.is_empty() {
            return is_shallow.then_some(Hit { step, remark: None });
        }
        let level = &mut self.levels[call.depth() - 1];
        let code = call.code();
        if !level.code.as_ref().is_some_and(|known| Arc::ptr_eq(known, code)) {
            let stops = |(index, it): (usize, &Breakpoint)| it.offsets_in(code).into_iter().map(move |at| (at, index));
            level.code = Some(code.clone());
            level.stops = breakpoints.iter().enumerate().flat_map(stops).collect();
        }
        level.stops.iter().filter(|(offset, _)| *offset == call.offset()).find_map(|&(_, index)| {
            let Breakpoint::When(_, condition) = &breakpoints[index] else { return Some(Hit { step, remark: None }) };
            match condition.holds(call) {
                Ok(holds) => holds.then_some(Hit { step, remark: None }),
                Err(reason) => Some(Hit { step, remark: Some(format!("Cannot test `{condition}`: {reason}")) }),
            }
        })
    }
}
