//! Which bytes stand for which characters.
//!
//! `tests/oracle/encoding_tables.py` writes the files in `tables` from what CPython does. A section starts with
//! `[name]`, and its lines come in this order. Numbers are hexadecimal, and `a-b` is a range.
//!
//! | Line | Meaning |
//! |---|---|
//! | `browser gbk` | Start from the browsers' table with that label |
//! | `copy euc_jp a1a1-fefe 422121` | Add those codes of another table, renumbered to start at the last one |
//! | `drop a140-a7a0 a2e3` | Remove those codes |
//! | `decode a1a4 30fb ac00-ac10 304b+309a` | From this code on, each stands for the next of these characters |
//! | `encode a5=5c 203e=` | The code of a character, or that it has none. Otherwise the first that decodes to it |
//! | `lead 81-fe 2 2` | After such a first byte: how long a code is, and how many bytes an illegal one spoils |
//!
//! The codes of `decode` lines come first, and then the others in the order of their bases.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::{Problem, browser};

const FILES: [&str; 4] = [
    include_str!("tables/single_byte.txt"),
    include_str!("tables/chinese.txt"),
    include_str!("tables/korean.txt"),
    include_str!("tables/japanese.txt"),
];
const MALFORMED: &str = "the tables are generated, and a test loads each";

/// One to four bytes, as a big-endian number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub u32);

impl Code {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte)))
    }

    /// Four bytes, and where the code starts in them.
    pub(super) fn padded_bytes(self) -> ([u8; 4], usize) {
        (self.0.to_be_bytes(), (self.0.leading_zeros() as usize / 8).min(3))
    }

    pub(super) fn write(self, out: &mut Vec<u8>) {
        let (bytes, start) = self.padded_bytes();
        out.extend_from_slice(&bytes[start..]);
    }
}

/// What a code stands for: a code point, and for a few codes a combining mark after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Characters {
    pub first: u32,
    pub combining: Option<u32>,
}

impl Characters {
    pub fn single(point: u32) -> Self {
        Self { first: point, combining: None }
    }

    pub fn points(self) -> impl Iterator<Item = u32> {
        std::iter::once(self.first).chain(self.combining)
    }
}

/// What the first byte of a code tells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lead {
    pub len: usize,
    pub illegal_len: usize,
}

const SINGLE_BYTE: Lead = Lead { len: 1, illegal_len: 1 };

struct Inverse {
    codes: IndexMap<Characters, Code, FixedState>,
    /// The characters that share a code with some mark after them.
    combinable: IndexSet<u32, FixedState>,
}

pub struct Table {
    name: &'static str,
    section: &'static str,
    characters: IndexMap<Code, Characters, FixedState>,
    leads: [Lead; 256],
    /// Built on first use, since many programs only decode.
    inverse: OnceCell<Inverse>,
}

impl Table {
    /// Every table's name.
    pub fn names() -> impl Iterator<Item = &'static str> {
        sections().map(|(name, _)| name)
    }

    pub(super) fn load(name: &str) -> Option<Self> {
        let (name, section) = sections().find(|&(candidate, _)| candidate == name)?;
        let mut table = Self {
            name,
            section,
            characters: IndexMap::default(),
            leads: [SINGLE_BYTE; 256],
            inverse: OnceCell::new(),
        };
        for words in lines(section, "decode") {
            let (start, list) = words.split_once(' ').expect(MALFORMED);
            table.characters.extend((number(start)..).map(Code).zip(list.split(' ').flat_map(characters)));
        }
        let dropped: Vec<_> = lines(section, "drop").flat_map(|words| words.split(' ')).map(range).collect();
        for (code, characters) in base(section) {
            let nearest = dropped.partition_point(|codes| *codes.end() < code.0);
            if dropped.get(nearest).is_none_or(|codes| !codes.contains(&code.0)) {
                table.characters.entry(code).or_insert(characters);
            }
        }
        for words in lines(section, "lead") {
            let [bytes, len, illegal_len] = fields(words);
            let lead = Lead { len: number(len) as usize, illegal_len: number(illegal_len) as usize };
            range(bytes).for_each(|byte| table.leads[byte as usize] = lead);
        }
        Some(table)
    }

    fn inverse(&self) -> &Inverse {
        self.inverse.get_or_init(|| {
            // Backwards, so that the first of several codes for a character is the one that stays.
            let mut codes: IndexMap<_, _, _> = self.entries().rev().map(|(code, text)| (text, code)).collect();
            for word in lines(self.section, "encode").flat_map(|words| words.split(' ')) {
                let (text, code) = word.split_once('=').expect(MALFORMED);
                for text in characters(text) {
                    match code {
                        "" => codes.swap_remove(&text),
                        _ => codes.insert(text, Code(number(code))),
                    };
                }
            }
            let combinable =
                self.characters.values().filter(|text| text.combining.is_some()).map(|text| text.first).collect();
            Inverse { codes, combinable }
        })
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Each code with what it decodes to.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (Code, Characters)> {
        self.characters.iter().map(|(&code, &characters)| (code, characters))
    }

    /// Each character that can be encoded, with its code.
    pub fn inverse_entries(&self) -> impl Iterator<Item = (Characters, Code)> {
        self.inverse().codes.iter().map(|(&characters, &code)| (characters, code))
    }

    pub fn decode(&self, code: Code) -> Option<Characters> {
        self.characters.get(&code).copied()
    }

    /// The code for the start of `text`, and how many characters it stands for.
    pub(super) fn encode(&self, text: &[u32], is_final: bool) -> Result<(Code, usize), Problem> {
        let (inverse, first) = (self.inverse(), text[0]);
        if inverse.combinable.contains(&first) {
            match text.get(1) {
                None if !is_final => return Err(Problem::Incomplete),
                Some(&mark) if let Some(&code) = inverse.codes.get(&Characters { first, combining: Some(mark) }) => {
                    return Ok((code, 2));
                }
                _ => {}
            }
        }
        inverse.codes.get(&Characters::single(first)).map(|&code| (code, 1)).ok_or(Problem::Illegal(1))
    }

    pub(super) fn lead(&self, byte: u8) -> Lead {
        self.leads[usize::from(byte)]
    }

    pub(super) fn has_lead_bytes(&self) -> bool {
        self.leads.iter().any(|&lead| lead != SINGLE_BYTE)
    }
}

/// What a section starts from.
fn base(section: &'static str) -> Vec<(Code, Characters)> {
    let mut entries: Vec<_> =
        lines(section, "browser").flat_map(|label| browser::table(label).expect(MALFORMED)).collect();
    let mut others: IndexMap<&str, Table, FixedState> = IndexMap::default();
    for words in lines(section, "copy") {
        let [name, codes, start] = fields(words);
        let (codes, start) = (range(codes), number(start));
        let other = others.entry(name).or_insert_with(|| Table::load(name).expect(MALFORMED));
        let copied = other.entries().filter(|(code, _)| codes.contains(&code.0));
        entries.extend(copied.map(|(code, characters)| (Code(code.0 - codes.start() + start), characters)));
    }
    entries
}

/// Each table's name and lines.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.into_iter().flat_map(|file| file.split('[').skip(1)).filter_map(|section| section.split_once(']'))
}

/// The rest of each line that starts with `keyword`.
fn lines(section: &'static str, keyword: &str) -> impl Iterator<Item = &'static str> {
    section.lines().filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '))
}

fn fields<const N: usize>(words: &str) -> [&str; N] {
    words.split(' ').collect::<Vec<_>>().try_into().expect(MALFORMED)
}

fn number(word: &str) -> u32 {
    u32::from_str_radix(word, 16).expect(MALFORMED)
}

fn range(word: &str) -> RangeInclusive<u32> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    number(first)..=number(last)
}

fn characters(word: &str) -> impl Iterator<Item = Characters> {
    let (points, combining) = word.split_once('+').map_or((word, None), |(base, mark)| (base, Some(number(mark))));
    range(points).map(move |first| Characters { first, combining })
}
