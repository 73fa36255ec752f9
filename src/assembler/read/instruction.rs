//! A line with an instruction: its labels, the mnemonic, its prefixes and its columns.

use nom::Parser;
use nom::character::complete::{char, i32 as decimal, u32 as unsigned_decimal};
use nom::combinator::{consumed, opt};
use nom::sequence::{delimited, terminated};

use super::Reader;
use super::advice::{extra_text, unwanted_operand};
use super::operand::Context;
use super::token::{Outcome, Parsed, expect, fail, is_end, keyword, mnemonic, number, skip_space, symbol, word};
use crate::syntax::{Instruction, Item, Operand};
use bytecode::literal::is_word_byte;
use bytecode::positions::{Columns, Format};
use bytecode::{Encoding, Op};

impl<'s> Reader<'s, '_> {
    /// Reads the labels and line marks that open a line, and gives the rest.
    pub(super) fn marks(&mut self, mut input: &'s str) -> &'s str {
        loop {
            input = skip_space(input);
            // Most lines open with a mnemonic or a directive, and nothing like a mark.
            let first_end = input.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(input.len());
            let after_first = skip_space(&input[first_end..]).bytes().next();
            if after_first.is_none_or(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'[' | b'(' | b'\'')) {
                return input;
            } else if let Ok((rest, label)) = terminated(word, symbol(":")).parse(input) {
                self.unit().items.push(Item::Label(label));
                input = rest;
            } else if let Ok((rest, (at, line))) = terminated(consumed(decimal), symbol(":")).parse(input)
                && !rest.starts_with(|next: char| next.is_ascii_digit() || next == '?')
            {
                let line = self.repaired_line(line);
                self.unit().mark_line(Some(line), at);
                input = rest;
            } else {
                return input;
            }
        }
    }

    /// Reads what follows the marks of a line.
    pub(super) fn instruction(&mut self, line: &'s str) -> Outcome<'s, ()> {
        let (input, offset) = self.listing_columns(line)?;
        if offset.is_some() && !input.starts_with(|first: char| first.is_ascii_alphabetic()) {
            // Our own listing shows junk as `.byte`, and an instruction inside another as a comment.
            if input.starts_with('#') {
                return Ok(());
            }
            self.unit().items.extend(offset.map(|(at, offset)| Item::Offset(offset, at)));
            return self.directive(input);
        }
        let (rest, name) = expect("an instruction, a label or a directive", mnemonic)(input)?;
        let Some(op) = self.opcodes()?.find(name) else {
            return if self.skips_as_heading(line) { Ok(()) } else { self.unknown_mnemonic(name, rest) };
        };
        // A listing may show the caches, which are implied.
        if op == Op::Cache && skip_space(rest).starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(());
        }
        let kind = self.opcodes()?.operand(op);
        let encoding = self.dialect.version.encoding();
        let takes_prefixes =
            op != Op::ExtendedArg && (kind != bytecode::Operand::None || encoding == Encoding::Wordcode);
        let (prefixes, high_bits) = if takes_prefixes { self.prefixes() } else { (0, 0) };
        let context = Context {
            op,
            kind,
            offset: offset.map(|(_, offset)| offset),
            high_bits: (prefixes > 0).then_some(high_bits),
        };
        let rest = skip_space(rest);
        let (rest, (operand, flags)) = if kind == bytecode::Operand::None {
            let (rest, unused) = self.unused_argument(op, rest)?;
            (rest, (Operand::Number(unused), 0))
        } else if is_end(rest) {
            return self.missing_operand(name, op, kind);
        } else {
            self.operand(rest, context)?
        };
        let at = skip_space(&input[..input.len() - rest.len()]).trim_ascii_end();
        let rest = skip_space(rest);
        let (rest, columns) = if is_end(rest) { (rest, None) } else { opt(consumed(columns)).parse(rest)? };
        if !is_end(rest) {
            return extra_text(op, skip_space(rest));
        }
        self.add(Instruction { op, operand, flags, prefixes, is_faulty: self.is_faulty, at }, offset, columns)
    }

    /// Adds an instruction in place of the lines that are its prefixes, behind the offset and the columns of its line.
    #[inline]
    fn add(
        &mut self,
        instruction: Instruction<'s>,
        offset: Option<(&'s str, u32)>,
        columns: Option<(&'s str, Columns)>,
    ) -> Outcome<'s, ()> {
        // A `.faulty` ahead of a prefix goes for its instruction too.
        self.is_faulty &= instruction.op == Op::ExtendedArg;
        let items = &mut self.units[self.current].items;
        // A jump leads to the first prefix, so the offsets of the others are of no use.
        if let Some((at, offset)) = offset
            && !matches!(items.last(), Some(Item::Instruction(Instruction { op: Op::ExtendedArg, .. })))
        {
            items.push(Item::Offset(offset, at));
        }
        items.truncate(items.len() - usize::from(instruction.prefixes));
        if let Some((at, columns)) = columns {
            self.mark_columns(columns, at)?;
        }
        self.unit().items.push(Item::Instruction(instruction));
        Ok(())
    }

    /// How many of the last lines are prefixes that count for the next instruction, and the bits that they give it.
    fn prefixes(&self) -> (u8, u32) {
        let encoding = self.dialect.version.encoding();
        let (mut count, mut bits) = (0, 0);
        for item in self.units[self.current].items.iter().rev().take(encoding.max_prefixes().into()) {
            let Item::Instruction(Instruction { op: Op::ExtendedArg, operand: Operand::Number(own), .. }) = item else {
                break;
            };
            count += 1;
            bits |= own << (u32::from(count) * encoding.argument_bits());
        }
        (count, bits)
    }

    /// Wordcode stores an argument even for an instruction that takes none, and some compilers leave one there.
    #[inline]
    fn unused_argument(&self, op: Op, input: &'s str) -> Parsed<'s, u32> {
        let has_only_columns = input.starts_with('[') && input.contains(':');
        if is_end(input) || has_only_columns {
            return Ok((input, 0));
        }
        match keyword("unused")(input) {
            Ok((rest, _)) if self.dialect.version.encoding() == Encoding::Wordcode => expect("a number", number)(rest),
            _ => unwanted_operand(op, input.trim()),
        }
    }

    fn mark_columns(&mut self, columns: Columns, at: &'s str) -> Outcome<'s, ()> {
        if Format::of(self.dialect.version) != Format::Locations {
            return fail(at, "columns are stored only from Python 3.11");
        } else if self.unit().last_line.is_none() {
            return fail(at, "columns need a `.line` ahead of them");
        }
        self.unit().items.push(Item::Columns(columns, at));
        Ok(())
    }
}

/// `[START:END]`, or `[START:+LINES:END]` for an end further down. An unknown column is left out.
fn columns(input: &str) -> Parsed<'_, Columns> {
    let more_lines = opt(delimited(char('+'), unsigned_decimal, char(':')));
    let parts = (terminated(opt(unsigned_decimal), char(':')), more_lines, opt(unsigned_decimal));
    let (rest, (start, more_lines, end)) = delimited(char('['), parts, char(']')).parse(input)?;
    Ok((rest, Columns { start, more_lines: more_lines.unwrap_or(0), end }))
}
