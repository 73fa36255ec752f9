//! The directives that name places in the code: `.handler` and `.hidden`.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::combinator::{consumed, opt};
use nom::sequence::{delimited, preceded};

use super::Reader;
use super::operand::destination;
use super::token::{Outcome, Parsed, expect, fail, keyword, mnemonic, number, skip_space, symbol};
use crate::syntax::{Anchor, Destination, Handler, Hidden, Item, Operand};
use bytecode::exception_table::Entry;

impl<'s> Reader<'s, '_> {
    /// `START to END -> HANDLER [DEPTH] lasti`, as a listing has it.
    pub(super) fn handler(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let depth = opt(delimited(symbol("["), expect("a depth", number::<u32>), expect("`]`", tag("]"))));
        let range = (place, preceded(expect("`to`", keyword("to")), place), preceded(expect("`->`", tag("->")), place));
        let (rest, (at, ((start, mut end, target), depth, lasti))) =
            consumed((range, depth, opt(keyword("lasti")))).parse(skip_space(input))?;
        if depth > Some(Entry::MAX_DEPTH) {
            return fail(at, format!("the depth is out of range: it must be from 0 to {}", Entry::MAX_DEPTH));
        }
        if let Anchor::Offset(last) = end.anchor {
            end.anchor = self.anchor_after(last);
        }
        self.unit().handlers.push(Handler { places: [start, end, target], depth, pushes_offset: lasti.is_some(), at });
        Ok(rest)
    }

    /// `+BYTES MNEMONIC OPERAND`, where the operand is a label, the raw argument or nothing.
    pub(super) fn hidden(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let operand = |input| {
            let input = skip_space(input);
            number.map(Operand::Number).or(destination.map(Operand::Jump)).parse(input)
        };
        let parts = (expect("a number of bytes", number), expect("a mnemonic", mnemonic), opt(operand));
        let (rest, (at, (displacement, name, operand))) = consumed(parts).parse(skip_space(input))?;
        let Some(op) = self.opcodes()?.find(name) else { return fail(name, format!("unknown mnemonic `{name}`")) };
        let unit = self.unit();
        unit.hidden.push(Hidden { displacement, op, operand: operand.unwrap_or(Operand::Number(0)), at });
        unit.items.push(Item::Hidden);
        Ok(rest)
    }
}

/// A label, or an offset of a listing.
fn place(input: &str) -> Parsed<'_, Destination<'_>> {
    let offset =
        consumed(number).map(|(at, offset)| Destination { anchor: Anchor::Offset(offset), displacement: 0, at });
    expect("a label", offset.or(destination))(input)
}
