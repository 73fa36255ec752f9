//! `FileIO`: a descriptor with no buffer.

use std::cell::Cell;
use std::io::SeekFrom;
use std::rc::Rc;

use super::base::{self, RAW_BASE};
use super::{closed_file, limit, long, name_for_repr};
use vm::guest::errno::EAGAIN;
use vm::host::{Descriptor, Request, ask};
use vm::object::file::{self, Mode, read_into};
use vm::prelude::*;
use vm::signal;

pub static FILE_IO: TypeDef = TypeDef::new("_io.FileIO", define).base(&RAW_BASE).subclassable();

#[derive(Default)]
pub struct RawFile {
    /// A buffer above shares it, to deliver its output when a limit ends the run.
    pub descriptor: Rc<Cell<Option<Descriptor>>>,
    mode: Cell<Mode>,
    owns_descriptor: Cell<bool>,
}

payload!(RawFile: FILE_IO);

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(RawFile::default()));
    members.method("__init__", open).keywords(&["file", "mode", "closefd"]);
    members.method("__repr__", |file: This<RawFile>| match file.descriptor.get() {
        Some(descriptor) => name_for_repr(file.value).map(|name| {
            let name = if name.is_empty() { format!(" fd={descriptor}") } else { name };
            format!("<_io.FileIO{name} mode='{}'>", file.mode_text())
        }),
        None => Ok("<_io.FileIO [closed]>".to_owned()),
    });
    members.method("read", |file: &RawFile, size: Option<&Value>| file.read(limit(size)?));
    members.method("readall", |file: &RawFile| file.read(usize::MAX));
    members.method("readinto", |file: &RawFile, target: Option<&Value>| {
        let mut would_wait = false;
        let count = read_into(file.required(target)?, |room| {
            let bytes = file.read(room)?;
            would_wait = bytes.is_none();
            Ok(Str::new(&bytes.unwrap_or_default()))
        })?;
        Ok::<_, Error>((!would_wait).then(|| long(count)))
    });
    members.method("write", |file: &RawFile, bytes: Option<Bytes>| {
        let count = file.write(&file.required(bytes)?)?;
        // A signal may have cut it short, and what its handler raises belongs to this call.
        signal::run_due_handler().map(|()| count.map(long))
    });
    members.method("seek", |file: &RawFile, offset: Option<i64>, whence: Option<i32>| {
        file.seek(ask::position(file.required(offset)?, whence.unwrap_or(0), &IO_ERROR)?).map(long)
    });
    members.method("tell", |file: &RawFile| file.seek(SeekFrom::Current(0)).map(long));
    members.method("truncate", |file: &RawFile, size: Option<&Value>| {
        let size = size.and_then(Value::unless_none).cloned();
        let size = size.map_or_else(|| file.seek(SeekFrom::Current(0)).map(long), Ok)?;
        let len = size.to_i64()? as u64;
        Request::Truncate(file.writable_descriptor()?, len).ask(&IO_ERROR).map(|_| size)
    });
    members.method("close", |file: This<RawFile>| {
        let flushed = file.value.exact::<Instance>().map_or(Ok(()), base::close);
        file.close().and(flushed)
    });
    members.method("fileno", RawFile::descriptor);
    members.method("isatty", |file: &RawFile| file.descriptor().map(ask::is_terminal));
    members.method("readable", |file: &RawFile| file.descriptor().map(|_| file.mode.get().reads()));
    members.method("writable", |file: &RawFile| file.descriptor().map(|_| file.mode.get().writes()));
    members.method("seekable", |file: &RawFile| {
        file.descriptor().map(|descriptor| Request::Seek(descriptor, SeekFrom::Current(0)).attempt().is_ok())
    });
    members.getter("closed", RawFile::is_closed);
    members.getter("closefd", |file: &RawFile| file.owns_descriptor.get());
    members.getter("mode", |file: &RawFile| Vec::from_iter(file.mode_text().bytes().map(u32::from)));
}

fn open(raw: This<RawFile>, name: &Value, mode: Option<Name>, closes: Option<bool>) -> Result<()> {
    raw.close()?;
    let letters = mode.as_deref().unwrap_or(name!("r"));
    let closes = closes.unwrap_or(true);
    let kinds: Vec<u8> = letters.iter().copied().filter(|letter| b"rwa".contains(letter)).collect();
    let pluses: Vec<u8> = letters.iter().copied().filter(|&letter| letter == b'+').collect();
    if letters.iter().any(|letter| !b"rwab+".contains(letter)) {
        return Err(value_error!("invalid mode: {letters}"));
    } else if kinds.len() != 1 || pluses.len() > 1 {
        return Err(value_error!("Must have exactly one of read/write/append mode and at most one plus"));
    }
    let mode = Mode::parse(&[kinds, pluses].concat())?;
    let descriptor = if name.is_number() {
        let descriptor = Some(name.to_i32()?).filter(|&descriptor| descriptor >= 0);
        let descriptor = descriptor.ok_or_else(|| value_error!("negative file descriptor"))?;
        file::prepare(descriptor, name, mode).map(|()| descriptor)?
    } else if closes {
        file::open(name, mode)?
    } else {
        return Err(value_error!("Cannot use closefd=False with file name"));
    };
    if mode.appends() {
        _ = Request::Seek(descriptor, SeekFrom::End(0)).attempt();
    }
    raw.descriptor.set(Some(descriptor));
    raw.mode.set(mode);
    raw.owns_descriptor.set(closes);
    let named = raw.value.set_attribute(name!("name"), name.clone());
    if named.is_err() && name.is_number() {
        // The descriptor is still the caller's.
        raw.descriptor.set(None);
    }
    named
}

impl RawFile {
    pub fn is_closed(&self) -> bool {
        self.descriptor.get().is_none()
    }

    fn descriptor(&self) -> Result<Descriptor> {
        self.descriptor.get().ok_or_else(closed_file)
    }

    /// An argument that must be given. CPython looks first whether the file is closed.
    fn required<T>(&self, argument: Option<T>) -> Result<T> {
        self.descriptor()?;
        argument.ok_or_else(|| type_error!("function takes at least 1 argument (0 given)"))
    }

    fn writable_descriptor(&self) -> Result<Descriptor> {
        let descriptor = self.descriptor()?;
        if self.mode.get().writes() { Ok(descriptor) } else { Err(value_error!("File not open for writing")) }
    }

    fn mode_text(&self) -> &'static str {
        match (self.mode.get().appends(), self.mode.get().reads(), self.mode.get().writes()) {
            (true, true, _) => "ab+",
            (true, false, _) => "ab",
            (false, true, true) => "rb+",
            (false, true, false) => "rb",
            (false, false, _) => "wb",
        }
    }

    /// One read, or with no limit as many as it takes to reach the end. `None` if it would have to wait.
    pub fn read(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let (descriptor, mut bytes) = (self.descriptor()?, Vec::new());
        if !self.mode.get().reads() {
            return Err(value_error!("File not open for reading"));
        } else if limit != usize::MAX {
            return unless_blocked(signal::interruptible(|| ask::read(descriptor, limit, &IO_ERROR)));
        }
        let reached_end = unless_blocked(ask::read_rest(descriptor, &mut bytes))?.is_some();
        Ok((reached_end || !bytes.is_empty()).then_some(bytes))
    }

    /// How many bytes were taken. `None` if it would have to wait.
    pub fn write(&self, bytes: &[u8]) -> Result<Option<usize>> {
        let descriptor = self.writable_descriptor()?;
        unless_blocked(signal::interruptible(|| ask::write(descriptor, bytes, &IO_ERROR)))
    }

    fn seek(&self, position: SeekFrom) -> Result<i64> {
        Ok(Request::Seek(self.descriptor()?, position).ask(&IO_ERROR)?.number())
    }

    fn close(&self) -> Result<()> {
        let owned = self.descriptor.take().filter(|_| self.owns_descriptor.get());
        owned.map_or(Ok(()), |descriptor| Request::Close(descriptor).ask(&IO_ERROR).map(drop))
    }
}

fn unless_blocked<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if ask::has_number(&error, EAGAIN) => Ok(None),
        outcome => outcome.map(Some),
    }
}
