//! `_bz2`: the module `bz2` apart from its file class, which is written in Python.

use std::cell::RefCell;

use bzip2::{Action, Compress, Compression, Decompress, Status};
use vm::prelude::*;

static COMPRESSOR: TypeDef = TypeDef::new("bz2.BZ2Compressor", define_compressor).subclassable();
static DECOMPRESSOR: TypeDef = TypeDef::new("bz2.BZ2Decompressor", define_decompressor).subclassable();

/// The most input and output of one step.
const STEP: usize = 1 << 16;
/// What a stream takes at the highest level.
const STATE_SIZE: usize = 8 << 20;
const USUAL_WORK_FACTOR: u32 = 0;
const FUEL_PER_BYTE: usize = 4;

pub fn define(members: &mut Members) {
    members.class(&COMPRESSOR);
    members.class(&DECOMPRESSOR);
    let compress = |data: Bytes, level: Option<i32>| {
        let compressor = Compressor::new(level)?;
        let mut out = Vec::new();
        compressor.feed(&data, &mut out)?;
        compressor.finish(&mut out).map(|()| out)
    };
    members.function("compress", compress).keywords(&["data", "compresslevel"]);
    members.function("decompress", |data: Bytes| {
        let decompressor = Decompressor::new()?;
        let out = decompressor.decompress(&data)?;
        let is_whole = data.is_empty() || decompressor.stream.borrow().is_none();
        if is_whole { Ok(out) } else { Err(value_error!("couldn't find end of stream")) }
    });
}

/// Makes room for one step's output.
fn make_room(out: &mut Vec<u8>) -> Result<()> {
    if out.capacity() - out.len() < STEP / 2 {
        budget::reserve::<u8>(out.len().max(STEP))?;
        out.reserve(STEP);
    }
    Ok(())
}

/// `None` once it has been flushed.
struct Compressor(RefCell<Option<Compress>>);

payload!(Compressor: COMPRESSOR);

impl Compressor {
    fn new(level: Option<i32>) -> Result<Self> {
        let level = u32::try_from(level.unwrap_or(9)).ok().and_then(Compression::try_new);
        let level = level.ok_or_else(|| value_error!("compresslevel must be between 1 and 9"))?;
        budget::reserve::<u8>(STATE_SIZE / 9 * level.level() as usize)?;
        Ok(Self(Some(Compress::new(level, USUAL_WORK_FACTOR)).into()))
    }

    fn feed(&self, mut data: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut stream = self.0.borrow_mut();
        while !data.is_empty() {
            let stream = stream.as_mut().ok_or_else(|| value_error!("this object was already flushed"))?;
            make_room(out)?;
            let before = stream.total_in();
            stream.compress_vec(&data[..data.len().min(STEP)], out, Action::Run).map_err(exception)?;
            let read = (stream.total_in() - before) as usize;
            data = &data[read..];
            budget::charge(read * FUEL_PER_BYTE)?;
        }
        Ok(())
    }

    fn finish(&self, out: &mut Vec<u8>) -> Result<()> {
        let mut stream = self.0.take().ok_or_else(|| value_error!("object was already flushed"))?;
        loop {
            make_room(out)?;
            if stream.compress_vec(&[], out, Action::Finish).map_err(exception)? == Status::StreamEnd {
                return Ok(());
            }
        }
    }
}

fn define_compressor(members: &mut Members) {
    members.constructor(|level: Option<i32>| Compressor::new(level).map(Value::new)).keywords(&["compresslevel"]);
    members.method("compress", |this: &Compressor, data: Bytes| {
        let mut out = Vec::new();
        this.feed(&data, &mut out).map(|()| out)
    });
    members.method("flush", |this: &Compressor| {
        let mut out = Vec::new();
        this.finish(&mut out).map(|()| out)
    });
}

struct Decompressor {
    /// `None` once it has ended.
    stream: RefCell<Option<Decompress>>,
    /// What followed the end.
    unused: Field<Ref<Str>>,
}

payload!(Decompressor: DECOMPRESSOR);

impl Decompressor {
    fn new() -> Result<Self> {
        budget::check()?;
        Ok(Self { stream: Some(Decompress::new(false)).into(), unused: Str::new(&[]).into() })
    }

    fn decompress(&self, mut data: &[u8]) -> Result<Vec<u8>> {
        let mut slot = self.stream.borrow_mut();
        let stream = slot.as_mut().ok_or_else(|| EOF_ERROR.error("end of stream was already found"))?;
        let mut out = Vec::new();
        loop {
            make_room(&mut out)?;
            let (before, filled) = (stream.total_in(), out.len());
            let status = stream.decompress_vec(&data[..data.len().min(STEP)], &mut out).map_err(exception)?;
            let read = (stream.total_in() - before) as usize;
            data = &data[read..];
            budget::charge(read + out.len() - filled)?;
            match status {
                Status::MemNeeded => return Err(MEMORY_ERROR.bare_error()),
                Status::StreamEnd => {
                    *slot = None;
                    self.unused.set(Str::new(data));
                    return Ok(out);
                }
                _ if data.is_empty() && out.len() < out.capacity() => return Ok(out),
                _ => {}
            }
        }
    }
}

fn define_decompressor(members: &mut Members) {
    members.constructor(|| Decompressor::new().map(Value::new));
    members.method("decompress", |this: &Decompressor, data: Bytes| this.decompress(&data));
    members.read_only("unused_data", |this: &Decompressor| this.unused.get());
}

fn exception(error: bzip2::Error) -> Error {
    match error {
        bzip2::Error::Data | bzip2::Error::DataMagic => IO_ERROR.error("invalid data stream"),
        bzip2::Error::Sequence => runtime_error!("wrong sequence of bz2 library commands used"),
        bzip2::Error::Param => value_error!("the bz2 library has received wrong parameters"),
    }
}
