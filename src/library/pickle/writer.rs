//! Turns one object into a pickle.

use dashu_int::IBig;
use hashbrown::HashSet;

use super::opcode::*;
use super::pickler::Pickler;
use super::{PICKLING_ERROR, import, registry};
use bytecode::literal::{float_with_precision, push_utf8, str_repr};
use vm::import::import_module;
use vm::native::Role;
use vm::prelude::*;
use vm::protocol::class_of;

/// How many items one instruction adds to a list or dict.
const BATCH: usize = 1000;

macro_rules! pickling_error {
    ($($message:tt)*) => {
        PICKLING_ERROR.formatted_error(format_args!($($message)*))
    };
}

/// Whether anything else refers to it. Only such an object can turn up again, so CPython memoizes no other.
fn is_shared(object: &Value) -> bool {
    object.reference_count() > 1
}

pub struct Writer<'a> {
    pickler: &'a Pickler,
    is_binary: bool,
    out: Vec<u8>,
    /// The lists and dicts being written, where there is no memo to end a cycle.
    open: HashSet<i64>,
    /// `copy_reg.dispatch_table` and `copy_reg._extension_registry`, once needed.
    tables: Option<[Ref<Dict>; 2]>,
}

impl<'a> Writer<'a> {
    pub fn write(pickler: &'a Pickler, object: &Value) -> Result<Vec<u8>> {
        let out = if pickler.protocol >= 2 { vec![PROTO, pickler.protocol] } else { Vec::new() };
        let mut writer = Self { pickler, is_binary: pickler.protocol > 0, out, open: HashSet::new(), tables: None };
        writer.save(object)?;
        writer.out.push(STOP);
        Ok(writer.out)
    }

    fn emit(&mut self, opcode: u8, operand: &[u8]) {
        self.out.push(opcode);
        self.out.extend_from_slice(operand);
    }

    fn emit_line(&mut self, opcode: u8, line: &[u8]) {
        self.emit(opcode, line);
        self.out.push(b'\n');
    }

    /// Writes a number with one of three instructions: as text, in one byte or in four.
    fn emit_number(&mut self, [text, short, long]: [u8; 3], number: i64) {
        match u8::try_from(number) {
            _ if !self.is_binary => self.emit_line(text, itoa::Buffer::new().format(number).as_bytes()),
            Ok(byte) => self.emit(short, &[byte]),
            Err(_) => self.emit(long, &(number as i32).to_le_bytes()),
        }
    }

    fn emit_counted(&mut self, short: Option<u8>, long: u8, bytes: &[u8]) -> Result<()> {
        let len = i32::try_from(bytes.len()).map_err(|_| overflow_error!("the value is too large to pickle"))?;
        match short.zip(u8::try_from(len).ok()) {
            Some((short, len)) => self.emit(short, &[len]),
            None => self.emit(long, &len.to_le_bytes()),
        }
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    fn memoize(&mut self, object: &Value, is_needed: bool) -> Result<()> {
        if is_needed && !self.pickler.is_fast.get() {
            let memo = self.pickler.memo.get();
            let number = memo.len() as i64 + 1;
            memo.set(object.id().into(), (number, object).into())?;
            self.emit_number([PUT, PUT1, PUT4], number);
        }
        Ok(())
    }

    fn memo_number(&self, object: &Value) -> Result<Option<i64>> {
        let Some(entry) = self.pickler.memo.get().get(&object.id().into())? else { return Ok(None) };
        let number = entry.get::<Tuple>().and_then(|entry| entry.first()?.as_int());
        number.map(Some).ok_or_else(|| pickling_error!("no int where int expected in memo"))
    }

    fn recall(&mut self, number: i64) {
        self.emit_number([GET, GET1, GET4], number);
    }

    fn save(&mut self, object: &Value) -> Result<()> {
        self.save_as(object, is_shared(object))
    }

    fn save_as(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        budget::recurse(" while pickling an object", || {
            if self.save_persistent(&self.pickler.persistent_id, object)? {
                return Ok(());
            }
            self.save_itself(object, is_shared)
        })
    }

    fn save_persistent(&mut self, hook: &Field<Option<Value>>, object: &Value) -> Result<bool> {
        let id = hook.get().map(|hook| hook.call(std::slice::from_ref(object))).transpose()?;
        let Some(id) = id.filter(|id| !id.is_none()) else { return Ok(false) };
        if self.is_binary {
            budget::recurse(" while pickling an object", || self.save_itself(&id, is_shared(&id)))?;
            self.out.push(BINARY_PERSISTENT_ID);
        } else {
            let id = id.get::<Str>().ok_or_else(|| pickling_error!("persistent id must be string"))?;
            self.emit_line(PERSISTENT_ID, id);
        }
        Ok(true)
    }

    fn save_itself(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        if self.save_number(object)? {
            return Ok(());
        } else if let Some(text) = object.exact::<Str>().filter(|text| text.len() < 2) {
            return self.save_str(text);
        } else if is_shared && let Some(number) = self.memo_number(object)? {
            self.recall(number);
            return Ok(());
        }
        if let Some(text) = object.exact::<Str>() {
            self.save_str(text)?;
            self.memoize(object, is_shared)
        } else if let Some(text) = object.exact::<Unicode>() {
            self.save_unicode(text)?;
            self.memoize(object, is_shared)
        } else if let Some(items) = object.exact::<Tuple>() {
            self.save_tuple(object, items, is_shared)
        } else if matches!(object.tag(), Tag::List | Tag::Dict) {
            self.save_container(object, is_shared)
        } else {
            self.save_object(object, is_shared)
        }
    }

    /// Says whether it was a number or `None`.
    fn save_number(&mut self, object: &Value) -> Result<bool> {
        let is_newest = self.pickler.protocol >= 2;
        if object.is_none() {
            self.out.push(NONE);
        } else if let Some(truth) = object.as_bool() {
            match is_newest {
                true => self.out.push(if truth { TRUE } else { FALSE }),
                false => self.emit_line(INT, if truth { b"01" } else { b"00" }),
            }
        } else if let Some(number) = object.exact_int() {
            match (u16::try_from(number), i32::try_from(number)) {
                (Ok(short @ 256..), _) if self.is_binary => self.emit(INT2, &short.to_le_bytes()),
                (_, Ok(_)) => self.emit_number([INT, INT1, INT4], number),
                _ => self.emit_line(INT, itoa::Buffer::new().format(number).as_bytes()),
            }
        } else if let Some(number) = object.exact_float() {
            match self.is_binary {
                true => self.emit(BINARY_FLOAT, &number.to_be_bytes()),
                false => self.emit_line(FLOAT, float_with_precision(number, 17).trim_end_matches(".0").as_bytes()),
            }
        } else if let Some(Long(number)) = object.exact() {
            match is_newest {
                true => self.emit_counted(Some(LONG1), LONG4, &twos_complement(number)?)?,
                false => self.emit_line(LONG, &object.repr()?),
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn save_str(&mut self, text: &[u8]) -> Result<()> {
        budget::reserve::<u8>(text.len())?;
        if self.is_binary {
            return self.emit_counted(Some(STRING1), STRING4, text);
        }
        self.emit_line(STRING, str_repr(text).as_bytes());
        Ok(())
    }

    fn save_unicode(&mut self, text: &[u32]) -> Result<()> {
        budget::reserve::<u32>(text.len())?;
        let mut bytes = Vec::with_capacity(text.len());
        if self.is_binary {
            text.iter().for_each(|&point| push_utf8(&mut bytes, point));
            return self.emit_counted(None, UNICODE4, &bytes);
        }
        for &point in text {
            match u8::try_from(point) {
                Ok(byte) if byte != b'\\' && byte != b'\n' => bytes.push(byte),
                _ if point <= 0xffff => bytes.extend(format!("\\u{point:04x}").bytes()),
                _ => bytes.extend(format!("\\U{point:08x}").bytes()),
            }
        }
        self.emit_line(UNICODE, &bytes);
        Ok(())
    }

    fn save_tuple(&mut self, tuple: &Value, items: &[Value], is_shared: bool) -> Result<()> {
        if items.is_empty() {
            self.out.extend_from_slice(if self.is_binary { &[EMPTY_TUPLE] } else { &[MARK, TUPLE] });
            return Ok(());
        }
        let is_marked = items.len() > 3 || self.pickler.protocol < 2;
        self.out.extend(is_marked.then_some(MARK));
        items.iter().try_for_each(|item| self.save(item))?;
        // An item may lead back to the tuple, which has then been written already.
        let Some(number) = self.memo_number(tuple)? else {
            self.out.push(if is_marked { TUPLE } else { TUPLE1 + items.len() as u8 - 1 });
            return self.memoize(tuple, is_shared);
        };
        match is_marked && self.is_binary {
            true => self.out.push(POP_MARK),
            false => self.out.extend(std::iter::repeat_n(POP, items.len() + usize::from(is_marked))),
        }
        self.recall(number);
        Ok(())
    }

    fn save_container(&mut self, container: &Value, is_shared: bool) -> Result<()> {
        let is_watched = self.pickler.is_fast.get();
        if is_watched && !self.open.insert(container.id()) {
            let (kind, address) = (container.type_name(), container.id());
            return Err(value_error!(
                "fast mode: can't pickle cyclic objects including object type {kind} at {address:#x}"
            ));
        }
        let dict = container.exact::<Dict>();
        let (empty, from_mark) = if dict.is_some() { (EMPTY_DICT, DICT) } else { (EMPTY_LIST, LIST) };
        if self.is_binary {
            self.out.push(empty)
        } else {
            self.emit(MARK, &[from_mark])
        }
        self.memoize(container, is_shared || container.len()? > 0)?;
        match dict {
            Some(dict) if self.is_binary => self.save_dict_items(dict)?,
            Some(_) => self.save_pairs(&container.call_method(name!("iteritems"), &[])?)?,
            None => self.save_items(container)?,
        }
        if is_watched {
            self.open.remove(&container.id());
        }
        Ok(())
    }

    fn save_dict_items(&mut self, dict: &Dict) -> Result<()> {
        let (len, mut items) = (dict.len(), dict.items());
        let batches = if len == 0 { 0 } else { len / BATCH + 1 };
        for _ in 0..batches {
            self.out.extend((len > 1).then_some(MARK));
            for (key, value) in items.by_ref().take(BATCH) {
                // One reference to each is this loop's own.
                [key, value].iter().try_for_each(|part| self.save_as(part, part.reference_count() > 2))?;
            }
            self.out.push(if len > 1 { SET_ITEMS } else { SET_ITEM });
            if dict.len() != len {
                return Err(runtime_error!("dictionary changed size during iteration"));
            }
        }
        Ok(())
    }

    fn save_items(&mut self, items: &Value) -> Result<()> {
        self.save_in_batches(items, [APPEND, APPENDS], Self::save)
    }

    fn save_pairs(&mut self, pairs: &Value) -> Result<()> {
        self.save_in_batches(pairs, [SET_ITEM, SET_ITEMS], |writer, pair| match pair.get::<Tuple>() {
            Some(pair) if pair.len() == 2 => pair.iter().try_for_each(|part| writer.save(part)),
            _ => Err(type_error!("dict items iterator must return 2-tuples")),
        })
    }

    fn save_in_batches(
        &mut self,
        items: &Value,
        [one, many]: [u8; 2],
        save: fn(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        let mut items = items.iter()?.peekable();
        while let Some(first) = items.next().transpose()? {
            let is_batch = self.is_binary && items.peek().is_some();
            self.out.extend(is_batch.then_some(MARK));
            save(self, &first)?;
            if is_batch {
                items.by_ref().take(BATCH - 1).try_for_each(|item| save(self, &item?))?;
            }
            self.out.push(if is_batch { many } else { one });
        }
        Ok(())
    }

    fn tables(&mut self) -> Result<[Ref<Dict>; 2]> {
        let table = |name| registry(name)?.get_ref().ok_or_else(|| type_error!("copy_reg.{name} must be a dict"));
        let tables = match self.tables.take() {
            Some(tables) => tables,
            None => [table(name!("dispatch_table"))?, table(name!("_extension_registry"))?],
        };
        Ok(self.tables.insert(tables).clone())
    }

    fn save_object(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        if object.is_classic_instance() {
            return self.save_classic_instance(object, is_shared);
        }
        let is_function =
            object.holds::<Function>() || object.exact::<Native>().is_some_and(|it| it.role == Role::Function);
        if is_function || object.exact::<Type>().is_some_and(|class| class.metaclass().is_none()) {
            return self.save_global(object, None);
        } else if self.save_persistent(&self.pickler.instance_persistent_id, object)? {
            return Ok(());
        }
        let [reducers, _] = self.tables()?;
        let (reducer, argument) = match reducers.get(&object.class().into())? {
            Some(reducer) => (reducer, Some(object.clone())),
            None if object.holds::<Type>() => return self.save_global(object, None),
            None => match object.optional_attribute(name!("__reduce_ex__"))? {
                Some(reducer) => (reducer, Some(self.pickler.protocol.into())),
                None => (object.attribute(name!("__reduce__"))?, None),
            },
        };
        let recipe = reducer.call(argument.as_slice())?;
        if recipe.holds::<Str>() {
            return self.save_global(object, Some(recipe));
        }
        match Recipe::parse(&recipe) {
            Ok(recipe) => self.save_recipe(object, recipe),
            Err((part, demand)) => Err(pickling_error!("{part} returned by {} must {demand}", reducer.str()?)),
        }
    }

    fn save_recipe(&mut self, object: &Value, recipe: Recipe) -> Result<()> {
        let Recipe { callable, arguments, listed, state, items, pairs } = recipe;
        if self.pickler.protocol >= 2
            && callable.optional_attribute(name!("__name__"))?.is_some_and(|name| name.spells("__newobj__"))
        {
            self.save_new_object(object, listed)?;
        } else {
            self.save(callable)?;
            self.save(arguments)?;
            self.out.push(REDUCE);
        }
        match self.memo_number(object)? {
            Some(number) => {
                self.out.push(POP);
                self.recall(number);
            }
            None => self.memoize(object, is_shared(object) || state.is_some_and(|state| !state.holds::<Dict>()))?,
        }
        items.map_or(Ok(()), |items| self.save_items(items))?;
        pairs.map_or(Ok(()), |pairs| self.save_pairs(pairs))?;
        state.map_or(Ok(()), |state| self.save(state).map(|()| self.out.push(BUILD)))
    }

    fn save_new_object(&mut self, object: &Value, arguments: &[Value]) -> Result<()> {
        let (class, arguments) =
            arguments.split_first().ok_or_else(|| pickling_error!("__newobj__ arglist is empty"))?;
        if class.optional_attribute(name!("__new__"))?.is_none() {
            return Err(pickling_error!("args[0] from __newobj__ args has no __new__"));
        } else if !object.optional_attribute(name!("__class__"))?.is_some_and(|own| own.is(class)) {
            return Err(pickling_error!("args[0] from __newobj__ args has the wrong class"));
        }
        self.save(class)?;
        self.save(&Tuple::from_slice(arguments).into())?;
        self.out.push(NEW_OBJECT);
        Ok(())
    }

    fn save_classic_instance(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        let class = class_of(object);
        self.out.push(MARK);
        if self.is_binary {
            self.save(&class.to_value())?;
        }
        if let Some(method) = object.optional_attribute(name!("__getinitargs__"))? {
            let arguments = method.call(&[])?;
            arguments.iter()?.try_for_each(|argument| self.save(&argument?))?;
        }
        if self.is_binary {
            self.out.push(OBJECT);
        } else {
            self.emit_name(INSTANCE, &module_of(&class.to_value())?, &class.name.get().into())?;
        }
        let state = match object.optional_attribute(name!("__getstate__"))? {
            Some(method) => method.call(&[])?,
            None => object.attribute(name!("__dict__"))?,
        };
        self.memoize(object, is_shared || !state.holds::<Dict>())?;
        self.save(&state).map(|()| self.out.push(BUILD))
    }

    fn emit_name(&mut self, opcode: u8, module: &Value, name: &Value) -> Result<()> {
        self.emit_line(opcode, &Str::concat(&[&module.str()?, b"\n", &name.str()?]));
        Ok(())
    }

    fn save_global(&mut self, object: &Value, name: Option<Value>) -> Result<()> {
        let name = name.map_or_else(|| object.attribute(name!("__name__")), Ok)?;
        let (module, text) = (module_of(object)?, name.str()?);
        let found = import(&module).catch(&EXCEPTION)?.map(|module| module.optional_attribute(&text)).transpose()?;
        let problem = match found {
            None => Some(format!("import of module {} failed", module.str()?)),
            Some(None) => Some(format!("attribute lookup {}.{text} failed", module.str()?)),
            Some(Some(found)) if found.is(object) => None,
            Some(Some(_)) => Some(format!("it's not the same object as {}.{text}", module.str()?)),
        };
        if let Some(problem) = problem {
            return Err(pickling_error!("Can't pickle {}: {problem}", object.str()?));
        }
        let code = if self.pickler.protocol >= 2 { self.tables()?[1].get(&(&module, &name).into())? } else { None };
        match code.map(|code| code.to_i32()).transpose()? {
            Some(code @ 1..=0xff) => self.emit(EXTENSION1, &code.to_le_bytes()[..1]),
            Some(code @ 1..=0xffff) => self.emit(EXTENSION2, &code.to_le_bytes()[..2]),
            Some(code @ 1..) => self.emit(EXTENSION4, &code.to_le_bytes()),
            Some(code) => {
                return Err(pickling_error!("Can't pickle {}: extension code {code} is out of range", object.str()?));
            }
            None => {
                self.emit_name(GLOBAL, &module, &name)?;
                self.memoize(object, true)?;
            }
        }
        Ok(())
    }
}

/// What `__reduce__` gives.
struct Recipe<'a> {
    callable: &'a Value,
    arguments: &'a Value,
    /// The items of `arguments`.
    listed: &'a [Value],
    state: Option<&'a Value>,
    items: Option<&'a Value>,
    pairs: Option<&'a Value>,
}

impl<'a> Recipe<'a> {
    /// The error is the part that is wrong, and what it must be.
    fn parse(recipe: &'a Value) -> Result<Self, (&'static str, String)> {
        let parts = recipe.get::<Tuple>().ok_or_else(|| ("Value", "be string or tuple".to_owned()))?;
        let ([callable, arguments, rest @ ..], ..=5) = (&**parts, parts.len()) else {
            return Err(("tuple", "contain 2 through 5 elements".to_owned()));
        };
        let listed = arguments.get::<Tuple>().ok_or_else(|| ("Second element of tuple", "be a tuple".to_owned()))?;
        let [state, items, pairs] = [0, 1, 2].map(|position| rest.get(position).and_then(Value::unless_none));
        for (title, part) in [("Fourth element of tuple", items), ("Fifth element of tuple", pairs)] {
            if let Some(part) = part.filter(|part| !part.is_iterator()) {
                return Err((title, format!("be an iterator, not {}", part.type_name())));
            }
        }
        Ok(Self { callable, arguments, listed, state, items, pairs })
    }
}

fn twos_complement(number: &IBig) -> Result<Box<[u8]>> {
    let bytes = number.to_le_bytes();
    budget::charge_bytes(bytes.len())?;
    let mut needed = &bytes[..];
    while let [.., 0..0x80, 0] | [.., 0x80..=0xff, 0xff] | [0] = needed {
        needed = &needed[..needed.len() - 1];
    }
    Ok(needed.into())
}

/// Its `__module__`, or else a module that has it under its name.
fn module_of(object: &Value) -> Result<Value> {
    if let Some(module) = object.optional_attribute(name!("__module__"))?.filter(|module| !module.is_none()) {
        return Ok(module);
    }
    let modules = import_module("sys")?.attribute(name!("modules"))?;
    let name = object.optional_attribute(name!("__name__"))?.and_then(|name| name.get_ref::<Str>());
    if let (Some(modules), Some(name)) = (modules.get::<Dict>(), name) {
        for (key, module) in modules.items().filter(|(key, _)| !key.spells("__main__")) {
            if module.optional_attribute(&name)?.is_some_and(|found| found.is(object)) {
                return Ok(key);
            }
        }
    }
    Ok("__main__".into())
}
