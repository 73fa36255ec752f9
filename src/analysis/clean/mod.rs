//! An equivalent module without the obfuscation.
//!
//! Each code object becomes a graph of blocks. Constants are propagated through it, which shows the branches that go
//! one way and the exceptions that are sure to come. What is left is laid out as a compiler would. A code object with
//! no sign of obfuscation keeps its bytes.

mod blocks;
mod evaluate;
mod fold;
mod order;
mod propagate;
mod report;
mod signs;
mod survey;
mod trap;
mod variables;
mod write;

use std::sync::Arc;

pub use report::{Obstacle, Report};
pub(crate) use variables::parameter_count;

use crate::limits::MAX_CLEANING_ROUNDS;
use crate::names::child_name;
use blocks::Blocks;
use bytecode::edit::InstructionList;
use bytecode::flow::Flow;
use bytecode::{Code, Object, Opcodes, descend};
use evaluate::Scope;
use survey::Survey;
use variables::Renamer;

/// What [`clean`] made.
#[derive(Debug, Clone)]
pub struct Cleaned {
    /// The module. It is the very one that was given if nothing changed.
    pub code: Arc<Code>,
    /// What was done, and what was left alone.
    pub report: Report,
}

/// Cleans a module and all the code in it. Any bytes will do. The result uses the same opcodes.
pub fn clean(module: &Arc<Code>, opcodes: &Opcodes) -> Cleaned {
    let survey = Survey::of(module, opcodes);
    let mut cleaner =
        Cleaner { opcodes, renamer: Renamer::new(module, &survey), survey: &survey, report: Report::default() };
    let code = match survey.self_inspection() {
        Some(obstacle) => {
            cleaner.report.left_alone.push((child_name("", module), obstacle));
            module.clone()
        }
        None => cleaner.tree(module, "", 0),
    };
    Cleaned { code, report: cleaner.report }
}

struct Cleaner<'a> {
    opcodes: &'a Opcodes,
    survey: &'a Survey,
    renamer: Renamer<'a>,
    report: Report,
}

impl Cleaner<'_> {
    fn tree(&mut self, original: &Arc<Code>, parent: &str, depth: usize) -> Arc<Code> {
        let name = child_name(parent, original);
        let before = self.report.changed_code_objects;
        let rewritten = self.rewrite(original, depth == 0).unwrap_or_else(|obstacle| {
            self.report.left_alone.push((name.clone(), obstacle));
            None
        });
        let is_rewritten = rewritten.is_some();
        let mut code = rewritten.unwrap_or_else(|| Code::clone(original));
        let renamed = self.renamer.rename(&mut code);
        self.report.renamed_variables += renamed;
        self.report.changed_code_objects += usize::from(is_rewritten || renamed > 0);

        // A module's name is no part of its functions' names.
        let parent = if depth == 0 { "" } else { &name };
        code.consts = code.consts.iter().map(|constant| self.constant(constant, parent, depth + 1)).collect();
        if self.report.changed_code_objects == before { original.clone() } else { Arc::new(code) }
    }

    fn constant(&mut self, constant: &Object, parent: &str, depth: usize) -> Object {
        descend(depth, || match constant {
            Object::Code(code) => Object::Code(self.tree(code, parent, depth)),
            Object::Tuple(items) if items.iter().any(Object::is_container) => {
                Object::Tuple(items.iter().map(|item| self.constant(item, parent, depth + 1)).collect())
            }
            other => other.clone(),
        })
    }

    /// The code object with new instructions, unless it shows no sign of obfuscation.
    fn rewrite(&mut self, code: &Code, is_module: bool) -> Result<Option<Code>, Obstacle> {
        let flow = Flow::of(code, self.opcodes);
        let list = InstructionList::with_flow(code, self.opcodes, &flow);
        let mut report = Report::default();
        let mut work = Work {
            is_obfuscated: signs::inspect(&flow, &list, &mut report),
            blocks: Blocks::new(&list, &flow, self.opcodes.version()),
            scope: Scope::new(&list, is_module, self.survey, self.opcodes.version()),
            report,
        };
        let outcome = work.simplify();
        if !work.is_obfuscated {
            return Ok(None);
        }
        outcome?;
        // A fixed branch or a dead statement may be the programmer's own, and a trace function would miss its line.
        let is_mangled = work.report.junk_bytes > 0 || work.report.overlaps > 0 || work.blocks.is_scattered;
        if !is_mangled && self.survey.has_word(b"settrace") {
            return Err(Obstacle::TracesLines);
        }
        let mut cleaned = write::to_list(&work.blocks, code, is_module)?;
        if !work.scope.inspects_variables {
            variables::drop_unused(&mut cleaned, self.opcodes.version());
        }
        let built = cleaned.build(self.opcodes).map_err(Obstacle::Unbuildable)?;
        if let Some(fault) = Flow::of(&built, self.opcodes).faults().next() {
            return Err(Obstacle::Fault(fault.problem.to_string()));
        }
        work.report.count_removed(&list, &cleaned, self.opcodes.version());
        work.report.reordered_code_objects = usize::from(work.blocks.is_scattered);
        self.report.add(&work.report);
        Ok(Some(built))
    }
}

/// One code object while it is being cleaned.
struct Work<'a> {
    blocks: Blocks,
    scope: Scope<'a>,
    /// Whether anything was found that a compiler does not write.
    is_obfuscated: bool,
    report: Report,
}

impl Work<'_> {
    fn simplify(&mut self) -> Result<(), Obstacle> {
        for _ in 0..MAX_CLEANING_ROUNDS {
            let before = (self.blocks.size(), self.is_obfuscated);
            self.fold()?;
            self.blocks.tidy();
            self.is_obfuscated |= self.blocks.is_scattered;
            if self.remove_traps()? {
                self.blocks.tidy();
                continue;
            }
            if (self.blocks.size(), self.is_obfuscated) == before {
                // Last of all, and so that a `while True` of the programmer's stays if it can.
                let needs_trust = || self.blocks.junk().is_some() || !signs::has_while_true(&self.blocks);
                if self.scope.trusts_true_and_false || !self.is_obfuscated || !needs_trust() {
                    break;
                }
                self.scope.trusts_true_and_false = true;
            }
        }
        Ok(())
    }
}
