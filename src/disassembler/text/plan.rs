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

pub struct Plan {
    /// By index.
    pub references: Vec<Reference>,
    /// The indexes to declare, in order.
    pub declared: Vec<usize>,
}

impl Plan {
    /// `uses` are the indexes in the order of the instructions. The first `implied` entries need no declaring.
    pub fn new<T: Eq + Hash>(entries: &[T], uses: &[u32], implied: usize, is_long: impl Fn(&T) -> bool) -> Self {
        const MOST_REPEATS: usize = 3;
        let mut use_counts = vec![0; entries.len()];
        let mut first_uses = Vec::with_capacity(entries.len());
        for &index in uses {
            let count = &mut use_counts[index as usize];
            first_uses.extend((*count == 0).then_some(index as usize));
            *count += 1;
        }
        let mut references = vec![Reference::Value; entries.len()];
        let mut needs_place = vec![false; entries.len()];
        let mut first_equal = HashMap::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let first = *first_equal.entry(entry).or_insert(index);
            if first != index {
                references[index] = Reference::IndexAndValue;
                (needs_place[first], needs_place[index]) = (true, true);
            }
            if use_counts[index] > MOST_REPEATS && is_long(entry) {
                (references[index], needs_place[index]) = (Reference::Index, true);
            }
        }
        // The assembler gives the free slots out in order of first use, so any rising run of those falls into place.
        first_uses.retain(|&index| index >= implied && !needs_place[index]);
        let mut falls_into_place = vec![false; entries.len()];
        longest_rising(first_uses).into_iter().for_each(|index| falls_into_place[index] = true);
        Self { references, declared: (implied..entries.len()).filter(|&index| !falls_into_place[index]).collect() }
    }
}

/// A longest rising subsequence. Among equals it prefers early numbers, so that a closing `None` is what gets declared.
fn longest_rising(numbers: Vec<usize>) -> Vec<usize> {
    if numbers.is_sorted() {
        return numbers;
    }
    // For each length, the position of the greatest number that starts a run so long.
    let mut starts: Vec<usize> = Vec::new();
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
