//! `tell` and `seek` on text.
//!
//! A position is one number made of three: an offset in bytes, the decoder's state there, and how many characters to
//! skip from there. Usually the last two are zero, which leaves the plain offset.

use dashu_int::UBig;

use super::text::Wrapper;
use vm::object::file::Until;
use vm::prelude::*;

/// What the last chunk of text was decoded from.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// The decoder's state before the input.
    pub flags: i64,
    pub input: Vec<u8>,
}

fn pack(parts: [i64; 3]) -> Value {
    Value::from(dashu_int::IBig::from(UBig::from_le_bytes(parts.map(i64::to_le_bytes).as_flattened())))
}

fn unpack(position: &Value) -> Result<[i64; 3]> {
    let number = position.index()?.as_big_integer().unwrap_or_default();
    let negative =
        |_| position.repr().map_or_else(|error| error, |shown| value_error!("negative seek position {shown}"));
    let mut bytes = UBig::try_from(number).map_err(negative)?.to_le_bytes().into_vec();
    bytes.resize(bytes.len().max(size_of::<[i64; 3]>()), 0);
    match bytes.as_chunks() {
        (&[offset, flags, skipped], []) => Ok([offset, flags, skipped].map(i64::from_le_bytes)),
        _ => Err(overflow_error!("long too big to convert")),
    }
}

fn flushed_buffer(wrapper: &This<Wrapper>) -> Result<Value> {
    let buffer = wrapper.open_buffer()?;
    if !wrapper.is_seekable.get() {
        return Err(IO_ERROR.error("underlying stream is not seekable"));
    }
    wrapper.value.call_method(name!("flush"), &[]).map(|_| buffer)
}

/// Only a reset makes a decoder expect a byte-order mark again.
fn restart_decoder(wrapper: &Wrapper, offset: i64, flags: i64) -> Result<()> {
    match wrapper.decoder.get() {
        decoder if decoder.is_none() => Ok(()),
        decoder if offset == 0 && flags == 0 => decoder.call_method(name!("reset"), &[]).map(drop),
        decoder => decoder.call_method(name!("setstate"), &[("", flags).into()]).map(drop),
    }
}

pub fn tell(wrapper: This<Wrapper>) -> Result<Value> {
    if wrapper.is_iterating.get() {
        return Err(IO_ERROR.error("telling position disabled by next() call"));
    }
    let end = flushed_buffer(&wrapper)?.call_method(name!("tell"), &[])?.to_i64()?;
    let snapshot = wrapper.snapshot.borrow().clone();
    let used = wrapper.used.get();
    let start = end.saturating_sub(snapshot.input.len() as i64);
    if used == 0 {
        return Ok(pack([start, snapshot.flags, 0]));
    }
    let decoder = wrapper.decoder.get();
    let saved = decoder.call_method(name!("getstate"), &[])?;
    let boundary = find_boundary(&wrapper, &snapshot, start, used);
    decoder.call_method(name!("setstate"), &[saved])?;
    Ok(pack(match boundary? {
        Some((len, flags)) => [start.saturating_add(len as i64), flags, 0],
        None => [start, snapshot.flags, used as i64],
    }))
}

/// How many bytes of the input give exactly `count` characters with none left in the decoder, and its state then.
fn find_boundary(wrapper: &Wrapper, snapshot: &Snapshot, start: i64, count: usize) -> Result<Option<(usize, i64)>> {
    let characters_from = |len: usize| {
        restart_decoder(wrapper, start, snapshot.flags)?;
        wrapper.decode(&snapshot.input[..len], false).map(|text| text.len())
    };
    let (mut low, mut high) = (0, snapshot.input.len());
    // Most text has a byte for each character, so the search starts there.
    let mut guesses = [count, count - 1].into_iter();
    while low < high {
        let middle = guesses.next().filter(|guess| (low..high).contains(guess)).unwrap_or(low.midpoint(high));
        (low, high) = if characters_from(middle)? < count { (middle + 1, high) } else { (low, middle) };
    }
    let is_exact = characters_from(low)? == count;
    let (pending, flags) = wrapper.decoder_state()?;
    if start == 0 {
        // The resets have made the decoder forget which line ends it has seen.
        characters_from(snapshot.input.len())?;
    }
    Ok((is_exact && pending.is_empty()).then_some((low, flags)))
}

pub fn seek(wrapper: This<Wrapper>, position: &Value, whence: Option<i32>) -> Result<Value> {
    let buffer = flushed_buffer(&wrapper)?;
    let position = match whence.unwrap_or(0) {
        0 => position.clone(),
        1 if position.is_true()? => return Err(IO_ERROR.error("can't do nonzero cur-relative seeks")),
        2 if position.is_true()? => return Err(IO_ERROR.error("can't do nonzero end-relative seeks")),
        1 => wrapper.value.call_method(name!("tell"), &[])?,
        2 => buffer.call_method(name!("seek"), &[0.into(), 2.into()])?,
        other => return Err(value_error!("invalid whence ({other}, should be 0, 1 or 2)")),
    };
    let [offset, flags, skipped] = unpack(&position)?;
    buffer.call_method(name!("seek"), &[offset.into()])?;
    wrapper.forget_input();
    restart_decoder(&wrapper, offset, flags)?;
    wrapper.snapshot.borrow_mut().flags = flags;
    if skipped != 0 && wrapper.read(semantics::count(skipped), Until::FileEnd)?.len() as i64 != skipped {
        return Err(IO_ERROR.error("can't restore logical file position"));
    }
    wrapper.restart_encoder(offset == 0 && flags == 0).map(|()| position)
}
