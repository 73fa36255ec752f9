//! Looks for the first few characters of a match at once, with one bit for each ("shift-and").

use super::class::{Class, Symbol, Symbols};
use super::program::{Address, Instruction};
use super::text::Character;

const FEWEST_WORTH_CHECKING: usize = 3;

pub(super) struct Leading {
    /// For each symbol, bit `n` says whether it can stand `n` characters into a match.
    places: [u8; Symbol::COUNT],
    length: usize,
}

impl Leading {
    /// `None` if matches can be too short for it to help.
    pub fn of(instructions: &[Instruction], classes: &[Class]) -> Option<Box<Self>> {
        let mut addresses = vec![0];
        let steps = std::iter::from_fn(|| step(instructions, classes, &mut addresses));
        let sets: Vec<Symbols> = steps.take(u8::BITS as usize).collect();
        let places_of = |code: usize| {
            sets.iter().rfold(0, |places, set| places << 1 | u8::from(set.contains(Symbol::of(code as u32))))
        };
        let build = || Box::new(Self { places: std::array::from_fn(places_of), length: sets.len() });
        (sets.len() >= FEWEST_WORTH_CHECKING).then(build)
    }

    #[inline]
    pub fn find<C: Character>(&self, text: &[C]) -> Option<usize> {
        let (mut reached, complete) = (0_u8, 1 << (self.length - 1));
        let last = text.iter().position(|&character| {
            reached = (reached << 1 | 1) & self.places[Symbol::of(character.into()).index()];
            reached & complete != 0
        })?;
        Some(last + 1 - self.length)
    }
}

/// Moves `addresses` on by one character, and gives a superset of the symbols that it can be. `None` if there may be
/// no further character.
fn step(instructions: &[Instruction], classes: &[Class], addresses: &mut Vec<Address>) -> Option<Symbols> {
    let mut pending = std::mem::take(addresses);
    let mut seen = vec![false; instructions.len()];
    let mut symbols = Symbols::default();
    while let Some(address) = pending.pop() {
        if std::mem::replace(&mut seen[address as usize], true) {
            continue;
        }
        let next = address + 1;
        match instructions[address as usize] {
            Instruction::Accept | Instruction::SameAsGroup { .. } | Instruction::EndLook { .. } => return None,
            Instruction::Literal(code) => {
                symbols = symbols.with(Symbol::of(code));
                addresses.push(next);
            }
            Instruction::Class(class) => {
                symbols = symbols.union(classes[class as usize].symbols);
                addresses.push(next);
            }
            Instruction::Run { class, bounds, .. } => {
                symbols = symbols.union(classes[class as usize].symbols);
                addresses.extend([address, next]);
                pending.extend((bounds.min == 0).then_some(next));
            }
            other => pending.extend(other.ways_on(address).into_iter().flatten()),
        }
    }
    Some(symbols)
}
