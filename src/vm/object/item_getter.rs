//! `operator.itemgetter`, on which the fields of named tuples rest.

use crate::object::sequence::TUPLE;
use crate::prelude::*;

/// What `get` gives for the one key, or a tuple of that for several.
#[inline]
pub fn get_each<K>(keys: &[K], get: impl Fn(&K) -> Result<Value>) -> Result<Value> {
    if let [only] = keys {
        return get(only);
    }
    budget::charge(keys.len())?;
    Tuple::try_new(keys.iter().map(get))
}

pub fn require_any<'a>(keys: &'a [Value], getter: &str) -> Result<&'a [Value]> {
    if keys.is_empty() { Err(type_error!("{getter} expected 1 arguments, got 0")) } else { Ok(keys) }
}

pub static ITEM_GETTER: TypeDef = TypeDef::new("operator.itemgetter", |members| {
    members.constructor(|keys: &[Value]| {
        require_any(keys, "itemgetter").map(|keys| Value::new(ItemGetter(keys.to_vec())))
    });
    members.method("__call__", ItemGetter::call).unpacked();
});

pub struct ItemGetter(Vec<Value>);

payload!(ItemGetter: ITEM_GETTER, traces(0));

impl ItemGetter {
    fn call(&self, object: &Value) -> Result<Value> {
        get_each(&self.0, |key| object.item(key))
    }

    #[inline]
    pub fn sole_position(&self) -> Option<usize> {
        let [key] = &self.0[..] else { return None };
        key.exact_int()?.try_into().ok()
    }

    /// What it gets from a named tuple, whose fields are properties with such getters.
    #[inline]
    pub fn field_of(&self, object: &Value) -> Option<Value> {
        let item = object.get::<Tuple>()?.get(self.sole_position()?)?;
        object.class().inherits(name!("__getitem__"), &TUPLE).then(|| item.clone())
    }
}
