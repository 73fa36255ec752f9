//! The methods of functions, methods and cells.

use super::ClosureCell;
use crate::cpu::forbid_if_restricted;
use crate::object::class::attribute_name;
use crate::object::class::descriptor_methods::binding;
use crate::prelude::*;
use crate::protocol::hash;

/// What restricted code is told, depending on how CPython defines the attribute.
const COMPUTED: &str = "function attributes not accessible in restricted mode";
const MEMBER: &str = "restricted attribute";

/// The value of an attribute that restricted code may not read.
fn guarded<T>(message: &str, value: T) -> Result<T> {
    forbid_if_restricted(message).map(|()| value)
}

pub fn define_function(members: &mut Members) {
    members.constructor(new_function).keywords(&["code", "globals", "name", "argdefs", "closure"]);
    members.method("__call__", |function: This<Function>, args: Args| function.value.call_with(args));
    members.method("__get__", |function: This<Function>, object: &Value, class: Option<&Value>| {
        binding(object, class).map(|(object, class)| method(function.value, object, class))
    });
    members.method("__repr__", |function: This<Function>| {
        Str::concat(&[b"<function ", &function.name.get(), format!(" at {:#x}>", function.value.id()).as_bytes()])
    });
    members.property(
        "__module__",
        |function: &Function| function.module.get(),
        |function: &Function, module: Option<Value>| {
            forbid_if_restricted(MEMBER).map(|()| function.module.set(module.into()))
        },
    );
    let names = [
        ["__code__", "__defaults__", "__name__", "__doc__", "__dict__", "__globals__", "__closure__"],
        ["func_code", "func_defaults", "func_name", "func_doc", "func_dict", "func_globals", "func_closure"],
    ];
    for [code, defaults, name, doc, dict, globals, closure] in names {
        members.property(code, |function: &Function| guarded(COMPUTED, function.code.get()), set_code);
        members.property(defaults, |function: &Function| guarded(COMPUTED, function.defaults.get()), set_defaults);
        members.property(name, |function: &Function| function.name.get(), set_name);
        members.property(
            doc,
            |function: &Function| function.doc.get(),
            |function: &Function, doc: Option<Value>| {
                forbid_if_restricted(MEMBER).map(|()| function.doc.set(doc.into()))
            },
        );
        members.property(dict, |function: &Function| guarded(COMPUTED, function.attributes()), set_dict);
        members.read_only(globals, |function: &Function| guarded(MEMBER, function.globals.clone()));
        members.read_only(closure, |function: &Function| guarded(MEMBER, function.closure.clone()));
    }
}

fn new_function(
    code: Ref<Code>,
    globals: Ref<Dict>,
    name: Option<&Value>,
    defaults: Option<&Value>,
    closure: Option<&Value>,
) -> Result<Ref<Function>> {
    let name = optional::<Str>(name, "arg 3 (name) must be None or string")?;
    let defaults = optional::<Tuple>(defaults, "arg 4 (defaults) must be None or tuple")?;
    let closure = optional::<Tuple>(closure, "arg 5 (closure) must be None or tuple")?;
    let cells = closure.as_ref().map_or(&[][..], |cells| cells);
    let needed = code.free_vars.len();
    if closure.is_none() && needed > 0 {
        return Err(type_error!("arg 5 (closure) must be tuple"));
    } else if cells.len() != needed {
        return Err(value_error!("{} requires closure of length {needed}, not {}", code.name, cells.len()));
    } else if let Some(other) = cells.iter().find(|cell| !cell.holds::<ClosureCell>()) {
        return Err(type_error!("arg 5 (closure) expected cell, found {}", other.type_name()));
    }
    let function = Function::new(code, globals, closure);
    function.name.set(name.unwrap_or_else(|| function.name.get()));
    function.defaults.set(defaults);
    Ok(function)
}

/// An argument that is a `T` or `None`.
fn optional<T: Payload>(value: Option<&Value>, message: &str) -> Result<Option<Ref<T>>> {
    value.and_then(Value::unless_none).map(|value| required(Some(value), message)).transpose()
}

fn required<T: Payload>(value: Option<&Value>, message: &str) -> Result<Ref<T>> {
    value.and_then(Value::get_ref).ok_or_else(|| TYPE_ERROR.error(message))
}

fn set_code(function: &Function, code: Option<&Value>) -> Result<()> {
    forbid_if_restricted(COMPUTED)?;
    let code = required::<Code>(code, "__code__ must be set to a code object")?;
    let cells = function.closure.as_ref().map_or(0, |cells| cells.len());
    let needed = code.free_vars.len();
    if cells != needed {
        return Err(value_error!(
            "{}() requires a code object with {cells} free vars, not {needed}",
            function.name.get()
        ));
    }
    function.set_code(code);
    Ok(())
}

fn set_defaults(function: &Function, defaults: Option<&Value>) -> Result<()> {
    forbid_if_restricted(COMPUTED)?;
    optional(defaults, "__defaults__ must be set to a tuple object").map(|defaults| function.defaults.set(defaults))
}

fn set_name(function: &Function, name: Option<&Value>) -> Result<()> {
    forbid_if_restricted(COMPUTED)?;
    required(name, "__name__ must be set to a string object").map(|name| function.name.set(name))
}

fn set_dict(function: &Function, dict: Option<&Value>) -> Result<()> {
    forbid_if_restricted(COMPUTED)?;
    let dict = dict.ok_or_else(|| type_error!("function's dictionary may not be deleted"))?;
    required(Some(dict), "setting function's dictionary to a non-dict").map(|dict| function.dict.set(Some(dict)))
}

fn method(function: &Value, receiver: Option<&Value>, class: Option<&Value>) -> Value {
    let receiver = receiver.cloned().unwrap_or(Value::UNBOUND);
    Value::new(Method { function: function.clone(), receiver, class: class.into() })
}

pub fn define_method(members: &mut Members) {
    let new = |function: &Value, receiver: &Value, class: Option<&Value>| match receiver.unless_none() {
        _ if !function.is_callable() => Err(type_error!("first argument must be callable")),
        None if class.is_none() => Err(type_error!("unbound methods must have non-NULL im_class")),
        receiver => Ok(method(function, receiver, class)),
    };
    members.constructor(new).unpacked();
    members.method("__call__", Method::call);
    members.method("__get__", |this: This<Method>, object: &Value, class: Option<&Value>| {
        let (object, class) = binding(object, class)?;
        let is_foreign = |class: &Value| Ok::<_, Error>(!this.class.is_none() && !class.is_subclass(&this.class)?);
        let stays = !this.receiver.is_unbound() || class.map_or(Ok(false), is_foreign)?;
        Ok::<_, Error>(if stays { this.value.clone() } else { method(&this.function, object, class) })
    });
    members.method("__getattribute__", |this: This<Method>, name: &Value| {
        let name = attribute_name(name)?;
        budget::check_stack()?;
        this.value.generic_attribute(&name)?.map_or_else(|| this.function.attribute(&name), Ok)
    });
    members.method("__repr__", show_method);
    members.method("__hash__", |method: &Method| {
        budget::check_stack()?;
        Ok::<_, Error>(hash::valid(Value::from(method.receiver.clone().bound()).hash()? ^ method.function.hash()?))
    });
    members.method("__cmp__", |left: &Method, right: &Method| {
        let ordering = match (left.function.order(&right.function)?, &left.receiver, &right.receiver) {
            (ordering, ..) if ordering.is_ne() => ordering,
            (_, one, other) if one.is_unbound() || other.is_unbound() => other.is_unbound().cmp(&one.is_unbound()),
            (_, one, other) => one.order(other)?,
        };
        Ok::<_, Error>(ordering as i64)
    });
    for (function, receiver) in [("im_func", "im_self"), ("__func__", "__self__")] {
        members.read_only(function, |method: &Method| guarded(MEMBER, method.function.clone()));
        members.read_only(receiver, |method: &Method| guarded(MEMBER, method.receiver.clone().bound()));
    }
    members.read_only("im_class", |method: &Method| guarded(MEMBER, method.class.clone().bound()));
    members.getter("__doc__", |method: &Method| method.function.attribute(name!("__doc__")));
}

fn show_method(method: &Method) -> Result<Ref<Str>> {
    let name_of = |value: &Value| -> Result<Ref<Str>> {
        let name = value.optional_attribute(name!("__name__"))?.and_then(|name| name.get_ref());
        Ok(name.unwrap_or_else(|| Str::new(b"?")))
    };
    let name = Str::concat(&[&name_of(&method.class)?, b".", &name_of(&method.function)?]);
    Ok(match method.receiver.is_unbound() {
        true => Str::concat(&[b"<unbound method ", &name, b">"]),
        false => Str::concat(&[b"<bound method ", &name, b" of ", &method.receiver.repr()?, b">"]),
    })
}

pub fn define_cell(members: &mut Members) {
    members.getter("cell_contents", |cell: &ClosureCell| {
        cell.0.get().bound().ok_or_else(|| value_error!("Cell is empty"))
    });
    members.method("__repr__", |cell: This<ClosureCell>| match cell.0.get().bound() {
        Some(value) => format!("<cell at {:#x}: {} object at {:#x}>", cell.value.id(), value.type_name(), value.id()),
        None => format!("<cell at {:#x}: empty>", cell.value.id()),
    });
    members.method("__cmp__", |left: &ClosureCell, right: &ClosureCell| {
        match [left, right].map(|cell| cell.0.get().bound()) {
            [Some(one), Some(other)] => one.order(&other).map(|ordering| ordering as i64),
            [one, other] => Ok(one.is_some().cmp(&other.is_some()) as i64),
        }
    });
    members.unhashable();
}
