//! Constants: Python's literals, and what `repr` prints.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_until};
use nom::character::complete::{alphanumeric1, digit1, one_of};
use nom::combinator::{consumed, not, opt, peek, recognize, value};
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, preceded, terminated};

use super::Dialect;
use super::token::{Advice, Mistake, Parsed, expect, fail, fail_with, integer, list, number, symbol, word};
use crate::syntax::{CodeReference, Value};
use bytecode::limits::MAX_MARSHAL_DEPTH;
use bytecode::literal::QUIET_NAN;
use bytecode::{Object, descend};

type Make = fn(Vec<Object>) -> Object;

const TUPLE: Make = |items| Object::Tuple(items.into());
const LIST: Make = |items| Object::List(items.into());
const SET: Make = |items| Object::Set(items.into());
const FROZEN_SET: Make = |items| Object::FrozenSet(items.into());
const SLICE: Make = |items| Object::Slice(items.into());
const DICT: Make = |items| Object::Dict(items.as_chunks().0.iter().cloned().map(|[key, value]| (key, value)).collect());

impl Dialect {
    /// Any constant.
    pub fn value(self, input: &str) -> Parsed<'_, Value<'_>> {
        self.nested_value(input, 0)
    }

    fn nested_value<'s>(self, input: &'s str, depth: usize) -> Parsed<'s, Value<'s>> {
        if depth > MAX_MARSHAL_DEPTH {
            return fail(&input[..0], format!("the constant is nested more than {MAX_MARSHAL_DEPTH} deep"));
        }
        let string = |input| self.string(input).map(|(rest, object)| (rest, Value::Plain(object)));
        let numeric = |input| self.numeric(input).map(|(rest, object)| (rest, Value::Plain(object)));
        let any = |input: &'s str| match input.as_bytes().first() {
            Some(b'(' | b'[' | b'{') => descend(depth, || self.display(input, depth)),
            Some(b'@' | b'<') => self.code_reference(input),
            Some(b'\'' | b'"' | b'b' | b'u' | b'r' | b'B' | b'U' | b'R') => alt((string, not_a_constant)).parse(input),
            _ => alt((singleton, numeric, |input| descend(depth, || self.call(input, depth)))).parse(input),
        };
        expect("a constant", any)(input)
    }

    fn numeric(self, input: &str) -> Parsed<'_, Object> {
        let whole = integer.map(|(value, is_long)| match i64::try_from(&value) {
            Ok(small) if !is_long || self.version.is_python3() => Object::Int(small),
            _ => Object::Long(value.into()),
        });
        let imaginary = || terminated(float, one_of("jJ"));
        alt((
            terminated(whole, not(one_of("+-"))),
            (float, preceded(peek(one_of("+-")), imaginary())).map(|(a, b)| Object::Complex(a, b)),
            imaginary().map(|part| Object::Complex(0.0, part)),
            terminated(float, not(word)).map(Object::Float),
        ))
        .parse(input)
    }

    /// A tuple, list, set or dict, or a value in brackets.
    fn display(self, input: &str, depth: usize) -> Parsed<'_, Value<'_>> {
        let (rest, opening) = one_of("([{")(input)?;
        if opening == '{' {
            return self.braces(rest, depth);
        }
        let (rest, (mut items, has_comma)) = self.items(rest, if opening == '(' { ")" } else { "]" }, depth)?;
        Ok(match (opening, items.len(), has_comma) {
            ('(', 1, false) => (rest, items.remove(0)),
            ('(', ..) => (rest, container(TUPLE, items)),
            _ => (rest, container(LIST, items)),
        })
    }

    fn items<'s>(self, input: &'s str, closing: &'static str, depth: usize) -> Parsed<'s, (Vec<Value<'s>>, bool)> {
        let items = |input| list(input, |rest| rest.starts_with(closing), |item| self.nested_value(item, depth + 1));
        terminated(items, expect("a comma or a closing bracket", symbol(closing))).parse(input)
    }

    fn braces(self, input: &str, depth: usize) -> Parsed<'_, Value<'_>> {
        let item = |input| self.nested_value(input, depth + 1);
        let entry = |input| (item, opt(preceded(symbol(":"), item))).parse(input);
        let (rest, (entries, _)) = list(input, |rest| rest.starts_with('}'), entry)?;
        let (rest, brace) = expect("a comma or `}`", tag("}"))(rest)?;
        let make = match entries.iter().filter(|(_, value)| value.is_some()).count() {
            pairs if pairs == entries.len() => DICT,
            0 if self.is_xasm => FROZEN_SET,
            0 => SET,
            _ => return fail(brace, "these braces hold both `key: value` pairs and single items"),
        };
        Ok((rest, container(make, entries.into_iter().flat_map(|(key, value)| [Some(key), value]).flatten().collect())))
    }

    fn call(self, input: &str, depth: usize) -> Parsed<'_, Value<'_>> {
        match word(input)? {
            (rest, name @ ("set" | "frozenset")) => {
                let (rest, items) = in_brackets(|input| self.set_items(input, depth)).parse(rest)?;
                Ok((rest, container(if name == "set" { SET } else { FROZEN_SET }, items)))
            }
            (rest, name @ "slice") => match self.items(expect("`(`", tag("("))(rest)?.0, ")", depth)? {
                (rest, (parts, _)) if parts.len() == 3 => Ok((rest, container(SLICE, parts))),
                _ => fail(name, "a slice has three parts: start, stop and step"),
            },
            (rest, "complex") => {
                let parts = (float, expect("a comma", tag(",")), expect("a number", float));
                in_brackets(parts)
                    .map(|(real, _, imaginary)| Value::Plain(Object::Complex(real, imaginary)))
                    .parse(rest)
            }
            _ => not_a_constant(input),
        }
    }

    fn set_items(self, input: &str, depth: usize) -> Parsed<'_, Vec<Value<'_>>> {
        match opt(one_of("[{")).parse(input)? {
            (rest, Some(opening)) => {
                let (rest, (items, _)) = self.items(rest, if opening == '[' { "]" } else { "}" }, depth)?;
                Ok((rest, items))
            }
            (rest, None) => Ok((rest, Vec::new())),
        }
    }

    /// `@name`, or the `repr` of a code object.
    fn code_reference(self, input: &str) -> Parsed<'_, Value<'_>> {
        let ours = preceded(tag("@"), expect("the name of a code object", |input| self.name(input)));
        let reference = alt((
            ours.map(|id| (id, None)),
            code_repr.map(|listed| (listed.name.as_bytes().into(), Some(listed.address))),
        ));
        consumed(reference).map(|(at, (id, address))| Value::Code(CodeReference { id, address, at })).parse(input)
    }
}

fn singleton(input: &str) -> Parsed<'_, Value<'_>> {
    let object = |name| match name {
        "None" => Some(Object::None),
        "True" | "False" => Some(Object::Bool(name == "True")),
        "Ellipsis" | "..." => Some(Object::Ellipsis),
        "StopIteration" => Some(Object::StopIteration),
        _ => None,
    };
    alt((word, symbol("..."))).map_opt(object).map(Value::Plain).parse(input)
}

fn not_a_constant(input: &str) -> Parsed<'_, Value<'_>> {
    let (_, name) = word(input)?;
    let help = match &*name.to_ascii_lowercase() {
        "true" => "did you mean `True`?".to_owned(),
        "false" => "did you mean `False`?".to_owned(),
        "none" | "null" | "nil" => "did you mean `None`?".to_owned(),
        _ => format!("write '{name}' for a string, @{name} for a code object, or `LOAD_NAME {name}` for a variable"),
    };
    fail_with(name, format!("`{name}` is not a constant"), Advice::Help(help))
}

fn container(make: Make, items: Vec<Value<'_>>) -> Value<'_> {
    let plain = |item: &Value<'_>| if let Value::Plain(object) = item { Some(object.clone()) } else { None };
    match items.iter().map(plain).collect() {
        Some(objects) => Value::Plain(make(objects)),
        None => Value::Holding(make, items),
    }
}

fn in_brackets<'s, T>(
    arguments: impl Parser<&'s str, Output = T, Error = Mistake<'s>>,
) -> impl Parser<&'s str, Output = T, Error = Mistake<'s>> {
    delimited(expect("`(`", tag("(")), expect("a value", arguments), expect("`)`", tag(")")))
}

/// A decimal float, `inf`, `nan`, `nan(BITS)` with all 64 bits, or `float('…')`.
fn float(input: &str) -> Parsed<'_, f64> {
    let exact_nan = delimited(tag_no_case("nan("), number::<u64>, tag(")")).map(f64::from_bits);
    let special = alt((value(f64::INFINITY, tag_no_case("inf")), exact_nan, value(QUIET_NAN, tag_no_case("nan"))));
    let signed = (opt(one_of("+-")), special).map(|(sign, value)| if sign == Some('-') { -value } else { value });
    let decimal = recognize_float.map_opt(|text: &str| text.parse().ok());
    alt((signed, decimal, delimited(tag("float("), spelt_out_float, tag(")")))).parse(input)
}

fn spelt_out_float(input: &str) -> Parsed<'_, f64> {
    delimited(one_of("'\""), preceded(not(tag("float")), float), one_of("'\"")).parse(input)
}

/// What the `repr` of a code object tells.
pub(super) struct ListedCode<'s> {
    pub name: &'s str,
    pub address: &'s str,
    pub filename: Option<&'s str>,
    pub line: Option<i32>,
}

/// `<code object NAME at ADDRESS, file "F", line 1>`, or pydisasm's form of it. PyPy 2.7 shows no address, and then
/// the line stands in for it.
pub(super) fn code_repr(input: &str) -> Parsed<'_, ListedCode<'_>> {
    // Each search for a mark that is missing runs to the end, and one line may hold thousands of code objects.
    const LONGEST: usize = 4096;
    let start = &input[..input.floor_char_boundary(LONGEST)];
    let opening = (tag("<"), opt((tag("Code"), opt(digit1), tag(" "))), tag("code object "));
    let (rest, _) = recognize(opening).parse(start)?;
    let name_length = [" at ", ", file "].iter().filter_map(|mark| rest.find(mark)).min().unwrap_or(0);
    let (name, rest) = rest.split_at(name_length);
    let (rest, address) = opt(preceded(tag(" at "), alphanumeric1)).parse(rest)?;
    let line = delimited(tag(", line "), consumed(nom::character::complete::i32), opt(tag(">")));
    let (rest, source) =
        alt(((take_until(", line "), line).map(Some), (take_until(">"), tag(">")).map(|_| None))).parse(rest)?;
    let filename =
        source.and_then(|(file, _)| file.strip_prefix(", file ")?.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']));
    let address = address.or(source.map(|(_, (digits, _))| digits)).unwrap_or_default();
    let line = source.map(|(_, (_, line))| line);
    Ok((&input[start.len() - rest.len()..], ListedCode { name, address, filename, line }))
}
