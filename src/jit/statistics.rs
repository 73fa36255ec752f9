//! The account that `--stats=jit` prints.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;

use hashbrown::HashMap;
use vm::prelude::*;

use crate::unit::Unit;

const EXITS_SHOWN: usize = 10;

#[derive(Default)]
pub struct Statistics {
    /// Machine code adds to it whenever it pays fuel.
    pub native_instructions: Box<Cell<u64>>,
    units: Cell<usize>,
    code_bytes: Cell<usize>,
}

impl Statistics {
    pub fn note_unit(&self, bytes: usize) {
        self.units.update(|units| units + 1);
        self.code_bytes.update(|total| total + bytes);
    }

    pub fn describe(&self, units: &[Rc<Unit>]) -> String {
        let all = budget::instructions_executed();
        let native = self.native_instructions.get().min(all);
        let share = 100.0 * native as f64 / all.max(1) as f64;
        let mut text = format!("{native} of {all} instructions ran as machine code ({share:.1}%)\n");
        _ = writeln!(text, "{} units compiled, {} bytes", self.units.get(), self.code_bytes.get());

        let mut counts = HashMap::<String, u64>::new();
        for unit in units {
            for exit in unit.kept.borrow().exits.iter().filter(|exit| exit.count.get() != 0) {
                let name = exit.site.code.name.escape_ascii();
                let step = exit.site.step;
                let place = format!("{} in {name} at offset {}", exit.cause.get(), step.origin.offset);
                *counts.entry(place).or_default() += u64::from(exit.count.get());
            }
        }
        let mut counts: Vec<_> = counts.into_iter().map(|(place, count)| (std::cmp::Reverse(count), place)).collect();
        counts.sort();
        _ = writeln!(text, "{} exits", counts.iter().map(|(count, _)| count.0).sum::<u64>());
        for (count, place) in counts.iter().take(EXITS_SHOWN) {
            _ = writeln!(text, "{:>10}  {place}", count.0);
        }
        text
    }
}
