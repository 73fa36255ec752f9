//! Moves between registers, and local and cell variables.

use super::{Cpu, Flow, Handler, above};
use crate::cpu::operations::variables;
use crate::object::ClosureCell;

pub unsafe fn constant(cpu: Cpu) -> Flow {
    cpu.give(cpu.uop().constant().clone())
}

pub unsafe fn copy(cpu: Cpu) -> Flow {
    cpu.give(cpu.left().clone())
}

/// The most values that one micro-operation pushes.
pub const MOST_PUSHED: usize = 4;

pub fn push_handler(count: usize) -> Handler {
    [push::<1>, push::<2>, push::<3>, push::<MOST_PUSHED>][count - 1]
}

/// Copies the listed registers to the top of the stack.
unsafe fn push<const COUNT: usize>(cpu: Cpu) -> Flow {
    let first = cpu.uop().result;
    for index in 0..COUNT {
        cpu.fill(above(first, index), cpu.get(cpu.uop().listed_slot(index)).clone());
    }
    cpu.next()
}

pub unsafe fn transfer(cpu: Cpu) -> Flow {
    cpu.give(cpu.take(cpu.uop().left))
}

pub unsafe fn swap(cpu: Cpu) -> Flow {
    let (left, right) = (cpu.uop().left, cpu.uop().right);
    cpu.fill(left, cpu.replace(right, cpu.take(left)));
    cpu.next()
}

pub unsafe fn clear(cpu: Cpu) -> Flow {
    cpu.advance().dispatch_dropping(cpu.take(cpu.uop().left))
}

pub unsafe fn check_bound(cpu: Cpu) -> Flow {
    if cpu.left().is_unbound() { unbound_local(cpu) } else { cpu.next() }
}

#[cold]
#[inline(never)]
unsafe fn unbound_local(cpu: Cpu) -> Flow {
    cpu.raise(variables::unbound_local(cpu.save(), cpu.argument()))
}

pub unsafe fn load_cell(cpu: Cpu) -> Flow {
    match cpu.left().exact::<ClosureCell>().and_then(|cell| cell.0.get().bound()) {
        Some(value) => cpu.give(value),
        None => empty_cell(cpu),
    }
}

#[cold]
#[inline(never)]
unsafe fn empty_cell(cpu: Cpu) -> Flow {
    cpu.raise(variables::empty_cell(cpu.save().code(), cpu.argument()))
}

pub unsafe fn store_cell(cpu: Cpu) -> Flow {
    let value = cpu.claim_right();
    let old = match cpu.left().exact::<ClosureCell>() {
        Some(cell) => cell.0.replace(value),
        None => value,
    };
    cpu.advance().dispatch_dropping(old)
}
