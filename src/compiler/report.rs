//! Errors and warnings as a person reads them.

use super::error::{CompileError, Warning};
use super::source::line_starts;
use bytecode::diagnostic::{Diagnostic, Report, Span};

impl CompileError {
    /// The error with its part of `source`, on the line that CPython names. `name` is the file's name.
    pub fn report(&self, name: &str, source: &[u8]) -> Report {
        // The end of the source is shown after its last character.
        let end = source.trim_ascii_end().len();
        let span = if self.span.start == source.len() { end..end } else { self.span.clone() };
        let mut diagnostic = match self.line.and_then(|line| moved_to_line(&span, line, source)) {
            Some(moved) if moved.end != span.end && !span.is_empty() => Diagnostic::error(moved, &self.message)
                .with_related(span, self.label.as_deref().unwrap_or("the cause is here")),
            moved => Diagnostic::error(moved.unwrap_or(span), &self.message).with_label(self.label.clone()),
        };
        if let Some(hint) = &self.hint {
            diagnostic = diagnostic.with_help(hint);
        }
        Report::new(name, &as_text(source), [diagnostic])
    }
}

impl Warning {
    /// The warnings with their parts of `source`. `name` is the file's name.
    pub fn report(warnings: &[Self], name: &str, source: &[u8]) -> Report {
        let diagnostics = warnings.iter().map(|warning| Diagnostic::warning(warning.span.clone(), &warning.message));
        Report::new(name, &as_text(source), diagnostics)
    }
}

/// If `span` does not start on `line`, the part of the line to underline in its place.
fn moved_to_line(span: &Span, line: u32, source: &[u8]) -> Option<Span> {
    let starts = line_starts(source);
    let start = *starts.get(line.checked_sub(1)? as usize)?;
    let next = starts.get(line as usize).copied();
    if start <= span.start && next.is_none_or(|next| span.start < next) {
        return None;
    }
    let text = source[start..next.unwrap_or(source.len())].trim_ascii_end();
    let end = start + text.len();
    let first = end - text.trim_ascii_start().len();
    Some(first..if (first + 1..end).contains(&span.end) { span.end } else { end })
}

/// The source with `?` for each byte that is not UTF-8, so that offsets stay the same.
fn as_text(source: &[u8]) -> String {
    source.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect()
}
