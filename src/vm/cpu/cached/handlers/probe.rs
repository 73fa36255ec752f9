//! The probes of profiled code, and the labels at which it enters machine code. Each has the address of its site.

use super::{Cpu, Flow, STRIDE, exit, jump};
use crate::cpu::cached::micro_op::{Call, MicroOp, Register};
use crate::cpu::cached::profile::{Link, Site, SiteId};
use crate::cpu::tiering::RETURNED;
use crate::cpu::{Generator, frame};
use crate::machine::vm;
use crate::memory::safepoint;
use crate::object::sequence::{Enumerate, PositionIterator};
use crate::prelude::*;

#[inline(always)]
unsafe fn site<'a>(cpu: Cpu) -> &'a Site {
    &*cpu.uop().cached_address()
}

#[inline(always)]
unsafe fn value_in<'a>(cpu: Cpu, register: Register) -> &'a Value {
    cpu.get(register.0 * STRIDE)
}

pub unsafe fn enter(cpu: Cpu) -> Flow {
    let site = site(cpu);
    if let Some(native) = site.entry.native() {
        let pc = native(cpu.address(0));
        return if pc == RETURNED { exit::finish_native_return(cpu) } else { Flow::at(pc) };
    }
    site.count.update(|count| count.saturating_add(1));
    if site.entry.pass() { visit(cpu) } else { cpu.next() }
}

#[cold]
#[inline(never)]
unsafe fn visit(cpu: Cpu) -> Flow {
    let (frame, site) = (cpu.save(), site(cpu));
    if frame.code().cache.is_profiled() {
        vm().tiering.visit(frame, site);
    }
    match site.step.op {
        _ if site.entry.native().is_some() => cpu.pause(),
        // The compiler has given up on this code.
        MicroOp::Label { place } if !frame.code().cache.is_profiled() && site.is_decoded_label() => {
            safepoint::count(site.step.cost.into());
            jump::arrive_at(frame, place).pause()
        }
        _ => cpu.advance().pause(),
    }
}

pub unsafe fn record_operands(cpu: Cpu) -> Flow {
    let site = site(cpu);
    site.count.update(|count| count.saturating_add(1));
    if let MicroOp::Call(call) = site.step.op {
        record_call(cpu, call);
        return cpu.next();
    }
    for (&register, seen) in site.registers.iter().zip(&site.operands) {
        if let Some(register) = register {
            seen.record(value_in(cpu, register));
        }
    }
    match site.step.op {
        MicroOp::NextItem { iterator, .. } => {
            let iterator = value_in(cpu, iterator);
            if let Some(iterator) =
                iterator.exact::<Enumerate>().map_or(iterator, |pairs| &pairs.source).exact::<PositionIterator>()
            {
                site.operands[1].record_tag(iterator.sequence_tag());
            }
        }
        MicroOp::Yield { .. } if frame::current().generator().is_some_and(Generator::has_sink) => {
            let destination = SiteId { index: site.id.index + 1, ..site.id };
            site.link.set(Some(Link { destination, cost: site.step.cost }));
        }
        MicroOp::WithCleanup { depth: depth @ 2.., .. } => {
            let method = Register(frame::current().code().cache.variable_count + depth - 2);
            site.operands[0].record(value_in(cpu, method));
            site.operands[1].record_tag(value_in(cpu, method.plus(1)).tag());
        }
        MicroOp::OnStack { first, count, .. } => {
            for (index, seen) in (0..count).zip(&site.operands) {
                seen.record_tag(value_in(cpu, first.plus(index)).tag());
            }
        }
        _ => {}
    }
    cpu.next()
}

unsafe fn record_call(cpu: Cpu, call: Call) {
    // In a pair, an unbound value or a class comes before a callable that takes no receiver.
    let is_shifted = call.is_method && matches!(value_in(cpu, call.callee).tag(), Tag::Unbound | Tag::Type);
    site(cpu).pair_head.update(|tags| tags.with(value_in(cpu, call.callee).tag()));
    let callee = call.callee.plus(is_shifted.into());
    let count = 1 + u32::from(call.positional) + u32::from(call.is_method && !is_shifted);
    for (index, seen) in (0..count).zip(&site(cpu).operands) {
        seen.record(value_in(cpu, callee.plus(index)));
    }
}

pub unsafe fn record_result(cpu: Cpu) -> Flow {
    let site = site(cpu);
    if let Some(register) = site.step.op.result() {
        site.result.update(|tags| tags.with(value_in(cpu, register).tag()));
    }
    cpu.next()
}
