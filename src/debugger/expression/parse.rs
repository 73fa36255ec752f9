//! The grammar of the expressions.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::str::FromStr;
use std::sync::Arc;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while1};
use nom::character::complete::{anychar, char, hex_digit1, none_of, one_of, space0, usize};
use nom::combinator::{consumed, opt, recognize, value, verify};
use nom::multi::{many0, many0_count, separated_list0, separated_list1};
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::{Condition, Path, Relation, Root, Step, Term, Test};
use crate::limits::MAX_EXPRESSION_LENGTH;
use bytecode::Object as Data;
use bytecode::literal::{unescape_str, unescape_unicode};

type Parsed<'a, T> = IResult<&'a str, T>;

impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        whole(text, path, "a name with attributes and indexes, such as a.b[0]")
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let alternatives = |text| separated_list1(keyword("or"), separated_list1(keyword("and"), test)).parse(text);
        let alternatives = whole(text, alternatives, "a test such as n == 3, without arithmetic or calls")?;
        Ok(Self { text: text.trim().to_owned(), alternatives })
    }
}

fn whole<'a, T>(text: &'a str, parse: impl Fn(&'a str) -> Parsed<'a, T>, expected: &str) -> Result<T, String> {
    if text.len() > MAX_EXPRESSION_LENGTH {
        return Err(format!("an expression may have at most {MAX_EXPRESSION_LENGTH} bytes"));
    }
    match parse(text.trim()) {
        Ok(("", parsed)) => Ok(parsed),
        Ok((rest, _)) => Err(format!("cannot read `{}`: expected {expected}", rest.trim())),
        Err(_) => Err(format!("expected {expected}")),
    }
}

fn symbol<'a>(symbol: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    move |text| preceded(space0, tag(symbol)).parse(text)
}

fn keyword<'a>(keyword: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    move |text| verify(word, |word: &str| word == keyword).parse(text)
}

fn word(text: &str) -> Parsed<'_, &str> {
    preceded(space0, take_while1(|character: char| character.is_alphanumeric() || character == '_')).parse(text)
}

fn name(text: &str) -> Parsed<'_, String> {
    verify(word, |word: &str| !word.starts_with(char::is_numeric)).map(str::to_owned).parse(text)
}

fn test(text: &str) -> Parsed<'_, Test> {
    let (rest, (not, left, comparison)) = (opt(keyword("not")), term, opt((operator, term))).parse(text)?;
    let is_inverse = comparison.as_ref().is_some_and(|((_, is_inverse), _)| *is_inverse);
    let comparison = comparison.map(|((relation, _), right)| (relation, right));
    Ok((rest, Test { is_negated: not.is_some() != is_inverse, left, comparison }))
}

/// A relation, and whether the operator denies it.
fn operator(text: &str) -> Parsed<'_, (Relation, bool)> {
    alt((
        value((Relation::Equals, false), symbol("==")),
        value((Relation::Equals, true), symbol("!=")),
        value((Relation::Ordered([Less, Equal]), false), symbol("<=")),
        value((Relation::Ordered([Greater, Equal]), false), symbol(">=")),
        value((Relation::Ordered([Less, Less]), false), symbol("<")),
        value((Relation::Ordered([Greater, Greater]), false), symbol(">")),
        preceded(keyword("is"), opt(keyword("not"))).map(|not| (Relation::Is, not.is_some())),
    ))
    .parse(text)
}

fn term(text: &str) -> Parsed<'_, Term> {
    alt((
        spelt(literal),
        delimited((keyword("len"), symbol("(")), path, symbol(")")).map(Term::Length),
        path.map(Term::Path),
    ))
    .parse(text)
}

fn spelt<'a>(literal: fn(&'a str) -> Parsed<'a, Data>) -> impl FnMut(&'a str) -> Parsed<'a, Term> {
    move |text| consumed(literal).map(|(text, data)| Term::Literal(data, text.trim().to_owned())).parse(text)
}

fn path(text: &str) -> Parsed<'_, Path> {
    let root = alt((preceded(symbol("$"), usize).map(Root::Slot), name.map(Root::Variable)));
    let attribute = preceded(symbol("."), name).map(Step::Attribute);
    let item = delimited(symbol("["), alt((spelt(literals), term)), symbol("]")).map(Step::Item);
    (root, many0(alt((attribute, item)))).map(|(root, steps)| Path { root, steps }).parse(text)
}

fn literal(text: &str) -> Parsed<'_, Data> {
    let list = separated_list0(symbol(","), literal).map(|items| Data::List(items.into()));
    let tuple = opt(literals).map(|inner| inner.unwrap_or(Data::Tuple([].into())));
    alt((
        value(Data::None, keyword("None")),
        value(Data::Bool(true), keyword("True")),
        value(Data::Bool(false), keyword("False")),
        preceded(space0, alt((number, string))),
        delimited(symbol("("), tuple, symbol(")")),
        delimited(symbol("["), list, symbol("]")),
    ))
    .parse(text)
}

/// One literal, or with a comma a tuple.
fn literals(text: &str) -> Parsed<'_, Data> {
    let (rest, (mut items, comma)) = (separated_list1(symbol(","), literal), opt(symbol(","))).parse(text)?;
    Ok((rest, if items.len() == 1 && comma.is_none() { items.remove(0) } else { Data::Tuple(items.into()) }))
}

fn number(text: &str) -> Parsed<'_, Data> {
    let radix = alt((value(16, tag_no_case("0x")), value(8, tag_no_case("0o")), value(2, tag_no_case("0b"))));
    let prefixed =
        (recognize(opt(char('-'))), radix, hex_digit1).map_opt(|(sign, radix, digits): (&str, u32, &str)| {
            i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Data::Int)
        });
    terminated(alt((prefixed, recognize_float.map_opt(decimal))), opt(one_of("lL"))).parse(text)
}

fn decimal(text: &str) -> Option<Data> {
    let digits = text.trim_start_matches(['-', '+']);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse().ok().map(Data::Float);
    }
    // As in assembly, a leading zero is refused: Python 2 reads it as octal, and the user may not mean that.
    if digits.len() > 1 && digits.starts_with('0') {
        return None;
    }
    match text.parse() {
        Ok(small) => Some(Data::Int(small)),
        Err(_) => text.parse().ok().map(|large| Data::Long(Arc::new(large))),
    }
}

fn string(text: &str) -> Parsed<'_, Data> {
    let quoted = |quote: &'static str| {
        let body = recognize(many0_count(alt((preceded(char('\\'), anychar), none_of(quote)))));
        delimited(tag(quote), body, tag(quote))
    };
    let unescape = |(prefix, body): (Option<char>, &str)| match prefix {
        Some('u') => {
            let points = unescape_unicode(&body.chars().map(u32::from).collect::<Vec<_>>(), |_| None).ok()?;
            Some(Data::Unicode(points.into_iter().collect()))
        }
        _ => Some(Data::Bytes(unescape_str(body.as_bytes()).ok()?.into())),
    };
    (opt(one_of("ub")), alt((quoted("'"), quoted("\"")))).map_opt(unescape).parse(text)
}
