//! The quoted-printable encoding of RFC 1521.

use super::{hex_pair, output};
use vm::prelude::*;

const LINE_WIDTH: usize = 76;

fn is_set(flag: Option<i32>) -> bool {
    flag.is_some_and(|flag| flag != 0)
}

pub fn decode(text: Bytes, is_header: Option<i32>) -> Result<Vec<u8>> {
    let (mut data, mut rest) = (output(text.len())?, &*text);
    loop {
        let (byte, len) = match *rest {
            [] | [b'='] => return Ok(data),
            [b'=', b'\n' | b'\r', ..] => (None, memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)),
            [b'=', b'=', ..] => (Some(b'='), 2),
            [b'=', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (Some(hex_pair([high, low])), 3)
            }
            [b'_', ..] if is_set(is_header) => (Some(b' '), 1),
            [byte, ..] => (Some(byte), 1),
        };
        data.extend(byte);
        rest = &rest[len..];
    }
}

fn escape(byte: u8) -> [u8; 3] {
    let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
    [b'=', digit(byte >> 4), digit(byte & 15)]
}

pub fn encode(data: Bytes, quote_tabs: Option<i32>, is_text: Option<i32>, is_header: Option<i32>) -> Result<Vec<u8>> {
    let quote_tabs = is_set(quote_tabs);
    let is_text = is_text != Some(0);
    let is_header = is_set(is_header);
    let has_returns = memchr::memchr(b'\n', &data).is_some_and(|end| data[..end].ends_with(b"\r"));
    let line_end: &[u8] = if has_returns { b"\r\n" } else { b"\n" };
    let (mut text, mut column) = (output(3 * data.len())?, 0);
    for (index, &byte) in data.iter().enumerate() {
        let next = data.get(index + 1);
        let is_escaped = match byte {
            b'\r' if is_text && next == Some(&b'\n') => continue,
            b'\n' if is_text => {
                let trailing_space = text.pop_if(|last| matches!(last, b' ' | b'\t'));
                text.extend(trailing_space.into_iter().flat_map(escape).chain(line_end.iter().copied()));
                column = 0;
                continue;
            }
            b'\r' | b'\n' => !is_text,
            b' ' | b'\t' => quote_tabs || next.is_none(),
            b'_' => is_header,
            b'.' => column == 0 && matches!(next, None | Some(b'\n' | b'\r' | 0)),
            _ => byte == b'=' || !byte.is_ascii_graphic(),
        };
        let plain = [if is_header && byte == b' ' { b'_' } else { byte }];
        let spelling: &[u8] = if is_escaped { &escape(byte) } else { &plain };
        if column + spelling.len() >= LINE_WIDTH && (is_escaped || !matches!(next, None | Some(b'\n'))) {
            text.push(b'=');
            text.extend(line_end);
            column = 0;
        }
        text.extend(spelling);
        column += spelling.len();
    }
    Ok(text)
}
