//! Hashes, equal to those of 64-bit CPython 2.7.

use crate::object::number;
use crate::prelude::*;

/// CPython keeps -1 for errors.
#[inline(always)]
pub fn valid(hash: i64) -> i64 {
    if hash == -1 { -2 } else { hash }
}

/// What `object.__hash__` gives.
#[inline]
pub fn by_identity(value: &Value) -> i64 {
    valid(value.id().rotate_right(4))
}

pub fn of_tuple(items: &[Value]) -> Result<i64> {
    budget::check_stack()?;
    budget::charge(items.len())?;
    let (mut hash, mut factor) = (0x34_5678_i64, 1_000_003_i64);
    for (item, left) in items.iter().zip((0..items.len() as i64).rev()) {
        hash = (hash ^ item.hash()?).wrapping_mul(factor);
        factor = factor.wrapping_add(82_520 + 2 * left);
    }
    Ok(valid(hash.wrapping_add(97_531)))
}

impl Value {
    /// The hash of an `int`, or of a `str` that has been hashed before.
    #[inline(always)]
    pub fn known_hash(&self) -> Option<i64> {
        match self.exact::<Str>() {
            Some(text) => text.known_hash(),
            None => self.exact_int().map(valid),
        }
    }

    #[inline(always)]
    pub fn hash(&self) -> Result<i64> {
        if let Some(text) = self.exact::<Str>() {
            Ok(text.hash())
        } else if let Some(number) = self.exact_int() {
            Ok(valid(number))
        } else {
            self.hash_object()
        }
    }

    /// The hash of a short key that is made of numbers, strings and objects that go by identity.
    pub fn hash_without_calls(&self) -> Option<i64> {
        let is_atom = |value: &Value| match value.tag() {
            Tag::Instance | Tag::Function | Tag::Type => value.class().traits().plain_hash,
            tag => tag <= Tag::Unicode,
        };
        let is_inert =
            is_atom(self) || self.exact::<Tuple>().is_some_and(|items| items.len() <= 8 && items.iter().all(is_atom));
        is_inert.then(|| self.hash().ok()).flatten()
    }

    fn hash_object(&self) -> Result<i64> {
        if let Some(items) = self.exact::<Tuple>() {
            return of_tuple(items);
        } else if let Some(text) = self.exact::<Unicode>() {
            return Ok(text.hash());
        } else if self.is_plain_number() {
            return number::hash(self);
        } else if self.class().traits().plain_hash {
            return Ok(by_identity(self));
        }
        let method = self.class().lookup(name!("__hash__")).filter(|method| !method.is_none());
        let method = method.ok_or_else(|| type_error!("unhashable type: '{}'", self.type_name()))?;
        let answer = method.call_as_method_of(self, Args::default())?;
        if answer.holds::<Long>() { answer.unwrapped().hash() } else { answer.answer_to_i64().map(valid) }
    }
}
