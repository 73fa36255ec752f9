//! The machine at one moment, as plain data.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::limits::MAX_SHOWN_CALLS;
use vm::Ending;
use vm::inspect::{Block, Call, CodeView, Detail, Object, Variable};
use vm::thread::ThreadId;

/// All that the debugger shows between two instructions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// How many instructions have begun.
    pub step: u64,
    /// The thread whose turn it is.
    pub thread: ThreadId,
    /// How many calls it has in progress.
    pub depth: usize,
    /// The innermost of them, from the inside out.
    pub calls: Vec<CallState>,
    /// How many bytes the console shows.
    pub console_length: usize,
    /// What the last instruction raised.
    pub exception: Option<String>,
    /// How the run ended, if this is its last state.
    pub ending: Option<Ending>,
}

/// A call in progress. [`Call`] describes the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct CallState {
    /// What it runs.
    pub code: Arc<CodeView>,
    /// Its program counter.
    pub offset: usize,
    /// Bottom first.
    pub stack: Vec<String>,
    /// Innermost first.
    pub blocks: Vec<Block>,
    /// Its own variables.
    pub locals: Vec<Variable>,
    /// Those of its module.
    pub globals: Arc<[Variable]>,
    /// Which of all these hold one object.
    pub aliases: Aliases,
}

/// For each slot of a call, a number that it has in common with the other slots that hold its object, if any do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Aliases {
    /// By the index into [`CallState::stack`].
    pub stack: Vec<Option<usize>>,
    /// By the index into [`CallState::locals`].
    pub locals: Vec<Option<usize>>,
    /// By the index into [`CallState::globals`].
    pub globals: Vec<Option<usize>>,
}

/// The address of the object in each slot.
type Addresses = Vec<Option<usize>>;

impl Aliases {
    /// The slots that change least are numbered first, so that a number stays from step to step.
    fn of(globals: &Addresses, locals: &Addresses, stack: &Addresses) -> Self {
        let mut holders: HashMap<usize, usize> = HashMap::new();
        for &address in [globals, locals, stack].into_iter().flatten().flatten() {
            *holders.entry(address).or_default() += 1;
        }
        let mut numbers = HashMap::new();
        let mut number = |slot: &Option<usize>| {
            let next = numbers.len() + 1;
            slot.filter(|address| holders[address] > 1).map(|address| *numbers.entry(address).or_insert(next))
        };
        let [globals, locals, stack] = [globals, locals, stack].map(|slots| slots.iter().map(&mut number).collect());
        Self { stack, locals, globals }
    }
}

fn capture_variables(objects: Vec<(String, Option<Object<'_>>)>) -> (Vec<Variable>, Addresses) {
    let capture = |(name, object): (String, Option<Object<'_>>)| {
        let address = object.as_ref().and_then(Object::address);
        ((name, object.map(|object| object.show(Detail::Brief))), address)
    };
    objects.into_iter().map(capture).unzip()
}

pub(super) fn capture_calls(innermost: Call<'_>) -> Vec<CallState> {
    let mut last: Option<(Call<'_>, Arc<[Variable]>, Addresses)> = None;
    let calls = std::iter::successors(Some(innermost), Call::caller).take(MAX_SHOWN_CALLS);
    calls
        .map(|call| {
            last.take_if(|(callee, ..)| !callee.shares_globals(&call));
            let (_, globals, in_globals) = last.get_or_insert_with(|| {
                let (globals, addresses) = capture_variables(call.global_objects());
                (call, globals.into(), addresses)
            });
            let stack = call.stack();
            let (locals, in_locals) = capture_variables(call.local_objects());
            let mut in_stack: Addresses = call.stack_objects().iter().map(Object::address).collect();
            if in_stack.len() < stack.len() {
                in_stack.insert(0, None);
            }
            CallState {
                code: call.code().clone(),
                offset: call.offset(),
                stack,
                blocks: call.blocks(),
                locals,
                globals: globals.clone(),
                aliases: Aliases::of(in_globals, &in_locals, &in_stack),
            }
        })
        .collect()
}
