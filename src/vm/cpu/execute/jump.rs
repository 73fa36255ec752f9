//! Jumps, and the stubs that become jumps once their destination is decoded.

use super::iterate::for_iter;
use crate::vm::cpu::cache::{Bound, Place};
use crate::vm::cpu::frame::{self, Frame};
use crate::vm::cpu::machine::{Cpu, Flow};
use crate::vm::cpu::step;
use crate::vm::cpu::uop::{Handler, Uop};
use crate::vm::prelude::*;

fn jump(cpu: Cpu) -> Flow {
    cpu.jump_to(cpu.uop().cached_address())
}

/// The jump at the end of a `for` loop's body, with the loop's head built in.
fn jump_to_loop(cpu: Cpu) -> Flow {
    let head = cpu.moved_to(cpu.uop().cached_address());
    if budget::spend(cpu.uop().cost.get().into()) { head.attend() } else { for_iter(head) }
}

/// The place that a stub stands for.
pub fn place_of(stub: &Uop) -> Place {
    Place { offset: stub.offset, depth: stub.left, blocks: stub.blocks }
}

/// Turns this stub into a jump, and sends the branch that led to it straight to the destination.
pub fn link(cpu: Cpu) -> Flow {
    let (stub, frame) = (cpu.uop(), frame::current());
    let (destination, skipped) = frame.code.enter_at(place_of(stub), frame.names_are_globals(), stub.guard());
    let is_loop = std::ptr::fn_addr_eq(cpu.moved_to(destination).uop().handler.get(), for_iter as Handler);
    stub.specialize(if is_loop { jump_to_loop } else { jump }, 0, destination.expose_provenance());
    stub.cost.update(|cost| cost - skipped);
    let branch = std::ptr::from_ref(stub).wrapping_byte_sub(stub.right as usize);
    if let (1.., Ok(distance)) = (stub.right, i32::try_from(destination.addr().wrapping_sub(branch.addr()) as isize)) {
        let branch = cpu.moved_to(branch).uop();
        branch.target.set(distance as u32);
        branch.cost.update(|cost| cost - skipped);
    }
    cpu.pause()
}

/// The state at a place that is known only as the program runs, such as an exception's handler.
pub fn arrive_at(frame: &Frame, place: Place) -> Cpu {
    if step::is_on() {
        return step::arrive_at(frame, place);
    }
    let locals = frame.variables().iter().take(frame.code.cache.local_count.min(Bound::BITS) as usize);
    let bound = locals.rfold(0, |bound, local| bound << 1 | Bound::from(!local.is_unbound()));
    Cpu::new(frame.code.enter_at(place, frame.names_are_globals(), bound).0, frame.registers)
}
