//! `float.__getformat__` and `float.__setformat__`, by which a program can play a machine without IEEE 754.

use std::cell::Cell;

use crate::prelude::*;

const IEEE: &str = if cfg!(target_endian = "little") { "IEEE, little-endian" } else { "IEEE, big-endian" };
const UNKNOWN: &str = "unknown";

/// Which formats the program has set to `unknown`.
#[derive(Default)]
struct UnknownFormats {
    float: Cell<bool>,
    double: Cell<bool>,
}

/// Whether C's floats of that many bytes have infinities and NaNs.
pub fn is_ieee(size: usize) -> bool {
    let UnknownFormats { float, double } = &*state();
    let is_unknown = if size == size_of::<f32>() { float } else { double };
    !is_unknown.get()
}

fn flag_of<'a>(formats: &'a UnknownFormats, method: &str, kind: &Value) -> Result<&'a Cell<bool>> {
    match kind.get::<Str>().map(|kind| &kind[..]) {
        Some(b"float") => Ok(&formats.float),
        Some(b"double") => Ok(&formats.double),
        Some(_) => Err(value_error!("{method}() argument 1 must be 'double' or 'float'")),
        None => Err(type_error!("{method}() argument must be string, not {}", kind.type_name())),
    }
}

pub fn get(_class: &Value, kind: &Value) -> Result<&'static str> {
    Ok(if flag_of(&state(), "__getformat__", kind)?.get() { UNKNOWN } else { IEEE })
}

pub fn set(_class: &Value, kind: &Value, format: String) -> Result<()> {
    let formats = state();
    let flag = flag_of(&formats, "__setformat__", kind)?;
    if format != UNKNOWN && format != IEEE {
        return Err(value_error!("can only set {} format to 'unknown' or the detected platform value", kind.str()?));
    }
    flag.set(format == UNKNOWN);
    Ok(())
}
