//! `co_flags`.

use super::Version;

macro_rules! flags {
    ($($name:ident = $bit:literal $meaning:literal,)*) => {
        /// The bits of `co_flags`. Those of `__future__` imports are as in 2.7: see [`Flags::bit_in`].
        pub struct Flags;

        impl Flags {
            $(#[doc = $meaning] pub const $name: u32 = $bit;)*

            /// Every bit with its name, as in 2.7.
            pub const NAMED: &[(&str, u32)] = &[$((stringify!($name), $bit)),*];
        }
    };
}

flags! {
    OPTIMIZED = 0x1 "Local variables live in slots, not in a dictionary.",
    NEWLOCALS = 0x2 "Each run gets its own locals.",
    VARARGS = 0x4 "There is a `*args` parameter.",
    VARKEYWORDS = 0x8 "There is a `**kwargs` parameter.",
    NESTED = 0x10 "It is defined inside a function.",
    GENERATOR = 0x20 "A call gives a generator.",
    NOFREE = 0x40 "There are no cell or free variables.",
    COROUTINE = 0x80 "It is defined with `async def`.",
    ITERABLE_COROUTINE = 0x100 "It is a generator that can be awaited.",
    ASYNC_GENERATOR = 0x200 "It is defined with `async def`, and yields.",
    GENERATOR_ALLOWED = 0x1000 "`from __future__ import generators`.",
    FUTURE_DIVISION = 0x2000 "`from __future__ import division`.",
    FUTURE_ABSOLUTE_IMPORT = 0x4000 "`from __future__ import absolute_import`.",
    FUTURE_WITH_STATEMENT = 0x8000 "`from __future__ import with_statement`.",
    FUTURE_PRINT_FUNCTION = 0x10000 "`from __future__ import print_function`.",
    FUTURE_UNICODE_LITERALS = 0x20000 "`from __future__ import unicode_literals`.",
    FUTURE_BARRY_AS_BDFL = 0x40000 "`from __future__ import barry_as_FLUFL`.",
    FUTURE_GENERATOR_STOP = 0x80000 "`from __future__ import generator_stop`.",
    KILL_DOCSTRING = 0x100000 "PyPy may drop the docstring under `-OO`.",
    FUTURE_ANNOTATIONS = 0x100000 "`from __future__ import annotations`.",
    HAS_DOCSTRING = 0x4000000 "From 3.14: constant 0 is the docstring.",
    METHOD = 0x8000000 "From 3.14: it is a function that is defined in a class.",
}

impl Flags {
    /// The bits that `__future__` imports set, which nested code inherits.
    pub const FUTURES: u32 = 0xff000;

    /// The bits that tell of `*args` and `**kwargs`.
    pub fn of_parameters(has_rest: bool, has_keywords: bool) -> u32 {
        let rest = if has_rest { Self::VARARGS } else { 0 };
        if has_keywords { rest | Self::VARKEYWORDS } else { rest }
    }

    /// Where a version keeps a bit. 3.8 moved those from `FUTURE_DIVISION` to `FUTURE_ANNOTATIONS` up by four.
    pub fn bit_in(bit: u32, version: Version) -> u32 {
        let has_moved = version >= Version::V3_8 && (Self::FUTURE_DIVISION..=Self::FUTURE_ANNOTATIONS).contains(&bit);
        if has_moved { bit << 4 } else { bit }
    }

    /// The bits that `__future__` imports set in a version.
    pub(crate) fn futures_in(version: Version) -> u32 {
        match version {
            _ if version >= Version::V3_8 => 0x1fe_0000,
            _ if version >= Version::V3_7 => Self::FUTURES | Self::FUTURE_ANNOTATIONS,
            _ => Self::FUTURES,
        }
    }

    /// Every bit of a version with its name.
    pub fn named_in(version: Version) -> impl Iterator<Item = (&'static str, u32)> {
        Self::NAMED.iter().filter_map(move |&(name, bit)| match name {
            "KILL_DOCSTRING" => Some((name, Self::kill_docstring_in(version))),
            "FUTURE_ANNOTATIONS" if version < Version::V3_7 => None,
            _ => Some((name, Self::bit_in(bit, version))),
        })
    }

    /// Where a version keeps [`KILL_DOCSTRING`](Self::KILL_DOCSTRING), which made way for `FUTURE_ANNOTATIONS`.
    pub(crate) fn kill_docstring_in(version: Version) -> u32 {
        match version {
            _ if version >= Version::V3_8 => 0x200_0000,
            _ if version >= Version::V3_7 => 0x20_0000,
            _ => Self::KILL_DOCSTRING,
        }
    }

    /// The name of each bit that is set, or its value in hexadecimal if it has none.
    pub fn names(flags: u32, version: Version) -> impl Iterator<Item = String> {
        (0..u32::BITS).map(|place| 1 << place).filter(move |bit| flags & bit != 0).map(move |bit| {
            let named = Self::named_in(version).find(|&(_, value)| value == bit);
            named.map_or_else(|| format!("{bit:#x}"), |(name, _)| name.to_owned())
        })
    }
}
