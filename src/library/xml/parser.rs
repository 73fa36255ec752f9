//! The parser object.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use vm::prelude::*;

use super::ERROR;
use super::document::{Document, Part, Reading};
use super::fault::{self, Halt, Problem};
use super::handlers::{self, Handlers};
use super::input::{Encoding, Input, Place};

pub static PARSER: TypeDef = TypeDef::new("pyexpat.xmlparser", define);

/// What `ParseFile` asks for at a time, and so where text is cut.
const CHUNK: usize = 2048;

pub struct Parser {
    pub handlers: Handlers,
    pub input: RefCell<Input>,
    /// The offset in the input's text of what is being reported.
    pub event: Cell<usize>,
    pub settings: RefCell<Settings>,
    /// It is borrowed while the parser runs.
    document: RefCell<Document>,
    /// The parts of it that a handler may pass on to the parser of an external entity meanwhile.
    shared: Rc<RefCell<super::document::Shared>>,
    problem: Cell<Option<Problem>>,
    has_started: Cell<bool>,
    is_finished: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct Settings {
    /// What joins a namespace and a name. Without it namespaces are not looked at.
    pub separator: Option<String>,
    pub base: Option<String>,
    /// One of the `XML_PARAM_ENTITY_PARSING` numbers.
    pub parameter_parsing: i32,
    pub uses_foreign_dtd: bool,
}

payload!(Parser: PARSER, traces(handlers));

fn optional_text(value: Option<&Value>, function: &str, position: usize) -> Result<Option<String>> {
    let Some(value) = value.and_then(Value::unless_none) else { return Ok(None) };
    let wrong = || type_error!("{function}() argument {position} must be string or None, not {}", value.type_name());
    Ok(Some(value.to_name()?.ok_or_else(wrong)?.to_string()))
}

impl Parser {
    pub fn create(encoding: Option<&Value>, separator: Option<&Value>, interned: Option<Value>) -> Result<Value> {
        let encoding = optional_text(encoding, "ParserCreate", 1)?;
        let separator = optional_text(separator, "ParserCreate", 2)?;
        if separator.as_ref().is_some_and(|separator| separator.len() > 1) {
            return Err(value_error!("namespace_separator must be at most one character, omitted, or None"));
        }
        let interned = interned.unwrap_or_else(|| Dict::new().into());
        if !interned.is_none() && !interned.holds::<Dict>() {
            return Err(type_error!("intern must be a dictionary"));
        }
        let settings = Settings { separator, ..Settings::default() };
        Ok(Self::value(Handlers::new(interned), settings, encoding, Document::new(Part::Prolog, Rc::default())))
    }

    fn create_for_entity(&self, context: &Value, encoding: Option<&Value>) -> Result<Value> {
        let encoding = optional_text(encoding, "ExternalEntityParserCreate", 2)?;
        let part = if context.is_none() { Part::ExternalSubset } else { Part::ExternalContent };
        let settings = Settings { uses_foreign_dtd: false, ..self.settings.borrow().clone() };
        Ok(Self::value(self.handlers.copy(), settings, encoding, Document::new(part, self.shared.clone())))
    }

    fn value(handlers: Handlers, settings: Settings, encoding: Option<String>, document: Document) -> Value {
        Value::new(Self {
            handlers,
            input: Input::new(encoding).into(),
            event: Cell::new(0),
            settings: settings.into(),
            shared: document.shared.clone(),
            document: document.into(),
            problem: Cell::new(None),
            has_started: Cell::new(false),
            is_finished: Cell::new(false),
        })
    }

    fn parse(&self, bytes: &[u8], is_final: bool) -> Result<i64> {
        let mut document =
            self.document.try_borrow_mut().map_err(|_| runtime_error!("the parser is already running"))?;
        if let Some(problem) = self.problem.get().or(self.is_finished.get().then_some(Problem::Finished)) {
            return Err(self.fail(problem));
        }
        self.has_started.set(true);
        // Looking up an encoding runs Python code, which may ask for the place.
        let mut input = self.input.take();
        let added = input.add(bytes, is_final);
        let text = input.text.clone();
        let is_cut = !input.held.is_empty();
        let is_wide = matches!(input.encoding, Some(Encoding::Utf16(_)));
        let cut_short = if is_wide { Problem::UnclosedToken } else { Problem::PartialChar };
        self.input.replace(input);
        added.map_err(|error| self.abort(Problem::UnknownEncoding, error))?;

        let mut reading = Reading { parser: self, document: &mut document, text: &text };
        let (len, outcome) = reading.read(is_final);
        match outcome {
            Ok(()) if is_final && is_cut => return Err(self.fail(cut_short)),
            Ok(()) => {}
            Err(Halt::Unfinished(..)) if !is_final => {}
            Err(Halt::Unfinished(problem, address) | Halt::Fault(problem, address)) => {
                reading.point_at_address(address);
                let is_partial = is_cut && is_final && matches!(problem, Problem::NoElements | Problem::UnclosedToken);
                return Err(self.fail(if is_partial { cut_short } else { problem }));
            }
            Err(Halt::Raised(error)) => return Err(self.abort(Problem::Aborted, error)),
        }
        drop(text);
        self.input.borrow_mut().forget(len);
        self.event.set(0);
        self.is_finished.set(is_final);
        self.handlers.flush().map(|()| 1)
    }

    fn parse_file(&self, file: &Value) -> Result<i64> {
        let read = file.optional_attribute(name!("read"))?;
        let read = read.ok_or_else(|| type_error!("argument must have 'read' attribute"))?;
        loop {
            let data = read.call(&[CHUNK.into()])?;
            let wrong = || type_error!("read() did not return a string object (type={})", data.type_name());
            let bytes = data.get::<Str>().ok_or_else(wrong)?;
            self.parse(bytes, bytes.is_empty())?;
            if bytes.is_empty() {
                return Ok(1);
            }
        }
    }

    fn abort(&self, problem: Problem, error: Error) -> Error {
        self.problem.set(Some(problem));
        error
    }

    fn fail(&self, problem: Problem) -> Error {
        self.abort(problem, self.exception(problem).map_or_else(|error| error, Error::from_instance))
    }

    fn exception(&self, problem: Problem) -> Result<Value> {
        let Place { line_ends, column, .. } = self.place();
        let code = problem.code();
        let message = fault::message_of(code).unwrap_or_default();
        let line = line_ends + 1;
        let exception = ERROR.value().call(&[format!("{message}: line {line}, column {column}").into()])?;
        exception.set_attribute(name!("code"), code.into())?;
        exception.set_attribute(name!("lineno"), line.into())?;
        exception.set_attribute(name!("offset"), column.into())?;
        Ok(exception)
    }

    fn place(&self) -> Place {
        self.input.borrow_mut().place(self.event.get())
    }
}

fn define(members: &mut Members) {
    handlers::define(members, |parser: &Parser| &parser.handlers);
    members.method("Parse", |parser: &Parser, data: ReadOnlyBytes, is_final: Option<bool>| {
        parser.parse(&data, is_final.unwrap_or(false))
    });
    members.method("ParseFile", Parser::parse_file);
    members.method("ExternalEntityParserCreate", Parser::create_for_entity);
    members.method("SetBase", |parser: &Parser, base: String| parser.settings.borrow_mut().base = Some(base));
    members.method("GetBase", |parser: &Parser| parser.settings.borrow().base.clone());
    members.method("GetInputContext", |parser: &Parser| {
        let is_running = parser.document.try_borrow().is_err();
        parser.input.borrow().text.get(parser.event.get()..).filter(|_| is_running).map(Value::from)
    });
    members.method("SetParamEntityParsing", |parser: &Parser, when: i32| {
        if !parser.has_started.get() {
            parser.settings.borrow_mut().parameter_parsing = when;
        }
        i64::from(!parser.has_started.get())
    });
    members.method("UseForeignDTD", |parser: &Parser, is_used: Option<bool>| {
        if parser.has_started.get() {
            return Err(Error::from_instance(parser.exception(Problem::CantChangeFeatureOnceParsing)?));
        }
        parser.settings.borrow_mut().uses_foreign_dtd = is_used.unwrap_or(true);
        Ok(())
    });
    members.getter("ErrorCode", |parser: &Parser| parser.problem.get().map_or(0, Problem::code));
    for [line, column, byte] in [
        ["CurrentLineNumber", "CurrentColumnNumber", "CurrentByteIndex"],
        ["ErrorLineNumber", "ErrorColumnNumber", "ErrorByteIndex"],
    ] {
        members.getter(line, |parser: &Parser| parser.place().line_ends + 1);
        members.getter(column, |parser: &Parser| parser.place().column);
        members.getter(byte, |parser: &Parser| if parser.has_started.get() { parser.place().byte as i64 } else { -1 });
    }
}
