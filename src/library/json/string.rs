//! JSON's strings, read and written.

use super::not_a_string;
use vm::object::text::codec;
use vm::prelude::*;

/// The letters that may follow a backslash, and what each stands for. `/` is read but never written.
const LETTERS: &[u8] = b"\"\\bfnrt/";
const MEANINGS: &[u8] = b"\"\\\x08\x0c\n\r\t/";

/// The unit of a document: a byte of a `str`, or a code point of a `unicode`.
pub trait Unit: Copy + Into<u32> {
    const IS_BYTE: bool;

    /// The text of a run with no escapes.
    fn decode(run: &[Self], encoding: Option<&Str>) -> Result<Ref<Unicode>>;
}

impl Unit for u8 {
    const IS_BYTE: bool = true;

    fn decode(run: &[u8], encoding: Option<&Str>) -> Result<Ref<Unicode>> {
        match encoding {
            None if run.is_ascii() => codec::widen(run),
            _ => codec::decode_to_unicode(run, Some(encoding.unwrap_or(name!("utf-8"))), None),
        }
    }
}

impl Unit for u32 {
    const IS_BYTE: bool = false;

    fn decode(run: &[u32], _: Option<&Str>) -> Result<Ref<Unicode>> {
        Ok(Unicode::new(run))
    }
}

pub struct Document<'a, U> {
    pub text: &'a [U],
    /// `None` for UTF-8.
    pub encoding: Option<&'a Str>,
    /// Whether control characters in strings are refused.
    pub is_strict: bool,
}

impl<U: Unit> Document<'_, U> {
    /// The character at a position, with all those past Latin-1 as one.
    pub fn at(&self, position: usize) -> Option<u8> {
        self.text.get(position).map(|&unit| u8::try_from(unit.into()).unwrap_or(u8::MAX))
    }

    #[cold]
    pub fn fault(&self, message: &str, position: usize) -> Error {
        let lines = self.text[..position.min(self.text.len())].split(|&unit| unit.into() == u32::from(b'\n'));
        let (line, column) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len() + 1));
        value_error!("{message}: line {line} column {column} (char {position})")
    }

    /// The string whose opening quote is just before `start`, and where it ends.
    pub fn string(&self, start: usize) -> Result<(Ref<Unicode>, usize)> {
        if start >= self.text.len() {
            return Err(value_error!("end is out of bounds"));
        }
        let unterminated = || self.fault("Unterminated string starting at", start.saturating_sub(1));
        let least = if self.is_strict { 0x20 } else { 0 };
        let ends_run = |&unit: &U| unit.into() < least || matches!(unit.into(), 0x22 | 0x5c);
        let (mut points, mut position) = (Vec::new(), start);
        loop {
            let stop = position + self.text[position..].iter().position(ends_run).ok_or_else(unterminated)?;
            budget::charge_bytes(stop - position)?;
            if !matches!(self.at(stop), Some(b'"' | b'\\')) {
                return Err(self.fault("Invalid control character at", stop));
            }
            if stop > position || position == start {
                let run = U::decode(&self.text[position..stop], self.encoding)?;
                if position == start && self.at(stop) == Some(b'"') {
                    return Ok((run, stop + 1));
                }
                points.extend_from_slice(&run);
            }
            if self.at(stop) == Some(b'"') {
                return Ok((Unicode::new(&points), stop + 1));
            }
            let (point, end) = match self.at(stop + 1).ok_or_else(unterminated)? {
                b'u' => self.numbered(stop)?,
                letter => {
                    let index = memchr::memchr(letter, LETTERS).ok_or_else(|| self.fault("Invalid \\escape", stop))?;
                    (MEANINGS[index].into(), stop + 2)
                }
            };
            points.push(point);
            position = end;
        }
    }

    /// The character of the `\u` escape at `start`, or of a pair of surrogates there, and where that ends.
    fn numbered(&self, start: usize) -> Result<(u32, usize)> {
        let code_unit = |start: usize| {
            let digits = self.text.get(start + 2..start + 6).filter(|_| start + 6 < self.text.len());
            let add_digit = |sum: u32, &digit: &U| Some(sum << 4 | char::from_u32(digit.into())?.to_digit(16)?);
            let number = digits.and_then(|digits| digits.iter().try_fold(0, add_digit));
            number.ok_or_else(|| self.fault("Invalid \\uXXXX escape", start + 1))
        };
        let (high, next) = (code_unit(start)?, start + 6);
        let has_next = next + 6 < self.text.len() && (self.at(next), self.at(next + 1)) == (Some(b'\\'), Some(b'u'));
        if (0xd800..0xdc00).contains(&high)
            && has_next
            && let low @ 0xdc00..0xe000 = code_unit(next)?
        {
            return Ok((0x10000 + ((high - 0xd800) << 10 | (low - 0xdc00)), next + 6));
        }
        Ok((high, next))
    }
}

/// An `encoding` argument as a [`Document`] holds it.
pub fn encoding_of(name: &Value) -> Result<Option<Ref<Str>>> {
    if name.is_none() || name.spells("utf-8") {
        return Ok(None);
    }
    name.to_name()?.map(Some).ok_or_else(|| type_error!("encoding must be a string, not {}", name.type_name()))
}

/// `scanstring`.
pub fn scan_argument(text: &Value, start: i64, encoding: Option<&Value>, strict: Option<i32>) -> Result<Value> {
    let encoding = encoding_of(encoding.unwrap_or(&Value::NONE))?;
    let is_strict = strict != Some(0);
    let encoding = encoding.as_deref();
    let start = semantics::checked_count(start).unwrap_or(usize::MAX);
    match (text.get::<Str>(), text.get::<Unicode>()) {
        (Some(text), _) => Document::<u8> { text, encoding, is_strict }.string(start).map(Value::from),
        (_, Some(text)) => Document::<u32> { text, encoding, is_strict }.string(start).map(Value::from),
        _ => Err(not_a_string(text)),
    }
}

/// Writes a `unicode`, or a `str` in UTF-8, in quotes and in ASCII.
pub fn quote(text: &Value, output: &mut Vec<u8>) -> Result<()> {
    match (text.get::<Str>(), text.get::<Unicode>()) {
        (Some(bytes), _) if bytes.is_ascii() => quote_units::<u8>(bytes, output),
        (Some(bytes), _) => quote_units::<u32>(&u8::decode(bytes, None)?, output),
        (_, Some(points)) => quote_units::<u32>(points, output),
        _ => Err(not_a_string(text)),
    }
}

fn quote_units<U: Unit>(text: &[U], output: &mut Vec<u8>) -> Result<()> {
    const LONGEST_ESCAPE: usize = r"\ud800\udc00".len();
    let is_plain = |point: u32| (0x20..0x7f).contains(&point) && !matches!(point, 0x22 | 0x5c);
    let escapes = text.iter().filter(|&&unit| !is_plain(unit.into())).count();
    budget::charge_bytes(text.len())?;
    budget::reserve::<u8>(text.len() + escapes * LONGEST_ESCAPE)?;
    output.push(b'"');
    if escapes == 0 {
        output.extend(text.iter().map(|&unit| unit.into() as u8));
    } else {
        for point in text.iter().map(|&unit| unit.into()) {
            if is_plain(point) { output.push(point as u8) } else { escape(point, output) }
        }
    }
    output.push(b'"');
    Ok(())
}

fn escape(point: u32, output: &mut Vec<u8>) {
    if let Some(index) = MEANINGS.iter().position(|&meaning| u32::from(meaning) == point) {
        output.extend([b'\\', LETTERS[index]]);
    } else if let Some(beyond) = point.checked_sub(0x10000) {
        escape(0xd800 | beyond >> 10 & 0x3ff, output);
        escape(0xdc00 | beyond & 0x3ff, output);
    } else {
        output.extend(b"\\u");
        output.extend([12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(point >> shift & 15) as usize]));
    }
}
