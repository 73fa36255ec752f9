//! Decides which entries of a table the text must declare, so that the assembler builds the same table.

use std::hash::Hash;

use hashbrown::HashMap;
use smallvec::SmallVec;

/// Most tables are small, and there are four in each code object.
pub type PerEntry<T> = SmallVec<[T; 32]>;

/// How instructions name an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Value,
    /// An equal entry comes earlier, and the value alone would mean that one.
    IndexAndValue,
    /// It is long and much used, and repeating it could make the text quadratic.
    Index,
}

pub struct Plan {
    /// By index.
    pub references: PerEntry<Reference>,
    /// The indexes to declare, in order.
    pub declared: Vec<usize>,
}

impl Plan {
    /// `uses` are the indexes in the order of the instructions. The first `implied` entries need no declaring.
    pub fn new<T: Eq + Hash>(entries: &[T], uses: &[u32], implied: usize, is_long: impl Fn(&T) -> bool) -> Self {
        const MOST_REPEATS: usize = 3;
        if entries.is_empty() {
            return Self { references: PerEntry::new(), declared: Vec::new() };
        }
        let mut use_counts = PerEntry::from_elem(0, entries.len());
        let mut first_uses = PerEntry::new();
        for &index in uses {
            let count = &mut use_counts[index as usize];
            if *count == 0 {
                first_uses.push(index as usize);
            }
            *count += 1;
        }
        let mut references = PerEntry::from_elem(Reference::Value, entries.len());
        let mut needs_place = PerEntry::from_elem(false, entries.len());
        for (first, repeat) in repeats(entries) {
            references[repeat] = Reference::IndexAndValue;
            (needs_place[first], needs_place[repeat]) = (true, true);
        }
        for index in (0..entries.len()).filter(|&index| use_counts[index] > MOST_REPEATS && is_long(&entries[index])) {
            (references[index], needs_place[index]) = (Reference::Index, true);
        }
        // The assembler gives the free slots out in order of first use, so any rising run of those falls into place.
        first_uses.retain(|index| *index >= implied && !needs_place[*index]);
        let mut falls_into_place = PerEntry::from_elem(false, entries.len());
        longest_rising(first_uses).into_iter().for_each(|index| falls_into_place[index] = true);
        Self { references, declared: (implied..entries.len()).filter(|&index| !falls_into_place[index]).collect() }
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
fn longest_rising(numbers: PerEntry<usize>) -> PerEntry<usize> {
    if numbers.is_sorted() {
        return numbers;
    }
    // For each length, the position of the greatest number that starts a run so long.
    let mut starts = PerEntry::<usize>::new();
    let mut after = PerEntry::from_elem(None, numbers.len());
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
