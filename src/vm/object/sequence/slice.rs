//! `slice`, and the positions that one picks from a sequence.

use crate::vm::prelude::*;

pub static SLICE: TypeDef = TypeDef::new("slice", define);

pub struct Slice {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

payload!(Slice: SLICE, traces(start, stop, step));

/// A slice's numbers, before they meet a sequence. Converting them may run code that changes its length.
#[derive(Clone, Copy)]
pub struct Bounds {
    start: Option<i64>,
    stop: Option<i64>,
    step: i64,
}

/// What `slice.indices` gives, and how many positions that makes.
#[derive(Clone, Copy)]
pub struct Selection {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
    pub len: usize,
}

impl Slice {
    pub fn bounds(&self) -> Result<Bounds> {
        let step = self.step.to_slice_bound()?.unwrap_or(1).max(-i64::MAX);
        if step == 0 {
            return Err(value_error!("slice step cannot be zero"));
        }
        Ok(Bounds { start: self.start.to_slice_bound()?, stop: self.stop.to_slice_bound()?, step })
    }
}

impl Bounds {
    pub fn select(self, len: usize) -> Selection {
        let (len, step) = (len as i64, self.step);
        let (lowest, highest) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let clamp = |index: i64| if index < 0 { (index + len).max(lowest) } else { index.min(highest) };
        let (first, last) = if step < 0 { (highest, lowest) } else { (lowest, highest) };
        let (start, stop) = (self.start.map_or(first, clamp), self.stop.map_or(last, clamp));
        let distance = if step < 0 { start - stop } else { stop - start };
        Selection { start, stop, step, len: (distance.max(0) as u64).div_ceil(step.unsigned_abs()) as usize }
    }
}

impl Selection {
    pub fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone {
        (0..self.len).map(move |count| (self.start + count as i64 * self.step) as usize)
    }
}

fn define(_: &mut Members) {}
