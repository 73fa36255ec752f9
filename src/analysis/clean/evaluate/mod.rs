//! Runs one instruction on what is known of a frame.

mod builtins;
mod operators;
mod state;
mod value;

use hashbrown::HashSet;

pub use state::{State, Variable};
pub use value::Known;

use super::survey::Survey;
use super::variables::{parameter_count, variables_of};
use bytecode::edit::{InstructionList, Step, Value};
use bytecode::{Name, Op, VariableKind, Version};
use operators::{Computed, Operator, Stop};
use value::Collection;

/// What an instruction turned out to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It changed the stack and nothing else, and cannot fail.
    Pure,
    /// It stored or deleted a variable whose value is known, or marked a line. It cannot fail.
    Harmless,
    /// It is a branch, and this is whether it jumps.
    Decided(bool),
    /// It is sure to raise the builtin exception with this name.
    Raises(&'static str),
    Unknown,
}

/// What holds all over one code object.
pub struct Scope<'a> {
    pub survey: &'a Survey,
    pub version: Version,
    pub parameter_count: usize,
    pub inspects_variables: bool,
    /// Python 2 looks these two names up, so `while True` would count as a fixed branch in any program.
    pub trusts_true_and_false: bool,
    /// The variables that the code read before anything was removed.
    pub once_read: HashSet<u32>,
    /// The variables that nothing ever assigns.
    never_bound: HashSet<u32>,
    /// The names that the code itself assigns, as a class body does.
    own_names: HashSet<Name>,
    /// Whether names live in a plain dict. A class of Python 3 may have any mapping.
    has_plain_names: bool,
    is_module: bool,
}

impl<'a> Scope<'a> {
    pub fn new(list: &InstructionList, is_module: bool, survey: &'a Survey, version: Version) -> Self {
        let parameter_count = parameter_count(&list.code);
        let inspects_variables = survey.inspects_variables(&list.code);
        let used_by = |is_wanted: fn(Op) -> bool| -> HashSet<u32> {
            list.steps().filter(|step| is_wanted(step.op)).flat_map(|step| variables_of(step, version)).collect()
        };
        let once_read = used_by(|op| op != Op::StoreFast);
        let bound = used_by(|op| !matches!(op, Op::LoadFast | Op::LoadFastCheck));
        let is_never_bound = |index: &u32| {
            let kind = list.code.local_kinds.get(*index as usize);
            (parameter_count..list.code.locals.len()).contains(&(*index as usize))
                && kind.is_none_or(|&kind| kind == VariableKind::LOCAL)
                && !bound.contains(index)
                && !inspects_variables
        };
        let stored_name = |step: &Step| match &step.value {
            Value::Name(name, _) if step.op == Op::StoreName => Some(name.clone()),
            _ => None,
        };
        Self {
            own_names: list.steps().filter_map(stored_name).collect(),
            never_bound: once_read.iter().copied().filter(is_never_bound).collect(),
            has_plain_names: is_module || !version.is_python3(),
            trusts_true_and_false: false,
            survey,
            version,
            parameter_count,
            inspects_variables,
            once_read,
            is_module,
        }
    }

    /// Runs a step. After a branch that is decided, the state is the one on the way taken.
    pub fn execute(&self, step: &Step, state: &mut State) -> Outcome {
        match self.try_execute(step, state) {
            Ok(outcome) => outcome,
            Err(Stop::Raises(class)) => Outcome::Raises(class),
            Err(Stop::Unknown) => {
                state.run_unknown_code();
                if !matches!(step.op, Op::LoadFast | Op::LoadFastCheck | Op::LoadFastBorrow) {
                    self.forget_touched(step, state);
                }
                Outcome::Unknown
            }
        }
    }

    fn forget_touched(&self, step: &Step, state: &mut State) {
        for variable in variables_of(step, self.version).map(Variable::Fast) {
            state.forget(&variable);
        }
        if self.inspects_variables {
            state.forget_variables();
        }
    }

    /// The state is unchanged if this fails.
    fn try_execute(&self, step: &Step, state: &mut State) -> Result<Outcome, Stop> {
        if let Some(outcome) = self.use_variables(step, state) {
            return Ok(outcome);
        }
        let argument = argument_of(step);
        let pops = usize::try_from(step.op.effect(argument, self.version).pops).map_err(|_| Stop::Unknown)?;
        let operands = state.top(pops).ok_or(Stop::Unknown)?.to_vec();
        let (outcome, results) = match self.decide(step.op, &operands) {
            Some(jumps) => (Outcome::Decided(jumps), operands[..kept_by_branch(step.op, jumps)].to_vec()),
            None if matches!(step.op, Op::SetLineno | Op::NotTaken) => (Outcome::Harmless, Vec::new()),
            None => (Outcome::Pure, self.results(step, argument, operands, state)?),
        };
        state.stack.truncate(state.stack.len() - pops);
        for result in results {
            state.push(result);
        }
        Ok(outcome)
    }

    fn use_variables(&self, step: &Step, state: &mut State) -> Option<Outcome> {
        let (stores, loads): (&[u32], &[u32]) = match (step.op, &step.value) {
            (Op::StoreFast, Value::Variable(index)) => (std::slice::from_ref(index), &[]),
            (Op::StoreFastStoreFast, Value::Pair(pair)) => (pair, &[]),
            (Op::StoreFastLoadFast, Value::Pair(pair)) => pair.split_at(1),
            (Op::LoadFastLoadFast | Op::LoadFastBorrowLoadFastBorrow, Value::Pair(pair)) => (&[], pair),
            (Op::LoadFast | Op::LoadFastCheck | Op::LoadFastBorrow, Value::Variable(index)) => {
                if self.never_bound.contains(index) && self.version >= Version::V2_5 {
                    return Some(Outcome::Raises("UnboundLocalError"));
                }
                (&[], std::slice::from_ref(index))
            }
            (Op::DeleteFast, Value::Variable(index)) => {
                state.get(&Variable::Fast(*index))?;
                state.forget(&Variable::Fast(*index));
                return Some(Outcome::Harmless);
            }
            (Op::StoreName, Value::Name(name, _)) if self.has_plain_names => {
                state.top(1)?;
                state.store(Variable::Named(name.clone()));
                return Some(Outcome::Harmless);
            }
            _ => return None,
        };
        state.top(stores.len())?;
        let is_known = |index: &u32| state.get(&Variable::Fast(*index)).is_some();
        if stores.is_empty() && !loads.iter().all(is_known) {
            return None;
        }
        stores.iter().for_each(|&index| state.store(Variable::Fast(index)));
        for &index in loads {
            match state.get(&Variable::Fast(index)).cloned() {
                Some(value) => state.push(value),
                None => {
                    state.run_unknown_code();
                    return Some(Outcome::Unknown);
                }
            }
        }
        Some(if stores.is_empty() { Outcome::Pure } else { Outcome::Harmless })
    }

    /// Whether a branch jumps.
    fn decide(&self, op: Op, operands: &[Known]) -> Option<bool> {
        match operands {
            [value] if let Some(wanted) = op.jumps_if_none() => Some((*value == Known::None) == wanted),
            // From 3.13 the jump expects a `bool`.
            [value] if self.version < Version::V3_13 || matches!(value, Known::Bool(_)) => {
                Some(op.jumps_if()? == value.truth()?)
            }
            [Known::Exception(class), caught] if op == Op::JumpIfNotExcMatch => {
                Some(!builtins::matches(class, caught)?)
            }
            _ => None,
        }
    }

    /// What an instruction leaves in place of its operands.
    fn results(&self, step: &Step, argument: u32, mut operands: Vec<Known>, state: &State) -> Result<Vec<Known>, Stop> {
        let count = operands.len();
        match (step.op, &mut operands[..]) {
            (Op::Nop | Op::Precall, _) => {}
            (Op::PopTop, _) => operands.clear(),
            (Op::RotTwo | Op::RotThree | Op::RotFour | Op::RotN, all @ [_, ..]) => all.rotate_right(1),
            (Op::Swap, all @ [_, ..]) => all.swap(0, count - 1),
            (Op::DupTop | Op::DupTopTwo | Op::DupTopx, _) => operands.extend_from_within(..),
            (Op::Copy, [_, ..]) => operands.extend_from_within(..1),
            (Op::UnpackSequence, [Known::Collection(kind, items)]) if !kind.is_set() => {
                if items.len() != argument as usize {
                    return Err(Stop::Raises("ValueError"));
                }
                operands = items.iter().rev().cloned().collect();
            }
            (Op::CheckExcMatch, [Known::Exception(class), caught]) => {
                *caught = Known::Bool(builtins::matches(class, caught).ok_or(Stop::Unknown)?);
            }
            (Op::LoadGlobal, []) if matches!(step.value, Value::Name(_, 1)) => {
                operands = vec![self.result(step, argument, &[], state)?, Known::Null];
            }
            _ => operands = vec![self.result(step, argument, &operands, state)?],
        }
        Ok(operands)
    }

    /// The one value that an instruction makes of its operands.
    fn result(&self, step: &Step, argument: u32, operands: &[Known], state: &State) -> Computed {
        let (op, version) = (step.op, self.version);
        let known = match (op, &step.value, operands) {
            (Op::LoadConst, Value::Const(constant), _) => Known::of_constant(constant),
            (Op::LoadSmallInt, ..) => Some(Known::Int(argument.into())),
            (Op::LoadAssertionError, ..) => Some(Known::Builtin("AssertionError")),
            (Op::LoadCommonConstant, ..) => {
                op.choice(argument, version).and_then(|word| common_constant(word, version))
            }
            (Op::PushNull, ..) => Some(Known::Null),
            (Op::LoadName, Value::Name(name, _), _) if self.has_plain_names => {
                let builtin = || {
                    self.builtin(name)
                        .filter(|_| !self.own_names.contains(name) && (self.is_module || !self.inspects_variables))
                };
                state.get(&Variable::Named(name.clone())).cloned().or_else(builtin)
            }
            (Op::LoadGlobal, Value::Name(name, _), _) => self.builtin(name),
            (Op::BuildTuple, ..) => Collection::Tuple.of(operands.to_vec()),
            (Op::BuildList, ..) => Collection::List.of(operands.to_vec()),
            (Op::BuildSet, ..) => Collection::Set.of(operands.to_vec()),
            (Op::ListExtend | Op::SetUpdate, _, [Known::Collection(kind, empty), Known::Collection(from, items)]) => {
                let mut under = state.clone();
                under.stack.truncate(under.stack.len() - 2);
                let is_fresh = empty.is_empty() && operands[0].is_mutable() && !under.is_shared(&operands[0]);
                kind.of(items.iter().cloned()).filter(|_| is_fresh && (kind.is_set() || !from.is_set()))
            }
            (Op::CompareOp | Op::IsOp | Op::ContainsOp, _, [left, right]) => {
                op.choice(argument, version).and_then(|word| operators::compare(left, word, right)).map(Known::Bool)
            }
            (Op::CallFunction, _, [callee, arguments @ ..]) if arguments.len() == argument as usize => {
                return builtins::call(callee, arguments);
            }
            (Op::Call, _, [Known::Null, callee, arguments @ ..] | [callee, Known::Null, arguments @ ..]) => {
                return builtins::call(callee, arguments);
            }
            (Op::RaiseVarargs, _, [raised]) => return Err(raise(raised, version)),
            (Op::RaiseVarargs, _, [class @ Known::Builtin(_), message])
                if message.is_simple() && !version.is_python3() =>
            {
                return Err(raise(class, version));
            }
            (_, _, [left, right]) if let Some(operator) = Operator::of(op, argument, version) => {
                return operators::binary(left, operator, right, version);
            }
            (_, _, [operand]) => operators::unary(op, operand),
            _ => None,
        };
        known.ok_or(Stop::Unknown)
    }

    fn builtin(&self, name: &[u8]) -> Option<Known> {
        let known = match name {
            b"True" | b"False" if self.trusts_true_and_false && self.version >= Version::V2_3 => {
                Known::Bool(name == b"True")
            }
            _ => builtins::find(name, self.version)?,
        };
        (!self.survey.may_assign(name)).then_some(known)
    }
}

/// A step's argument, as far as its effect on the stack depends on it.
pub fn argument_of(step: &Step) -> u32 {
    match step.value {
        Value::Number(number) | Value::Name(_, number) => number,
        _ => 0,
    }
}

/// How many of its operands a branch leaves on the stack.
pub fn kept_by_branch(op: Op, jumps: bool) -> usize {
    match op {
        Op::JumpIfFalse | Op::JumpIfTrue => 1,
        Op::JumpIfFalseOrPop | Op::JumpIfTrueOrPop => usize::from(jumps),
        _ => 0,
    }
}

fn common_constant(word: &str, version: Version) -> Option<Known> {
    match word {
        "None" => Some(Known::None),
        "True" | "False" => Some(Known::Bool(word == "True")),
        "''" => Some(Known::Text([].into())),
        "-1" => Some(Known::Int((-1).into())),
        _ => builtins::find(word.as_bytes(), version),
    }
}

fn raise(raised: &Known, version: Version) -> Stop {
    match raised {
        Known::Exception(class) => Stop::Raises(class),
        Known::Builtin(class) if builtins::is_exception(class) => Stop::Raises(class),
        Known::None | Known::Int(_) if version >= Version::V2_5 => Stop::Raises("TypeError"),
        _ => Stop::Unknown,
    }
}
