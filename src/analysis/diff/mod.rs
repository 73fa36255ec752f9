//! What changed between two modules, function by function.
//!
//! Offsets, lines, the order of tables and junk are no change. A jump has changed only if it leads somewhere else among
//! the instructions that both sides have.

mod align;
mod lines;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::names::child_name;
use bytecode::flow::Flow;
use bytecode::{Code, Object, Opcodes, Operand};
use lines::{Line, Listing, Vocabulary};

/// How many unchanged instructions of a statement are shown on each side of a change.
const CONTEXT: usize = 6;

/// The changes in one code object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Its qualified name.
    pub function: String,
    /// Whether only the old module has it, only the new one, or both.
    pub side: Side,
    /// Each run of changed lines, with the rest of its statement around it.
    pub hunks: Vec<Vec<DiffLine>>,
}

/// Which of the two modules has something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// It was removed.
    Old,
    /// It was added.
    New,
    /// It is in both.
    Both,
}

/// An instruction, a label or a field of a code object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DiffLine {
    /// Which module has it.
    pub side: Side,
    /// An instruction's offset in the new module, or in the old if only that has it.
    pub offset: Option<usize>,
    /// What it says.
    pub text: String,
}

/// Two code objects that stand for each other, or one that has no counterpart.
type Pair<'a> = [Option<&'a Arc<Code>>; 2];

/// Compares two modules, each with its opcodes. Parents come before the code in them.
pub fn diff(old: (&Arc<Code>, &Opcodes), new: (&Arc<Code>, &Opcodes)) -> Vec<Change> {
    let (old, old_opcodes) = old;
    let (new, new_opcodes) = new;
    let opcodes = [old_opcodes, new_opcodes];
    let mut changes = Vec::new();
    let mut pending = vec![(child_name("", new), [Some(old), Some(new)], true)];
    while let Some((function, pair, is_module)) = pending.pop() {
        let nested = [0, 1].map(|side| pair[side].map_or_else(Vec::new, |code| nested_in_order(code, opcodes[side])));
        let children = pair_up(nested);
        let mut vocabulary = Vocabulary::new(&children);
        let listings =
            [0, 1].map(|side| pair[side].map(|code| Listing::of(code, opcodes[side], is_module, &mut vocabulary)));
        let side = match pair {
            [Some(_), Some(_)] => Side::Both,
            [Some(_), None] => Side::Old,
            [None, _] => Side::New,
        };
        let hunks = hunks(&listings.map(Option::unwrap_or_default), &mut vocabulary);
        let parent = if is_module { "" } else { &function };
        for child in children.into_iter().rev() {
            pending.extend(child[0].or(child[1]).map(|code| (child_name(parent, code), child, false)));
        }
        if !hunks.is_empty() {
            changes.push(Change { function, side, hunks });
        }
    }
    changes
}

/// The code objects inside one, in the order of their first use and then of the table.
fn nested_in_order<'a>(code: &'a Code, opcodes: &Opcodes) -> Vec<&'a Arc<Code>> {
    let mut first_uses = vec![usize::MAX; code.consts.len()];
    for instruction in Flow::of(code, opcodes).layout.instructions() {
        if let (Operand::Const, Some(first)) =
            (instruction.operand(), first_uses.get_mut(instruction.argument as usize))
        {
            *first = instruction.offset.min(*first);
        }
    }
    let mut indexes: Vec<usize> = (0..code.consts.len()).collect();
    indexes.sort_by_key(|&index| first_uses[index]);
    indexes.into_iter().flat_map(|index| Code::nested_in(&code.consts[index..=index])).collect()
}

/// Pairs code objects by name. Of several with one name, such as lambdas, those that look alike go together.
fn pair_up<'a>(nested: [Vec<&'a Arc<Code>>; 2]) -> Vec<Pair<'a>> {
    let mut by_name: BTreeMap<&[u8], [Vec<&Arc<Code>>; 2]> = BTreeMap::new();
    for (side, codes) in nested.iter().enumerate() {
        for code in codes {
            by_name.entry(&code.name).or_default()[side].push(code);
        }
    }
    let mut pairs = Vec::new();
    for [old, new] in by_name.into_values() {
        let fingerprints = |codes: &[&Arc<Code>]| codes.iter().map(|code| fingerprint(code)).collect::<Vec<_>>();
        let alike =
            if old.len() == new.len() { Vec::new() } else { align::common(&fingerprints(&old), &fingerprints(&new)) };
        let mut done = [0, 0];
        for end in alike.into_iter().map(|places| places.map(|place| place + 1)).chain([[old.len(), new.len()]]) {
            // Counted from the end, so that the two which look alike meet.
            let mut gaps = [old[done[0]..end[0]].iter(), new[done[1]..end[1]].iter()];
            while let pair @ ([Some(_), _] | [_, Some(_)]) = gaps.each_mut().map(|gap| gap.next_back().copied()) {
                pairs.push(pair);
            }
            done = end;
        }
    }
    pairs.sort_by_key(|pair| pair[1].or(pair[0]).map(|code| code.first_line));
    pairs
}

fn fingerprint(code: &Code) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&code.bytecode, &code.names, &code.locals).hash(&mut hasher);
    for constant in code.consts.iter().filter(|constant| !matches!(constant, Object::Code(_))) {
        constant.hash(&mut hasher);
    }
    hasher.finish()
}

fn hunks([old, new]: &[Listing; 2], vocabulary: &mut Vocabulary) -> Vec<Vec<DiffLine>> {
    let keys = |listing: &Listing| listing.lines.iter().map(|line| line.key).collect::<Vec<_>>();
    let common = align::common(&keys(old), &keys(new));
    // Two places correspond if as many common lines come before each.
    let rank = |side: usize, place: usize| common.partition_point(|places| places[side] < place);
    let leads_to_same = |&&[in_old, in_new]: &&[usize; 2]| {
        old.lines[in_old].target.map(|place| rank(0, place)) == new.lines[in_new].target.map(|place| rank(1, place))
    };

    let mut rows = Vec::<(Side, &Line)>::new();
    let mut done = [0, 0];
    for &[in_old, in_new] in common.iter().filter(leads_to_same).chain([&[old.lines.len(), new.lines.len()]]) {
        rows.extend(old.lines[done[0]..in_old].iter().map(|line| (Side::Old, line)));
        rows.extend(new.lines[done[1]..in_new].iter().map(|line| (Side::New, line)));
        rows.extend(new.lines.get(in_new).map(|line| (Side::Both, line)));
        done = [in_old + 1, in_new + 1];
    }
    let is_shown = |index: usize| {
        let nearby = &rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)];
        let (side, line) = rows[index];
        let shares_statement =
            |&(side, other): &(Side, &Line)| side == Side::New && other.source_line == line.source_line;
        side != Side::Both || line.source_line.is_some() && nearby.iter().any(shares_statement)
    };
    let shown: Vec<usize> = (0..rows.len()).filter(|&index| is_shown(index)).collect();
    let mut diff_line = |&index: &usize| {
        let (side, line) = rows[index];
        DiffLine { side, offset: line.offset, text: vocabulary.text(line, side != Side::Both) }
    };
    let has_change = |hunk: &&[usize]| hunk.iter().any(|&index| rows[index].0 != Side::Both);
    let hunks = shown.chunk_by(|&one, &next| one + 1 == next).filter(has_change);
    hunks.map(|hunk| hunk.iter().map(&mut diff_line).collect()).collect()
}
