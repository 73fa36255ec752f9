//! `type`, `isinstance`, `super` and `__new__`, which are settled here once the classes are known.

use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::attributes::{CORE_DATA, example_of};
use super::builtins::Given;
use super::state::*;
use super::{Translator, require};
use crate::helpers;

impl Translator<'_> {
    pub fn class_of_argument(&mut self, given: &Given) -> Option<Ref<Type>> {
        match self.narrow_argument(given, 0, CORE_DATA.with(Tag::Instance))? {
            Tag::Instance => {
                self.narrow_shape(given.slots[0], given.seen(0)?).map(|shape| self.shapes[shape].0.clone())
            }
            tag => Some(example_of(tag)?.class().to_ref()),
        }
    }

    pub fn is_instance(&mut self, given: &Given) -> Option<()> {
        let wanted = self
            .narrow_argument(given, 1, Tags::of(Tag::Type))
            .and_then(|_| self.narrow_object(given.slots[1], given.seen(1)?));
        let is_varied = given.seen(0)?.samples().len() > 4 && self.known_shape(given.slots[0]).is_none();
        if let Some(wanted) = wanted.as_ref().and_then(Value::exact::<Type>).filter(|_| !is_varied)
            && let Some(own) = self.class_of_argument(given)
        {
            self.rely_on(wanted);
            self.rely_on(Payload::class(wanted));
            let is_plain = !wanted.is_classic()
                && Payload::class(wanted).traits().plain_instance_check
                && own.traits().plain_class;
            if own.is_classic() && wanted.is_classic() || !own.is_classic() && is_plain {
                self.put_constant(RESULT, &Value::bool(own.is_subtype_of(wanted)));
                return Some(());
            }
        }
        self.call_helper(helpers::is_instance, given.slots, 0, Tags::of(Tag::Bool));
        Some(())
    }

    pub fn make_super(&mut self, given: &Given) -> Option<()> {
        self.narrow_argument(given, 0, Tags::of(Tag::Type))?;
        let after = self.narrow_object(given.slots[0], given.seen(0)?)?;
        self.narrow_argument(given, 1, Tags::of(Tag::Instance))?;
        let shape = self.narrow_shape(given.slots[1], given.seen(1)?)?;
        let class = &self.shapes[shape].0;
        let after = after.exact::<Type>()?;
        require(!class.is_classic() && !after.is_classic() && class.is_subtype_of(after))?;
        self.put_virtual(RESULT, Kind::Super, given.slots);
        Some(())
    }

    /// `object.__new__(class)`, or `tuple.__new__(class, items)` as a named tuple calls it.
    pub fn allocate_for_class(&mut self, owner: &'static TypeDef, given: &Given) -> Option<()> {
        let &class = given.slots.first()?;
        self.narrow_argument(given, 0, Tags::of(Tag::Type))?;
        let class = self.narrow_object(class, given.seen(0)?)?.into_exact::<Type>().ok()?;
        require(!class.is_builtin() && !class.is_classic() && !class.traits().has_finalizer)?;
        let shape = self.shape_number(&class, class.empty_shape.clone());
        match (owner.name, given.slots) {
            ("object", [_]) if class.builtin_base().is_exactly(owner) && !class.is_abstract.get() => {
                (usize::from(class.layout.slots) <= MOST_FIELDS).then(|| self.put_bare_instance(RESULT, shape))?;
            }
            ("tuple", &[_, items]) if class.layout.payload == Some(owner) => {
                self.narrow_argument(given, 1, Tags::of(Tag::Tuple))?;
                // The tuple is its first slot.
                (class.layout.slots == 1).then(|| self.put_virtual(RESULT, Kind::Instance(shape), &[items]))?;
            }
            _ => return None,
        }
        self.finish()
    }
}
