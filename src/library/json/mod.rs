//! The module `_json`, which does the work of both the embedded `json` and a real library's.

mod encoder;
mod scanner;
mod string;

use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.function("scanstring", string::scan_argument);
    members.function("encode_basestring_ascii", |text: &Value| {
        let mut quoted = Vec::new();
        string::quote(text, &mut quoted).map(|()| quoted)
    });
    members.constant("make_scanner", scanner::SCANNER.value());
    members.constant("make_encoder", encoder::ENCODER.value());
}

fn not_a_string(value: &Value) -> Error {
    type_error!("first argument must be a string, not {}", value.type_name())
}
