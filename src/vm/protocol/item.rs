//! Length, subscripts, slices and `in`.

use crate::object::array::Array;
use crate::object::mapping::{DICT, Set};
use crate::object::sequence::{Range, Sequence, position, set_slice, span};
use crate::object::text::{ByteArray, MemoryView, shortcuts};
use crate::prelude::*;

impl Value {
    /// The length of a value that is exactly one of the core containers.
    #[inline(always)]
    pub fn builtin_len(&self) -> Option<usize> {
        match self.tag() {
            Tag::Str => self.exact::<Str>().map(|text| text.len()),
            Tag::Unicode => self.exact::<Unicode>().map(|text| text.len()),
            Tag::Tuple => self.exact::<Tuple>().map(|items| items.len()),
            Tag::List => self.exact::<List>().map(List::len),
            Tag::Dict => self.exact::<Dict>().map(Dict::len),
            _ => None,
        }
    }

    #[inline]
    pub fn len(&self) -> Result<usize> {
        self.builtin_len().map_or_else(|| self.len_of_object().map(semantics::count), Ok)
    }

    /// The same as a Python `int`, which may be more than a `usize` of 32 bits holds.
    pub fn len_as_int(&self) -> Result<i64> {
        self.builtin_len().map_or_else(|| self.len_of_object(), |len| Ok(len as i64))
    }

    fn len_of_object(&self) -> Result<i64> {
        if let Some(array) = self.exact::<Array>() {
            return Ok(array.len() as i64);
        } else if let Some(set) = self.exact::<Set>() {
            return Ok(set.len() as i64);
        } else if let Some(range) = self.exact::<Range>() {
            return Ok(range.len as i64);
        }
        let len = self.call_special(name!("__len__"), &[])?;
        self.len_from(&len.ok_or_else(|| type_error!("object of type '{}' has no len()", self.type_name()))?)
    }

    /// Its length, given what its `__len__` has answered.
    pub(crate) fn len_from(&self, answer: &Value) -> Result<i64> {
        if self.is_classic_instance() && answer.as_int().is_none() {
            return Err(type_error!("__len__() should return an int"));
        }
        let len = answer
            .answer_to_i64()
            .catch(&OVERFLOW_ERROR)?
            .ok_or_else(|| overflow_error!("long int too large to convert to int"))?;
        if len < 0 { Err(value_error!("__len__() should return >= 0")) } else { Ok(len) }
    }

    /// Whether it has `__getitem__` and is no dict: CPython's test for a sequence.
    pub fn is_sequence(&self) -> bool {
        !self.holds::<Dict>() && self.supports(name!("__getitem__"))
    }

    /// Whether it takes keys and has no `__getslice__`: CPython's test for a mapping.
    pub fn is_mapping(&self) -> bool {
        if self.is_classic_instance() {
            return self.supports(name!("__getitem__"));
        }
        self.takes_keys() && !self.supports(name!("__getslice__"))
    }

    /// Whether its class has a `__getitem__` that takes more than positions.
    pub fn takes_keys(&self) -> bool {
        let Some(method) = self.class().lookup(name!("__getitem__")) else { return false };
        !method.exact::<Native>().and_then(|native| native.owner).is_some_and(|owner| owner.takes_only_positions)
    }

    /// An item of a list, tuple or string, if the index is in range and no object has to be made for it.
    #[inline(always)]
    pub fn stored_item_at(&self, index: i64) -> Option<Value> {
        if let Some(list) = self.exact::<List>() {
            list.at(index)
        } else if let Some(items) = self.exact::<Tuple>() {
            Some(items[position(index, items.len())?].clone())
        } else if let Some(text) = self.exact::<Str>() {
            Str::known_short(text[position(index, text.len())?].into()).map(Value::from)
        } else {
            let text = self.exact::<Unicode>()?;
            Unicode::known_short(u8::try_from(text[position(index, text.len())?]).ok()?.into()).map(Value::from)
        }
    }

    /// An item of a list, tuple, string, array or `xrange`, if the index is in range.
    #[inline(always)]
    pub fn builtin_item_at(&self, index: i64) -> Option<Value> {
        if let Some(item) = self.stored_item_at(index) {
            Some(item)
        } else if let Some(text) = self.exact::<Str>() {
            Some(Str::single(text[position(index, text.len())?]).into())
        } else if let Some(text) = self.exact::<Unicode>() {
            Some(Unicode::single(text[position(index, text.len())?]).into())
        } else if let Some(bytes) = self.exact::<ByteArray>() {
            bytes.at(index).map(Value::from)
        } else if let Some(array) = self.exact::<Array>() {
            array.at(index)
        } else {
            self.exact::<Range>()?.item(index).map(Value::int)
        }
    }

    pub fn item(&self, key: &Value) -> Result<Value> {
        if let Some(dict) = self.exact::<Dict>() {
            return dict.get(key)?.ok_or_else(|| KEY_ERROR.error(key));
        } else if let Some(item) = key.plain_i64().and_then(|index| self.builtin_item_at(index)) {
            return Ok(item);
        } else if let (Some(list), true) = (self.exact::<List>(), key.holds::<Slice>()) {
            return Sequence::List(list).item(key);
        }
        if let Some(dict) = self.inherited_dict(name!("__getitem__")) {
            return dict.get(key)?.map_or_else(|| self.missing_item(key), Ok);
        }
        let item = self.call_special(name!("__getitem__"), std::slice::from_ref(key))?;
        item.ok_or_else(|| match self.class().is_builtin() && self.class().has(name!("__len__")) && key.is_index() {
            true => type_error!("'{}' object does not support indexing", self.type_name()),
            false => type_error!("'{}' object has no attribute '__getitem__'", self.type_name()),
        })
    }

    /// The dict inside an instance of a subclass, such as `defaultdict`, that leaves that method as it is.
    #[inline]
    fn inherited_dict(&self, method: &Str) -> Option<&Dict> {
        self.get().filter(|_| self.class().inherits(method, &DICT))
    }

    /// What a dict gives for a key that it lacks.
    pub fn missing_item(&self, key: &Value) -> Result<Value> {
        self.call_special(name!("__missing__"), std::slice::from_ref(key))?.ok_or_else(|| KEY_ERROR.error(key))
    }

    pub fn set_item(&self, key: &Value, value: Value) -> Result<()> {
        if let Some(dict) = self.exact().or_else(|| self.inherited_dict(name!("__setitem__"))) {
            return dict.set(key.clone(), value);
        } else if let (Some(list), Some(index)) = (self.exact::<List>(), key.plain_i64())
            && let Some(mut place) = list.place_at(index)
        {
            let old = place.exchange(value);
            drop((place, old));
            return Ok(());
        } else if let (Some(array), Some(index)) = (self.exact::<Array>(), key.plain_i64()) {
            return array.set_at(index, &value);
        } else if let (Some(bytes), Some(index), Some(byte @ 0..256)) =
            (self.exact::<ByteArray>(), key.plain_i64(), value.exact_int())
            && bytes.set_at(index, byte as u8)
        {
            return Ok(());
        }
        let outcome = self.call_special(name!("__setitem__"), &[key.clone(), value])?;
        outcome.map(drop).ok_or_else(|| type_error!("'{}' object does not support item assignment", self.type_name()))
    }

    pub fn delete_item(&self, key: &Value) -> Result<()> {
        if let Some(dict) = self.exact::<Dict>() {
            return dict.delete(key);
        }
        let outcome = self.call_special(name!("__delitem__"), std::slice::from_ref(key))?;
        outcome.map(drop).ok_or_else(|| {
            let verb = if self.is_sequence() && key.is_index() { "doesn't" } else { "does not" };
            type_error!("'{}' object {verb} support item deletion", self.type_name())
        })
    }

    /// `self[start:stop]`. A bound that is left out is unbound.
    pub fn slice(&self, start: &Value, stop: &Value) -> Result<Value> {
        if let (Some((start, stop)), Some(len)) = (plain_bounds(start, stop), self.builtin_len()) {
            let span = span(start, stop, len);
            budget::charge_bytes(span.len())?;
            if let Some(list) = self.exact::<List>() {
                return Ok(list.items()[span].to_vec().into());
            } else if span.len() == len && !self.holds::<Dict>() {
                return Ok(self.clone());
            } else if let Some(text) = self.exact::<Str>() {
                return Ok(text[span].into());
            } else if let Some(text) = self.exact::<Unicode>() {
                return Ok(text[span].into());
            } else if let Some(items) = self.exact::<Tuple>() {
                return Ok(Tuple::from_slice(&items[span]).into());
            }
        }
        self.slice_of_object(start, stop)
    }

    #[inline(never)]
    fn slice_of_object(&self, start: &Value, stop: &Value) -> Result<Value> {
        if let Some((start, stop)) = plain_bounds(start, stop) {
            if let Some(array) = self.exact::<Array>() {
                return array.slice(span(start, stop, array.len()));
            } else if let Some(bytes) = self.exact::<ByteArray>() {
                return bytes.slice(span(start, stop, bytes.len()));
            } else if let Some(view) = self.exact::<MemoryView>() {
                return Ok(view.slice(span(start, stop, view.len())));
            }
        }
        match self.call_slice_method(name!("__getslice__"), start, stop, None)? {
            Some(slice) => Ok(slice),
            None => self.item(&slice_object(start, stop)),
        }
    }

    /// `self[start:stop] = value`, or `del self[start:stop]` for `None`.
    pub fn write_slice(&self, start: &Value, stop: &Value, value: Option<Value>) -> Result<()> {
        if let (Some((start @ 0.., stop @ 0..)), Some(items)) = (plain_bounds(start, stop), &value) {
            if let Some(list) = self.exact::<List>() {
                return set_slice(list, start, stop, items);
            } else if let Some(array) = self.exact::<Array>() {
                return array.set_slice(span(start, stop, array.len()), items);
            }
        }
        let method = if value.is_some() { name!("__setslice__") } else { name!("__delslice__") };
        match (self.call_slice_method(method, start, stop, value.as_ref())?, value) {
            (Some(_), _) => Ok(()),
            (None, Some(value)) => self.set_item(&slice_object(start, stop), value),
            (None, None) => self.delete_item(&slice_object(start, stop)),
        }
    }

    /// Calls `__getslice__` or a sibling, if there is one and the bounds are integers.
    fn call_slice_method(
        &self,
        name: &Str,
        start: &Value,
        stop: &Value,
        value: Option<&Value>,
    ) -> Result<Option<Value>> {
        if !self.class().has(name) || ![start, stop].iter().all(|bound| bound.is_unbound() || bound.is_index()) {
            return Ok(None);
        }
        let mut bounds = [start.to_slice_bound()?.unwrap_or(0), stop.to_slice_bound()?.unwrap_or(i64::MAX)];
        if bounds.iter().any(|&bound| bound < 0) && self.class().has(name!("__len__")) {
            let len = self.len()? as i64;
            bounds = bounds.map(|bound| if bound < 0 { bound + len } else { bound });
        }
        let arguments = [bounds[0].into(), bounds[1].into(), value.into()];
        self.call_special(name, &arguments[..2 + usize::from(value.is_some())])
    }

    /// `item in self`.
    pub fn contains(&self, item: &Value) -> Result<bool> {
        if let Some(dict) = self.exact::<Dict>() {
            return dict.contains(item);
        } else if let Some(set) = self.exact::<Set>() {
            return set.contains(item);
        } else if let Some(list) = self.exact::<List>() {
            return Sequence::List(list).contains(item);
        } else if let Some(outcome) = shortcuts::contains(self, item) {
            return outcome;
        } else if let Some(items) = self.exact::<Tuple>() {
            return Sequence::Tuple(items).contains(item);
        }
        match self.call_special(name!("__contains__"), std::slice::from_ref(item))? {
            Some(answer) => answer.is_true(),
            None => Ok(self.find_by_iterating(item)?.is_some()),
        }
    }

    /// How many items come before the first that equals `item`.
    pub fn find_by_iterating(&self, item: &Value) -> Result<Option<usize>> {
        let items = self.iter().catch(&TYPE_ERROR)?;
        let items = items.ok_or_else(|| type_error!("argument of type '{}' is not iterable", self.type_name()))?;
        for (position, candidate) in items.enumerate() {
            if item.equals(&candidate?)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

/// The bounds of a slice, if each is an int or left out.
fn plain_bounds(start: &Value, stop: &Value) -> Option<(i64, i64)> {
    let plain = |bound: &Value, default| if bound.is_unbound() { Some(default) } else { bound.exact_int() };
    plain(start, 0).zip(plain(stop, i64::MAX))
}

fn slice_object(start: &Value, stop: &Value) -> Value {
    let [start, stop] = [start, stop].map(|bound| bound.clone().bound().unwrap_or_default());
    Value::new(Slice { start, stop, step: Value::NONE })
}
