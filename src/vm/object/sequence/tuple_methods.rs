//! The methods of `tuple`, and its iterator.

use std::cell::Cell;

use crate::vm::prelude::*;
use crate::vm::protocol::hash;

pub fn define(members: &mut Members) {
    let new = |items: Option<&Value>| items.map_or_else(|| Ok(Tuple::empty()), Value::to_tuple);
    members.constructor(new).keywords(&["sequence"]);
    super::shared::define(members);
    members.method("__hash__", |tuple: &Tuple| hash::of_tuple(tuple));
    members.method("__iter__", TupleIterator::over);
    members.method("__getnewargs__", |tuple: Ref<Tuple>| (tuple,));
}

static TUPLE_ITERATOR: TypeDef = TypeDef::new("tupleiterator", |members| {
    members.iterator();
    members.method("__length_hint__", |iterator: &TupleIterator| iterator.tuple.len() - iterator.next.get());
});

pub struct TupleIterator {
    tuple: Ref<Tuple>,
    next: Cell<usize>,
}

payload!(TupleIterator: TUPLE_ITERATOR, traces(tuple), iterator);

impl TupleIterator {
    #[inline]
    pub fn over(tuple: Ref<Tuple>) -> Value {
        Value::new(Self { tuple, next: Cell::new(0) })
    }

    fn advance(&self) -> Result<Option<Value>> {
        Ok(self.tuple.get(self.next.get()).inspect(|_| self.next.update(|next| next + 1)).cloned())
    }
}
