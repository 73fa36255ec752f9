//! Jumps, and the stubs that become jumps once their destination is decoded.

use bytecode::Flags;

use super::{Cpu, Flow, Handler, flag, iterate};
use crate::cpu::cached::decode::Mode;
use crate::cpu::cached::micro_op::{Bound, Origin, Place, Target};
use crate::cpu::cached::profile::{Link, Site};
use crate::cpu::frame::{self, Frame};
use crate::memory::safepoint;

unsafe fn jump(cpu: Cpu) -> Flow {
    cpu.jump_to(cpu.uop().cached_address())
}

/// Hands control back to the machine code that had a detached micro-operation executed.
pub unsafe fn stop(cpu: Cpu) -> Flow {
    cpu.pause()
}

pub fn link_handler(names_are_globals: bool) -> Handler {
    if names_are_globals { link::<true> } else { link::<false> }
}

/// Turns this stub into a jump, and sends the branch that led to it straight to the destination.
///
/// The stub's origin is its place, and its guard what is bound. `right` is the distance back to any branch, the variant
/// says whether it leads backwards, and in profiled code it has the site that jumps.
unsafe fn link<const NAMES_ARE_GLOBALS: bool>(cpu: Cpu) -> Flow {
    let (stub, code) = (cpu.uop(), frame::current().code());
    let Origin { offset, floor, blocks, .. } = code.cache.origin_of(stub);
    let site = stub.cached_address::<Site>().as_ref();
    let target = Target { place: Place { offset, depth: floor, blocks }, bound: stub.guard() };
    let (address, skipped) =
        code.enter_at(target, Mode { names_are_globals: NAMES_ARE_GLOBALS, is_profiled: site.is_some() });
    let head = cpu.moved_to(address.uop);
    let branch = cpu.moved_to(cpu.pc().wrapping_byte_sub(stub.right as usize)).uop();
    if let (Some(site), Some(destination)) = (site, address.site) {
        site.link.set(Some(Link { destination, cost: branch.cost.get() - skipped }));
        if stub.variant.get() != 0 {
            code.cache.sites(destination.chunk)[destination.index as usize].entry.activate();
        }
    }
    let handler = if head.uop().has(flag::LOOP_HEAD) { iterate::handlers(head)[1] } else { jump };
    stub.specialize(handler, 0, address.uop.expose_provenance());
    stub.cost.update(|cost| cost - skipped);
    let distance = address.uop.addr().wrapping_sub(std::ptr::from_ref(branch).addr()) as isize;
    if let (1.., Ok(distance)) = (stub.right, i32::try_from(distance)) {
        branch.argument.set(distance as u32);
        branch.cost.update(|cost| cost - skipped);
    }
    cpu.pause()
}

/// The state at a place that is known only as the program runs, such as an exception's handler. All fuel is paid.
#[inline]
pub unsafe fn arrive_at(frame: &Frame, place: Place) -> Cpu {
    let cache = &frame.code().cache;
    let locals = std::slice::from_raw_parts(frame.registers(), cache.local_count.min(Bound::BITS) as usize);
    let bound = locals.iter().rfold(0, |bound, local| bound << 1 | Bound::from(!local.is_unbound()));
    let mode = Mode { names_are_globals: frame.names_are_globals(), is_profiled: cache.is_profiled() };
    let (uop, skipped) = frame.code().arrive_at(Target { place, bound }, mode);
    safepoint::count(-i64::from(skipped));
    Cpu::new(uop, frame.registers())
}

/// The state at a frame's first instruction.
#[inline]
pub unsafe fn beginning(frame: &Frame) -> Cpu {
    match frame.code().has(Flags::NEWLOCALS) {
        true => Cpu::new(frame.code().function_start(), frame.registers()),
        false => arrive_at(frame, Place::START),
    }
}

/// The same state among micro-operations with probes, if the code has become hot and a label lies here.
pub unsafe fn change_over_to_probes(cpu: Cpu) -> Cpu {
    let cache = &frame::current().code().cache;
    let Some((place, skipped)) = cache.is_profiled().then(|| cache.place_of_unprofiled(cpu.pc())).flatten() else {
        return cpu;
    };
    safepoint::count(skipped.into());
    arrive_at(frame::current(), place)
}
