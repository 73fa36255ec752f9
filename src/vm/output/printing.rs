//! The `print` statement. A file that is `None` stands for `sys.stdout`.

use crate::host::ask;
use crate::object::file::File;
use crate::prelude::*;
use crate::sys;

fn destination(file: &Value) -> Result<Value> {
    if file.is_none() { sys::required(name!("stdout")) } else { Ok(file.clone()) }
}

pub(crate) fn print_item(file: &Value, item: &Value) -> Result<()> {
    let file = destination(file)?;
    if swap_soft_space(&file, false) {
        write_bytes(&file, b" ")?;
    }
    write_object(&file, item)?;
    if !ends_with_break(item) {
        swap_soft_space(&file, true);
    }
    Ok(())
}

/// Whether it is a string that ends in white space other than a space.
fn ends_with_break(item: &Value) -> bool {
    match (item.get::<Str>(), item.get::<Unicode>()) {
        (Some(text), _) => matches!(text.last(), Some(b'\t'..=b'\r')),
        (_, Some(text)) => text
            .last()
            .and_then(|&last| char::from_u32(last))
            .is_some_and(|last| last != ' ' && (last.is_whitespace() || matches!(last, '\x1c'..='\x1f' | '\u{180e}'))),
        _ => false,
    }
}

pub(crate) fn print_newline(file: &Value) -> Result<()> {
    let file = destination(file)?;
    write_bytes(&file, b"\n")?;
    swap_soft_space(&file, false);
    Ok(())
}

/// Prints the `repr` of a value on a line of its own.
pub(crate) fn print_repr(value: &Value) -> Result<()> {
    end_line();
    print_line(&*value.repr()?)
}

/// Prints text on a line of its own.
pub(crate) fn print_line(text: &Str) -> Result<()> {
    end_line();
    print_item(&Value::NONE, &text.into())?;
    print_newline(&Value::NONE)
}

/// What `PRINT_EXPR` does: calls `sys.displayhook`.
pub fn display(value: &Value) -> Result<()> {
    sys::required(name!("displayhook"))?.call(std::slice::from_ref(value)).map(drop)
}

/// Sets whether a space is owed before the next item, and says whether one was. Any object may lack the attribute.
pub(crate) fn swap_soft_space(file: &Value, is_owed: bool) -> bool {
    if let Some(file) = file.get::<File>() {
        return file.soft_space.replace(is_owed.into()) != 0;
    }
    let was_owed = file.attribute(name!("softspace")).is_ok_and(|owed| owed.as_int().is_some_and(|owed| owed != 0));
    _ = file.set_attribute(name!("softspace"), Value::int(is_owed.into()));
    was_owed
}

/// Writes the `str` of an object to anything with a `write` method. A `unicode` is left for the file to encode.
pub(crate) fn write_object(file: &Value, item: &Value) -> Result<()> {
    let Some(file) = file.get::<File>() else {
        let write = file.attribute(name!("write"))?;
        return write.call(&[if item.holds::<Unicode>() { item.clone() } else { item.str()?.into() }]).map(drop);
    };
    if let Some(text) = item.exact::<Str>() {
        file.write(text)
    } else if let Some(number) = item.exact_int() {
        file.write(itoa::Buffer::new().format(number).as_bytes())
    } else {
        file.write(&file.encoded(item)?.str()?)
    }
}

pub fn write_bytes(file: &Value, bytes: &[u8]) -> Result<()> {
    match file.get::<File>() {
        Some(file) => file.write(bytes),
        None => file.call_method(name!("write"), &[bytes.into()]).map(drop),
    }
}

/// Ends the line of a `print` that had a trailing comma.
pub fn end_line() {
    if let Ok(output) = sys::required(name!("stdout"))
        && swap_soft_space(&output, false)
    {
        _ = write_bytes(&output, b"\n");
    }
}

/// Flushes the real standard output, so that what comes next on standard error follows it.
pub fn flush_output() {
    _ = sys::standard_output().flush();
}

/// Writes to `sys.stderr`, or if that fails, to the real standard error.
pub fn write_error(bytes: &[u8]) {
    if !budget::is_exhausted() && sys::required(name!("stderr")).and_then(|errors| write_bytes(&errors, bytes)).is_err()
    {
        _ = ask::write_all(2, bytes, &IO_ERROR);
    }
}
