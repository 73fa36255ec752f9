//! JSON text to values.

use smallvec::SmallVec;

use super::not_a_string;
use super::string::{Document, Unit, encoding_of};
use vm::object::number::parse::{self, Integer};
use vm::object::number::{FLOAT, INT};
use vm::prelude::*;

pub static SCANNER: TypeDef = TypeDef::new("_json.Scanner", define);

/// The options of a `JSONDecoder`.
struct Scanner {
    encoding: Option<Ref<Str>>,
    is_strict: bool,
    object_hook: Field,
    pairs_hook: Field,
    parse_float: Field,
    parse_int: Field,
    parse_constant: Field,
}

payload!(Scanner: SCANNER, traces(object_hook, pairs_hook, parse_float, parse_int, parse_constant));

fn define(members: &mut Members) {
    members.constructor(Scanner::of).keywords(&["context"]);
    members.method("__call__", Scanner::scan).keywords(&["string", "idx"]);
}

impl Scanner {
    fn of(decoder: &Value) -> Result<Value> {
        let option = |name: &Str| decoder.attribute(name).map(Field::from);
        Ok(Value::new(Self {
            encoding: encoding_of(&decoder.attribute(name!("encoding"))?)?,
            is_strict: decoder.attribute(name!("strict"))?.is_true()?,
            object_hook: option(name!("object_hook"))?,
            pairs_hook: option(name!("object_pairs_hook"))?,
            parse_float: option(name!("parse_float"))?,
            parse_int: option(name!("parse_int"))?,
            parse_constant: option(name!("parse_constant"))?,
        }))
    }

    fn scan(&self, text: &Value, start: i64) -> Result<Value> {
        let start = semantics::checked_count(start).ok_or_else(|| value_error!("idx cannot be negative"))?;
        match (text.get::<Str>(), text.get::<Unicode>()) {
            (Some(text), _) => self.scan_units::<u8>(text, start),
            (_, Some(text)) => self.scan_units::<u32>(text, start),
            _ => Err(not_a_string(text)),
        }
    }

    fn scan_units<U: Unit>(&self, text: &[U], position: usize) -> Result<Value> {
        let document = Document { text, encoding: self.encoding.as_deref(), is_strict: self.is_strict };
        let mut reader = Reader { options: self, document, position };
        Ok((reader.value()?, reader.position).into())
    }
}

struct Reader<'a, U> {
    options: &'a Scanner,
    document: Document<'a, U>,
    position: usize,
}

impl<U: Unit> Reader<'_, U> {
    fn next(&self) -> Option<u8> {
        self.document.at(self.position)
    }

    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) -> usize {
        let start = self.position;
        while self.next().is_some_and(&belongs) {
            self.position += 1;
        }
        self.position - start
    }

    fn skip_spaces(&mut self) {
        self.skip_while(|next| matches!(next, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn accept(&mut self, word: &str) -> bool {
        let is_next =
            word.bytes().zip(self.position..).all(|(byte, position)| self.document.at(position) == Some(byte));
        self.position += if is_next { word.len() } else { 0 };
        is_next
    }

    /// Skips a delimiter with the spaces around it.
    fn delimiter(&mut self, symbol: &str) -> Result<()> {
        self.skip_spaces();
        if !self.accept(symbol) {
            let quote = if U::IS_BYTE { "" } else { "'" };
            return Err(self.document.fault(&format!("Expecting {quote}{symbol}{quote} delimiter"), self.position));
        }
        self.skip_spaces();
        Ok(())
    }

    /// Raises `StopIteration` if no value starts here.
    fn value(&mut self) -> Result<Value> {
        budget::charge(1)?;
        match self.next() {
            Some(b'"') => self.string(),
            Some(b'{') => budget::recurse(" while decoding a JSON object", || self.object()),
            Some(b'[') => budget::recurse(" while decoding a JSON array", || self.array()),
            Some(b'0'..=b'9') => self.number(),
            Some(b'n') if self.accept("null") => Ok(Value::NONE),
            Some(b't') if self.accept("true") => Ok(true.into()),
            Some(b'f') if self.accept("false") => Ok(false.into()),
            _ => match ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| self.accept(word)) {
                Some(word) => self.options.parse_constant.get().call(&[word.into()]),
                None => self.number(),
            },
        }
    }

    fn string(&mut self) -> Result<Value> {
        let (text, end) = self.document.string(self.position + 1)?;
        self.position = end;
        Ok(text.into())
    }

    /// Reads the entries from the opening bracket through the closing one.
    fn entries(&mut self, closer: &str, mut entry: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.position += 1;
        self.skip_spaces();
        if self.accept(closer) {
            return Ok(());
        }
        while self.next().is_some() {
            entry(self)?;
            self.skip_spaces();
            if self.accept(closer) {
                return Ok(());
            } else if self.next().is_some() {
                self.delimiter(",")?;
            }
        }
        Err(self.document.fault("Expecting object", self.document.text.len() - 1))
    }

    fn array(&mut self) -> Result<Value> {
        let mut items = Vec::new();
        self.entries("]", |this| this.value().map(|item| items.push(item)))?;
        Ok(items.into())
    }

    fn object(&mut self) -> Result<Value> {
        if let Some(hook) = self.options.pairs_hook.get().unless_none() {
            let mut pairs = Vec::<Value>::new();
            self.entries("}", |this| this.member().map(|pair| pairs.push(pair.into())))?;
            return hook.call(&[pairs.into()]);
        }
        let dict = Dict::new();
        self.entries("}", |this| this.member().and_then(|(key, value)| dict.set(key, value)))?;
        match self.options.object_hook.get().unless_none() {
            Some(hook) => hook.call(&[dict.into()]),
            None => Ok(dict.into()),
        }
    }

    fn member(&mut self) -> Result<(Value, Value)> {
        if self.next() != Some(b'"') {
            let advice = if U::IS_BYTE { "" } else { " enclosed in double quotes" };
            return Err(self.document.fault(&format!("Expecting property name{advice}"), self.position));
        }
        let key = self.string()?;
        self.delimiter(":")?;
        Ok((key, self.value()?))
    }

    /// Skips a fraction or an exponent, which counts only if digits follow what `begin` accepts.
    fn digits_after(&mut self, begin: impl Fn(&mut Self) -> bool) -> bool {
        let start = self.position;
        let is_there = begin(self) && self.skip_while(|next| next.is_ascii_digit()) > 0;
        if !is_there {
            self.position = start;
        }
        is_there
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.position;
        self.accept("-");
        if !self.accept("0") && !self.digits_after(|_| true) {
            return Err(STOP_ITERATION.bare_error());
        }
        let has_fraction = self.digits_after(|this| this.accept("."));
        let has_exponent = self.digits_after(|this| {
            let has_letter = this.accept("e") || this.accept("E");
            _ = this.accept("-") || this.accept("+");
            has_letter
        });
        let units = self.document.text[start..self.position].iter().map(|&unit| unit.into());
        let numeral: SmallVec<[u8; 32]> = units.clone().map(|unit| unit as u8).collect();
        let is_float = has_fraction || has_exponent;
        let parser = if is_float { self.options.parse_float.get() } else { self.options.parse_int.get() };
        if is_float && parser.is(&FLOAT.value()) {
            parse::float(&numeral).map(Value::from)
        } else if !is_float && parser.is(&INT.value()) {
            parse::integer(Integer::Int, &numeral, 10)
        } else {
            parser.call(&[if U::IS_BYTE { numeral[..].into() } else { units.collect::<Vec<u32>>().into() }])
        }
    }
}
