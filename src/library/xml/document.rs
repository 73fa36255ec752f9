//! Where in a document the parser is, and what lies outside the root element.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;
use quick_xml::events::Event;
use vm::prelude::*;

use super::declaration::ExternalId;
use super::doctype::{Attribute, Entity};
use super::elements::{Namespaces, OpenElement};
use super::fault::{Halt, Outcome, Problem};
use super::handlers::{Handler, Handlers};
use super::input::Encoding;
use super::lexer::{self, Kind, is_space};
use super::parser::Parser;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Prolog,
    InternalSubset,
    AfterDoctype,
    Content,
    Epilog,
    /// The whole of an external entity.
    ExternalContent,
    ExternalSubset,
}

/// What the parsers of a document and of its external entities have in common.
#[derive(Default)]
pub struct Shared {
    /// The names of parameter entities start with `%`.
    pub entities: HashMap<String, Rc<Entity>>,
    /// By element.
    pub attributes: HashMap<String, Vec<Attribute>>,
    /// The entities that are being read.
    pub expanding: Vec<String>,
    pub namespaces: Namespaces,
    pub is_standalone: bool,
    /// Whether there are declarations elsewhere, so that an unknown entity is no fault.
    pub has_other_declarations: bool,
    /// Whether some have been skipped, which may have overruled later ones.
    pub ignores_declarations: bool,
    pub has_read_subset: bool,
}

pub struct Document {
    pub part: Part,
    pub shared: Rc<RefCell<Shared>>,
    pub open: Vec<OpenElement>,
    pub is_in_section: bool,
    /// The external subset.
    pub doctype: ExternalId,
    has_tokens: bool,
}

impl Document {
    pub fn new(part: Part, shared: Rc<RefCell<Shared>>) -> Self {
        Self { part, shared, open: Vec::new(), is_in_section: false, doctype: ExternalId::default(), has_tokens: false }
    }

    /// Whether what is being read is the document itself, and no entity.
    pub fn is_in_own_text(&self) -> bool {
        self.shared.borrow().expanding.is_empty()
    }
}

/// One call of `Parse`.
pub struct Reading<'a> {
    pub parser: &'a Parser,
    pub document: &'a mut Document,
    pub text: &'a str,
}

impl<'a> Reading<'a> {
    pub fn handlers(&self) -> &'a Handlers {
        &self.parser.handlers
    }

    /// Makes this the place of the next event, unless it lies in an entity's text.
    pub fn point_at(&self, place: &str) {
        self.point_at_address(place.as_ptr().addr());
    }

    pub fn point_at_address(&self, address: usize) {
        let offset = address.wrapping_sub(self.text.as_ptr().addr());
        if self.text.is_char_boundary(offset) {
            self.parser.event.set(offset);
        }
    }

    /// Gives how much of the text it has dealt with, and why it went no further.
    pub fn read(&mut self, is_final: bool) -> (usize, Outcome<()>) {
        let mut rest = self.text;
        if !self.document.has_tokens {
            rest = rest.strip_prefix('\u{feff}').unwrap_or(rest);
        }
        while !rest.is_empty() {
            self.point_at(rest);
            match self.token(rest, is_final) {
                Ok(len) => rest = &rest[len..],
                Err(halt) => return (self.text.len() - rest.len(), Err(halt)),
            }
            self.document.has_tokens = true;
        }
        self.point_at(rest);
        (self.text.len(), if is_final { self.finish(rest) } else { Ok(()) })
    }

    fn finish(&self, end: &str) -> Outcome<()> {
        match self.document.part {
            _ if self.document.is_in_section => Problem::UnclosedCdataSection.at(end),
            Part::ExternalContent if !self.document.open.is_empty() => Problem::AsyncEntity.at(end),
            Part::Epilog | Part::ExternalContent | Part::ExternalSubset => Ok(()),
            _ => Problem::NoElements.at(end),
        }
    }

    /// Deals with the token at the start of `rest`, and gives its length.
    fn token(&mut self, rest: &str, is_final: bool) -> Outcome<usize> {
        budget::charge(1)?;
        if !self.document.has_tokens
            && rest.starts_with("<?")
            && let (Event::Decl(_), spelling) = lexer::markup(rest, false)?
        {
            return self.xml_declaration(spelling).map(|()| spelling.len());
        }
        match self.document.part {
            Part::Content | Part::ExternalContent => self.content(rest, is_final, 0),
            Part::InternalSubset => self.subset(rest, is_final),
            // Parameter entities may hold any part of a declaration there, so it is read as a whole.
            Part::ExternalSubset if !is_final => Err(Halt::Unfinished(Problem::NoElements, 0)),
            Part::ExternalSubset => {
                self.document.shared.borrow_mut().has_read_subset = true;
                self.declarations(rest).map(|()| rest.len())
            }
            Part::Prolog | Part::AfterDoctype | Part::Epilog => self.outer_token(rest, is_final),
        }
    }

    fn outer_token(&mut self, rest: &str, is_final: bool) -> Outcome<usize> {
        let (kind, token) = lexer::prolog_token(rest, is_final)?;
        match (kind, self.document.part) {
            (Kind::Space, _) => self.handlers().pass_over(token)?,
            (Kind::Markup, _) => self.remark(lexer::markup(token, false)?.0, token)?,
            (_, Part::Epilog) => return Problem::JunkAfterDocElement.at(token),
            (Kind::Element, part) => {
                if part == Part::Prolog {
                    self.external_subset(token)?;
                }
                self.document.part = Part::Content;
            }
            (_, Part::Prolog) => return self.doctype(rest, is_final),
            _ => return Problem::Syntax.at(token),
        }
        Ok(token.len())
    }

    /// A comment or a processing instruction.
    pub fn remark(&self, event: Event, spelling: &str) -> Outcome<()> {
        let handlers = self.handlers();
        let text = |text: &str| handlers.text(&with_line_feeds(text));
        match event {
            Event::Comment(comment) => handlers.report(Handler::Comment, &[text(&comment)], spelling)?,
            Event::PI(instruction) => {
                let target = instruction.target();
                let data = instruction.content().trim_start_matches(is_space);
                handlers.report(Handler::ProcessingInstruction, &[handlers.name(target)?, text(data)], spelling)?;
            }
            _ if self.document.part == Part::Epilog => return Problem::JunkAfterDocElement.at(spelling),
            _ => return Problem::MisplacedXmlPi.at(spelling),
        }
        Ok(())
    }

    fn xml_declaration(&mut self, spelling: &str) -> Outcome<()> {
        let is_entity = self.document.part != Part::Prolog;
        let problem = if is_entity { Problem::TextDecl } else { Problem::XmlDecl };
        let mut rest = &spelling["<?xml".len()..spelling.len() - "?>".len()];
        let mut field = |name, is_required| pseudo_attribute(&mut rest, name, is_required).or_else(|at| problem.at(at));
        let version = field("version", !is_entity)?;
        let encoding = field("encoding", is_entity)?;
        let standalone = match if is_entity { None } else { field("standalone", false)? } {
            None => -1,
            Some("no") => 0,
            Some("yes") => 1,
            Some(other) => return problem.at(other),
        };
        let rest = rest.trim_start_matches(is_space);
        if let Some(wrong) =
            encoding.filter(|name| !lexer::is_encoding_name(name)).or((!rest.is_empty()).then_some(rest))
        {
            return problem.at(wrong);
        }
        self.document.shared.borrow_mut().is_standalone |= standalone == 1;
        let handlers = self.handlers();
        let arguments = [handlers.optional(version), handlers.optional(encoding), standalone.into()];
        handlers.report(Handler::XmlDecl, &arguments, spelling)?;
        let input = self.parser.input.borrow();
        let is_wide = matches!(input.encoding, Some(Encoding::Utf16(_)));
        match encoding.filter(|_| input.imposed.is_none()) {
            Some(name) if !input.encoding.as_ref().is_none_or(Encoding::keeps_markup) => {
                Problem::UnknownEncoding.at(name)
            }
            Some(name) if name.to_ascii_uppercase().starts_with("UTF-16") != is_wide => {
                Problem::IncorrectEncoding.at(name)
            }
            _ => Ok(()),
        }
    }
}

/// Takes ` name="value"` off the inside of an XML declaration. The error is the place that is wrong.
fn pseudo_attribute<'a>(rest: &mut &'a str, name: &str, is_required: bool) -> Result<Option<&'a str>, &'a str> {
    let start = rest.trim_start_matches(is_space);
    if start.is_empty() && !is_required {
        return Ok(None);
    }
    let after_name = start.trim_start_matches(|it: char| it.is_ascii() && it != '=' && !is_space(it));
    if start.len() == rest.len() || after_name.len() == start.len() {
        return Err(start);
    }
    let sign = after_name.trim_start_matches(is_space);
    let quoted = sign.strip_prefix('=').ok_or(sign)?.trim_start_matches(is_space);
    let value = quoted.strip_prefix(['"', '\'']).ok_or(quoted)?;
    let after = value.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "._-".contains(it));
    let end = after.strip_prefix(&quoted[..1]).ok_or(after)?;
    if start[..start.len() - after_name.len()] != *name {
        return if is_required { Err(start) } else { Ok(None) };
    }
    *rest = end;
    Ok(Some(&value[..value.len() - after.len()]))
}

pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
