//! The grammar of the declarations in a document type.

use vm::prelude::*;

use super::fault::Problem::{self, Syntax};
use super::fault::{Halt, Outcome};
use super::lexer::{Kind, prolog_token, starts_name};

#[derive(Clone, Default)]
pub struct ExternalId {
    pub system: Option<String>,
    pub public: Option<String>,
}

pub struct AttributeDefinition<'a> {
    pub name: &'a str,
    /// Without spaces, such as `CDATA` or `(a|b)`.
    pub kind: String,
    pub default: Option<&'a str>,
    pub is_required: bool,
}

/// What an element may hold. The numbers are those of `pyexpat.model`.
pub struct Model<'a> {
    pub kind: u8,
    pub quantifier: u8,
    pub name: Option<&'a str>,
    pub parts: Vec<Model<'a>>,
}

const EMPTY: u8 = 1;
const ANY: u8 = 2;
const MIXED: u8 = 3;
const NAME: u8 = 4;
const CHOICE: u8 = 5;
const SEQUENCE: u8 = 6;
const QUANTIFIERS: [char; 3] = ['?', '*', '+'];

pub enum Declaration<'a> {
    /// Up to the `[` of its internal subset, if it has one.
    Doctype {
        name: &'a str,
        id: ExternalId,
        has_subset: bool,
    },
    Entity {
        name: &'a str,
        is_parameter: bool,
        value: Option<&'a str>,
        id: ExternalId,
        notation: Option<&'a str>,
    },
    Attributes {
        element: &'a str,
        definitions: Vec<AttributeDefinition<'a>>,
    },
    Element {
        name: &'a str,
        model: Model<'a>,
    },
    Notation {
        name: &'a str,
        id: ExternalId,
    },
}

/// Takes the tokens of one declaration.
pub struct Tokens<'a> {
    rest: &'a str,
    is_final: bool,
    /// All so far, with the spaces between them.
    pub taken: Vec<&'a str>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, is_final: bool) -> Self {
        Self { rest: text, is_final, taken: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.taken.iter().map(|token| token.len()).sum()
    }

    fn peek(&mut self) -> Outcome<(Kind, &'a str)> {
        loop {
            budget::charge(1)?;
            if self.rest.is_empty() {
                return Err(Halt::Unfinished(Problem::NoElements, self.rest.as_ptr().addr()));
            }
            match prolog_token(self.rest, self.is_final)? {
                (Kind::Space, space) => self.advance(space),
                (Kind::ParameterReference, reference) => return Problem::ParamEntityRef.at(reference),
                token => return Ok(token),
            }
        }
    }

    fn advance(&mut self, token: &'a str) {
        self.rest = &self.rest[token.len()..];
        self.taken.push(token);
    }

    fn take(&mut self, accepts: impl FnOnce(Kind, &str) -> bool) -> Outcome<&'a str> {
        let (kind, token) = self.peek()?;
        if !accepts(kind, token) {
            return Syntax.at(token);
        }
        self.advance(token);
        Ok(token)
    }

    fn skip(&mut self, wanted: &str) -> Outcome<bool> {
        let (_, token) = self.peek()?;
        if token == wanted {
            self.advance(token);
        }
        Ok(token == wanted)
    }

    pub fn one_of(&mut self, choices: &[&str]) -> Outcome<&'a str> {
        self.take(|_, token| choices.contains(&token))
    }

    fn name(&mut self) -> Outcome<&'a str> {
        self.take(|kind, token| kind == Kind::Word && token.starts_with(starts_name) && !token.ends_with(QUANTIFIERS))
    }

    /// Without its quotes.
    fn literal(&mut self) -> Outcome<&'a str> {
        self.take(|kind, _| kind == Kind::Literal).map(|literal| &literal[1..literal.len() - 1])
    }

    fn optional_literal(&mut self) -> Outcome<Option<&'a str>> {
        if self.peek()?.0 == Kind::Literal { self.literal().map(Some) } else { Ok(None) }
    }

    /// Only a notation can do without a system id.
    fn external_id(&mut self, needs_system: bool) -> Outcome<ExternalId> {
        let mut public = None;
        if self.one_of(&["SYSTEM", "PUBLIC"])? == "PUBLIC" {
            let id = self.literal()?;
            if let Some(wrong) =
                id.find(|it: char| !it.is_ascii_alphanumeric() && !" \r\n-'()+,./:=?;!*#@$_%".contains(it))
            {
                return Problem::Publicid.at(&id[wrong..]);
            }
            public = Some(id.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        }
        let system = if needs_system || public.is_none() { Some(self.literal()?) } else { self.optional_literal()? };
        Ok(ExternalId { system: system.map(str::to_owned), public })
    }

    pub fn doctype(&mut self) -> Outcome<Declaration<'a>> {
        self.one_of(&["<!DOCTYPE"])?;
        let name = self.name()?;
        let id = if self.peek()?.0 == Kind::Word { self.external_id(true)? } else { ExternalId::default() };
        Ok(Declaration::Doctype { name, id, has_subset: self.one_of(&["[", ">"])? == "[" })
    }

    /// One of those in a subset.
    pub fn declaration(&mut self) -> Outcome<Declaration<'a>> {
        let declaration = match self.one_of(&["<!ENTITY", "<!ATTLIST", "<!ELEMENT", "<!NOTATION"])? {
            "<!ENTITY" => self.entity()?,
            "<!ATTLIST" => {
                let (element, mut definitions) = (self.name()?, Vec::new());
                while self.peek()?.1 != ">" {
                    definitions.push(self.attribute()?);
                }
                Declaration::Attributes { element, definitions }
            }
            "<!ELEMENT" => Declaration::Element { name: self.name()?, model: self.model()? },
            _ => Declaration::Notation { name: self.name()?, id: self.external_id(false)? },
        };
        self.one_of(&[">"])?;
        Ok(declaration)
    }

    fn entity(&mut self) -> Outcome<Declaration<'a>> {
        let is_parameter = self.skip("%")?;
        let name = self.name()?;
        let value = self.optional_literal()?;
        let id = if value.is_none() { self.external_id(true)? } else { ExternalId::default() };
        let notation = if value.is_none() && !is_parameter && self.skip("NDATA")? { Some(self.name()?) } else { None };
        Ok(Declaration::Entity { name, is_parameter, value, id, notation })
    }

    fn attribute(&mut self) -> Outcome<AttributeDefinition<'a>> {
        const KINDS: &[&str] =
            &["CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS", "NOTATION", "("];
        let name = self.name()?;
        let mut kind = self.one_of(KINDS)?.to_owned();
        if kind == "NOTATION" {
            kind += self.one_of(&["("])?;
        }
        while kind.ends_with(['(', '|']) {
            kind += self
                .take(|kind, token| kind == Kind::Word && !token.starts_with('#') && !token.ends_with(QUANTIFIERS))?;
            kind += self.one_of(&["|", ")"])?;
        }
        let (default, is_required) = match self.optional_literal()? {
            Some(default) => (Some(default), false),
            None => match self.one_of(&["#IMPLIED", "#REQUIRED", "#FIXED"])? {
                "#FIXED" => (Some(self.literal()?), true),
                presence => (None, presence == "#REQUIRED"),
            },
        };
        Ok(AttributeDefinition { name, kind, default, is_required })
    }

    fn model(&mut self) -> Outcome<Model<'a>> {
        let bare = |kind| Model { kind, quantifier: 0, name: None, parts: Vec::new() };
        match self.one_of(&["EMPTY", "ANY", "("])? {
            "EMPTY" => return Ok(bare(EMPTY)),
            "ANY" => return Ok(bare(ANY)),
            _ if !self.skip("#PCDATA")? => return self.group(),
            _ => {}
        }
        let mut parts = Vec::new();
        while self.skip("|")? {
            parts.push(Model { name: Some(self.name()?), ..bare(NAME) });
        }
        let closing = self.one_of(if parts.is_empty() { &[")", ")*"] } else { &[")*"] })?;
        Ok(Model { quantifier: quantifier(closing), parts, ..bare(MIXED) })
    }

    /// What follows a `(`.
    fn group(&mut self) -> Outcome<Model<'a>> {
        budget::recurse(" while reading an element's model", || Ok(self.group_parts()))?
    }

    fn group_parts(&mut self) -> Outcome<Model<'a>> {
        let (mut parts, mut separator) = (Vec::new(), None);
        loop {
            parts.push(if self.skip("(")? {
                self.group()?
            } else {
                let word = self.take(|kind, token| kind == Kind::Word && token.starts_with(starts_name))?;
                let name = Some(word.trim_end_matches(QUANTIFIERS));
                Model { kind: NAME, quantifier: quantifier(word), name, parts: Vec::new() }
            });
            let goes_on = |token: &str| separator.map_or(matches!(token, "," | "|"), |first| first == token);
            let next = self.take(|_, token| token.starts_with(')') || goes_on(token))?;
            if next.starts_with(')') {
                let kind = if separator == Some("|") { CHOICE } else { SEQUENCE };
                return Ok(Model { kind, quantifier: quantifier(next), name: None, parts });
            }
            separator = Some(next);
        }
    }
}

fn quantifier(token: &str) -> u8 {
    (1..).zip(QUANTIFIERS).find(|&(_, sign)| token.ends_with(sign)).map_or(0, |(number, _)| number)
}
