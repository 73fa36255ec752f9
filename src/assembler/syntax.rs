//! A text as it was read. Every `&str` here is a slice of the source, and so knows its place.

use std::borrow::Cow;

use bytecode::marshal::Detail;
use bytecode::positions::Columns;
use bytecode::usual::Kind;
use bytecode::{Object, Op, Opcodes};

/// A name's bytes, borrowed unless it was quoted.
pub type Name<'s> = Cow<'s, [u8]>;

/// The index in [`Program::units`] of the module.
pub const MODULE: usize = 0;

pub struct Program<'s> {
    pub opcodes: Opcodes,
    pub wrapping: Wrapping,
    pub details: Vec<Detail>,
    /// Each parent comes ahead of its children.
    pub units: Vec<Unit<'s>>,
    /// Whether the text is in the dialect of `pydisasm -F xasm`.
    pub is_xasm: bool,
}

/// The bytes around the module's code.
#[derive(Default)]
pub struct Wrapping {
    pub magic: Option<u16>,
    pub flags: u32,
    pub timestamp: u32,
    pub source_size: u32,
    pub raw_header: Option<Vec<u8>>,
    pub trailer: Vec<u8>,
}

/// The text of one code object.
#[derive(Default)]
pub struct Unit<'s> {
    /// The line that opens it.
    pub at: &'s str,
    pub parent: Option<usize>,
    pub name: Name<'s>,
    /// What `@` calls it.
    pub id: Name<'s>,
    /// Only a function has them.
    pub parameters: Option<Parameters<'s>>,
    pub settings: Settings<'s>,
    pub consts: Option<Vec<Entry<'s, Value<'s>>>>,
    pub names: Option<Vec<Entry<'s, Name<'s>>>>,
    pub locals: Option<Vec<Entry<'s, Name<'s>>>>,
    pub cells: Option<Vec<Entry<'s, Name<'s>>>>,
    pub free: Option<Vec<Entry<'s, Name<'s>>>>,
    pub items: Vec<Item<'s>>,
    pub handlers: Vec<Handler<'s>>,
    /// One for each [`Item::Hidden`].
    pub hidden: Vec<Hidden<'s>>,
    /// The parent's last line mark ahead of it.
    pub line_in_parent: Option<i32>,
    /// Its own last line mark so far.
    pub last_line: Option<i32>,
    /// How many bytes of text it has, without those of its children.
    pub text_size: usize,
    /// Whether a line could not be read, so that checks of the whole would mislead.
    pub is_incomplete: bool,
    /// Whether it has lines of a pasted listing.
    pub is_listed: bool,
    /// Whether a heading of a listing opened it, which does not say what kind of code it is.
    pub is_section: bool,
}

impl<'s> Unit<'s> {
    pub fn kind(&self) -> Kind {
        match (&self.parameters, self.parent) {
            (Some(_), _) => Kind::Function,
            (None, Some(_)) => Kind::Class,
            (None, None) => Kind::Module,
        }
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = &Instruction<'s>> + Clone {
        self.items.iter().filter_map(|item| if let Item::Instruction(found) = item { Some(found) } else { None })
    }

    pub fn labels(&self) -> impl Iterator<Item = &'s str> {
        self.items.iter().filter_map(|item| if let Item::Label(name) = item { Some(*name) } else { None })
    }

    /// Every place that a jump, a handler or a hidden instruction names.
    pub fn destinations(&self) -> impl Iterator<Item = Destination<'s>> {
        let hidden = self.hidden.iter().filter_map(|hidden| hidden.operand.destination());
        let handlers = self.handlers.iter().flat_map(|handler| handler.places);
        self.instructions().filter_map(Instruction::destination).chain(handlers).chain(hidden)
    }

    /// Every constant that is declared or is an operand.
    pub fn constants(&self) -> impl Iterator<Item = &Entry<'s, Value<'s>>> {
        let operands = self.instructions().filter_map(|instruction| match &instruction.operand {
            Operand::Const(entry) => Some(entry),
            _ => None,
        });
        self.settings.doc.iter().chain(self.consts.iter().flatten()).chain(operands)
    }

    pub fn mark_line(&mut self, line: Option<i32>, at: &'s str) {
        self.items.push(Item::Line(line, at));
        self.last_line = line.or(self.last_line);
    }
}

/// What `@` calls a code object that a listing knows by its address. pydisasm renames namesakes in this way.
pub fn addressed_id<'s>(name: &[u8], address: &str) -> Name<'s> {
    name.iter().copied().filter(|byte| !b"<>".contains(byte)).chain(*b"_").chain(address.bytes()).collect()
}

/// A `.handler` line, or a row of a listing's exception table.
pub struct Handler<'s> {
    /// The start of the range, its end, and the handler.
    pub places: [Destination<'s>; 3],
    pub depth: Option<u32>,
    pub pushes_offset: bool,
    pub at: &'s str,
}

/// A `.hidden` line: what the bytes must run as, from so far into the next instruction.
pub struct Hidden<'s> {
    pub displacement: u32,
    pub op: Op,
    /// A number or a jump.
    pub operand: Operand<'s>,
    pub at: &'s str,
}

#[derive(Default)]
pub struct Parameters<'s> {
    pub positional: Vec<Entry<'s, Name<'s>>>,
    pub positional_only_count: usize,
    pub keyword_only: Vec<Entry<'s, Name<'s>>>,
    pub rest: Option<Entry<'s, Name<'s>>>,
    pub keywords: Option<Entry<'s, Name<'s>>>,
}

impl<'s> Parameters<'s> {
    /// In the order of `co_varnames`.
    pub fn all(&self) -> impl Iterator<Item = &Entry<'s, Name<'s>>> {
        self.positional.iter().chain(&self.keyword_only).chain(&self.rest).chain(&self.keywords)
    }
}

/// The fields that directives set in place of what would be worked out.
#[derive(Default)]
pub struct Settings<'s> {
    pub filename: Option<Name<'s>>,
    pub qualified_name: Option<Name<'s>>,
    pub doc: Option<Entry<'s, Value<'s>>>,
    pub first_line: Option<i32>,
    pub arg_count: Option<i32>,
    pub positional_only_count: Option<i32>,
    pub keyword_only_count: Option<i32>,
    pub local_count: Option<i32>,
    pub stack: Option<StackSize>,
    pub flags: FlagChanges,
    pub line_table: Option<Vec<u8>>,
    pub exception_table: Option<Vec<u8>>,
    pub local_kinds: Option<Vec<u8>>,
    pub has_no_prologue: bool,
    pub is_unchecked: bool,
    /// The directives that may be given only once, and were.
    pub given: Vec<&'s str>,
}

#[derive(Clone, Copy)]
pub enum StackSize {
    AtLeast(i32),
    Exactly(i32),
}

#[derive(Clone, Copy, Default)]
pub struct FlagChanges {
    pub cleared: u32,
    pub set: u32,
}

impl FlagChanges {
    pub fn applied_to(self, flags: u32) -> u32 {
        flags & !self.cleared | self.set
    }
}

/// An entry for a table, with its index if the text gives one.
#[derive(Clone)]
pub struct Entry<'s, T> {
    pub index: Option<u32>,
    pub value: T,
    pub at: &'s str,
}

/// A constant.
#[derive(Clone)]
pub enum Value<'s> {
    Plain(Object),
    Code(CodeReference<'s>),
    /// A container that holds a code object somewhere, with the function that makes it of its items.
    Holding(fn(Vec<Object>) -> Object, Vec<Value<'s>>),
}

#[derive(Clone)]
pub struct CodeReference<'s> {
    pub id: Name<'s>,
    /// The address in a pasted `<code object …>`.
    pub address: Option<&'s str>,
    pub at: &'s str,
}

pub enum Item<'s> {
    Label(&'s str),
    /// The offset that a pasted listing gives to the next instruction.
    Offset(u32, &'s str),
    Line(Option<i32>, &'s str),
    Columns(Columns, &'s str),
    Hidden,
    /// A `.byte` line.
    Bytes {
        bytes: Vec<u8>,
        is_faulty: bool,
        at: &'s str,
    },
    Instruction(Instruction<'s>),
}

pub struct Instruction<'s> {
    pub op: Op,
    pub operand: Operand<'s>,
    /// The bits that go below the index of a name.
    pub flags: u8,
    /// How many `EXTENDED_ARG` lines the text puts ahead of it.
    pub prefixes: u8,
    /// Whether `.faulty` stands ahead of it.
    pub is_faulty: bool,
    pub at: &'s str,
}

impl<'s> Instruction<'s> {
    pub fn destination(&self) -> Option<Destination<'s>> {
        self.operand.destination()
    }

    /// The names that its operand spells out.
    pub fn variables(&self) -> impl Iterator<Item = &Entry<'s, Name<'s>>> {
        match &self.operand {
            Operand::Name(entry) => std::slice::from_ref(entry).iter(),
            Operand::Pair(pair) => pair.iter(),
            _ => [].iter(),
        }
    }
}

pub enum Operand<'s> {
    /// The raw argument, which is usually 0 if the instruction takes none.
    Number(u32),
    Const(Entry<'s, Value<'s>>),
    Name(Entry<'s, Name<'s>>),
    Pair(Box<[Entry<'s, Name<'s>>; 2]>),
    Jump(Destination<'s>),
}

impl<'s> Operand<'s> {
    fn destination(&self) -> Option<Destination<'s>> {
        if let Self::Jump(destination) = *self { Some(destination) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Destination<'s> {
    pub anchor: Anchor<'s>,
    pub displacement: u32,
    pub at: &'s str,
}

/// What a jump names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor<'s> {
    Label(&'s str),
    /// The line of a pasted listing that has this offset.
    Offset(u32),
    /// The end of the code.
    End,
}
