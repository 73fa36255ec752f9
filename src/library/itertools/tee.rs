//! `tee`: several iterators over one source, which share a chain of buffers.

use std::cell::{Cell, RefCell};

use vm::prelude::*;

const ITEMS_PER_LINK: usize = 64;

pub fn split(items: &Value, count: Option<i64>) -> Result<Value> {
    let count = semantics::checked_count(count.unwrap_or(2)).ok_or_else(|| value_error!("n must be >= 0"))?;
    budget::reserve::<Value>(count)?;
    let mut copies: Vec<Value> = Vec::with_capacity(count);
    while copies.len() < count {
        budget::charge(1)?;
        copies.push(match copies.last() {
            Some(last) => last.call_method(name!("__copy__"), &[])?,
            None => copyable(items.iterator()?)?,
        });
    }
    Ok(Tuple::new(copies).into())
}

fn copyable(iterator: Value) -> Result<Value> {
    if iterator.optional_attribute(name!("__copy__"))?.is_some() { Ok(iterator) } else { Tee::over(&iterator) }
}

static LINK: TypeDef = TypeDef::new("itertools.tee_dataobject", |_| {});

struct Link {
    source: Value,
    items: RefCell<Vec<Value>>,
    next: Field<Option<Ref<Link>>>,
    is_reading: Cell<bool>,
}

payload!(Link: LINK, traces(source, items, next));

impl Link {
    fn new(source: Value) -> Ref<Self> {
        Ref::new(Self { source, items: RefCell::default(), next: Field::default(), is_reading: Cell::new(false) })
    }

    fn successor(&self) -> Ref<Self> {
        let next = self.next.get().unwrap_or_else(|| Self::new(self.source.clone()));
        self.next.set(Some(next.clone()));
        next
    }

    /// `position` is at most one past the items that have been read.
    fn item(&self, position: usize) -> Result<Option<Value>> {
        if let Some(item) = self.items.borrow().get(position) {
            return Ok(Some(item.clone()));
        }
        if self.is_reading.replace(true) {
            return Err(runtime_error!("cannot re-enter the tee iterator"));
        }
        let item = self.source.next();
        self.is_reading.set(false);
        let Some(item) = item? else { return Ok(None) };
        self.items.borrow_mut().push(item.clone());
        Ok(Some(item))
    }
}

static TEE: TypeDef = TypeDef::new("itertools.tee", |members| {
    members.constructor(Tee::over).unpacked();
    members.iterator();
    members.method("__copy__", Tee::copy);
})
.weak();

struct Tee {
    link: Field<Ref<Link>>,
    position: Cell<usize>,
}

payload!(Tee: TEE, traces(link), iterator);

impl Tee {
    fn over(items: &Value) -> Result<Value> {
        let source = items.iterator()?;
        let fresh = || Value::new(Self { link: Link::new(source.clone()).into(), position: Cell::new(0) });
        Ok(source.exact().map_or_else(fresh, Self::copy))
    }

    fn copy(&self) -> Value {
        Value::new(Self { link: self.link.get().into(), position: self.position.clone() })
    }

    fn advance(&self) -> Result<Option<Value>> {
        if self.position.get() >= ITEMS_PER_LINK {
            self.link.set(self.link.get().successor());
            self.position.set(0);
        }
        let item = self.link.get().item(self.position.get())?;
        if item.is_some() {
            self.position.update(|position| position + 1);
        }
        Ok(item)
    }
}
