//! Start and end tags, with their attributes and namespaces.

use hashbrown::{HashMap, HashSet};
use quick_xml::events::BytesStart;
use vm::prelude::*;

use super::document::{Part, Reading};
use super::fault::{Outcome, Problem};
use super::handlers::Handler;

const XML_NAMESPACE: &str = "http://www.w3.org/XML/1998/namespace";
const XMLNS_NAMESPACE: &str = "http://www.w3.org/2000/xmlns/";

/// For each prefix, what it has been bound to, innermost last. The default namespace has the empty prefix.
#[derive(Default)]
pub struct Namespaces(HashMap<String, Vec<String>>);

impl Namespaces {
    fn get(&self, prefix: &str) -> Option<&str> {
        let bound = self.0.get(prefix).and_then(|uris| uris.last()).map(String::as_str);
        if prefix == "xml" { Some(XML_NAMESPACE) } else { bound.filter(|uri| !uri.is_empty()) }
    }
}

pub struct OpenElement {
    spelling: String,
    /// With its namespace.
    name: String,
    /// The prefixes that it binds.
    prefixes: Vec<String>,
}

struct Attribute {
    name: String,
    value: String,
    is_default: bool,
}

impl Reading<'_> {
    pub fn start_element(&mut self, tag: &BytesStart, is_empty: bool, spelling: &str) -> Outcome<()> {
        let handlers = self.handlers();
        let written = tag.name().as_ref().to_owned();
        let mut attributes = self.attributes(tag, spelling)?;
        let mut element = OpenElement { name: written.clone(), spelling: written, prefixes: Vec::new() };
        let separator = self.parser.settings.borrow().separator.clone();
        if let Some(separator) = separator {
            for binding in attributes.extract_if(.., |it| it.name == "xmlns" || it.name.starts_with("xmlns:")) {
                let prefix = binding.name.split_once(':').unwrap_or_default().1;
                self.bind(prefix, binding.value, spelling)?;
                element.prefixes.push(prefix.to_owned());
            }
            let mut seen = HashSet::new();
            for attribute in attributes.iter_mut().filter(|attribute| attribute.name.contains(':')) {
                if !seen.insert(self.qualified(&attribute.name, &separator, false, spelling)?) {
                    return Problem::DuplicateAttribute.at(spelling);
                }
                attribute.name = self.qualified(&attribute.name, &separator, true, spelling)?;
            }
            element.name = self.qualified(&element.spelling, &separator, true, spelling)?;
        }
        if handlers.has(Handler::StartElement) {
            handlers.call(Handler::StartElement, &[handlers.name(&element.name)?, self.as_value(attributes)?])?;
            if is_empty {
                self.point_at(&spelling[spelling.len()..]);
            }
        } else if !is_empty || !handlers.has(Handler::EndElement) {
            handlers.pass_over(spelling)?;
        }
        if !is_empty {
            self.document.open.push(element);
            return Ok(());
        }
        if handlers.has(Handler::EndElement) {
            handlers.call(Handler::EndElement, &[handlers.name(&element.name)?])?;
        }
        self.close(element)
    }

    pub fn end_element(&mut self, name: &str, spelling: &str) -> Outcome<()> {
        let Some(element) = self.document.open.pop_if(|element| element.spelling == name) else {
            return Problem::TagMismatch.at(&spelling["</".len()..]);
        };
        let handlers = self.handlers();
        handlers.report(Handler::EndElement, &[handlers.name(&element.name)?], spelling)?;
        self.close(element)
    }

    fn close(&mut self, element: OpenElement) -> Outcome<()> {
        for prefix in element.prefixes.iter().rev() {
            self.document.shared.borrow_mut().namespaces.0.get_mut(prefix).and_then(Vec::pop);
            self.handlers().call(Handler::EndNamespaceDecl, &[self.unless_empty(prefix)])?;
        }
        if self.document.open.is_empty() && self.document.part == Part::Content {
            self.document.part = Part::Epilog;
        }
        Ok(())
    }

    /// Those in the tag, then those that the document type supplies.
    fn attributes(&mut self, tag: &BytesStart, spelling: &str) -> Outcome<Vec<Attribute>> {
        let declared = self.document.shared.borrow().attributes.get(tag.name().as_ref()).cloned().unwrap_or_default();
        let (mut attributes, mut seen) = (Vec::new(), HashSet::new());
        for attribute in tag.attributes().with_checks(false) {
            budget::charge(1 + declared.len())?;
            let Ok(attribute) = attribute else { return Problem::InvalidToken.at(spelling) };
            let name = attribute.key.into_inner();
            if !seen.insert(name) {
                return Problem::DuplicateAttribute.at(name);
            }
            let is_cdata = declared.iter().find(|known| known.name == name).is_none_or(|known| known.is_cdata);
            let value = self.attribute_value(&attribute.value, is_cdata, spelling)?;
            attributes.push(Attribute { name: name.to_owned(), value, is_default: false });
        }
        budget::charge(declared.len())?;
        let missing = declared.into_iter().filter(|known| !seen.contains(known.name.as_str()));
        attributes
            .extend(missing.filter_map(|it| Some(Attribute { name: it.name, value: it.default?, is_default: true })));
        Ok(attributes)
    }

    fn as_value(&self, attributes: Vec<Attribute>) -> Result<Value> {
        let handlers = self.handlers();
        let options = self.handlers().options.get();
        let (dict, mut list) = (Dict::new(), Vec::new());
        for attribute in attributes.iter().filter(|attribute| !(attribute.is_default && options.omits_defaults)) {
            let name = handlers.name(&attribute.name)?;
            let value = handlers.text(&attribute.value);
            if options.orders_attributes { list.extend([name, value]) } else { dict.set(name, value)? }
        }
        Ok(if options.orders_attributes { list.into() } else { dict.into() })
    }

    fn bind(&mut self, prefix: &str, uri: String, place: &str) -> Outcome<()> {
        match (prefix, uri.as_str()) {
            (_, "") if !prefix.is_empty() => return Problem::UndeclaringPrefix.at(place),
            ("xmlns", _) => return Problem::ReservedPrefixXmlns.at(place),
            ("xml", XML_NAMESPACE) => {}
            ("xml", _) => return Problem::ReservedPrefixXml.at(place),
            (_, XML_NAMESPACE | XMLNS_NAMESPACE) => return Problem::ReservedNamespaceUri.at(place),
            _ => {}
        }
        let arguments = [self.unless_empty(prefix), self.unless_empty(&uri)];
        self.document.shared.borrow_mut().namespaces.0.entry_ref(prefix).or_default().push(uri);
        self.handlers().call(Handler::StartNamespaceDecl, &arguments)?;
        Ok(())
    }

    fn qualified(&self, name: &str, separator: &str, may_show_prefix: bool, place: &str) -> Outcome<String> {
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        let shows_prefix = may_show_prefix && !prefix.is_empty() && self.handlers().options.get().shows_prefixes;
        match self.document.shared.borrow().namespaces.get(prefix) {
            Some(uri) if shows_prefix => Ok([uri, local, prefix].join(separator)),
            Some(uri) => Ok([uri, local].join(separator)),
            None if prefix.is_empty() => Ok(name.to_owned()),
            None => Problem::UnboundPrefix.at(place),
        }
    }

    fn unless_empty(&self, text: &str) -> Value {
        self.handlers().optional(Some(text).filter(|text| !text.is_empty()))
    }

    /// What Expat tells the handler of an external entity about where it lies: the bindings and the open entities.
    pub fn context(&self) -> String {
        let shared = self.document.shared.borrow();
        let mut prefixes: Vec<&str> = shared.namespaces.0.keys().map(String::as_str).collect();
        prefixes.extend(self.parser.settings.borrow().separator.as_ref().map(|_| "xml"));
        prefixes.sort_unstable();
        let bindings =
            prefixes.into_iter().filter_map(|prefix| Some(format!("{prefix}={}", shared.namespaces.get(prefix)?)));
        bindings.chain(shared.expanding.iter().cloned()).collect::<Vec<_>>().join("\x0c")
    }
}
