//! Subscripts, displays and unpacking.

use super::{Cpu, Flow, Handler, above, call, flag, form};
use crate::cpu::cached::micro_op::MOST_ADDRESSED;
use crate::cpu::operations::containers::{self, display};
use crate::object::mapping::Set;
use crate::prelude::*;

pub fn item_handler(form: u8) -> Handler {
    match form {
        form::REGISTERS => specialize_item::<{ form::REGISTERS }>,
        _ => specialize_item::<{ form::RIGHT_CONSTANT }>,
    }
}

/// Takes the handler for the type of this container.
#[inline(never)]
unsafe fn specialize_item<const FORM: u8>(cpu: Cpu) -> Flow {
    cpu.uop().handler.set(match cpu.left().tag() {
        Tag::List => item::<FORM, { Tag::List as u8 }>,
        Tag::Tuple => item::<FORM, { Tag::Tuple as u8 }>,
        Tag::Str => item::<FORM, { Tag::Str as u8 }>,
        Tag::Unicode => item::<FORM, { Tag::Unicode as u8 }>,
        Tag::Dict => dict_item::<FORM>,
        _ => specialize_item::<FORM>,
    });
    any_item(cpu)
}

unsafe fn item<const FORM: u8, const TAG: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    if object.tag() as u32 != u32::from(TAG) {
        return specialize_item::<FORM>(cpu);
    }
    if let Some(index) = key.exact_int()
        && let Some(item) = object.stored_item_at(index)
    {
        return cpu.finish(flag::OWNS_LEFT, item);
    }
    any_item(cpu)
}

unsafe fn dict_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    let Some(dict) = object.exact::<Dict>() else { return specialize_item::<FORM>(cpu) };
    match dict.get_if_fast(key) {
        Some(Some(value)) => cpu.finish(flag::OWNS_LEFT | flag::OWNS_RIGHT, value),
        _ => any_item(cpu),
    }
}

#[inline(never)]
unsafe fn any_item(cpu: Cpu) -> Flow {
    cpu.save();
    let (object, key) = cpu.any_operands();
    if object.tag() == Tag::Instance
        && let Some(method) = object.class().lookup(name!("__getitem__"))
        && let Some(entered) = call::enter_for_result(&method, [object, key])
    {
        cpu.release_operands();
        return entered.pause();
    }
    cpu.complete(object.item(key))
}

pub fn set_item_handler(form: u8) -> Handler {
    if form == form::REGISTERS { set_item::<{ form::REGISTERS }> } else { set_item::<{ form::RIGHT_CONSTANT }> }
}

/// Ends a store whose third operand has been cloned, since another operand may be the same temporary.
#[inline(always)]
unsafe fn conclude_store(cpu: Cpu, outcome: Result<()>) -> Flow {
    if cpu.uop().has(flag::OWNS_THIRD) {
        drop(cpu.take(cpu.argument()));
    }
    cpu.conclude(outcome)
}

unsafe fn set_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    let stored = cpu.argument();
    let is_dict = object.tag() == Tag::Dict;
    if let (Some(list), Some(index)) = (object.exact::<List>(), key.exact_int())
        && let Some(mut place) = list.place_at(index)
        && stored != cpu.uop().left
        && cpu.release_if_shared(flag::OWNS_LEFT)
    {
        let old = place.exchange(cpu.claim(stored, flag::OWNS_THIRD));
        drop(place);
        return cpu.advance().dispatch_dropping(old);
    }
    if is_dict { set_dict_item::<FORM>(cpu) } else { set_any_item(cpu) }
}

#[inline(never)]
unsafe fn set_dict_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let uop = cpu.uop();
    let stored = cpu.argument();
    let (object, key) = cpu.operands::<FORM>();
    if let Some(dict) = object.exact::<Dict>()
        && let Some(Some(position)) = dict.table.position_if_fast(key)
        && stored != uop.left
        && (stored != uop.right || !uop.has(flag::OWNS_RIGHT | flag::OWNS_THIRD))
        && (!uop.has(flag::OWNS_LEFT) || object.reference_count() > 1)
        && cpu.release_if_shared(flag::OWNS_RIGHT)
        && cpu.release_if_shared(flag::OWNS_LEFT)
    {
        return cpu.advance().dispatch_dropping(dict.table.replace_at(position, cpu.claim(stored, flag::OWNS_THIRD)));
    }
    set_any_item(cpu)
}

#[inline(never)]
unsafe fn set_any_item(cpu: Cpu) -> Flow {
    cpu.save();
    let (object, key) = cpu.any_operands();
    conclude_store(cpu, object.set_item(key, cpu.get(cpu.argument()).clone()))
}

pub unsafe fn append(cpu: Cpu) -> Flow {
    let item = cpu.claim_right();
    cpu.conclude(display::<List>(cpu.save(), cpu.left()).map(|list| list.push(item)))
}

pub unsafe fn add_member(cpu: Cpu) -> Flow {
    cpu.conclude(display::<Set>(cpu.save(), cpu.left()).and_then(|set| set.add(cpu.right().clone())))
}

pub unsafe fn add_pair(cpu: Cpu) -> Flow {
    let add = |dict: &Dict| dict.set(cpu.right().clone(), cpu.get(cpu.argument()).clone());
    conclude_store(cpu, display(cpu.save(), cpu.left()).and_then(add))
}

pub unsafe fn build_tuple(cpu: Cpu) -> Flow {
    cpu.give(Tuple::new(cpu.row().iter_mut().map(Value::vacate)).into())
}

pub unsafe fn build_list(cpu: Cpu) -> Flow {
    cpu.complete(Ok(List::new(cpu.row().iter_mut().map(Value::vacate).collect()).into()))
}

pub fn unpack_handler(count: usize) -> Handler {
    match count {
        2 => unpack::<2>,
        3 => unpack::<3>,
        4 => unpack::<MOST_ADDRESSED>,
        _ => unpack_any,
    }
}

unsafe fn unpack<const COUNT: usize>(cpu: Cpu) -> Flow {
    if cpu.left().exact::<Tuple>().is_none_or(|items| items.len() != COUNT) {
        return unpack_any(cpu);
    }
    let source = cpu.claim_left();
    for (index, item) in source.exact::<Tuple>().map_or(&[][..], |items| items).iter().enumerate().take(COUNT) {
        drop(cpu.replace(cpu.uop().listed_slot(index), item.clone()));
    }
    drop(source);
    cpu.advance().poll_and_dispatch()
}

#[inline(never)]
unsafe fn unpack_any(cpu: Cpu) -> Flow {
    cpu.save();
    let (uop, count) = (cpu.uop(), cpu.argument() as usize);
    let unpacked = containers::unpack(&cpu.claim_left(), count);
    let items = match unpacked {
        Ok(items) => items,
        Err(error) => return cpu.raise(error),
    };
    for (index, item) in items.into_iter().enumerate() {
        // The first of many items ends up on top of the stack.
        let slot =
            if count <= MOST_ADDRESSED { uop.listed_slot(index) } else { above(uop.listed_slot(0), count - 1 - index) };
        drop(cpu.replace(slot, item));
    }
    cpu.advance().poll()
}
