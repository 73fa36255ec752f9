//! A descriptor with buffers and universal newlines: what C's `FILE` is to CPython.

use std::io::SeekFrom;

use memchr::{memchr, memchr2};

use super::read_ahead::ReadAhead;
use crate::host::{Descriptor, Request, ask};
use crate::prelude::*;

const BUFFER_SIZE: usize = 32 << 10;

/// When written bytes are passed on, apart from a flush.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffering {
    Unbuffered,
    Lines,
    Blocks,
}

/// The line ends that have been read, as bits in the order `\r`, `\n`, `\r\n`.
#[derive(Clone, Copy, Default)]
pub struct SeenNewlines(u8);

impl SeenNewlines {
    pub const CR: u8 = 1;
    pub const LF: u8 = 2;
    pub const CRLF: u8 = 4;

    pub fn with(self, kind: u8) -> Self {
        Self(self.0 | kind)
    }

    /// The `newlines` attribute: `None`, the one kind, or a tuple.
    pub fn to_value(self) -> Value {
        let kinds = ["\r", "\n", "\r\n"].into_iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        let mut seen: Vec<_> = kinds.map(|(_, kind)| Value::from(kind)).collect();
        if seen.len() > 1 { Tuple::new(seen).into() } else { seen.pop().into() }
    }
}

pub struct Stream {
    pub descriptor: Descriptor,
    pub buffering: Buffering,
    pub is_universal: bool,
    pub newlines: SeenNewlines,
    /// Closing a standard stream leaves its descriptor open, for messages about the run.
    pub owns_descriptor: bool,
    pub(super) read_ahead: ReadAhead,
    output: Vec<u8>,
    input: Vec<u8>,
    consumed: usize,
    /// The last byte read was `\r`, so a `\n` after it belongs to the same line end.
    follows_return: bool,
}

impl Stream {
    pub fn new(descriptor: Descriptor, buffering: Buffering) -> Self {
        Self {
            descriptor,
            buffering,
            is_universal: false,
            newlines: SeenNewlines::default(),
            owns_descriptor: true,
            read_ahead: ReadAhead::default(),
            output: Vec::new(),
            input: Vec::new(),
            consumed: 0,
            follows_return: false,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.input[self.consumed..]
    }

    pub fn needs_input(&self) -> bool {
        self.unread().is_empty()
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if !self.needs_input() {
            let ahead = self.bytes_ahead()?;
            self.seek(SeekFrom::Current(ahead))?;
        }
        if bytes.len() >= BUFFER_SIZE || self.buffering == Buffering::Unbuffered {
            budget::charge_bytes(bytes.len())?;
            self.flush()?;
            return ask::write_all(self.descriptor, bytes, &IO_ERROR);
        }
        self.output.extend_from_slice(bytes);
        let ends_line = self.buffering == Buffering::Lines && bytes.contains(&b'\n');
        if ends_line || self.output.len() >= BUFFER_SIZE { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let outcome = ask::write_all(self.descriptor, &self.output, &IO_ERROR);
        self.output.clear();
        outcome
    }

    pub fn discard_output(&mut self) {
        self.output.clear();
    }

    /// Says whether there is something to read.
    fn fill(&mut self, wanted: usize) -> Result<bool> {
        if self.needs_input() {
            self.flush()?;
            let len = if self.buffering == Buffering::Unbuffered { wanted } else { wanted.max(BUFFER_SIZE) };
            self.input = ask::read(self.descriptor, len, &IO_ERROR)?;
            self.consumed = 0;
            budget::reserve::<u8>(self.input.len())?;
        }
        Ok(!self.needs_input())
    }

    /// Adds to what is [`unread`](Self::unread), up to as much again, and says whether there was more.
    pub fn read_more(&mut self) -> Result<bool> {
        self.flush()?;
        self.input.drain(..std::mem::take(&mut self.consumed));
        let before = self.input.len();
        loop {
            let more = ask::read(self.descriptor, before.max(BUFFER_SIZE), &IO_ERROR)?;
            budget::reserve::<u8>(more.len())?;
            self.input.extend(&more);
            if more.len() < ask::LARGEST_TRANSFER || self.input.len() >= 2 * before {
                return Ok(self.input.len() > before);
            }
        }
    }

    /// Reads `limit` bytes, or fewer at the end of the file or, with `one_line`, of the line.
    pub fn read(&mut self, limit: usize, one_line: bool) -> Result<Ref<Str>> {
        self.read_after(&mut Vec::new(), limit, one_line)
    }

    /// The same when `out` has been read already. After an error it holds all that has been read.
    pub fn read_after(&mut self, out: &mut Vec<u8>, limit: usize, one_line: bool) -> Result<Ref<Str>> {
        if one_line
            && out.is_empty()
            && !self.is_universal
            && let Some(end) = memchr(b'\n', self.unread()).filter(|&end| end < limit)
        {
            let line = Str::new(&self.unread()[..=end]);
            self.consumed += end + 1;
            return Ok(line);
        }
        while out.len() < limit && !(one_line && out.ends_with(b"\n")) {
            let room = limit - out.len();
            if !self.fill(if one_line { 1 } else { room.min(out.len().max(BUFFER_SIZE)) })? {
                if self.follows_return {
                    self.newlines = self.newlines.with(SeenNewlines::CR);
                }
                break;
            }
            self.take_some(out, room, one_line);
        }
        budget::reserve::<u8>(out.len())?;
        Ok(Str::new(out))
    }

    /// Moves bytes from the buffer to `out`, up to the first line end that matters.
    fn take_some(&mut self, out: &mut Vec<u8>, room: usize, one_line: bool) {
        if std::mem::take(&mut self.follows_return) {
            let is_pair = self.unread().starts_with(b"\n");
            self.newlines = self.newlines.with(if is_pair { SeenNewlines::CRLF } else { SeenNewlines::CR });
            self.consumed += usize::from(is_pair);
        }
        let unread = &self.input[self.consumed..];
        let available = &unread[..unread.len().min(room)];
        let line_end = match (self.is_universal, one_line) {
            (true, _) => memchr2(b'\r', b'\n', available),
            (false, true) => memchr(b'\n', available),
            (false, false) => None,
        };
        out.extend_from_slice(&available[..line_end.unwrap_or(available.len())]);
        self.consumed += line_end.map_or(available.len(), |end| end + 1);
        if let Some(end) = line_end {
            out.push(b'\n');
            self.follows_return = available[end] == b'\r';
            if self.is_universal && !self.follows_return {
                self.newlines = self.newlines.with(SeenNewlines::LF);
            }
        }
    }

    pub fn seek(&mut self, position: SeekFrom) -> Result<i64> {
        self.flush()?;
        let position = match position {
            SeekFrom::Current(distance) => SeekFrom::Current(distance.saturating_sub(self.unread().len() as i64)),
            absolute => absolute,
        };
        let reached = Request::Seek(self.descriptor, position).ask(&IO_ERROR)?.number();
        (self.consumed, self.follows_return, self.read_ahead) = (self.input.len(), false, ReadAhead::default());
        Ok(reached)
    }

    pub fn tell(&mut self) -> Result<i64> {
        let passed_on = Request::Seek(self.descriptor, SeekFrom::Current(0)).ask(&IO_ERROR)?.number();
        let position = passed_on + self.output.len() as i64 - self.unread().len() as i64;
        let splits_line_end = self.follows_return && self.fill(1)? && self.unread().starts_with(b"\n");
        if splits_line_end {
            self.take_some(&mut Vec::new(), 0, false);
        }
        Ok(position + i64::from(splits_line_end))
    }

    pub fn close(&mut self) -> Result<()> {
        let flushed = self.flush();
        if std::mem::take(&mut self.owns_descriptor) {
            Request::Close(self.descriptor).ask(&IO_ERROR)?;
        }
        flushed
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // An exception cannot be made here: the heap may be in the middle of being freed.
        ask::write_quietly(self.descriptor, &self.output);
        if self.owns_descriptor {
            _ = Request::Close(self.descriptor).attempt();
        }
    }
}
