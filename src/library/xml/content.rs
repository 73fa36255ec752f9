//! What lies inside the root element: text, references and tags.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};
use vm::prelude::*;

use super::document::Reading;
use super::fault::{Halt, Outcome, Problem};
use super::handlers::Handler;
use super::input::Encoding;
use super::lexer::{self, Cursor, SECTION_START, is_forbidden, is_space};

const SECTION_END: &str = "]]>";
/// Expat hands over text that it has to convert to UTF-8 in pieces of this size.
const CONVERTED_PIECE: usize = 1024;

/// The character for what lies inside `&#number;`. The place is the whole reference.
pub fn numbered_character(inside: &str, place: &str) -> Outcome<Option<char>> {
    match BytesRef::new(inside).resolve_char_ref() {
        Ok(character) if !character.is_some_and(is_forbidden) => Ok(character),
        _ => Problem::BadCharRef.at(place),
    }
}

/// The same, or one of the five that have names.
fn character(inside: &str, place: &str) -> Outcome<Option<char>> {
    Ok(numbered_character(inside, place)?.or_else(|| resolve_xml_entity(inside)?.chars().next()))
}

impl Reading<'_> {
    /// Deals with the token at the start of `rest`, and gives its length. It may not close the outer `floor` elements.
    pub fn content(&mut self, rest: &str, is_final: bool, floor: usize) -> Outcome<usize> {
        let handlers = self.handlers();
        let is_in_section = self.document.is_in_section;
        let has_namespaces = self.parser.settings.borrow().separator.is_some();
        if is_in_section && rest.starts_with(SECTION_END) {
            self.document.is_in_section = false;
            handlers.report(Handler::EndCdataSection, &[], SECTION_END)?;
            return Ok(SECTION_END.len());
        } else if is_in_section || !rest.starts_with(['<', '&']) {
            return self.characters(rest, is_final);
        } else if rest.starts_with('&') {
            let mut cursor = Cursor::new(rest);
            let inside = cursor.reference()?;
            if let Some(colon) = inside.find(':').filter(|_| has_namespaces) {
                return Problem::InvalidToken.at(&inside[colon..]);
            }
            return self.reference(inside, cursor.taken()).map(|()| cursor.taken().len());
        } else if rest.starts_with("<![") {
            lexer::section_start(rest)?;
            self.document.is_in_section = true;
            handlers.report(Handler::StartCdataSection, &[], SECTION_START)?;
            return Ok(SECTION_START.len());
        }
        let markup = lexer::markup(rest, has_namespaces);
        budget::charge_bytes(markup.as_ref().map_or(rest.len(), |(_, spelling)| spelling.len()))?;
        let (event, spelling) = markup?;
        match event {
            Event::Start(tag) => self.start_element(&tag, false, spelling)?,
            Event::Empty(tag) => self.start_element(&tag, true, spelling)?,
            Event::End(_) if self.document.open.len() == floor => return Problem::AsyncEntity.at(spelling),
            Event::End(tag) => self.end_element(tag.name().as_ref(), spelling)?,
            other => self.remark(other, spelling)?,
        }
        Ok(spelling.len())
    }

    /// Reports one line, or one line end.
    fn characters(&self, rest: &str, is_final: bool) -> Outcome<usize> {
        let is_in_section = self.document.is_in_section;
        // Expat blames a document that ends in a carriage return before it reports that.
        let may_go_on = !is_final || rest == "\r" && !is_in_section && self.document.is_in_own_text();
        if may_go_on && (rest == "\r" || SECTION_END.starts_with(rest) && rest != SECTION_END) {
            return Err(Halt::Unfinished(Problem::NoElements, rest.as_ptr().addr()));
        }
        if let Some(line_end) = ["\r\n", "\r", "\n"].into_iter().find(|line_end| rest.starts_with(line_end)) {
            self.handlers().characters("\n", line_end)?;
            return Ok(line_end.len());
        }
        let mut len = rest.len();
        for (offset, next) in rest.char_indices() {
            let ends_piece = match next {
                '\n' | '\r' => true,
                '<' | '&' => !is_in_section,
                ']' if is_in_section => offset > 0,
                ']' if rest[offset..].starts_with(SECTION_END) => return Problem::InvalidToken.at(&rest[offset + 2..]),
                ']' => offset > 0 && SECTION_END.starts_with(&rest[offset..]),
                _ if is_forbidden(next) && offset == 0 => return Problem::InvalidToken.at(rest),
                _ => is_forbidden(next),
            };
            if ends_piece {
                len = offset;
                break;
            }
        }
        budget::charge_bytes(len)?;
        let is_converted = !matches!(self.parser.input.borrow().encoding, Some(Encoding::Utf8 | Encoding::Ascii));
        let mut line = &rest[..len];
        while !line.is_empty() {
            let piece;
            (piece, line) = line.split_at(if is_converted { line.floor_char_boundary(CONVERTED_PIECE) } else { len });
            self.handlers().characters(piece, piece)?;
        }
        Ok(len)
    }

    fn reference(&mut self, name: &str, spelling: &str) -> Outcome<()> {
        let handlers = self.handlers();
        if let Some(character) = character(name, spelling)? {
            return Ok(handlers.characters(character.encode_utf8(&mut [0; 4]), spelling)?);
        }
        let skip = || Ok(handlers.report(Handler::SkippedEntity, &[handlers.name(name)?, 0.into()], spelling)?);
        let Some(entity) = self.general_entity(name, spelling)? else { return skip() };
        match &entity.value {
            Some(_) if !handlers.options.get().expands_entities => skip(),
            Some(text) => self.expand(name, |this| this.replacement(text)),
            None if !handlers.has(Handler::ExternalEntityRef) => Ok(handlers.pass_over(spelling)?),
            None => self.expand(name, |this| this.ask_for_entity(Some(&this.context()), &entity, spelling)),
        }
    }

    /// An entity's text, in which all that opens must close.
    fn replacement(&mut self, mut text: &str) -> Outcome<()> {
        let floor = self.document.open.len();
        while !text.is_empty() {
            budget::charge(1)?;
            text = &text[self.content(text, true, floor)?..];
        }
        match self.document.open.len() {
            _ if self.document.is_in_section => Problem::UnclosedCdataSection.at(text),
            depth if depth != floor => Problem::AsyncEntity.at(text),
            _ => Ok(()),
        }
    }

    /// An attribute's value. Unless it is of the type CDATA, spaces only part its words.
    /// An entity that is missing or recursive is blamed on `place`.
    pub fn attribute_value(&mut self, spelling: &str, is_cdata: bool, place: &str) -> Outcome<String> {
        let mut value = String::with_capacity(spelling.len());
        self.append_value(&mut value, spelling, place)?;
        Ok(if is_cdata {
            value
        } else {
            value.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        })
    }

    fn append_value(&mut self, value: &mut String, mut rest: &str, place: &str) -> Outcome<()> {
        budget::reserve::<u8>(rest.len() + 1)?;
        while let Some(special) = rest.find(['&', '<', '\t', '\n', '\r']) {
            budget::charge(1)?;
            value.push_str(&rest[..special]);
            rest = &rest[special..];
            if rest.starts_with(is_space) {
                value.push(' ');
                rest = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
                continue;
            } else if rest.starts_with('<') {
                return Problem::InvalidToken.at(rest);
            }
            let mut cursor = Cursor::new(rest);
            let name = cursor.reference().map_err(Halt::in_whole_text)?;
            if let Some(character) = character(name, rest)? {
                value.push(character);
            } else if let Some(entity) = self.general_entity(name, place)? {
                let Some(text) = &entity.value else { return Problem::AttributeExternalEntityRef.at(rest) };
                self.expand(name, |this| this.append_value(value, text, place))?;
            }
            rest = cursor.rest;
        }
        value.push_str(rest);
        Ok(())
    }
}
