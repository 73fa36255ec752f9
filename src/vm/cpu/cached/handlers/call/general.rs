//! Calls of any callable, and calls with keywords, `*args` and `**kwargs`. The variant counts the keywords.

use super::{Cpu, Flow, STRIDE, Slot, above, callee, function};
use crate::cpu::frame::{self, Exit, Started};
use crate::cpu::operations::call::{self, Keywords, Positional, PythonCall};
use crate::prelude::*;

/// How many items of `*args` go on the stack like other arguments.
const MOST_SPREAD: usize = 16;

#[inline(never)]
pub unsafe fn any<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    cpu.save();
    if IS_METHOD && cpu.left().tag() == Tag::Type && check_receiver(cpu) {
        return function::<true>(cpu);
    }
    let (callee, count) = callee::<IS_METHOD>(cpu);
    go_on(cpu, start(cpu, callee, count, &[]))
}

/// Turns a class and its function, as in `Base.__init__(self)`, into a callable alone. That is the function itself if
/// the first argument is an instance of the class, and otherwise an unbound method, which knows what else to try.
#[inline(always)]
unsafe fn check_receiver(cpu: Cpu) -> bool {
    let class = cpu.take(cpu.uop().left);
    let function = cpu.uop().left + STRIDE;
    let first = cpu.window(function + STRIDE, cpu.uop().right as usize).first().and_then(Value::exact::<Instance>);
    let fits = first.zip(class.exact()).is_some_and(|(first, class)| first.own_class().is_subtype_of(class));
    if !fits {
        cpu.fill(function, Value::new(Method { function: cpu.take(function), receiver: Value::UNBOUND, class }));
    }
    fits
}

/// Takes out the keywords that follow the positional arguments, whose registers the callee will need.
#[inline(always)]
unsafe fn take_keywords(cpu: Cpu, first: Slot, keywords: &mut Keywords) {
    let pairs = cpu.window(first, 2 * usize::from(cpu.uop().variant.get())).as_chunks_mut().0;
    pairs.iter_mut().for_each(|[name, value]| keywords.push([name.vacate(), value.vacate()]));
}

pub unsafe fn with_keywords<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    cpu.save();
    if IS_METHOD && cpu.left().tag() == Tag::Type {
        check_receiver(cpu);
    }
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let mut keywords = Keywords::new();
    take_keywords(cpu, above(callee, count + 1), &mut keywords);
    let started =
        call::order_keywords(cpu.get(callee), &mut keywords).and_then(|()| start(cpu, callee, count, &keywords));
    drop(keywords);
    go_on(cpu, started)
}

pub unsafe fn spread<const HAS_SEQUENCE: bool, const HAS_MAPPING: bool>(cpu: Cpu) -> Flow {
    cpu.save();
    go_on(cpu, start_spreading(cpu, HAS_SEQUENCE, HAS_MAPPING))
}

#[inline(always)]
unsafe fn start_spreading(cpu: Cpu, has_sequence: bool, has_mapping: bool) -> Result<Started> {
    let (callee, count) = callee::<false>(cpu);
    let mut keywords = Keywords::new();
    let end = above(callee, count + 1);
    take_keywords(cpu, end, &mut keywords);
    let stars = above(end, 2 * keywords.len());
    let sequence = has_sequence.then(|| cpu.take(stars));
    let mapping = has_mapping.then(|| cpu.take(above(stars, has_sequence.into())));
    if let Some(mapping) = mapping {
        call::spread_mapping(cpu.get(callee), &mapping, &mut keywords)?;
    }
    let Some(sequence) = sequence else { return start(cpu, callee, count, &keywords) };
    let more = call::spread_sequence(cpu.get(callee), &sequence)?;
    drop(sequence);
    let total = count + more.len();
    if more.len() <= MOST_SPREAD && frame::current().code().cache.claim_registers((end / STRIDE) as usize + more.len())
    {
        cpu.window(end, more.len())
            .iter_mut()
            .zip(more.iter())
            .for_each(|(register, item)| register.overwrite(item.clone()));
        drop(more);
        return start(cpu, callee, total, &keywords);
    }
    let mut positional: Positional = cpu.window(callee + STRIDE, count).iter_mut().map(Value::vacate).collect();
    positional.extend(more.iter().cloned());
    drop(more);
    call::call(cpu.take(callee), &mut positional, &keywords).map(Started::Finished)
}

/// Begins a call, and leaves none of its registers to be released.
#[inline(always)]
unsafe fn start(cpu: Cpu, callee: Slot, count: usize, keywords: &[[Value; 2]]) -> Result<Started> {
    let callable = cpu.get(callee);
    let positional = &*cpu.window(callee + STRIDE, count);
    let Some(PythonCall { function, receiver, constructed }) = call::resolve(callable, positional.first()) else {
        let outcome = callable.call_with(Args { positional, keywords });
        cpu.clear(callee, count + 1);
        return outcome.map(Started::Finished);
    };
    let (first, count) = if receiver.is_some() { (callee, count + 1) } else { (callee + STRIDE, count) };
    drop(cpu.replace(callee, receiver.unwrap_or(Value::UNBOUND)));
    frame::start(function, cpu.address(first), count, keywords, constructed.map_or(Exit::Caller, Exit::Constructor))
}

#[inline(always)]
unsafe fn go_on(cpu: Cpu, started: Result<Started>) -> Flow {
    match started {
        Ok(Started::Running(entered)) => entered.pause(),
        Ok(Started::Finished(result)) => {
            drop(cpu.deliver(result));
            cpu.advance().poll()
        }
        Err(error) => cpu.raise(error),
    }
}
