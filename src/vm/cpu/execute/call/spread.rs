//! Calls with `*args` and `**kwargs`.

use super::{Keywords, call, callee, returned, take_keywords};
use crate::cpu::frame;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::STRIDE;
use crate::prelude::*;

/// How many items of `*args` go on the stack like other arguments.
const MOST_SPREAD: usize = 16;

pub fn spread<const HAS_SEQUENCE: bool, const HAS_MAPPING: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<false>(cpu);
    cpu.save();
    let mut keywords = Keywords::new();
    take_keywords(cpu, Cpu::above(callee, count + 1), &mut keywords);
    let stars = Cpu::above(callee, count + 1 + 2 * keywords.len());
    let sequence = HAS_SEQUENCE.then(|| cpu.take(stars));
    let mapping = HAS_MAPPING.then(|| cpu.take(Cpu::above(stars, HAS_SEQUENCE.into())));
    let callable = cpu.get(callee);
    let gathered = mapping.map_or(Ok(()), |mapping| merge_keywords(callable, &mapping, &mut keywords));
    let more = match gathered.and_then(|()| sequence.map(|sequence| spread_sequence(callable, &sequence)).transpose()) {
        Ok(more) => more,
        Err(error) => return cpu.raise(error),
    };
    let more = more.as_ref().map_or(&[][..], |more| more);
    let end = Cpu::above(callee, count + 1);
    if more.len() <= MOST_SPREAD && frame::current().extend_to(cpu.address(end).wrapping_add(more.len())) {
        cpu.window(end, more.len()).iter_mut().zip(more).for_each(|(register, item)| register.overwrite(item.clone()));
        return call(cpu, callee, count + more.len(), &keywords);
    }
    let positional: Vec<Value> = cpu.window(callee + STRIDE, count).iter().chain(more).cloned().collect();
    let outcome = callable.call_with(Args { positional: &positional, keywords: &keywords });
    drop((positional, keywords));
    returned(cpu, callee, count + 1, outcome)
}

fn spread_sequence(callable: &Value, sequence: &Value) -> Result<Ref<Tuple>> {
    if let Some(items) = sequence.get_ref() {
        return Ok(items);
    } else if sequence.supports(name!("__iter__")) || sequence.is_sequence() {
        return sequence.to_tuple();
    }
    Err(type_error!(
        "{} argument after * must be an iterable, not {}",
        callable.describe_callable(),
        sequence.type_name()
    ))
}

/// CPython passes the keywords through a dict, which gives them that order.
fn merge_keywords(callable: &Value, mapping: &Value, keywords: &mut Keywords) -> Result<()> {
    let mut all = mapping.get_ref::<Dict>().map_or_else(|| copy_mapping(callable, mapping), Ok)?;
    if all.len() == 0 && keywords.len() < 2 {
        return Ok(());
    } else if !keywords.is_empty() {
        all = all.copy()?;
    }
    for [name, value] in keywords.drain(..).rev() {
        if all.contains(&name)? {
            let (function, name) = (callable.describe_callable(), name.str()?);
            return Err(type_error!("{function} got multiple values for keyword argument '{name}'"));
        }
        all.set(name, value)?;
    }
    budget::charge(all.len())?;
    all.items().for_each(|(name, value)| keywords.push([name, value]));
    Ok(())
}

fn copy_mapping(callable: &Value, mapping: &Value) -> Result<Ref<Dict>> {
    let Some(keys) = mapping.optional_attribute(name!("keys"))? else {
        let function = callable.describe_callable();
        return Err(type_error!("{function} argument after ** must be a mapping, not {}", mapping.type_name()));
    };
    let dict = Dict::new();
    for key in keys.call(&[])?.iter()? {
        let key = key?;
        dict.set(key.clone(), mapping.item(&key)?)?;
    }
    Ok(dict)
}
