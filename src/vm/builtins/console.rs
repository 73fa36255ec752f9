//! The built-in functions for files and the standard streams.

use super::evaluate::eval;
use crate::object::file::{FILE, File};
use crate::output::printing::{swap_soft_space, write_bytes, write_object};
use crate::prelude::*;
use crate::sys;

pub fn define(members: &mut Members) {
    members.class(&FILE);
    members.function("open", |args: Args| FILE.get().instantiate(args));
    members.function("print", print);
    members.function("raw_input", raw_input).unpacked();
    members.function("input", |prompt: Option<&Value>| eval(&raw_input(prompt)?, None, None)).unpacked();
}

fn print(args: Args) -> Result<()> {
    if let Some([key, _]) =
        args.keywords.iter().find(|[key, _]| !["sep", "end", "file"].iter().any(|name| key.spells(name)))
    {
        return Err(type_error!("'{}' is an invalid keyword argument for this function", key.str()?));
    }
    let option = |name| args.keyword(name).and_then(Value::unless_none);
    let file = option("file").map_or_else(|| sys::required(name!("stdout")), |file| Ok(file.clone()))?;
    if file.is_none() {
        return Ok(());
    }
    let is_unicode = args.positional.iter().chain(option("sep")).chain(option("end")).any(Value::holds::<Unicode>);
    let text = |name, default: u8| match option(name) {
        Some(text) if text.is_string() => Ok(text.clone()),
        Some(other) => Err(type_error!("{name} must be None, str or unicode, not {}", other.type_name())),
        None if is_unicode => Ok(Unicode::single(default.into()).into()),
        None => Ok(Str::single(default).into()),
    };
    let (separator, end): (Value, Value) = (text("sep", b' ')?, text("end", b'\n')?);
    for (index, item) in args.positional.iter().enumerate() {
        if index > 0 {
            write_object(&file, &separator)?;
        }
        write_object(&file, item)?;
    }
    write_object(&file, &end)
}

fn raw_input(prompt: Option<&Value>) -> Result<Value> {
    let stream = |name| sys::dict().get_name(name).ok_or_else(|| runtime_error!("[raw_]input: lost sys.{name}"));
    let input = stream(name!("stdin"))?;
    let output = stream(name!("stdout"))?;
    if swap_soft_space(&output, false) {
        write_bytes(&output, b" ")?;
    }
    prompt.map_or(Ok(()), |prompt| write_object(&output, prompt))?;
    let line = match input.get::<File>() {
        Some(file) => file.read_line()?.into(),
        None => input.call_method(name!("readline"), &[])?,
    };
    let stripped = match (line.get::<Str>(), line.get::<Unicode>()) {
        (Some(line), _) => without_line_end(line).map(Value::from),
        (_, Some(line)) => without_line_end(line).map(Value::from),
        _ => return Err(type_error!("object.readline() returned non-string")),
    };
    stripped.ok_or_else(|| EOF_ERROR.error("EOF when reading a line"))
}

/// `None` at the end of the input.
fn without_line_end<Unit: From<u8> + PartialEq>(line: &[Unit]) -> Option<&[Unit]> {
    (!line.is_empty()).then(|| line.strip_suffix(&[b'\n'.into()]).unwrap_or(line))
}
