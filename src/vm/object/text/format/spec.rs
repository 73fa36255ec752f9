//! The language of format specifications, and `format` itself.

use semantics::format::{append_fill, skip, take_number};

use super::number;
use crate::object::class::OBJECT;
use crate::object::number::RunBudget;
use crate::object::text::{Character, Text, append, unicode};
use crate::prelude::*;

pub const TOO_MANY_DIGITS: &str = "Too many decimal digits in format string";

/// `[[fill]align][sign][#][0][width][,][.precision][type]`
#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub fill: u32,
    pub align: Option<u8>,
    pub sign: Option<u8>,
    pub is_alternate: bool,
    pub width: usize,
    pub is_grouped: bool,
    pub precision: Option<usize>,
    pub kind: Option<u32>,
}

impl Spec {
    /// `default_kind` stands in for a type that is left out.
    pub fn parse<U: Character>(mut text: &[U], default_kind: Option<u8>) -> Result<Self> {
        let is_align = |unit: &U| matches!(unit.saturated(), b'<' | b'>' | b'=' | b'^');
        let fill =
            if text.get(1).is_some_and(is_align) { text.split_off_first().map(|&fill| fill.into()) } else { None };
        let rest = &mut text;
        let mut one_of = |choices: &[u8]| choices.iter().copied().find(|&choice| skip(rest, choice));
        let align = one_of(b"<>=^");
        let sign = one_of(b"+- ");
        let is_alternate = one_of(b"#").is_some();
        let is_zero_filled = fill.is_none() && skip(rest, b'0');
        let width = take_number(rest, i64::MAX, TOO_MANY_DIGITS)?.unwrap_or(0);
        let is_grouped = skip(rest, b',');
        let precision = match skip(rest, b'.') {
            true => take_number(rest, i64::MAX, TOO_MANY_DIGITS)?
                .map(Some)
                .ok_or_else(|| value_error!("Format specifier missing precision"))?,
            false => None,
        };
        let kind = match **rest {
            [] => default_kind.map(u32::from),
            [kind] => Some(kind.into()),
            _ => return Err(value_error!("Invalid conversion specification")),
        };
        if let Some(kind) = kind.filter(|&kind| is_grouped && !b"deEfFgG%".contains(&kind.saturated())) {
            return Err(value_error!("Cannot specify ',' with '{}'.", shown(kind)));
        }
        let fill = fill.unwrap_or(if is_zero_filled { b'0' } else { b' ' }.into());
        let align = align.or(is_zero_filled.then_some(b'='));
        Ok(Self { fill, align, sign, is_alternate, width, is_grouped, precision, kind })
    }

    #[cold]
    pub fn unknown_kind(&self, value: &Value) -> Error {
        let kind = shown(self.kind.unwrap_or(0));
        value_error!("Unknown format code '{kind}' for object of type '{}'", value.type_name())
    }

    /// The fill before a text of that length, after its sign, and at its end.
    pub fn margins(&self, len: usize, default_align: u8) -> [usize; 3] {
        let margin = self.width.saturating_sub(len);
        match self.align.unwrap_or(default_align) {
            b'<' => [0, 0, margin],
            b'^' => [margin / 2, 0, margin - margin / 2],
            b'=' => [0, margin, 0],
            _ => [margin, 0, 0],
        }
    }

    pub fn write_fill<U: Character>(&self, out: &mut Vec<U>, count: usize) -> Result<()> {
        append_fill(&RunBudget, out, U::try_from(self.fill).unwrap_or_default(), count)
    }

    pub fn write_padded<U: Character>(&self, out: &mut Vec<U>, text: &[U], default_align: u8) -> Result<()> {
        let [before, _, after] = self.margins(text.len(), default_align);
        self.write_fill(out, before)?;
        append(out, text)?;
        self.write_fill(out, after)
    }
}

/// A type or conversion character as messages show it.
pub fn shown(kind: u32) -> String {
    if (33..128).contains(&kind) { char::from(kind as u8).into() } else { format!("\\x{kind:x}") }
}

fn write_string<U: Character>(out: &mut Vec<U>, value: &Value, text: &[U], spec: &[U]) -> Result<()> {
    if spec.is_empty() {
        return append(out, text);
    }
    let spec = Spec::parse(spec, Some(b's'))?;
    let refused = match spec {
        Spec { kind, .. } if kind != Some(b's'.into()) => return Err(spec.unknown_kind(value)),
        Spec { sign: Some(_), .. } => "Sign",
        Spec { is_alternate: true, .. } => "Alternate form (#)",
        Spec { align: Some(b'='), .. } => "'=' alignment",
        _ => return spec.write_padded(out, &text[..text.len().min(spec.precision.unwrap_or(usize::MAX))], b'<'),
    };
    Err(value_error!("{refused} not allowed in string format specifier"))
}

/// A string as `Text<U>`, by way of the default encoding if it is of the other kind.
fn to_width<U: Character>(text: &Value) -> Result<Option<Ref<Text<U>>>> {
    Ok(match text.get_ref() {
        None if !text.is_string() => None,
        None if U::IS_WIDE => Value::from(unicode::coerce(text)?).into_exact().ok(),
        None => Value::from(text.to_name()?).into_exact().ok(),
        same => same,
    })
}

/// `str.__format__` and `unicode.__format__`.
pub fn format_string<U: Character>(this: This<Text<U>>, spec: &Value) -> Result<Value> {
    let spec = to_width::<U>(spec)?;
    let spec = spec.ok_or_else(|| type_error!("__format__ arg must be str or unicode"))?;
    if spec.is_empty() {
        return Ok(if U::IS_WIDE { this.value.unicode()?.into() } else { this.value.str()?.into() });
    }
    let mut out = Vec::new();
    write_string(&mut out, this.value, &this, &spec)?;
    Ok(Text::new(&out).into())
}

/// Appends `format(value, spec)`. The commonest types skip the call of `__format__`.
#[inline]
pub fn write_value<U: Character>(out: &mut Vec<U>, value: &Value, spec: &[U]) -> Result<()> {
    if let Some(text) = value.exact::<Text<U>>() {
        return write_string(out, value, text, spec);
    } else if spec.iter().all(|unit| unit.saturated().is_ascii()) {
        match value.tag() {
            // As a character, a byte above 127 must fail to decode.
            Tag::Int if !spec.last().is_some_and(|kind| kind.is(b'c')) => {
                return number::write_integer(out, value, spec);
            }
            Tag::Float if !spec.is_empty() => return number::write_float(out, value, spec),
            _ => {}
        }
    }
    let text = to_width::<U>(&format_value(value, &Text::new(spec).into())?)?;
    text.map_or(Ok(()), |text| append(out, &text))
}

/// Python's `format`.
pub fn format_value(value: &Value, spec: &Value) -> Result<Value> {
    if !spec.is_string() {
        return Err(type_error!("format expects arg 2 to be string or unicode, not {}", spec.type_name()));
    }
    let is_wide = spec.holds::<Unicode>();
    let text = match value.special(name!("__format__"))? {
        Some(method) => method.call(std::slice::from_ref(spec))?,
        // An old-style instance with no such method is treated as any `object` is.
        None => OBJECT.value().call_method(name!("__format__"), &[value.clone(), spec.clone()])?,
    };
    match text {
        _ if !text.is_string() => {
            Err(type_error!("{}.__format__ must return string or unicode, not {}", value.type_name(), text.type_name()))
        }
        _ if is_wide && text.holds::<Str>() => Ok(text.unicode()?.into()),
        _ => Ok(text),
    }
}
