//! A zlib stream in either direction, run in steps that the budget can end.

use super::engine::{Compression, Engine, Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END, Z_STREAM_ERROR};
use vm::prelude::*;

/// The most input of one step.
const STEP: usize = 1 << 16;
/// The room that CPython offers first. It doubles that whenever it is full.
const FIRST_ROOM: usize = 1 << 14;
/// No stream's tables and windows are larger.
const STATE_SIZE: usize = 1 << 19;

/// One of zlib's error codes, and its words.
pub struct Failure(pub i32, pub Option<String>);

impl Failure {
    pub const INCONSISTENT: Self = Self(Z_STREAM_ERROR, None);

    pub fn error(&self, activity: &str) -> Error {
        let Self(status, message) = self;
        let usual = match *status {
            Z_BUF_ERROR => Some("incomplete or truncated stream"),
            Z_STREAM_ERROR => Some("inconsistent stream state"),
            _ => None,
        };
        let words = message.as_deref().or(usual).map(|words| format!(": {words}")).unwrap_or_default();
        super::ERROR.error(format!("Error {status} while {activity}{words}"))
    }
}

#[derive(Default)]
pub struct Outcome {
    pub output: Vec<u8>,
    pub consumed: usize,
    pub failure: Option<Failure>,
}

pub struct Stream {
    engine: Engine,
    /// Whether it compresses at level 0, where each block is as long as the input and the room at hand allow.
    only_stores: bool,
    pub has_ended: bool,
}

impl Stream {
    /// `None` for numbers that zlib refuses.
    pub fn compressor(settings: Compression) -> Option<Self> {
        Some(Self { engine: Engine::compressor(settings).ok()?, only_stores: settings.level == 0, has_ended: false })
    }

    pub fn decompressor(window_bits: i32) -> Option<Self> {
        Some(Self { engine: Engine::decompressor(window_bits).ok()?, only_stores: false, has_ended: false })
    }

    pub fn copy(&self) -> Result<Self> {
        budget::charge_bytes(STATE_SIZE)?;
        let engine = self.engine.copy().map_err(|_| value_error!("Inconsistent stream state"))?;
        Ok(Self { engine, ..*self })
    }

    /// Goes on until the input is used up, the output has reached its size, or the stream ends or fails.
    pub fn run(&mut self, input: &[u8], flush: i32, most_output: usize) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        while !self.has_ended {
            let rest = &input[outcome.consumed..];
            let filled = outcome.output.len();
            let (piece, room) = if self.only_stores {
                (rest, filled.max(FIRST_ROOM))
            } else {
                (&rest[..rest.len().min(STEP)], (filled + 4 * rest.len() + 256).min(2 * STEP))
            };
            let room = room.min(most_output - filled);
            if filled + room > outcome.output.capacity() {
                budget::reserve::<u8>(filled + room)?;
            }
            outcome.output.resize(filled + room, 0);
            let flush = if piece.len() < rest.len() { Z_NO_FLUSH } else { flush };
            let step = self.engine.step(piece, &mut outcome.output[filled..], flush);
            outcome.consumed += step.read;
            outcome.output.truncate(filled + step.written);
            match step.status {
                Z_OK | Z_BUF_ERROR => {}
                Z_STREAM_END => self.has_ended = true,
                status => outcome.failure = Some(Failure(status, self.engine.message())),
            }
            budget::charge(1 + step.read + step.written / 8)?;
            let is_drained = step.written < room && (step.read == rest.len() || step.read + step.written == 0);
            if is_drained || outcome.failure.is_some() || filled + step.written == most_output {
                break;
            }
        }
        Ok(outcome)
    }
}
