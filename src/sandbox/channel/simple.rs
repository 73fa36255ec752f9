//! The devices that need no grant, and the streams that an embedder supplies.

use std::io::{self, Read, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use vm::guest::kind::S_IFCHR;
use vm::host::Status;

use super::{Channel, lock};
use crate::error::Result;

/// The sandbox plays these itself, so they are the same on every system.
#[derive(Clone, Copy)]
pub enum Device {
    Null,
    Random,
}

impl Device {
    pub fn named(path: &[u8]) -> Option<Self> {
        match path {
            b"/dev/null" => Some(Self::Null),
            b"/dev/urandom" => Some(Self::Random),
            _ => None,
        }
    }
}

impl Channel for Device {
    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Self::Random = self {
            bytes.resize(len, 0);
            getrandom::fill(&mut bytes).map_err(io::Error::from)?;
        }
        Ok(bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(bytes.len())
    }

    fn seek(&mut self, _: SeekFrom) -> Result<u64> {
        Ok(0)
    }

    fn status(&self) -> Result<Status> {
        Ok(Status { mode: S_IFCHR | 0o666, ..Status::default() })
    }
}

pub struct Reader<R>(pub R);

impl<R: Read + Send> Channel for Reader<R> {
    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        read_once(&mut self.0, len)
    }
}

pub struct Writer(pub Arc<Mutex<dyn Write + Send>>);

impl Channel for Writer {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(lock(&self.0).write(bytes)?)
    }
}

pub fn read_once(mut reader: impl Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    let count = reader.read(&mut bytes)?;
    bytes.truncate(count);
    Ok(bytes)
}
