//! Works out the fields of a code object that follow from its instructions, and verifies it.

use super::encode::Encoded;
use super::link::{Inherited, Linker};
use super::syntax::{Parameters, StackSize, Unit};
use bytecode::flow::{Finding, Flow, Problem};
use bytecode::{Code, DecodeError, Flags, line_table, usual};

impl<'s> Linker<'s, '_> {
    /// Builds one code object. Those that it refers to are built on the way.
    pub(super) fn build(&mut self, unit: &Unit<'s>, inherited: &Inherited) -> Code {
        let (settings, version) = (&unit.settings, self.program.opcodes.version());
        let no_parameters = Parameters::default();
        let parameters = unit.parameters.as_ref().unwrap_or(&no_parameters);
        let logged = self.log.error_count();

        let (mut code, arguments) = self.fill_tables(unit);
        let encoded = self.encode(unit, arguments);
        code.name = unit.name[..].into();
        code.filename = inherited.filename.clone();
        code.bytecode = encoded.bytecode[..].into();
        if let Some(maps) = &mut self.log.maps {
            maps.add(&code, &encoded, self.log.source);
        }
        code.arg_count = settings.arg_count.unwrap_or(parameters.positional.len() as i32);
        code.keyword_only_count = settings.keyword_only_count.unwrap_or(parameters.keyword_only.len() as i32);
        code.local_count = settings.local_count.unwrap_or(code.locals.len() as i32);
        let first_mark = encoded.lines.first().map(|(mark, _)| mark.line);
        code.first_line = settings.first_line.unwrap_or(usual::first_line(unit.line_in_parent, first_mark));
        code.line_table = match &settings.line_table {
            Some(table) => table[..].into(),
            None => self.line_table(&encoded, code.first_line).into(),
        };

        let flow = Flow::of(&code, &self.program.opcodes);
        let starred = Flags::of_parameters(parameters.rest.is_some(), parameters.keywords.is_some());
        let flags = usual::flags(&code, &flow.layout, unit.kind(), inherited.surroundings, version);
        code.flags = settings.flags.applied_to(flags | starred);
        code.stack_size = match settings.stack {
            Some(StackSize::Exactly(size)) => size,
            Some(StackSize::AtLeast(size)) => size.max(flow.max_depth),
            None => usual::stack_size(&code, &flow, version),
        };
        if !settings.is_unchecked && !unit.is_incomplete && self.log.error_count() == logged {
            self.report_findings(unit, &encoded, &flow);
        }
        code
    }

    fn line_table(&mut self, encoded: &Encoded<'s>, first_line: i32) -> Vec<u8> {
        let mut reached = first_line;
        for &(mark, at) in &encoded.lines {
            if mark.line < reached {
                self.log.warning(at, format!("this mark is left out: a line table cannot go back from line {reached}"));
            } else if !self.use_spare(mark.line.abs_diff(reached) as usize / usize::from(u8::MAX)) {
                self.log.error(at, "the line number is out of range: the table would be too large");
                return Vec::new();
            }
            reached = reached.max(mark.line);
        }
        line_table::encode(encoded.lines.iter().map(|&(mark, _)| mark), first_line)
    }

    fn report_findings(&mut self, unit: &Unit<'s>, encoded: &Encoded<'s>, flow: &Flow) {
        if encoded.bytecode.is_empty() {
            let what = if unit.parent.is_some() { "this code object" } else { "the file" };
            return self.log.error(unit.at, format!("{what} is empty: it holds no instructions"));
        }
        let text = |finding: &Finding| encoded.text_at(finding.offset).unwrap_or(unit.at);
        for fault in flow.faults() {
            let help = match fault.problem {
                Problem::Undecodable(DecodeError::PastEnd) => "end with `LOAD_CONST None` and `RETURN_VALUE`",
                _ => "if this is meant, `.unchecked` turns the verifier off for this code object",
            };
            self.log.error_with(text(fault), fault.problem.to_string(), |error| error.with_help(help));
        }
        if let Some(note) = flow.varying_depth().filter(|_| unit.settings.stack.is_none()) {
            let spare = usual::STACK_ALLOWANCE;
            self.log.warning(
                text(note),
                format!("{}; it gets {spare} spare slots unless `.stack` sets a size", note.problem),
            );
        }
    }
}
