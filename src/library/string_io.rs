//! `cStringIO`: files in memory. One made from a string can only be read.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::Deref;

use vm::prelude::*;

static INPUT: TypeDef = TypeDef::new("cStringIO.StringI", define_reading);
static OUTPUT: TypeDef = TypeDef::new("cStringIO.StringO", define_writing);

struct StringFile {
    /// `None` once it is closed.
    contents: RefCell<Option<Contents>>,
    is_writable: bool,
    soft_space: Cell<i32>,
}

struct Contents {
    bytes: Storage,
    /// May lie beyond the end.
    position: usize,
}

enum Storage {
    /// So many bytes from the start of the string that it was made from.
    Shared(Ref<Str>, usize),
    Own(Vec<u8>),
}

impl Deref for Storage {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Shared(text, len) => &text[..*len],
            Self::Own(bytes) => bytes,
        }
    }
}

payload!(StringFile: OUTPUT, iterator, {
    fn class(&self) -> &Type {
        if self.is_writable { OUTPUT.get() } else { INPUT.get() }
    }
});

pub fn define(members: &mut Members) {
    members.constant("InputType", INPUT.value());
    members.constant("OutputType", OUTPUT.value());
    members.function("StringIO", new).unpacked();
}

fn new(initial: Option<&Value>) -> Result<Value> {
    let mut bytes = Storage::Own(Vec::new());
    if let Some(initial) = initial {
        let wrong = || type_error!("StringIO() argument 1 must be string or buffer, not {}", initial.type_name());
        let text = initial.to_bytes()?.ok_or_else(wrong)?;
        let len = text.len();
        bytes = Storage::Shared(text, len);
    }
    let contents = Some(Contents { bytes, position: 0 }).into();
    Ok(Value::new(StringFile { contents, is_writable: initial.is_none(), soft_space: Cell::new(0) }))
}

impl Contents {
    #[inline]
    fn rest(&self, most: Option<i64>) -> &[u8] {
        let rest = self.bytes.get(self.position..).unwrap_or_default();
        most.and_then(|most| rest.get(..most.try_into().ok()?)).unwrap_or(rest)
    }

    #[inline]
    fn take(&mut self, len: usize) -> Result<Ref<Str>> {
        budget::reserve::<u8>(len)?;
        let taken = Str::new(&self.rest(None)[..len]);
        self.position += len;
        Ok(taken)
    }
}

impl StringFile {
    #[inline]
    fn open(&self) -> Result<RefMut<'_, Contents>> {
        RefMut::filter_map(self.contents.borrow_mut(), Option::as_mut)
            .map_err(|_| value_error!("I/O operation on closed file"))
    }

    fn read(&self, most: Option<i64>) -> Result<Ref<Str>> {
        let mut contents = self.open()?;
        let len = contents.rest(most).len();
        contents.take(len)
    }

    fn read_line(&self, most: Option<i64>) -> Result<Ref<Str>> {
        let mut contents = self.open()?;
        let rest = contents.rest(most);
        let len = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        contents.take(len)
    }

    fn advance(&self) -> Result<Option<Value>> {
        self.read_line(None).map(|line| (!line.is_empty()).then(|| line.into()))
    }

    fn read_lines(&self, hint: Option<i64>) -> Result<Vec<Value>> {
        let mut lines = Vec::new();
        let mut left = hint.filter(|&hint| hint > 0).unwrap_or(i64::MAX);
        while left > 0
            && let Some(line) = self.advance()?
        {
            budget::charge(1)?;
            left -= line.len()? as i64;
            lines.push(line);
        }
        Ok(lines)
    }

    fn write(&self, new: &[u8]) -> Result<()> {
        let Contents { bytes: Storage::Own(bytes), position } = &mut *self.open()? else {
            return Err(type_error!("a StringI cannot be written to"));
        };
        budget::reserve::<u8>(position.saturating_sub(bytes.len()).saturating_add(new.len()))?;
        if *position > bytes.len() {
            bytes.resize(*position, 0);
        }
        let (over, beyond) = new.split_at(new.len().min(bytes.len() - *position));
        bytes[*position..][..over.len()].copy_from_slice(over);
        bytes.extend_from_slice(beyond);
        *position += new.len();
        Ok(())
    }

    fn seek(&self, offset: i64, whence: Option<i32>) -> Result<()> {
        let mut contents = self.open()?;
        let origin = match whence {
            Some(1) => contents.position,
            Some(2) => contents.bytes.len(),
            _ => 0,
        };
        contents.position = semantics::count(offset.saturating_add(origin as i64));
        Ok(())
    }

    fn truncate(&self, len: Option<i64>) -> Result<()> {
        let Contents { bytes, position } = &mut *self.open()?;
        let len = len.map_or(Some(*position), semantics::checked_count);
        let len =
            len.ok_or_else(|| Error::new(IO_ERROR.value(), (vm::guest::errno::EINVAL, "Invalid argument").into()))?;
        match bytes {
            Storage::Shared(_, shared) => *shared = len.min(*shared),
            Storage::Own(bytes) => bytes.truncate(len),
        }
        *position = bytes.len();
        Ok(())
    }
}

fn define_reading(members: &mut Members) {
    members.iterator();
    members.method("read", StringFile::read);
    members.method("readline", StringFile::read_line);
    members.method("readlines", StringFile::read_lines);
    members.method("getvalue", |file: &StringFile, up_to_position: Option<bool>| {
        let Contents { bytes, position } = &*file.open()?;
        budget::reserve::<u8>(bytes.len())?;
        Ok(Str::new(bytes.get(..*position).filter(|_| up_to_position == Some(true)).unwrap_or(bytes)))
    });
    members.method("seek", StringFile::seek);
    members.method("reset", |file: &StringFile| file.seek(0, None));
    members.method("tell", |file: &StringFile| file.open().map(|contents| contents.position));
    members.method("truncate", StringFile::truncate);
    members.method("flush", |file: &StringFile| file.open().map(drop));
    members.method("isatty", |file: &StringFile| file.open().map(|_| false));
    members.method("close", |file: &StringFile| drop(file.contents.take()));
    members.getter("closed", |file: &StringFile| file.contents.borrow().is_none());
}

fn define_writing(members: &mut Members) {
    define_reading(members);
    members.method("write", |file: &StringFile, bytes: Bytes| file.write(&bytes));
    members.method("writelines", |file: &StringFile, lines: &Value| {
        lines.iter()?.try_for_each(|line| {
            let line = line?;
            let wrong = || type_error!("expected string or Unicode object, {} found", line.type_name());
            file.write(&line.to_name()?.ok_or_else(wrong)?)
        })
    });
    members.property(
        "softspace",
        |file: &StringFile| file.soft_space.get(),
        |file: &StringFile, soft_space: i32| file.soft_space.set(soft_space),
    );
}
