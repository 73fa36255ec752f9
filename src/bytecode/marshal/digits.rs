//! Floats as the text that marshal stores up to 2.4.

use super::TypeCode;
use super::value::Value;
use crate::Object;
use crate::literal::float_with_precision;

pub(super) fn parse_float(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}

pub(super) fn float_parts(value: Value<'_>) -> impl Iterator<Item = f64> + use<> {
    let parts = match value {
        Value::Other(&Object::Float(value)) => [Some(value), None],
        Value::Other(&Object::Complex(real, imaginary)) => [Some(real), Some(imaginary)],
        _ => [None, None],
    };
    parts.into_iter().flatten()
}

pub(super) fn usual_digits(value: f64) -> Vec<u8> {
    const ROUND_TRIP_PRECISION: usize = 17;
    float_with_precision(value, ROUND_TRIP_PRECISION).into_bytes()
}

/// The digits with which `content` spells a text float or complex, if they are not the usual ones.
pub(super) fn unusual_digits(value: Value<'_>, type_code: TypeCode, mut content: &[u8]) -> Option<Box<[u8]>> {
    if !matches!(type_code, TypeCode::TextFloat | TypeCode::TextComplex) {
        return None;
    }
    let mut texts = Vec::new();
    for _ in float_parts(value) {
        let length = *content.split_off_first()?;
        texts.push(content.split_off(..usize::from(length))?);
    }
    let is_usual = float_parts(value).zip(&texts).all(|(part, text)| usual_digits(part) == *text);
    (!is_usual).then(|| texts.join(&b' ').into())
}
