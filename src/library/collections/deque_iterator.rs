//! The iterators over a `deque`, from either end.

use std::cell::Cell;

use super::deque::{Deque, End};
use vm::prelude::*;

static ITERATOR: TypeDef = TypeDef::new("deque_iterator", Walk::define);
static REVERSE_ITERATOR: TypeDef = TypeDef::new("deque_reverse_iterator", Walk::define);

pub struct Walk {
    /// The deque, or the instance of a subclass that holds it.
    owner: Value,
    deque: Ref<Deque>,
    start: End,
    /// How many items are still to come.
    remaining: Cell<usize>,
    /// The deque's count of changes when the walk began.
    changes: u64,
}

payload!(Walk: ITERATOR, traces(owner, deque), iterator, {
    fn class(&self) -> &Type {
        if self.start == End::Left { ITERATOR.get() } else { REVERSE_ITERATOR.get() }
    }
});

impl Walk {
    fn define(members: &mut Members) {
        members.iterator();
        members.method("__length_hint__", |walk: &Self| walk.remaining.get());
    }

    pub fn over(this: This<Deque>, start: End) -> Value {
        let owner = this.value.clone();
        let deque = this.value.get_ref().expect("the receiver holds a deque");
        Value::new(Self { owner, deque, start, remaining: this.len().into(), changes: this.changes.get() })
    }

    #[inline(always)]
    fn advance(&self) -> Result<Option<Value>> {
        if self.deque.changes.get() != self.changes {
            return self.end_after_change();
        }
        let Some(remaining) = self.remaining.get().checked_sub(1) else { return Ok(None) };
        self.remaining.set(remaining);
        let items = self.deque.items.borrow();
        let position = if self.start == End::Left { items.len().wrapping_sub(remaining + 1) } else { remaining };
        Ok(items.get(position).cloned())
    }

    /// In CPython only the reverse iterator overlooks a change after its last item.
    #[cold]
    fn end_after_change(&self) -> Result<Option<Value>> {
        if self.remaining.take() == 0 && self.start == End::Right {
            return Ok(None);
        }
        Err(runtime_error!("deque mutated during iteration"))
    }
}
