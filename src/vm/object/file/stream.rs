//! A descriptor with buffers and universal newlines: what C's `FILE` is to CPython.

use std::io::SeekFrom;
use std::ops::Range;

use memchr::{memchr, memchr2};

use super::read_ahead::ReadAhead;
use super::{Mode, SeenNewlines};
use crate::host::{Descriptor, Request, ask};
use crate::prelude::*;

const BUFFER_SIZE: usize = 32 << 10;
/// The first read at a new position is smaller, since a program that jumps about uses little of each.
const FIRST_READ: usize = 8 << 10;
/// What C reads at a time.
const BLOCK: u64 = 4096;

/// When written bytes are passed on, apart from a flush.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Buffering {
    Unbuffered,
    Lines,
    Blocks,
}

/// How far a read goes, unless its limit comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    FileEnd,
    LineEnd,
}

pub struct Stream {
    pub(super) descriptor: Descriptor,
    buffering: Buffering,
    mode: Mode,
    pub(super) newlines: SeenNewlines,
    /// Closing a standard stream leaves its descriptor open, for messages about the run.
    pub(super) owns_descriptor: bool,
    pub(super) read_ahead: ReadAhead,
    output: Vec<u8>,
    input: Vec<u8>,
    consumed: usize,
    /// Where in the file `input` begins. As in C, a seek tells, and a write, a flush or the file's end makes it unknown.
    pub(super) input_start: Option<u64>,
    /// The last byte read was `\r`, so a `\n` after it belongs to the same line end.
    follows_return: bool,
}

impl Stream {
    pub(super) fn new(descriptor: Descriptor, mode: Mode, buffering: Buffering) -> Self {
        Self {
            descriptor,
            buffering,
            mode,
            newlines: SeenNewlines::default(),
            owns_descriptor: true,
            read_ahead: ReadAhead::default(),
            output: Vec::new(),
            input: Vec::new(),
            consumed: 0,
            input_start: None,
            follows_return: false,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.input[self.consumed..]
    }

    pub(super) fn needs_input(&self) -> bool {
        self.unread().is_empty()
    }

    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if !self.needs_input() {
            let ahead = self.bytes_ahead()?;
            self.seek_afresh(SeekFrom::Current(ahead))?;
        }
        self.input_start = None;
        if bytes.len() >= BUFFER_SIZE || self.buffering == Buffering::Unbuffered {
            budget::charge_bytes(bytes.len())?;
            self.flush()?;
            return ask::write_all(self.descriptor, bytes, &IO_ERROR);
        }
        self.output.extend_from_slice(bytes);
        let ends_line = self.buffering == Buffering::Lines && bytes.contains(&b'\n');
        if ends_line || self.output.len() >= BUFFER_SIZE { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let outcome = ask::write_all(self.descriptor, &self.output, &IO_ERROR);
        self.output.clear();
        outcome
    }

    /// C's `fflush`, which also gives back what it has read too far, unless the file is a pipe.
    pub(super) fn synchronize(&mut self) -> Result<()> {
        self.input_start = None;
        if !self.needs_input() && self.read_ahead.is_empty() {
            let back = SeekFrom::Current(-(self.unread().len() as i64));
            if Request::Seek(self.descriptor, back).attempt().is_ok() {
                self.discard_input();
            }
        }
        self.flush()
    }

    pub(super) fn discard_output(&mut self) {
        self.output.clear();
    }

    fn discard_input(&mut self) {
        self.input.clear();
        self.consumed = 0;
    }

    /// Says whether there is something to read.
    fn fill(&mut self, wanted: usize) -> Result<bool> {
        if self.needs_input() {
            self.flush()?;
            let len = match self.buffering {
                Buffering::Unbuffered => wanted,
                _ if self.input.is_empty() => wanted.max(FIRST_READ),
                _ => wanted.max(BUFFER_SIZE),
            };
            let input = ask::read(self.descriptor, len, &IO_ERROR)?;
            let start = self.input_start.filter(|_| !input.is_empty());
            self.input_start = start.map(|start| start + self.input.len() as u64);
            (self.input, self.consumed) = (input, 0);
            budget::reserve::<u8>(self.input.len())?;
        }
        Ok(!self.needs_input())
    }

    /// Adds to what is [`unread`](Self::unread), up to as much again, and says whether there was more.
    pub fn read_more(&mut self) -> Result<bool> {
        self.flush()?;
        self.input_start = None;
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

    /// Passes over so many of the bytes that are [`unread`](Self::unread).
    pub fn skip(&mut self, count: usize) {
        self.consumed += count.min(self.unread().len());
    }

    /// Reads at most `limit` bytes, of which `out` has the first. After an error it holds all that has been read.
    pub(super) fn read(&mut self, out: &mut Vec<u8>, limit: usize, until: Until) -> Result<Ref<Str>> {
        let one_line = until == Until::LineEnd;
        if one_line
            && out.is_empty()
            && !self.mode.is_universal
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
            self.take_some(out, room, until);
        }
        budget::reserve::<u8>(out.len())?;
        Ok(Str::new(out))
    }

    /// Moves bytes from the buffer to `out`, up to the first line end that matters.
    fn take_some(&mut self, out: &mut Vec<u8>, room: usize, until: Until) {
        if std::mem::take(&mut self.follows_return) {
            let is_pair = self.unread().starts_with(b"\n");
            self.newlines = self.newlines.with(if is_pair { SeenNewlines::CRLF } else { SeenNewlines::CR });
            self.consumed += usize::from(is_pair);
        }
        let unread = &self.input[self.consumed..];
        let available = &unread[..unread.len().min(room)];
        let line_end = match until {
            _ if self.mode.is_universal => memchr2(b'\r', b'\n', available),
            Until::LineEnd => memchr(b'\n', available),
            Until::FileEnd => None,
        };
        out.extend_from_slice(&available[..line_end.unwrap_or(available.len())]);
        self.consumed += line_end.map_or(available.len(), |end| end + 1);
        if let Some(end) = line_end {
            out.push(b'\n');
            self.follows_return = available[end] == b'\r';
            if self.mode.is_universal && !self.follows_return {
                self.newlines = self.newlines.with(SeenNewlines::LF);
            }
        }
    }

    /// C's `fseek`. Within the block that is being read it keeps the buffer, so nothing is read a second time.
    pub(super) fn seek(&mut self, position: SeekFrom) -> Result<()> {
        let Some((start, kept)) = self.rest_of_block_from(position) else {
            return self.seek_afresh(position).map(drop);
        };
        // The program may have moved the descriptor by other means.
        Request::Seek(self.descriptor, SeekFrom::Start(start + kept.end as u64)).ask(&IO_ERROR)?;
        self.input.truncate(kept.end);
        (self.consumed, self.follows_return) = (kept.start, false);
        Ok(())
    }

    /// If C would still have a position in its buffer: where `input` begins, and its part from there to the block's end.
    fn rest_of_block_from(&self, position: SeekFrom) -> Option<(u64, Range<usize>)> {
        let start = self.input_start.filter(|_| self.buffering != Buffering::Unbuffered)?;
        let here = start + self.consumed as u64;
        let target = match position {
            SeekFrom::Start(target) => target,
            SeekFrom::Current(distance) => here.checked_add_signed(distance)?,
            SeekFrom::End(_) => return None,
        };
        let block = here - here % BLOCK..here.next_multiple_of(BLOCK);
        let held = block.start.max(start)..block.end.min(start + self.input.len() as u64);
        held.contains(&target).then(|| (start, (target - start) as usize..(held.end - start) as usize))
    }

    /// Empties both buffers, and gives the position that it has reached.
    pub(super) fn seek_afresh(&mut self, position: SeekFrom) -> Result<i64> {
        self.flush()?;
        let position = match position {
            SeekFrom::Current(distance) => SeekFrom::Current(distance.saturating_sub(self.unread().len() as i64)),
            absolute => absolute,
        };
        let reached = Request::Seek(self.descriptor, position).ask(&IO_ERROR)?.number();
        self.discard_input();
        self.input_start = reached.try_into().ok();
        (self.follows_return, self.read_ahead) = (false, ReadAhead::default());
        Ok(reached)
    }

    pub(super) fn tell(&mut self) -> Result<i64> {
        let waits_to_append = self.mode.appends() && !self.output.is_empty();
        let origin = if waits_to_append { SeekFrom::End(0) } else { SeekFrom::Current(0) };
        let passed_on = Request::Seek(self.descriptor, origin).ask(&IO_ERROR)?.number();
        let position = passed_on + self.output.len() as i64 - self.unread().len() as i64;
        let splits_line_end = self.follows_return && self.fill(1)? && self.unread().starts_with(b"\n");
        if splits_line_end {
            self.take_some(&mut Vec::new(), 0, Until::FileEnd);
        }
        Ok(position + i64::from(splits_line_end))
    }

    pub(super) fn close(&mut self) -> Result<()> {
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
