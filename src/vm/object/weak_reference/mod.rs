//! Weak references and proxies, as programs see them.

mod proxy;

pub use proxy::{CALLABLE_PROXY, PROXY};

use std::cell::Cell;

use crate::memory::Weak;
use crate::output::unraisable;
use crate::prelude::*;

pub static REFERENCE: TypeDef = TypeDef::new("weakref", define_reference).subclassable();

/// A reference or a proxy.
pub struct WeakReference {
    pub target: Weak,
    callback: Field,
    /// Kept from the first use, so that a dead reference can still be found in a dict.
    hash: Cell<Option<i64>>,
    kind: &'static TypeDef,
}

payload!(WeakReference: REFERENCE, traces(callback), {
    fn class(&self) -> &Type {
        self.kind.get()
    }
});

/// The shared reference and proxy, then the others from newest to oldest.
pub fn references_to(target: &Value) -> Vec<Value> {
    let mut all = Weak::new(target).map(|weak| weak.watchers()).unwrap_or_default();
    all.retain(Value::holds::<WeakReference>);
    all.reverse();
    all.sort_by_key(|reference| shared_kind(reference).map_or(2, |kind| u8::from(*kind != REFERENCE)));
    all
}

/// The type of a reference with no callback and no subclass, of which an object needs only one.
fn shared_kind(reference: &Value) -> Option<&'static TypeDef> {
    reference.exact::<WeakReference>().filter(|it| it.callback.get().is_none()).map(|it| it.kind)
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
    let has_callback = !callback.is_none();
    if !has_callback
        && subclass.is_none()
        && let Some(shared) = weak.find_silent_watcher(|watcher| shared_kind(watcher) == Some(kind))
    {
        return Ok(shared);
    }
    let payload = WeakReference { target: weak.clone(), callback: callback.into(), hash: Cell::new(None), kind };
    let reference = subclass.unwrap_or(kind.get()).wrap(Value::new(payload));
    weak.watch(&reference, has_callback.then_some(call_back));
    Ok(reference)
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
        if reference.hash.get().is_none() {
            let target = reference.target.upgrade().ok_or_else(|| type_error!("weak object has gone away"))?;
            reference.hash.set(Some(target.hash()?));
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
