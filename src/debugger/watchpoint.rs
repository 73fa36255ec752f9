//! A value whose changes stop a motion. Each replay makes the objects anew, so it is found by name at every step.

use std::fmt;
use std::sync::Arc;

use super::Path;
use bytecode::Flags;
use vm::inspect::{Call, CodeView, Detail, Object};

/// How many characters of each value a change shows.
const EXCERPT: usize = 24;
/// How many of them come before the first difference.
const LEAD_IN: usize = 8;

/// A variable, or a part of its value. [`Question::Watch`](super::Question::Watch) makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watchpoint {
    path: Path,
    scope: Scope,
}

/// Where the variable lives.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Scope {
    /// In the module of this name.
    Module(String),
    /// In the call that began at this step.
    Call(u64),
    /// In whichever generator of this code is running.
    Generator(Arc<CodeView>),
}

/// What a watchpoint sees at one step.
#[derive(Default)]
pub(super) struct Sample {
    /// The step at which the call that holds the variable began or was resumed.
    entered: Option<u64>,
    value: Option<String>,
}

impl Watchpoint {
    /// `entered` gives the step at which a call began or was resumed.
    pub(super) fn new(path: Path, call: Call<'_>, entered: impl Fn(Call<'_>) -> u64) -> Result<Self, String> {
        let name = path.variable().ok_or("only a variable can be watched, not a slot of the stack")?;
        let scope = match call.module_name().filter(|_| call.local(name).is_none()) {
            Some(module) => Scope::Module(module),
            None if call.code().fields.flags & Flags::GENERATOR != 0 => Scope::Generator(call.code().clone()),
            None => Scope::Call(entered(call)),
        };
        Ok(Self { path: path.with_fixed_indexes(call)?, scope })
    }

    /// Whether the variable is a global.
    pub(super) fn is_global(&self) -> bool {
        matches!(self.scope, Scope::Module(_))
    }

    pub(super) fn sample(&self, innermost: Call<'_>, entered: impl Fn(Call<'_>) -> u64) -> Sample {
        let name = self.path.variable().unwrap_or_default();
        let mut calls = std::iter::successors(Some(innermost), Call::caller);
        let holder = match &self.scope {
            Scope::Module(module) => {
                return Sample { entered: None, value: self.show(innermost.in_module(module, name), innermost) };
            }
            Scope::Call(step) => calls.find(|&call| entered(call) <= *step).filter(|&call| entered(call) == *step),
            Scope::Generator(code) => calls.find(|call| call.code() == code),
        };
        let Some(call) = holder else { return Sample::default() };
        let root = call.local(name).unwrap_or_else(|| call.global(name));
        Sample { entered: Some(entered(call)), value: self.show(root, call) }
    }

    fn show<'a>(&self, root: Option<Object<'a>>, call: Call<'a>) -> Option<String> {
        Some(self.path.follow(root?, call).ok()?.show(Detail::Whole))
    }

    /// The change between two consecutive steps, in words. `call` is the innermost at the later one.
    pub(super) fn change(&self, before: &Sample, after: &Sample, call: Call<'_>) -> Option<String> {
        let old = match after.entered {
            same if same == before.entered => before.value.as_deref(),
            // A new call binds its parameters. To end a call or to resume a generator changes nothing.
            Some(_) if call.offset() == 0 => None,
            _ => return None,
        };
        let new = after.value.as_deref();
        if old == new {
            return None;
        }
        let pairs = old.unwrap_or_default().chars().zip(new.unwrap_or_default().chars());
        let common = pairs.take_while(|(old, new)| old == new).count();
        let start = if common + LEAD_IN < EXCERPT { 0 } else { common - LEAD_IN };
        Some(format!("{} from {} to {}", self.path, excerpt(old, start), excerpt(new, start)))
    }
}

impl Sample {
    pub fn has_value(&self) -> bool {
        self.value.is_some()
    }
}

fn excerpt(value: Option<&str>, start: usize) -> String {
    let Some(value) = value else { return "nothing".to_owned() };
    let mut rest = value.chars().skip(start);
    let part: String = rest.by_ref().take(EXCERPT).collect();
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{part}{}", dots(start > 0), dots(rest.next().is_some()))
}

impl fmt::Display for Watchpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(out)
    }
}
