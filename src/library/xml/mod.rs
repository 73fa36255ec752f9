//! `pyexpat`: Expat's interface, its events and its errors, over quick-xml.
//!
//! quick-xml cuts the content into tags, attributes, comments and the like. It leaves to its caller whether they are
//! well-formed, and all of the document type. `lexer` and `declaration` read those, and `Document` gives them meaning.

mod content;
mod declaration;
mod doctype;
mod document;
mod elements;
mod fault;
mod handlers;
mod input;
mod lexer;
mod parser;

use self::parser::{PARSER, Parser};
use vm::import::import_module;
use vm::prelude::*;

static ERROR: TypeDef = exception_class("xml.parsers.expat.ExpatError", &EXCEPTION);

pub fn define(members: &mut Members) {
    // The version whose behaviour it has.
    members.constant("EXPAT_VERSION", "expat_2.2.8");
    members.constant("version_info", (2, 2, 8));
    members.constant("native_encoding", "UTF-8");
    for (number, name) in ["NEVER", "UNLESS_STANDALONE", "ALWAYS"].into_iter().enumerate() {
        members.constant(&format!("XML_PARAM_ENTITY_PARSING_{name}"), number);
    }
    members.class(&ERROR);
    members.constant("error", ERROR.value());
    members.constant("XMLParserType", PARSER.value());
    members.function("ErrorString", fault::message_of);
    members.function("ParserCreate", Parser::create).keywords(&["encoding", "namespace_separator", "intern"]);

    let errors = fault::ALL.iter().map(|&(_, name, message)| (format!("XML_ERROR_{name}"), message.into()));
    let kinds = (1..).zip(["EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ"]);
    let kinds = kinds.map(|(number, name)| (format!("XML_CTYPE_{name}"), Value::int(number)));
    let counts = (0..).zip(["NONE", "OPT", "REP", "PLUS"]);
    let counts = counts.map(|(number, name)| (format!("XML_CQUANT_{name}"), Value::int(number)));
    members.constant("errors", submodule("pyexpat.errors", errors).unwrap_or_default());
    members.constant("model", submodule("pyexpat.model", kinds.chain(counts)).unwrap_or_default());
}

fn submodule(name: &str, constants: impl Iterator<Item = (String, Value)>) -> Result<Value> {
    let sys = import_module("sys")?;
    let module = sys.class().to_value().call(&[name.into()])?;
    for (name, value) in constants {
        module.set_attribute(&Str::intern(name.as_bytes()), value)?;
    }
    sys.attribute(name!("modules"))?.set_item(&name.into(), module.clone())?;
    Ok(module)
}
