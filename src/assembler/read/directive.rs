//! The lines that start with a dot.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::one_of;
use nom::combinator::{consumed, opt};
use nom::sequence::{preceded, terminated};

use super::token::{
    Advice, Outcome, Parsed, end, expect, fail, fail_with, is_end, is_space, keyword, list, number, skip_space, symbol,
    word,
};
use super::{Reader, string};
use crate::syntax::{Entry, FlagChanges, Item, MODULE, Name, StackSize, Value};
use bytecode::Flags;
use bytecode::marshal::{Choice, Detail, Subject, TypeCode};

/// Where a directive may stand, and how often.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    OncePerFile,
    OncePerCode,
    Anywhere,
}

const DIRECTIVES: &[(&str, Scope)] = &[
    (".line", Scope::Anywhere),
    (".code", Scope::Anywhere),
    (".end", Scope::Anywhere),
    (".consts", Scope::Anywhere),
    (".names", Scope::Anywhere),
    (".locals", Scope::Anywhere),
    (".cells", Scope::Anywhere),
    (".free", Scope::Anywhere),
    (".byte", Scope::Anywhere),
    (".marshal", Scope::Anywhere),
    (".doc", Scope::OncePerCode),
    (".file", Scope::OncePerCode),
    (".first_line", Scope::OncePerCode),
    (".flags", Scope::OncePerCode),
    (".stack", Scope::OncePerCode),
    (".arg_count", Scope::OncePerCode),
    (".keyword_only_count", Scope::OncePerCode),
    (".local_count", Scope::OncePerCode),
    (".line_table", Scope::OncePerCode),
    (".unchecked", Scope::OncePerCode),
    (".python", Scope::OncePerFile),
    (".module", Scope::OncePerFile),
    (".magic", Scope::OncePerFile),
    (".timestamp", Scope::OncePerFile),
    (".source_size", Scope::OncePerFile),
    (".header", Scope::OncePerFile),
    (".trailer", Scope::OncePerFile),
];

impl<'s> Reader<'s, '_> {
    pub(super) fn directive(&mut self, input: &'s str) -> Outcome<'s, ()> {
        let (rest, (at, _)) = consumed((symbol("."), expect("a directive", word))).parse(input)?;
        let Some(&(name, scope)) = DIRECTIVES.iter().find(|(name, _)| name.eq_ignore_ascii_case(at)) else {
            let known = DIRECTIVES.iter().map(|&(name, _)| name).collect();
            return fail_with(at, format!("unknown directive `{at}`"), Advice::OneOf(known));
        };
        if scope == Scope::OncePerFile && self.current != MODULE {
            return fail(at, format!("`{name}` is about the whole file, and belongs outside any `.code`"));
        } else if scope != Scope::Anywhere {
            match self.unit().settings.given.iter().find(|given| given.eq_ignore_ascii_case(at)).copied() {
                Some(first) => self.log.repeated(at, first, format!("`{name}` is given twice")),
                None => self.unit().settings.given.push(at),
            }
        }
        if name != ".python" {
            self.opcodes()?;
        }
        let rest = match scope {
            Scope::OncePerFile => self.file_directive(name, rest)?,
            Scope::OncePerCode => self.setting(name, rest)?,
            Scope::Anywhere => self.content(name, at, rest)?,
        };
        end(rest).map(drop)
    }

    fn file_directive(&mut self, name: &str, input: &'s str) -> Outcome<'s, &'s str> {
        let wrapping = &mut self.wrapping;
        match name {
            ".magic" => assign(&mut wrapping.magic, a_number::<u16>(input)),
            ".timestamp" => assign(&mut wrapping.timestamp, a_number::<u32>(input)),
            ".source_size" => assign(&mut wrapping.source_size, a_number::<u32>(input)),
            ".header" => assign(&mut wrapping.raw_header, some_bytes(input)),
            ".trailer" => assign(&mut wrapping.trailer, some_bytes(input)),
            ".module" => self.signature(input),
            _ => {
                let (rest, version) = expect("a version", take_till1(|next| is_space(next) || next == '#'))(input)?;
                self.set_version(version, version)?;
                Ok(rest)
            }
        }
    }

    fn setting(&mut self, name: &str, input: &'s str) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        let settings = &mut self.unit().settings;
        match name {
            ".doc" => {
                let doc = consumed(|input| dialect.string(input));
                let entry = doc.map(|(at, text)| Entry { index: Some(0), value: Value::Plain(text), at });
                assign(&mut settings.doc, expect("a string", entry)(input))
            }
            ".file" => assign(&mut settings.filename, expect("a file name", |input| dialect.name(input))(input)),
            ".first_line" => assign(&mut settings.first_line, a_number::<i32>(input)),
            ".arg_count" => assign(&mut settings.arg_count, a_number::<i32>(input)),
            ".keyword_only_count" => assign(&mut settings.keyword_only_count, a_number::<i32>(input)),
            ".local_count" => assign(&mut settings.local_count, a_number::<i32>(input)),
            ".line_table" => assign(&mut settings.line_table, some_bytes(input)),
            ".flags" => assign(&mut settings.flags, flags(input)),
            ".stack" => {
                let exact = preceded(keyword("exactly"), a_number).map(StackSize::Exactly);
                assign(&mut settings.stack, alt((exact, a_number.map(StackSize::AtLeast))).parse(input))
            }
            _ => assign(&mut settings.is_unchecked, Ok((input, true))),
        }
    }

    fn content(&mut self, name: &str, at: &'s str, input: &'s str) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        let a_name = |input| expect("a name", |input| dialect.name(input))(input);
        let unit = self.unit();
        match name {
            ".code" => self.open_code(at, input),
            ".end" => self.close_code(at).map(|()| input),
            ".consts" => declare(&mut unit.consts, input, |input| dialect.value(input)),
            ".names" => declare(&mut unit.names, input, a_name),
            ".locals" => declare(&mut unit.locals, input, a_name),
            ".cells" => declare::<Name<'s>>(&mut unit.cells, input, a_name),
            ".free" => declare(&mut unit.free, input, a_name),
            ".line" => {
                let (rest, (at, line)) = consumed(a_number).parse(skip_space(input))?;
                unit.mark_line(line, at);
                Ok(rest)
            }
            ".byte" => {
                let run =
                    |input| expect("a byte or a string", alt((number.map(|byte| vec![byte]), string::bytes)))(input);
                let (rest, (runs, _)) = list(input, is_end, run)?;
                unit.items.push(Item::Bytes(runs.concat(), at));
                Ok(rest)
            }
            _ => self.marshal_details(input),
        }
    }

    /// `.marshal CHOICE: SUBJECT OCCURRENCE, …`
    fn marshal_details(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        let value = |input| match consumed(|input| dialect.value(input)).parse(input)? {
            (rest, (_, Value::Plain(object))) if !object.is_container() => Ok((rest, Subject::Value(object))),
            (_, (at, _)) => fail(at, "a container is named by the word `container` and its number"),
        };
        let place = |input| {
            let subject = alt((keyword("container").map(|_| Subject::Container), value));
            (subject, opt(|input| number(skip_space(input)))).parse(input)
        };
        let (rest, choice) = terminated(choice, expect("`:`", tag(":"))).parse(input)?;
        let (rest, (places, _)) = list(rest, is_end, place)?;
        for (subject, occurrence) in places {
            self.details.push(Detail { subject, occurrence: occurrence.unwrap_or(1), choice: choice.clone() });
        }
        Ok(rest)
    }
}

fn assign<'s, Field, T: Into<Field>>(field: &mut Field, parsed: Parsed<'s, T>) -> Outcome<'s, &'s str> {
    let (rest, value) = parsed?;
    *field = value.into();
    Ok(rest)
}

fn a_number<T: TryFrom<dashu_int::IBig>>(input: &str) -> Parsed<'_, T> {
    expect("a number", number)(input)
}

fn some_bytes(input: &str) -> Parsed<'_, Vec<u8>> {
    expect("a string of bytes", string::bytes)(input)
}

/// Adds to a table. `INDEX:` ahead of an entry gives its place.
fn declare<'s, T>(
    table: &mut Option<Vec<Entry<'s, T>>>,
    input: &'s str,
    value: impl Fn(&'s str) -> Parsed<'s, T>,
) -> Outcome<'s, &'s str> {
    let entry = |input| {
        let index = opt(terminated(nom::character::complete::u32, symbol(":")));
        let value = |input| consumed(&value).parse(skip_space(input));
        (index, value).map(|(index, (at, value))| Entry { index, value, at }).parse(input)
    };
    let (rest, (entries, _)) = list(input, is_end, entry)?;
    table.get_or_insert_default().extend(entries);
    Ok(rest)
}

/// `+NAME` and `-NAME` change the flags that are worked out. Names or numbers without a sign replace them.
fn flags(mut input: &str) -> Parsed<'_, FlagChanges> {
    let mut changes = FlagChanges::default();
    loop {
        let (rest, (sign, bits)) = expect("a flag", (opt(one_of("+-")), alt((number, flag))))(input)?;
        match sign {
            Some('-') => changes.cleared |= bits,
            Some(_) => changes.set |= bits,
            None => changes = FlagChanges { cleared: u32::MAX, set: changes.set | bits },
        }
        if is_end(rest) {
            return Ok((rest, changes));
        }
        input = opt(alt((symbol("|"), symbol(",")))).parse(rest)?.0;
    }
}

fn flag(input: &str) -> Parsed<'_, u32> {
    let (rest, name) = word(input)?;
    match Flags::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim_start_matches("CO_"))) {
        Some(&(_, bit)) => Ok((rest, bit)),
        None => fail_with(name, "unknown flag", Advice::OneOf(Flags::NAMED.iter().map(|&(name, _)| name).collect())),
    }
}

fn choice(input: &str) -> Parsed<'_, Choice> {
    let (rest, name) = expect("a marshal type, `copy`, `flag`, `no_flag` or `digits`", word)(input)?;
    match (name, TypeCode::ALL.iter().find(|type_code| type_code.name() == name)) {
        ("copy", _) => a_number.map(Choice::Copy).parse(rest),
        ("flag" | "no_flag", _) => Ok((rest, Choice::Flag(name == "flag"))),
        ("digits", _) => some_bytes.map(|digits| Choice::Digits(digits.into())).parse(rest),
        (_, Some(&type_code)) => Ok((rest, Choice::Type(type_code))),
        _ => fail_with(
            name,
            "unknown marshal type",
            Advice::OneOf(TypeCode::ALL.iter().map(|code| code.name()).collect()),
        ),
    }
}
