//! What two sequences have in common, in time that grows in step with their length.

use std::hash::Hash;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::limits::MAX_ALIGNED_LENGTH;

/// The places in each sequence of the items that both have, in order.
pub fn common<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<[usize; 2]> {
    let (mut places, mut start) = (Vec::new(), [0, 0]);
    while start[0] < old.len() && start[1] < new.len() {
        let end = [old.len().min(start[0] + MAX_ALIGNED_LENGTH), new.len().min(start[1] + MAX_ALIGNED_LENGTH)];
        let mut found = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &old[start[0]..end[0]], &new[start[1]..end[1]]) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                found.extend((0..len).map(|step| [start[0] + old_index + step, start[1] + new_index + step]));
            }
        }
        // Near the end of a window the alignment is only a guess, so the next window starts in the middle.
        let is_past_middle =
            |place: &[usize; 2]| (0..2).any(|side| place[side] - start[side] >= MAX_ALIGNED_LENGTH / 2);
        let middle = found.iter().position(is_past_middle).filter(|_| end != [old.len(), new.len()]);
        start = middle.map_or(end, |middle| found[middle]);
        places.extend_from_slice(&found[..middle.unwrap_or(found.len())]);
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_paired_around_an_insertion_and_a_change() {
        assert_eq!(common(b"abcd", b"xabyd"), [[0, 1], [1, 2], [3, 4]]);
    }

    #[test]
    fn an_insertion_is_followed_across_windows() {
        let old: Vec<usize> = (1..3 * MAX_ALIGNED_LENGTH).collect();
        let new = [&[0; 100][..], &old].concat();
        assert!(common(&old, &new).into_iter().eq((0..old.len()).map(|place| [place, place + 100])));
    }
}
