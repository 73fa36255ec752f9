//! Timsort: a stable merge sort over the runs that the input already has.
//!
//! It splits and merges as CPython does, so a program whose order is only partial, as with sets or NaN, gets the same
//! result on all but long lists. Every step is bounded by lengths alone, whatever the comparisons answer.

use std::ops::{Add, Div};

use super::Entry;
use crate::prelude::*;

type IsLess<'a> = &'a dyn Fn(Entry, Entry) -> Result<bool>;

/// After how many wins in a row a merge first tries to gallop: to search for the end of the winning stretch.
const MIN_GALLOP: usize = 7;

pub fn sort(items: &mut [Entry], is_less: IsLess) -> Result<()> {
    let shortest = shortest_run(items.len());
    if items.len() <= shortest {
        return make_run(items, shortest, is_less).map(drop);
    }
    let mut merger = Merger { runs: Vec::new(), spare: Vec::new(), min_gallop: MIN_GALLOP };
    let mut end = 0;
    while end < items.len() {
        let len = make_run(&mut items[end..], shortest, is_less)?;
        end += len;
        merger.runs.push(len);
        let is_last = end == items.len();
        while let Some(first) = merger.unbalanced_pair().or_else(|| merger.shorter_pair().filter(|_| is_last)) {
            merger.merge_pair(&mut items[..end], first, is_less)?;
        }
    }
    Ok(())
}

/// A length from 32 to 64 that divides the list into a power of two of runs, or slightly fewer.
fn shortest_run(len: usize) -> usize {
    len.div_ceil(1 << (len | 1).ilog2().saturating_sub(5))
}

/// Sorts the start of `items`, at least `shortest` of them if there are that many, and says how many.
fn make_run(items: &mut [Entry], shortest: usize, is_less: IsLess) -> Result<usize> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let (descends, mut len) = (is_less(second, first)?, 2);
    while len < items.len() && is_less(items[len], items[len - 1])? == descends {
        len += 1;
        budget::charge(1)?;
    }
    if descends {
        items[..len].reverse();
    }
    while len < shortest.min(items.len()) {
        let new = items[len];
        let place = bisect(0, len, |position| Ok(!is_less(new, items[position])?))?;
        items.copy_within(place..len, place + 1);
        items[place] = new;
        len += 1;
    }
    Ok(len)
}

/// The first position from `low` up to `high` that does not come before the place sought.
#[inline]
pub fn bisect<P>(mut low: P, mut high: P, is_before: impl Fn(P) -> Result<bool>) -> Result<P>
where
    P: Copy + Ord + From<u8> + Add<Output = P> + Div<Output = P>,
{
    budget::charge(4)?;
    while low < high {
        let middle = (low + high) / 2.into();
        if is_before(middle)? { low = middle + 1.into() } else { high = middle }
    }
    Ok(low)
}

/// Like [`bisect`] from 0, but quicker the nearer to the start the place is.
fn gallop(len: usize, is_before: &dyn Fn(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut probe) = (0, 0);
    while probe < len && is_before(probe)? {
        (low, probe) = (probe + 1, 2 * probe + 1);
    }
    bisect(low, probe.min(len), is_before)
}

struct Merger {
    /// The lengths of the sorted runs, which lie one after the other.
    runs: Vec<usize>,
    spare: Vec<Entry>,
    min_gallop: usize,
}

impl Merger {
    /// The length of the run that many below the newest.
    fn len_from_top(&self, depth: usize) -> usize {
        self.runs.iter().rev().nth(depth).copied().unwrap_or(usize::MAX)
    }

    /// The first of two runs to merge, so that lengths fall off at least as fast as Fibonacci numbers.
    fn unbalanced_pair(&self) -> Option<usize> {
        let first = self.runs.len().checked_sub(2)?;
        let [last, second, third, fourth] = [0, 1, 2, 3].map(|depth| self.len_from_top(depth));
        if third <= second + last || first > 1 && fourth <= third + second {
            self.shorter_pair()
        } else {
            (second <= last).then_some(first)
        }
    }

    /// The first of the two runs that are the last but one and its shorter neighbour.
    fn shorter_pair(&self) -> Option<usize> {
        let first = self.runs.len().checked_sub(2)?;
        Some(first - usize::from(self.len_from_top(2) < self.len_from_top(0)))
    }

    fn merge_pair(&mut self, items: &mut [Entry], first: usize, is_less: IsLess) -> Result<()> {
        let start = items.len() - self.runs[first..].iter().sum::<usize>();
        let middle = start + self.runs[first];
        let right_len = self.runs.remove(first + 1);
        self.runs[first] += right_len;
        budget::charge(self.runs[first])?;
        // What is in place already, at either end, stays out of the merge.
        let start = start + gallop(middle - start, &|at| Ok(!is_less(items[middle], items[start + at])?))?;
        if start == middle {
            return Ok(());
        }
        let end = middle + right_len;
        let end = end - gallop(right_len, &|at| Ok(!is_less(items[end - 1 - at], items[middle - 1])?))?;
        let left_len = middle - start;
        let right_len = end - middle;
        let items = &mut items[start..end];
        if right_len == 0 {
            Ok(())
        } else if left_len <= right_len {
            self.merge(items, left_len, is_less)
        } else {
            // The mirror image, so that the shorter run is the one copied aside.
            items.reverse();
            self.merge(items, right_len, &|one, other| is_less(other, one))?;
            items.reverse();
            Ok(())
        }
    }

    /// Merges two runs, where the first item of the right one is the least and the last of the left one the greatest.
    fn merge(&mut self, items: &mut [Entry], left_len: usize, is_less: IsLess) -> Result<()> {
        self.spare.clear();
        self.spare.extend_from_slice(&items[..left_len]);
        let mut merge = Merge { left: &self.spare, right: left_len, items };
        merge.take_right(1);
        while !merge.is_decided() {
            let (mut left_wins, mut right_wins) = (0, 0);
            while !merge.is_decided() && left_wins.max(right_wins) < self.min_gallop {
                if is_less(merge.items[merge.right], merge.left[0])? {
                    merge.take_right(1);
                    (left_wins, right_wins) = (0, right_wins + 1);
                } else {
                    merge.take_left(1);
                    (left_wins, right_wins) = (left_wins + 1, 0);
                }
            }
            self.min_gallop += usize::from(!merge.is_decided());
            while !merge.is_decided() {
                self.min_gallop = (self.min_gallop - 1).max(1);
                if !merge.gallop_in_both(is_less)? {
                    self.min_gallop += 1;
                    break;
                }
            }
        }
        merge.take_right(merge.items.len() - merge.right);
        merge.take_left(merge.left.len());
        Ok(())
    }
}

/// A merge under way. The gap before `right` is as long as what remains of `left`.
struct Merge<'a> {
    items: &'a mut [Entry],
    left: &'a [Entry],
    right: usize,
}

impl Merge<'_> {
    fn is_decided(&self) -> bool {
        self.left.len() <= 1 || self.right == self.items.len()
    }

    #[inline(always)]
    fn take_left(&mut self, count: usize) {
        self.items[self.right - self.left.len()..][..count].copy_from_slice(&self.left[..count]);
        self.left = &self.left[count..];
    }

    #[inline(always)]
    fn take_right(&mut self, count: usize) {
        self.items.copy_within(self.right..self.right + count, self.right - self.left.len());
        self.right += count;
    }

    /// Takes a stretch from each run, and says whether to go on like this.
    fn gallop_in_both(&mut self, is_less: IsLess) -> Result<bool> {
        let from_left = gallop(self.left.len(), &|at| Ok(!is_less(self.items[self.right], self.left[at])?))?;
        self.take_left(from_left);
        if self.is_decided() {
            return Ok(true);
        }
        self.take_right(1);
        let from_right =
            gallop(self.items.len() - self.right, &|at| is_less(self.items[self.right + at], self.left[0]))?;
        self.take_right(from_right);
        if !self.is_decided() {
            self.take_left(1);
        }
        Ok(self.is_decided() || from_left.max(from_right) >= MIN_GALLOP)
    }
}
