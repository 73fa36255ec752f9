//! The program's callbacks, and how values reach them.

use std::cell::{Cell, RefCell};

use vm::prelude::*;

macro_rules! handlers {
    ($($variant:ident)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Handler {
            $($variant),*
        }

        const ALL: &[(Handler, &str)] = &[$((Handler::$variant, concat!(stringify!($variant), "Handler"))),*];
    };
}

handlers! {
    StartElement EndElement ProcessingInstruction CharacterData UnparsedEntityDecl NotationDecl StartNamespaceDecl
    EndNamespaceDecl Comment StartCdataSection EndCdataSection Default NotStandalone ExternalEntityRef
    StartDoctypeDecl EndDoctypeDecl EntityDecl XmlDecl ElementDecl AttlistDecl SkippedEntity
}

const USUAL_BUFFER_SIZE: usize = 8192;

/// The options that shape what handlers get.
#[derive(Clone, Copy)]
pub struct Options {
    pub returns_unicode: bool,
    pub buffers_text: bool,
    pub orders_attributes: bool,
    pub omits_defaults: bool,
    pub shows_prefixes: bool,
    /// Setting `DefaultHandler` turns it off, and `DefaultHandlerExpand` on.
    pub expands_entities: bool,
    pub buffer_size: usize,
}

pub struct Handlers {
    functions: Ref<List>,
    /// The dict that names are shared through, or `None`.
    interned: Value,
    pub options: Cell<Options>,
    buffer: RefCell<String>,
}

traced!(Handlers: functions, interned);

impl Handlers {
    pub fn new(interned: Value) -> Self {
        let options = Options {
            returns_unicode: true,
            buffers_text: false,
            orders_attributes: false,
            omits_defaults: false,
            shows_prefixes: false,
            expands_entities: true,
            buffer_size: USUAL_BUFFER_SIZE,
        };
        let functions = List::new(vec![Value::NONE; ALL.len()]);
        Self { functions, interned, options: options.into(), buffer: RefCell::default() }
    }

    /// For the parser of an external entity.
    pub fn copy(&self) -> Self {
        let functions = List::new(self.functions.to_vec());
        let options = self.options.clone();
        Self { functions, options, ..Self::new(self.interned.clone()) }
    }

    fn get(&self, handler: Handler) -> Value {
        self.functions.to_value().builtin_item_at(handler as i64).unwrap_or_default()
    }

    fn set(&self, handler: Handler, function: Value) -> Result<()> {
        if handler == Handler::CharacterData {
            self.flush()?;
        }
        self.functions.to_value().set_item(&Value::int(handler as i64), function)
    }

    pub fn has(&self, handler: Handler) -> bool {
        !self.get(handler).is_none()
    }

    /// Gives its result, or `None` if there is no such handler.
    pub fn call(&self, handler: Handler, arguments: &[Value]) -> Result<Option<Value>> {
        if self.has(handler) && handler != Handler::CharacterData {
            self.flush()?;
        }
        self.get(handler).unless_none().map(|function| function.call(arguments)).transpose()
    }

    /// What has no handler of its own goes to the default one as it is spelled.
    pub fn report(&self, handler: Handler, arguments: &[Value], spelling: &str) -> Result<()> {
        if self.call(handler, arguments)?.is_some() { Ok(()) } else { self.pass_over(spelling) }
    }

    pub fn pass_over(&self, spelling: &str) -> Result<()> {
        if self.has(Handler::Default) {
            self.call(Handler::Default, &[self.text(spelling)])?;
        }
        Ok(())
    }

    pub fn characters(&self, text: &str, spelling: &str) -> Result<()> {
        let Options { buffers_text, buffer_size, .. } = self.options.get();
        if !self.has(Handler::CharacterData) {
            return self.pass_over(spelling);
        }
        if self.buffer.borrow().len() + text.len() > buffer_size {
            self.flush()?;
        }
        if buffers_text && text.len() <= buffer_size {
            self.buffer.borrow_mut().push_str(text);
            return Ok(());
        }
        self.call(Handler::CharacterData, &[self.text(text)]).map(drop)
    }

    pub fn flush(&self) -> Result<()> {
        let text = self.buffer.take();
        if text.is_empty() { Ok(()) } else { self.call(Handler::CharacterData, &[self.text(&text)]).map(drop) }
    }

    pub fn text(&self, text: &str) -> Value {
        if self.options.get().returns_unicode {
            text.chars().map(u32::from).collect::<Vec<_>>().into()
        } else {
            text.into()
        }
    }

    pub fn optional(&self, text: Option<&str>) -> Value {
        text.map(|text| self.text(text)).into()
    }

    /// The same object each time.
    pub fn name(&self, name: &str) -> Result<Value> {
        let name = self.text(name);
        let Some(interned) = self.interned.get::<Dict>() else { return Ok(name) };
        match interned.get(&name)? {
            Some(known) => Ok(known),
            None => interned.set(name.clone(), name.clone()).map(|()| name),
        }
    }
}

/// Defines the attributes of a parser that are about its handlers.
pub fn define<T: Payload>(members: &mut Members, of: fn(&T) -> &Handlers) {
    for &(handler, name) in ALL.iter().chain(&[(Handler::Default, "DefaultHandlerExpand")]) {
        let expands_entities = name.ends_with("Expand");
        let get = move |this: &T| {
            let is_other_default =
                handler == Handler::Default && of(this).options.get().expands_entities != expands_entities;
            if is_other_default { Value::NONE } else { of(this).get(handler) }
        };
        members.property(name, get, move |this: &T, function: Value| {
            if handler == Handler::Default {
                of(this).options.update(|options| Options { expands_entities, ..options });
            }
            of(this).set(handler, function)
        });
    }
    type Flag = fn(&mut Options) -> &mut bool;
    let flags: [(_, Flag); 5] = [
        ("returns_unicode", |options| &mut options.returns_unicode),
        ("buffer_text", |options| &mut options.buffers_text),
        ("ordered_attributes", |options| &mut options.orders_attributes),
        ("specified_attributes", |options| &mut options.omits_defaults),
        ("namespace_prefixes", |options| &mut options.shows_prefixes),
    ];
    for (name, flag) in flags {
        let get = move |this: &T| *flag(&mut of(this).options.get());
        members.property(name, get, move |this: &T, is_on: bool| {
            let mut options = of(this).options.get();
            *flag(&mut options) = is_on;
            of(this).options.set(options);
            if options.buffers_text { Ok(()) } else { of(this).flush() }
        });
    }
    let get_size = move |this: &T| of(this).options.get().buffer_size;
    members.property("buffer_size", get_size, move |this: &T, size: &Value| {
        let size = size.as_int().ok_or_else(|| type_error!("buffer_size must be an integer"))?;
        let buffer_size = match i32::try_from(size) {
            _ if size <= 0 => return Err(value_error!("buffer_size must be greater than zero")),
            Ok(size) => size as usize,
            Err(_) => return Err(value_error!("buffer_size must not be greater than {}", i32::MAX)),
        };
        if buffer_size != get_size(this) {
            of(this).flush()?;
        }
        of(this).options.update(|options| Options { buffer_size, ..options });
        Ok(())
    });
    members.getter("buffer_used", move |this: &T| of(this).buffer.borrow().len());
    members.getter("intern", move |this: &T| of(this).interned.clone());
}
