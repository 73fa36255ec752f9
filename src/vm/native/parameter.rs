//! The types that a native function's parameters may have.
//!
//! | Parameter | Takes |
//! |---|---|
//! | `&Value`, `Value` | anything |
//! | `&T`, `Ref<T>`, `This<T>` | a built-in object with that payload, or an instance of a subclass |
//! | `i64`, `i32`, `f64`, `bool` | what CPython converts to a C `long`, `int` or `double`, or to a truth value |
//! | [`Index`], [`Bytes`], [`Name`], `String` | an `__index__`, a readable buffer, or a `str` or `unicode` |
//! | [`ReadOnlyBytes`] | the same as [`Bytes`], but no `bytearray` or `memoryview` |
//! | `Option<T>` | a `T` that may be left out |
//! | `&[Value]`, `Args` | the remaining positional arguments, or those and all keywords |

use std::ops::Deref;

use crate::object::Packed;
use crate::prelude::*;
use crate::protocol::BufferKind;

/// A type that one argument converts to.
pub trait FromValue {
    type Item<'a>;

    /// `None` if the value has the wrong type.
    fn from_value(value: &Value) -> Result<Option<Self::Item<'_>>>;

    /// The right type, for the error message.
    fn expected() -> &'static str {
        "string"
    }
}

/// A payload together with the object that holds it, which for a subclass is not the payload's own.
pub struct This<'a, T> {
    pub value: &'a Value,
    pub payload: &'a T,
}

/// An integer by `__index__`.
#[derive(Clone, Copy)]
pub struct Index(pub i64);

/// The contents of a `str`, a `unicode` in the default encoding, or any object with a buffer.
#[derive(Clone)]
pub struct Bytes(pub Ref<Str>);

/// Like [`Bytes`], for the functions that take only a [`BufferKind::ReadOnly`].
pub struct ReadOnlyBytes(pub Bytes);

/// A `str`, or a `unicode` in the default encoding.
#[derive(Clone)]
pub struct Name(pub Ref<Str>);

impl<T> Deref for This<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.payload
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Deref for ReadOnlyBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Deref for Name {
    type Target = Str;

    fn deref(&self) -> &Str {
        &self.0
    }
}

macro_rules! from_value {
    ($($(<$payload:ident>)? for $parameter:ty as $item:ty $(, $expected:expr)? => |$value:ident| $convert:expr;)*) => {$(
        impl$(<$payload: Payload>)? FromValue for $parameter {
            type Item<'a> = $item;

            #[inline]
            fn from_value($value: &Value) -> Result<Option<Self::Item<'_>>> {
                $convert
            }

            $(fn expected() -> &'static str {
                $expected
            })?
        }
    )*};
}

from_value! {
    for &Value as &'a Value => |value| Ok(Some(value));
    for Value as Value => |value| Ok(Some(value.clone()));
    <T> for &T as &'a T, T::definition().name => |value| Ok(value.get());
    <T> for Ref<T> as Ref<T>, T::definition().name => |value| Ok(value.get_ref());
    <T> for This<'_, T> as This<'a, T>, T::definition().name
        => |value| Ok(value.get().map(|payload| This { value, payload }));
    for i64 as i64 => |value| value.to_i64().map(Some);
    for i32 as i32 => |value| value.to_i32().map(Some);
    for f64 as f64 => |value| value.to_f64().map(Some);
    for bool as bool => |value| value.is_true().map(Some);
    for Index as Index => |value| Ok(Some(Index(value.to_index()?)));
    for Bytes as Bytes, "string or buffer" => |value| Ok(value.to_bytes()?.map(Bytes));
    for ReadOnlyBytes as ReadOnlyBytes, "string or read-only buffer"
        => |value| Ok(value.to_bytes_of_kind(BufferKind::ReadOnly)?.map(Bytes).map(ReadOnlyBytes));
    for Name as Name => |value| Ok(value.to_name()?.map(Name));
    for String as String => |value| Ok(value.to_name()?.map(|text| text.to_string()));
}

/// How many arguments a function takes.
#[derive(Clone, Copy)]
pub struct Arity {
    pub least: usize,
    pub most: usize,
    pub any_keywords: bool,
}

impl Arity {
    const NONE: Self = Self { least: 0, most: 0, any_keywords: false };

    const fn and(self, next: Self) -> Self {
        Self { least: self.least + next.least, most: self.most.saturating_add(next.most), ..next }
    }
}

pub trait Parameter {
    type Item<'a>;
    const ARITY: Arity;

    fn take<'a>(function: &Native, args: Args<'a>, index: usize) -> Result<Self::Item<'a>>;
}

impl<T: FromValue> Parameter for T {
    type Item<'a> = T::Item<'a>;
    const ARITY: Arity = Arity { least: 1, most: 1, ..Arity::NONE };

    #[inline]
    fn take<'a>(function: &Native, args: Args<'a>, index: usize) -> Result<T::Item<'a>> {
        let value = &args.positional[index];
        T::from_value(value)?.ok_or_else(|| function.wrong_type(index, T::expected(), value))
    }
}

impl<T: FromValue> Parameter for Option<T> {
    type Item<'a> = Option<T::Item<'a>>;
    const ARITY: Arity = Arity { most: 1, ..Arity::NONE };

    #[inline]
    fn take<'a>(function: &Native, args: Args<'a>, index: usize) -> Result<Self::Item<'a>> {
        let is_given = args.positional.get(index).is_some_and(|value| !value.is_unbound());
        if is_given { <T as Parameter>::take(function, args, index).map(Some) } else { Ok(None) }
    }
}

impl Parameter for &[Value] {
    type Item<'a> = &'a [Value];
    const ARITY: Arity = Arity { most: usize::MAX, ..Arity::NONE };

    #[inline]
    fn take<'a>(_: &Native, args: Args<'a>, index: usize) -> Result<&'a [Value]> {
        Ok(args.skip(index).positional)
    }
}

impl Parameter for Args<'_> {
    type Item<'a> = Args<'a>;
    const ARITY: Arity = Arity { least: 0, most: usize::MAX, any_keywords: true };

    #[inline]
    fn take<'a>(_: &Native, args: Args<'a>, index: usize) -> Result<Args<'a>> {
        Ok(args.skip(index))
    }
}

/// What a native function may return: anything that converts to a value, or a `Result` of that.
pub trait Returned {
    fn pack(self) -> Packed;
}

impl<T: Into<Value>> Returned for T {
    #[inline]
    fn pack(self) -> Packed {
        Packed::value(self.into())
    }
}

impl<T: Into<Value>> Returned for Result<T> {
    #[inline]
    fn pack(self) -> Packed {
        self.map_or_else(Packed::error, T::pack)
    }
}

/// It takes the parts of [`Args`], which unlike the whole go in machine registers.
pub type Body = Box<dyn Fn(&Native, &[Value], &[[Value; 2]]) -> Packed>;

/// A Rust function or closure whose parameters and result all convert. A closure must capture no object.
pub trait IntoNative<Signature> {
    const ARITY: Arity;

    fn into_body(self) -> Body;
}

macro_rules! into_native {
    ($(($($parameter:ident $index:tt),*))*) => {$(
        impl<Callee, Outcome: Returned, $($parameter: Parameter),*> IntoNative<(Outcome, $($parameter),*)> for Callee
        where
            Callee: Fn($($parameter),*) -> Outcome + Fn($($parameter::Item<'_>),*) -> Outcome + 'static,
        {
            const ARITY: Arity = Arity::NONE$(.and($parameter::ARITY))*;

            #[allow(non_snake_case, clippy::too_many_arguments, reason = "one name serves as type and as variable")]
            fn into_body(self) -> Body {
                // Picks one of the two `Fn` bounds.
                #[inline(always)]
                fn apply<R, $($parameter),*>(callee: &impl Fn($($parameter),*) -> R, $($parameter: $parameter),*) -> R {
                    callee($($parameter),*)
                }
                Box::new(move |_function, positional, keywords| {
                    let _args = Args { positional, keywords };
                    $(let $parameter = match $parameter::take(_function, _args, $index) {
                        Ok(argument) => argument,
                        Err(error) => return Packed::error(error),
                    };)*
                    apply::<Outcome, $($parameter::Item<'_>),*>(&self, $($parameter),*).pack()
                })
            }
        }
    )*};
}
into_native!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8));
