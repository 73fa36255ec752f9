//! What becomes of an exception that nothing caught.

use super::printing::{self, write_error};
use super::traceback;
use crate::error::Raised;
use crate::prelude::*;
use crate::{import, protocol, sys};
use bytecode::literal::printable;

/// Tells the user of an error through `sys.excepthook`, and gives the exit status.
pub fn report(mut error: Error) -> u8 {
    if budget::is_exhausted() {
        return 1;
    }
    if error.is(&SYSTEM_EXIT) {
        return exit_status(&error);
    }
    error.instance();
    let Raised { class, value, traceback } = error.raised().clone();
    sys::dict().set_name(name!("last_type"), class.clone());
    sys::dict().set_name(name!("last_value"), value.clone());
    sys::dict().set_name(name!("last_traceback"), traceback.clone());
    match sys::dict().get_name(name!("excepthook")).map(|hook| hook.call(&[class, value, traceback])) {
        Some(Ok(_)) => {}
        Some(Err(failure)) if failure.is(&SYSTEM_EXIT) => return exit_status(&failure),
        Some(Err(mut failure)) => {
            failure.instance();
            write_error(b"Error in sys.excepthook:\n");
            display(failure.raised());
            write_error(b"\nOriginal exception was:\n");
            display(error.raised());
        }
        None => {
            write_error(b"sys.excepthook is missing\n");
            display(error.raised());
        }
    }
    if let Some(hint) = import::hint(&error) {
        write_error(hint.as_bytes());
    }
    1
}

fn exit_status(exit: &Error) -> u8 {
    printing::end_line();
    printing::flush_output();
    // Straight from `sys.exit`, the value is still its argument.
    let value = &exit.raised().value;
    let is_instance = protocol::class_of(value).is_subtype_of(BASE_EXCEPTION.get());
    let code =
        if is_instance { value.attribute(name!("code")).unwrap_or_else(|_| value.clone()) } else { value.clone() };
    if code.is_none() {
        return 0;
    }
    if code.is_integer() {
        return code.to_i64().unwrap_or(-1) as u8;
    }
    if let Some(stream) = sys::dict().get_name(name!("stderr")).filter(|stream| !stream.is_none()) {
        _ = printing::write_object(&stream, &code);
    } else if let Ok(message) = code.str() {
        write_error(&message);
    }
    write_error(b"\n");
    1
}

/// What `sys.__excepthook__` does: writes CPython's traceback to `sys.stderr`.
pub fn display(raised: &Raised) {
    printing::end_line();
    printing::flush_output();
    let mut out = traceback::format(&raised.traceback);
    let message = write_syntax_error_place(&mut out, &raised.value).unwrap_or_else(|| raised.value.clone());
    out.extend(escaped(&class_name(&raised.class)));
    if !message.is_none() {
        match message.str() {
            Ok(text) if text.is_empty() => {}
            Ok(text) => out.extend([b": ", &escaped_lines(&text)[..]].concat()),
            Err(_) => out.extend(b": <exception str() failed>"),
        }
    }
    out.push(b'\n');
    write_error(&out);
}

/// With its module, unless it is built in.
pub(crate) fn class_name(class: &Value) -> Vec<u8> {
    let Some(name) = class.exact::<Type>().map(Type::short_name) else {
        return class.str().map_or_else(|_| b"<unknown>".to_vec(), |text| text.to_vec());
    };
    match class.attribute(name!("__module__")).ok().and_then(|module| module.get_ref::<Str>()) {
        Some(module) if **module != *b"exceptions" => [&module[..], b".", &name].concat(),
        _ => name.to_vec(),
    }
}

/// Writes the file, the line and a caret for a `SyntaxError`, and gives its bare message.
fn write_syntax_error_place(out: &mut Vec<u8>, error: &Value) -> Option<Value> {
    let field = |name| error.attribute(name).ok();
    field(name!("print_file_and_line"))?;
    let message = field(name!("msg"))?;
    let line = field(name!("lineno"))?.as_int()?;
    let file = field(name!("filename"))?.get::<Str>().map_or_else(|| b"<string>".to_vec(), |name| escaped(name));
    out.extend([b"  File \"", &file[..], format!("\", line {line}\n").as_bytes()].concat());
    if let Some(text) = field(name!("text"))?.get::<Str>() {
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        let offset = field(name!("offset"))?.as_int().and_then(|offset| usize::try_from(offset).ok());
        let before = offset.map(|offset| &text[..offset.min(text.len())]);
        let start = before.and_then(|before| memchr::memrchr(b'\n', before)).map_or(0, |end| end + 1);
        let shown = if offset.is_some() { text[start..].trim_ascii_start() } else { text };
        out.extend([b"    ", &escaped_lines(shown)[..], b"\n"].concat());
        if let Some(before) = before {
            let column = before.len().saturating_sub(text.len() - shown.len() + 1);
            out.extend([b"    ", &b" ".repeat(column)[..], b"^\n"].concat());
        }
    }
    Some(message)
}

/// Untrusted text as it is, but for the characters that could steer a terminal or reorder what it shows.
pub fn escaped(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            let mut buffer = [0; 4];
            let bytes = character.encode_utf8(&mut buffer).as_bytes();
            if is_direction || (character.is_control() && character != '\t') {
                out.extend(printable(bytes).into_bytes());
            } else {
                out.extend(bytes);
            }
        }
        out.extend(printable(chunk.invalid()).into_bytes());
    }
    out
}

/// Like [`escaped`], for text of several lines.
pub(crate) fn escaped_lines(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'\n').map(escaped).collect::<Vec<_>>().join(&b'\n')
}
