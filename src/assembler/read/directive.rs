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
use super::{Dialect, Reader, string};
use crate::syntax::{Entry, FlagChanges, Item, MODULE, Name, Settings, StackSize, Unit, Value};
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

/// Takes the directive as it is written and the text after it, and gives the text that is left.
type Read = for<'s> fn(&mut Reader<'s, '_>, &'s str, &'s str) -> Outcome<'s, &'s str>;

struct Directive {
    name: &'static str,
    scope: Scope,
    /// The first version that takes it.
    since: Version,
    read: Read,
}

impl Directive {
    const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }
}

const fn anywhere(name: &'static str, read: Read) -> Directive {
    Directive { name, scope: Scope::Anywhere, since: Version::V1_0, read }
}

const fn per_code(name: &'static str, read: Read) -> Directive {
    Directive { scope: Scope::OncePerCode, ..anywhere(name, read) }
}

const fn per_file(name: &'static str, read: Read) -> Directive {
    Directive { scope: Scope::OncePerFile, ..anywhere(name, read) }
}

/// They are searched in order, so the commonest come first.
const DIRECTIVES: &[Directive] = &[
    anywhere(".line", |reader, _, input| reader.line_mark(input)),
    anywhere(".code", |reader, at, input| reader.open_code(at, input)),
    anywhere(".end", |reader, at, input| reader.close_code(at).map(|()| input)),
    anywhere(".consts", |reader, _, input| reader.declare_consts(input)),
    anywhere(".names", |reader, _, input| reader.declare_names(input, |unit| &mut unit.names)),
    anywhere(".locals", |reader, _, input| reader.declare_names(input, |unit| &mut unit.locals)),
    anywhere(".cells", |reader, _, input| reader.declare_names(input, |unit| &mut unit.cells)),
    anywhere(".free", |reader, _, input| reader.declare_names(input, |unit| &mut unit.free)),
    anywhere(".byte", |reader, at, input| reader.raw_bytes(at, input)),
    anywhere(".marshal", |reader, _, input| reader.marshal_details(input)),
    anywhere(".handler", |reader, _, input| reader.handler(input)).since(Version::V3_11),
    anywhere(".hidden", |reader, _, input| reader.hidden(input)),
    anywhere(".faulty", |reader, _, input| switch_on(&mut reader.is_faulty, input)),
    per_code(".doc", |reader, _, input| assign(reader.dialect.docstring(input), &mut reader.settings().doc)),
    per_code(".file", |reader, _, input| assign(reader.a_name("a file name", input), &mut reader.settings().filename)),
    per_code(".first_line", |reader, _, input| assign(a_number::<i32>(input), &mut reader.settings().first_line)),
    per_code(".flags", |reader, _, input| assign(flags(input, reader.dialect.version), &mut reader.settings().flags)),
    per_code(".stack", |reader, _, input| assign(stack_size(input), &mut reader.settings().stack)),
    per_code(".arg_count", |reader, _, input| assign(a_number::<i32>(input), &mut reader.settings().arg_count)),
    per_code(".keyword_only_count", |reader, _, input| {
        assign(a_number::<i32>(input), &mut reader.settings().keyword_only_count)
    }),
    per_code(".positional_only_count", |reader, _, input| {
        assign(a_number::<i32>(input), &mut reader.settings().positional_only_count)
    })
    .since(Version::V3_8),
    per_code(".local_count", |reader, _, input| assign(a_number::<i32>(input), &mut reader.settings().local_count)),
    per_code(".line_table", |reader, _, input| assign(some_bytes(input), &mut reader.settings().line_table)),
    per_code(".qualified_name", |reader, _, input| {
        assign(reader.a_name("a name", input), &mut reader.settings().qualified_name)
    })
    .since(Version::PyPy3_11),
    per_code(".local_kinds", |reader, _, input| assign(some_bytes(input), &mut reader.settings().local_kinds))
        .since(Version::V3_11),
    per_code(".exception_table", |reader, _, input| assign(some_bytes(input), &mut reader.settings().exception_table))
        .since(Version::V3_11),
    per_code(".no_prologue", |reader, _, input| switch_on(&mut reader.settings().has_no_prologue, input)),
    per_code(".unchecked", |reader, _, input| switch_on(&mut reader.settings().is_unchecked, input)),
    per_file(".python", |reader, _, input| reader.version(input)),
    per_file(".module", |reader, _, input| reader.signature(input)),
    per_file(".magic", |reader, _, input| assign(a_number::<u16>(input), &mut reader.wrapping.magic)),
    per_file(".timestamp", |reader, at, input| {
        reader.check_header_fields(at)?;
        assign(a_number::<u32>(input), &mut reader.wrapping.timestamp)
    }),
    per_file(".source_size", |reader, at, input| {
        reader.check_header_fields(at)?;
        assign(a_number::<u32>(input), &mut reader.wrapping.source_size)
    }),
    per_file(".source_hash", |reader, at, input| reader.source_hash(at, input)).since(Version::V3_7),
    per_file(".header", |reader, _, input| assign(some_bytes(input), &mut reader.wrapping.raw_header)),
    per_file(".trailer", |reader, _, input| assign(some_bytes(input), &mut reader.wrapping.trailer)),
];

fn find_directive(word: &str) -> Option<&'static Directive> {
    DIRECTIVES.iter().find(|directive| directive.name.eq_ignore_ascii_case(word))
}

pub(super) fn is_directive(word: &str) -> bool {
    find_directive(word).is_some()
}

/// A table that the text may declare.
type Declared<'s, T> = Option<Vec<Entry<'s, T>>>;

impl<'s> Reader<'s, '_> {
    pub(super) fn directive(&mut self, input: &'s str) -> Outcome<'s, ()> {
        let (rest, (at, _)) = consumed((symbol("."), expect("a directive", word))).parse(input)?;
        let Some(&Directive { name, scope, since, read }) = find_directive(at) else {
            let known = DIRECTIVES.iter().map(|directive| directive.name).collect();
            return fail_with(at, format!("unknown directive `{at}`"), Advice::OneOf(known));
        };
        if scope == Scope::OncePerFile && self.current != MODULE {
            return fail(at, format!("`{name}` is about the whole file, and belongs outside any `.code`"));
        } else if scope != Scope::Anywhere {
            match self.given(name) {
                Some(first) => self.log.repeated(at, first, format!("`{name}` is given twice")),
                None => self.settings().given.push(at),
            }
        }
        // Any other line settles the version.
        if name != ".python" {
            self.opcodes()?;
        }
        if self.dialect.version < since {
            return fail(at, format!("`{name}` needs Python {} or later", since.name().trim_start_matches("pypy")));
        }
        end(read(self, at, rest)?).map(drop)
    }

    fn settings(&mut self) -> &mut Settings<'s> {
        &mut self.unit().settings
    }

    /// Where the current code object has a directive that may be given only once.
    fn given(&self, name: &str) -> Option<&'s str> {
        self.units[self.current].settings.given.iter().copied().find(|given| given.eq_ignore_ascii_case(name))
    }

    fn a_name(&self, what: &'static str, input: &'s str) -> Parsed<'s, Name<'s>> {
        expect(what, |input| self.dialect.name(input))(input)
    }

    fn version(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let (rest, version) = expect("a version", take_till1(|next| is_space(next) || next == '#'))(input)?;
        self.set_version(version, version)?;
        Ok(rest)
    }

    fn source_hash(&mut self, at: &'s str, input: &'s str) -> Outcome<'s, &'s str> {
        self.check_header_fields(at)?;
        let (rest, (hash, checked)) = (a_number::<u64>, opt(keyword("checked"))).parse(input)?;
        self.wrapping.flags = Header::HAS_HASH | checked.map_or(0, |_| Header::CHECKS_SOURCE);
        (self.wrapping.timestamp, self.wrapping.source_size) = (hash as u32, (hash >> 32) as u32);
        Ok(rest)
    }

    fn check_header_fields(&self, at: &'s str) -> Outcome<'s, ()> {
        let has = |name| self.given(name).is_some();
        if has(".source_hash") && (has(".timestamp") || has(".source_size")) {
            return fail(at, "the header holds either `.source_hash`, or `.timestamp` and `.source_size`");
        }
        Ok(())
    }

    fn line_mark(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let line = alt((keyword("none").map(|_| None), a_number.map(Some)));
        let (rest, (at, line)) = consumed(line).parse(skip_space(input))?;
        if line.is_none() && !Format::of(self.dialect.version).allows_no_line() {
            return fail(at, "before Python 3.10 every instruction has a line");
        }
        self.unit().mark_line(line, at);
        Ok(rest)
    }

    fn declare_consts(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        declare(&mut self.unit().consts, input, |input| dialect.value(input))
    }

    fn declare_names(
        &mut self,
        input: &'s str,
        table: for<'u> fn(&'u mut Unit<'s>) -> &'u mut Declared<'s, Name<'s>>,
    ) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        declare(table(self.unit()), input, |input| expect("a name", |input| dialect.name(input))(input))
    }

    fn raw_bytes(&mut self, at: &'s str, input: &'s str) -> Outcome<'s, &'s str> {
        let run = |input| expect("a byte or a string", alt((number.map(|byte| vec![byte]), string::bytes)))(input);
        let (rest, (runs, _)) = list(input, is_end, run)?;
        let is_faulty = std::mem::take(&mut self.is_faulty);
        self.unit().items.push(Item::Bytes { bytes: runs.concat(), is_faulty, at });
        Ok(rest)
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

impl Dialect {
    fn docstring(self, input: &str) -> Parsed<'_, Entry<'_, Value<'_>>> {
        let (rest, (at, text)) = expect("a string", consumed(|input| self.string(input)))(input)?;
        Ok((rest, Entry { index: Some(0), value: Value::Plain(text), at }))
    }
}

fn assign<'s, Field, T: Into<Field>>(parsed: Parsed<'s, T>, field: &mut Field) -> Outcome<'s, &'s str> {
    let (rest, value) = parsed?;
    *field = value.into();
    Ok(rest)
}

fn switch_on<'s>(setting: &mut bool, input: &'s str) -> Outcome<'s, &'s str> {
    *setting = true;
    Ok(input)
}

fn a_number<T: TryFrom<dashu_int::IBig>>(input: &str) -> Parsed<'_, T> {
    expect("a number", number)(input)
}

fn some_bytes(input: &str) -> Parsed<'_, Vec<u8>> {
    expect("a string of bytes", string::bytes)(input)
}

fn stack_size(input: &str) -> Parsed<'_, StackSize> {
    let exact = preceded(keyword("exactly"), a_number).map(StackSize::Exactly);
    alt((exact, a_number.map(StackSize::AtLeast))).parse(input)
}

/// Adds to a table. `INDEX:` ahead of an entry gives its place.
fn declare<'s, T>(
    table: &mut Declared<'s, T>,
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
