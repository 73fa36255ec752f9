//! The program's standard streams, which the debugger shows in a pane.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use crate::lock;

/// What the program has written, and what it is given to read. Clones share both.
#[derive(Clone, Default)]
pub struct Console {
    transcript: Arc<Mutex<Vec<u8>>>,
    input: Arc<Mutex<Input>>,
}

#[derive(Default)]
struct Input {
    unread: VecDeque<u8>,
    /// Whether nothing is typed, because all the input was there from the start.
    is_fixed: bool,
    /// Whether the user has ended the input. As on a terminal, that holds for one read.
    is_ended: bool,
    is_awaited: bool,
}

impl Console {
    /// A console whose input is these bytes and no more.
    pub fn with_input(bytes: Vec<u8>) -> Self {
        let input = Input { unread: bytes.into(), is_fixed: true, ..Input::default() };
        Self { input: Arc::new(Mutex::new(input)), ..Self::default() }
    }

    /// The streams for the session's sandbox.
    #[cfg(feature = "sandbox")]
    pub fn streams(&self) -> sandbox::Streams {
        sandbox::Streams::new(self.keyboard(), self.transcript.clone(), self.transcript.clone())
    }

    /// Standard input, for any host. A read that has to wait for the user fails as interrupted.
    pub fn keyboard(&self) -> impl Read + Send + use<> {
        Keyboard(self.clone())
    }

    /// Adds to the output, for any host.
    pub fn write(&self, bytes: &[u8]) {
        lock(&self.transcript).extend(bytes);
    }

    /// Answers a program that waits for input. No bytes at all stand for the end of the input.
    pub fn type_in(&self, bytes: &[u8]) {
        let mut input = lock(&self.input);
        input.unread.extend(bytes);
        input.is_ended = bytes.is_empty();
        input.is_awaited = false;
    }

    /// Reads the output and the typed input, up to a [`console_length`](super::State::console_length).
    pub fn read<T>(&self, length: usize, read: impl FnOnce(&[u8]) -> T) -> T {
        let transcript = lock(&self.transcript);
        read(&transcript[..length.min(transcript.len())])
    }

    pub(super) fn length(&self) -> usize {
        lock(&self.transcript).len()
    }

    /// Whether the last read found nothing. Asking resets it.
    pub(super) fn take_awaited(&self) -> bool {
        std::mem::take(&mut lock(&self.input).is_awaited)
    }
}

struct Keyboard(Console);

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = lock(&self.0.input);
        if input.is_fixed || buffer.is_empty() {
            return input.unread.read(buffer);
        }
        if input.unread.is_empty() && !std::mem::take(&mut input.is_ended) {
            input.is_awaited = true;
            return Err(io::ErrorKind::Interrupted.into());
        }
        let count = input.unread.read(buffer)?;
        self.0.write(&buffer[..count]);
        Ok(count)
    }
}
