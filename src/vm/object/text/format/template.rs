//! `str.format`, and the two methods that give its parser to `string.Formatter`.

use std::cell::Cell;

use super::field::{self, Replacement};
use super::spec;
use crate::object::text::{Character, Text};
use crate::prelude::*;

/// A field's specification may hold fields, but theirs may not.
const MOST_NESTING: usize = 2;

pub fn define_methods<U: Character>(members: &mut Members) {
    members.method("__format__", spec::format_string::<U>);
    members.method("format", |template: &Text<U>, args: Args| {
        budget::reserve::<U>(template.len())?;
        let mut out = Vec::with_capacity(template.len() + 100);
        Filler { args, numbering: Numbering::Undecided }.write(&mut out, template, 1)?;
        Ok(Text::new(&out))
    });
    members
        .method("_formatter_parser", |template: Ref<Text<U>>| Parser::over(template, 0, &PIECE_ITERATOR, piece::<U>));
    members.method("_formatter_field_name_split", |name: Ref<Text<U>>| {
        let first = field::take_word(&mut &**name);
        let accessor = |rest: &mut &[U]| field::take_accessor(rest).map(Value::from);
        Ok((field::as_key(first)?, Parser::over(name.clone(), first.len(), &ACCESSOR_ITERATOR, accessor)))
    });
}

#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Manual,
    /// With the next number.
    Automatic(usize),
}

struct Filler<'a> {
    args: Args<'a>,
    numbering: Numbering,
}

impl Filler<'_> {
    fn write<U: Character>(&mut self, out: &mut Vec<U>, mut template: &[U], depth: usize) -> Result<()> {
        if depth > MOST_NESTING {
            return Err(value_error!("Max string recursion exceeded"));
        }
        while !template.is_empty() {
            let (literal, replacement) = field::take_piece(&mut template)?;
            out.extend_from_slice(literal);
            let Some(Replacement { name, conversion, spec }) = replacement else { continue };
            budget::charge(1)?;
            let value = convert(self.resolve(name)?, conversion)?;
            if spec.iter().any(|unit| unit.is(b'{')) {
                let mut expanded = Vec::new();
                self.write(&mut expanded, spec, depth + 1)?;
                spec::write_value(out, &value, &expanded)?;
            } else {
                spec::write_value(out, &value, spec)?;
            }
        }
        Ok(())
    }

    fn resolve<U: Character>(&mut self, mut name: &[U]) -> Result<Value> {
        let first = field::take_word(&mut name);
        let mut value = match self.position(first)? {
            Some(position) => {
                self.args.positional.get(position).ok_or_else(|| index_error!("tuple index out of range"))?
            }
            None => self.keyword(first)?,
        }
        .clone();
        while !name.is_empty() {
            let (is_attribute, key) = field::take_accessor(&mut name)?;
            value = match if is_attribute { key.to_name()? } else { None } {
                Some(attribute) => value.attribute(&attribute.interned())?,
                None if value.holds::<Dict>() || key.is_string() => value.item(&key)?,
                None => value.item(&key.to_index()?.into())?,
            };
        }
        Ok(value)
    }

    fn keyword<U: Character>(&self, name: &[U]) -> Result<&Value> {
        let is_named = |key: &Value| match key.get::<Str>() {
            Some(key) => key.iter().map(|&byte| U::from(byte)).eq(name.iter().copied()),
            None => {
                key.get::<Unicode>().is_some_and(|key| key.iter().copied().eq(name.iter().map(|&unit| unit.into())))
            }
        };
        let found = self.args.keywords.iter().find(|[key, _]| is_named(key));
        found.map(|[_, value]| value).ok_or_else(|| KEY_ERROR.error(Text::new(name)))
    }

    /// `None` for a keyword.
    fn position<U: Character>(&mut self, word: &[U]) -> Result<Option<usize>> {
        const AUTOMATIC: &str = "automatic field numbering";
        const MANUAL: &str = "manual field specification";
        let (position, numbering) = match (field::as_number(word)?, self.numbering) {
            (None, _) if !word.is_empty() => return Ok(None),
            (None, Numbering::Manual) => return Err(value_error!("cannot switch from {MANUAL} to {AUTOMATIC}")),
            (None, Numbering::Undecided) => (0, Numbering::Automatic(1)),
            (None, Numbering::Automatic(next)) => (next, Numbering::Automatic(next + 1)),
            (Some(_), Numbering::Automatic(_)) => {
                return Err(value_error!("cannot switch from {AUTOMATIC} to {MANUAL}"));
            }
            (Some(position), _) => (position, Numbering::Manual),
        };
        self.numbering = numbering;
        Ok(Some(position))
    }
}

fn convert<U: Character>(value: Value, conversion: Option<U>) -> Result<Value> {
    let Some(conversion) = conversion else { return Ok(value) };
    match conversion.saturated() {
        b'r' => Ok(value.repr()?.into()),
        b's' if U::IS_WIDE => Ok(value.unicode()?.into()),
        b's' => Ok(value.str()?.into()),
        _ => Err(value_error!("Unknown conversion specifier {}", spec::shown(conversion.into()))),
    }
}

fn piece<U: Character>(rest: &mut &[U]) -> Result<Value> {
    let (literal, field) = field::take_piece(rest)?;
    let [name, spec] = [field.as_ref().map(|field| field.name), field.as_ref().map(|field| field.spec)];
    let conversion = field.and_then(|field| field.conversion).map(Text::single);
    Ok((Text::new(literal), name.map(Text::new), spec.map(Text::new), conversion).into())
}

static PIECE_ITERATOR: TypeDef = TypeDef::new("formatteriterator", Members::iterator);
static ACCESSOR_ITERATOR: TypeDef = TypeDef::new("fieldnameiterator", Members::iterator);

/// An iterator whose items `take` parses off the front of a string.
struct Parser<U: 'static> {
    text: Ref<Text<U>>,
    position: Cell<usize>,
    class: &'static TypeDef,
    take: fn(&mut &[U]) -> Result<Value>,
}

contents!(impl[U: Character] for Parser<U>);

impl<U: Character> Payload for Parser<U> {
    const ADVANCE: Option<fn(&Self) -> Result<Option<Value>>> = Some(Self::advance);

    fn definition() -> &'static TypeDef {
        &PIECE_ITERATOR
    }

    fn class(&self) -> &Type {
        self.class.get()
    }
}

impl<U: Character> Parser<U> {
    fn over(text: Ref<Text<U>>, start: usize, class: &'static TypeDef, take: fn(&mut &[U]) -> Result<Value>) -> Value {
        Value::new(Self { text, position: start.into(), class, take })
    }

    fn advance(&self) -> Result<Option<Value>> {
        let mut rest = &self.text[self.position.get()..];
        let item = (!rest.is_empty()).then(|| (self.take)(&mut rest));
        self.position.set(self.text.len() - rest.len());
        item.transpose()
    }
}
