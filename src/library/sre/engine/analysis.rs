//! Works out which symbols each instruction can go on with, so that hopeless choices are not made.

use super::class::{Class, Symbol, Symbols};
use super::program::{Address, Anchor, Instruction};

/// For each instruction, a superset of the symbols at which going on from it can succeed.
pub(super) fn viable_symbols(instructions: &[Instruction], classes: &[Class]) -> Vec<Symbols> {
    let mut viable = vec![Symbols::ALL; instructions.len()];
    // Every sweep leaves a valid answer. The second sharpens the jumps back to a loop's start.
    for _ in 0..2 {
        for (address, &instruction) in instructions.iter().enumerate().rev() {
            viable[address] = viable_at(instruction, address as Address, classes, &viable);
        }
    }
    viable
}

fn viable_at(instruction: Instruction, address: Address, classes: &[Class], viable: &[Symbols]) -> Symbols {
    let at = |target: Address| viable[target as usize];
    let none = Symbols::default();
    match instruction {
        Instruction::Accept | Instruction::SameAsGroup { .. } | Instruction::EndLook { .. } => Symbols::ALL,
        Instruction::Literal(code) => none.with(Symbol::of(code)),
        Instruction::Class(class) => classes[class as usize].symbols,
        Instruction::Run { class, bounds, .. } => {
            classes[class as usize].symbols.union(if bounds.min == 0 { at(address + 1) } else { none })
        }
        Instruction::Anchor(Anchor::TextEnd) => none.with(Symbol::END),
        Instruction::Anchor(Anchor::LastLineEnd | Anchor::LineEnd) => {
            none.with(Symbol::END).with(Symbol::of(b'\n'.into()))
        }
        other => other.ways_on(address).into_iter().flatten().map(at).fold(none, Symbols::union),
    }
}

/// Marks the runs that are followed by something which none of their characters can start.
pub(super) fn mark_possessive_runs(instructions: &mut [Instruction], classes: &[Class], viable: &[Symbols]) {
    for (instruction, following) in instructions.iter_mut().zip(&viable[1..]) {
        if let Instruction::Run { class, bounds, possessive } = instruction {
            *possessive = bounds.min == bounds.max || !classes[*class as usize].symbols.overlaps(following);
        }
    }
}
