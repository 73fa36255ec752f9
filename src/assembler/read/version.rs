//! Tells the version of a pasted listing that names none, from its mnemonics, offsets and operands.

use super::lines;
use super::listing::{Margin, is_listing, listed_instruction};
use super::operand::{choice_text, find_choice, listed_target, stated_target};
use super::token::{number, skip_space};
use crate::syntax::Anchor;
use bytecode::{Op, Opcodes, Operand, Version};

/// More lines rarely tell more, and each is tried against every version.
const MOST_ROWS: usize = 20_000;

struct Row<'s> {
    margin: Margin<'s>,
    mnemonic: &'s str,
    argument: Option<u32>,
    note: &'s str,
}

/// The versions that a listing fits best, with its first mnemonic. There are none if the text is no listing or 2.7,
/// the default, does as well as any.
pub(super) fn candidates(source: &str) -> Option<(Vec<Version>, &str)> {
    if !is_listing(source) {
        return None;
    }
    let row = |(margin, mnemonic, rest)| match number(skip_space(rest)) {
        Ok((note, argument)) => Row { margin, mnemonic, argument: Some(argument), note: skip_space(note) },
        Err(_) => Row { margin, mnemonic, argument: None, note: skip_space(rest) },
    };
    let rows: Vec<Row<'_>> = lines(source).filter_map(listed_instruction).map(row).take(MOST_ROWS).collect();
    let of_default = misfit(&rows, Version::V2_7);
    if of_default == Misfit::default() {
        return None;
    }
    let misfits: Vec<_> = Version::ALL.iter().map(|&version| (version, misfit(&rows, version))).collect();
    let least = misfits.iter().map(|&(_, misfit)| misfit).min().filter(|&least| least < of_default)?;
    let best = misfits.into_iter().filter(|&(_, misfit)| misfit == least).map(|(version, _)| version);
    Some((best.collect(), rows.first()?.mnemonic))
}

/// What speaks against a version, the weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    /// How many rows it cannot read.
    unreadable: usize,
    /// How many are not where it would put them, which an edit may explain.
    misplaced: usize,
    is_pypy: bool,
}

fn misfit(rows: &[Row<'_>], version: Version) -> Misfit {
    let opcodes = Opcodes::of(version);
    let shows_offsets = version < Version::V3_13 || rows.first().is_some_and(|first| first.margin.is_offset);
    let mut unreadable = 0;
    let mut misplaced = 0;
    let mut expected = 0;
    for row in rows {
        let Some(op) = opcodes.find(row.mnemonic).filter(|&op| row.is_readable(op, opcodes)) else {
            unreadable += 1;
            continue;
        };
        match row.margin.number.filter(|_| shows_offsets) {
            _ if op == Op::Cache => {}
            Some((_, offset)) => {
                misplaced += usize::from(offset != 0 && offset as usize != expected);
                expected = offset as usize + opcodes.size(op);
            }
            None => misplaced += usize::from(shows_offsets),
        }
    }
    Misfit { unreadable, misplaced, is_pypy: version.is_pypy() }
}

impl Row<'_> {
    fn is_readable(&self, op: Op, opcodes: &Opcodes) -> bool {
        let (version, kind) = (opcodes.version(), opcodes.operand(op));
        let Some(argument) = self.argument else { return kind == Operand::None || !self.note.is_empty() };
        match (kind, stated_target(self.note), self.margin.number) {
            (Operand::None, ..) => op == Op::Cache,
            (_, Ok((_, Anchor::Label(_))), _) => version >= Version::V3_13,
            (_, Ok((_, stated)), Some((_, offset))) => {
                version < Version::V3_13 && stated == Anchor::Offset(listed_target(op, argument, offset, version))
            }
            (Operand::Compare, ..) if !self.note.is_empty() => {
                find_choice(choice_text(self.note).1, op, version) == Some(argument)
            }
            (Operand::Name, ..) if self.note.contains(" + ") => {
                !op.name_flags(version).is_empty() && self.note.starts_with("(NULL") == (version < Version::V3_13)
            }
            _ => true,
        }
    }
}
