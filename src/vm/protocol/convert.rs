//! Values as the integers, floats and names that native code works with.

use dashu_int::IBig;

use crate::object::number::float_to_integer;
use crate::prelude::*;

impl Value {
    /// By `__int__`, but not from a float.
    #[inline]
    pub fn to_i64(&self) -> Result<i64> {
        self.exact_int().map_or_else(|| self.convert_to_i64(), Ok)
    }

    fn convert_to_i64(&self) -> Result<i64> {
        if let Some(number) = self.plain_i64() {
            return Ok(number);
        } else if self.as_float().is_some() {
            return Err(type_error!("integer argument expected, got float"));
        }
        let integer = if self.is_integer() { Some(self.clone()) } else { self.call_special(name!("__int__"), &[])? };
        let integer = integer.ok_or_else(|| type_error!("an integer is required"))?;
        match integer.get::<Long>() {
            Some(Long(number)) => {
                number.try_into().map_err(|_| overflow_error!("Python int too large to convert to C long"))
            }
            None => integer.as_int().ok_or_else(|| type_error!("__int__ method should return an integer")),
        }
    }

    /// What `__len__`, `__cmp__` or `__hash__` has answered. A float is cut down as `int` does it.
    pub(crate) fn answer_to_i64(&self) -> Result<i64> {
        match self.as_float() {
            Some(float) => float_to_integer(float)?.to_i64(),
            None => self.to_i64(),
        }
    }

    /// By `__int__`, from a float too.
    pub fn truncate_to_i64(&self) -> Result<i64> {
        self.as_float().map_or_else(|| self.to_i64(), |float| Ok(float as i64))
    }

    pub fn to_i32(&self) -> Result<i32> {
        let number = self.to_i64()?;
        let side = if number < 0 { "less than minimum" } else { "greater than maximum" };
        number.try_into().map_err(|_| overflow_error!("signed integer is {side}"))
    }

    /// By `__float__`.
    #[inline]
    pub fn to_f64(&self) -> Result<f64> {
        match self.exact_int() {
            Some(number) => Ok(number as f64),
            None => self.as_float().map_or_else(|| self.convert_to_f64(), Ok),
        }
    }

    fn convert_to_f64(&self) -> Result<f64> {
        let float = self.call_special(name!("__float__"), &[])?.ok_or_else(|| type_error!("a float is required"))?;
        float.as_float().ok_or_else(|| type_error!("nb_float should return float object"))
    }

    /// Whether its type has `__index__`, as that of every old-style instance does.
    #[inline]
    pub fn is_index(&self) -> bool {
        self.is_integer() || self.class().has(name!("__index__"))
    }

    /// The `int` or `long` that `__index__` gives.
    pub fn index(&self) -> Result<Value> {
        if self.is_integer() {
            return Ok(self.clone());
        }
        match self.call_special(name!("__index__"), &[])? {
            Some(index) if index.is_integer() => Ok(index),
            Some(other) => Err(type_error!("__index__ returned non-(int,long) (type {})", other.type_name())),
            None => Err(type_error!("'{}' object cannot be interpreted as an index", self.type_name())),
        }
    }

    /// By `__index__`. What does not fit raises `OverflowError`.
    #[inline]
    pub fn to_index(&self) -> Result<i64> {
        self.to_index_or(&OVERFLOW_ERROR)
    }

    #[inline]
    pub fn to_index_or(&self, too_large: &'static TypeDef) -> Result<i64> {
        let convert = || {
            let message = || format!("cannot fit '{}' into an index-sized integer", self.type_name());
            narrow(&self.index()?).map_err(|_| too_large.error(message()))
        };
        self.exact_int().map_or_else(convert, Ok)
    }

    /// By `__index__`, with the nearest `i64` for what does not fit. `None` for `None` or an unbound value.
    #[inline]
    pub fn to_slice_bound(&self) -> Result<Option<i64>> {
        match self.tag() {
            Tag::Int => Ok(self.exact_int()),
            Tag::None | Tag::Unbound => Ok(None),
            _ if self.is_index() => Ok(Some(narrow(&self.index()?).unwrap_or_else(|nearest| nearest))),
            _ => Err(type_error!("slice indices must be integers or None or have an __index__ method")),
        }
    }

    /// The number in an `int` or a `long`.
    pub fn as_big_integer(&self) -> Option<IBig> {
        self.as_int().map(IBig::from).or_else(|| Some(self.get::<Long>()?.0.clone()))
    }

    /// Whether it is a `str` or a `unicode`, or of a subclass.
    #[inline]
    pub fn is_string(&self) -> bool {
        matches!(self.unwrapped().tag(), Tag::Str | Tag::Unicode)
    }

    /// Whether it is a string with these ASCII characters.
    pub fn spells(&self, ascii: &str) -> bool {
        match self.get::<Str>() {
            Some(text) => **text == *ascii.as_bytes(),
            None => self.get::<Unicode>().is_some_and(|text| text.iter().copied().eq(ascii.bytes().map(u32::from))),
        }
    }

    /// A `str`, or a `unicode` in the default encoding. `None` for any other type.
    #[inline]
    pub fn to_name(&self) -> Result<Option<Ref<Str>>> {
        match self.get_ref::<Str>() {
            None if self.holds::<Unicode>() => self.unwrapped().str().map(Some),
            text => Ok(text),
        }
    }
}

/// The error is the nearest number that fits.
fn narrow(integer: &Value) -> Result<i64, i64> {
    match integer.get::<Long>() {
        Some(Long(number)) => number.try_into().map_err(|_| if *number < IBig::ZERO { i64::MIN } else { i64::MAX }),
        None => integer.as_int().ok_or(0),
    }
}
