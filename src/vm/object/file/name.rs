//! The name of a file as an argument.

use crate::native::FromValue;
use crate::object::text::codec;
use crate::prelude::*;

/// A `str`, a buffer, or a `unicode` as UTF-8.
pub struct FileName {
    pub bytes: Ref<Str>,
    pub is_unicode: bool,
}

impl FileName {
    pub fn of(name: &Value) -> Result<Self> {
        let is_unicode = name.holds::<Unicode>();
        let bytes =
            if is_unicode { Some(codec::encode_to_str(name, Some(name!("utf-8")), None)?) } else { name.to_bytes()? };
        match bytes {
            Some(bytes) if !bytes.contains(&0) => Ok(Self { bytes, is_unicode }),
            Some(_) => Err(type_error!("argument must be encoded string without null bytes, not {}", name.type_name())),
            None => Err(type_error!("coercing to Unicode: need string or buffer, {} found", name.type_name())),
        }
    }

    pub fn path(&self) -> &[u8] {
        &self.bytes
    }
}

impl FromValue for FileName {
    type Item<'a> = Self;

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Self::of(value).map(Some)
    }
}
