//! Jumps, and the stubs that become jumps once their destination is decoded.

use super::iterate;
use crate::cpu::cache::{Bound, Place};
use crate::cpu::frame::{self, Frame};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::step;
use crate::cpu::uop::{Uop, consumes};

fn jump(cpu: Cpu) -> Flow {
    cpu.jump_to(cpu.uop().cached_address())
}

/// The place that a stub stands for.
pub fn place_of(stub: &Uop) -> Place {
    Place { offset: stub.offset, depth: stub.left, blocks: stub.blocks }
}

/// Turns this stub into a jump, and sends the branch that led to it straight to the destination.
pub fn link(cpu: Cpu) -> Flow {
    let (stub, frame) = (cpu.uop(), frame::current());
    let (destination, skipped) = frame.code.enter_at(place_of(stub), frame.names_are_globals(), stub.guard());
    let head = cpu.moved_to(destination);
    let handler = if head.uop().consumes & consumes::ITERATOR != 0 { iterate::handlers(head)[1] } else { jump };
    stub.specialize(handler, 0, destination.expose_provenance());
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
