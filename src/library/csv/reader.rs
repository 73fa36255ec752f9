//! Lines to rows.

use std::cell::Cell;

use super::dialect::{Dialect, Quoting};
use super::{ERROR, Settings};
use vm::object::number::parse;
use vm::prelude::*;

static READER: TypeDef = TypeDef::new("_csv.reader", define);

struct Reader {
    lines: Field,
    dialect: Ref<Dialect>,
    lines_read: Cell<usize>,
}

payload!(Reader: READER, traces(lines), iterator);

fn define(members: &mut Members) {
    members.iterator();
    members.read_only("dialect", |reader: &Reader| reader.dialect.clone());
    members.read_only("line_num", |reader: &Reader| reader.lines_read.get());
}

pub fn open(lines: &Value, options: Args) -> Result<Value> {
    let lines = lines.iterator().catch(&TYPE_ERROR)?.ok_or_else(|| type_error!("argument 1 must be an iterator"))?;
    Ok(Value::new(Reader { lines: lines.into(), dialect: Dialect::of(options)?, lines_read: Cell::new(0) }))
}

impl Reader {
    fn advance(&self) -> Result<Option<Value>> {
        let field = Vec::new();
        let fields = Vec::new();
        let limit = state::<Settings>().field_limit.get();
        let mut row = Row { dialect: &self.dialect, at: At::RowStart, field, fields, is_number: false, limit };
        while let Some(line) = self.lines.get().next()? {
            self.lines_read.set(self.lines_read.get() + 1);
            let text = line.to_name()?;
            let text =
                text.ok_or_else(|| type_error!("expected string or Unicode object, {} found", line.type_name()))?;
            budget::charge(text.len())?;
            row.take_line(&text)?;
            if row.at == At::RowStart {
                return Ok(Some(row.fields.into()));
            }
        }
        if row.field.is_empty() && row.at != At::Quoted {
            return Ok(None);
        } else if self.dialect.is_strict {
            return Err(ERROR.error("unexpected end of data"));
        }
        row.end_field().map(|()| Some(row.fields.into()))
    }
}

/// Where in a row the next byte is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum At {
    RowStart,
    FieldStart,
    Bare,
    Quoted,
    BareEscape,
    QuotedEscape,
    /// After a quote that either closes a field or is the first of two.
    AfterQuote,
    LineEnd,
}

struct Row<'a> {
    dialect: &'a Dialect,
    at: At,
    field: Vec<u8>,
    fields: Vec<Value>,
    is_number: bool,
    limit: i64,
}

impl Row<'_> {
    fn take_line(&mut self, line: &[u8]) -> Result<()> {
        for &byte in line {
            if byte == 0 {
                return Err(ERROR.error("line contains NUL"));
            }
            self.at = self.step(byte)?;
        }
        self.at = match self.at {
            At::RowStart | At::LineEnd => At::RowStart,
            At::Quoted => At::Quoted,
            At::BareEscape | At::QuotedEscape => self.step(b'\n')?,
            At::FieldStart | At::Bare | At::AfterQuote => self.end_field().map(|()| At::RowStart)?,
        };
        Ok(())
    }

    #[inline]
    fn step(&mut self, byte: u8) -> Result<At> {
        let dialect = self.dialect;
        let is_quote = Some(byte) == dialect.quote && dialect.quoting != Quoting::Never;
        let is_escape = Some(byte) == dialect.escape;
        let is_break = matches!(byte, b'\r' | b'\n');
        match self.at {
            At::Quoted if is_escape => Ok(At::QuotedEscape),
            At::Quoted if is_quote => Ok(if dialect.doubles_quotes { At::AfterQuote } else { At::Bare }),
            At::Quoted | At::QuotedEscape => self.add(byte, At::Quoted),
            At::BareEscape => self.add(byte, At::Bare),
            At::AfterQuote if is_quote => self.add(byte, At::Quoted),
            At::RowStart | At::LineEnd if is_break => Ok(At::LineEnd),
            At::LineEnd => Err(ERROR.error(
                "new-line character seen in unquoted field - do you need to open the file in universal-newline mode?",
            )),
            _ if is_break => self.end_field().map(|()| At::LineEnd),
            At::RowStart | At::FieldStart if is_quote => Ok(At::Quoted),
            At::RowStart | At::FieldStart | At::Bare if is_escape => Ok(At::BareEscape),
            At::RowStart | At::FieldStart if byte == b' ' && dialect.skips_spaces => Ok(At::FieldStart),
            _ if byte == dialect.delimiter => self.end_field().map(|()| At::FieldStart),
            At::AfterQuote if dialect.is_strict => {
                let quote = dialect.quote.unwrap_or_default();
                Err(ERROR.error([b"'", &[dialect.delimiter][..], b"' expected after '", &[quote], b"'"].concat()))
            }
            At::RowStart | At::FieldStart => {
                self.is_number = dialect.quoting == Quoting::NonNumeric;
                self.add(byte, At::Bare)
            }
            At::Bare | At::AfterQuote => self.add(byte, At::Bare),
        }
    }

    #[inline]
    fn add(&mut self, byte: u8, next: At) -> Result<At> {
        if self.field.len() as i64 >= self.limit {
            return Err(ERROR.error(format!("field larger than field limit ({})", self.limit)));
        }
        self.field.push(byte);
        Ok(next)
    }

    fn end_field(&mut self) -> Result<()> {
        budget::reserve::<Value>(if self.fields.len() == self.fields.capacity() { self.fields.len() } else { 1 })?;
        let is_number = std::mem::take(&mut self.is_number);
        self.fields.push(if is_number { parse::float(&self.field)?.into() } else { self.field[..].into() });
        self.field.clear();
        Ok(())
    }
}
