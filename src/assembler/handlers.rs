//! Turns the `.handler` lines of a code object into its exception table.

use std::cmp::Reverse;

use super::encode::Encoded;
use super::link::Linker;
use super::syntax::Unit;
use bytecode::Code;
use bytecode::exception_table::{self, Entry};
use bytecode::flow::Flow;
use bytecode::limits::MAX_BLOCK_DEPTH;

impl<'s> Linker<'s, '_> {
    /// Sets the table of code that has its instructions and its other tables.
    pub(super) fn set_exception_table(&mut self, unit: &Unit<'s>, encoded: &Encoded<'s>, code: &mut Code) {
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for handler in &unit.handlers {
            let [Some(start), Some(end), Some(target)] = handler.places.map(|place| encoded.offset_of(place)) else {
                continue;
            };
            if end < start {
                self.log.error(handler.at, "this range ends before it starts");
            } else if (start | end | target) % 2 != 0 {
                self.log.error(handler.at, "a range counts in words of two bytes, and so cannot name an odd offset");
            } else {
                let entry = Entry {
                    start,
                    end,
                    target,
                    depth: handler.depth.unwrap_or(0),
                    pushes_offset: handler.pushes_offset,
                };
                match handler.depth {
                    Some(_) => known.push(entry),
                    None => unknown.push(entry),
                }
            }
        }
        // A depth that is left out is the one at the start of the range, which may lie inside another handler.
        for _ in 0..MAX_BLOCK_DEPTH {
            if unknown.is_empty() {
                break;
            }
            code.exception_table = exception_table::encode(&flatten(known.clone())).into();
            let flow = Flow::of(code, &self.program.opcodes);
            let waiting = unknown.len();
            for entry in unknown.extract_if(.., |entry| flow.is_reached(entry.start)) {
                let depth = flow.states_at(entry.start).filter_map(|state| state.depth()).min().unwrap_or(0);
                known.push(Entry { depth: depth.cast_unsigned().min(Entry::MAX_DEPTH), ..entry });
            }
            if unknown.len() == waiting {
                break;
            }
        }
        code.exception_table = exception_table::encode(&flatten([known, unknown].concat())).into();
    }
}

/// Cuts ranges so that none overlap. Where two do, the inner one, or else the one that starts later, guards.
fn flatten(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_key(|entry| (entry.start, Reverse(entry.end)));
    let mut flat = Vec::with_capacity(entries.len());
    let mut open = Vec::<Entry>::new();
    let mut reached = 0;
    for next in entries.into_iter().map(Some).chain([None]) {
        let limit = next.map_or(usize::MAX, |next| next.start);
        while let Some(&inner) = open.last() {
            let end = inner.end.min(limit);
            if reached < end {
                flat.push(Entry { start: reached, end, ..inner });
                reached = end;
            }
            if inner.end > limit {
                break;
            }
            open.pop();
        }
        reached = limit;
        open.extend(next);
    }
    flat
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ranges as start, end and handler.
    fn flat(ranges: &[[usize; 3]]) -> Vec<[usize; 3]> {
        let entry = |&[start, end, target]: &[usize; 3]| Entry { start, end, target, depth: 0, pushes_offset: false };
        flatten(ranges.iter().map(entry).collect()).iter().map(|entry| [entry.start, entry.end, entry.target]).collect()
    }

    #[test]
    fn an_inner_range_cuts_the_outer_one() {
        assert_eq!(flat(&[[4, 6, 20], [0, 10, 30]]), [[0, 4, 30], [4, 6, 20], [6, 10, 30]]);
        assert_eq!(flat(&[[0, 10, 30], [0, 4, 20]]), [[0, 4, 20], [4, 10, 30]]);
    }

    #[test]
    fn of_two_ranges_that_cross_the_later_one_guards() {
        assert_eq!(flat(&[[0, 6, 20], [4, 10, 30]]), [[0, 4, 20], [4, 10, 30]]);
    }

    #[test]
    fn gaps_stay_and_empty_ranges_go() {
        assert_eq!(flat(&[[0, 2, 20], [4, 4, 30], [6, 8, 40]]), [[0, 2, 20], [6, 8, 40]]);
    }
}
