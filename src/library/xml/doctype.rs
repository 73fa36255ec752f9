//! What the declarations of a document type mean.

use std::rc::Rc;

use quick_xml::escape::resolve_xml_entity;
use vm::prelude::*;

use super::content::numbered_character;
use super::declaration::{AttributeDefinition, Declaration, ExternalId, Model, Tokens};
use super::document::{Part, Reading, with_line_feeds};
use super::fault::{Halt, Outcome, Problem};
use super::handlers::Handler;
use super::lexer::{self, Cursor, Kind};

const UNLESS_STANDALONE: i32 = 1;

pub struct Entity {
    /// `None` if it is external.
    pub value: Option<String>,
    id: ExternalId,
    base: Option<String>,
    is_unparsed: bool,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub default: Option<String>,
    pub is_cdata: bool,
}

impl Reading<'_> {
    /// Takes the declaration of the document type as far as its internal subset.
    pub fn doctype(&mut self, rest: &str, is_final: bool) -> Outcome<usize> {
        let mut tokens = Tokens::new(rest, is_final);
        let declaration = tokens.doctype()?;
        self.declare(declaration, &tokens.taken)?;
        Ok(tokens.len())
    }

    /// Deals with what starts `rest` in a subset, and gives its length.
    pub fn subset(&mut self, rest: &str, is_final: bool) -> Outcome<usize> {
        let (kind, token) = lexer::prolog_token(rest, is_final)?;
        let mut tokens = Tokens::new(rest, is_final);
        match kind {
            Kind::Space => self.handlers().pass_over(token)?,
            Kind::Markup => self.remark(lexer::markup(token, false)?.0, token)?,
            Kind::ParameterReference => self.parameter_reference(token)?,
            _ if token == "]" && self.is_in_internal_subset() => {
                tokens.one_of(&["]"])?;
                let end = tokens.one_of(&[">"])?;
                let handled = usize::from(self.handlers().has(Handler::EndDoctypeDecl));
                self.pass_over(&tokens.taken[..tokens.taken.len() - handled])?;
                return self.end_doctype(end).map(|()| tokens.len());
            }
            _ => {
                let declaration = tokens.declaration()?;
                return self.declare(declaration, &tokens.taken).map(|()| tokens.len());
            }
        }
        Ok(token.len())
    }

    fn is_in_internal_subset(&self) -> bool {
        self.document.part == Part::InternalSubset && self.document.is_in_own_text()
    }

    /// The external subset, or the text of a parameter entity.
    pub fn declarations(&mut self, mut text: &str) -> Outcome<()> {
        let mut open_sections = 0_usize;
        while !text.is_empty() {
            budget::charge(1)?;
            self.point_at(text);
            let is_external = self.document.part == Part::ExternalSubset;
            if open_sections > 0
                && let Some(rest) = text.strip_prefix("]]>")
            {
                (text, open_sections) = (rest, open_sections - 1);
            } else if is_external && let Some(rest) = text.strip_prefix("<![") {
                let keyword;
                (keyword, text) = self.with_parameters(rest, "[")?;
                match keyword.trim_end_matches('[').trim() {
                    "INCLUDE" => open_sections += 1,
                    "IGNORE" => text = after_ignored_section(text)?,
                    _ => return Problem::Syntax.at(rest),
                }
            } else if is_external && lexer::prolog_token(text, true)?.0 == Kind::Opening {
                let declaration;
                (declaration, text) = self.with_parameters(text, ">")?;
                self.subset(&declaration, true)?;
            } else {
                text = &text[self.subset(text, true)?..];
            }
        }
        if open_sections == 0 { Ok(()) } else { Problem::IncompletePe.at(text) }
    }

    /// The text up to the token `last`, or its end, with parameter entities replaced; and what follows.
    fn with_parameters<'t>(&mut self, mut text: &'t str, last: &str) -> Outcome<(String, &'t str)> {
        let mut replaced = String::new();
        while !text.is_empty() {
            let (kind, token) = lexer::prolog_token(text, true)?;
            budget::reserve::<u8>(token.len() + 64)?;
            text = &text[token.len()..];
            match kind {
                Kind::Element => return Problem::Syntax.at(token),
                Kind::ParameterReference => {
                    let (name, value) = self.parameter_value(token)?;
                    let (inside, _) = self.expand(name, |this| this.with_parameters(&value, ""))?;
                    replaced.extend([" ", &inside, " "]);
                }
                _ => replaced += token,
            }
            if token == last {
                break;
            }
        }
        Ok((replaced, text))
    }

    /// The name in a reference to a parameter entity, with its `%`, and the entity's text if that is at hand.
    fn parameter_value<'t>(&self, reference: &'t str) -> Outcome<(&'t str, String)> {
        let name = reference.trim_end_matches(';');
        let value = self.entity(name, reference)?.and_then(|entity| entity.value.clone());
        let mut shared = self.document.shared.borrow_mut();
        shared.ignores_declarations |= value.is_none() && !shared.is_standalone;
        Ok((name, value.unwrap_or_default()))
    }

    fn pass_over(&self, tokens: &[&str]) -> Result<()> {
        tokens.iter().try_for_each(|token| self.handlers().pass_over(token))
    }

    fn declare(&mut self, declaration: Declaration, tokens: &[&str]) -> Outcome<()> {
        let handlers = self.handlers();
        let base = self.parser.settings.borrow().base.clone();
        let ids = |id: &ExternalId| [&base, &id.system, &id.public].map(|part| handlers.optional(part.as_deref()));
        let report = |this: &Self, handler, arguments: &[Value]| match handlers.call(handler, arguments)? {
            Some(_) => Ok(()),
            None => this.pass_over(tokens),
        };
        let last = tokens[tokens.len() - 1];
        let is_ignored = self.document.shared.borrow().ignores_declarations;
        match declaration {
            Declaration::Doctype { name, id, has_subset } => {
                if id.system.is_some() {
                    self.note_other_declarations(!self.parses_parameters(), last)?;
                }
                let [_, system, public] = ids(&id);
                self.point_at(last);
                report(
                    self,
                    Handler::StartDoctypeDecl,
                    &[handlers.name(name)?, system, public, u8::from(has_subset).into()],
                )?;
                (self.document.doctype, self.document.part) = (id, Part::InternalSubset);
                if !has_subset {
                    self.end_doctype(last)?;
                }
            }
            Declaration::Entity { .. } | Declaration::Attributes { .. } if is_ignored => self.pass_over(tokens)?,
            Declaration::Entity { name, is_parameter, value, id, notation } => {
                let key = if is_parameter { format!("%{name}") } else { name.to_owned() };
                let value = value.map(|value| self.entity_value(value)).transpose()?;
                if resolve_xml_entity(&key).is_some() || self.document.shared.borrow().entities.contains_key(&key) {
                    return Ok(self.pass_over(tokens)?);
                }
                let name = handlers.name(name)?;
                let text = handlers.optional(value.as_deref());
                let [from, system, public] = ids(&id);
                let format = handlers.optional(notation);
                let entity = Entity { value, id, base: base.clone(), is_unparsed: notation.is_some() };
                self.document.shared.borrow_mut().entities.insert(key, Rc::new(entity));
                if notation.is_some() && handlers.has(Handler::UnparsedEntityDecl) {
                    report(self, Handler::UnparsedEntityDecl, &[name, from, system, public, format])?;
                } else {
                    let arguments = [name, u8::from(is_parameter).into(), text, from, system, public, format];
                    report(self, Handler::EntityDecl, &arguments)?;
                }
            }
            Declaration::Attributes { element, definitions } => {
                definitions.into_iter().try_for_each(|definition| self.define_attribute(element, definition))?;
                if !handlers.has(Handler::AttlistDecl) {
                    self.pass_over(tokens)?;
                }
            }
            Declaration::Element { name, model } => {
                report(self, Handler::ElementDecl, &[handlers.name(name)?, self.model_value(&model)])?;
            }
            Declaration::Notation { name, id } => {
                let [from, system, public] = ids(&id);
                report(self, Handler::NotationDecl, &[handlers.name(name)?, from, system, public])?;
            }
        }
        Ok(())
    }

    fn define_attribute(&mut self, element: &str, definition: AttributeDefinition) -> Outcome<()> {
        let AttributeDefinition { name, kind, default, is_required } = definition;
        let (handlers, is_cdata) = (self.handlers(), kind == "CDATA");
        let default = default.map(|default| self.attribute_value(default, is_cdata, default)).transpose()?;
        let shown = handlers.optional(default.as_deref());
        let is_required = u8::from(is_required);
        let arguments =
            [handlers.name(element)?, handlers.name(name)?, handlers.text(&kind), shown, is_required.into()];
        let mut shared = self.document.shared.borrow_mut();
        let known = shared.attributes.entry_ref(element).or_default();
        budget::charge(known.len())?;
        if known.iter().all(|attribute| attribute.name != name) {
            known.push(Attribute { name: name.to_owned(), default, is_cdata });
        }
        drop(shared);
        handlers.call(Handler::AttlistDecl, &arguments)?;
        Ok(())
    }

    fn model_value(&self, model: &Model) -> Value {
        let parts = Tuple::new(model.parts.iter().map(|part| self.model_value(part)));
        (model.kind, model.quantifier, self.handlers().optional(model.name), parts).into()
    }

    /// Numbered characters and parameter entities are replaced at once, and other entities where this one is used.
    fn entity_value(&mut self, mut rest: &str) -> Outcome<String> {
        let mut value = String::new();
        while let Some(special) = rest.find(['&', '%']) {
            budget::reserve::<u8>(special + 64)?;
            value += &with_line_feeds(&rest[..special]);
            let mut cursor = Cursor::new(&rest[special..]);
            let inside = cursor.reference().map_err(Halt::in_whole_text)?;
            let reference = cursor.taken();
            if reference.starts_with('&') {
                match numbered_character(inside, reference)? {
                    Some(character) => value.push(character),
                    None => value += reference,
                }
            } else if self.is_in_internal_subset() {
                return Problem::ParamEntityRef.at(reference);
            } else {
                let (name, text) = self.parameter_value(reference)?;
                value += &self.expand(name, |this| this.entity_value(&text))?;
            }
            rest = cursor.rest;
        }
        budget::reserve::<u8>(value.len() + rest.len())?;
        Ok(value + &with_line_feeds(rest))
    }

    fn end_doctype(&mut self, place: &str) -> Outcome<()> {
        self.point_at(place);
        self.external_subset(place)?;
        self.document.part = Part::AfterDoctype;
        self.handlers().call(Handler::EndDoctypeDecl, &[])?;
        Ok(())
    }

    /// Has the program read it, if there is one and the program wants to.
    pub fn external_subset(&mut self, place: &str) -> Outcome<()> {
        let id = self.document.doctype.clone();
        let settings = self.parser.settings.borrow().clone();
        if id.system.is_none() && !settings.uses_foreign_dtd {
            return Ok(());
        }
        let is_asked_for = self.parses_parameters() && self.handlers().has(Handler::ExternalEntityRef);
        if is_asked_for
            && !self.read_subset(&Entity { value: None, id, base: settings.base, is_unparsed: false }, place)?
        {
            return Ok(());
        }
        self.note_other_declarations(is_asked_for, place)
    }

    /// Says whether the program did read it.
    fn read_subset(&mut self, entity: &Entity, place: &str) -> Outcome<bool> {
        self.document.shared.borrow_mut().has_read_subset = false;
        self.ask_for_entity(None, entity, place)?;
        Ok(self.document.shared.borrow().has_read_subset)
    }

    fn parses_parameters(&self) -> bool {
        let when = self.parser.settings.borrow().parameter_parsing;
        when != 0 && !(when == UNLESS_STANDALONE && self.document.shared.borrow().is_standalone)
    }

    fn note_other_declarations(&mut self, tells_program: bool, place: &str) -> Outcome<()> {
        self.document.shared.borrow_mut().has_other_declarations = true;
        if tells_program
            && !self.document.shared.borrow().is_standalone
            && let Some(answer) = self.handlers().call(Handler::NotStandalone, &[])?
            && answer.to_i64()? == 0
        {
            return Problem::NotStandalone.at(place);
        }
        Ok(())
    }

    fn parameter_reference(&mut self, reference: &str) -> Outcome<()> {
        let handlers = self.handlers();
        let name = reference.trim_end_matches(';');
        let is_parsed = self.parses_parameters();
        self.note_other_declarations(!is_parsed, reference)?;
        match if is_parsed { self.entity(name, reference)? } else { None } {
            Some(ref entity) if let Some(text) = &entity.value => {
                return self.expand(name, |this| this.declarations(text));
            }
            Some(entity) if handlers.has(Handler::ExternalEntityRef) => {
                if self.expand(name, |this| this.read_subset(&entity, reference))? {
                    return self.note_other_declarations(true, reference);
                }
            }
            None if is_parsed => {
                handlers.report(Handler::SkippedEntity, &[handlers.name(&name[1..])?, 1.into()], reference)?
            }
            _ => handlers.pass_over(reference)?,
        }
        let mut shared = self.document.shared.borrow_mut();
        shared.ignores_declarations = !shared.is_standalone;
        Ok(())
    }

    fn entity(&self, name: &str, place: &str) -> Outcome<Option<Rc<Entity>>> {
        let shared = self.document.shared.borrow();
        budget::charge(1 + shared.expanding.len())?;
        if shared.expanding.iter().any(|open| open == name) {
            return Problem::RecursiveEntityRef.at(place);
        }
        Ok(shared.entities.get(name).cloned())
    }

    /// `None` if it may have been declared elsewhere.
    pub fn general_entity(&self, name: &str, place: &str) -> Outcome<Option<Rc<Entity>>> {
        let shared = self.document.shared.borrow();
        match self.entity(name, place)? {
            None if !shared.has_other_declarations || shared.is_standalone => Problem::UndefinedEntity.at(place),
            Some(entity) if entity.is_unparsed => Problem::BinaryEntityRef.at(place),
            entity => Ok(entity),
        }
    }

    /// Runs `read` with the entity marked as open.
    pub fn expand<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        budget::check_stack()?;
        self.document.shared.borrow_mut().expanding.push(name.to_owned());
        let outcome = read(self);
        self.document.shared.borrow_mut().expanding.pop();
        outcome.map_err(Halt::for_good)
    }

    pub fn ask_for_entity(&self, context: Option<&str>, entity: &Entity, place: &str) -> Outcome<()> {
        let parts = [context, entity.base.as_deref(), entity.id.system.as_deref(), entity.id.public.as_deref()];
        let answer =
            self.handlers().call(Handler::ExternalEntityRef, &parts.map(|part| self.handlers().optional(part)))?;
        if answer.unwrap_or_default().to_i64()? == 0 { Problem::ExternalEntityHandling.at(place) } else { Ok(()) }
    }
}

/// Sections may nest.
fn after_ignored_section(mut text: &str) -> Outcome<&str> {
    let mut depth = 1;
    while depth > 0 {
        let Some((inside, rest)) = text.split_once("]]>") else { return Problem::Syntax.at(text) };
        (text, depth) = (rest, depth + inside.matches("<![").count() - 1);
    }
    Ok(text)
}
