//! The VM's side of a request: waiting within the limits, and failures as exceptions.

use std::cell::Cell;
use std::io::SeekFrom;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Answer, Descriptor, Fault, Reply, Request, Zone, refusal};
use crate::guest::errno::{EAGAIN, EBADF, EFBIG, EINTR, EINVAL, EIO, EPIPE};
use crate::guest::whence::{SEEK_CUR, SEEK_END, SEEK_SET};
use crate::machine::vm;
use crate::prelude::*;
use crate::run::settings;
use crate::{Stop, signal, thread};

/// A request costs as much fuel as this many instructions.
const REQUEST_FUEL: usize = 50;
/// The most bytes that one request moves, so that the limits are looked at between the parts of a large transfer.
pub(crate) const LARGEST_TRANSFER: usize = 4 << 20;
/// The longest that one request sleeps.
pub(crate) const NAP: Duration = Duration::from_millis(50);

/// What a request that has to wait does when the handler of a signal is due.
#[derive(Clone, Copy, PartialEq)]
enum OnSignal {
    GiveUp,
    GoOn,
}

/// How many bytes the program has written to streams and files.
#[derive(Default)]
struct Written(Cell<u64>);

pub(crate) fn bytes_written() -> u64 {
    state::<Written>().0.get()
}

impl Request<'_> {
    /// Puts the request to the host once, for the VM's own purposes: a refusal is not listed.
    pub fn probe(self) -> Answer {
        vm().host.borrow_mut().as_mut().map_or(Err(Fault::System(EBADF)), |host| host.answer(self))
    }

    /// Puts the request to the host once.
    pub fn attempt(self) -> Answer {
        let answer = match self {
            Self::Write(descriptor, bytes) => write_within_limit(descriptor, bytes),
            _ => self.probe(),
        };
        match &answer {
            Ok(reply) => thread::note_reply(self, reply),
            Err(fault) => refusal::note_failure(self, *fault),
        }
        answer
    }

    /// Puts the request until it has an answer. A failure raises `class`, which is `IOError` or `OSError`.
    ///
    /// A read gives up with `EINTR` when the handler of a signal is due.
    pub fn ask(self, class: &'static TypeDef) -> Result<Reply> {
        let on_signal = if let Self::Read(..) = self { OnSignal::GiveUp } else { OnSignal::GoOn };
        self.insist(on_signal)?.map_err(|fault| fault.raise(class, self.named_file()))
    }

    /// Puts the request until the host no longer says to wait, or a limit ends the run.
    fn insist(self, on_signal: OnSignal) -> Result<Answer> {
        // What the program wrote is still delivered after a limit has ended it.
        if !matches!(self, Self::Write(..) | Self::Close(_)) {
            budget::charge(REQUEST_FUEL)?;
        }
        loop {
            thread::await_transfer(self)?;
            match (self.attempt(), self) {
                (Err(Fault::System(EINTR)), Self::Write(1 | 2, _)) if budget::is_exhausted() && may_linger() => {}
                (Err(Fault::System(EINTR)), _) if on_signal == OnSignal::GoOn || !signal::is_handler_due() => {
                    budget::check()?
                }
                (Err(Fault::System(EPIPE)), Self::Write(1 | 2, _)) => return Err(budget::stop(Stop::ClosedPipe)),
                (Err(_), Self::Write(..)) if budget::stopped() == Some(Stop::Output) => return Err(Error::stopped()),
                (answer, _) => return Ok(answer),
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
            | ChangeFolder(path) => Some(path.into()),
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

/// Whether an exception is an `IOError` or `OSError` with this `errno`.
pub fn has_number(error: &Error, number: i32) -> bool {
    let value = &error.raised().value;
    let found = match value.get::<Tuple>() {
        Some(arguments) => arguments.first().cloned(),
        None => value.attribute(name!("errno")).ok(),
    };
    error.is(&ENVIRONMENT_ERROR) && found.and_then(|found| found.as_int()) == Some(number.into())
}

/// Takes the bytes that still fit under the limit on output. The first one beyond it ends the run.
fn write_within_limit(descriptor: Descriptor, bytes: &[u8]) -> Answer {
    let written = state::<Written>();
    let room = settings().run.max_output.map_or(u64::MAX, |limit| limit.saturating_sub(written.0.get()));
    if room == 0 {
        budget::stop(Stop::Output);
        return Err(Fault::System(EFBIG));
    }
    let len = bytes.len().min(LARGEST_TRANSFER).min(room.try_into().unwrap_or(usize::MAX));
    let answer = Request::Write(descriptor, &bytes[..len]).probe();
    if let Ok(Reply::Number(count)) = answer {
        written.0.update(|written| written.saturating_add(count as u64));
    }
    answer
}

/// Whether there is time left to wait for a slow reader.
fn may_linger() -> bool {
    budget::time_left() != Some(Duration::ZERO) && !settings().run.cancelled.load(Ordering::Relaxed)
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
        let part = signal::retrying(|| read(descriptor, out.len().max(1 << 16), &IO_ERROR))?;
        if part.is_empty() {
            return Ok(());
        }
        budget::reserve::<u8>(part.len())?;
        out.extend(part);
    }
}

/// C's `write`: it takes all the bytes, unless a signal comes or a nonblocking pipe fills up first.
pub fn write(descriptor: Descriptor, bytes: &[u8], class: &'static TypeDef) -> Result<usize> {
    budget::charge_bytes(bytes.len())?;
    let mut taken = 0;
    while taken < bytes.len() {
        match Request::Write(descriptor, &bytes[taken..]).insist(OnSignal::GiveUp)?.and_then(count_of) {
            Ok(count) => taken += count,
            Err(Fault::System(EINTR | EAGAIN)) if taken > 0 => break,
            Err(fault) => return Err(fault.raise(class, None)),
        }
    }
    Ok(taken.min(bytes.len()))
}

pub fn write_all(descriptor: Descriptor, mut bytes: &[u8], class: &'static TypeDef) -> Result<()> {
    while !bytes.is_empty() {
        let count = Request::Write(descriptor, bytes).insist(OnSignal::GoOn)?.and_then(count_of);
        bytes = bytes.get(count.map_err(|fault| fault.raise(class, None))?..).unwrap_or_default();
    }
    Ok(())
}

/// Like [`write_all`] for a destructor, where no exception can be made.
pub fn write_quietly(descriptor: Descriptor, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        match Request::Write(descriptor, bytes).attempt().and_then(count_of) {
            Ok(count) => bytes = bytes.get(count..).unwrap_or_default(),
            Err(Fault::System(EINTR)) if !budget::is_exhausted() && may_linger() => {}
            Err(_) => return,
        }
    }
}

/// A write that takes nothing would be repeated for ever.
fn count_of(reply: Reply) -> Result<usize, Fault> {
    usize::try_from(reply.number()).ok().filter(|&count| count > 0).ok_or(Fault::System(EIO))
}

/// Seconds since 1970.
pub fn now() -> Result<f64> {
    // Looking at the clock never waits, is never refused, and concerns no other thread.
    budget::charge(REQUEST_FUEL)?;
    match Request::Time.probe() {
        // CPython's clock counts microseconds.
        Ok(reply) => Ok((reply.number() / 1000) as f64 / 1e6),
        Err(fault) => Err(fault.raise(&IO_ERROR, None)),
    }
}

pub fn zone_at(seconds: i64) -> Zone {
    if let Ok(Reply::Zone(zone)) = Request::Zone(seconds).attempt() { zone } else { Zone::default() }
}

/// Sleeps in naps, between which the limits and Ctrl-C are looked at.
pub fn sleep(mut left: Duration) -> Result<()> {
    while !left.is_zero() && !signal::is_handler_due() {
        let nap = left.min(NAP).min(signal::time_to_alarm().unwrap_or(NAP));
        Request::Sleep(nap).ask(&IO_ERROR)?;
        signal::note_sleep(nap);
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
        SEEK_SET if offset >= 0 => Ok(SeekFrom::Start(offset as u64)),
        SEEK_CUR => Ok(SeekFrom::Current(offset)),
        SEEK_END => Ok(SeekFrom::End(offset)),
        _ => Err(Fault::System(EINVAL).raise(class, None)),
    }
}
