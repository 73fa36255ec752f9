//! `defaultdict`: a dict with one member.

use vm::object::mapping::{DICT, dict_repr, update_dict};
use vm::prelude::*;
use vm::protocol::guard_repr;

pub static DEFAULT_DICT: TypeDef =
    TypeDef::new("collections.defaultdict", define).base(&DICT).plain(&["default_factory"]).subclassable();

/// The slot after the wrapped dict.
const FACTORY_SLOT: usize = 1;

fn define(members: &mut Members) {
    members.method("__init__", initialize);
    members.method("__missing__", missing);
    members.method("__repr__", repr);
    members.method("__reduce__", reduce);
    for name in ["copy", "__copy__"] {
        members.method(name, |dict: &Value| dict.class().to_value().call(&[factory(dict), dict.clone()]));
    }
}

fn factory_slot(dict: &Value) -> Option<&Field> {
    dict.exact::<Instance>()?.slot(FACTORY_SLOT)
}

fn factory(dict: &Value) -> Value {
    factory_slot(dict).and_then(|slot| slot.get().bound()).unwrap_or_default()
}

fn initialize(dict: This<Dict>, args: Args) -> Result<()> {
    let factory = Value::from(args.positional.first());
    if !factory.is_none() && !factory.is_callable() {
        return Err(type_error!("first argument must be callable or None"));
    }
    if let Some(slot) = factory_slot(dict.value) {
        slot.set(factory);
    }
    update_dict(&dict, args.skip(1), "dict")
}

fn missing(dict: This<Dict>, key: &Value) -> Result<Value> {
    let value = factory(dict.value).unless_none().ok_or_else(|| KEY_ERROR.error(key))?.call(&[])?;
    if dict.value.class().is_builtin() {
        dict.set(key.clone(), value.clone())?;
    } else {
        dict.value.set_item(key, value.clone())?;
    }
    Ok(value)
}

fn repr(dict: This<Dict>) -> Result<Ref<Str>> {
    let factory = factory(dict.value);
    let items = dict_repr(dict)?.str()?;
    let factory = guard_repr(&factory, || factory.repr())?.unwrap_or_else(|| Str::new(b"..."));
    Ok(Str::concat(&[b"defaultdict(", &factory, b", ", &items, b")"]))
}

fn reduce(dict: &Value) -> Result<Value> {
    let arguments = Tuple::new(factory(dict).unless_none().cloned());
    let items = dict.call_method(name!("iteritems"), &[])?;
    Ok((dict.class(), arguments, (), (), items).into())
}
