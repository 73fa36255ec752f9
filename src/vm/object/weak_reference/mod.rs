//! Weak references and proxies, as programs see them.
#![allow(unsafe_code, reason = "a reference is listed with its target by its address")]

mod proxy;

pub use proxy::{CALLABLE_PROXY, PROXY};

use std::cell::Cell;

use crate::memory::weak::OnDeath;
use crate::memory::{Watch, Weak};
use crate::output::unraisable;
use crate::prelude::*;

pub static REFERENCE: TypeDef = TypeDef::new("weakref", define_reference).subclassable();

/// A reference or a proxy.
pub struct WeakReference {
    pub target: Watch,
    callback: Field,
    /// Kept from the first use, so that a dead reference can still be found in a dict. Until then it is -1, which no
    /// hash is.
    hash: Cell<i64>,
    kind: &'static TypeDef,
}

payload!(WeakReference: REFERENCE, traces(callback), {
    fn class(&self) -> &Type {
        self.kind.get()
    }
});

/// The shared reference and proxy, then the others from newest to oldest.
pub fn references_to(target: &Value) -> Vec<Value> {
    let Some(weak) = Weak::new(target) else { return Vec::new() };
    let shared = [&REFERENCE, &PROXY, &CALLABLE_PROXY].into_iter().filter_map(|kind| shared_reference(&weak, kind));
    shared.chain(weak.other_watchers().into_iter().filter(Value::holds::<WeakReference>)).collect()
}

/// The reference of that type with no callback and no subclass, of which an object needs only one.
fn shared_reference(target: &Weak, kind: &'static TypeDef) -> Option<Value> {
    target.find_shared_watcher(|watcher| watcher.exact::<WeakReference>().is_some_and(|it| it.kind == kind))
}

pub fn refer(
    kind: &'static TypeDef,
    subclass: Option<&Type>,
    target: &Value,
    callback: Option<&Value>,
) -> Result<Value> {
    let weak = target.class().layout.is_weak.then(|| Weak::new(target)).flatten();
    let weak = weak.ok_or_else(|| type_error!("cannot create weak reference to '{}' object", target.type_name()))?;
    let callback = Value::from(callback);
    let on_death = callback.unless_none().map(|_| call_back as OnDeath);
    if on_death.is_none()
        && subclass.is_none()
        && let Some(shared) = shared_reference(&weak, kind)
    {
        return Ok(shared);
    }
    let (target, callback) = (Watch::new(weak), callback.into());
    let reference = Ref::new(WeakReference { target, callback, hash: Cell::new(-1), kind });
    if let Some(subclass) = subclass {
        let instance = subclass.wrap(reference.to_value());
        reference.target.watch(&instance, on_death);
        return Ok(instance);
    }
    // SAFETY: the watch is new, and a field of this reference.
    unsafe { reference.target.start(&reference.to_value(), on_death) };
    Ok(reference.into())
}

fn call_back(reference: &Value) {
    if let Some(callback) = reference.get::<WeakReference>().map(|it| it.callback.take()).filter(|it| !it.is_none()) {
        unraisable::guard(&callback, |callback| callback.call(std::slice::from_ref(reference)));
    }
}

fn target_and_callback<'a>(method: &str, args: Args<'a>) -> Result<(&'a Value, Option<&'a Value>)> {
    match args.positional {
        [] => Err(type_error!("{method} expected at least 1 arguments, got 0")),
        [target, rest @ ..] if rest.len() < 2 => Ok((target, rest.first())),
        more => Err(type_error!("{method} expected at most 2 arguments, got {}", more.len())),
    }
}

fn define_reference(members: &mut Members) {
    members.function("__new__", |args: Args| {
        let class = REFERENCE.get().checked_for_new(args.positional.first())?;
        let (target, callback) = target_and_callback("__new__", args.skip(1))?;
        refer(&REFERENCE, Some(class).filter(|class| !class.is_builtin()), target, callback)
    });
    members.method("__init__", |_: &WeakReference, args: Args| {
        args.without_keywords("ref()")?;
        target_and_callback("__init__", args).map(drop)
    });
    members.method("__call__", |reference: &WeakReference| reference.target.upgrade());
    members.method("__hash__", |reference: &WeakReference| {
        if reference.hash.get() == -1 {
            let target = reference.target.upgrade().ok_or_else(|| type_error!("weak object has gone away"))?;
            reference.hash.set(target.hash()?);
        }
        Ok::<_, Error>(reference.hash.get())
    });
    members.method("__repr__", |reference: This<WeakReference>| {
        let address = reference.value.id();
        let Some(target) = reference.target.upgrade() else { return Ok(format!("<weakref at {address:#x}; dead>")) };
        let name = target.optional_attribute(name!("__name__"))?.and_then(|name| name.get_ref::<Str>());
        let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
        Ok::<_, Error>(format!("<weakref at {address:#x}; to '{}' at {:#x}{name}>", target.type_name(), target.id()))
    });
    members.comparisons(|left, comparison, right| {
        let target = |side: &Value| side.get::<WeakReference>().map(|it| it.target.upgrade());
        match (target(left), target(right)) {
            _ if !comparison.is_equality() || !std::ptr::eq(left.class(), right.class()) => Ok(Value::NOT_IMPLEMENTED),
            (Some(Some(one)), Some(Some(other))) => one.compare(comparison, &other),
            (Some(_), Some(_)) => Ok(comparison.apply(&left.id(), &right.id()).into()),
            _ => Ok(Value::NOT_IMPLEMENTED),
        }
    });
}
