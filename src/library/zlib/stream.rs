//! A zlib stream in either direction, run in steps that the budget can end.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use crate::limits::MAX_COPYABLE_ZLIB_INPUT;
use vm::prelude::*;

/// The most input and output of one step.
const STEP: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Wrapper {
    Raw,
    Zlib,
    Gzip,
    /// Whichever of the two headers the data has.
    Either,
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// `None` to decompress.
    level: Option<Compression>,
    wrapper: Wrapper,
    window_bits: u8,
}

impl Settings {
    /// `None` for numbers that zlib refuses.
    pub fn for_compressing(level: i32, window: i32) -> Option<Self> {
        let level = match level {
            -1 => Compression::default(),
            0..=9 => Compression::new(level as u32),
            _ => return None,
        };
        let settings = Self::for_decompressing(window).filter(|_| matches!(window, -15..=-9 | 8..=15 | 25..=31))?;
        Some(Self { level: Some(level), ..settings })
    }

    /// The window's logarithm, with its sign or an added 16 or 32 to choose the wrapper.
    pub fn for_decompressing(window: i32) -> Option<Self> {
        let wrapper = match window {
            -15..0 => Wrapper::Raw,
            0..16 => Wrapper::Zlib,
            16..32 => Wrapper::Gzip,
            32..48 => Wrapper::Either,
            _ => return None,
        };
        let window_bits = match window.unsigned_abs() % 16 {
            0 => 15,
            1..8 => return None,
            bits => bits.max(9) as u8,
        };
        Some(Self { level: None, wrapper, window_bits })
    }

    fn start(self, input: &[u8]) -> Engine {
        let Self { level, wrapper, window_bits } = self;
        let is_gzip = wrapper == Wrapper::Gzip || wrapper == Wrapper::Either && input.starts_with(&[0x1f]);
        match level {
            Some(level) if is_gzip => Engine::Deflate(Compress::new_gzip(level, window_bits)),
            Some(level) => Engine::Deflate(Compress::new_with_window_bits(level, wrapper != Wrapper::Raw, window_bits)),
            None if is_gzip => Engine::Inflate(Decompress::new_gzip(window_bits)),
            None => Engine::Inflate(Decompress::new_with_window_bits(wrapper != Wrapper::Raw, window_bits)),
        }
    }
}

/// One of zlib's error codes, and its words.
#[derive(Clone)]
pub struct Failure(pub i32, pub String);

impl Failure {
    pub fn inconsistent() -> Self {
        Self(-2, "inconsistent stream state".to_owned())
    }

    pub fn error(&self, activity: &str) -> Error {
        let separator = if self.1.is_empty() { "" } else { ": " };
        super::ERROR.error(format!("Error {} while {activity}{separator}{}", self.0, self.1))
    }
}

enum Engine {
    Deflate(Compress),
    Inflate(Decompress),
}

impl Engine {
    fn totals(&self) -> [usize; 2] {
        match self {
            Engine::Deflate(engine) => [engine.total_in() as usize, engine.total_out() as usize],
            Engine::Inflate(engine) => [engine.total_in() as usize, engine.total_out() as usize],
        }
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: FlushCompress) -> Result<Status, Failure> {
        match self {
            Engine::Deflate(engine) => engine.compress(input, output, flush).map_err(|_| Failure::inconsistent()),
            Engine::Inflate(engine) => engine.decompress(input, output, FlushDecompress::Sync).map_err(|error| {
                let code = if error.needs_dictionary().is_some() { 2 } else { -3 };
                Failure(code, error.message().unwrap_or_default().to_owned())
            }),
        }
    }
}

/// What one call gave a stream to do.
#[derive(Clone)]
struct Request {
    input: Ref<Str>,
    flush: FlushCompress,
    most_output: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub output: Vec<u8>,
    pub consumed: usize,
    pub failure: Option<Failure>,
}

pub struct Stream {
    settings: Settings,
    /// Started by the first input, which may have to choose the wrapper.
    engine: Option<Engine>,
    pub has_ended: bool,
    /// The library cannot copy a stream, so a copy repeats all requests. `None` once they are too many to keep.
    history: Option<Vec<Request>>,
    history_bytes: usize,
}

impl Stream {
    pub fn new(settings: Settings) -> Self {
        Self { settings, engine: None, has_ended: false, history: Some(Vec::new()), history_bytes: 0 }
    }

    pub fn copy(&self) -> Result<Self> {
        let too_long = || value_error!("cannot copy a stream after more than {MAX_COPYABLE_ZLIB_INPUT} bytes of input");
        let mut copy = Self::new(self.settings);
        for request in self.history.as_ref().ok_or_else(too_long)? {
            copy.run(&request.input, request.flush, request.most_output)?;
        }
        Ok(copy)
    }

    fn remember(&mut self, input: &Str, flush: FlushCompress, most_output: usize) {
        self.history_bytes += input.len() + size_of::<Request>();
        self.history.take_if(|_| self.history_bytes > MAX_COPYABLE_ZLIB_INPUT);
        if let Some(history) = &mut self.history {
            history.push(Request { input: input.to_ref(), flush, most_output });
        }
    }

    /// Goes on until the input is used up, the output has reached its size, or the stream ends or fails.
    pub fn run(&mut self, input: &Str, flush: FlushCompress, most_output: usize) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        if self.has_ended || input.is_empty() && self.engine.is_none() && self.settings.level.is_none() {
            return Ok(outcome);
        }
        self.remember(input, flush, most_output);
        let engine = self.engine.get_or_insert_with(|| self.settings.start(input));
        loop {
            let (rest, filled) = (&input[outcome.consumed..], outcome.output.len());
            let (piece, flush) = if rest.len() > STEP { (&rest[..STEP], FlushCompress::None) } else { (rest, flush) };
            let room = (filled + 4 * piece.len() + 256).min(2 * STEP).min(most_output - filled);
            if filled + room > outcome.output.capacity() {
                budget::reserve::<u8>(filled + room)?;
            }
            outcome.output.resize(filled + room, 0);
            let before = engine.totals();
            let status = engine.step(piece, &mut outcome.output[filled..], flush);
            let [read, written] = [0, 1].map(|side| engine.totals()[side] - before[side]);
            outcome.consumed += read;
            outcome.output.truncate(filled + written);
            self.has_ended = matches!(status, Ok(Status::StreamEnd));
            outcome.failure = status.err();
            budget::charge(1 + read + written / 8)?;
            let is_drained = written < room && (read == rest.len() || read + written == 0);
            if is_drained || self.has_ended || outcome.failure.is_some() || filled + written == most_output {
                return Ok(outcome);
            }
        }
    }
}
