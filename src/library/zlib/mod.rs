//! The module `zlib`, on zlib itself, since no other compressor gives CPython's bytes.

mod engine;
mod stream;

use std::cell::RefCell;

use self::engine::{Compression, Z_BUF_ERROR, Z_FINISH, Z_NO_FLUSH, Z_SYNC_FLUSH};
use self::stream::{Failure, Outcome, Stream};
use super::binascii::{crc32, in_pieces};
use vm::object::number::to_masked;
use vm::prelude::*;

static ERROR: TypeDef = exception_class("zlib.error", &EXCEPTION);
static COMPRESSOR: TypeDef = TypeDef::new("zlib.Compress", define_compressor);
static DECOMPRESSOR: TypeDef = TypeDef::new("zlib.Decompress", define_decompressor);

const DEFLATED: i32 = 8;
const MAX_WINDOW_BITS: i32 = 15;
const USUAL: Compression =
    Compression { level: -1, method: DEFLATED, window_bits: MAX_WINDOW_BITS, memory_level: 8, strategy: 0 };
const UNLIMITED: usize = usize::MAX;

const CONSTANTS: &[(&str, i32)] = &[
    ("DEFLATED", DEFLATED),
    ("DEF_MEM_LEVEL", 8),
    ("MAX_WBITS", MAX_WINDOW_BITS),
    ("Z_BEST_COMPRESSION", 9),
    ("Z_BEST_SPEED", 1),
    ("Z_DEFAULT_COMPRESSION", -1),
    ("Z_DEFAULT_STRATEGY", 0),
    ("Z_FILTERED", 1),
    ("Z_HUFFMAN_ONLY", 2),
    ("Z_NO_FLUSH", 0),
    ("Z_SYNC_FLUSH", 2),
    ("Z_FULL_FLUSH", 3),
    ("Z_FINISH", Z_FINISH),
];

pub fn define(members: &mut Members) {
    CONSTANTS.iter().for_each(|&(name, number)| members.constant(name, number));
    members.constant("ZLIB_VERSION", engine::version());
    members.constant("__version__", "1.0");
    members.class(&ERROR);
    members.function("adler32", adler32);
    members.function("crc32", |data: ReadOnlyBytes, start: Option<&Value>| crc32(data.0, start));
    members.function("compress", compress);
    members.function("decompress", decompress);
    members.function("compressobj", Compressor::create);
    members.function("decompressobj", Decompressor::create);
}

fn adler32(data: ReadOnlyBytes, start: Option<&Value>) -> Result<i32> {
    const MODULUS: u32 = 65_521;
    let start = start.map_or(Ok(1), to_masked)?;
    let mut sum = adler2::Adler32::from_checksum(((start >> 16) % MODULUS) << 16 | ((start & 0xffff) % MODULUS));
    in_pieces(&data, &mut |piece| sum.write_slice(piece))?;
    Ok(sum.checksum() as i32)
}

fn output_of(outcome: Outcome, activity: &str) -> Result<Vec<u8>> {
    outcome.failure.map_or(Ok(outcome.output), |failure| Err(failure.error(activity)))
}

fn compress(data: ReadOnlyBytes, level: Option<i32>) -> Result<Vec<u8>> {
    let stream = Stream::compressor(Compression { level: level.unwrap_or(USUAL.level), ..USUAL });
    let mut stream = stream.ok_or_else(|| ERROR.error("Bad compression level"))?;
    output_of(stream.run(&data, Z_FINISH, UNLIMITED)?, "compressing data")
}

fn decompress(data: ReadOnlyBytes, window: Option<i32>, _buffer_size: Option<i64>) -> Result<Vec<u8>> {
    let stream = Stream::decompressor(window.unwrap_or(MAX_WINDOW_BITS));
    let mut stream = stream.ok_or_else(|| Failure::INCONSISTENT.error("preparing to decompress data"))?;
    let mut outcome = stream.run(&data, Z_FINISH, UNLIMITED)?;
    if !stream.has_ended {
        outcome.failure.get_or_insert(Failure(Z_BUF_ERROR, None));
    }
    output_of(outcome, "decompressing data")
}

/// A stream object's state, which is `None` once it has been flushed to its end.
struct OpenStream(RefCell<Option<Stream>>);

impl OpenStream {
    fn new(stream: Option<Stream>) -> Result<Self> {
        budget::check()?;
        Ok(Self(Some(stream.ok_or_else(|| value_error!("Invalid initialization option"))?).into()))
    }

    fn run(&self, input: &[u8], flush: i32, most_output: usize) -> Result<Outcome> {
        let closed = || Ok(Outcome { failure: Some(Failure::INCONSISTENT), ..Outcome::default() });
        self.0.borrow_mut().as_mut().map_or_else(closed, |stream| stream.run(input, flush, most_output))
    }

    fn has_ended(&self) -> bool {
        self.0.borrow().as_ref().is_some_and(|stream| stream.has_ended)
    }

    fn close_if_ended(&self) {
        self.0.borrow_mut().take_if(|stream| stream.has_ended);
    }

    fn copy(&self) -> Result<Self> {
        let copy = self.0.borrow().as_ref().ok_or_else(|| value_error!("Inconsistent stream state"))?.copy()?;
        Ok(Self(Some(copy).into()))
    }
}

struct Compressor(OpenStream);

payload!(Compressor: COMPRESSOR);

impl Compressor {
    fn create(
        level: Option<i32>,
        method: Option<i32>,
        window: Option<i32>,
        memory_level: Option<i32>,
        strategy: Option<i32>,
    ) -> Result<Value> {
        let stream = Stream::compressor(Compression {
            level: level.unwrap_or(USUAL.level),
            method: method.unwrap_or(USUAL.method),
            window_bits: window.unwrap_or(USUAL.window_bits),
            memory_level: memory_level.unwrap_or(USUAL.memory_level),
            strategy: strategy.unwrap_or(USUAL.strategy),
        });
        Ok(Value::new(Self(OpenStream::new(stream)?)))
    }

    fn compress(&self, data: ReadOnlyBytes) -> Result<Vec<u8>> {
        output_of(self.0.run(&data, Z_NO_FLUSH, UNLIMITED)?, "compressing")
    }

    fn flush(&self, mode: Option<i32>) -> Result<Vec<u8>> {
        if mode == Some(Z_NO_FLUSH) {
            return Ok(Vec::new());
        }
        let outcome = self.0.run(&[], mode.unwrap_or(Z_FINISH), UNLIMITED)?;
        self.0.close_if_ended();
        output_of(outcome, "flushing")
    }
}

fn define_compressor(members: &mut Members) {
    members.method("compress", Compressor::compress);
    members.method("flush", Compressor::flush);
    members.method("copy", |this: &Compressor| this.0.copy().map(|stream| Value::new(Compressor(stream))));
}

struct Decompressor {
    stream: OpenStream,
    /// What followed the end of the stream.
    unused: Field<Ref<Str>>,
    /// What a limit on the output left unread.
    unconsumed: Field<Ref<Str>>,
}

payload!(Decompressor: DECOMPRESSOR);

impl Decompressor {
    fn create(window: Option<i32>) -> Result<Value> {
        let stream = OpenStream::new(Stream::decompressor(window.unwrap_or(MAX_WINDOW_BITS)))?;
        Ok(Value::new(Self { stream, unused: Str::new(&[]).into(), unconsumed: Str::new(&[]).into() }))
    }

    fn run(&self, input: &Str, most_output: usize) -> Result<Outcome> {
        let outcome = self.stream.run(input, Z_SYNC_FLUSH, most_output)?;
        let mut rest = &input[outcome.consumed..];
        budget::reserve::<u8>(rest.len() + self.unused.get().len())?;
        if self.stream.has_ended() {
            self.unused.set(Str::concat(&[&self.unused.get(), std::mem::take(&mut rest)]));
        }
        self.unconsumed.set(Str::new(rest));
        Ok(outcome)
    }

    fn decompress(&self, ReadOnlyBytes(Bytes(bytes)): ReadOnlyBytes, most_output: Option<i64>) -> Result<Vec<u8>> {
        let most_output = match most_output.unwrap_or(0) {
            ..0 => return Err(value_error!("max_length must be greater than zero")),
            0 => UNLIMITED,
            most => semantics::count(most),
        };
        output_of(self.run(&bytes, most_output)?, "decompressing")
    }

    fn flush(&self, buffer_size: Option<i64>) -> Result<Vec<u8>> {
        if buffer_size.is_some_and(|size| size <= 0) {
            return Err(value_error!("length must be greater than zero"));
        }
        let outcome = self.run(&self.unconsumed.get(), UNLIMITED)?;
        self.stream.close_if_ended();
        Ok(outcome.output)
    }

    fn copy(&self) -> Result<Value> {
        let unused = self.unused.get().into();
        let unconsumed = self.unconsumed.get().into();
        Ok(Value::new(Self { stream: self.stream.copy()?, unused, unconsumed }))
    }
}

fn define_decompressor(members: &mut Members) {
    members.method("decompress", Decompressor::decompress);
    members.method("flush", Decompressor::flush);
    members.method("copy", Decompressor::copy);
    members.getter("unused_data", |this: &Decompressor| this.unused.get());
    members.getter("unconsumed_tail", |this: &Decompressor| this.unconsumed.get());
}
