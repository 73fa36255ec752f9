//! Arrays to and from strings, lists and files.

use dashu_int::IBig;

use super::Array;
use crate::object::file::FILE;
use crate::prelude::*;
use crate::protocol::BufferKind;

pub fn define(members: &mut Members) {
    members.method("__repr__", Array::repr);
    members.method("__reduce__", reduce);
    members.method("buffer_info", |array: This<Array>| (IBig::from(array.value.id()), array.len()));
    members.method("byteswap", Array::swap_bytes);
    members.method("tolist", Array::to_list);
    members.method("fromlist", Array::append_list);
    members.method("tostring", Array::to_bytes);
    members.method("fromstring", |array: This<Array>, source: &Value| {
        if source.is(array.value) {
            return Err(value_error!("array.fromstring(x): x cannot be self"));
        }
        let wrong =
            || type_error!("fromstring() argument 1 must be string or read-only buffer, not {}", source.type_name());
        array.append_string(Bytes(source.to_bytes_of_kind(BufferKind::ReadOnly)?.ok_or_else(wrong)?))
    });
    members.method("tounicode", Array::to_unicode);
    members.method("fromunicode", Array::append_unicode);
    for (writer, reader) in [("tofile", "fromfile"), ("write", "read")] {
        members.method(writer, Array::write_to);
        members.method(reader, Array::read_from);
    }
}

fn reduce(array: This<Array>) -> Result<Value> {
    let attributes = array.value.optional_attribute(name!("__dict__"))?;
    Ok((array.value.class(), (Str::single(array.item.code), array.to_list()?), attributes).into())
}

fn check_file(file: &Value, argument: &str) -> Result<()> {
    if file.is_a(&FILE) { Ok(()) } else { Err(type_error!("{argument} must be open file")) }
}

impl Array {
    fn repr(&self) -> Result<Ref<Str>> {
        let items: Value = match self.item.code {
            _ if self.len() == 0 => return Ok(Str::concat(&[b"array('", &[self.item.code], b"')"])),
            b'c' => self.to_bytes()?.into(),
            b'u' => self.to_unicode()?.into(),
            _ => self.to_list()?.into(),
        };
        Ok(Str::concat(&[b"array('", &[self.item.code], b"', ", &items.repr()?, b")"]))
    }

    pub(super) fn swap_bytes(&self) -> Result<()> {
        budget::charge(self.len() / 8)?;
        self.bytes.borrow_mut().chunks_mut(self.item.size).for_each(<[u8]>::reverse);
        Ok(())
    }

    fn to_list(&self) -> Result<Vec<Value>> {
        let is_boxed = matches!(self.item.code, b'I' | b'L' | b'u');
        budget::reserve::<Value>(self.len() * if is_boxed { 4 } else { 1 })?;
        let bytes = &self.bytes.borrow()[..];
        Ok((0..self.len()).map(|position| self.item.read(bytes, position).unwrap_or_default()).collect())
    }

    /// Adds all of the items or none.
    fn append_list(&self, list: &Value) -> Result<()> {
        let list = list.get::<List>().ok_or_else(|| type_error!("arg must be list"))?;
        let more = Array { item: self.item, bytes: Vec::new().into() };
        list.iter().try_for_each(|value| budget::charge(1).and_then(|()| more.append(&value)))?;
        self.push_bytes(&more.bytes.into_inner())
    }

    fn to_bytes(&self) -> Result<Ref<Str>> {
        let bytes = self.bytes.borrow();
        budget::reserve::<u8>(bytes.len()).map(|()| Str::new(&bytes))
    }

    pub(super) fn append_string(&self, bytes: Bytes) -> Result<()> {
        if !bytes.len().is_multiple_of(self.item.size) {
            return Err(value_error!("string length not a multiple of item size"));
        }
        self.push_bytes(&bytes)
    }

    fn check_unicode(&self, method: &str) -> Result<()> {
        if self.item.code == b'u' {
            Ok(())
        } else {
            Err(value_error!("{method}() may only be called on type 'u' arrays"))
        }
    }

    fn to_unicode(&self) -> Result<Vec<u32>> {
        self.check_unicode("tounicode")?;
        Ok(self.contents()?.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    }

    pub(super) fn append_unicode(&self, text: &Unicode) -> Result<()> {
        self.check_unicode("fromunicode")?;
        budget::reserve::<u32>(text.len())?;
        text.iter().for_each(|&point| self.push_bits(point.into()));
        Ok(())
    }

    fn write_to(&self, file: &Value) -> Result<()> {
        check_file(file, "arg")?;
        file.call_method(name!("write"), &[self.to_bytes()?.into()]).map(drop)
    }

    fn read_from(&self, file: &Value, count: i64) -> Result<()> {
        check_file(file, "arg1")?;
        let wanted = semantics::count(count).saturating_mul(self.item.size);
        budget::reserve::<u8>(wanted)?;
        let bytes = file.call_method(name!("read"), &[wanted.into()])?.str()?;
        self.push_bytes(&bytes[..bytes.len() - bytes.len() % self.item.size])?;
        if bytes.len() < wanted { Err(EOF_ERROR.error("not enough items in file")) } else { Ok(()) }
    }
}
