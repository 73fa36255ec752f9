//! Makes classes: the `class` statement and `type.__new__`.

use super::descriptor::{Member, StaticMethod};
use super::descriptor_methods::{dict_descriptor, weak_descriptor};
use super::hierarchy::{self, classes};
use super::{CLASSIC_CLASS, Layout, OBJECT, TYPE};
use crate::cpu;
use crate::object::number::LONG;
use crate::object::sequence::TUPLE;
use crate::object::text::STR;
use crate::prelude::*;

/// What `BUILD_CLASS` does.
pub fn build_class(name: &Value, bases: &Value, namespace: &Value) -> Result<Value> {
    let named_in = |dict: &Dict| dict.get_name(name!("__metaclass__"));
    let metaclass = match (namespace.get().and_then(named_in), bases.get::<Tuple>().and_then(|bases| bases.first())) {
        (Some(metaclass), _) => metaclass,
        (None, Some(base)) => base.optional_attribute(name!("__class__"))?.unwrap_or_else(|| base.class().into()),
        (None, None) => {
            cpu::current_globals().and_then(|dict| named_in(&dict)).unwrap_or_else(|| CLASSIC_CLASS.value())
        }
    };
    metaclass.call(&[name.clone(), bases.clone(), namespace.clone()]).map_err(|mut error| {
        if let Some(message) = error.raised().value.exact_ref::<Str>().filter(|_| error.is(&TYPE_ERROR)) {
            error.raised_mut().value = Str::concat(&[b"Error when calling the metaclass bases\n    ", &message]).into();
        }
        error
    })
}

/// Notes the running module in a class's attributes, unless they name one.
pub fn set_default_module(dict: &Dict) {
    if dict.get_name(name!("__module__")).is_none()
        && let Some(module) = cpu::current_globals().and_then(|globals| globals.get_name(name!("__name__")))
    {
        dict.set_name(name!("__module__"), module);
    }
}

pub fn set_default(dict: &Dict, name: &Str, value: Value) {
    if dict.get_name(name).is_none() {
        dict.set_name(name, value);
    }
}

/// `type.__new__`.
pub fn new_type(args: Args) -> Result<Value> {
    let metaclass = TYPE.get().checked_for_new(args.positional.first())?;
    let given = args.skip(1);
    match (given.positional, given.keywords.len()) {
        ([object], 0) if metaclass.is_exactly(&TYPE) => return Ok(object.class().into()),
        (positional, keywords) if positional.len() + keywords == 3 => {}
        _ => return Err(type_error!("type() takes 1 or 3 arguments")),
    }
    let name = argument::<Str>(given, 0, "name")?;
    let bases = argument::<Tuple>(given, 1, "bases")?;
    let namespace = argument::<Dict>(given, 2, "dict")?;
    let winner = most_derived(metaclass, &bases)?;
    if !winner.is(metaclass) && !winner.inherits(name!("__new__"), &TYPE) {
        let winner = winner.to_value();
        return budget::recurse("", || winner.attribute(name!("__new__"))?.call_on(&winner, given));
    }
    if name.contains(&0) {
        return Err(value_error!("type name must not contain null characters"));
    }
    let bases = if bases.is_empty() { Tuple::new([OBJECT.value()]) } else { bases };
    create(&winner, name, bases, namespace.copy()?).map(Value::from)
}

fn argument<T: Payload>(args: Args, position: usize, keyword: &str) -> Result<Ref<T>> {
    let value = args.positional.get(position).or_else(|| args.keyword(keyword));
    let number = position + 1;
    let value = value.ok_or_else(|| type_error!("Required argument '{keyword}' (pos {number}) not found"))?;
    value.get_ref().ok_or_else(|| {
        let expected = if position == 0 { "string" } else { T::definition().name };
        let actual = if value.is_none() { Str::new(b"None") } else { value.type_name() };
        type_error!("type() argument {number} must be {expected}, not {actual}")
    })
}

fn most_derived(metaclass: &Type, bases: &[Value]) -> Result<Ref<Type>> {
    let mut winner = metaclass;
    for candidate in bases.iter().map(Value::class) {
        if candidate.is_exactly(&CLASSIC_CLASS) || winner.is_subtype_of(candidate) {
            continue;
        } else if !candidate.is_subtype_of(winner) {
            return Err(type_error!(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the \
                 metaclasses of all its bases"
            ));
        }
        winner = candidate;
    }
    Ok(winner.to_ref())
}

fn create(metaclass: &Type, name: Ref<Str>, bases: Ref<Tuple>, dict: Ref<Dict>) -> Result<Ref<Type>> {
    let base = hierarchy::best_base(&bases)?;
    let (layout, slots) = match dict.get_name(name!("__slots__")) {
        Some(declared) => slotted_layout(&name, &base, &bases, &declared)?,
        None => {
            let is_weak = base.layout.is_weak || !base.has_variable_size();
            (Layout { has_dict: true, is_weak, ..base.layout }, Vec::new())
        }
    };
    set_default_module(&dict);
    if let Some(new) = dict.get_name(name!("__new__")).filter(Value::holds::<Function>) {
        dict.set_name(name!("__new__"), Value::new(StaticMethod(new.into())));
    }
    let class = Type::new(name, bases, dict.clone(), layout);
    class.set_metaclass((!metaclass.is_exactly(&TYPE)).then(|| metaclass.to_ref()));
    class.slot_names.set(Some(Tuple::new(slots.iter().map(Ref::to_value))));
    for (slot, name) in (base.layout.slots.into()..).zip(&slots) {
        set_default(&dict, name, Value::new(Member { name: name.clone(), owner: class.clone(), slot }));
    }
    if layout.has_dict && !base.layout.has_dict {
        set_default(&dict, name!("__dict__"), dict_descriptor(&class));
    }
    if layout.is_weak && !base.layout.is_weak {
        set_default(&dict, name!("__weakref__"), weak_descriptor(&class));
    }
    set_default(&dict, name!("__doc__"), Value::NONE);
    class.base.set(Some(base));
    hierarchy::enter(&class)?;
    Ok(class)
}

impl Type {
    /// Whether CPython stores the contents inside each object, which leaves no place for slots.
    fn has_variable_size(&self) -> bool {
        self.layout.payload.is_some_and(|payload| [&STR, &TUPLE, &LONG, &TYPE].contains(&payload))
    }
}

/// The layout that `__slots__` asks for, and the names of the new slots in order.
fn slotted_layout(class: &Str, base: &Type, bases: &[Value], declared: &Value) -> Result<(Layout, Vec<Ref<Str>>)> {
    let declared = if declared.is_string() { vec![declared.clone()] } else { declared.to_vec()? };
    if !declared.is_empty() && base.has_variable_size() {
        return Err(type_error!("nonempty __slots__ not supported for subtype of '{}'", base.name.get()));
    }
    let (mut layout, mut names) = (base.layout, Vec::new());
    for item in &declared {
        let name = item.to_name()?;
        let name = name.ok_or_else(|| type_error!("__slots__ items must be strings, not '{}'", item.type_name()))?;
        match &**name {
            b"__dict__" if layout.has_dict => return Err(type_error!("__dict__ slot disallowed: we already got one")),
            b"__dict__" => layout.has_dict = true,
            b"__weakref__" if layout.is_weak => {
                return Err(type_error!(
                    "__weakref__ slot disallowed: either we already got one, or __itemsize__ != 0"
                ));
            }
            b"__weakref__" => layout.is_weak = true,
            text if is_identifier(text) => names.push(mangle(class, &name).interned()),
            _ => return Err(type_error!("__slots__ must be identifiers")),
        }
    }
    names.sort_by(|one, other| one[..].cmp(other));
    layout.slots = u16::try_from(usize::from(layout.slots) + names.len())
        .map_err(|_| overflow_error!("a class can have at most {} slots", u16::MAX))?;
    for other in classes(bases) {
        layout.has_dict |= other.layout.has_dict;
        layout.is_weak |= other.layout.is_weak && !base.has_variable_size();
    }
    Ok((layout, names))
}

fn is_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A private name as the compiler spells it inside the class.
fn mangle(class: &[u8], name: &Str) -> Ref<Str> {
    match class.iter().position(|&byte| byte != b'_') {
        Some(start) if name.starts_with(b"__") && !name.ends_with(b"__") => Str::concat(&[b"_", &class[start..], name]),
        _ => name.to_ref(),
    }
}
