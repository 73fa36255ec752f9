//! One code object as text, with the code that is nested in it.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::fields::{Parameters, kind_of};
use super::variables::Variables;
use super::{can_be_spelt, exact_speller};
use crate::source::SourceLines;
use crate::spell::{self, Speller};
use bytecode::flow::{Flow, Piece};
use bytecode::usual::{self, Kind, Surroundings};
use bytecode::{Code, Instruction, Object, Op, Opcodes, descend};

pub const INDENT: usize = 4;
/// Deeper code is not indented further, so that the text stays linear.
const DEEPEST_INDENT: usize = 10;
pub const SPACES: &str = "                                                ";

/// Appends up to 48 spaces. Copying them all and taking some back is quicker than copying a varying number.
#[inline]
pub fn push_spaces(out: &mut String, count: usize) {
    let end = out.len() + count;
    out.push_str(SPACES);
    out.truncate(end);
}

/// Where a code object stands in the text.
pub struct Place<'a> {
    pub depth: usize,
    /// What `@` calls it. The module has no such name.
    pub id: Option<&'a str>,
    /// The last line mark of its parent.
    pub line: Option<i32>,
    pub filename: &'a [u8],
    /// The kind and the qualified name of its parent.
    pub parent: Option<(Kind, &'a [u8])>,
    pub surroundings: Surroundings,
}

impl Place<'_> {
    pub fn outermost() -> Self {
        Self {
            depth: 0,
            id: None,
            line: None,
            filename: usual::FILENAME,
            parent: None,
            surroundings: Surroundings::default(),
        }
    }
}

type Ids = HashMap<*const Code, String>;

pub struct Body<'a> {
    pub out: &'a mut String,
    pub code: &'a Code,
    pub opcodes: &'a Opcodes,
    pub flow: &'a Flow,
    pub speller: Speller<'a>,
    pub kind: Kind,
    pub variables: &'a Variables<'a>,
    pub parameters: Parameters<'a>,
    /// The names and the locals, each as text if it needs no quotes.
    pub bare_names: [Vec<Option<&'a str>>; 2],
    pub margin: &'a str,
    pub source: &'a SourceLines<'a>,
    pub ids: &'a Ids,
    /// The line of the last mark, and the last that any mark had.
    pub current_line: Option<i32>,
    pub last_line: Option<i32>,
    /// Whether no instruction has to be written as bytes.
    can_spell_all: bool,
    depth: usize,
    surroundings_inside: Surroundings,
    /// The nested code objects that are written already.
    written: HashSet<*const Code>,
}

pub fn write(out: &mut String, code: &Code, opcodes: &Opcodes, source: &SourceLines<'_>, place: &Place<'_>) {
    let flow = Flow::of(code, opcodes);
    let version = opcodes.version();
    let ids = ids_of(code.nested().into_iter().map(Arc::as_ref));
    let kind = kind_of(code, place.id.is_none(), version);
    let variables = Variables::of(code, kind, version);
    let parameters = Parameters::of(code, variables.locals).unwrap_or_default();
    let first_parameter = code.locals[..parameters.count].first().map(|name| &name[..]);
    let write_code = |out: &mut String, code: &Arc<Code>| out.extend(["@", &ids[&Arc::as_ptr(code)]]);
    let mut body = Body {
        out,
        code,
        opcodes,
        flow: &flow,
        speller: exact_speller(opcodes, &write_code),
        kind,
        variables: &variables,
        parameters,
        bare_names: [&code.names, &code.locals].map(|names| names.iter().map(|name| spell::bare(name)).collect()),
        margin: &SPACES[..INDENT * place.depth.min(DEEPEST_INDENT)],
        source,
        ids: &ids,
        current_line: None,
        last_line: None,
        can_spell_all: can_spell_all(code, opcodes, &flow),
        depth: place.depth,
        surroundings_inside: place.surroundings.inside(
            usual::true_kind(kind, first_parameter, version),
            code.flags,
            version,
        ),
        written: HashSet::new(),
    };
    let marks = body.exact_marks();
    let handlers = body.exact_handlers();
    body.signature(place);
    body.fields(place, marks.as_deref(), handlers.is_some());
    let plans = body.plans();
    body.opening_tables();
    if place.id.is_none() {
        body.out.push('\n');
    }
    body.pieces(&plans, &marks.unwrap_or_default(), &handlers.unwrap_or_default());
    body.closing_tables(&plans);
    if place.id.is_some() {
        body.begin_line(".end\n");
    }
}

fn can_spell_all(code: &Code, opcodes: &Opcodes, flow: &Flow) -> bool {
    // Only prefixes and caches stand in the way, and searching the bytes is quicker than asking each instruction.
    let may_have_prefix = opcodes.number(Op::ExtendedArg).is_some_and(|prefix| code.bytecode.contains(&prefix));
    let has_caches = opcodes.number(Op::Cache).is_some();
    !(may_have_prefix || has_caches || opcodes.is_mapped())
        || flow.layout.instructions().all(|found| can_be_spelt(found, &code.bytecode))
}

/// A code object goes by its name. Namesakes and those with odd names get a number.
pub fn ids_of<'a>(codes: impl Iterator<Item = &'a Code>) -> Ids {
    let mut ids = Ids::new();
    let mut taken = HashSet::new();
    let mut counts = HashMap::new();
    for nested in codes {
        ids.entry(std::ptr::from_ref(nested)).or_insert_with(|| {
            let name = spell::bare(&nested.name).unwrap_or("code");
            let mut id = name.to_owned();
            while !taken.insert(id.clone()) {
                let count: &mut usize = counts.entry(name).or_insert(1);
                *count += 1;
                let stem = name.strip_prefix('<').filter(|word| word.starts_with(char::is_alphabetic));
                id = format!("{}_{count}", stem.map_or(name, |word| word.trim_end_matches('>')));
            }
            id
        });
    }
    ids
}

impl Body<'_> {
    #[inline]
    pub(super) fn begin_line(&mut self, text: &str) {
        push_spaces(self.out, self.margin.len());
        self.out.push_str(text);
    }

    /// The instruction of a piece, unless it has to be written as bytes.
    #[inline]
    pub(super) fn spelt<'p>(&self, piece: &'p Piece) -> Option<&'p Instruction> {
        piece.instruction().filter(|found| self.can_spell_all || can_be_spelt(found, &self.code.bytecode))
    }

    /// Writes the code objects in a constant, unless that is done.
    pub(super) fn nested_in(&mut self, constant: &Object) {
        if self.written.len() == self.ids.len() || !constant.is_container() {
            return;
        }
        for nested in Code::nested_in(std::slice::from_ref(constant)) {
            if self.written.insert(Arc::as_ptr(nested)) {
                let place = Place {
                    depth: self.depth + 1,
                    id: Some(&self.ids[&Arc::as_ptr(nested)]),
                    line: self.last_line,
                    filename: &self.code.filename,
                    parent: Some((self.kind, &self.code.qualified_name)),
                    surroundings: self.surroundings_inside,
                };
                descend(place.depth, || write(self.out, nested, self.opcodes, self.source, &place));
            }
        }
    }
}
