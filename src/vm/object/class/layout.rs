//! What the instances of a class are made of.

use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    /// The built-in type whose value each instance wraps, in its first slot.
    pub payload: Option<&'static TypeDef>,
    /// The slots of an [`Instance`]: the wrapped value, the members of built-in bases, then `__slots__`.
    pub slots: u16,
    pub has_dict: bool,
    pub is_weak: bool,
}

impl Layout {
    pub(super) fn of(definition: &'static TypeDef, base: Self) -> Self {
        let payload = (!definition.is_plain).then_some(definition).or(base.payload);
        Self {
            payload,
            slots: base.slots.max(payload.is_some().into()) + definition.members.len() as u16,
            has_dict: base.has_dict || definition.has_dict,
            is_weak: base.is_weak || definition.is_weak,
        }
    }
}
