//! The lines that open a code object: its signature, and the fields that differ from what would be worked out.

use super::body::{Body, Place};
use super::bytes_directive;
use super::plan::repeats;
use crate::put;
use bytecode::exception_table::{self, Entry};
use bytecode::marshal::Field;
use bytecode::positions::{self, Format, Mark, Position};
use bytecode::usual::{self, Kind};
use bytecode::{Code, Flags, Name, Version};

/// The parameters of a function. There are none if its counts and names do not add up.
#[derive(Default)]
pub struct Parameters<'a> {
    positional: &'a [Name],
    positional_only_count: usize,
    keyword_only: &'a [Name],
    rest: Option<&'a Name>,
    keywords: Option<&'a Name>,
    pub count: usize,
}

impl<'a> Parameters<'a> {
    pub fn of(code: &Code, locals: &'a [Name]) -> Option<Self> {
        let mut names = locals;
        let positional = names.split_off(..usize::try_from(code.arg_count).ok()?)?;
        let keyword_only = names.split_off(..usize::try_from(code.keyword_only_count).ok()?)?;
        let mut starred = |flag| if code.flags & flag == 0 { Some(None) } else { names.split_off_first().map(Some) };
        let rest = starred(Flags::VARARGS)?;
        let keywords = starred(Flags::VARKEYWORDS)?;
        let count = locals.len() - names.len();
        let are_distinct = repeats(&locals[..count]).is_empty();
        let positional_only_count =
            usize::try_from(code.positional_only_count).ok().filter(|&count| count <= positional.len()).unwrap_or(0);
        are_distinct.then_some(Self { positional, positional_only_count, keyword_only, rest, keywords, count })
    }
}

pub fn kind_of(code: &Code, is_outermost: bool, version: Version) -> Kind {
    let has_parameters = code.arg_count > 0 || code.keyword_only_count > 0;
    if has_parameters || code.flags & (Flags::OPTIMIZED | Flags::VARARGS | Flags::VARKEYWORDS) != 0 {
        Kind::Function
    } else if is_outermost {
        Kind::Module
    } else if code.locals.is_empty() || version.has_merged_variables() {
        Kind::Class
    } else {
        Kind::Function
    }
}

impl Body<'_> {
    /// The marks that give the line table, unless it has to be written as bytes.
    pub(super) fn exact_marks(&self) -> Option<Vec<Mark>> {
        // The assembler limits how much table a few marks may stand for.
        const MOST_FILLER_PER_MARK: usize = 32;
        let code = self.code;
        let format = Format::of(self.opcodes.version());
        let mut marks = positions::exact_marks(code, self.opcodes)?;
        if matches!(format, Format::RisingLines | Format::Lines) && marks.first().is_none_or(|first| first.offset > 0) {
            marks.insert(0, Mark { offset: 0, position: Position::on_line(code.first_line) });
        }
        let mut pieces = self.flow.layout.pieces.iter().peekable();
        let mut line = code.first_line;
        let mut filler = 0;
        for mark in &marks {
            while pieces.next_if(|piece| piece.range().start < mark.offset).is_some() {}
            let has_a_line_to_stand_on = match pieces.peek() {
                // Columns are written beside an instruction.
                Some(piece) if format == Format::Locations && self.spelt(piece).is_none() => false,
                Some(piece) => piece.range().start == mark.offset,
                None => mark.offset == code.bytecode.len(),
            };
            if !has_a_line_to_stand_on {
                return None;
            }
            let next_line = mark.position.line.unwrap_or(line);
            filler += format.filler_for_step(line, next_line);
            line = next_line;
        }
        (filler <= MOST_FILLER_PER_MARK * marks.len()).then_some(marks)
    }

    /// The entries that give the exception table, unless it has to be written as bytes.
    pub(super) fn exact_handlers(&self) -> Option<Vec<Entry>> {
        let table = &self.code.exception_table;
        let length = self.code.bytecode.len();
        let entries = exception_table::decode(table);
        let is_inside = |entry: &Entry| entry.start < entry.end && entry.end.max(entry.target) <= length;
        (exception_table::is_well_formed(table, &entries) && entries.iter().all(is_inside)).then_some(entries)
    }

    pub(super) fn signature(&mut self, place: &Place<'_>) {
        if self.kind == Kind::Module && *self.code.name == *usual::MODULE_NAME {
            return;
        }
        self.begin_line(if place.id.is_none() { ".module " } else { ".code " });
        self.speller.name(self.out, &self.code.name);
        if self.kind == Kind::Function {
            let Parameters { positional, positional_only_count, keyword_only, rest, keywords, .. } = self.parameters;
            let (by_position, either) = positional.split_at(positional_only_count);
            let slash = (!by_position.is_empty()).then_some(("/", None));
            let star = (rest.is_some() || !keyword_only.is_empty()).then_some(("*", rest));
            let plain = |name| ("", Some(name));
            let all = by_position
                .iter()
                .map(plain)
                .chain(slash)
                .chain(either.iter().map(plain))
                .chain(star)
                .chain(keyword_only.iter().map(plain));
            self.out.push('(');
            for (index, (stars, name)) in all.chain(keywords.map(|name| ("**", Some(name)))).enumerate() {
                self.out.extend([if index == 0 { "" } else { ", " }, stars]);
                if let Some(name) = name {
                    self.speller.name(self.out, name);
                }
            }
            self.out.push(')');
        }
        if let Some(id) = place.id.filter(|id| id.as_bytes() != &*self.code.name) {
            self.out.extend([" as ", id]);
        }
        self.out.push('\n');
    }

    pub(super) fn fields(&mut self, place: &Place<'_>, marks: Option<&[Mark]>, has_handlers: bool) {
        let (code, version) = (self.code, self.opcodes.version());
        if *code.filename != *place.filename {
            self.begin_line(".file ");
            self.speller.quoted(self.out, &code.filename);
            self.out.push('\n');
        }
        if Field::QualifiedName.exists_in(version)
            && *code.qualified_name != usual::qualified_name(&code.name, place.parent)
        {
            self.begin_line(".qualified_name ");
            self.speller.quoted(self.out, &code.qualified_name);
            self.out.push('\n');
        }
        let Parameters { positional, positional_only_count, keyword_only, .. } = self.parameters;
        let usual_first_line = usual::first_line(place.line, marks.into_iter().flatten(), version);
        self.number(Field::FirstLine, ".first_line", code.first_line, usual_first_line);
        self.number(
            Field::PositionalOnlyCount,
            ".positional_only_count",
            code.positional_only_count,
            positional_only_count as i32,
        );
        self.number(Field::ArgCount, ".arg_count", code.arg_count, positional.len() as i32);
        self.number(Field::KeywordOnlyCount, ".keyword_only_count", code.keyword_only_count, keyword_only.len() as i32);
        self.number(Field::LocalCount, ".local_count", code.local_count, code.locals.len() as i32);
        let directive = if code.stack_size < self.flow.max_depth { ".stack exactly" } else { ".stack" };
        let usual_stack = usual::stack_size(code, self.flow, version);
        self.number(Field::StackSize, directive, code.stack_size, usual_stack);
        self.flags(place);
        for (directive, bytes, is_worked_out) in [
            (".line_table", &code.line_table, marks.is_some()),
            (".exception_table", &code.exception_table, has_handlers),
            (".local_kinds", &code.local_kinds, self.variables.has_usual_kinds),
        ] {
            if !is_worked_out {
                self.begin_line("");
                bytes_directive(self.out, directive, bytes);
            }
        }
        let spelt = self.flow.layout.pieces.iter().filter_map(|piece| self.spelt(piece));
        if !usual::missing_prologue(spelt.map(|found| (found.op, found.argument)), code, version).is_empty() {
            self.begin_line(".no_prologue\n");
        }
        if code.bytecode.is_empty() {
            self.begin_line(".unchecked\n");
        }
    }

    fn number(&mut self, field: Field, directive: &str, value: i32, usual: i32) {
        if value != usual && field.exists_in(self.opcodes.version()) {
            self.begin_line(directive);
            put!(*self.out, " {value}\n");
        }
    }

    fn flags(&mut self, place: &Place<'_>) {
        let flags = self.code.flags;
        let version = self.opcodes.version();
        let starred = Flags::of_parameters(self.parameters.rest.is_some(), self.parameters.keywords.is_some());
        let declared = starred | usual::docstring_flag(self.docstring().is_some(), version);
        let usual = declared | usual::flags(self.code, &self.flow.layout, self.kind, place.surroundings, version);
        if flags != usual && Field::Flags.exists_in(version) {
            self.begin_line(".flags");
            Flags::names(flags & !usual, version).for_each(|name| put!(*self.out, " +{name}"));
            Flags::names(usual & !flags, version).for_each(|name| put!(*self.out, " -{name}"));
            self.out.push('\n');
        }
    }
}
