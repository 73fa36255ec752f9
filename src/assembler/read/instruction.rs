//! A line with an instruction: its labels, the columns of a pasted listing, the mnemonic and the operand.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{i32 as decimal, u32 as unsigned_decimal};
use nom::combinator::{consumed, opt, success};
use nom::sequence::{delimited, preceded, terminated};

use super::Reader;
use super::token::{
    Advice, Outcome, Parsed, end, expect, fail, fail_with, integer, is_end, is_space, keyword, mnemonic, number,
    skip_space, stray, symbol, word,
};
use crate::syntax::{Anchor, Destination, Entry, Instruction, Item, Operand};
use bytecode::diagnostic::nearest;
use bytecode::{self, COMPARISONS, MAX_SHORT_ARGUMENT, Op, Opcodes, Version};

/// What stands around an operand and bears on its meaning.
#[derive(Clone, Copy)]
struct Context {
    op: Op,
    /// The offset that a pasted listing gives to the instruction.
    offset: Option<u32>,
    /// The argument of an `EXTENDED_ARG` on the line before.
    prefix: Option<u32>,
}

impl<'s> Reader<'s, '_> {
    /// Reads the labels and line marks that open a line, and gives the rest.
    pub(super) fn marks(&mut self, mut input: &'s str) -> &'s str {
        loop {
            input = skip_space(input);
            if !input.contains(':') {
                return input;
            } else if let Ok((rest, label)) = terminated(word, symbol(":")).parse(input) {
                self.unit().items.push(Item::Label(label));
                input = rest;
            } else if let Ok((rest, (at, line))) = terminated(consumed(decimal), symbol(":")).parse(input) {
                let line = self.repaired_line(line);
                self.unit().mark_line(line, at);
                input = rest;
            } else {
                return input;
            }
        }
    }

    pub(super) fn instruction(&mut self, input: &'s str) -> Outcome<'s, ()> {
        if input.starts_with(">>>") {
            let help = "remove the line, or put `#` ahead of it";
            return fail_with(input, "this is Python's prompt, not part of the listing", Advice::Help(help.into()));
        }
        let (input, offset) = self.listing_columns(input)?;
        let (rest, name) = expect("an instruction, a label or a directive", mnemonic)(input)?;
        let opcodes = self.opcodes()?;
        let Some(op) = opcodes.find(name) else { return unknown_mnemonic(opcodes, name, rest, offset.is_some()) };
        let takes_argument = op.operand() != bytecode::Operand::None;
        let prefix = match self.unit().items.last() {
            Some(Item::Instruction(Instruction { op: Op::ExtendedArg, operand: Operand::Number(high), .. })) => {
                Some(*high).filter(|_| takes_argument && op != Op::ExtendedArg)
            }
            _ => None,
        };
        let (rest, operand) = match (takes_argument, is_end(rest)) {
            (true, false) => {
                self.operand(skip_space(rest), Context { op, offset: offset.map(|(_, at)| at), prefix })?
            }
            (false, true) => (rest, Operand::Number(0)),
            (true, true) => return fail(name, format!("{} needs an operand: the {}", op.name(), op.operand().noun())),
            (false, false) => return stray(rest.trim(), format!("{} takes no operand", op.name())),
        };
        end(rest)?;
        let at = skip_space(&input[..input.len() - rest.len()]);
        let items = &mut self.unit().items;
        match prefix {
            Some(_) => drop(items.pop()),
            None => items.extend(offset.map(|(at, offset)| Item::Offset(offset, at))),
        }
        items.push(Item::Instruction(Instruction { op, operand, is_extended: prefix.is_some(), at }));
        Ok(())
    }

    /// The line number, markers and offset that Python's `dis` puts ahead of a mnemonic. Gives the offset.
    fn listing_columns(&mut self, input: &'s str) -> Parsed<'s, Option<(&'s str, u32)>> {
        if input.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Ok((input, None));
        }
        let column = || opt(|input| consumed(unsigned_decimal).parse(skip_space(input)));
        let (rest, (first, _, _, second)) = (column(), opt(symbol("-->")), opt(symbol(">>")), column()).parse(input)?;
        if let (Some((at, line)), Some(_)) = (first, second) {
            self.unit().mark_line(line.try_into().unwrap_or(i32::MAX), at);
        }
        Ok((rest, second.or(first).filter(|_| !self.dialect.is_xasm)))
    }

    fn operand(&mut self, input: &'s str, context: Context) -> Parsed<'s, Operand<'s>> {
        use bytecode::Operand::{Absolute, Cell, Compare, Const, Local, Name, Relative};
        let (dialect, kind) = (self.dialect, self.opcodes()?.operand(context.op));
        let (rest, index) = opt(|input| raw_argument(input, context)).parse(input)?;
        let rest = if index.is_some() && is_end(rest) { rest } else { skip_space(rest) };
        let has_note = rest.starts_with('(');
        match (kind, index) {
            // In that dialect the brackets after a number are only a remark, and often a garbled one.
            (_, Some(raw)) if dialect.is_xasm => Ok((&rest[rest.len()..], Operand::Number(raw))),
            (Relative | Absolute, Some(raw)) => numeric_jump(input, rest, raw, context),
            (_, Some(raw)) if !has_note => Ok((rest, Operand::Number(raw))),
            (Const, _) => {
                let (rest, (at, value)) = consumed(|input| dialect.value(input)).parse(rest)?;
                Ok((rest, Operand::Const(Entry { index, value, at })))
            }
            (Name | Local | Cell, _) => {
                let name = |input| dialect.name(input);
                let pasted = take_till(|character| character == ')').map(|name: &str| name.as_bytes().into());
                let inner =
                    alt((terminated(|input| name(skip_space(input)), symbol(")")), terminated(pasted, tag(")"))));
                let (rest, (at, value)) = expect("a name", consumed(alt((name, preceded(tag("("), inner)))))(rest)?;
                Ok((rest, Operand::Name(Entry { index, value, at })))
            }
            (Compare, _) => comparison(rest, index),
            (Relative | Absolute, None) => label(rest),
            (_, Some(raw)) => expect("a remark in brackets", remark).map(|_| Operand::Number(raw)).parse(rest),
            (_, None) => expect("a number", number).map(Operand::Number).parse(rest),
        }
    }
}

/// Explains a word that stands where a mnemonic should. `rest` follows it on the line.
#[cold]
fn unknown_mnemonic<'s, T>(opcodes: &Opcodes, name: &'s str, rest: &str, is_listed: bool) -> Outcome<'s, T> {
    if name == "Disassembly" && rest.starts_with(" of") {
        let help = "replace this line with `.code NAME(PARAMETERS)`, and put `.end` after the function's last line";
        return fail_with(name, "the listing lacks this function's parameters", Advice::Help(help.into()));
    } else if let Some(versions) = versions_with(name) {
        let help = format!("it is in Python {versions}; `.python` names the version");
        return fail_with(name, format!("Python {} has no `{name}`", opcodes.version()), Advice::Help(help));
    }
    let known = || opcodes.iter().map(|(_, op)| op.name());
    let capitals = name.to_ascii_uppercase();
    let longer: Vec<_> = known().filter(|known| known.split('_').any(|part| part == capitals)).collect();
    let message = format!("unknown mnemonic `{name}`");
    let help = match nearest(name, known()) {
        _ if !longer.is_empty() => format!("did you mean `{}`?", longer.join("` or `")),
        _ if is_end(rest) && name != capitals && !name.contains('_') => format!("a label ends in a colon: `{name}:`"),
        Some(near) => format!("did you mean `{near}`?"),
        None if is_listed => "a listing from Python 3.6 or later cannot be assembled".into(),
        None => "`pyasm opcodes` lists the instructions".into(),
    };
    fail_with(name, message, Advice::Help(help))
}

/// The versions that have a mnemonic, as in `1.0 to 2.6, 3.0`.
fn versions_with(name: &str) -> Option<String> {
    let has_it = |version: &Version| Opcodes::of(*version).find(name).is_some();
    let runs = Version::ALL.chunk_by(|one, next| has_it(one) == has_it(next)).filter(|run| has_it(&run[0]));
    let spell = |run: &[Version]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    Some(runs.map(spell).collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
}

/// A bare integer. After an `EXTENDED_ARG` it may be the low half or, as `dis` prints it, the whole.
fn raw_argument(input: &str, Context { op, prefix, .. }: Context) -> Parsed<'_, u32> {
    let (rest, (at, (value, _))) = consumed(integer).parse(input)?;
    let greatest = if op == Op::ExtendedArg { MAX_SHORT_ARGUMENT } else { u32::MAX };
    let message = || format!("the argument is out of range: it must be from 0 to {greatest}");
    match (u32::try_from(value).ok().filter(|&raw| raw <= greatest), prefix) {
        (Some(raw), None) => Ok((rest, raw)),
        (Some(raw), Some(high)) if raw <= MAX_SHORT_ARGUMENT || raw >> 16 == high => Ok((rest, high << 16 | raw)),
        (Some(_), Some(high)) => fail(at, format!("the argument disagrees with the `EXTENDED_ARG {high}` before it")),
        (None, _) if op == Op::LoadConst => {
            fail_with(at, message(), Advice::Help(format!("to load the number itself, write `LOAD_CONST ({at})`")))
        }
        (None, _) => fail(at, message()),
    }
}

fn remark(input: &str) -> Parsed<'_, &str> {
    delimited(symbol("("), take_till(|character| character == ')'), tag(")")).parse(input)
}

fn stated_target(input: &str) -> Parsed<'_, u32> {
    delimited((symbol("("), keyword("to")), expect("an offset", number), symbol(")")).parse(input)
}

/// In a listing, a jump's number counts in the listing's own offsets. So lines can be added, and jumps stay right.
fn numeric_jump<'s>(input: &'s str, rest: &'s str, raw: u32, context: Context) -> Parsed<'s, Operand<'s>> {
    let (rest, stated) = opt(stated_target).parse(rest)?;
    let at = &input[..input.len() - rest.len()];
    let Some(offset) = context.offset.map(|offset| offset as usize) else { return Ok((rest, Operand::Number(raw))) };
    let next = offset + bytecode::Instruction::SIZE_WITH_ARGUMENT;
    let target = bytecode::Instruction { op: context.op, argument: raw, offset, next, version: Version::V2_7 }
        .target()
        .unwrap_or(0) as u32;
    if stated.is_some_and(|stated| stated != target) {
        return fail(at, format!("the argument leads to offset {target}, which disagrees with the brackets"));
    }
    Ok((rest, Operand::Jump(Destination { anchor: Anchor::Offset(target), displacement: 0, at })))
}

fn label(input: &str) -> Parsed<'_, Operand<'_>> {
    let displacement = alt((preceded(symbol("+"), expect("a number of bytes", number)), success(0)));
    let (rest, (at, (name, displacement))) = expect("a label", consumed((word, displacement)))(input)?;
    let (rest, _) = opt(stated_target).parse(rest)?;
    Ok((rest, Operand::Jump(Destination { anchor: Anchor::Label(name), displacement, at })))
}

fn comparison(input: &str, index: Option<u32>) -> Parsed<'_, Operand<'_>> {
    let (rest, text) = alt((remark, take_while1(|character| character != '#'))).parse(input)?;
    let words = || text.split(|character| is_space(character) || character == '-').filter(|word| !word.is_empty());
    let is_spelt = |known: &&str| known.split(' ').eq(words().map(str::to_ascii_lowercase));
    match (COMPARISONS.iter().position(is_spelt).map(|found| found as u32), index) {
        (Some(found), Some(index)) if found != index => fail(text, format!("this is comparison {found}, not {index}")),
        (Some(found), _) => Ok((rest, Operand::Number(found))),
        (None, _) => {
            let help = format!("the comparisons are {}", COMPARISONS.join(", "));
            fail_with(text.trim(), "unknown comparison", Advice::Help(help))
        }
    }
}
