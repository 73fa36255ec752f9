//! The type of old-style instances. Each of its special methods looks for an attribute of the instance to call.

use std::cmp::Ordering;
use std::slice::from_ref;

use super::attribute_name;
use super::classic::dotted_name;
use crate::cpu::forbid_if_restricted;
use crate::object::number::integral_to_integer;
use crate::prelude::*;
use crate::protocol::{class_of, hash, missing_attribute};

pub fn define(members: &mut Members) {
    members.constructor(new);
    members.method("__getattribute__", |this: This<Instance>, name: &Value| match this.is_classic() {
        true => this.value.attribute(&*attribute_name(name)?),
        false => Err(type_error!("an old-style instance is required")),
    });
    members.method("__setattr__", |this: This<Instance>, name: &Value, value: Value| write(this, name, Some(value)));
    members.method("__delattr__", |this: This<Instance>, name: &Value| write(this, name, None));
    members.method("__repr__", repr);
    members.method("__str__", |this: &Value| ask(this, name!("__str__"), &[])?.map_or_else(|| repr(this), Ok));
    members.method("__hash__", hash);
    members.method("__nonzero__", is_true);
    members.method("__call__", |this: &Value, args: Args| {
        let missing = || attribute_error!("{} instance has no __call__ method", class_of(this).name.get());
        ask_with(this, name!("__call__"), args)?.ok_or_else(missing)
    });
    members.comparisons(|left, comparison, right| {
        let answer = ask_operator(left, comparison.name(), right)?.implemented();
        answer.map_or_else(|| ask_operator(right, comparison.swapped().name(), left), Ok)
    });
    members.method("__cmp__", |left: &Value, right: &Value| {
        compare_classic(left, right, None)
            .map(|order| order.map_or(Value::NOT_IMPLEMENTED, |order| Value::int(order as i64)))
    });
    let plain = "__getitem__ __setitem__ __delitem__ __neg__ __pos__ __abs__ __invert__ __float__ __oct__ __hex__";
    for name in plain.split(' ') {
        let interned = Ref::leak(Str::intern(name.as_bytes()));
        members.method(name, move |this: &Value, arguments: &[Value]| require(this, interned, arguments));
    }
    define_container(members);
    define_number(members);
}

fn define_container(members: &mut Members) {
    members.method("__len__", |this: &Value| {
        let len = require(this, name!("__len__"), &[])?;
        this.len_from(&len)
    });
    members.method("__contains__", |this: &Value, item: &Value| {
        match ask(this, name!("__contains__"), from_ref(item))? {
            Some(answer) => answer.is_true(),
            None => Ok(this.find_by_iterating(item)?.is_some()),
        }
    });
    for (name, for_slice, for_item) in [
        ("__getslice__", name!("__getslice__"), name!("__getitem__")),
        ("__setslice__", name!("__setslice__"), name!("__setitem__")),
        ("__delslice__", name!("__delslice__"), name!("__delitem__")),
    ] {
        members.method(name, move |this: &Value, start: Value, stop: Value, value: Option<Value>| {
            let extra = usize::from(value.is_some());
            let arguments = [start, stop, value.into()];
            if let Some(outcome) = ask(this, for_slice, &arguments[..2 + extra])? {
                return Ok(outcome);
            }
            let [start, stop, value] = arguments;
            require(this, for_item, &[Value::new(Slice { start, stop, step: Value::NONE }), value][..1 + extra])
        });
    }
    members.method("__iter__", |this: &Value| match ask(this, name!("__iter__"), &[])? {
        Some(iterator) if iterator.is_iterator() => Ok(iterator),
        Some(other) => Err(type_error!("__iter__ returned non-iterator of type '{}'", other.type_name())),
        None if this.optional_attribute(name!("__getitem__"))?.is_some() => {
            Ok(crate::object::sequence::PositionIterator::over(this))
        }
        None => Err(type_error!("iteration over non-sequence")),
    });
    members.method("next", |this: &Value| {
        ask(this, name!("next"), &[])?.ok_or_else(|| type_error!("instance has no next() method"))
    });
}

fn define_number(members: &mut Members) {
    members.method("__int__", to_int);
    members.method("__long__", |this: &Value| ask(this, name!("__long__"), &[])?.map_or_else(|| to_int(this), Ok));
    members.method("__index__", |this: &Value| {
        ask(this, name!("__index__"), &[])?.ok_or_else(|| type_error!("object cannot be interpreted as an index"))
    });
    members.method("__coerce__", |this: &Value, other: &Value| {
        coerce(this, other).map(|pair| pair.map_or(Value::NOT_IMPLEMENTED, |[one, other]| (one, other).into()))
    });
    for &op in BinaryOp::ALL {
        let [forward, reflected, in_place] = op.methods();
        members.method(forward, move |this: &Value, other: &Value, modulus: Option<&Value>| {
            match modulus.and_then(Value::unless_none) {
                Some(modulus) => require(this, op.name(), &[other.clone(), modulus.clone()]),
                None => operate(this, op.name(), other, |this, other| this.binary(op, other)),
            }
        });
        members.method(reflected, move |this: &Value, other: &Value| {
            operate(this, op.reflected_name(), other, |this, other| other.binary(op, this))
        });
        if op != BinaryOp::Divmod {
            members.method(in_place, move |this: &Value, other: &Value| operate_in_place(this, op, other));
        }
    }
}

/// What is known of an attribute without running Python code.
enum Known {
    /// A function of the class, which can be called without being bound first.
    Function(Value),
    Missing,
    Nothing,
}

#[inline]
fn know(this: &Value, name: &Str) -> Known {
    let Some(instance) = this.exact::<Instance>().filter(|instance| instance.is_classic()) else {
        return Known::Missing;
    };
    match instance.own_class().lookup(name) {
        _ if instance.get(name).is_some() => Known::Nothing,
        Some(function) if function.tag() == Tag::Function => Known::Function(function),
        None if !instance.own_class().traits().fallback_get => Known::Missing,
        _ => Known::Nothing,
    }
}

/// Calls the attribute if there is one.
#[inline]
fn ask(this: &Value, name: &Str, arguments: &[Value]) -> Result<Option<Value>> {
    ask_with(this, name, arguments.into())
}

fn ask_with(this: &Value, name: &Str, args: Args) -> Result<Option<Value>> {
    match know(this, name) {
        Known::Function(function) => function.call_on(this, args).map(Some),
        Known::Missing => Ok(None),
        Known::Nothing => this.optional_attribute(name)?.map(|method| method.call_with(args)).transpose(),
    }
}

fn require(this: &Value, name: &Str, arguments: &[Value]) -> Result<Value> {
    match know(this, name) {
        Known::Function(function) => function.call_on(this, arguments.into()),
        Known::Missing => Err(missing_attribute(this, name)),
        Known::Nothing => this.call_method(name, arguments),
    }
}

/// `NotImplemented` unless `this` is an old-style instance with that method.
pub fn ask_operator(this: &Value, name: &Str, other: &Value) -> Result<Value> {
    Ok(ask(this, name, from_ref(other))?.unwrap_or(Value::NOT_IMPLEMENTED))
}

fn new(class: &Value, attributes: Option<&Value>) -> Result<Ref<Instance>> {
    let Some(class) = class.exact::<Type>().filter(|class| class.is_classic()) else {
        return Err(type_error!("instance() argument 1 must be classobj, not {}", class.type_name()));
    };
    let instance = Instance::new(class);
    match attributes.and_then(Value::unless_none) {
        Some(dict) if dict.holds::<Dict>() => instance.replace_dict(dict.clone()),
        Some(_) => return Err(type_error!("instance() second arg must be dictionary or None")),
        None => {}
    }
    Ok(instance)
}

fn write(this: This<Instance>, name: &Value, value: Option<Value>) -> Result<()> {
    if !this.is_classic() {
        return Err(type_error!("an old-style instance is required"));
    }
    let name = attribute_name(name)?;
    let hook = if value.is_some() { name!("__setattr__") } else { name!("__delattr__") };
    match (&**name, this.own_class().lookup(hook), value) {
        (b"__dict__", _, dict) => {
            forbid_if_restricted("__dict__ not accessible in restricted mode")?;
            let dict = dict.filter(Value::holds::<Dict>);
            this.replace_dict(dict.ok_or_else(|| type_error!("__dict__ must be set to a dictionary"))?);
        }
        (b"__class__", _, class) => {
            forbid_if_restricted("__class__ not accessible in restricted mode")?;
            let class = class.and_then(|class| class.exact_ref::<Type>()).filter(|class| class.is_classic());
            this.set_class(class.ok_or_else(|| type_error!("__class__ must be set to a class"))?);
        }
        (_, Some(hook), Some(value)) => drop(hook.call(&[this.value.clone(), name.to_value(), value])?),
        (_, Some(hook), None) => drop(hook.call(&[this.value.clone(), name.to_value()])?),
        (_, None, Some(value)) => this.set(&name, value),
        (_, None, None) => drop(this.remove(&name).ok_or_else(|| missing_attribute(this.value, &name))?),
    }
    Ok(())
}

fn repr(this: &Value) -> Result<Value> {
    Ok(ask(this, name!("__repr__"), &[])?.unwrap_or_else(|| {
        Str::concat(&[b"<", &dotted_name(&class_of(this)), format!(" instance at {:#x}>", this.id()).as_bytes()]).into()
    }))
}

fn hash(this: &Value) -> Result<i64> {
    match ask(this, name!("__hash__"), &[])? {
        Some(answer) if answer.is_integer() => return answer.hash(),
        Some(_) => return Err(type_error!("__hash__() should return an int")),
        None => {}
    }
    for name in [name!("__eq__"), name!("__cmp__")] {
        if !matches!(know(this, name), Known::Missing) && this.optional_attribute(name)?.is_some() {
            return Err(type_error!("unhashable instance"));
        }
    }
    Ok(hash::by_identity(this))
}

fn is_true(this: &Value) -> Result<bool> {
    let answer = match ask(this, name!("__nonzero__"), &[])? {
        None => ask(this, name!("__len__"), &[])?,
        answer => answer,
    };
    answer.map_or(Ok(true), |answer| this.truth_from_nonzero(&answer))
}

fn to_int(this: &Value) -> Result<Value> {
    if let Some(number) = ask(this, name!("__int__"), &[])? {
        return Ok(number);
    }
    integral_to_integer(require(this, name!("__trunc__"), &[])?)
}

fn coerce(this: &Value, other: &Value) -> Result<Option<[Value; 2]>> {
    let answer = ask(this, name!("__coerce__"), from_ref(other))?.and_then(Value::implemented);
    let Some(answer) = answer.filter(|answer| !answer.is_none()) else { return Ok(None) };
    match answer.get::<Tuple>().map(|pair| &**pair) {
        Some([one, other]) => Ok(Some([one.clone(), other.clone()])),
        _ => Err(type_error!("coercion should return None or 2-tuple")),
    }
}

/// This instance's half of an operation. If it coerces itself to another type, `restart` does the whole anew.
fn operate(
    this: &Value,
    name: &Str,
    other: &Value,
    restart: impl Fn(&Value, &Value) -> Result<Value>,
) -> Result<Value> {
    match coerce(this, other)? {
        None => ask_operator(this, name, other),
        Some([this, other]) if this.is_classic_instance() => ask_operator(&this, name, &other),
        Some([this, other]) => budget::recurse(" after coercion", || restart(&this, &other)),
    }
}

fn operate_in_place(this: &Value, op: BinaryOp, other: &Value) -> Result<Value> {
    for name in [op.in_place_name(), op.name()] {
        if let Some(outcome) = operate(this, name, other, |this, other| this.in_place(op, other))?.implemented() {
            return Ok(outcome);
        }
    }
    operate(other, op.reflected_name(), this, |other, this| this.in_place(op, other))
}

/// Compares by `__coerce__` and `__cmp__` where at least one side is an old-style instance.
pub fn compare_classic(left: &Value, right: &Value, mut answered: Option<Value>) -> Result<Option<Ordering>> {
    let coerced = left.coerce(right)?;
    let [left, right] = coerced.as_ref().map_or([left, right], <[Value; 2]>::each_ref);
    if coerced.is_some() && !left.is_classic_instance() && !right.is_classic_instance() {
        return left.order(right).map(Some);
    }
    for (this, other, is_reversed) in [(left, right, false), (right, left, true)] {
        let ask = || ask_operator(this, name!("__cmp__"), other);
        if let Some(answer) = answered.take().map_or_else(ask, Ok)?.implemented() {
            let number =
                answer.as_float().map_or_else(|| answer.to_i64().catch(&EXCEPTION), |real| Ok(Some(real as i64)));
            let ordering = number?.ok_or_else(|| type_error!("comparison did not return an int"))?.cmp(&0);
            return Ok(Some(if is_reversed { ordering.reverse() } else { ordering }));
        }
    }
    Ok(None)
}
