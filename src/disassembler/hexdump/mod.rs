//! Every byte of a file with its meaning.

mod tables;

use std::sync::Arc;

use anstyle::AnsiColor;
use pretty_hex::HexConfig;

use super::operand::{brief_name, brief_speller, push_description};
use super::put;
use super::spell::{hex, push_hex};
use bytecode::flow::{Flow, Piece};
use bytecode::marshal::{self, Field, Observer, Part, TypeCode};
use bytecode::{Code, Flags, Header, Object, Opcodes, Pyc, PycError, Target, Version};

const BYTES_PER_ROW: usize = 8;
/// Deeper levels are not indented further, so that the output stays linear.
const DEEPEST_INDENT: usize = 20;
const SPACES: &str = "                                                                    ";
/// About how much text one byte of a file makes.
const TEXT_PER_BYTE: usize = 14;

const WRAPPING: AnsiColor = AnsiColor::Magenta;
const STRUCTURE: AnsiColor = AnsiColor::Cyan;
const VALUE: AnsiColor = AnsiColor::Yellow;
const INSTRUCTION: AnsiColor = AnsiColor::Green;
const JUNK: AnsiColor = AnsiColor::Red;

/// A file explained as far as it can be.
#[derive(Debug, Clone)]
pub struct Hexdump {
    /// Rows of offset, bytes and meaning. After any damage, the rest of the file follows as a plain dump.
    pub text: String,
    /// What stopped the explanation.
    pub damage: Option<PycError>,
}

/// Explains a `.pyc` file, in colour if asked.
pub fn hexdump(bytes: &[u8], target: &Target, is_colored: bool) -> Hexdump {
    let mut dump =
        Dump { out: String::with_capacity(bytes.len().min(1 << 20) * TEXT_PER_BYTE), bytes, position: 0, is_colored };
    let (located, mut damage) = match Pyc::read(bytes, target) {
        Ok(pyc) => (Some((pyc.version, pyc.header.len())), None),
        Err(error) => (Pyc::locate(bytes, target), Some(error)),
    };
    match located.map(|(version, start)| (target.opcodes(version), start)) {
        Some((Ok(opcodes), start)) => dump.explain(&opcodes, start),
        Some((Err(error), _)) => damage = Some(error.into()),
        None => {}
    }
    match &damage {
        None => dump.row(bytes.len(), 0, WRAPPING, "bytes after the module"),
        Some(_) if dump.position < bytes.len() => {
            let config = HexConfig { title: false, display_offset: dump.position, ..HexConfig::default() };
            put!(
                dump.out,
                "not understood from here on:\n{}\n",
                pretty_hex::config_hex(&&bytes[dump.position..], config)
            );
        }
        Some(_) => {}
    }
    Hexdump { text: dump.out, damage }
}

/// The instruction bytes of a module. If it has nested code, each code object gets a heading.
pub fn code_bytes(module: &Code) -> String {
    let mut out = String::new();
    let has_headings = !module.nested().is_empty();
    for code in module.walk() {
        if has_headings {
            let gap = if out.is_empty() { "" } else { "\n" };
            put!(out, "{gap}# {}, line {}\n", brief_name(&code.name), code.first_line);
        }
        code.bytecode.chunks(2 * BYTES_PER_ROW).for_each(|row| put!(out, "{}\n", hex(row)));
    }
    out
}

/// A run of bytes in the marshal data.
struct Row {
    end: usize,
    depth: usize,
    color: AnsiColor,
    meaning: String,
    /// The field, if the run is the content of a table that is explained entry by entry.
    table: Option<Field>,
    /// If the run is a `co_code`, the code object, as far as it could be read.
    code: Option<Arc<Code>>,
}

impl Row {
    fn new(end: usize, depth: usize, color: AnsiColor, meaning: String) -> Self {
        Self { end, depth, color, meaning, table: None, code: None }
    }
}

/// A container that is being read.
#[derive(Default)]
struct Open {
    field: Option<Field>,
    items: usize,
    bytecode_row: Option<usize>,
}

/// Collects the rows first, because instructions come ahead of the tables that explain them.
struct Collector {
    version: Version,
    rows: Vec<Row>,
    open: Vec<Open>,
}

impl Collector {
    fn add(&mut self, end: usize, color: AnsiColor, meaning: &str) {
        let meaning = match self.open.last_mut() {
            Some(Open { field: Some(field), .. }) => [field.name_in(self.version), ": ", meaning].concat(),
            Some(Open { items, .. }) => {
                let numbered = ["[", itoa::Buffer::new().format(*items), "] ", meaning].concat();
                *items += 1;
                numbered
            }
            None => meaning.to_owned(),
        };
        self.rows.push(Row::new(end, self.open.len(), color, meaning));
    }

    fn leaf(&mut self, end: usize, type_code: TypeCode, object: &Object) {
        let mut meaning = type_code.name().to_owned();
        let field = self.open.last().and_then(|open| open.field);
        match (field, object, type_code) {
            (
                Some(Field::Bytecode | Field::LineTable | Field::ExceptionTable | Field::LocalKinds),
                Object::Bytes(bytes),
                TypeCode::String | TypeCode::Interned,
            ) => {
                self.add(end - bytes.len(), STRUCTURE, &format!("{meaning}, length {}", bytes.len()));
                let is_code = field == Some(Field::Bytecode);
                let code = is_code.then(|| Code { bytecode: bytes.clone(), ..Code::default() }.into());
                if let Some(open) = self.open.last_mut().filter(|_| is_code) {
                    open.bytecode_row = Some(self.rows.len());
                }
                self.rows.push(Row { table: field, code, ..Row::new(end, self.open.len() + 1, VALUE, String::new()) });
                return;
            }
            (_, Object::None | Object::Bool(_) | Object::Ellipsis | Object::StopIteration, _) => meaning.clear(),
            _ => meaning.push(' '),
        }
        brief_speller(self.version).value(&mut meaning, object);
        self.add(end, VALUE, &meaning);
    }
}

impl Observer for Collector {
    fn see(&mut self, end: usize, part: Part<'_>) {
        match (part, self.open.last_mut()) {
            (Part::Open(type_code, length), _) => {
                let length = length.map_or_else(String::new, |length| format!(", length {length}"));
                self.add(end, STRUCTURE, &format!("{}{length}", type_code.name()));
                self.open.push(Open::default());
            }
            (Part::Close(object), _) => match (self.open.pop().and_then(|open| open.bytecode_row), object) {
                (Some(row), Object::Code(code)) => self.rows[row].code = Some(code.clone()),
                (_, Object::Dict(_)) => {
                    self.rows.push(Row::new(end, self.open.len(), STRUCTURE, "end of the dict".to_owned()));
                }
                _ => {}
            },
            (Part::Leaf(type_code, object), _) => self.leaf(end, type_code, object),
            (Part::Field(field), Some(open)) => open.field = Some(field),
            (Part::Field(_), None) => {}
            (Part::Number(flags), Some(Open { field: Some(Field::Flags), .. })) => {
                let names: Vec<_> = Flags::names(flags.cast_unsigned(), self.version).collect();
                self.add(end, VALUE, format!("{flags:#x} {}", names.join(" | ")).trim_end());
            }
            (Part::Number(number), _) => self.add(end, VALUE, &number.to_string()),
        }
    }
}

struct Dump<'a> {
    out: String,
    bytes: &'a [u8],
    /// The first byte that has no row yet.
    position: usize,
    is_colored: bool,
}

impl Dump<'_> {
    fn explain(&mut self, opcodes: &Opcodes, start: usize) {
        let version = opcodes.version();
        self.header(version, start.min(self.bytes.len()));
        let mut collector = Collector { version, rows: Vec::new(), open: Vec::new() };
        // Any damage is known already, and the rows up to it are what is wanted here.
        let _ = marshal::read_observed(self.bytes, start, version, &mut collector);
        for Row { end, depth, color, meaning, table, code } in collector.rows {
            match (code, table) {
                (Some(code), _) => self.instructions(&code, opcodes, depth),
                (None, Some(field)) => {
                    let bytes = self.bytes;
                    tables::explain(field, &bytes[self.position..end], version, &mut |length, meaning| {
                        self.row(self.position + length, depth, VALUE, meaning);
                    });
                    self.row(end, depth, JUNK, "not an entry");
                }
                (None, None) => self.row(end, depth, color, &meaning),
            }
        }
    }

    fn header(&mut self, version: Version, end: usize) {
        let Some(header) = Header::parse(&self.bytes[..end], version) else {
            return self.row(end, 0, WRAPPING, &format!("header, not a standard one; read as Python {version}"));
        };
        self.row(4, 0, WRAPPING, &format!("magic {}: Python {version}", header.magic));
        if Header::has_flags(version) {
            let meaning = match (header.source_hash(), header.flags & Header::CHECKS_SOURCE) {
                (None, _) => "a timestamp follows",
                (Some(_), 0) => "a hash follows, which is not checked",
                (Some(_), _) => "a hash follows, which is checked",
            };
            self.row(8, 0, WRAPPING, &format!("flags {}: {meaning}", header.flags));
        }
        if header.source_hash().is_some() {
            return self.row(end, 0, WRAPPING, "hash of the source");
        }
        self.row(self.position + 4, 0, WRAPPING, &format!("timestamp of the source: {}", header.timestamp));
        self.row(end, 0, WRAPPING, &format!("size of the source: {}", header.source_size));
    }

    fn instructions(&mut self, code: &Code, opcodes: &Opcodes, depth: usize) {
        let (start, mut meaning) = (self.position, String::new());
        for piece in Flow::of(code, opcodes).layout.pieces {
            let mut digits = itoa::Buffer::new();
            let offset = digits.format(piece.range().start);
            meaning.clear();
            meaning.extend([&SPACES[offset.len().min(4)..4], offset, " "]);
            let color = match &piece {
                Piece::Live(found) | Piece::Dead(found) => {
                    push_description(&mut meaning, code, opcodes, found);
                    INSTRUCTION
                }
                Piece::Bytes(_) => {
                    meaning.push_str("not an instruction");
                    JUNK
                }
            };
            let end = start + piece.range().end;
            let caches = piece.instruction().map_or(0, |found| opcodes.cache_entries(found.op));
            self.row(end - 2 * caches, depth, color, &meaning);
            self.row(end, depth, STRUCTURE, "       cache");
        }
    }

    /// Shows the bytes up to `end`, over as many rows as they take.
    fn row(&mut self, end: usize, depth: usize, color: AnsiColor, mut meaning: &str) {
        let style = self.is_colored.then(|| color.on_default());
        for bytes in self.bytes[self.position..end].chunks(BYTES_PER_ROW) {
            push_hex(&mut self.out, &(self.position as u32).to_be_bytes(), "");
            self.out.push_str("  ");
            match style {
                Some(style) => put!(self.out, "{style}{}{style:#}", hex(bytes)),
                None => push_hex(&mut self.out, bytes, " "),
            }
            if !meaning.is_empty() {
                self.out.push_str(&SPACES[..3 * (BYTES_PER_ROW - bytes.len()) + 2 + 2 * depth.min(DEEPEST_INDENT)]);
                self.out.push_str(std::mem::take(&mut meaning));
            }
            self.out.push('\n');
            self.position += bytes.len();
        }
    }
}
