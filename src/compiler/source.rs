//! From a file's bytes to text that the tokenizer can read: the coding declaration and the line ends.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2_iter, memmem};
use semantics::codec::{Encoding, standard_name};

use super::error::{CompileError, ErrorClass, Result, Warning};
use super::token::Place;
use super::{Mode, Options, Origin};
use crate::limits::MAX_SOURCE_SIZE;
use bytecode::literal::push_utf8;

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How the bytes in a string literal are to be understood.
pub enum Coding {
    Latin1,
    Utf8,
    /// The text was turned into UTF-8 from this encoding, and `str` literals are turned back.
    Recoded(Encoding),
}

/// Source whose lines end in a line feed, and in which no byte of a wider character looks like ASCII.
pub struct Source<'a> {
    pub text: Cow<'a, [u8]>,
    pub coding: Coding,
    pub origin: Origin,
}

impl<'a> Source<'a> {
    pub fn read(bytes: &'a [u8], options: &Options<'_>) -> Result<Self> {
        check_size(bytes)?;
        check_null_bytes(bytes, options.origin)?;
        let body = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let mut text = with_line_feeds(body);
        let needs_line_end = |text: &[u8]| options.mode == Mode::Exec && !text.ends_with(b"\n");
        if needs_line_end(&text) && options.origin != Origin::File {
            end_last_line(text.to_mut());
        }
        let mut source = Self { text, coding: Coding::Latin1, origin: options.origin };
        source.decode(body.len() < bytes.len(), options).map_err(|mut error| {
            error.span = original_span(bytes, &source.text, &error.span);
            error
        })?;
        if needs_line_end(&source.text) {
            end_last_line(source.text.to_mut());
        }
        Ok(source)
    }

    /// A line without its indentation, as CPython quotes it for an error that is found after parsing.
    pub fn statement_text(&self, line: u32) -> Option<Vec<u8>> {
        let text = self.text.split_inclusive(|&byte| byte == b'\n').nth(line.checked_sub(1)? as usize)?;
        Some(text.iter().copied().skip_while(|byte| b" \t\x0c".contains(byte)).collect())
    }

    fn decode(&mut self, has_mark: bool, options: &Options<'_>) -> Result<()> {
        let Some(place) = declaration(&self.text) else {
            if has_mark || options.origin == Origin::Unicode {
                self.coding = Coding::Utf8;
            } else if options.origin == Origin::File {
                self.check_undeclared(options.filename)?;
            }
            return Ok(());
        };
        let name = String::from_utf8_lossy(&self.text[place.span()]).into_owned();
        let refuse = |message: String, place: Place| {
            let line = if options.origin == Origin::File { place.line } else { 0 };
            let offset = (options.origin != Origin::Unicode).then_some(0);
            Box::new(CompileError { offset, ..*CompileError::syntax(message, Place { line, ..place }) })
        };
        let is_latin1 = is_spelling_of(&name, &["latin-1", "iso-8859-1", "iso-latin-1"]);
        self.coding = if options.origin == Origin::Unicode {
            return Err(refuse("encoding declaration in Unicode string".into(), place));
        } else if is_spelling_of(&name, &["utf-8"]) {
            Coding::Utf8
        } else if has_mark {
            let name = if is_latin1 { "iso-8859-1" } else { &name };
            return Err(refuse(format!("encoding problem: {name} with BOM"), place));
        } else if is_latin1 {
            Coding::Latin1
        } else if let Some(encoding) = Encoding::load(&standard_name(&name)) {
            // A file's reader changes over after the declaration, while a string is decoded as a whole.
            let start = if options.origin == Origin::File { end_of_line(&self.text, place.start as usize) } else { 0 };
            self.recode(start, &encoding).map_err(|(message, line)| refuse(message, line))?;
            Coding::Recoded(encoding)
        } else {
            let problem = if options.origin == Origin::File { "encoding problem" } else { "unknown encoding" };
            return Err(refuse(format!("{problem}: {name}"), place));
        };
        Ok(())
    }

    /// Turns the text from `start` on into UTF-8. The error is a message, and the first line that is not in the encoding.
    fn recode(&mut self, start: usize, encoding: &Encoding) -> std::result::Result<(), (String, Place)> {
        let points = encoding.decode(&self.text[start..]).map_err(|error| {
            let offset = start + error.span.start;
            let end = self.text[..end_of_line(&self.text, offset)].trim_ascii_end().len().max(offset + 1);
            (error.to_string(), Place { end: end as u32, ..place_of_byte(&self.text, offset) })
        })?;
        let mut text = self.text[..start].to_vec();
        points.into_iter().for_each(|point| push_utf8(&mut text, point));
        self.text = Cow::Owned(text);
        Ok(())
    }

    fn check_undeclared(&self, filename: &[u8]) -> Result<()> {
        let Some(offset) = first_non_ascii(&self.text) else { return Ok(()) };
        let place = place_of_byte(&self.text, offset);
        let message = format!(
            "Non-ASCII character '\\x{:02x}' in file {} on line {}, but no encoding declared; see \
             http://python.org/dev/peps/pep-0263/ for details",
            self.text[offset],
            String::from_utf8_lossy(filename),
            place.line,
        );
        let hint = match str::from_utf8(&self.text) {
            Ok(_) => "make `# coding: utf-8` the first line",
            Err(_) => "the file is not UTF-8; name its encoding in the first line, as in `# coding: latin-1`",
        };
        Err(CompileError::syntax(message, place).with_hint(hint))
    }
}

/// Whether a declared name is one of these, in any letter case and with any suffix such as Emacs's `-unix`.
fn is_spelling_of(name: &str, encodings: &[&str]) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let mut suffixes = encodings.iter().filter_map(|encoding| name.strip_prefix(encoding));
    suffixes.any(|suffix| suffix.is_empty() || suffix.starts_with('-'))
}

/// A warning if `bytes` compile as a `str`, but not as a file, for want of a coding declaration.
pub fn missing_declaration(bytes: &[u8]) -> Option<Warning> {
    let offset = first_non_ascii(bytes).filter(|_| !bytes.starts_with(BYTE_ORDER_MARK))?;
    let message = "this is not ASCII, so CPython runs or imports the file only with a line like `# coding: utf-8`";
    declaration(&with_line_feeds(bytes)).is_none().then(|| Warning::new(message, place_of_byte(bytes, offset)))
}

pub fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() <= MAX_SOURCE_SIZE {
        return Ok(());
    }
    let message = format!("the source is larger than {} MiB", MAX_SOURCE_SIZE >> 20);
    Err(CompileError::other(ErrorClass::MemoryError, message, Place::default()))
}

fn check_null_bytes(bytes: &[u8], origin: Origin) -> Result<()> {
    let Some(offset) = memchr(0, bytes) else { return Ok(()) };
    let place = place_of_byte(bytes, offset);
    let error = match origin {
        Origin::File => CompileError::syntax("source code cannot contain null bytes", place),
        _ => CompileError::other(ErrorClass::TypeError, "compile() expected string without null bytes", place),
    };
    Err(error.with_hint("if this is text saved as UTF-16, save it as UTF-8"))
}

/// Where the line after the one at `offset` starts.
pub fn end_of_line(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |len| offset + len + 1)
}

fn first_non_ascii(text: &[u8]) -> Option<usize> {
    if text.is_ascii() { None } else { text.iter().position(|byte| !byte.is_ascii()) }
}

fn place_of_byte(text: &[u8], offset: usize) -> Place {
    Place { start: offset as u32, end: offset as u32 + 1, line: memchr_iter(b'\n', &text[..offset]).count() as u32 + 1 }
}

fn with_line_feeds(body: &[u8]) -> Cow<'_, [u8]> {
    if memchr(b'\r', body).is_none() {
        return Cow::Borrowed(body);
    }
    let mut pieces = body.split(|&byte| byte == b'\r');
    let mut text = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        text.push(b'\n');
        text.extend_from_slice(piece.strip_prefix(b"\n").unwrap_or(piece));
    }
    Cow::Owned(text)
}

pub fn end_last_line(text: &mut Vec<u8>) {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
}

/// The place of the name in a `coding: name` comment on one of the first two lines, before any code.
fn declaration(text: &[u8]) -> Option<Place> {
    let mut line_start = 0;
    for (line, content) in (1..=2).zip(text.split_inclusive(|&byte| byte == b'\n')) {
        if !matches!(content.trim_ascii_start(), [] | [b'#', ..]) {
            break;
        }
        for found in memmem::find_iter(content, b"coding") {
            let [b':' | b'=', value @ ..] = &content[found + b"coding".len()..] else { continue };
            let value = value.trim_ascii_start();
            let length = value.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
            let start = line_start + content.len() - value.len();
            if length > 0 {
                return Some(Place { start: start as u32, end: (start + length) as u32, line });
            }
        }
        line_start += content.len();
    }
    None
}

/// The span in `original` at the lines and columns that `span` has in `text`, which was made from it.
pub fn original_span(original: &[u8], text: &[u8], span: &Range<usize>) -> Range<usize> {
    let mut span = span.clone();
    to_original_spans(original, text, [&mut span]);
    span
}

/// Does what [`original_span`] does to any number of spans, in one pass over the source.
pub fn to_original_spans<'s>(original: &[u8], text: &[u8], spans: impl IntoIterator<Item = &'s mut Range<usize>>) {
    let mut spans = spans.into_iter().peekable();
    if spans.peek().is_none() {
        return;
    }
    let old_starts = line_starts(original);
    let new_starts = line_starts(text);
    let convert = |offset: usize| {
        let line = new_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let old_start = |line| old_starts.get(line).copied().unwrap_or(original.len());
        (old_start(line) + offset.saturating_sub(new_starts[line])).min(old_start(line + 1))
    };
    spans.for_each(|span| *span = convert(span.start)..convert(span.end));
}

pub fn line_starts(text: &[u8]) -> Vec<usize> {
    let first = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let ends = memchr2_iter(b'\n', b'\r', text).filter(|&end| !text[end..].starts_with(b"\r\n"));
    std::iter::once(first).chain(ends.map(|end| end + 1)).collect()
}
