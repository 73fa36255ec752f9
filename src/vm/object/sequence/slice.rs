//! `slice`, and the positions that one picks from a sequence.

use std::ops::Range;

use crate::prelude::*;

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
    fn parts(&self) -> Value {
        (&self.start, &self.stop, &self.step).into()
    }

    #[inline]
    pub fn bounds(&self) -> Result<Bounds> {
        let step = self.step.to_slice_bound()?.unwrap_or(1).max(-i64::MAX);
        if step == 0 {
            return Err(value_error!("slice step cannot be zero"));
        }
        Ok(Bounds { start: self.start.to_slice_bound()?, stop: self.stop.to_slice_bound()?, step })
    }
}

impl Bounds {
    #[inline(always)]
    pub fn select(self, len: usize) -> Selection {
        self.select_among(len as i64)
    }

    /// For a length that the program names, which no sequence need have.
    fn select_among(self, len: i64) -> Selection {
        let step = self.step;
        let (lowest, highest) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let clamp = |index: i64| if index < 0 { (index + len).max(lowest) } else { index.min(highest) };
        let (first, last) = if step < 0 { (highest, lowest) } else { (lowest, highest) };
        let start = self.start.map_or(first, clamp);
        let stop = self.stop.map_or(last, clamp);
        let distance = if step < 0 { start - stop } else { stop - start };
        // Most steps are 1 or -1, and dividing is slow.
        let distance = distance.max(0) as u64;
        let stride = step.unsigned_abs();
        let len = if stride == 1 { distance } else { distance.div_ceil(stride) };
        Selection { start, stop, step, len: len as usize }
    }
}

impl Selection {
    pub fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone {
        (0..self.len).map(move |count| (self.start + count as i64 * self.step) as usize)
    }

    /// The positions, if the step is 1.
    #[inline]
    pub fn contiguous(self) -> Option<Range<usize>> {
        (self.step == 1).then(|| self.start as usize..self.start as usize + self.len)
    }

    /// Removes the selected items, each of `item_size` bytes.
    pub fn remove_from(self, bytes: &mut Vec<u8>, item_size: usize) -> Result<()> {
        budget::reserve::<bool>(bytes.len())?;
        let mut is_kept = vec![true; bytes.len()];
        self.positions().for_each(|position| is_kept[position * item_size..][..item_size].fill(false));
        let mut is_kept = is_kept.into_iter();
        bytes.retain(|_| is_kept.next() == Some(true));
        Ok(())
    }
}

fn define(members: &mut Members) {
    let new = |first: Value, stop: Option<Value>, step: Option<Value>| {
        let (start, stop) = match stop {
            Some(stop) => (first, stop),
            None => (Value::NONE, first),
        };
        Value::new(Slice { start, stop, step: step.unwrap_or_default() })
    };
    members.constructor(new).unpacked();
    members.read_only("start", |slice: &Slice| slice.start.clone());
    members.read_only("stop", |slice: &Slice| slice.stop.clone());
    members.read_only("step", |slice: &Slice| slice.step.clone());
    members.method("indices", |slice: &Slice, Index(len): Index| {
        let Selection { start, stop, step, .. } = slice.bounds()?.select_among(len.max(0));
        Ok::<_, Error>((start, stop, step))
    });
    members.method("__cmp__", |left: &Slice, right: &Slice| left.parts().order(&right.parts()).map(|sign| sign as i64));
    members.method("__hash__", |_: &Slice| Err::<(), _>(type_error!("unhashable type")));
    members.method("__reduce__", |slice: &Slice| (SLICE.value(), slice.parts()));
    members.method("__repr__", |slice: &Slice| slice.parts().repr().map(|parts| Str::concat(&[b"slice", &parts])));
}
