//! Moves between registers, and local and cell variables.

use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, STRIDE, consumes};
use crate::object::ClosureCell;
use crate::prelude::*;

pub fn constant(cpu: Cpu) -> Flow {
    cpu.give(cpu.uop().constant().clone())
}

pub fn copy(cpu: Cpu) -> Flow {
    cpu.give(cpu.left().clone())
}

/// The most values that one micro-operation pushes.
pub const MOST_PUSHED: usize = 4;

pub fn push_handler(count: usize) -> Handler {
    [push::<1>, push::<2>, push::<3>, push::<MOST_PUSHED>][count - 1]
}

/// Copies the listed registers to the top of the stack.
fn push<const COUNT: usize>(cpu: Cpu) -> Flow {
    let first = cpu.uop().target.get();
    (0..COUNT).for_each(|index| cpu.fill(Cpu::above(first, index), cpu.get(cpu.uop().listed_register(index)).clone()));
    cpu.next()
}

pub fn transfer(cpu: Cpu) -> Flow {
    cpu.give(cpu.take(cpu.uop().left))
}

pub fn swap(cpu: Cpu) -> Flow {
    let (left, right) = (cpu.uop().left, cpu.uop().right);
    cpu.fill(left, cpu.replace(right, cpu.take(left)));
    cpu.next()
}

pub fn clear(cpu: Cpu) -> Flow {
    cpu.advance().dispatch_dropping(cpu.take(cpu.uop().left))
}

pub fn check_bound(cpu: Cpu) -> Flow {
    if cpu.left().is_unbound() { unbound_local(cpu) } else { cpu.next() }
}

#[cold]
#[inline(never)]
fn unbound_local(cpu: Cpu) -> Flow {
    let index = (cpu.uop().left / STRIDE) as usize;
    let error = match cpu.save().code.locals.get(index) {
        Some(name) => used_before_assignment(name),
        None => cpu.fault(format_args!("local {index} has no value and no name")),
    };
    cpu.raise(error)
}

fn used_before_assignment(name: &Str) -> Error {
    UNBOUND_LOCAL_ERROR.error(format!("local variable '{name}' referenced before assignment"))
}

pub fn load_cell(cpu: Cpu) -> Flow {
    match cpu.left().exact::<ClosureCell>().and_then(|cell| cell.0.get().bound()) {
        Some(value) => cpu.give(value),
        None => empty_cell(cpu),
    }
}

#[cold]
#[inline(never)]
fn empty_cell(cpu: Cpu) -> Flow {
    let (code, index) = (&cpu.save().code, cpu.uop().right as usize);
    let error = code.cell_vars.get(index).map(|name| used_before_assignment(name)).unwrap_or_else(|| {
        let name = &code.free_vars[index - code.cell_vars.len()];
        NAME_ERROR.error(format!("free variable '{name}' referenced before assignment in enclosing scope"))
    });
    cpu.raise(error)
}

pub fn store_cell(cpu: Cpu) -> Flow {
    let value = cpu.claim(cpu.uop().left, consumes::LEFT);
    let old = match cpu.right().exact::<ClosureCell>() {
        Some(cell) => cell.0.replace(value),
        None => value,
    };
    cpu.advance().dispatch_dropping(old)
}
