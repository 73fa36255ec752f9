//! Puts what the verifier found in terms of the text, with the way that led there and a cure.

use super::encode::Encoded;
use super::link::Linker;
use super::syntax::Unit;
use bytecode::diagnostic::Diagnostic;
use bytecode::flow::{Finding, Flow, Problem};
use bytecode::{Code, DecodeError, Instruction, Op, Version, usual};

/// How many of the instructions ahead of an underflow are shown.
const SHOWN_STEPS: usize = 5;

/// A code object that has been built, and all that is known about it.
#[derive(Clone, Copy)]
pub struct Subject<'s, 'a> {
    pub unit: &'a Unit<'s>,
    pub encoded: &'a Encoded<'s>,
    pub code: &'a Code,
    pub flow: &'a Flow,
}

impl<'s> Subject<'s, '_> {
    pub fn text_at(&self, offset: usize) -> &'s str {
        self.encoded.place_at(offset).map_or(self.unit.at, |place| place.at)
    }

    pub fn instruction_at(&self, offset: usize) -> Option<&Instruction> {
        self.flow.layout.piece_at(offset)?.instruction()
    }

    fn steps_to(&self, offset: usize) -> &[(usize, i32)] {
        self.flow.trails.iter().find(|trail| trail.offset == offset).map_or(&[], |trail| &trail.steps)
    }

    /// For a loop that grows the stack: the instruction whose value stays there, and how many stay on each pass.
    fn leftover(&self, head: usize) -> Option<(usize, i32)> {
        let steps = self.steps_to(head);
        let (&(_, before), &(last, ahead_of_last)) =
            steps.first().filter(|(first, _)| *first == head).zip(steps.last())?;
        let effect = self.instruction_at(last)?.effect();
        let growth = i64::from(ahead_of_last) + effect.pushes as i64 - effect.pops as i64 - i64::from(before);
        let writes_lowest = |&&(offset, depth): &&(usize, i32)| {
            let effect = self.instruction_at(offset).map(Instruction::effect);
            effect.is_some_and(|effect| effect.pushes > 0 && i64::from(depth) - effect.pops as i64 <= before.into())
        };
        Some((steps.iter().rfind(writes_lowest)?.0, i32::try_from(growth).ok().filter(|&growth| growth > 0)?))
    }
}

pub fn values(count: i32) -> String {
    format!("{count} value{}", if count == 1 { "" } else { "s" })
}

impl<'s> Linker<'s, '_> {
    pub(super) fn report_findings(&mut self, subject: Subject<'s, '_>) {
        let Subject { unit, encoded, flow, .. } = subject;
        if encoded.bytecode.is_empty() {
            let what = if unit.parent.is_some() { "this code object" } else { "the file" };
            return self.log.error(unit.at, format!("{what} is empty: it holds no instructions"));
        }
        let is_excused = |finding: &&Finding| encoded.place_at(finding.offset).is_some_and(|place| place.is_faulty);
        let mut faults = flow.faults().filter(|fault| !is_excused(fault)).peekable();
        let is_sound = faults.peek().is_none();
        for fault in faults {
            let error = Diagnostic::error(self.log.span(subject.text_at(fault.offset)), fault.problem.to_string());
            let error = self.explain(error, fault, subject);
            self.log.add(error);
        }
        if let Some(note) = flow.varying_depth().filter(|_| is_sound && unit.settings.stack.is_none()) {
            self.report_varying_depth(note, subject);
        } else if flow.findings.is_empty() {
            self.lint(subject);
        }
    }

    fn explain(&self, mut error: Diagnostic, fault: &Finding, subject: Subject<'s, '_>) -> Diagnostic {
        let version = self.program.opcodes.version();
        let help = match fault.problem {
            Problem::Undecodable(DecodeError::PastEnd) => "end with `LOAD_CONST None` and `RETURN_VALUE`",
            Problem::JumpOutside { target, length } if target == length => {
                "nothing follows the label; end with `LOAD_CONST None` and `RETURN_VALUE`"
            }
            Problem::JumpOutside { .. } => "a bare number counts bytes; jump to a label instead",
            Problem::StackUnderflow { op, holds, .. } => {
                let steps = subject.steps_to(fault.offset);
                for pair in steps[steps.len().saturating_sub(SHOWN_STEPS + 1)..].windows(2) {
                    let label = format!("after this the stack holds {}", values(pair[1].1));
                    error = error.with_related(self.log.span(subject.text_at(pair[0].0)), label);
                }
                underflow_help(op, holds, version)
            }
            Problem::EndlessGrowth => {
                if let Some((source, count)) = subject.leftover(fault.offset) {
                    let label = format!("each pass leaves {}, starting with this result", values(count));
                    error = error.with_related(self.log.span(subject.text_at(source)), label);
                }
                "drop an unused value with `POP_TOP`, and give the loop a way out"
            }
            Problem::EndlessShrinking => "jump back to where the loop's values are pushed, and give the loop a way out",
            Problem::BlockUnderflow(Op::BreakLoop | Op::ContinueLoop) => {
                "open the loop with `SETUP_LOOP`, or use a plain jump"
            }
            Problem::BlockUnderflow(_) => "each path must pass one `SETUP_` instruction for each block that it closes",
            Problem::BlockOverflow(_) => {
                "close the block with `POP_BLOCK`, or jump back to below the `SETUP_` instruction"
            }
            Problem::HandlerTooDeep { .. } => {
                "start the range before its values are pushed, or give a smaller depth in brackets"
            }
            Problem::MissingLoopEnd(_) => match version {
                Version::V3_12 => "put `END_FOR` right after the label",
                Version::V3_13 => "put `END_FOR` and `POP_TOP` right after the label",
                _ => "put `END_FOR` and `POP_ITER` right after the label",
            },
            Problem::NotACell(_) => "declare the variable with `.cells` or `.free`",
            _ => "if this is meant, put `.faulty` on the line before",
        };
        error.with_help(help)
    }

    fn report_varying_depth(&mut self, note: &Finding, subject: Subject<'s, '_>) {
        let spare = usual::STACK_ALLOWANCE;
        let Some((source, count)) = subject.leftover(note.offset) else {
            let message = format!("{}; it gets {spare} spare slots unless `.stack` sets a size", note.problem);
            return self.log.warning(subject.text_at(note.offset), message);
        };
        let head = self.log.span(subject.text_at(note.offset));
        let message = format!(
            "this loop changes the depth of the stack: each pass leaves {}, starting with this result",
            values(count)
        );
        let help = format!(
            "drop an unused value with `POP_TOP`; if the stack is meant to grow past {spare}, or to silence this, set `.stack`"
        );
        self.log.warning_with(subject.text_at(source), message, |warning| {
            warning.with_related(head, "the loop starts here").with_help(help)
        });
    }
}

fn underflow_help(op: Op, holds: i32, version: Version) -> &'static str {
    match op {
        Op::ReturnValue => "push the value to return first; `LOAD_CONST None` will do",
        Op::Call | Op::CallKw | Op::Precall if version >= Version::V3_13 => {
            "push the function, then `PUSH_NULL`, then as many arguments as the operand counts"
        }
        Op::Call | Op::Precall => "push `PUSH_NULL`, then the function, then as many arguments as the operand counts",
        Op::CallFunction => "push the function, then as many arguments as the operand counts",
        Op::MakeFunction if op.effect(0, version).pops > 1 => {
            "push any defaults, then the code, then its name as a string"
        }
        Op::MakeFunction => "push any defaults, then the code with `LOAD_CONST @name`",
        Op::ImportName => "push the level and the from-list first: `LOAD_CONST (0)` and `LOAD_CONST None`",
        Op::ForIter => "the iterator must stay on the stack from `GET_ITER` until the loop ends",
        _ if holds == 0 => {
            "push what it needs first; an instruction takes its operands off the stack, so a value that is used twice is loaded twice"
        }
        _ => "push all that it needs first; `pyasm opcodes NAME` shows what an instruction takes",
    }
}
