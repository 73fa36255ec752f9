//! The `Unpickler` object: its settings, and where its bytes come from.

use std::cell::Cell;
use std::ops::{Deref, Range};

use super::reader::Reader;
use super::{define_hook, define_memo};
use vm::prelude::*;

static UNPICKLER: TypeDef = TypeDef::new("cPickle.Unpickler", define);

pub struct Unpickler {
    /// The file's `read` and `readline`. It is asked for no byte past the pickle's end.
    file: Option<(Value, Value)>,
    bytes: Ref<Str>,
    position: Cell<usize>,
    pub memo: Field<Ref<Dict>>,
    pub persistent_load: Field<Option<Value>>,
    pub find_global: Field<Option<Value>>,
}

payload!(Unpickler: UNPICKLER, traces(file, memo, persistent_load, find_global));

/// Bytes that were read.
pub struct Piece {
    text: Ref<Str>,
    span: Range<usize>,
}

impl Deref for Piece {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.text[self.span.clone()]
    }
}

impl Unpickler {
    pub fn of_bytes(bytes: Ref<Str>) -> Self {
        Self {
            file: None,
            bytes,
            position: Cell::new(0),
            memo: Dict::new().into(),
            persistent_load: Field::default(),
            find_global: Field::default(),
        }
    }

    pub fn of_file(file: &Value) -> Result<Self> {
        let methods = file.optional_attribute(name!("read"))?.zip(file.optional_attribute(name!("readline"))?);
        let methods = methods.ok_or_else(|| type_error!("argument must have 'read' and 'readline' attributes"))?;
        Ok(Self { file: Some(methods), ..Self::of_bytes(Str::new(b"")) })
    }

    pub fn load(&self) -> Result<Value> {
        Reader::building(self).read()
    }

    #[inline]
    pub fn read(&self, count: usize) -> Result<Piece> {
        let piece = match &self.file {
            Some((read, _)) => whole(&read.call(&[count.into()])?)?,
            None => self.advance(count),
        };
        if piece.span.len() == count { Ok(piece) } else { Err(EOF_ERROR.bare_error()) }
    }

    #[inline]
    pub fn read_array<const COUNT: usize>(&self) -> Result<[u8; COUNT]> {
        match self.bytes[self.position.get()..].first_chunk() {
            Some(&bytes) => {
                self.position.update(|position| position + COUNT);
                Ok(bytes)
            }
            None => self.read(COUNT).map(|piece| std::array::from_fn(|position| piece[position])),
        }
    }

    /// With its line feed, unless the input ends first.
    pub fn read_line(&self) -> Result<Piece> {
        match &self.file {
            Some((_, read_line)) => whole(&read_line.call(&[])?),
            None => {
                let end = memchr::memchr(b'\n', &self.bytes[self.position.get()..]);
                Ok(self.advance(end.map_or(usize::MAX, |end| end + 1)))
            }
        }
    }

    #[inline]
    fn advance(&self, count: usize) -> Piece {
        let end = self.position.get().saturating_add(count).min(self.bytes.len());
        Piece { text: self.bytes.clone(), span: self.position.replace(end)..end }
    }
}

fn whole(read: &Value) -> Result<Piece> {
    let bytes =
        read.to_name()?.ok_or_else(|| type_error!("expected string or Unicode object, {} found", read.type_name()))?;
    Ok(Piece { span: 0..bytes.len(), text: bytes })
}

fn define(members: &mut Members) {
    members.method("load", Unpickler::load);
    members.method("noload", |unpickler: &Unpickler| Reader::skimming(unpickler).read());
    define_memo(members, |unpickler: &Unpickler| &unpickler.memo);
    define_hook(members, "persistent_load", |unpickler: &Unpickler| &unpickler.persistent_load);
    define_hook(members, "find_global", |unpickler: &Unpickler| &unpickler.find_global);
}
