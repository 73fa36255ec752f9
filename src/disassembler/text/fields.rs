//! The lines that open a code object: its signature, and the fields that differ from what would be worked out.

use hashbrown::HashSet;

use super::body::{Body, Place};
use super::bytes_directive;
use crate::put;
use bytecode::flow::Layout;
use bytecode::line_table::LineStart;
use bytecode::marshal::Field;
use bytecode::usual::{self, Kind};
use bytecode::{Code, Flags, Name};

/// The parameters of a function. There are none if its counts and names do not add up.
#[derive(Default)]
pub struct Parameters<'a> {
    positional: &'a [Name],
    keyword_only: &'a [Name],
    rest: Option<&'a Name>,
    keywords: Option<&'a Name>,
    pub count: usize,
}

impl<'a> Parameters<'a> {
    pub fn of(code: &'a Code) -> Option<Self> {
        let mut names = &code.locals[..];
        let positional = names.split_off(..usize::try_from(code.arg_count).ok()?)?;
        let keyword_only = names.split_off(..usize::try_from(code.keyword_only_count).ok()?)?;
        let mut starred = |flag| if code.flags & flag == 0 { Some(None) } else { names.split_off_first().map(Some) };
        let (rest, keywords) = (starred(Flags::VARARGS)?, starred(Flags::VARKEYWORDS)?);
        let count = code.locals.len() - names.len();
        let are_distinct = count < 2 || code.locals[..count].iter().collect::<HashSet<_>>().len() == count;
        are_distinct.then_some(Self { positional, keyword_only, rest, keywords, count })
    }
}

pub fn kind_of(code: &Code, is_outermost: bool) -> Kind {
    let has_parameters = code.arg_count > 0 || code.keyword_only_count > 0;
    if has_parameters || code.flags & (Flags::OPTIMIZED | Flags::VARARGS | Flags::VARKEYWORDS) != 0 {
        Kind::Function
    } else if is_outermost {
        Kind::Module
    } else if code.locals.is_empty() {
        Kind::Class
    } else {
        Kind::Function
    }
}

/// The marks that give the line table, unless it has to be written as bytes.
pub fn line_marks(code: &Code, layout: &Layout, opcodes: &bytecode::Opcodes) -> Option<Vec<LineStart>> {
    // The assembler limits how much table a few marks may stand for.
    const MOST_BYTES_PER_MARK: usize = 64;
    if !Field::LineTable.exists_in(opcodes.version()) {
        return Some(Vec::new());
    }
    let line_start =
        |mark: bytecode::positions::Mark| Some(LineStart { offset: mark.offset, line: mark.position.line? });
    let mut marks: Vec<_> =
        bytecode::positions::exact_marks(code, opcodes)?.into_iter().filter_map(line_start).collect();
    if marks.first().is_none_or(|first| first.offset > 0) {
        marks.insert(0, LineStart { offset: 0, line: code.first_line });
    }
    let mut boundaries = layout.pieces.iter().map(|piece| piece.range().start).chain([code.bytecode.len()]).peekable();
    let is_on_boundary = |mark: &LineStart| {
        while boundaries.next_if(|&boundary| boundary < mark.offset).is_some() {}
        boundaries.peek() == Some(&mark.offset)
    };
    (code.line_table.len() <= MOST_BYTES_PER_MARK * marks.len() && marks.iter().all(is_on_boundary)).then_some(marks)
}

impl Body<'_> {
    pub(super) fn signature(&mut self, place: &Place<'_>) {
        if self.kind == Kind::Module && *self.code.name == *usual::MODULE_NAME {
            return;
        }
        self.begin_line(if place.depth == 0 { ".module " } else { ".code " });
        self.speller.name(self.out, &self.code.name);
        if self.kind == Kind::Function {
            let Parameters { positional, keyword_only, rest, keywords, .. } = self.parameters;
            let star = (rest.is_some() || !keyword_only.is_empty()).then_some(("*", rest));
            let plain = |name| ("", Some(name));
            let all = positional.iter().map(plain).chain(star).chain(keyword_only.iter().map(plain));
            self.out.push('(');
            for (index, (stars, name)) in all.chain(keywords.map(|name| ("**", Some(name)))).enumerate() {
                self.out.extend([if index == 0 { "" } else { ", " }, stars]);
                name.inspect(|name| self.speller.name(self.out, name));
            }
            self.out.push(')');
        }
        if let Some(id) = place.id.filter(|id| id.as_bytes() != &*self.code.name) {
            self.out.extend([" as ", id]);
        }
        self.out.push('\n');
    }

    pub(super) fn fields(&mut self, place: &Place<'_>, marks: Option<&[LineStart]>) {
        let code = self.code;
        if *code.filename != *place.filename {
            self.begin_line(".file ");
            self.speller.quoted(self.out, &code.filename);
            self.out.push('\n');
        }
        let first_mark = marks.and_then(|marks| marks.first()).map(|mark| mark.line);
        let Parameters { positional, keyword_only, .. } = self.parameters;
        self.number(Field::FirstLine, ".first_line", code.first_line, usual::first_line(place.line, first_mark));
        self.number(Field::ArgCount, ".arg_count", code.arg_count, positional.len() as i32);
        self.number(Field::KeywordOnlyCount, ".keyword_only_count", code.keyword_only_count, keyword_only.len() as i32);
        self.number(Field::LocalCount, ".local_count", code.local_count, code.locals.len() as i32);
        let directive = if code.stack_size < self.flow.max_depth { ".stack exactly" } else { ".stack" };
        let usual_stack = usual::stack_size(code, self.flow, self.opcodes.version());
        self.number(Field::StackSize, directive, code.stack_size, usual_stack);
        self.flags(place);
        if marks.is_none() {
            self.begin_line("");
            bytes_directive(self.out, ".line_table", &code.line_table);
        }
    }

    fn number(&mut self, field: Field, directive: &str, value: i32, usual: i32) {
        if value != usual && field.exists_in(self.opcodes.version()) {
            self.begin_line(directive);
            put!(*self.out, " {value}\n");
        }
    }

    fn flags(&mut self, place: &Place<'_>) {
        let (flags, version) = (self.code.flags, self.opcodes.version());
        let starred = Flags::of_parameters(self.parameters.rest.is_some(), self.parameters.keywords.is_some());
        let usual = starred | usual::flags(self.code, &self.flow.layout, self.kind, place.surroundings, version);
        if flags != usual && Field::Flags.exists_in(version) {
            self.begin_line(".flags");
            Flags::names(flags & !usual, version).for_each(|name| put!(*self.out, " +{name}"));
            Flags::names(usual & !flags, version).for_each(|name| put!(*self.out, " -{name}"));
            self.out.push('\n');
        }
    }
}
