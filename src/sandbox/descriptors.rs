//! A program's open files. Its descriptors are numbers of the sandbox's own, and reach no other file of the process.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::files;
use crate::limits::MAX_OPEN_FILES;
use vm::host::{Answer, Descriptor, Fault, Reply, Status};

/// How long a request waits for a pipe or a terminal before the VM gets to look at its limits.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
const NOT_OPEN: Fault = Fault::System(libc::EBADF);

/// A program's standard input, output and error.
pub struct Streams([Option<Channel>; 3]);

impl Streams {
    /// Those of this process.
    pub fn inherited() -> Self {
        let copy = |stream: BorrowedFd| Some(Channel::File(Arc::new(stream.try_clone_to_owned().ok()?.into())));
        Self([copy(io::stdin().as_fd()), copy(io::stdout().as_fd()), copy(io::stderr().as_fd())])
    }

    /// Any reader, and two writers that the embedder can keep a hold of.
    pub fn new(
        input: impl Read + Send + 'static,
        output: Arc<Mutex<dyn Write + Send>>,
        errors: Arc<Mutex<dyn Write + Send>>,
    ) -> Self {
        Self([Channel::Reader(Arc::new(Mutex::new(input))), Channel::Writer(output), Channel::Writer(errors)].map(Some))
    }
}

#[derive(Clone)]
enum Channel {
    File(Arc<File>),
    Reader(Arc<Mutex<dyn Read + Send>>),
    Writer(Arc<Mutex<dyn Write + Send>>),
}

/// The descriptor behind a path such as `/dev/stdin`.
pub fn standard_stream(path: &Path) -> Option<Descriptor> {
    (0..).zip(["/dev/stdin", "/dev/stdout", "/dev/stderr"]).find_map(|(number, name)| (path == name).then_some(number))
}

pub struct Descriptors(Vec<Option<Channel>>);

impl Descriptors {
    pub fn new(streams: Streams) -> Self {
        Self(streams.0.into())
    }

    fn channel(&self, descriptor: Descriptor) -> Result<&Channel, Fault> {
        self.0.get(descriptor as usize).and_then(Option::as_ref).ok_or(NOT_OPEN)
    }

    pub fn file(&self, descriptor: Descriptor) -> Result<&File, Fault> {
        match self.channel(descriptor)? {
            Channel::File(file) => Ok(file),
            _ => Err(Fault::System(libc::ESPIPE)),
        }
    }

    fn place(&mut self, channel: Channel, wanted: Option<Descriptor>) -> Answer {
        let free = || self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        let place = wanted.map_or_else(free, |descriptor| descriptor as usize);
        if place >= MAX_OPEN_FILES {
            return Err(if wanted.is_some() { NOT_OPEN } else { Fault::System(libc::EMFILE) });
        }
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(channel);
        Ok(Reply::Number(place as i64))
    }

    pub fn add(&mut self, file: File) -> Answer {
        self.place(Channel::File(Arc::new(file)), None)
    }

    pub fn duplicate(&mut self, descriptor: Descriptor, copy: Option<Descriptor>) -> Answer {
        self.place(self.channel(descriptor)?.clone(), copy)
    }

    pub fn close(&mut self, descriptor: Descriptor) -> Answer {
        self.0.get_mut(descriptor as usize).and_then(Option::take).map(|_| Reply::Done).ok_or(NOT_OPEN)
    }

    pub fn read(&self, descriptor: Descriptor, len: usize) -> Answer {
        let mut bytes = Vec::with_capacity(len);
        match self.channel(descriptor)? {
            Channel::File(file) => {
                await_ready(file, PollFlags::IN)?;
                rustix::io::read(file, rustix::buffer::spare_capacity(&mut bytes)).map_err(io::Error::from)?;
            }
            Channel::Reader(reader) => {
                bytes.resize(len, 0);
                let count = reader.lock().unwrap_or_else(PoisonError::into_inner).read(&mut bytes)?;
                bytes.truncate(count);
            }
            Channel::Writer(_) => return Err(NOT_OPEN),
        }
        Ok(Reply::Bytes(bytes))
    }

    pub fn write(&self, descriptor: Descriptor, bytes: &[u8]) -> Answer {
        let count = match self.channel(descriptor)? {
            Channel::File(file) => match (&**file).write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    await_ready(file, PollFlags::OUT)?;
                    return Err(Fault::System(libc::EINTR));
                }
                count => count?,
            },
            Channel::Writer(writer) => writer.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)?,
            Channel::Reader(_) => return Err(NOT_OPEN),
        };
        Ok(Reply::Number(count as i64))
    }

    pub fn seek(&self, descriptor: Descriptor, position: SeekFrom) -> Answer {
        Ok(Reply::Number(self.file(descriptor)?.seek(position)? as i64))
    }

    pub fn is_terminal(&self, descriptor: Descriptor) -> bool {
        self.file(descriptor).is_ok_and(IsTerminal::is_terminal)
    }

    pub fn describe(&self, descriptor: Descriptor) -> Answer {
        Ok(match self.channel(descriptor)? {
            Channel::File(file) => files::describe(&cap_std::fs::Metadata::from_file(file)?),
            _ => Reply::Status(Box::new(Status { mode: libc::S_IFIFO | 0o600, ..Status::default() })),
        })
    }
}

fn await_ready(file: &File, event: PollFlags) -> Result<(), Fault> {
    match poll(&mut [PollFd::new(file, event)], Some(&PATIENCE)).map_err(io::Error::from)? {
        0 => Err(Fault::System(libc::EINTR)),
        _ => Ok(()),
    }
}
