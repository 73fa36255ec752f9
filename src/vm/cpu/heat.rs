//! Which code is worth compiling, judged by the code objects in which slices of fuel end.
//!
//! A program that keeps to a few functions gains much and costs little to compile, so those are hot soon. One that
//! spreads its time over many has to run for long before compiling pays.

use std::cell::Cell;

/// The longer a run has lasted, the longer it is likely to go on. So a code object's weight is the product of its own
/// slices and the run's. This much makes it hot.
const HOT: u64 = 3_000_000;
/// No weight counts before a code object has had so many slices.
const FEWEST_SLICES: u32 = 50;
/// A window of slices is focused if they have ended in no more than so many code objects.
const WINDOW: u32 = 80;
const FOCUSED: u32 = 12;
/// After a focused window, so many of the next one's slices are enough.
const SHARE: u32 = 6;

/// The latest slices of the run.
pub(super) struct Window {
    slices: Cell<u64>,
    code_objects: Cell<u32>,
    follows_focus: Cell<bool>,
    /// In how many code objects any slice of the run has ended.
    spread: Cell<u32>,
}

impl Window {
    pub const fn new() -> Self {
        Self { slices: Cell::new(0), code_objects: Cell::new(0), follows_focus: Cell::new(false), spread: Cell::new(0) }
    }

    pub fn reset(&self) {
        self.slices.set(0);
        self.code_objects.set(u32::MAX);
        self.spread.set(0);
    }

    pub fn spread(&self) -> u32 {
        self.spread.get()
    }

    /// Counts a slice, and gives the number of its window, from 1 on.
    fn advance(&self) -> u64 {
        let before = self.slices.replace(self.slices.get() + 1);
        if before.is_multiple_of(WINDOW.into()) {
            self.follows_focus.set(self.code_objects.replace(0) <= FOCUSED);
        }
        before / u64::from(WINDOW) + 1
    }
}

/// The slices that have ended in one code object.
#[derive(Default)]
pub struct Heat {
    slices: Cell<u32>,
    /// The last window in which any has, how many that were, and whether it had some in the window before too.
    window: Cell<u64>,
    recent: Cell<u32>,
    is_steady: Cell<bool>,
    is_hot: Cell<bool>,
    /// It is not hot before it has had so many.
    awaited: Cell<u32>,
}

impl Heat {
    pub fn is_hot(&self) -> bool {
        self.is_hot.get()
    }

    pub fn slices(&self) -> u32 {
        self.slices.get()
    }

    /// Counts slices that its machine code has used up.
    pub fn add_slices(&self, count: u32) {
        self.slices.update(|slices| slices.saturating_add(count));
    }

    /// For code that has to keep its probes, and so needs machine code of its own.
    pub fn make_hot(&self) {
        self.is_hot.set(self.slices.get() >= self.awaited.get());
    }

    /// For code that would cost more to compile than it has earned.
    pub fn wait_until_doubled(&self) {
        self.is_hot.set(false);
        self.awaited.set(self.slices.get().saturating_mul(2).max(FEWEST_SLICES));
    }

    /// Counts a slice, and says whether that has made the code hot.
    pub(super) fn rise(&self, window: &Window) -> bool {
        let (number, last) = (window.advance(), self.window.get());
        if last == 0 {
            window.spread.update(|spread| spread + 1);
        }
        if number != last {
            window.code_objects.update(|count| count + 1);
            self.window.set(number);
            self.recent.set(0);
            self.is_steady.set(number == last + 1);
        }
        self.recent.update(|recent| recent + 1);
        self.add_slices(1);
        let is_in_focus = window.follows_focus.get() && self.is_steady.get() && self.recent.get() >= SHARE;
        let weight = window.slices.get().saturating_mul(self.slices.get().into());
        let is_promising = is_in_focus || self.slices.get() >= FEWEST_SLICES && weight >= HOT;
        is_promising && self.slices.get() >= self.awaited.get() && !self.is_hot.replace(true)
    }
}
