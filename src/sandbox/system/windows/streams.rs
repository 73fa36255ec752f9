//! The standard streams. Bytes pass unchanged, except that a console takes and gives UTF-8 with `\n` for a line end.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::os::windows::io::AsHandle;
use std::sync::mpsc::{Receiver, Sender, channel as queue};
use std::time::Duration;

use vm::guest::errno::EAGAIN;
use vm::host::Direction;
use winapi_util::console::Console;

use crate::channel::{Channel, Terminal, read_once};
use crate::error::{Error, Result};

const LARGEST_READ: usize = 64 << 10;

/// Only files on a disk get here, since no path leads to a device.
pub fn channel(file: File) -> Box<dyn Channel> {
    Box::new(file)
}

pub fn standard_streams() -> [Option<Box<dyn Channel>>; 3] {
    [input(), output(io::stdout(), Console::stdout), output(io::stderr(), Console::stderr)]
}

fn copy(stream: &impl AsHandle) -> Option<File> {
    Some(stream.as_handle().try_clone_to_owned().ok()?.into())
}

fn is_on_disk(file: &File) -> bool {
    winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk())
}

fn input() -> Option<Box<dyn Channel>> {
    let file = copy(&io::stdin())?;
    Some(if io::stdin().is_terminal() {
        Box::new(Terminal::new(Input::new(typed_line)))
    } else if is_on_disk(&file) {
        Box::new(file)
    } else {
        Box::new(Input::new(move || read_once(&file, LARGEST_READ)))
    })
}

fn typed_line() -> Result<Vec<u8>> {
    let mut line = Vec::new();
    io::stdin().lock().take(LARGEST_READ as u64).read_until(b'\n', &mut line)?;
    if line.ends_with(b"\r\n") {
        line.remove(line.len() - 2);
    }
    Ok(line)
}

fn output<S>(stream: S, console: fn() -> io::Result<Console>) -> Option<Box<dyn Channel>>
where
    S: AsHandle + IsTerminal + Write + Send + 'static,
{
    let file = copy(&stream)?;
    Some(if stream.is_terminal() {
        // An old console shows the colours' sequences as text.
        _ = console().and_then(|mut console| console.set_virtual_terminal_processing(true));
        Box::new(Terminal::new(Screen(stream)))
    } else if is_on_disk(&file) {
        Box::new(file)
    } else {
        Box::new(Output(file))
    })
}

/// Windows cannot wait for a pipe or a console with a timeout, so another thread does the reading when asked to.
struct Input {
    requests: Sender<()>,
    parts: Receiver<Result<Vec<u8>>>,
    is_requested: bool,
    /// What has come and not been taken. An empty part is the end.
    arrived: Option<Result<VecDeque<u8>>>,
}

impl Input {
    fn new(mut read: impl FnMut() -> Result<Vec<u8>> + Send + 'static) -> Self {
        let (requests, incoming) = queue();
        let (outgoing, parts) = queue();
        std::thread::spawn(move || incoming.iter().try_for_each(|()| outgoing.send(read()).map_err(drop)));
        Self { requests, parts, is_requested: false, arrived: None }
    }
}

impl Channel for Input {
    fn is_ready(&mut self, direction: Direction, patience: Duration) -> Result<bool> {
        if direction == Direction::Write || self.arrived.is_some() {
            return Ok(true);
        }
        if !self.is_requested {
            _ = self.requests.send(());
        }
        self.arrived = self.parts.recv_timeout(patience).ok().map(|part| part.map(VecDeque::from));
        self.is_requested = self.arrived.is_none();
        Ok(self.arrived.is_some())
    }

    fn read(&mut self, len: usize) -> Result<Vec<u8>> {
        let mut part = self.arrived.take().ok_or(Error::guest(EAGAIN))??;
        let bytes = part.drain(..len.min(part.len())).collect();
        self.arrived = (!part.is_empty()).then_some(Ok(part));
        Ok(bytes)
    }
}

/// A pipe or a device. A write to it may block.
struct Output(File);

impl Channel for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(Write::write(&mut self.0, bytes)?)
    }
}

/// A console, which Rust's own streams write to in UTF-16.
struct Screen<S>(S);

impl<S: Write + Send> Channel for Screen<S> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.0.write_all(String::from_utf8_lossy(bytes).as_bytes())?;
        self.0.flush()?;
        Ok(bytes.len())
    }
}
