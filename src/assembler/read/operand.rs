//! What follows a mnemonic: a number, a constant, names, a choice or a label.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::combinator::{consumed, opt, success};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::advice::{not_a_count, not_a_label, unknown_choice};
use super::token::{
    Advice, Parsed, expect, fail, fail_with, integer, is_end, is_space, keyword, number, skip_space, symbol, word,
};
use super::{Dialect, Reader};
use crate::syntax::{Anchor, Destination, Entry, Name, Operand};
use bytecode::{Encoding, Op, Opcodes, Version};

/// What stands around an operand and bears on its meaning.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub op: Op,
    pub kind: bytecode::Operand,
    /// The offset that a pasted listing gives to the instruction.
    pub offset: Option<u32>,
    /// What the `EXTENDED_ARG` lines before it add to its argument, if there are any.
    pub high_bits: Option<u32>,
}

impl<'s> Reader<'s, '_> {
    /// The operand, and the flags that go with a name.
    pub(super) fn operand(&mut self, input: &'s str, context: Context) -> Parsed<'s, (Operand<'s>, u8)> {
        use bytecode::Operand::{Call, Cell, Choice, Compare, Const, Local, LocalPair, Name};
        let dialect = self.dialect;
        let Context { op, kind, .. } = context;
        let version = dialect.version;
        let is_negative_choice = kind == Choice && input.starts_with('-');
        let (rest, index) = match input.as_bytes() {
            [b'0'..=b'9' | b'+' | b'-', ..] if !is_negative_choice => {
                opt(|input| self.raw_argument(input, context)).parse(input)?
            }
            _ => (input, None),
        };
        let note = skip_space(rest);
        let (rest, operand) = match (kind, index) {
            // In that dialect the brackets after a number are only a remark, and often a garbled one.
            (_, Some(raw)) if dialect.is_xasm => (&rest[rest.len()..], Operand::Number(raw)),
            (_, Some(raw)) if kind.is_jump() => numeric_jump(input, rest, raw, context, version)?,
            (Call, Some(positional)) if note.starts_with(',') => call_counts(input, &note[1..], positional)?,
            (_, Some(raw)) if !note.starts_with('(') => (rest, Operand::Number(raw)),
            (Const, _) => {
                let (rest, (at, value)) = consumed(|input| dialect.value(input)).parse(note)?;
                self.note_reference(&value);
                (rest, Operand::Const(Entry { index, value, at }))
            }
            (Name | Local | Cell, _) => return dialect.flagged_name(note, index, op.name_flags(version)),
            (LocalPair, _) => dialect.pair(note, index)?,
            (Compare | Choice, _) => choice(note, index, op, version)?,
            (_, None) if kind.is_jump() => {
                let (rest, destination) = destination(note).or_else(|_| not_a_label(note))?;
                (opt(stated_target).parse(rest)?.0, Operand::Jump(destination))
            }
            (_, Some(raw)) => expect("a remark in brackets", remark).map(|_| Operand::Number(raw)).parse(note)?,
            (_, None) => return not_a_count(op, note),
        };
        Ok((rest, (operand, 0)))
    }

    /// A bare integer. After an `EXTENDED_ARG` it may be the low part or, as `dis` prints it, the whole.
    fn raw_argument(&self, input: &'s str, Context { op, high_bits, .. }: Context) -> Parsed<'s, u32> {
        let encoding = self.dialect.version.encoding();
        let (rest, (at, (value, _))) = consumed(integer).parse(input)?;
        let low_bits = encoding.max_short_argument();
        // A listing of wordcode shows each prefix with the bits of those before it.
        let shows_earlier_bits = || {
            let last = self.units[self.current].instructions().next_back();
            encoding == Encoding::Wordcode && last.is_some_and(|last| last.op == Op::ExtendedArg)
        };
        let greatest = if op == Op::ExtendedArg && !shows_earlier_bits() { low_bits } else { u32::MAX };
        let message = || format!("the argument is out of range: it must be from 0 to {greatest}");
        match (u32::try_from(value).ok().filter(|&raw| raw <= greatest), high_bits) {
            (Some(raw), _) if op == Op::ExtendedArg => Ok((rest, raw & low_bits)),
            (Some(raw), None) => Ok((rest, raw)),
            (Some(raw), Some(high)) if raw <= low_bits || raw & !low_bits == high => Ok((rest, high | raw)),
            (Some(_), Some(_)) => fail(at, "the argument disagrees with the `EXTENDED_ARG` before it"),
            (None, _) if op == Op::LoadConst => {
                fail_with(at, message(), Advice::Help(format!("to load the number itself, write `LOAD_CONST ({at})`")))
            }
            (None, _) => fail(at, message()),
        }
    }
}

impl Dialect {
    /// `name + FLAG`, perhaps in brackets after the raw argument.
    fn flagged_name<'s>(self, input: &'s str, raw: Option<u32>, known: &[&str]) -> Parsed<'s, (Operand<'s>, u8)> {
        let with_flags = |input| {
            let (rest, name) = self.name(skip_space(input))?;
            name_flags(rest, known).map(|(rest, flags)| (rest, (name, flags)))
        };
        let (rest, (at, (value, flags))) = match input.strip_prefix('(') {
            None => expect("a name", consumed(with_flags))(input)?,
            Some(inside) => {
                // 3.11 and 3.12 list the NULL first.
                let leading = known.first().filter(|flag| flag.starts_with("NULL"));
                let after_null = leading.and_then(|flag| inside.strip_prefix(flag)?.strip_prefix(" + "));
                let pasted = take_till(|character| character == ')').map(|name: &str| (name.as_bytes().into(), 0));
                let mut inner = alt((terminated(with_flags, symbol(")")), terminated(pasted, expect("`)`", tag(")")))));
                let (rest, (name, flags)) = inner.parse(after_null.unwrap_or(inside))?;
                (rest, (&input[..input.len() - rest.len()], (name, flags | u8::from(after_null.is_some()))))
            }
        };
        let raw_flags = raw.map_or(flags, |raw| (raw % (1 << known.len())) as u8);
        if flags & !raw_flags != 0 {
            return fail(at, "the argument and the flags disagree; leave the number out");
        }
        Ok((rest, (Operand::Name(Entry { index: raw.map(|raw| raw >> known.len()), value, at }), raw_flags)))
    }

    fn pair<'s>(self, input: &'s str, raw: Option<u32>) -> Parsed<'s, Operand<'s>> {
        let name = |input| expect("a name", consumed(|input| self.name(input)))(input);
        let two = || separated_pair(name, expect("a comma and a second name", tag(",")), name);
        let (rest, (first, second)) = alt((delimited(tag("("), two(), expect("`)`", tag(")"))), two())).parse(input)?;
        let entry = |(at, value): (&'s str, Name<'s>), index| Entry { index, value, at };
        Ok((
            rest,
            Operand::Pair(Box::new([entry(first, raw.map(|raw| raw >> 4)), entry(second, raw.map(|raw| raw & 0xf))])),
        ))
    }
}

fn name_flags<'s>(mut input: &'s str, known: &[&str]) -> Parsed<'s, u8> {
    let mut flags = 0;
    while let Some(after_plus) = skip_space(input).strip_prefix('+').filter(|_| !known.is_empty()).map(skip_space) {
        let (flag, rest) = after_plus
            .split_at(after_plus.find(|next| is_space(next) || ")+#".contains(next)).unwrap_or(after_plus.len()));
        let Some(place) = known.iter().position(|known| known.eq_ignore_ascii_case(flag)) else {
            return fail_with(flag, "unknown flag", Advice::Help(format!("write `+ {}`", known.join("` or `+ "))));
        };
        (input, flags) = (rest, flags | 1 << place);
    }
    Ok((input, flags))
}

/// `POSITIONAL, KEYWORD`. `input` starts at the first count, and `rest` after the comma.
fn call_counts<'s>(input: &'s str, rest: &'s str, positional: u32) -> Parsed<'s, Operand<'s>> {
    let (rest, keyword) = expect("the count of keyword arguments", number::<u32>)(rest)?;
    if positional.max(keyword) > u8::MAX.into() {
        return fail(&input[..input.len() - rest.len()], "a call takes at most 255 arguments of each kind");
    }
    Ok((rest, Operand::Number(keyword << 8 | positional)))
}

fn remark(input: &str) -> Parsed<'_, &str> {
    delimited(symbol("("), take_till(|character| character == ')'), tag(")")).parse(input)
}

/// `(to 12)`, or from 3.13 `(to L2)`.
pub(super) fn stated_target(input: &str) -> Parsed<'_, Anchor<'_>> {
    let place = alt((number.map(Anchor::Offset), word.map(Anchor::Label)));
    delimited((symbol("("), alt((keyword("to"), keyword("from")))), expect("an offset", place), symbol(")"))
        .parse(input)
}

/// The offset that a jump leads to from an offset of a listing.
pub(super) fn listed_target(op: Op, argument: u32, offset: u32, version: Version) -> u32 {
    let offset = offset as usize;
    let size = Opcodes::of(version).size(op);
    bytecode::Instruction { op, argument, offset, next: offset + size, version }.target().unwrap_or(0) as u32
}

/// In a listing, a jump's number counts in the listing's own offsets. So lines can be added, and jumps stay right.
fn numeric_jump<'s>(
    input: &'s str,
    rest: &'s str,
    raw: u32,
    context: Context,
    version: Version,
) -> Parsed<'s, Operand<'s>> {
    let (rest, stated) = opt(stated_target).parse(rest)?;
    let at = &input[..input.len() - rest.len()];
    let anchor = match (stated, context.offset.map(|offset| listed_target(context.op, raw, offset, version))) {
        (Some(label @ Anchor::Label(_)), _) => label,
        (_, None) => return Ok((rest, Operand::Number(raw))),
        (Some(stated), Some(target)) if stated != Anchor::Offset(target) => {
            return fail(at, format!("the argument leads to offset {target}, which disagrees with the brackets"));
        }
        (_, Some(target)) => Anchor::Offset(target),
    };
    Ok((rest, Operand::Jump(Destination { anchor, displacement: 0, at })))
}

/// `label`, or `label+BYTES`.
pub(super) fn destination(input: &str) -> Parsed<'_, Destination<'_>> {
    let displacement = alt((preceded(symbol("+"), expect("a number of bytes", number)), success(0)));
    let (rest, (at, (name, displacement))) = consumed((word, displacement)).parse(input)?;
    Ok((rest, Destination { anchor: Anchor::Label(name), displacement, at }))
}

/// The text of a choice, up to any columns or comment, and without brackets around it.
pub(super) fn choice_text(input: &str) -> (&str, &str) {
    let line = input.split('#').next().unwrap_or_default();
    let columns = line.rfind('[').filter(|&start| line[start..].contains(':'));
    let text = line[..columns.unwrap_or(line.len())].trim_end();
    (&input[text.len()..], text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text))
}

/// The argument that a word stands for.
pub(super) fn find_choice(text: &str, op: Op, version: Version) -> Option<u32> {
    let find = |is_spelt: &dyn Fn(&str) -> bool| op.choices(version).find(|(_, known)| is_spelt(known));
    let words = || text.split(|next| is_space(next) || next == '-').filter(|word| !word.is_empty());
    let loosely =
        |known: &str| text.len() > 1 && known.split(' ').map(str::to_lowercase).eq(words().map(str::to_lowercase));
    find(&|known| known == text).or_else(|| find(&loosely)).map(|(argument, _)| argument)
}

fn choice(input: &str, raw: Option<u32>, op: Op, version: Version) -> Parsed<'_, Operand<'_>> {
    let (rest, text) = choice_text(input);
    match (find_choice(text, op, version), raw) {
        (Some(found), Some(raw)) if found != raw => {
            let noun = op.operand_in(version).noun();
            fail(text, format!("this is {noun} {found}, not {raw}"))
        }
        (Some(found), _) => Ok((rest, Operand::Number(found))),
        // A listing spells a few choices as the `repr` of their value.
        (None, Some(raw)) if op != Op::CompareOp && is_end(rest) => Ok((rest, Operand::Number(raw))),
        (None, _) => unknown_choice(op, text, version),
    }
}
