//! `isinstance`, `issubclass` and their quick relatives.

use crate::object::class::TYPE;
use crate::prelude::*;

/// Its type, or the class of an old-style instance.
#[inline]
pub fn class_of(value: &Value) -> Ref<Type> {
    value.exact::<Instance>().map_or_else(|| value.class(), Instance::own_class).to_ref()
}

impl Value {
    /// Whether its type is that built-in one or a subclass.
    #[inline]
    pub fn is_a(&self, class: &'static TypeDef) -> bool {
        self.class().is_subtype_of(class.get())
    }

    #[inline]
    pub fn is_classic_instance(&self) -> bool {
        self.exact::<Instance>().is_some_and(Instance::is_classic)
    }

    /// The name of its type, as error messages give it.
    pub fn type_name(&self) -> Ref<Str> {
        self.class().name.get()
    }

    /// Python's `isinstance`.
    pub fn is_instance(&self, classes: &Value) -> Result<bool> {
        if let Some(answer) = self.is_instance_if_fast(classes) {
            return Ok(answer);
        }
        check(self, classes, name!("__instancecheck__"), Value::is_instance, Value::is_plain_instance)
    }

    /// What `isinstance` says of a class or a flat tuple of them, if no hook and no claimed `__class__` has a say.
    #[inline]
    pub fn is_instance_if_fast(&self, classes: &Value) -> Option<bool> {
        let own = self.class();
        for class in classes.exact::<Tuple>().map_or(std::slice::from_ref(classes), |classes| classes) {
            let class = class.exact::<Type>()?;
            if std::ptr::eq(own, class) {
                return Some(true);
            } else if class.is_classic() || !Payload::class(class).traits().plain_instance_check {
                return None;
            } else if own.is_subtype_of(class) {
                return Some(true);
            } else if !own.traits().plain_class {
                return None;
            }
        }
        Some(false)
    }

    /// Python's `issubclass`.
    pub fn is_subclass(&self, classes: &Value) -> Result<bool> {
        check(self, classes, name!("__subclasscheck__"), Value::is_subclass, Value::is_plain_subclass)
    }

    /// What `type.__instancecheck__` says.
    pub fn is_plain_instance(&self, class: &Value) -> Result<bool> {
        match class.exact::<Type>() {
            Some(class) if class.is_classic() && self.is_classic_instance() => Ok(class_of(self).is_subtype_of(class)),
            Some(class) if !class.is_classic() => {
                if self.class().is_subtype_of(class) {
                    return Ok(true);
                }
                if self.class().traits().plain_class {
                    return Ok(false);
                }
                let claimed = self.optional_attribute(name!("__class__"))?;
                let claimed = claimed.as_ref().and_then(Value::exact::<Type>);
                Ok(claimed.is_some_and(|claimed| !claimed.is_classic() && claimed.is_subtype_of(class)))
            }
            _ => {
                require_class(class, "isinstance() arg 2 must be a class, type, or tuple of classes and types")?;
                self.optional_attribute(name!("__class__"))?.map_or(Ok(false), |own| derives(&own, class))
            }
        }
    }

    /// What `type.__subclasscheck__` says.
    pub fn is_plain_subclass(&self, class: &Value) -> Result<bool> {
        if let (Some(this), Some(class)) = (self.exact::<Type>(), class.exact::<Type>()) {
            return Ok(this.is_subtype_of(class));
        }
        require_class(self, "issubclass() arg 1 must be a class")?;
        require_class(class, "issubclass() arg 2 must be a class or tuple of classes")?;
        derives(self, class)
    }

    /// Whether an `except` clause that names `classes` catches this exception or class. It warns of any string there.
    #[inline]
    pub fn is_caught_by(&self, classes: &Value) -> Result<bool> {
        if classes.tag() != Tag::Type && !crate::cpu::version::has_string_exceptions() {
            warn_of_strings(classes)?;
        }
        Ok(self.matches_exception(classes))
    }

    /// The same for a class, if no metaclass has a say and no warning is due.
    pub fn is_caught_by_if_fast(&self, classes: &Value) -> Option<bool> {
        let own = self.exact::<Type>()?;
        let named = classes.exact::<Tuple>().map_or(std::slice::from_ref(classes), |classes| classes);
        named.iter().try_fold(false, |is_caught, class| {
            let class = class.exact::<Type>().filter(|class| class.metaclass().is_none())?;
            Some(is_caught || own.is_subtype_of(class))
        })
    }

    fn matches_exception(&self, classes: &Value) -> bool {
        if let Some(classes) = classes.get::<Tuple>() {
            return budget::check_stack().is_ok() && classes.iter().any(|class| self.matches_exception(class));
        }
        let own = self.exact_ref::<Type>().unwrap_or_else(|| class_of(self));
        match classes.exact::<Type>() {
            Some(class) if class.metaclass().is_none() => own.is_subtype_of(class),
            Some(_) if crate::error::is_exception_class(classes) => {
                crate::output::unraisable::guard(classes, |classes| own.to_value().is_subclass(classes)) == Some(true)
            }
            _ => self.is(classes),
        }
    }
}

#[inline(never)]
fn warn_of_strings(classes: &Value) -> Result<()> {
    let named = classes.get::<Tuple>().map_or(std::slice::from_ref(classes), |classes| classes);
    let warn = |_| crate::output::warning::warn(&DEPRECATION_WARNING, "catching of string exceptions is deprecated");
    named.iter().filter(|class| class.holds::<Str>()).try_for_each(warn)
}

type Check = fn(&Value, &Value) -> Result<bool>;

#[inline]
fn check(subject: &Value, classes: &Value, hook: &Str, again: Check, plain: Check) -> Result<bool> {
    const PLACE: &str = " in __instancecheck__";
    if let Some(classes) = classes.get::<Tuple>() {
        return budget::recurse(PLACE, || {
            let mut outcomes = classes.iter().map(|class| again(subject, class));
            outcomes.find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false))
        });
    }
    if classes.class().is_exactly(&TYPE) || !classes.class().has(hook) {
        return plain(subject, classes);
    }
    let answer = budget::recurse(PLACE, || classes.call_special(hook, std::slice::from_ref(subject)))?;
    answer.map_or(Ok(false), |answer| answer.is_true())
}

/// Anything with a tuple for `__bases__` counts as a class.
fn bases_of(class: &Value) -> Result<Option<Ref<Tuple>>> {
    Ok(class.optional_attribute(name!("__bases__"))?.and_then(|bases| bases.get_ref()))
}

fn require_class(class: &Value, message: &str) -> Result<()> {
    bases_of(class)?.map(drop).ok_or_else(|| TYPE_ERROR.error(message))
}

fn derives(class: &Value, ancestor: &Value) -> Result<bool> {
    if class.is(ancestor) {
        return Ok(true);
    }
    for base in bases_of(class)?.iter().flat_map(|bases| bases.iter()) {
        if budget::recurse(" in __subclasscheck__", || derives(base, ancestor))? {
            return Ok(true);
        }
    }
    Ok(false)
}
