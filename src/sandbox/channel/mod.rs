//! What a descriptor can lead to.

mod pipe;
mod simple;
mod terminal;

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use vm::guest::errno::{EBADF, EINVAL, ESPIPE};
use vm::guest::kind::S_IFIFO;
use vm::host::{Direction, Status};

pub use self::pipe::pipe;
#[cfg(windows)]
pub use self::simple::read_once;
pub use self::simple::{Device, Reader, Writer};
pub use self::terminal::Terminal;
use crate::error::{Error, Result};
use crate::system;

/// An open file of any kind. What a kind does not define fails as it would on a pipe's wrong end.
pub trait Channel: Send {
    /// Whether a read or a write would now go ahead, having waited no longer than `patience` for that.
    fn is_ready(&mut self, _direction: Direction, _patience: Duration) -> Result<bool> {
        Ok(true)
    }

    fn read(&mut self, _len: usize) -> Result<Vec<u8>> {
        Err(Error::guest(EBADF))
    }

    /// Takes as many of the bytes as it can without waiting long.
    fn write(&mut self, _bytes: &[u8]) -> Result<usize> {
        Err(Error::guest(EBADF))
    }

    fn seek(&mut self, position: SeekFrom) -> Result<u64> {
        Ok(self.file().map_err(|_| Error::guest(ESPIPE))?.seek(position)?)
    }

    /// The operating system's own file.
    fn file(&self) -> Result<&File> {
        Err(Error::guest(EINVAL))
    }

    fn status(&self) -> Result<Status> {
        match self.file() {
            Ok(file) => Ok(system::status(&cap_std::fs::Metadata::from_file(file)?)),
            Err(_) => Ok(Status { mode: S_IFIFO | 0o600, ..Status::default() }),
        }
    }

    fn is_terminal(&self) -> bool {
        false
    }
}

/// A file on a disk, which never makes anyone wait.
impl Channel for File {
    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        system::read(self, len)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(std::io::Write::write(self, bytes)?)
    }

    fn file(&self) -> Result<&File> {
        Ok(self)
    }
}

/// A panic of the embedder's that poisoned the lock is no reason for another.
pub fn lock<T: ?Sized>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
