//! The debugger's session, and what the page shows of it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::{Browser, FOLDER, Files};
use crate::limits::{MAX_MEMORY, MAX_OUTPUT, MAX_SHOWN_OUTPUT, MAX_STEPS, STRIDE};
use crate::listing::{self, Listing};
use crate::program::{Document, Program, run_of};
use crate::{Answer, message};
use debugger::{Activity, Breakpoint, CallState, Command, Console, Fetched, Motion, Session};
use pyasm::bytecode::Code;
use pyasm::disassembler::brief_name;
use vm::inspect::{CodeView, Variable};
use vm::{Ending, Stop};

/// A button of the page.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Move {
    Step,
    Over,
    Out,
    Run,
    Back,
    RunBack,
    GoTo(u64),
}

pub struct Stepper {
    program: Program,
    /// Made when a breakpoint first needs it.
    listing: Option<Listing>,
    session: Session,
    /// The last step that the run is known to reach, and whether it ends there.
    furthest: (u64, bool),
    /// Whether the last move was cut short by the stride.
    is_unfinished: bool,
}

impl Stepper {
    pub fn new(program: Program) -> Answer<Self> {
        let console = Console::default();
        let host = Browser::new(console.clone(), console.clone(), Files::new());
        let session = Session::replaying(program.to_run(), host, console, STRIDE).map_err(message)?;
        Ok(Self { program, listing: None, session, furthest: (0, false), is_unfinished: false })
    }

    /// Runs ahead by one stride and back to the start, so that the slider knows the length of a short run.
    pub fn scout(&mut self) -> Value {
        self.perform(Command::GoTo(u64::MAX));
        self.perform(Command::GoTo(0));
        self.view()
    }

    fn perform(&mut self, command: Command) {
        // A program that waits for input goes back to the instruction that asks.
        self.session.pause();
        self.session.settle();
        self.session.perform(command);
        self.note_progress();
    }

    fn note_progress(&mut self) {
        let has_ended = self.session.activity() == Activity::Paused && self.session.state().ending.is_some();
        self.furthest = self.furthest.max((self.session.step(), has_ended));
    }

    pub fn go(&mut self, command: Move, lines: &[i32]) -> Value {
        let lines = lines
            .iter()
            .filter_map(|&line| self.listing.get_or_insert_with(|| listing::of(&self.program)).line_with_code(line));
        self.session.breakpoints =
            lines.map(|line| Breakpoint::Line(self.program.document.name.clone(), line)).collect();
        self.perform(match command {
            Move::Step => Command::Forward(Motion::Step(1)),
            Move::Over => Command::Forward(Motion::Next),
            Move::Out => Command::Forward(Motion::Finish),
            Move::Run => Command::Forward(Motion::Continue),
            Move::Back => Command::Back(Motion::Step(1)),
            Move::RunBack => Command::Back(Motion::Continue),
            Move::GoTo(step) => Command::GoTo(step),
        });
        self.finish_move()
    }

    pub fn type_in(&mut self, text: &str) -> Value {
        self.session.type_in(text.as_bytes());
        self.session.settle();
        self.note_progress();
        self.finish_move()
    }

    fn finish_move(&mut self) -> Value {
        let is_paused = self.session.activity() == Activity::Paused;
        let step = self.session.step();
        self.is_unfinished = is_paused && self.session.is_cut_short();
        // What an instruction has popped is in the state before it.
        if is_paused && step > 0 && !self.is_unfinished && self.session.previous_state().is_none() {
            self.session.perform(Command::GoTo(step - 1));
            self.session.perform(Command::GoTo(step));
        }
        self.view()
    }

    pub fn view(&self) -> Value {
        let (session, state) = (&self.session, self.session.state());
        let output = session.read_console(|all| {
            String::from_utf8_lossy(&all[all.len().saturating_sub(MAX_SHOWN_OUTPUT)..]).into_owned()
        });
        // While a program reads, the state may be that of a much earlier step.
        let calls = if session.step() == state.step { &state.calls[..] } else { &[] };
        json!({
            "step": session.step(),
            "furthest": self.furthest.0,
            "isLengthKnown": self.furthest.1,
            "isUnfinished": self.is_unfinished,
            "isReading": session.activity() == Activity::Reading,
            "ending": state.ending.map(|ending| self.describe_ending(ending)),
            "hasFailed": session.uncaught().is_some() || state.ending.is_some_and(|ending| ending != Ending::Exited(0)),
            "uncaught": session.uncaught(),
            "raised": state.exception,
            "output": output,
            "depth": state.depth,
            "calls": calls.iter().map(|call| self.call(call)).collect::<Vec<_>>(),
            "effect": self.last_effect(),
        })
    }

    fn describe_ending(&self, ending: Ending) -> String {
        match ending {
            Ending::Stopped(Stop::Cancelled) => format!("Stopped: {}.", self.session.failure().unwrap_or_default()),
            ending => describe_ending(ending),
        }
    }

    /// The index of a code object among those of the program, unless it comes from elsewhere.
    fn index_of(&self, code: &CodeView) -> Option<usize> {
        if let Some(text) = &self.program.text {
            return code.origin.as_ref().filter(|origin| Arc::ptr_eq(&origin.text, text)).map(|origin| origin.index);
        }
        let key = |code: &Code| (code.first_line, code.filename.clone(), code.name.clone(), code.bytecode.clone());
        self.program.pyc.code.walk().position(|own| key(own) == key(&code.fields))
    }

    fn call(&self, call: &CallState) -> Value {
        let code = &call.code;
        let next = Fetched::at(&call.code, self.program.opcodes(), call.offset);
        let variables = |variables: &[Variable], aliases: &[Option<usize>]| -> Value {
            let rows = variables.iter().zip(aliases);
            rows.map(|((name, value), alias)| json!({ "name": name, "value": value, "alias": alias })).collect()
        };
        let stack =
            call.stack.iter().zip(&call.aliases.stack).map(|(value, alias)| json!({ "value": value, "alias": alias }));
        let blocks = call
            .blocks
            .iter()
            .map(|block| format!("{:?} to {}, stack depth {}", block.kind, block.target, block.level));
        let operand = next.instruction.ok().map(|instruction| instruction.operand().noun());
        json!({
            "name": code.name,
            "file": brief_name(&code.fields.filename),
            "code": self.index_of(code),
            "offset": call.offset,
            "line": code.line_at(call.offset),
            "next": {
                "bytes": next.hex(),
                "mnemonic": next.mnemonic(),
                "argument": next.argument(),
                "operand": operand,
                "value": next.meaning(),
                "meaning": next.instruction.map_or_else(message, |instruction| instruction.op.meaning().to_owned()),
                "takes": next.operand_count(),
            },
            "stack": stack.collect::<Value>(),
            "blocks": blocks.collect::<Value>(),
            "locals": variables(&call.locals, &call.aliases.locals),
            "globals": variables(&call.globals, &call.aliases.globals),
            "constants": code.constants,
            "names": code.fields.names.iter().map(|name| brief_name(name)).collect::<Value>(),
        })
    }

    /// What the last instruction has popped from the stack that is shown, and how many values it has pushed.
    fn last_effect(&self) -> Option<Value> {
        let before = self.session.previous_state()?;
        let after = self.session.state();
        let stack = &after.calls.first()?.stack;
        let call = before.calls.get(before.depth.checked_sub(after.depth)?)?;
        let instruction = Fetched::at(&call.code, self.program.opcodes(), call.offset);
        // A call that has waited for another took its operands before that one began.
        let taken = if before.depth == after.depth { instruction.operand_count() } else { 0 };
        let unchanged = call.stack.iter().zip(stack).take_while(|(old, new)| old == new).count();
        let kept = call.stack.len().saturating_sub(taken).min(unchanged);
        Some(json!({ "mnemonic": instruction.mnemonic(), "popped": call.stack[kept..], "pushed": stack.len() - kept }))
    }
}

fn describe_ending(ending: Ending) -> String {
    let limit = match ending {
        Ending::Exited(0) => return "The program has ended.".to_owned(),
        Ending::Exited(status) => return format!("The program has ended with status {status}."),
        Ending::Stopped(Stop::Fuel) => {
            format!("{} million instructions. Is there an endless loop?", MAX_STEPS / 1_000_000)
        }
        Ending::Stopped(Stop::Memory) => format!("{} MiB of memory.", MAX_MEMORY >> 20),
        Ending::Stopped(Stop::Output) => format!("{} MiB of output.", MAX_OUTPUT >> 20),
        Ending::Stopped(other) => return format!("Stopped: {other}."),
    };
    format!("Stopped at the limit of {limit}")
}

/// Runs the file that the first argument names, with no input. It may import and read the others.
pub fn run_to_end(files: Files, arguments: &[String], fuel: Option<u64>) -> Answer {
    let (name, bytes) = arguments.first().and_then(|name| files.get_key_value(name)).ok_or("there is no such file")?;
    let mut run = if name.ends_with(".pyc") {
        run_of(bytes.clone(), &[])
    } else {
        Program::of(&Document { name: name.clone(), text: String::from_utf8_lossy(bytes).into() })?.to_run()
    };
    run.arguments = arguments.iter().map(Into::into).collect();
    run.import_path = vec![FOLDER.into()];
    run.limits.fuel = fuel.or(run.limits.fuel);
    let output = Console::with_input(Vec::new());
    let errors = Console::default();
    let ending = run.execute(Browser::new(output.clone(), errors.clone(), files)).map_err(message)?;
    let text = |console: Console| console.read(usize::MAX, |bytes| String::from_utf8_lossy(bytes).into_owned());
    let status = if let Ending::Exited(status) = ending { Some(status) } else { None };
    Ok(json!({ "output": text(output), "errors": text(errors), "status": status, "ending": describe_ending(ending) }))
}
