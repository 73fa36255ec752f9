//! How far CPython would have read ahead in a loop over a file.
//!
//! A loop here reads no further than its line. But programs see CPython's buffer in `tell`, and in the error for
//! mixing a loop with the methods that read.

use super::Stream;
use crate::host::Request;
use crate::prelude::*;

const FIRST_BUFFER: usize = 8192;

/// The bytes that would be left in that buffer, if the file were long enough.
#[derive(Clone, Copy, Default)]
pub struct ReadAhead(usize);

impl ReadAhead {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    fn after_line(self, len: usize) -> Self {
        let grown = |buffer: usize| buffer + buffer / 4;
        let mut fetched = self.0;
        let mut buffer = if self.0 == 0 { FIRST_BUFFER } else { grown(FIRST_BUFFER) };
        while fetched < len {
            (fetched, buffer) = (fetched + buffer, grown(buffer));
        }
        Self(if len == 0 { 0 } else { fetched - len })
    }
}

impl Stream {
    /// Notes that a loop has taken a line of that length.
    #[inline]
    pub(super) fn note_loop_line(&mut self, len: usize) {
        self.read_ahead = self.read_ahead.after_line(len);
        // CPython reads ahead past C's buffer, which leaves nothing there to seek in.
        self.input_start = None;
    }

    pub(super) fn forbid_after_loop(&self) -> Result<()> {
        if !self.read_ahead.is_empty() && !self.needs_input() {
            return Err(value_error!("Mixing iteration and read methods would lose data"));
        }
        Ok(())
    }

    /// By how many bytes CPython's position would be further on.
    pub(super) fn bytes_ahead(&mut self) -> Result<i64> {
        if self.read_ahead.is_empty() {
            return Ok(0);
        }
        let size = Request::Describe(self.descriptor).ask(&IO_ERROR)?.status().size as i64;
        Ok((size - self.tell()?).clamp(0, self.read_ahead.0 as i64))
    }
}
