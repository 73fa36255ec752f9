//! A terminal obeys a program's colours and cursor movements, and shows its other control sequences as text.
//!
//! The others could set the clipboard or the window's title, or make the terminal type an answer into the shell.

use std::fs::File;
use std::time::Duration;

use vm::guest::errno::EAGAIN;
use vm::guest::kind::S_IFCHR;
use vm::host::{Direction, Status};

use super::Channel;
use crate::error::Result;
use crate::limits::MAX_ESCAPE_SEQUENCE;

const ESCAPE: u8 = 0x1b;
/// So many bytes are taken at a time, so that the limits are looked at while a slow terminal scrolls.
const LARGEST_WRITE: usize = 4096;

pub struct Terminal<C> {
    device: C,
    /// The start of a sequence or a character, kept until the rest comes. The terminal itself never sees half of one,
    /// which a write to another descriptor could complete.
    unfinished: Vec<u8>,
}

impl<C> Terminal<C> {
    pub fn new(device: C) -> Self {
        Self { device, unfinished: Vec::new() }
    }
}

impl<C: Channel> Channel for Terminal<C> {
    fn is_ready(&mut self, direction: Direction, patience: Duration) -> Result<bool> {
        self.device.is_ready(direction, patience)
    }

    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        self.device.read(len)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        let taken = &bytes[..bytes.len().min(LARGEST_WRITE)];
        self.unfinished.extend(taken);
        let (shown, used) = tamed(&self.unfinished);
        self.unfinished.drain(..used);
        let mut rest = &shown[..];
        while !rest.is_empty() {
            match self.device.write(rest) {
                Err(error) if error.is(EAGAIN) => _ = self.device.is_ready(Direction::Write, Duration::from_secs(1))?,
                count => rest = &rest[count?..],
            }
        }
        Ok(taken.len())
    }

    fn file(&self) -> Result<&File> {
        self.device.file()
    }

    fn status(&self) -> Result<Status> {
        Ok(Status { mode: S_IFCHR | 0o620, ..self.device.status()? })
    }

    fn is_terminal(&self) -> bool {
        true
    }
}

/// What some bytes start with.
enum Start {
    /// So many bytes that the terminal may have.
    Harmless(usize),
    /// So many bytes to show as text.
    Control(usize),
    Unfinished,
}

/// What to send to the terminal, and how many of the bytes that stands for.
fn tamed(bytes: &[u8]) -> (Vec<u8>, usize) {
    let mut shown = Vec::with_capacity(bytes.len());
    let mut used = 0;
    loop {
        let rest = &bytes[used..];
        match start_of(rest) {
            Start::Harmless(len) => {
                shown.extend(&rest[..len]);
                used += len;
            }
            Start::Control(len) => {
                shown.extend(rest[..len].escape_ascii());
                used += len;
            }
            Start::Unfinished => return (shown, used),
        }
    }
}

fn start_of(bytes: &[u8]) -> Start {
    match bytes {
        [] => Start::Unfinished,
        [ESCAPE, rest @ ..] => escape_sequence(rest),
        // From the bell to the carriage return.
        [0x07..=0x0d | b' '..=b'~', ..] => Start::Harmless(1),
        // The controls from 0x80 do the work of an escape and a letter, both as single bytes and in UTF-8.
        [0x00..=0x9f, ..] => Start::Control(1),
        [0xc2, 0x80..=0x9f, ..] => Start::Control(2),
        [first, ..] => match str::from_utf8(&bytes[..bytes.len().min(4)]) {
            Err(error) if error.valid_up_to() == 0 => {
                error.error_len().map_or(Start::Unfinished, |_| Start::Harmless(1))
            }
            _ => Start::Harmless(first.leading_ones() as usize),
        },
    }
}

/// Judges a sequence by what follows its escape character.
fn escape_sequence(rest: &[u8]) -> Start {
    match rest {
        [] | [b'('] => Start::Unfinished,
        // Save the cursor, restore it, and move it up a line.
        [b'7' | b'8' | b'M', ..] => Start::Harmless(2),
        // Choose ASCII, which is part of the usual way to reset the colours.
        [b'(', b'B', ..] => Start::Harmless(3),
        [b'[', rest @ ..] => {
            let len = rest.iter().take(MAX_ESCAPE_SEQUENCE).take_while(|byte| b"0123456789:;?".contains(byte)).count();
            match rest.get(len) {
                Some(&command) if is_harmless(command, &rest[..len]) => Start::Harmless(len + 3),
                Some(_) => Start::Control(1),
                None => Start::Unfinished,
            }
        }
        _ => Start::Control(1),
    }
}

fn is_harmless(command: u8, parameters: &[u8]) -> bool {
    match command {
        // Colours, and moves of the cursor.
        b'm' | b'A'..=b'H' | b'd' | b'f' => !parameters.contains(&b'?'),
        // Save and restore the cursor.
        b's' | b'u' => parameters.is_empty(),
        // Clear the screen or the line, but not what has scrolled away.
        b'J' | b'K' => matches!(parameters, [] | [b'0'..=b'2']),
        // Show and hide the cursor.
        b'h' | b'l' => parameters == b"?25",
        _ => false,
    }
}
