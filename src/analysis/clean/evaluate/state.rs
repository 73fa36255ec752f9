//! What is known about a frame at one point.

use std::collections::BTreeMap;

use super::Known;
use crate::limits::MAX_KNOWN_VALUES;
use bytecode::Name;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// A slot of a function, which no other code can assign.
    Fast(u32),
    /// A variable of a module, which any code that runs may change.
    Named(Name),
}

/// Two known lists or sets may be one object. So when track is lost of a reference to any, all are forgotten.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct State {
    /// The values on top of the stack. Those under them are not known.
    pub stack: Vec<Known>,
    variables: BTreeMap<Variable, Known>,
}

impl State {
    pub fn push(&mut self, value: Known) {
        if self.stack.len() == MAX_KNOWN_VALUES {
            self.forget_stack();
        }
        self.stack.push(value);
    }

    /// The values on top, if so many are known.
    pub fn top(&self, count: usize) -> Option<&[Known]> {
        self.stack.get(self.stack.len().checked_sub(count)?..)
    }

    pub fn get(&self, variable: &Variable) -> Option<&Known> {
        self.variables.get(variable)
    }

    /// Moves the top value into a variable.
    pub fn store(&mut self, variable: Variable) {
        self.variables.remove(&variable);
        let Some(value) = self.stack.pop() else { return };
        if self.variables.len() == MAX_KNOWN_VALUES {
            self.forget_variables();
            if value.is_mutable() {
                return;
            }
        }
        self.variables.insert(variable, value);
    }

    /// Whether a value that is no longer in here may have another reference that still is.
    pub fn is_shared(&self, value: &Known) -> bool {
        value.is_mutable() && self.stack.iter().chain(self.variables.values()).any(|other| other == value)
    }

    pub fn forget(&mut self, variable: &Variable) {
        if self.variables.remove(variable).is_some_and(|value| value.is_mutable()) {
            self.forget_mutable_values();
        }
    }

    pub fn forget_variables(&mut self) {
        self.keep_variables(|_, _| false);
    }

    /// What is left after code ran of which nothing is known. It may have got hold of anything on the stack.
    pub fn run_unknown_code(&mut self) {
        self.forget_stack();
        self.keep_variables(|variable, _| matches!(variable, Variable::Fast(_)));
    }

    fn keep_variables(&mut self, is_kept: impl Fn(&Variable, &Known) -> bool) {
        let loses_reference = self.variables.iter().any(|(name, value)| value.is_mutable() && !is_kept(name, value));
        self.variables.retain(|variable, value| is_kept(variable, value));
        if loses_reference {
            self.forget_mutable_values();
        }
    }

    pub fn forget_stack(&mut self) {
        if self.stack.iter().any(Known::is_mutable) {
            self.forget_mutable_values();
        }
        self.stack.clear();
    }

    fn forget_mutable_values(&mut self) {
        self.variables.retain(|_, value| !value.is_mutable());
        let last_mutable = self.stack.iter().rposition(Known::is_mutable);
        self.stack.drain(..last_mutable.map_or(0, |last| last + 1));
    }

    /// Keeps what also holds on another path, and tells whether anything was lost.
    pub fn meet(&mut self, other: &Self) -> bool {
        let size = self.stack.len() + self.variables.len();
        let shared =
            self.stack.iter().rev().zip(other.stack.iter().rev()).take_while(|(own, other)| own == other).count();
        let loses_reference = |stack: &[Known]| stack[..stack.len() - shared].iter().any(Known::is_mutable);
        let is_lost_here =
            |(variable, value): (&Variable, &Known)| value.is_mutable() && self.get(variable) != Some(value);
        let is_escaping =
            loses_reference(&self.stack) || loses_reference(&other.stack) || other.variables.iter().any(is_lost_here);
        self.stack.drain(..self.stack.len() - shared);
        self.keep_variables(|variable, value| other.get(variable) == Some(value));
        if is_escaping {
            self.forget_mutable_values();
        }
        self.stack.len() + self.variables.len() != size
    }
}

#[cfg(test)]
mod tests {
    use super::super::value::Collection;
    use super::*;

    const X: Variable = Variable::Fast(0);

    fn int(value: i64) -> Known {
        value.into()
    }

    fn state(x: Known, stack: &[Known]) -> State {
        State { stack: stack.to_vec(), variables: [(X, x)].into() }
    }

    #[test]
    fn paths_that_meet_keep_what_they_agree_on_from_the_top_of_the_stack_down() {
        let mut met = state(int(1), &[int(2), int(3), int(4)]);
        assert!(!met.meet(&met.clone()));
        assert!(met.meet(&state(int(1), &[int(2), int(0), int(4)])));
        assert_eq!(met, state(int(1), &[int(4)]));
        assert!(met.meet(&state(int(0), &[int(4)])));
        assert_eq!(met.get(&X), None);
    }

    #[test]
    fn unknown_code_may_change_a_module_variable_but_no_local() {
        let mut known = state(int(1), &[int(2)]);
        let named = Variable::Named(b"y"[..].into());
        known.store(named.clone());
        known.run_unknown_code();
        assert_eq!((known.get(&X), known.get(&named)), (Some(&int(1)), None));
    }

    #[test]
    fn a_list_is_forgotten_once_unknown_code_may_hold_it() {
        let list = Collection::List.of([int(1)]).unwrap();
        let mut kept = state(list.clone(), &[]);
        let mut passed = state(list.clone(), std::slice::from_ref(&list));
        kept.run_unknown_code();
        passed.run_unknown_code();
        assert_eq!((kept.get(&X), passed.get(&X)), (Some(&list), None));
    }
}
