//! Python 2.7's character encodings, for source files and for running programs.
//!
//! A conversion stops at its first [`Fault`]. What happens then is up to the caller: the compiler reports it, and the
//! VM asks an error handler where to go on.

pub mod browser;
mod encoding;
pub mod escape;
mod hangul;
mod hz;
mod iso2022;
mod names;
mod stateless;
mod table;
pub mod utf16;
pub mod utf7;
pub mod utf8;

use std::ops::Range;

pub use self::encoding::{Encoding, Inconvertible};
pub use self::names::{aliases, standard_name};
pub use self::table::{Characters, Code, Table};

/// Where and why a conversion stopped. What came before has been converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub start: usize,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The input ends in the middle of a character.
    Incomplete,
    /// So many bytes or characters cannot be converted.
    Illegal(usize),
}

impl Fault {
    /// The part of an input of that length that is to blame. As in CPython, it may reach past the end.
    pub fn span(self, input_len: usize) -> Range<usize> {
        match self.problem {
            Problem::Incomplete => self.start..input_len,
            Problem::Illegal(len) => self.start..self.start + len,
        }
    }
}

/// Bytes that are not UTF-7 or UTF-8, and CPython's words for why.
pub struct Malformed {
    pub span: Range<usize>,
    pub reason: &'static str,
}

/// What a codec with shift sequences remembers from one character to the next.
#[derive(Clone, Copy, Default)]
pub struct State {
    iso2022: iso2022::State,
    is_in_hz_chinese: bool,
}

#[derive(Clone, Copy)]
enum Scheme {
    SingleByte,
    Stateless(stateless::Variant),
    Hz,
    Iso2022(&'static iso2022::Variant),
}

/// An encoding that rests on a table: one of one byte a character, or an East Asian one.
pub struct Codec {
    scheme: Scheme,
    table: Table,
}

impl Codec {
    /// Builds the codec of a [standard name](standard_name), which takes up to a few milliseconds.
    pub fn load(name: &str) -> Option<Self> {
        let table = Table::load(name)?;
        let scheme = match name {
            "hz" => Scheme::Hz,
            "gb18030" => Scheme::Stateless(stateless::Variant::Gb18030),
            "euc_kr" => Scheme::Stateless(stateless::Variant::EucKr),
            _ if let Some(variant) = iso2022::Variant::named(name) => Scheme::Iso2022(variant),
            _ if table.has_lead_bytes() => Scheme::Stateless(stateless::Variant::Plain),
            _ => Scheme::SingleByte,
        };
        Some(Self { scheme, table })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn is_single_byte(&self) -> bool {
        matches!(self.scheme, Scheme::SingleByte)
    }

    /// The name that CPython's error messages have for this codec.
    pub fn title(&self) -> &'static str {
        if self.is_single_byte() { "charmap" } else { self.table.name() }
    }

    /// CPython's words for a problem.
    pub fn reason(&self, problem: Problem) -> &'static str {
        match problem {
            _ if self.is_single_byte() => "character maps to <undefined>",
            Problem::Incomplete => "incomplete multibyte sequence",
            Problem::Illegal(_) => "illegal multibyte sequence",
        }
    }

    pub fn decode(&self, state: &mut State, input: &[u8], out: &mut Vec<u32>) -> Result<(), Fault> {
        let table = &self.table;
        in_steps(input, |rest| match self.scheme {
            Scheme::SingleByte => stateless::decode(stateless::Variant::Plain, table, rest, out),
            Scheme::Stateless(variant) => stateless::decode(variant, table, rest, out),
            Scheme::Hz => hz::decode(table, &mut state.is_in_hz_chinese, rest, out),
            Scheme::Iso2022(variant) => variant.decode(table, &mut state.iso2022, rest, out),
        })
    }

    /// Unless `is_final`, a last character that could combine with the next is [`Problem::Incomplete`].
    pub fn encode(&self, state: &mut State, text: &[u32], is_final: bool, out: &mut Vec<u8>) -> Result<(), Fault> {
        let table = &self.table;
        in_steps(text, |rest| match self.scheme {
            Scheme::SingleByte => stateless::encode(stateless::Variant::Plain, table, rest, is_final, out),
            Scheme::Stateless(variant) => stateless::encode(variant, table, rest, is_final, out),
            Scheme::Hz => hz::encode(table, &mut state.is_in_hz_chinese, rest[0], out),
            Scheme::Iso2022(variant) => variant.encode(table, &mut state.iso2022, rest, is_final, out),
        })
    }
}

impl State {
    /// Goes back to ASCII, as an encoded text must at its end, and writes what that takes.
    pub fn shift_to_ascii(&mut self, out: &mut Vec<u8>) {
        hz::shift(&mut self.is_in_hz_chinese, false, out);
        self.iso2022.shift_to_ascii(out);
    }
}

/// Calls `step` with what is left of `input` until nothing is. Each step says how much it took.
#[inline]
fn in_steps<T>(input: &[T], mut step: impl FnMut(&[T]) -> Result<usize, Problem>) -> Result<(), Fault> {
    let mut start = 0;
    while start < input.len() {
        start += step(&input[start..]).map_err(|problem| Fault { start, problem })?;
    }
    Ok(())
}
