//! The world of a program in the browser: a console, a clock, and a folder of files that it may only read.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Seek};
use std::time::Duration;

use crate::exports::{now, random_byte};
use debugger::Console;
use vm::guest::errno::{EBADF, ENOENT, ENOSYS, EROFS, ESPIPE};
use vm::guest::flags::{O_ACCMODE, O_RDONLY};
use vm::guest::kind::{S_IFDIR, S_IFIFO, S_IFREG};
use vm::host::{Answer, Descriptor, Fault, Host, Reply, Request, Status, Zone};

/// Where the files are, and the working folder.
pub const FOLDER: &str = "/playground";

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Browser {
    console: Console,
    /// Where standard error goes.
    errors: Console,
    files: Files,
    open: BTreeMap<Descriptor, Cursor<Vec<u8>>>,
    /// Sleeping moves the clocks on, and takes no time.
    slept: Duration,
    started: f64,
}

impl Browser {
    pub fn new(console: Console, errors: Console, files: Files) -> Self {
        Self { console, errors, files, open: BTreeMap::new(), slept: Duration::ZERO, started: now() }
    }

    fn file(&self, path: &[u8]) -> Result<&Vec<u8>, Fault> {
        let path = String::from_utf8_lossy(path);
        let name = path.strip_prefix(FOLDER).or(path.strip_prefix('.')).and_then(|rest| rest.strip_prefix('/'));
        self.files.get(name.unwrap_or(&path)).ok_or(Fault::System(ENOENT))
    }

    fn open_file(&mut self, descriptor: Descriptor) -> Result<&mut Cursor<Vec<u8>>, Fault> {
        self.open.get_mut(&descriptor).ok_or(Fault::System(EBADF))
    }

    fn elapsed(&self) -> Duration {
        Duration::from_secs_f64((now() - self.started).max(0.0) / 1000.0)
    }
}

fn status(kind: u32, size: usize) -> Reply {
    Status { mode: kind | 0o555, size: size as u64, ..Status::default() }.into()
}

fn read(mut source: impl Read, most: usize) -> Answer {
    let mut bytes = vec![0; most.min(64 << 10)];
    let count = source.read(&mut bytes)?;
    Ok(Reply::Bytes(bytes[..count].to_vec()))
}

impl Host for Browser {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        Ok(match request {
            Request::Read(0, most) => read(self.console.keyboard(), most)?,
            Request::Write(stream @ (1 | 2), bytes) => {
                (if stream == 1 { &self.console } else { &self.errors }).write(bytes);
                Reply::Number(bytes.len() as i64)
            }
            Request::Describe(0..=2) => status(S_IFIFO, 0),
            Request::Seek(0..=2, _) => return Err(Fault::System(ESPIPE)),
            Request::IsTerminal(_) => false.into(),

            Request::Open(_, flags, _) if flags & O_ACCMODE != O_RDONLY => return Err(Fault::System(EROFS)),
            Request::Open(path, ..) | Request::OpenCode(path) => {
                let descriptor = self.open.last_key_value().map_or(3, |(last, _)| last + 1);
                self.open.insert(descriptor, Cursor::new(self.file(path)?.clone()));
                descriptor.into()
            }
            Request::Read(descriptor, most) => read(self.open_file(descriptor)?, most)?,
            Request::Seek(descriptor, position) => Reply::Number(self.open_file(descriptor)?.seek(position)? as i64),
            Request::Describe(descriptor) => status(S_IFREG, self.open_file(descriptor)?.get_ref().len()),
            Request::Close(descriptor) => {
                self.open.remove(&descriptor);
                Reply::Done
            }
            Request::FindCode(path) | Request::Status(path) | Request::LinkStatus(path) => {
                if path == FOLDER.as_bytes() || path == b"." {
                    status(S_IFDIR, 0)
                } else {
                    status(S_IFREG, self.file(path)?.len())
                }
            }
            Request::WorkingFolder => Reply::Bytes(FOLDER.into()),
            Request::Environment => Reply::Names(Vec::new()),

            Request::Time => Duration::from_secs_f64(now() / 1000.0).saturating_add(self.slept).into(),
            Request::ProcessorTime => self.elapsed().into(),
            Request::Zone(_) => Reply::Zone(Zone { name: "UTC".into(), ..Zone::default() }),
            Request::Sleep(time) => {
                self.slept = self.slept.saturating_add(time);
                Reply::Done
            }
            Request::Random(count) => Reply::Bytes((0..count).map(|_| random_byte()).collect()),
            _ => return Err(Fault::System(ENOSYS)),
        })
    }

    fn monotonic_time(&mut self) -> Duration {
        self.elapsed().saturating_add(self.slept)
    }
}
