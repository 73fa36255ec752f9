//! Displays, unpacking and the step of a loop.

use smallvec::SmallVec;

use crate::cpu::frame::Frame;
use crate::object::Packed;
use crate::object::mapping::Set;
use crate::prelude::*;

/// The list, set or dict that a display or a comprehension is building.
#[inline]
pub fn display<'a, T: Payload>(frame: &Frame, container: &'a Value) -> Result<&'a T> {
    let wanted = T::definition().name;
    container
        .get()
        .ok_or_else(|| frame.fault(format_args!("it adds to '{}', not to a {wanted}", container.type_name())))
}

/// An empty dict. CPython sizes the table for the items to come, which decides their order.
#[inline]
pub fn build_map(expected: u32) -> Result<Value> {
    let dict = Dict::new();
    let expected = expected.min(1 << 16) as usize;
    if expected > 5 {
        budget::charge_bytes(expected)?;
        dict.table.resize(expected);
    }
    Ok(dict.into())
}

pub fn build_set(members: &[Value]) -> Result<Value> {
    let set = Set::new();
    members.iter().try_for_each(|member| set.add(member.clone()))?;
    Ok(set.into())
}

/// From a start, a stop and perhaps a step.
pub fn build_slice(parts: &[Value]) -> Value {
    let [start, stop, step] = std::array::from_fn(|index| parts.get(index).into());
    Value::new(Slice { start, stop, step })
}

/// The items of a value that has exactly that many.
pub fn unpack(source: &Value, wanted: usize) -> Result<SmallVec<[Value; 8]>> {
    let items: SmallVec<_> = match (source.exact::<Tuple>(), source.exact::<List>()) {
        (Some(items), _) if items.len() == wanted => items.iter().cloned().collect(),
        (_, Some(list)) if list.len() == wanted => list.iter().collect(),
        _ => source.iter()?.take(wanted + 1).collect::<Result<_>>()?,
    };
    match items.len() {
        found if found == wanted => Ok(items),
        found if found > wanted => Err(value_error!("too many values to unpack")),
        found => Err(value_error!("need more than {found} value{} to unpack", if found == 1 { "" } else { "s" })),
    }
}

/// What `FOR_ITER` gets from an iterator: an item, or nothing at its end.
#[inline(always)]
pub fn next_item(frame: &Frame, iterator: &Value) -> Result<Option<Value>> {
    iterator.advance_builtin().unwrap_or_else(|| call_next(frame, iterator)).unpack()
}

#[inline(never)]
fn call_next(frame: &Frame, iterator: &Value) -> Packed {
    if iterator.is_iterator() || iterator.tag() == Tag::Instance {
        return Packed::of_item(iterator.next());
    }
    Packed::error(frame.fault(format_args!("FOR_ITER needs an iterator, not '{}'", iterator.type_name())))
}
