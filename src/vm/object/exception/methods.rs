//! The methods of the built-in exceptions.

use super::{ARGS_SLOT, MESSAGE_SLOT, arguments, member, set_arguments, set_members, store};
use crate::object::class::attribute_name;
use crate::object::text::UNICODE;
use crate::output::warning::warn;
use crate::prelude::*;

pub use super::unicode_errors::{define_decode_error, define_encode_error, define_translate_error};

fn define_new(members: &mut Members) {
    let owner = members.owner();
    members.function("__new__", move |args: Args| {
        let exception = Instance::new(owner.get().checked_for_new(args.positional.first())?);
        store(&exception, MESSAGE_SLOT, "".into());
        Ok::<_, Error>(exception)
    });
}

/// Each class has a `__new__` and an `__init__` of its own, which hide those of the bases listed after it.
pub fn define_subclass(members: &mut Members) {
    define_new(members);
    let inherited = members.owner().base.and_then(|base| base.get().dict().get_name(name!("__init__")));
    members.constant("__init__", inherited);
}

pub fn define_base(members: &mut Members) {
    define_new(members);
    members.method("__init__", initialize);
    members.method("__str__", plain_text);
    members.method("__unicode__", |exception: This<Instance>| {
        let shown = match &**arguments(&exception) {
            _ if !exception.own_class().inherits(name!("__str__"), &BASE_EXCEPTION) => {
                exception.value.str_or_unicode()?
            }
            [] => "".into(),
            [only] => only.clone(),
            _ => arguments(&exception).into(),
        };
        UNICODE.value().call(&[shown])
    });
    members.method("__repr__", |exception: &Instance| {
        let arguments = arguments(exception).to_value().repr()?;
        let name = exception.own_class().name.get();
        Ok::<_, Error>(Str::concat(&[name.rsplit(|&byte| byte == b'.').next().unwrap_or(&name), &arguments]))
    });
    members.method("__getitem__", |exception: &Instance, index: &Value| match index.is_index() {
        true => arguments(exception).to_value().item(index),
        false => Err(type_error!("sequence index must be integer, not '{}'", index.type_name())),
    });
    members.method("__getslice__", |exception: &Instance, start: i64, stop: i64| {
        arguments(exception).to_value().slice(&start.into(), &stop.into())
    });
    members.method("__reduce__", |exception: &Instance| reduce(exception, arguments(exception)));
    members.method("__setstate__", |exception: &Value, state: &Value| {
        let Some(state) = state.unless_none() else { return Ok(()) };
        let state = state.get::<Dict>().ok_or_else(|| type_error!("state is not a dictionary"))?;
        state.items().try_for_each(|(name, value)| exception.set_attribute(&*attribute_name(&name)?, value))
    });
    members.property("args", arguments, |exception: &Instance, items: Option<&Value>| {
        let items = items.ok_or_else(|| type_error!("args may not be deleted"))?.to_tuple()?;
        store(exception, ARGS_SLOT, items.into());
        Ok::<_, Error>(())
    });
    members.property("message", message, |exception: &Instance, message: Option<Value>| match message {
        Some(message) => exception.set(name!("message"), message),
        None => {
            exception.remove(name!("message"));
            store(exception, MESSAGE_SLOT, Value::UNBOUND);
        }
    });
}

pub(super) fn initialize(exception: &Instance, args: Args) -> Result<()> {
    args.without_keywords(exception.own_class().name.get()).map(|arguments| set_arguments(exception, arguments))
}

fn plain_text(exception: &Instance) -> Result<Ref<Str>> {
    let arguments = arguments(exception);
    match &**arguments {
        [] => Ok(Str::new(b"")),
        [only] => only.str(),
        _ => arguments.to_value().str(),
    }
}

fn message(exception: &Instance) -> Result<Value> {
    if let Some(assigned) = exception.get(name!("message")) {
        return Ok(assigned);
    }
    let message = exception.slot(MESSAGE_SLOT).and_then(|slot| slot.get().bound());
    let message = message.ok_or_else(|| attribute_error!("message attribute was deleted"))?;
    warn(&DEPRECATION_WARNING, "BaseException.message has been deprecated as of Python 2.6")?;
    Ok(message)
}

fn reduce(exception: &Instance, arguments: Ref<Tuple>) -> Value {
    let class = exception.own_class().to_value();
    match exception.has_attributes() {
        true => (class, arguments, exception.dict_value()).into(),
        false => (class, arguments).into(),
    }
}

pub fn define_system_exit(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| {
        initialize(exception, args)?;
        match args.positional {
            [] => {}
            [_] => set_members(exception, args.positional),
            _ => set_members(exception, &[arguments(exception).into()]),
        }
        Ok::<_, Error>(())
    });
}

pub fn define_environment_error(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| {
        initialize(exception, args)?;
        if let 2 | 3 = args.positional.len() {
            set_members(exception, args.positional);
            store(exception, ARGS_SLOT, Tuple::from_slice(&args.positional[..2]).into());
        }
        Ok::<_, Error>(())
    });
    members.method("__str__", |exception: &Instance| {
        let [number, reason, file] = [0, 1, 2].map(|position| member(exception, position));
        if file.is_none() && (number.is_none() || reason.is_none()) {
            return plain_text(exception);
        }
        let number = Value::from(number).str()?;
        let reason = Value::from(reason).str()?;
        Ok(match file {
            Some(file) => Str::concat(&[b"[Errno ", &number, b"] ", &reason, b": ", &file.repr()?]),
            None => Str::concat(&[b"[Errno ", &number, b"] ", &reason]),
        })
    });
    members.method("__reduce__", |exception: &Instance| match (&**arguments(exception), member(exception, 2)) {
        ([number, reason], Some(file)) => reduce(exception, Tuple::new([number.clone(), reason.clone(), file])),
        _ => reduce(exception, arguments(exception)),
    });
}

pub fn define_key_error(members: &mut Members) {
    members.method("__str__", |exception: &Instance| match &**arguments(exception) {
        [key] => key.repr(),
        _ => plain_text(exception),
    });
}

pub fn define_syntax_error(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| {
        initialize(exception, args)?;
        let mut values: Vec<_> = args.positional.first().cloned().into_iter().collect();
        if let [_, place] = args.positional {
            values.extend(place.to_vec()?);
            if values.len() != 5 {
                return Err(index_error!("tuple index out of range"));
            }
        }
        set_members(exception, &values);
        Ok(())
    });
    members.method("__str__", |exception: &Instance| {
        let [message, path, line] = [0, 1, 2].map(|position| Value::from(member(exception, position)));
        let message = message.str()?;
        let file = path.get::<Str>().and_then(|path| path.rsplit(|&byte| byte == b'/').next());
        let line = line.as_int().map(|line| format!("line {line}"));
        let place: Vec<&[u8]> = file.into_iter().chain(line.as_ref().map(String::as_bytes)).collect();
        Ok::<_, Error>(match place.is_empty() {
            true => message,
            false => Str::concat(&[&message, b" (", &place.join(&b", "[..]), b")"]),
        })
    });
}
