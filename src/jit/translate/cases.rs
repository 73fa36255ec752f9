//! Turning the profile into knowledge: a guard where a site has seen one case, and a path for each where it has seen more.
//!
//! A path that is split off does the step again from its beginning, so all of this comes before the step's effects.

use std::any::TypeId;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::profile::{Sample, Seen, Tags};
use vm::cpu::layout::{self, InstanceLayout, PAYLOAD};
use vm::object::class::Shape;
use vm::object::mapping::DICT;
use vm::object::sequence::{LIST, TUPLE};
use vm::prelude::*;

use super::Translator;
use super::emit::address_of;
use super::state::*;

/// The most tags that get a path each.
const MOST_TAGS: u32 = 4;

impl Translator<'_> {
    /// Changes what is known about a value, in all the slots that hold it.
    pub fn learn(&mut self, slot: SlotId, change: impl Fn(&mut Slot)) {
        let identity = self.slot(slot).identity;
        self.state.slots.iter_mut().filter(|slot| slot.identity == identity).for_each(change);
    }

    fn learn_tags(&mut self, slot: SlotId, tags: Tags) {
        self.learn(slot, |slot| {
            if slot.tags.intersection(tags) != Tags::NONE {
                slot.tags = slot.tags.intersection(tags);
            }
            // Its lender may now change unnoticed, so where paths meet it must not pass for lent.
            if let (false, Form::Loaded(Loaded { hold: hold @ Hold::Lent(_), .. })) =
                (slot.may_be_object(), &mut slot.form)
            {
                *hold = Hold::Pinned;
            }
        });
    }

    /// Goes on where the condition holds, and leaves the other case for later, after `exclude` has noted that.
    fn split(&mut self, condition: ir::Value, exclude: impl FnOnce(&mut Self)) {
        let (otherwise, state) = (self.new_block(), self.state.clone());
        self.continue_if(condition, true, otherwise);
        exclude(self);
        let state = std::mem::replace(&mut self.state, state);
        self.forks.push(Path { block: otherwise, state });
    }

    fn has_tag_among(&mut self, slot: SlotId, tags: Tags) -> ir::Value {
        let (tag, others) =
            (self.tag_of(slot), self.tags(slot).iter().filter(|&tag| !tags.contains(tag)).collect::<Vec<_>>());
        match (tags.only(), &others[..]) {
            (Some(only), _) => self.test(IntCC::Equal, tag, only as i64),
            (_, &[other]) => self.test(IntCC::NotEqual, tag, other as i64),
            _ => {
                let all = self.ins().iconst(I32, i64::from(tags.bits()));
                let shifted = self.ins().ushr(all, tag);
                self.ins().band_imm_u(shifted, 1)
            }
        }
    }

    /// Declines if the slot cannot have one of those tags.
    pub fn guard_tags(&mut self, slot: SlotId, tags: Tags) -> Option<()> {
        if self.slot(slot).form == Form::Dead {
            self.load(slot);
        }
        let possible = self.tags(slot).intersection(tags);
        if possible == Tags::NONE {
            return None;
        } else if possible != self.tags(slot) {
            let holds = self.has_tag_among(slot, possible);
            self.guard_is(holds, true);
            self.learn_tags(slot, possible);
        }
        Some(())
    }

    pub fn guard_tag(&mut self, slot: SlotId, tag: Tag) -> Option<()> {
        self.guard_tags(slot, Tags::of(tag))
    }

    /// The tags that the slot is likely to have.
    pub fn likely(&self, slot: SlotId, seen: Tags) -> Tags {
        let both = self.tags(slot).intersection(seen);
        if both == Tags::NONE { self.tags(slot) } else { both }
    }

    /// Whether the slot has that tag, on this path.
    pub fn split_on_tag(&mut self, slot: SlotId, tag: Tag) -> bool {
        if self.tags(slot).contains(tag) && self.tags(slot).only().is_none() {
            let has_it = self.has_tag_among(slot, Tags::of(tag));
            self.split(has_it, |this| {
                this.learn_tags(slot, Tags::ALL.without(tag));
                this.state.excluded.push((this.slot(slot).identity, tag as u64));
            });
            self.learn_tags(slot, Tags::of(tag));
        }
        self.tags(slot).contains(tag)
    }

    /// The slot's tag on this path, if that is one of those that the caller has `handled`.
    pub fn narrow(&mut self, slot: SlotId, seen: Tags, handled: Tags) -> Option<Tag> {
        let likely = self.likely(slot, seen);
        let cases = likely.intersection(handled);
        let tag = cases.iter().next().filter(|_| cases.bits().count_ones() <= MOST_TAGS)?;
        if likely.only().is_some() {
            self.guard_tag(slot, tag)?
        } else {
            _ = self.split_on_tag(slot, tag)
        }
        Some(tag)
    }

    /// Picks the case for this path by comparing `word` with each one's key. With `is_open`, a last path gets none.
    pub fn choose<T>(&mut self, slot: SlotId, word: ir::Value, cases: Vec<(u64, T)>, is_open: bool) -> Option<T> {
        let identity = self.slot(slot).identity;
        let mut left: Vec<_> =
            cases.into_iter().filter(|(key, _)| !self.state.excluded.contains(&(identity, *key))).collect();
        let key = left.first()?.0;
        let matches = self.test(IntCC::Equal, word, key as i64);
        if is_open || left.iter().any(|(other, _)| *other != key) {
            self.split(matches, |this| this.state.excluded.push((identity, key)));
        } else {
            self.guard_is(matches, true);
        }
        Some(left.swap_remove(0).1)
    }

    /// Goes on where the condition holds. Where it does not, another path does the step again, and gets `None` here.
    pub fn split_off_unless(&mut self, slot: SlotId, test: impl FnOnce(&mut Self) -> ir::Value) -> Option<ir::Value> {
        let case = (self.slot(slot).identity, u64::MAX);
        let condition = (!self.state.excluded.contains(&case)).then(|| test(self))?;
        self.split(condition, |this| this.state.excluded.push(case));
        Some(condition)
    }

    /// The address of an object without a tag of its own. Exits unless it has that payload.
    pub fn guard_payload(&mut self, slot: SlotId, payload: TypeId) -> ir::Value {
        let object = self.bits_of(slot);
        let kind = self.read_word(object, layout::KIND);
        for (offset, expected) in [0, 8].into_iter().zip(layout::words_of(payload)) {
            let found = self.read_word(kind, layout::PAYLOAD_ID + offset);
            self.guard(IntCC::Equal, found, expected as i64);
        }
        object
    }

    /// Puts the tuple, list or dict inside an instance in [`RECEIVER`], if its class leaves that method as the type has it.
    pub fn unwrap_instance(&mut self, slot: SlotId, seen: &Seen, method: &Str, wanted: Tags) -> Option<Tag> {
        let shape = self.narrow_shape(slot, seen)?;
        let class = &self.shapes[shape].0;
        let wrapped = class.layout.payload.filter(|&wrapped| class.inherits(method, wrapped))?;
        let known = [(&TUPLE, Tag::Tuple), (&LIST, Tag::List), (&DICT, Tag::Dict)];
        let (_, tag) = known.into_iter().find(|&(definition, tag)| definition == wrapped && wanted.contains(tag))?;
        self.release(RECEIVER);
        if let Some((instance, _)) = self.virtual_in(slot) {
            self.copy(field_slot(instance, 0), RECEIVER);
        } else {
            let instance = self.bits_of(slot);
            self.read_value(RECEIVER, (instance, PAYLOAD + InstanceLayout::TAIL), Tags::of(tag), Hold::Fleeting);
        }
        Some(tag)
    }

    pub fn shape_number(&mut self, class: &Type, shape: Rc<Shape>) -> usize {
        self.shapes.iter().position(|(_, known)| Rc::ptr_eq(known, &shape)).unwrap_or_else(|| {
            self.rely_on(class);
            self.kept.shapes.push(shape.clone());
            self.shapes.push((class.to_ref(), shape));
            self.shapes.len() - 1
        })
    }

    pub fn rely_on(&mut self, class: &Type) {
        class.assume_unchanged(&self.unit.assumptions);
    }

    pub fn known_shape(&self, slot: SlotId) -> Option<usize> {
        match self.virtual_in(slot) {
            Some((_, Virtual { kind: Kind::Instance(shape), .. })) => Some(shape),
            _ => self.slot(slot).shape,
        }
    }

    /// The shape, on this path, of a slot that holds an instance.
    pub fn narrow_shape(&mut self, slot: SlotId, seen: &Seen) -> Option<usize> {
        if let Some(shape) = self.known_shape(slot) {
            return Some(shape);
        }
        let case_of = |sample| match sample {
            Sample::Instance { class, shape, .. } => {
                Some((address_of(Rc::as_ptr(&shape)), (class.upgrade()?.into_exact::<Type>().ok()?, shape)))
            }
            _ => None,
        };
        let cases = seen.samples().into_iter().filter_map(case_of).filter(|_| !seen.is_megamorphic.get()).collect();
        let instance = self.bits_of(slot);
        let word = self.read_word(instance, PAYLOAD + InstanceLayout::SHAPE);
        let (class, shape) = self.choose(slot, word, cases, false)?;
        let shape = self.shape_number(&class, shape);
        self.learn(slot, |slot| slot.shape = Some(shape));
        Some(shape)
    }

    /// The class or the built-in function, on this path, in a slot that holds one.
    pub fn narrow_object(&mut self, slot: SlotId, seen: &Seen) -> Option<Value> {
        if let Some(object) = self.constant(slot) {
            return Some(object);
        }
        let case_of = |sample| match sample {
            Sample::Object(object) | Sample::BoundNative(object) => object.upgrade(),
            _ => None,
        };
        let objects = seen
            .samples()
            .into_iter()
            .filter_map(case_of)
            .filter(|object| self.tags(slot).only() == Some(object.tag()));
        let cases =
            objects.map(|object| (layout::parts(&object).1, object)).filter(|_| !seen.is_megamorphic.get()).collect();
        let word = self.bits_of(slot);
        let object = self.choose(slot, word, cases, false)?;
        match object.exact::<Type>() {
            Some(class) => self.rely_on(class),
            None => self.keep(&object),
        }
        let (tag, bits) = layout::parts(&object);
        self.constants.insert((tag as u32, bits), object.clone());
        self.learn(slot, |slot| {
            if let Form::Loaded(loaded) = &mut slot.form {
                loaded.bits = Bits::Constant(bits);
                // Only the collector frees a class.
                loaded.hold = if loaded.hold == Hold::Fleeting { Hold::Pinned } else { loaded.hold };
            }
        });
        Some(object)
    }

    pub fn keep(&mut self, value: &Value) {
        if !self.kept.values.iter().any(|kept| kept.is(value)) {
            self.kept.values.push(value.clone());
        }
    }
}
