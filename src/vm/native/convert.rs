//! Rust values as Python ones.

use dashu_int::IBig;

use crate::object::number::nan;
use crate::prelude::*;

macro_rules! conversions {
    ($($source:ty => |$item:pat_param| $value:expr,)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from($item: $source) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    () => |()| Value::NONE,
    bool => |truth| Value::bool(truth),
    i64 => |number| Value::int(number),
    i32 => |number| Value::int(number.into()),
    u32 => |number| Value::int(number.into()),
    u8 => |number| Value::int(number.into()),
    u64 => |number| i64::try_from(number).map_or_else(|_| IBig::from(number).into(), Value::int),
    usize => |number| (number as u64).into(),
    f64 => |number| Value::float(nan::renewed(number)),
    IBig => |number| Value::new(Long(number)),
    &Value => |value| value.clone(),
    &[u8] => |bytes| Str::new(bytes).into(),
    Vec<u8> => |bytes| Str::new(&bytes).into(),
    &str => |text| text.as_bytes().into(),
    String => |text| text.as_bytes().into(),
    &[u32] => |points| Unicode::new(points).into(),
    Vec<u32> => |points| Unicode::new(&points).into(),
    Vec<Value> => |items| List::new(items).into(),
    &Str => |text| text.to_value(),
    &Type => |class| class.to_value(),
    Bytes => |bytes| bytes.0.into(),
    Name => |name| name.0.into(),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(optional: Option<T>) -> Self {
        optional.map_or(Value::NONE, Into::into)
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))*) => {$(
        impl<$($item: Into<Value>),+> From<($($item,)+)> for Value {
            #[inline]
            fn from(items: ($($item,)+)) -> Self {
                Tuple::new([$(items.$index.into()),+]).into()
            }
        }
    )*};
}
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
