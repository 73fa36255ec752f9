//! A program's open files. Its descriptors are numbers of the sandbox's own, and reach no other file of the process.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use vm::guest::errno::{EAGAIN, EBADF, EINTR, EMFILE};
use vm::guest::flags::{O_ACCMODE, O_APPEND, O_NONBLOCK, O_RDONLY, O_WRONLY};
use vm::host::{Descriptor, Direction};

use crate::channel::{self, Channel, Reader, Writer, lock};
use crate::error::{Error, Result};
use crate::limits::MAX_OPEN_FILES;
use crate::system;

/// How long a request waits for a pipe or a terminal before the VM gets to look at its limits.
const PATIENCE: Duration = Duration::from_millis(50);
const NOT_OPEN: Error = Error::guest(EBADF);

/// A program's standard input, output and error.
pub struct Streams([Option<Box<dyn Channel>>; 3]);

impl Streams {
    /// Those of this process. On a terminal, control sequences other than colours and cursor movement are shown as text.
    pub fn inherited() -> Self {
        Self(system::standard_streams())
    }

    /// Any reader, and two writers that the embedder can keep a hold of.
    pub fn new(
        input: impl Read + Send + 'static,
        output: Arc<Mutex<dyn Write + Send>>,
        errors: Arc<Mutex<dyn Write + Send>>,
    ) -> Self {
        Self([Some(Box::new(Reader(input))), Some(Box::new(Writer(output))), Some(Box::new(Writer(errors)))])
    }
}

/// The descriptor behind a path such as `/dev/stdin`.
pub fn standard_stream(path: &[u8]) -> Option<Descriptor> {
    let names = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
    (0..).zip(names).find_map(|(number, name)| (path == name.as_bytes()).then_some(number))
}

/// What a descriptor shares with its duplicates.
pub struct OpenFile {
    pub channel: Box<dyn Channel>,
    flags: i32,
}

type Shared = Arc<Mutex<OpenFile>>;

impl OpenFile {
    fn shared(channel: Box<dyn Channel>, flags: i32) -> Shared {
        Arc::new(Mutex::new(Self { channel, flags: flags & (O_ACCMODE | O_APPEND | O_NONBLOCK) }))
    }

    /// C's `F_GETFL`, after an `F_SETFL` if there are new ones. Only `O_NONBLOCK` can change.
    pub fn flags(&mut self, new: Option<i32>) -> i32 {
        if let Some(new) = new {
            self.flags = (self.flags & !O_NONBLOCK) | (new & O_NONBLOCK);
        }
        self.flags
    }

    /// Reads or writes once the channel is ready. If that takes long, the VM is told to ask again.
    pub fn transfer<T>(&mut self, direction: Direction, act: impl FnOnce(&mut dyn Channel) -> Result<T>) -> Result<T> {
        let (patience, not_ready) =
            if self.flags & O_NONBLOCK == 0 { (PATIENCE, EINTR) } else { (Duration::ZERO, EAGAIN) };
        if !self.channel.is_ready(direction, patience)? {
            return Err(Error::guest(not_ready));
        }
        act(&mut *self.channel).map_err(|error| if error.is(EAGAIN) { Error::guest(not_ready) } else { error })
    }
}

pub struct Descriptors(Vec<Option<Shared>>);

impl Descriptors {
    pub fn new(streams: Streams) -> Self {
        let streams = streams.0.into_iter().zip([O_RDONLY, O_WRONLY, O_WRONLY]);
        Self(streams.map(|(channel, flags)| Some(OpenFile::shared(channel?, flags))).collect())
    }

    fn shared(&self, descriptor: Descriptor) -> Result<&Shared> {
        self.0.get(descriptor as usize).and_then(Option::as_ref).ok_or(NOT_OPEN)
    }

    pub fn get(&self, descriptor: Descriptor) -> Result<MutexGuard<'_, OpenFile>> {
        self.shared(descriptor).map(|file| lock(file))
    }

    fn place(&mut self, file: Shared, wanted: Option<Descriptor>) -> Result<Descriptor> {
        let free = || self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        let place = wanted.map_or_else(free, |descriptor| descriptor as usize);
        if place >= MAX_OPEN_FILES {
            return Err(if wanted.is_some() { NOT_OPEN } else { Error::guest(EMFILE) });
        }
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(file);
        Ok(place as Descriptor)
    }

    pub fn add(&mut self, channel: Box<dyn Channel>, flags: i32) -> Result<Descriptor> {
        self.place(OpenFile::shared(channel, flags), None)
    }

    pub fn add_pipe(&mut self) -> Result<[Descriptor; 2]> {
        let [reading, writing] = channel::pipe();
        let first = self.add(Box::new(reading), O_RDONLY)?;
        let second = self.add(Box::new(writing), O_WRONLY);
        if second.is_err() {
            self.close(first)?;
        }
        Ok([first, second?])
    }

    pub fn duplicate(&mut self, descriptor: Descriptor, copy: Option<Descriptor>) -> Result<Descriptor> {
        self.place(self.shared(descriptor)?.clone(), copy)
    }

    pub fn close(&mut self, descriptor: Descriptor) -> Result<()> {
        self.0.get_mut(descriptor as usize).and_then(Option::take).map(drop).ok_or(NOT_OPEN)
    }
}
