//! The stack machine that runs one pickle.

use dashu_int::IBig;

use super::opcode::*;
use super::unpickler::{Piece, Unpickler};
use super::{BAD_GET, HIGHEST_PROTOCOL, UNPICKLING_ERROR, import, registry};
use bytecode::literal::{code_points, is_utf8};
use vm::object::class::attribute_name;
use vm::object::number;
use vm::prelude::*;

pub struct Reader<'a> {
    unpickler: &'a Unpickler,
    /// Whether to import and call what the pickle names, or to put `None` in its place.
    builds: bool,
    stack: Vec<Value>,
    marks: Vec<usize>,
}

fn underflow() -> Error {
    UNPICKLING_ERROR.error("unpickling stack underflow")
}

impl<'a> Reader<'a> {
    pub fn building(unpickler: &'a Unpickler) -> Self {
        Self { unpickler, builds: true, stack: Vec::new(), marks: Vec::new() }
    }

    /// One that only follows the pickle to find its persistent ids.
    pub fn skimming(unpickler: &'a Unpickler) -> Self {
        Self { builds: false, ..Self::building(unpickler) }
    }

    pub fn read(mut self) -> Result<Value> {
        loop {
            budget::charge(1)?;
            match self.unpickler.read_array()? {
                [STOP] => return self.stack.pop().ok_or_else(|| UNPICKLING_ERROR.error("bad pickle data")),
                [opcode] => self.step(opcode)?,
            }
        }
    }

    /// An unsigned number of one or two bytes, or a signed one of four.
    #[inline]
    fn number(&self, width: usize) -> Result<i64> {
        Ok(match width {
            1 => u8::from_le_bytes(self.unpickler.read_array()?).into(),
            2 => u16::from_le_bytes(self.unpickler.read_array()?).into(),
            _ => i32::from_le_bytes(self.unpickler.read_array()?).into(),
        })
    }

    fn counted(&self, width: usize, kind: &str) -> Result<Piece> {
        let count = usize::try_from(self.number(width)?);
        let count = count.map_err(|_| UNPICKLING_ERROR.error(format!("{kind} pickle has negative byte count")))?;
        self.unpickler.read(count).and_then(|piece| budget::charge_bytes(count).map(|()| piece))
    }

    /// A line of at least `least` bytes, without its line feed.
    fn line(&self, least: usize) -> Result<Ref<Str>> {
        let line = self.unpickler.read_line()?;
        budget::charge_bytes(line.len())?;
        match line.split_last() {
            Some((_, text)) if text.len() >= least => Ok(Str::new(text)),
            _ => Err(UNPICKLING_ERROR.error("pickle data was truncated")),
        }
    }

    fn pop(&mut self) -> Result<Value> {
        self.stack.pop().ok_or_else(underflow)
    }

    fn top(&self) -> Result<&Value> {
        self.stack.last().ok_or_else(underflow)
    }

    fn pop_many(&mut self, count: usize) -> Result<Vec<Value>> {
        let start = self.stack.len().checked_sub(count).ok_or_else(underflow)?;
        Ok(self.stack.split_off(start))
    }

    fn pop_to_mark(&mut self) -> Result<Vec<Value>> {
        let mark = self.marks.pop().ok_or_else(|| UNPICKLING_ERROR.error("could not find MARK"))?;
        self.pop_many(self.stack.len().checked_sub(mark).ok_or_else(underflow)?)
    }

    fn step(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            PROTO => match self.unpickler.read_array()? {
                [..=HIGHEST_PROTOCOL] => {}
                [protocol] => return Err(value_error!("unsupported pickle protocol: {protocol}")),
            },
            MARK => self.marks.push(self.stack.len()),
            POP if self.marks.last() == Some(&self.stack.len()) => drop(self.marks.pop()),
            POP => drop(self.pop()?),
            POP_MARK => drop(self.pop_to_mark()?),
            PUT | PUT1 | PUT4 => self.unpickler.memo.get().set(self.memo_key(opcode)?, self.top()?.clone())?,
            APPEND | APPENDS => {
                let items = if opcode == APPEND { self.pop_many(1) } else { self.pop_to_mark() }?;
                self.append(items)?;
            }
            SET_ITEM | SET_ITEMS => {
                let items = if opcode == SET_ITEM { self.pop_many(2) } else { self.pop_to_mark() }?;
                if self.builds || !self.top()?.is_none() {
                    set_items(self.top()?, &items)?;
                }
            }
            BUILD => {
                let state = self.pop()?;
                if self.builds {
                    set_state(self.top()?, state)?;
                }
            }
            _ => {
                let value = self.produce(opcode)?;
                self.stack.push(value);
            }
        }
        Ok(())
    }

    /// Runs an instruction that ends in pushing one value.
    fn produce(&mut self, opcode: u8) -> Result<Value> {
        Ok(match opcode {
            NONE => Value::NONE,
            TRUE | FALSE => (opcode == TRUE).into(),
            INT => parse_int(self.line(1)?)?,
            INT1 => self.number(1)?.into(),
            INT2 => self.number(2)?.into(),
            INT4 => self.number(4)?.into(),
            LONG => number::LONG.value().call(&[self.line(1)?.into(), 0.into()])?,
            LONG1 | LONG4 => IBig::from_le_bytes(&self.counted(if opcode == LONG1 { 1 } else { 4 }, "LONG")?).into(),
            FLOAT => number::FLOAT.value().call(&[self.line(1)?.into()])?,
            BINARY_FLOAT => f64::from_be_bytes(self.unpickler.read_array()?).into(),
            STRING => parse_string(&self.line(1)?)?,
            STRING1 | STRING4 => (*self.counted(if opcode == STRING1 { 1 } else { 4 }, "BINSTRING")?).into(),
            UNICODE => decode(&self.line(0)?, "raw-unicode-escape")?,
            UNICODE4 => match &*self.counted(4, "BINUNICODE")? {
                bytes if is_utf8(bytes) => code_points(bytes).collect::<Vec<_>>().into(),
                bytes => decode(bytes, "utf-8")?,
            },
            EMPTY_TUPLE => Tuple::empty().into(),
            TUPLE1..=TUPLE3 => Tuple::new(self.pop_many(usize::from(opcode - TUPLE1) + 1)?).into(),
            TUPLE => Tuple::new(self.pop_to_mark()?).into(),
            EMPTY_LIST => List::new(Vec::new()).into(),
            LIST => self.pop_to_mark()?.into(),
            EMPTY_DICT => Dict::new().into(),
            DICT => {
                // CPython passes over a last key that has no value.
                let (dict, items) = (Dict::new().into(), self.pop_to_mark()?);
                set_items(&dict, &items[..items.len() / 2 * 2]).map(|()| dict)?
            }
            DUP => self.top()?.clone(),
            GET | GET1 | GET4 => {
                let key = self.memo_key(opcode)?;
                self.unpickler.memo.get().get(&key)?.ok_or_else(|| BAD_GET.error(key))?
            }
            PERSISTENT_ID => self.load_persistent(self.line(1)?.into())?,
            BINARY_PERSISTENT_ID => self.pop().and_then(|id| self.load_persistent(id))?,
            GLOBAL => self.named_global()?,
            EXTENSION1..=EXTENSION4 => self.extension(self.number(1 << (opcode - EXTENSION1))?)?,
            INSTANCE | OBJECT | NEW_OBJECT | REDUCE => self.make_object(opcode)?,
            0 => return Err(EOF_ERROR.bare_error()),
            _ => return Err(UNPICKLING_ERROR.error(Str::concat(&[b"invalid load key, '", &[opcode], b"'."]))),
        })
    }

    fn memo_key(&self, opcode: u8) -> Result<Value> {
        match opcode {
            GET | PUT => self.line(1).map(|line| decimal(&line).map_or_else(|| line.into(), Value::int)),
            GET1 | PUT1 => self.number(1).map(Value::int),
            _ => match self.number(4)? {
                ..0 if opcode == PUT4 => Err(value_error!("negative LONG_BINPUT argument")),
                key => Ok(key.into()),
            },
        }
    }

    fn append(&self, items: Vec<Value>) -> Result<()> {
        match (self.top()?, self.top()?.get::<List>()) {
            (_, Some(list)) => list.items_mut().extend(items),
            (target, _) if self.builds => {
                let append = target.attribute(name!("append"))?;
                items.into_iter().try_for_each(|item| append.call(&[item]).map(drop))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn load_persistent(&self, id: Value) -> Result<Value> {
        let Some(hook) = self.unpickler.persistent_load.get() else {
            return Err(UNPICKLING_ERROR.error(
                "A load persistent id instruction was encountered,\nbut no persistent_load function was specified.",
            ));
        };
        match hook.get::<List>() {
            Some(ids) => ids.push(id.clone()),
            None => return hook.call(&[id]),
        }
        Ok(id)
    }

    fn named_global(&self) -> Result<Value> {
        self.global(self.line(1)?.into(), self.line(1)?.into())
    }

    fn global(&self, module: Value, name: Value) -> Result<Value> {
        match self.unpickler.find_global.get() {
            _ if !self.builds => Ok(Value::NONE),
            Some(hook) if hook.is_none() => {
                Err(UNPICKLING_ERROR.error("Global and instance pickles are not supported."))
            }
            Some(hook) => hook.call(&[module, name]),
            None => import(&module)?.attribute(&*attribute_name(&name)?),
        }
    }

    fn extension(&self, code: i64) -> Result<Value> {
        if code <= 0 {
            return Err(UNPICKLING_ERROR.error("EXT specifies code <= 0"));
        }
        let key = registry(name!("_inverted_registry"))?.item(&code.into()).catch(&KEY_ERROR)?;
        let key = key.ok_or_else(|| value_error!("unregistered extension code {code}"))?;
        match key.get::<Tuple>().map(|key| &**key) {
            Some([module, name]) => self.global(module.clone(), name.clone()),
            _ => Err(value_error!("_inverted_registry[{code}] isn't a 2-tuple of strings")),
        }
    }

    fn make_object(&mut self, opcode: u8) -> Result<Value> {
        let (class, arguments) = match opcode {
            INSTANCE => {
                let arguments = Tuple::new(self.pop_to_mark()?).into();
                (self.named_global()?, arguments)
            }
            OBJECT => {
                let mut items = self.pop_to_mark()?.into_iter();
                (items.next().ok_or_else(underflow)?, Tuple::new(items).into())
            }
            _ => {
                let arguments = self.pop()?;
                (self.pop()?, arguments)
            }
        };
        if !self.builds {
            return Ok(Value::NONE);
        }
        let known = class.exact::<Type>();
        match arguments.get::<Tuple>() {
            None if opcode == NEW_OBJECT => Err(UNPICKLING_ERROR.error("NEWOBJ expected an arg tuple.")),
            None => Err(type_error!("argument list must be a tuple")),
            Some(_) if opcode == NEW_OBJECT && known.is_none_or(Type::is_classic) => {
                Err(UNPICKLING_ERROR.error("NEWOBJ class argument isn't a type object"))
            }
            Some(arguments) if opcode == NEW_OBJECT => {
                class.attribute(name!("__new__"))?.call_on(&class, arguments[..].into())
            }
            Some(arguments) => match known.filter(|class| class.is_classic() && !class.has(name!("__getinitargs__"))) {
                Some(class) if arguments.is_empty() => Ok(Instance::new(class).into()),
                _ => class.call(arguments),
            },
        }
    }
}

fn decimal(text: &[u8]) -> Option<i64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn parse_int(line: Ref<Str>) -> Result<Value> {
    match (&**line, decimal(&line)) {
        (b"00" | b"01", number) => Ok((number == Some(1)).into()),
        ([b'1'..=b'9', ..] | b"0", Some(number)) => Ok(number.into()),
        _ => {
            let number = number::INT.value().call(&[line.into(), 0.into()]).catch(&VALUE_ERROR)?;
            number.ok_or_else(|| value_error!("could not convert string to int"))
        }
    }
}

fn parse_string(line: &[u8]) -> Result<Value> {
    match line.trim_ascii_end() {
        [b'\'', body @ .., b'\''] | [b'"', body @ .., b'"'] if body.contains(&b'\\') => decode(body, "string-escape"),
        [b'\'', body @ .., b'\''] | [b'"', body @ .., b'"'] => Ok(body.into()),
        _ => Err(value_error!("insecure string pickle")),
    }
}

fn decode(bytes: &[u8], encoding: &str) -> Result<Value> {
    Value::from(bytes).call_method(name!("decode"), &[encoding.into()])
}

fn set_items(target: &Value, items: &[Value]) -> Result<()> {
    match items.as_chunks() {
        (pairs, []) => pairs.iter().try_for_each(|[key, value]| target.set_item(key, value.clone())),
        _ => Err(UNPICKLING_ERROR.error("odd number of items for SETITEMS")),
    }
}

fn set_state(object: &Value, state: Value) -> Result<()> {
    if let Some(method) = object.optional_attribute(name!("__setstate__"))? {
        return method.call(&[state]).map(drop);
    }
    let (attributes, slots) = match state.get::<Tuple>().map(|pair| &**pair) {
        Some([attributes, slots]) => (attributes, Some(slots)),
        _ => (&state, None),
    };
    if let Some(attributes) = attributes.unless_none() {
        let attributes = attributes.get::<Dict>().ok_or_else(|| UNPICKLING_ERROR.error("state is not a dictionary"))?;
        let dict = object.attribute(name!("__dict__"))?;
        for (name, value) in attributes.items() {
            dict.set_item(&name.exact::<Str>().map_or_else(|| name.clone(), |name| name.interned().into()), value)?;
        }
    }
    let Some(slots) = slots else { return Ok(()) };
    let slots = slots.get::<Dict>().ok_or_else(|| UNPICKLING_ERROR.error("slot state is not a dictionary"))?;
    slots.items().try_for_each(|(name, value)| object.set_attribute(&*attribute_name(&name)?, value))
}
