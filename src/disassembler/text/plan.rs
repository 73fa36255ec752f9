//! Decides which entries of a table the text must declare, so that the assembler builds the same table.

use std::hash::Hash;

use hashbrown::HashMap;

/// How instructions name an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Value,
    /// An equal entry comes earlier, and the value alone would mean that one.
    IndexAndValue,
    /// It is long and much used, and repeating it could make the text quadratic.
    Index,
}

/// How the instructions use the entries of one table.
pub struct Uses {
    /// By index.
    counts: Vec<u32>,
    /// Indexes in the order of their first use, and room for the rest.
    firsts: Vec<u32>,
    used_count: usize,
}

impl Uses {
    pub fn new(length: usize) -> Self {
        Self { counts: vec![0; length], firsts: vec![0; length + 1], used_count: 0 }
    }

    /// Counts a use, if the table has that index.
    #[inline(always)]
    pub fn add(&mut self, index: u32) -> bool {
        let Some(count) = self.counts.get_mut(index as usize) else { return false };
        // Whether a use is the first is hard to foresee, so each is written down and a later one overwritten.
        self.firsts[self.used_count] = index;
        self.used_count += usize::from(*count == 0);
        *count += 1;
        true
    }

    /// Forgets the uses of an entry.
    pub fn forget(&mut self, index: usize) {
        self.counts[index] = 0;
    }
}

#[derive(Default)]
pub struct Plan {
    /// By index.
    pub references: Vec<Reference>,
    /// The indexes to declare, in order.
    pub declared: Vec<usize>,
}

impl Plan {
    /// The first `implied` entries need no declaring.
    pub fn new<T: Eq + Hash>(entries: &[T], uses: Uses, implied: usize, is_long: impl Fn(&T) -> bool) -> Self {
        const MOST_REPEATS: u32 = 3;
        if entries.is_empty() {
            return Self::default();
        }
        let Uses { counts, firsts: mut first_uses, used_count } = uses;
        let mut references = vec![Reference::Value; entries.len()];
        let mut can_fall_into_place = vec![true; entries.len()];
        for (first, repeat) in repeats(entries) {
            references[repeat] = Reference::IndexAndValue;
            (can_fall_into_place[first], can_fall_into_place[repeat]) = (false, false);
        }
        for index in (0..entries.len()).filter(|&index| counts[index] > MOST_REPEATS && is_long(&entries[index])) {
            (references[index], can_fall_into_place[index]) = (Reference::Index, false);
        }
        first_uses.truncate(used_count);
        first_uses.retain(|&index| {
            let index = index as usize;
            index >= implied && counts[index] > 0 && can_fall_into_place[index]
        });
        // The assembler gives the free slots out in order of first use, so any rising run of those falls into place.
        let mut in_place = longest_rising(first_uses).into_iter().peekable();
        let declared = (implied..entries.len()).filter(|&index| in_place.next_if_eq(&(index as u32)).is_none());
        Self { references, declared: declared.collect() }
    }
}

/// Each entry that equals an earlier one, after the first such.
pub fn repeats<T: Eq + Hash>(entries: &[T]) -> Vec<(usize, usize)> {
    const QUICKER_TO_COMPARE: usize = 12;
    let numbered = entries.iter().enumerate();
    if entries.len() <= QUICKER_TO_COMPARE {
        let first = |index, entry| entries[..index].iter().position(|earlier| earlier == entry);
        return numbered.filter_map(|(index, entry)| Some((first(index, entry)?, index))).collect();
    }
    let mut firsts = HashMap::with_capacity(entries.len());
    numbered.map(|(index, entry)| (*firsts.entry(entry).or_insert(index), index)).filter(|(a, b)| a != b).collect()
}

/// A longest rising subsequence. Among equals it prefers early numbers, so that a closing `None` is what gets declared.
fn longest_rising(numbers: Vec<u32>) -> Vec<u32> {
    if numbers.is_sorted() {
        return numbers;
    }
    // For each length, the position of the greatest number that starts a run so long.
    let mut starts = Vec::<usize>::with_capacity(numbers.len());
    let mut after = vec![None; numbers.len()];
    for (position, number) in numbers.iter().enumerate().rev() {
        let length = starts.partition_point(|&start| numbers[start] > *number);
        after[position] = starts[..length].last().copied();
        match starts.get_mut(length) {
            Some(start) => *start = position,
            None => starts.push(position),
        }
    }
    std::iter::successors(starts.last().copied(), |&position| after[position])
        .map(|position| numbers[position])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(entries: &str, used: &[u32]) -> Plan {
        let mut uses = Uses::new(entries.len());
        assert!(used.iter().all(|&index| uses.add(index)));
        Plan::new(entries.as_bytes(), uses, 0, |&entry| entry == b'L')
    }

    #[test]
    fn only_entries_that_would_get_another_index_are_declared() {
        assert!(plan("abc", &[0, 1, 0, 2]).declared.is_empty());
        assert_eq!(plan("abc", &[0, 2]).declared, [1]);
        assert_eq!(plan("abcd", &[1, 2, 3, 0]).declared, [0]);
    }

    #[test]
    fn equal_entries_and_long_ones_that_are_much_used_go_by_index() {
        let plan = plan("aaL", &[0, 1, 2, 2, 2, 2]);
        assert!(plan.references == [Reference::Value, Reference::IndexAndValue, Reference::Index]);
        assert_eq!(plan.declared, [0, 1, 2]);
    }

    #[test]
    fn a_longest_rising_run_is_found() {
        assert_eq!(longest_rising(vec![3, 0, 4, 1, 2, 6, 5]), [0, 1, 2, 6]);
        assert_eq!(longest_rising(vec![1, 0]), [1]);
    }
}
