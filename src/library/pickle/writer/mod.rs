//! Turns one object into a pickle.

macro_rules! pickling_error {
    ($($message:tt)*) => {
        PICKLING_ERROR.formatted_error(format_args!($($message)*))
    };
}

mod objects;

use dashu_int::IBig;
use hashbrown::HashSet;

use super::PICKLING_ERROR;
use super::opcode::*;
use super::pickler::{Manner, Pickler};
use bytecode::literal::{float_with_precision, str_repr};
use vm::object::number;
use vm::object::text::codec::encode_utf8;
use vm::prelude::*;

/// How many items one instruction adds to a list or dict.
const BATCH: usize = 1000;

/// Whether anything else refers to it. Only such an object can turn up again, so CPython memoizes no other.
fn is_shared(object: &Value) -> bool {
    object.reference_count() > 1
}

pub struct Writer<'a> {
    pickler: &'a Pickler,
    is_binary: bool,
    is_python: bool,
    out: Vec<u8>,
    /// The lists and dicts being written, where there is no memo to end a cycle.
    open: HashSet<i64>,
    /// `copy_reg.dispatch_table` and `copy_reg._extension_registry`, once needed.
    tables: Option<[Ref<Dict>; 2]>,
}

impl<'a> Writer<'a> {
    pub fn write(pickler: &'a Pickler, object: &Value) -> Result<Vec<u8>> {
        let out = if pickler.protocol >= 2 { vec![PROTO, pickler.protocol] } else { Vec::new() };
        let is_binary = pickler.protocol > 0;
        let is_python = pickler.manner == Manner::Python;
        let mut writer = Self { pickler, is_binary, is_python, out, open: HashSet::new(), tables: None };
        writer.save(object)?;
        writer.out.push(STOP);
        budget::reserve::<u8>(writer.out.len())?;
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
        if (is_needed || self.is_python) && !self.pickler.is_fast.get() {
            let memo = self.pickler.memo.get();
            let number = memo.len() as i64 + i64::from(!self.is_python);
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
        } else if self.is_python {
            self.emit_line(PERSISTENT_ID, &id.str()?);
        } else {
            let id = id.get::<Str>().ok_or_else(|| pickling_error!("persistent id must be string"))?;
            self.emit_line(PERSISTENT_ID, id);
        }
        Ok(true)
    }

    fn save_itself(&mut self, object: &Value, is_shared: bool) -> Result<()> {
        if self.save_number(object)? {
            return Ok(());
        } else if let Some(text) = object.exact::<Str>().filter(|text| text.len() < 2 && !self.is_python) {
            return self.save_str(text);
        } else if let Some(text) = object.exact::<Unicode>().filter(|text| text.len() < 2 && !self.is_python) {
            return self.save_unicode(text);
        } else if (is_shared || self.is_python)
            && let Some(number) = self.memo_number(object)?
        {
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
            if is_newest {
                self.out.push(if truth { TRUE } else { FALSE });
            } else {
                self.emit_line(INT, if truth { b"01" } else { b"00" });
            }
        } else if let Some(number) = object.exact_int() {
            match (u16::try_from(number), i32::try_from(number)) {
                (Ok(short @ 256..), _) if self.is_binary => self.emit(INT2, &short.to_le_bytes()),
                (_, Ok(_)) => self.emit_number([INT, INT1, INT4], number),
                _ => self.emit_line(INT, itoa::Buffer::new().format(number).as_bytes()),
            }
        } else if let Some(number) = object.exact_float() {
            if self.is_binary {
                self.emit(BINARY_FLOAT, &number::nan::without_serial(number).to_be_bytes());
            } else if self.is_python {
                self.emit_line(FLOAT, &object.repr()?);
            } else {
                self.emit_line(FLOAT, float_with_precision(number, 17).trim_end_matches(".0").as_bytes());
            }
        } else if let Some(Long(number)) = object.exact() {
            if is_newest {
                self.emit_counted(Some(LONG1), LONG4, &twos_complement(number)?)?;
            } else {
                self.emit_line(LONG, &object.repr()?);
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
        // Each byte may take four, and the text is copied once more.
        budget::reserve::<[u8; 2]>(text.len() + 3 * text.iter().filter(|byte| !matches!(byte, b' '..=b'~')).count())?;
        self.emit_line(STRING, str_repr(text).as_bytes());
        Ok(())
    }

    fn save_unicode(&mut self, text: &[u32]) -> Result<()> {
        budget::reserve::<u32>(text.len())?;
        if self.is_binary {
            return self.emit_counted(None, UNICODE4, &encode_utf8(text)?);
        }
        budget::reserve::<[u8; 2]>(text.len() + 9 * text.iter().filter(|&&point| point > 0xff).count())?;
        let mut bytes = Vec::with_capacity(text.len());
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
        if is_marked && self.is_binary {
            self.out.push(POP_MARK);
        } else {
            self.out.extend(std::iter::repeat_n(POP, items.len() + usize::from(is_marked)));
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
            Some(dict) if self.is_binary && !self.is_python => self.save_dict_items(dict)?,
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
