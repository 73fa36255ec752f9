//! The machine at one moment, as plain data.

use std::sync::Arc;

use crate::limits::MAX_SHOWN_CALLS;
use vm::Ending;
use vm::inspect::{Block, Call, CodeView, Variable};

/// All that the debugger shows between two instructions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// How many instructions have begun.
    pub step: u64,
    /// How many calls are in progress.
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
}

pub(super) fn capture_calls(innermost: Call<'_>) -> Vec<CallState> {
    let mut last: Option<(Call<'_>, Arc<[Variable]>)> = None;
    let calls = std::iter::successors(Some(innermost), Call::caller).take(MAX_SHOWN_CALLS);
    calls
        .map(|call| {
            last.take_if(|(callee, _)| !callee.shares_globals(&call));
            let (_, globals) = last.get_or_insert_with(|| (call, call.globals().into()));
            CallState {
                code: call.code().clone(),
                offset: call.offset(),
                stack: call.stack(),
                blocks: call.blocks(),
                locals: call.locals(),
                globals: globals.clone(),
            }
        })
        .collect()
}
