//! Subscripts, displays and unpacking.

use super::call;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, consumes, form};
use crate::object::mapping::Set;
use crate::prelude::*;

pub fn item_handler(form: u8) -> Handler {
    if form == form::REGISTERS { learn_item::<{ form::REGISTERS }> } else { learn_item::<{ form::RIGHT_CONSTANT }> }
}

/// Takes the handler for the type of this container.
#[inline(never)]
fn learn_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    cpu.uop().handler.set(match object.tag() {
        Tag::List => item::<FORM, { Tag::List as u8 }>,
        Tag::Tuple => item::<FORM, { Tag::Tuple as u8 }>,
        Tag::Str => item::<FORM, { Tag::Str as u8 }>,
        Tag::Unicode => item::<FORM, { Tag::Unicode as u8 }>,
        Tag::Dict => dict_item::<FORM>,
        _ => learn_item::<FORM>,
    });
    any_item(cpu, object, key)
}

fn item<const FORM: u8, const TAG: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    if object.tag() as u32 != u32::from(TAG) {
        return learn_item::<FORM>(cpu);
    }
    if let Some(index) = key.exact_int()
        && let Some(item) = object.stored_item_at(index)
    {
        return cpu.finish(consumes::LEFT, item);
    }
    any_item(cpu, object, key)
}

fn dict_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    let Some(dict) = object.exact::<Dict>() else { return learn_item::<FORM>(cpu) };
    match dict.get_if_fast(key) {
        Some(Some(value)) => cpu.finish(consumes::LEFT | consumes::RIGHT, value),
        _ => search_dict(cpu, dict, key),
    }
}

#[inline(never)]
fn search_dict(cpu: Cpu, dict: &Dict, key: &Value) -> Flow {
    cpu.save();
    match dict.get(key) {
        Ok(Some(value)) => cpu.complete(Ok(value)),
        Ok(None) => cpu.raise(KEY_ERROR.error(key)),
        Err(error) => cpu.raise(error),
    }
}

#[inline(never)]
fn any_item(cpu: Cpu, object: &Value, key: &Value) -> Flow {
    cpu.save();
    if object.tag() == Tag::Instance
        && let Some(method) = object.class().lookup(name!("__getitem__"))
        && let Some(entered) = call::in_place_of(cpu, &method, [object, key])
    {
        return entered;
    }
    cpu.complete(object.item(key))
}

pub fn set_item_handler(form: u8) -> Handler {
    if form == form::REGISTERS { set_item::<{ form::REGISTERS }> } else { set_item::<{ form::RIGHT_CONSTANT }> }
}

/// The third operand. It is cloned, since another operand may be the same temporary.
#[inline(always)]
fn with_stored_value(cpu: Cpu, store: impl FnOnce(Value) -> Result<()>) -> Flow {
    let register = cpu.uop().target.get();
    cpu.save();
    let outcome = store(cpu.get(register).clone());
    if cpu.uop().consumes & consumes::TARGET != 0 {
        drop(cpu.take(register));
    }
    cpu.conclude(outcome)
}

fn set_item<const FORM: u8>(cpu: Cpu) -> Flow {
    let (object, key) = cpu.operands::<FORM>();
    if let (Some(list), Some(index)) = (object.exact::<List>(), key.exact_int())
        && let Some(mut place) = list.place_at(index)
        && cpu.uop().target.get() != cpu.uop().left
        && cpu.release_quickly(consumes::LEFT)
    {
        let old = place.exchange(cpu.claim(cpu.uop().target.get(), consumes::TARGET));
        drop(place);
        return cpu.advance().dispatch_dropping(old);
    }
    if object.tag() == Tag::Dict { set_dict_item(cpu, object, key) } else { set_any_item(cpu, object, key) }
}

#[inline(never)]
fn set_dict_item(cpu: Cpu, object: &Value, key: &Value) -> Flow {
    let (uop, stored) = (cpu.uop(), cpu.uop().target.get());
    if let Some(dict) = object.exact::<Dict>()
        && let Some(Some(position)) = dict.table.position_if_fast(key)
        && stored != uop.left
        && (stored != uop.right || uop.consumes & (consumes::RIGHT | consumes::TARGET) == 0)
        && (uop.consumes & consumes::LEFT == 0 || object.reference_count() > 1)
        && cpu.release_quickly(consumes::RIGHT)
        && cpu.release_quickly(consumes::LEFT)
    {
        return cpu.advance().dispatch_dropping(dict.table.replace_at(position, cpu.claim(stored, consumes::TARGET)));
    }
    set_any_item(cpu, object, key)
}

#[inline(never)]
fn set_any_item(cpu: Cpu, object: &Value, key: &Value) -> Flow {
    with_stored_value(cpu, |value| match (object.exact::<Dict>(), object.exact::<List>(), key.plain_i64()) {
        (Some(dict), ..) => dict.set(key.clone(), value),
        (_, Some(list), Some(index)) => {
            list.swap_at(index, value).map(drop).or_else(|value| object.set_item(key, value))
        }
        _ => object.set_item(key, value),
    })
}

fn display<'a, T: Payload>(cpu: Cpu) -> Result<&'a T> {
    let wrong =
        || cpu.fault(format_args!("it adds to '{}', not to a {}", cpu.left().type_name(), T::definition().name));
    cpu.left().get().ok_or_else(wrong)
}

pub fn append(cpu: Cpu) -> Flow {
    cpu.conclude(display::<List>(cpu).map(|list| list.push(cpu.claim(cpu.uop().right, consumes::RIGHT))))
}

pub fn add_member(cpu: Cpu) -> Flow {
    cpu.save();
    cpu.conclude(display::<Set>(cpu).and_then(|set| set.add(cpu.right().clone())))
}

pub fn add_pair(cpu: Cpu) -> Flow {
    with_stored_value(cpu, |value| display::<Dict>(cpu)?.set(cpu.right().clone(), value))
}

#[inline(always)]
fn gathered(cpu: Cpu) -> impl ExactSizeIterator<Item = Value> {
    cpu.window(cpu.uop().left, cpu.uop().right as usize).iter_mut().map(Value::vacate)
}

pub fn build_tuple(cpu: Cpu) -> Flow {
    cpu.give(Tuple::new(gathered(cpu)).into())
}

pub fn build_list(cpu: Cpu) -> Flow {
    cpu.complete(Ok(List::new(gathered(cpu).collect()).into()))
}

/// The most items that [`unpack`] can send to registers of any kind.
pub const MOST_ADDRESSED: usize = 4;

pub fn unpack_handler(count: usize) -> Handler {
    match count {
        2 => unpack::<2>,
        3 => unpack::<3>,
        4 => unpack::<MOST_ADDRESSED>,
        _ => |cpu| unpack_any(cpu, cpu.claim(cpu.uop().left, consumes::LEFT)),
    }
}

fn unpack<const COUNT: usize>(cpu: Cpu) -> Flow {
    let source = cpu.claim(cpu.uop().left, consumes::LEFT);
    let Some(items) = source.exact::<Tuple>().and_then(|items| items.as_array::<COUNT>()) else {
        return unpack_any(cpu, source);
    };
    for (index, item) in items.iter().enumerate() {
        drop(cpu.replace(cpu.uop().listed_register(index), item.clone()));
    }
    drop(source);
    cpu.advance().poll_and_dispatch()
}

/// The first of many items ends up on top of the stack.
#[inline(always)]
fn spread(cpu: Cpu, items: impl Iterator<Item = Value>) {
    let (uop, count) = (cpu.uop(), cpu.uop().right as usize);
    for (index, item) in (0..count).zip(items) {
        let on_stack = || Cpu::above(uop.target.get(), count - 1 - index);
        drop(cpu.replace(if count <= MOST_ADDRESSED { uop.listed_register(index) } else { on_stack() }, item));
    }
}

#[inline(never)]
fn unpack_any(cpu: Cpu, source: Value) -> Flow {
    cpu.save();
    let wanted = cpu.uop().right as usize;
    match (source.exact::<Tuple>(), source.exact::<List>()) {
        (Some(items), _) if items.len() == wanted => spread(cpu, items.iter().cloned()),
        (_, Some(list)) if list.len() == wanted => spread(cpu, list.iter()),
        _ => match exactly(wanted, &source) {
            Ok(items) => spread(cpu, items.into_iter()),
            Err(error) => {
                drop(source);
                return cpu.raise(error);
            }
        },
    }
    drop(source);
    cpu.advance().poll()
}

fn exactly(wanted: usize, source: &Value) -> Result<Vec<Value>> {
    let items = source.iter()?.take(wanted + 1).collect::<Result<Vec<_>>>()?;
    match items.len() {
        found if found == wanted => Ok(items),
        found if found > wanted => Err(value_error!("too many values to unpack")),
        found => Err(value_error!("need more than {found} value{} to unpack", if found == 1 { "" } else { "s" })),
    }
}
