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
use bytecode::marshal::{Choice, Detail, Subject, TypeCode};
use bytecode::positions::Format;
use bytecode::{Flags, Header, Version};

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
    (".handler", Scope::Anywhere),
    (".hidden", Scope::Anywhere),
    (".faulty", Scope::Anywhere),
    (".doc", Scope::OncePerCode),
    (".file", Scope::OncePerCode),
    (".first_line", Scope::OncePerCode),
    (".flags", Scope::OncePerCode),
    (".stack", Scope::OncePerCode),
    (".arg_count", Scope::OncePerCode),
    (".keyword_only_count", Scope::OncePerCode),
    (".local_count", Scope::OncePerCode),
    (".line_table", Scope::OncePerCode),
    (".qualified_name", Scope::OncePerCode),
    (".positional_only_count", Scope::OncePerCode),
    (".local_kinds", Scope::OncePerCode),
    (".exception_table", Scope::OncePerCode),
    (".no_prologue", Scope::OncePerCode),
    (".unchecked", Scope::OncePerCode),
    (".python", Scope::OncePerFile),
    (".module", Scope::OncePerFile),
    (".magic", Scope::OncePerFile),
    (".timestamp", Scope::OncePerFile),
    (".source_size", Scope::OncePerFile),
    (".source_hash", Scope::OncePerFile),
    (".header", Scope::OncePerFile),
    (".trailer", Scope::OncePerFile),
];

/// The directives that mean nothing before some version.
const NEWER_DIRECTIVES: &[(&str, Version)] = &[
    (".source_hash", Version::V3_7),
    (".positional_only_count", Version::V3_8),
    (".qualified_name", Version::PyPy3_11),
    (".handler", Version::V3_11),
    (".exception_table", Version::V3_11),
    (".local_kinds", Version::V3_11),
];

pub(super) fn is_directive(word: &str) -> bool {
    DIRECTIVES.iter().any(|(name, _)| name.eq_ignore_ascii_case(word))
}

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
        if let Some((_, first)) =
            NEWER_DIRECTIVES.iter().find(|&&(newer, first)| self.dialect.version < first && newer == name)
        {
            return fail(at, format!("`{name}` needs Python {} or later", first.name().trim_start_matches("pypy")));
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
            ".source_hash" => {
                let (rest, (hash, checked)) = (a_number::<u64>, opt(keyword("checked"))).parse(input)?;
                wrapping.flags = Header::HAS_HASH | checked.map_or(0, |_| Header::CHECKS_SOURCE);
                (wrapping.timestamp, wrapping.source_size) = (hash as u32, (hash >> 32) as u32);
                Ok(rest)
            }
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
            ".qualified_name" => {
                assign(&mut settings.qualified_name, expect("a name", |input| dialect.name(input))(input))
            }
            ".positional_only_count" => assign(&mut settings.positional_only_count, a_number::<i32>(input)),
            ".exception_table" => assign(&mut settings.exception_table, some_bytes(input)),
            ".local_kinds" => assign(&mut settings.local_kinds, some_bytes(input)),
            ".no_prologue" => assign(&mut settings.has_no_prologue, Ok((input, true))),
            ".flags" => assign(&mut settings.flags, flags(input, dialect.version)),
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
        let unit = &mut self.units[self.current];
        match name {
            ".code" => self.open_code(at, input),
            ".end" => self.close_code(at).map(|()| input),
            ".consts" => declare(&mut unit.consts, input, |input| dialect.value(input)),
            ".names" => declare(&mut unit.names, input, a_name),
            ".locals" => declare(&mut unit.locals, input, a_name),
            ".cells" => declare::<Name<'s>>(&mut unit.cells, input, a_name),
            ".free" => declare(&mut unit.free, input, a_name),
            ".line" => {
                let (rest, (at, line)) =
                    consumed(alt((keyword("none").map(|_| None), a_number.map(Some)))).parse(skip_space(input))?;
                if line.is_none() && !Format::of(dialect.version).allows_no_line() {
                    return fail(at, "before Python 3.10 every instruction has a line");
                }
                unit.mark_line(line, at);
                Ok(rest)
            }
            ".byte" => {
                let run =
                    |input| expect("a byte or a string", alt((number.map(|byte| vec![byte]), string::bytes)))(input);
                let (rest, (runs, _)) = list(input, is_end, run)?;
                unit.items.push(Item::Bytes(runs.concat(), std::mem::take(&mut self.is_faulty), at));
                Ok(rest)
            }
            ".handler" => self.handler(input),
            ".hidden" => self.hidden(input),
            ".faulty" => assign(&mut self.is_faulty, Ok((input, true))),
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
        let (rest, choice) =
            terminated(|input| choice(input, dialect.version), expect("`:`", tag(":"))).parse(input)?;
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
fn flags(mut input: &str, version: Version) -> Parsed<'_, FlagChanges> {
    let mut changes = FlagChanges::default();
    loop {
        let (rest, (sign, bits)) =
            expect("a flag", (opt(one_of("+-")), alt((number, |input| flag(input, version)))))(input)?;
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

fn flag(input: &str, version: Version) -> Parsed<'_, u32> {
    let (rest, name) = word(input)?;
    match Flags::named_in(version).find(|(known, _)| known.eq_ignore_ascii_case(name.trim_start_matches("CO_"))) {
        Some((_, bit)) => Ok((rest, bit)),
        None => {
            fail_with(name, "unknown flag", Advice::OneOf(Flags::named_in(version).map(|(name, _)| name).collect()))
        }
    }
}

fn choice(input: &str, version: Version) -> Parsed<'_, Choice> {
    let (rest, name) = expect("a marshal type, `copy`, `flag`, `no_flag` or `digits`", word)(input)?;
    match (name, TypeCode::ALL.iter().find(|type_code| type_code.name() == name)) {
        ("copy", _) => a_number.map(Choice::Copy).parse(rest),
        ("flag" | "no_flag", _) => Ok((rest, Choice::Flag(name == "flag"))),
        ("digits", _) => some_bytes.map(|digits| Choice::Digits(digits.into())).parse(rest),
        (_, Some(type_code)) if !type_code.exists_in(version) => {
            fail(name, format!("Python {version} has no marshal type `{name}`"))
        }
        (_, Some(&type_code)) => Ok((rest, Choice::Type(type_code))),
        _ => fail_with(
            name,
            "unknown marshal type",
            Advice::OneOf(TypeCode::ALL.iter().map(|code| code.name()).collect()),
        ),
    }
}
