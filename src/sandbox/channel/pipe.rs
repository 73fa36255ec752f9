//! `os.pipe`: a queue of bytes whose two ends both belong to the program.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use vm::guest::errno::{EBADF, EPIPE};
use vm::host::Direction;

use super::{Channel, lock};
use crate::error::{Error, Result};
use crate::limits::PIPE_CAPACITY;

/// Up to so many bytes are written whole, as with Linux's `PIPE_BUF`.
const ATOMIC_WRITE: usize = 4096;
/// Only the program itself can make a pipe ready, so a longer wait would keep it from doing that.
const LONGEST_WAIT: Duration = Duration::from_micros(200);

pub struct End {
    queue: Arc<Mutex<VecDeque<u8>>>,
    direction: Direction,
}

/// The end to read from, and the end to write to.
pub fn pipe() -> [End; 2] {
    let queue = Arc::<Mutex<VecDeque<u8>>>::default();
    [Direction::Read, Direction::Write].map(|direction| End { queue: queue.clone(), direction })
}

impl End {
    /// Whether the other end has been closed.
    fn is_alone(&self) -> bool {
        Arc::strong_count(&self.queue) == 1
    }

    fn require(&self, direction: Direction) -> Result<()> {
        if direction == self.direction { Ok(()) } else { Err(Error::guest(EBADF)) }
    }
}

impl Channel for End {
    fn is_ready(&mut self, direction: Direction, patience: Duration) -> Result<bool> {
        self.require(direction)?;
        let len = lock(&self.queue).len();
        let is_ready = match direction {
            _ if self.is_alone() => true,
            Direction::Read => len > 0,
            Direction::Write => len + ATOMIC_WRITE <= PIPE_CAPACITY,
        };
        if !is_ready {
            std::thread::sleep(patience.min(LONGEST_WAIT));
        }
        Ok(is_ready)
    }

    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        self.require(Direction::Read)?;
        let mut queue = lock(&self.queue);
        let len = len.min(queue.len());
        Ok(queue.drain(..len).collect())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.require(Direction::Write)?;
        if self.is_alone() {
            return Err(Error::guest(EPIPE));
        }
        let mut queue = lock(&self.queue);
        let len = bytes.len().min(PIPE_CAPACITY - queue.len());
        queue.extend(&bytes[..len]);
        Ok(len)
    }
}
