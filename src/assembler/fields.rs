//! Works out the fields of a code object that follow from its instructions, and verifies it.

use super::encode::Encoded;
use super::findings::Subject;
use super::link::{Inherited, Linker};
use super::syntax::{Parameters, StackSize, Unit};
use bytecode::flow::Flow;
use bytecode::positions::{self, Format};
use bytecode::{Code, Flags, usual};

impl<'s> Linker<'s, '_> {
    /// Builds one code object. Those that it refers to are built on the way.
    pub(super) fn build(&mut self, unit: &Unit<'s>, inherited: &Inherited) -> Code {
        let settings = &unit.settings;
        let version = self.program.opcodes.version();
        let no_parameters = Parameters::default();
        let parameters = unit.parameters.as_ref().unwrap_or(&no_parameters);
        let logged = self.log.error_count();

        let starred = Flags::of_parameters(parameters.rest.is_some(), parameters.keywords.is_some());
        let declared_flags = starred | usual::docstring_flag(settings.doc.is_some(), version);
        let mut code = Code {
            name: unit.name[..].into(),
            qualified_name: inherited.qualified_name.clone(),
            filename: inherited.filename.clone(),
            arg_count: settings.arg_count.unwrap_or(parameters.positional.len() as i32),
            positional_only_count: settings.positional_only_count.unwrap_or(parameters.positional_only_count as i32),
            keyword_only_count: settings.keyword_only_count.unwrap_or(parameters.keyword_only.len() as i32),
            flags: settings.flags.applied_to(declared_flags),
            ..Code::default()
        };
        let arguments = self.fill_tables(unit, &mut code);
        let encoded = self.encode(unit, &code, arguments);
        code.bytecode = encoded.bytecode[..].into();
        if let Some(maps) = &mut self.log.maps {
            maps.add(&code, &encoded, self.log.source);
        }
        let own_count = settings.local_count.filter(|_| !version.has_merged_variables());
        code.local_count = own_count.unwrap_or(code.locals.len() as i32);
        let marks = encoded.marks.iter().map(|(mark, _)| mark);
        code.first_line = settings.first_line.unwrap_or(usual::first_line(unit.line_in_parent, marks, version));
        code.line_table = match &settings.line_table {
            Some(table) => table[..].into(),
            None => self.line_table(&encoded, code.first_line).into(),
        };
        match &settings.exception_table {
            Some(table) => code.exception_table = table[..].into(),
            None if unit.handlers.is_empty() => {}
            None => self.set_exception_table(unit, &encoded, &mut code),
        }

        let flow = Flow::of(&code, &self.program.opcodes);
        let flags = usual::flags(&code, &flow.layout, unit.kind(), inherited.surroundings, version);
        code.flags = settings.flags.applied_to(flags | declared_flags);
        code.stack_size = match settings.stack {
            Some(StackSize::Exactly(size)) => size,
            Some(StackSize::AtLeast(size)) => size.max(flow.max_depth),
            None => usual::stack_size(&code, &flow, version),
        };
        if !unit.is_incomplete && self.log.error_count() == logged {
            self.check_hidden(unit, &encoded, &code, &flow);
        }
        if !settings.is_unchecked && !unit.is_incomplete && self.log.error_count() == logged {
            self.report_findings(Subject { unit, encoded: &encoded, code: &code, flow: &flow });
        }
        code
    }

    fn line_table(&mut self, encoded: &Encoded<'s>, first_line: i32) -> Vec<u8> {
        let opcodes = &self.program.opcodes;
        let format = Format::of(opcodes.version());
        let mut reached = first_line;
        if let (Format::Opaque, Some(&(_, at))) = (format, encoded.marks.first()) {
            self.log
                .warning(at, format!("marks are left out: pyasm cannot write the line table of {}", opcodes.version()));
        }
        for &(mark, at) in &encoded.marks {
            let Some(line) = mark.position.line else { continue };
            if line < reached && format == Format::RisingLines {
                self.log.warning(at, format!("this mark is left out: a line table cannot go back from line {reached}"));
            } else if self.use_spare(format.filler_for_step(reached, line)) {
                reached = line;
            } else {
                self.log.error(at, "the line number is out of range: the table would be too large");
                return Vec::new();
            }
        }
        let marks: Vec<_> = encoded.marks.iter().map(|&(mark, _)| mark).collect();
        positions::encode(&marks, &encoded.bytecode, first_line, opcodes)
    }
}
