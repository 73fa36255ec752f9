//! The VM's side of a request: waiting within the limits, and failures as exceptions.

use std::ffi::OsStr;
use std::io::SeekFrom;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use super::{Answer, Descriptor, Fault, Reply, Request, Status, Zone};
use crate::Stop;
use crate::machine::vm;
use crate::prelude::*;
use crate::signal;

/// A request costs as much fuel as this many instructions.
const REQUEST_FUEL: usize = 50;
/// The most bytes that one request moves, so that the limits are looked at between the parts of a large transfer.
pub const LARGEST_TRANSFER: usize = 4 << 20;
/// The longest that one request sleeps.
const NAP: Duration = Duration::from_millis(50);

pub fn as_path(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

impl Request<'_> {
    /// Puts the request to the host once.
    pub fn attempt(self) -> Answer {
        vm().host.borrow_mut().as_mut().map_or(Err(Fault::System(libc::EBADF)), |host| host.answer(self))
    }

    /// Puts the request until it has an answer. A failure raises `class`, which is `IOError` or `OSError`.
    pub fn ask(self, class: &'static TypeDef) -> Result<Reply> {
        // What the program wrote is still delivered after a limit has ended it.
        if !matches!(self, Self::Write(..) | Self::Close(_)) {
            budget::charge(REQUEST_FUEL)?;
        }
        loop {
            match (self.attempt(), self) {
                (Ok(reply), _) => return Ok(reply),
                (Err(fault @ Fault::System(libc::EINTR)), Self::Read(..)) if signal::is_handler_due() => {
                    return Err(fault.raise(class, None));
                }
                (Err(Fault::System(libc::EINTR)), _) => budget::check()?,
                (Err(Fault::System(libc::EPIPE)), Self::Write(1 | 2, _)) => return Err(budget::stop(Stop::ClosedPipe)),
                (Err(fault), _) => return Err(fault.raise(class, self.named_file())),
            }
        }
    }

    /// The file that CPython's exception names.
    fn named_file(self) -> Option<Value> {
        use Request::*;
        match self {
            Open(path, ..)
            | OpenCode(path)
            | Status(path)
            | LinkStatus(path)
            | List(path)
            | MakeFolder(path, _)
            | RemoveFolder(path)
            | Remove(path)
            | ReadLink(path)
            | SetPermissions(path, _)
            | SetTimes(path, _)
            | ChangeFolder(path) => Some(path.as_os_str().as_bytes().into()),
            _ => None,
        }
    }
}

impl Fault {
    pub fn raise(self, class: &'static TypeDef, file: Option<Value>) -> Error {
        let arguments = [self.number().into(), self.message().into()].into_iter().chain(file).collect::<Vec<Value>>();
        Error::new(class.value(), Tuple::new(arguments).into())
    }
}

/// Each gives the content of one kind of reply, and something empty for any other.
impl Reply {
    pub fn number(self) -> i64 {
        if let Self::Number(number) = self { number } else { 0 }
    }

    pub fn bytes(self) -> Vec<u8> {
        if let Self::Bytes(bytes) = self { bytes } else { Vec::new() }
    }

    pub fn names(self) -> Vec<Vec<u8>> {
        if let Self::Names(names) = self { names } else { Vec::new() }
    }

    pub fn status(self) -> Status {
        if let Self::Status(status) = self { *status } else { Status::default() }
    }
}

pub fn is_terminal(descriptor: Descriptor) -> bool {
    Request::IsTerminal(descriptor).attempt() == Ok(Reply::Number(1))
}

/// One read of at most `len` bytes.
pub fn read(descriptor: Descriptor, len: usize, class: &'static TypeDef) -> Result<Vec<u8>> {
    let bytes = Request::Read(descriptor, len.min(LARGEST_TRANSFER)).ask(class)?.bytes();
    budget::charge_bytes(bytes.len())?;
    Ok(bytes)
}

/// Reads on to the end of the file.
pub fn read_rest(descriptor: Descriptor, out: &mut Vec<u8>) -> Result<()> {
    loop {
        let part = read(descriptor, out.len().max(1 << 16), &IO_ERROR)?;
        if part.is_empty() {
            return Ok(());
        }
        budget::reserve::<u8>(part.len())?;
        out.extend(part);
    }
}

pub fn write_all(descriptor: Descriptor, mut bytes: &[u8], class: &'static TypeDef) -> Result<()> {
    while !bytes.is_empty() {
        let written = Request::Write(descriptor, &bytes[..bytes.len().min(LARGEST_TRANSFER)]).ask(class)?.number();
        let rest = bytes.get(written as usize..).filter(|_| written > 0);
        bytes = rest.ok_or_else(|| Fault::System(libc::EIO).raise(class, None))?;
    }
    Ok(())
}

/// Seconds since 1970.
pub fn now() -> Result<f64> {
    // CPython's clock counts microseconds.
    Ok((Request::Time.ask(&IO_ERROR)?.number() / 1000) as f64 / 1e6)
}

pub fn zone_at(seconds: i64) -> Zone {
    if let Ok(Reply::Zone(zone)) = Request::Zone(seconds).attempt() { zone } else { Zone::default() }
}

/// Sleeps in naps, between which the limits and Ctrl-C are looked at.
pub fn sleep(mut left: Duration) -> Result<()> {
    while !left.is_zero() && !signal::is_handler_due() {
        let nap = left.min(NAP);
        Request::Sleep(nap).ask(&IO_ERROR)?;
        budget::check()?;
        left -= nap;
    }
    signal::run_due_handler()
}

pub fn random_bytes(len: usize) -> Result<Vec<u8>> {
    budget::reserve::<u8>(len)?;
    let mut bytes = Vec::with_capacity(len);
    while bytes.len() < len {
        bytes.extend(Request::Random((len - bytes.len()).min(LARGEST_TRANSFER)).ask(&OS_ERROR)?.bytes());
        budget::check()?;
    }
    Ok(bytes)
}

/// The place that C's `offset` and `whence` stand for.
pub fn position(offset: i64, whence: i32, class: &'static TypeDef) -> Result<SeekFrom> {
    match whence {
        libc::SEEK_SET if offset >= 0 => Ok(SeekFrom::Start(offset as u64)),
        libc::SEEK_CUR => Ok(SeekFrom::Current(offset)),
        libc::SEEK_END => Ok(SeekFrom::End(offset)),
        _ => Err(Fault::System(libc::EINVAL).raise(class, None)),
    }
}
