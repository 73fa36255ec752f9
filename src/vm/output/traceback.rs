//! The calls that an exception has left, as CPython lists them.

use super::sources;
use super::uncaught::escaped;
use crate::inspect::{Origin, origin_of};
use crate::prelude::*;
use crate::{cpu, sys};
use bytecode::usual;

/// How many entries of a traceback are shown unless `sys.tracebacklimit` says otherwise.
const TRACEBACK_LIMIT: i64 = 1000;

/// The heading and the entries. Code that was assembled for this run is placed in its `.pyasm` text.
pub fn format(traceback: &Value) -> Vec<u8> {
    let limit = sys::dict().get_name(name!("tracebacklimit")).and_then(|limit| limit.as_int());
    let entries: Vec<_> = cpu::traceback_places(traceback).collect();
    let shown = &entries[entries.len().saturating_sub(semantics::count(limit.unwrap_or(TRACEBACK_LIMIT)))..];
    let mut out = if shown.is_empty() { Vec::new() } else { b"Traceback (most recent call last):\n".to_vec() };
    for run in shown.chunk_by(|(first, _), (second, _)| first.filename.is(&second.filename)) {
        let source = sources::text(&run[0].0.filename).unwrap_or_default();
        for &(code, offset) in run {
            write_entry(&mut out, code, offset, &source);
        }
    }
    out
}

fn write_entry(out: &mut Vec<u8>, code: &Code, offset: usize, source: &[u8]) {
    let mut heading = |file: &[u8], line: i32| {
        let place = format!("\", line {line}, in ");
        out.extend([b"  File \"", &escaped(file)[..], place.as_bytes(), &escaped(&code.name), b"\n"].concat());
    };
    let origin = origin_of(code);
    let in_text = origin.as_ref().and_then(|origin| instruction(origin, offset));
    // A text with `.file` or `.line` stands for a source, and both places are of use.
    let names_source = **code.filename != *usual::FILENAME || !code.line_table.is_empty();
    if let Some((file, line, text)) = in_text.filter(|_| !names_source) {
        heading(file, line);
        return write_quote(out, text);
    }
    let line = code.line_at(offset);
    heading(&code.filename, line);
    if let Some(text) = sources::line(source, line.into()) {
        write_quote(out, text);
    }
    if let Some((file, line, text)) = in_text {
        write_quote(out, &[file, format!(":{line}: ").as_bytes(), text].concat());
    }
}

fn write_quote(out: &mut Vec<u8>, text: &[u8]) {
    out.extend([b"    ", &escaped(text)[..], b"\n"].concat());
}

/// The file, the number and the content of the line that an instruction was assembled from.
fn instruction(origin: &Origin, offset: usize) -> Option<(&[u8], i32, &[u8])> {
    let line = origin.map()?.line_at(offset)?;
    let (_, text) = origin.text.map().line(line)?;
    Some((&origin.text.path, line, text.trim().as_bytes()))
}
