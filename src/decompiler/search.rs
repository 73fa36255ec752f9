//! Reads, writes, compiles and compares, until each unit is proved or has run out of readings.

use std::sync::Arc;

use bumpalo::Bump;
use compiler::tree::Block;
use compiler::{ConstantFolder, Origin};

use crate::builder::Builder;
use crate::declarations::{self, Declarations};
use crate::graph::Graph;
use crate::limits::{MAX_ROUNDS, max_source_size};
use crate::read::{self, Body, Surroundings};
use crate::reading::{Layout, Reading, looks_optimized, readings};
use crate::unit::{MODULE, Unit, UnitId};
use crate::write::{self, Fragments, Plan, Written};
use crate::{DecompileError, listing, proof, stand_in};
use bytecode::literal::printable;
use bytecode::{Code, Object, Opcodes, Version};

/// The source of a module, and for each unit the reason why it is not proved, if it is not.
pub struct Answer {
    pub text: String,
    pub reasons: Vec<Option<String>>,
    /// Whether a statement seems to have been put in after compiling.
    pub has_inserted_code: bool,
}

/// How far the search has got with one unit.
struct Attempts {
    /// The readings that are left, the next one last.
    untried: Vec<Reading>,
    likeliest: Reading,
    /// Why the likeliest reading failed, in its last layout.
    reason: Option<String>,
    is_given_up: bool,
}

pub struct Search<'a> {
    units: &'a [Unit<'a>],
    arena: &'a Bump,
    input_size: usize,
    /// A listing is cut short past this many bytes, but then the source is too large and is refused.
    room_for_listings: usize,
    optimizes: bool,
    has_inserted_code: bool,
    declarations: Vec<Declarations<'a>>,
    attempts: Vec<Attempts>,
    plans: Vec<Plan>,
    /// `None` for a unit that has to be read again.
    bodies: Vec<Option<Body<'a>>>,
}

impl<'a> Search<'a> {
    pub fn new(units: &'a [Unit<'a>], arena: &'a Bump, input_size: usize, optimizes: bool) -> Self {
        let (mut attempts, mut plans) = (Vec::new(), Vec::new());
        for unit in units {
            let mut untried = readings(unit, optimizes);
            let likeliest = untried.remove(0);
            plans.push(Plan { reading: likeliest, notes: Vec::new() });
            untried.reverse();
            attempts.push(Attempts { untried, likeliest, reason: None, is_given_up: false });
        }
        let declarations = declarations::of_module(units);
        let bodies = vec![None; units.len()];
        let room_for_listings = max_source_size(input_size);
        Self {
            units,
            arena,
            input_size,
            room_for_listings,
            optimizes,
            has_inserted_code: false,
            declarations,
            attempts,
            plans,
            bodies,
        }
    }

    /// `finish` makes the whole file of the statements. What it gives is what is proved.
    pub fn run(mut self, finish: impl Fn(&str) -> String) -> Result<Answer, DecompileError> {
        for _ in 0..MAX_ROUNDS {
            let body = self.read_units();
            let written = self.write(body)?;
            let text = finish(&written.text);
            let failures = self.check(written, &text);
            if failures.is_empty() {
                let reasons = self.attempts.into_iter().map(|unit| unit.reason.filter(|_| unit.is_given_up));
                return Ok(Answer { text, has_inserted_code: self.has_inserted_code, reasons: reasons.collect() });
            } else if !self.retry(failures) {
                break;
            }
        }
        self.list_all(finish)
    }

    /// What is wrong with an answer. `file` is its statements with their heading.
    fn check(&self, written: Written, file: &str) -> Vec<Failure> {
        let beyond_remedy = |(unit, reason)| Failure { unit, reason, remedy: Remedy::None };
        if !written.faults.is_empty() {
            return written.faults.into_iter().map(beyond_remedy).collect();
        }
        match self.compile(file) {
            Ok(compiled) => self.compare(&compiled),
            Err(error) => {
                let unit = written.unit_at((error.span.start + written.text.len()).saturating_sub(file.len()));
                let reason = format!("its source does not compile: {}", printable(error.message.as_bytes()));
                vec![beyond_remedy((unit, reason))]
            }
        }
    }

    fn builder(&self, id: UnitId) -> Builder<'a> {
        Builder { arena: self.arena, graph: &self.units[id].graph }
    }

    /// Reads each unit that needs it, after its children. Gives the statements of the module.
    fn read_units(&mut self) -> Block<'a> {
        let mut folder = ConstantFolder::for_input(self.input_size);
        for (id, unit) in self.units.iter().enumerate().rev() {
            while self.bodies[id].is_none() {
                let build = self.builder(id);
                let declarations = &self.declarations[id];
                let mut has_inserted_code = false;
                let body = if self.attempts[id].is_given_up {
                    Ok(stand_in::body(unit, build, declarations, self.units, &self.bodies))
                } else {
                    let surroundings = Surroundings {
                        units: self.units,
                        bodies: &self.bodies,
                        folder: &mut folder,
                        has_inserted_code: &mut has_inserted_code,
                    };
                    read::read(unit, build, self.plans[id].reading, declarations, surroundings)
                };
                self.has_inserted_code |= has_inserted_code && self.plans[id].reading == self.attempts[id].likeliest;
                // The parent's tree holds the old body.
                self.bodies[unit.parent] = None;
                match body {
                    Ok(body) => self.bodies[id] = Some(body),
                    Err(reason) => self.advance(Failure { unit: id, reason, remedy: Remedy::OtherTree }),
                }
            }
        }
        match self.bodies[MODULE] {
            Some(Body::Block(_, block)) => block,
            _ => &[],
        }
    }

    fn write(&self, body: Block<'a>) -> Result<Written, DecompileError> {
        let limit = max_source_size(self.input_size);
        write::module(self.units, &self.plans, body, limit).ok_or(DecompileError::TooLarge(limit))
    }

    fn compile(&self, text: &str) -> Result<Code, Box<compiler::CompileError>> {
        let flags = if self.optimizes { 0 } else { compiler::DONT_OPTIMIZE };
        compiler::compile(text.as_bytes(), &compiler::Options { flags, origin: Origin::File, ..Default::default() })
            .map(|compiled| compiled.code)
    }

    /// Compares from the module inwards.
    fn compare(&self, compiled: &Code) -> Vec<Failure> {
        let mut failures = Vec::new();
        let mut folder = ConstantFolder::for_input(2 * self.input_size);
        let mut pending = vec![(MODULE, compiled)];
        let mut seen = foldhash::HashSet::default();
        while let Some((id, compiled)) = pending.pop() {
            let unit = &self.units[id];
            if !seen.insert((id, std::ptr::from_ref(compiled))) {
                continue;
            }
            let inner = compiled.nested();
            if self.attempts[id].is_given_up {
                // A lambda of the declarations may come ahead of the children.
                match inner.len().checked_sub(unit.children.len()) {
                    Some(first) => {
                        pending.extend(unit.children.iter().zip(&inner[first..]).map(|(&id, code)| (id, &***code)))
                    }
                    None => {
                        let reason = "code inside it is not proved, and has no stand-in".to_owned();
                        failures.push(Failure { unit: id, reason, remedy: Remedy::None });
                    }
                }
                continue;
            }
            let mut graph = Graph::decode(compiled, Opcodes::of(Version::V2_7));
            graph.link();
            match proof::compare(unit, &graph, &mut folder) {
                Ok(pairs) => pending.extend(pairs.into_iter().filter_map(|(original, other)| {
                    let Object::Code(code) = &compiled.consts[other as usize] else { return None };
                    Some((*unit.child_at.get(&original)?, &**code))
                })),
                Err(reason) => {
                    let is_as_planned =
                        !self.optimizes || looks_optimized(&graph) == self.plans[id].reading.is_optimized;
                    let remedy = if is_as_planned { Remedy::OtherTree } else { Remedy::OtherLayout };
                    failures.push(Failure { unit: id, reason, remedy });
                    pending.extend(self.namesakes(unit, &inner));
                }
            }
        }
        self.innermost(failures)
    }

    /// Pairs the definitions inside a unit that failed, so that they need not wait for it. They are compared again when
    /// it is settled.
    fn namesakes<'c>(&self, unit: &Unit<'_>, compiled: &[&'c Arc<Code>]) -> Vec<(UnitId, &'c Code)> {
        let originals = unit.children.iter().copied().filter(|&child| !self.units[child].kind.is_expression());
        let pairs = originals.zip(compiled.iter().map(|&code| &**code).filter(|code| !code.name.starts_with(b"<")));
        pairs.take_while(|&(child, code)| self.units[child].code().name == code.name).collect()
    }

    /// The length of a function's text can keep the code around it from being optimized. So a unit is not blamed while
    /// one inside it is still to change.
    fn innermost(&self, mut failures: Vec<Failure>) -> Vec<Failure> {
        let mut holds_failure = vec![false; self.units.len()];
        for &Failure { mut unit, .. } in &failures {
            while unit != MODULE {
                unit = self.units[unit].parent;
                holds_failure[unit] = true;
            }
        }
        failures.retain(|failure| !holds_failure[failure.unit]);
        failures
    }

    /// Moves each unit that failed on to its next reading. False if even the module's stand-in is at fault.
    fn retry(&mut self, mut failures: Vec<Failure>) -> bool {
        failures.sort_by_key(|failure| failure.unit);
        failures.dedup_by_key(|failure| failure.unit);
        for mut failure in failures {
            while self.attempts[failure.unit].is_given_up {
                if failure.unit == MODULE {
                    return false;
                }
                failure.unit = self.units[failure.unit].parent;
            }
            self.advance(failure);
        }
        true
    }

    /// Drops the readings that the failure rules out, and takes the next.
    fn advance(&mut self, Failure { unit, reason, remedy }: Failure) {
        let attempts = &mut self.attempts[unit];
        let failed = self.plans[unit].reading;
        if failed.has_same_tree(attempts.likeliest) {
            attempts.reason = Some(reason);
        }
        match remedy {
            Remedy::OtherLayout => {}
            Remedy::OtherTree => attempts.untried.retain(|reading| !reading.has_same_tree(failed)),
            Remedy::None => attempts.untried.clear(),
        }
        self.bodies[unit] = None;
        match attempts.untried.pop() {
            Some(reading) => self.plans[unit].reading = reading,
            None => self.give_up(unit),
        }
    }

    fn give_up(&mut self, id: UnitId) {
        let attempts = &mut self.attempts[id];
        attempts.is_given_up = true;
        let reason = attempts.reason.get_or_insert_with(|| "the module's source could not be put together".to_owned());
        // A comment on one of the first two lines could declare an encoding, so those hold nothing from the file.
        let mut notes = vec![
            "NOT PROVED. Running this raises an exception.".to_owned(),
            String::new(),
            format!("Reason: {reason}"),
            String::new(),
        ];
        let fragments = Fragments::new(self.units, &self.plans, id, self.room_for_listings);
        notes.extend(listing::lines(self.builder(id), fragments));
        self.room_for_listings = self.room_for_listings.saturating_sub(notes.iter().map(String::len).sum());
        self.plans[id] = Plan { notes, reading: Reading { layout: Layout::Natural, ..self.plans[id].reading } };
    }

    /// The last resort: one comment that lists every unit.
    fn list_all(mut self, finish: impl Fn(&str) -> String) -> Result<Answer, DecompileError> {
        let mut notes = Vec::new();
        for (id, unit) in self.units.iter().enumerate() {
            if !self.attempts[id].is_given_up {
                self.give_up(id);
            }
            if id != MODULE {
                notes.extend([String::new(), format!("The code object {}:", printable(&unit.code().name))]);
            }
            notes.append(&mut self.plans[id].notes);
        }
        self.plans[MODULE].notes = notes;
        let build = self.builder(MODULE);
        let text = finish(&self.write(build.list(&[stand_in::failure(build)]))?.text);
        Ok(Answer {
            text,
            has_inserted_code: self.has_inserted_code,
            reasons: self.attempts.into_iter().map(|unit| unit.reason).collect(),
        })
    }
}

struct Failure {
    unit: UnitId,
    reason: String,
    remedy: Remedy,
}

/// What could still prove a unit that failed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    /// The peephole pass ran where it should not have, or the reverse.
    OtherLayout,
    OtherTree,
    None,
}
