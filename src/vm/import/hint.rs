//! Advice for a program that ends because it lacks a standard module.

use super::standard::{IN_THE_LIBRARY, is_among};
use crate::prelude::*;

/// The modules whose purpose the sandbox rules out.
const OUTSIDE_THE_SANDBOX: &str = "\
    Tkinter _ctypes _curses _sqlite3 _ssl _tkinter _winreg curses msvcrt readline resource sqlite3 ssl syslog winsound";

/// Where to get a library. It needs no building: the archive's folder `Lib` is one.
const LIBRARY_SOURCE: &str = "https://www.python.org/ftp/python/2.7.18/Python-2.7.18.tgz";

/// Lines to show after the traceback.
pub fn hint(error: &Error) -> Option<String> {
    let message = error.is(&IMPORT_ERROR).then(|| error.raised().value.str().ok())??.to_string();
    let name = message.strip_prefix("No module named ")?.split('.').next()?;
    if is_among(IN_THE_LIBRARY, name.as_bytes()) {
        Some(format!(
            "hint: {name} is not built in; give a Python 2.7 library with --path or PYASM_PATH, such as /usr/lib/python2.7\n\
             hint: if none is installed, unpack {LIBRARY_SOURCE} and give its folder Lib\n"
        ))
    } else if is_among(OUTSIDE_THE_SANDBOX, name.as_bytes()) {
        Some(format!("hint: {name} needs native code, which the sandbox lacks even with --path; try --stub {name}\n"))
    } else {
        None
    }
}
