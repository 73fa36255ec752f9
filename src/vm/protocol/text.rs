//! `repr` and `str`.

use std::cell::RefCell;

use hashbrown::HashSet;

use crate::prelude::*;
use crate::thread::{self, ThreadId};

impl Value {
    pub fn repr(&self) -> Result<Ref<Str>> {
        if self.tag() == Tag::Int {
            return self.str();
        }
        let text = budget::recurse(" while getting the repr of an object", || self.call_for_text(name!("__repr__")))?;
        encoded(&text)
    }

    pub fn str(&self) -> Result<Ref<Str>> {
        match self.exact_int() {
            Some(number) => Ok(Str::new(itoa::Buffer::new().format(number).as_bytes())),
            None => encoded(&self.str_or_unicode()?),
        }
    }

    /// What `__str__` gives, before a `unicode` is encoded.
    pub fn str_or_unicode(&self) -> Result<Value> {
        if self.tag() == Tag::Str {
            return Ok(self.clone());
        }
        budget::recurse(" while getting the str of an object", || self.call_for_text(name!("__str__")))
    }

    fn call_for_text(&self, method: &Str) -> Result<Value> {
        match self.call_special(method, &[])? {
            Some(text) if text.is_string() => Ok(text),
            Some(other) => Err(type_error!("{method} returned non-string (type {})", other.type_name())),
            None => Ok(format!("<{} object at {:#x}>", self.type_name(), self.id()).into()),
        }
    }
}

fn encoded(text: &Value) -> Result<Ref<Str>> {
    text.to_name()?.ok_or_else(|| type_error!("expected a string"))
}

#[derive(Default)]
struct BeingShown(RefCell<HashSet<(ThreadId, i64)>>);

/// Runs `show`, or gives `None` if the `repr` of this very container is already under way in this thread.
pub fn guard_repr<T>(container: &Value, show: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let shown = &state::<BeingShown>().0;
    let key = (thread::identity(), container.id());
    if !shown.borrow_mut().insert(key) {
        return Ok(None);
    }
    let outcome = show();
    shown.borrow_mut().remove(&key);
    outcome.map(Some)
}

impl Value {
    /// `==` between two strings, without the warning for a `str` that is not ASCII.
    pub fn is_same_name(&self, other: &Value) -> bool {
        let spells =
            |name: &Value, text: &Str| text.is_ascii() && str::from_utf8(text).is_ok_and(|text| name.spells(text));
        match (self.get::<Str>(), other.get::<Str>()) {
            (Some(one), Some(other)) => one.equals(other),
            (Some(text), None) => spells(other, text),
            (None, Some(text)) => spells(self, text),
            (None, None) => self.get::<Unicode>().zip(other.get()).is_some_and(|(one, other)| one.equals(other)),
        }
    }
}
