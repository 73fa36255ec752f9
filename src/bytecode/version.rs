//! The Python versions, their magic numbers, and how each lays out its instructions.

use std::fmt;
use std::str::FromStr;

macro_rules! versions {
    ($($variant:ident $name:literal $magic:literal,)*) => {
        /// A Python release. The order is that of age, with each PyPy after the CPython whose format it builds on.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Version {
            $(#[doc = $name] $variant,)*
        }

        impl Version {
            /// Every version, oldest first.
            pub const ALL: &[Version] = &[$(Version::$variant),*];

            /// The name that `.python` and `--python` take.
            pub const fn name(self) -> &'static str {
                match self { $(Version::$variant => $name,)* }
            }

            /// The number in the first two bytes of a `.pyc` from the version's last release.
            pub const fn magic(self) -> u16 {
                match self { $(Version::$variant => $magic,)* }
            }
        }
    };
}

versions! {
    V1_0 "1.0" 39170,
    V1_1 "1.1" 39171,
    V1_2 "1.2" 39171,
    V1_3 "1.3" 11913,
    V1_4 "1.4" 5892,
    V1_5 "1.5" 20121,
    V1_6 "1.6" 50428,
    V2_0 "2.0" 50823,
    V2_1 "2.1" 60202,
    V2_2 "2.2" 60717,
    V2_3 "2.3" 62011,
    V2_4 "2.4" 62061,
    V2_5 "2.5" 62131,
    V2_6 "2.6" 62161,
    V2_7 "2.7" 62211,
    PyPy2_7 "pypy2.7" 62218,
    V3_0 "3.0" 3131,
    V3_1 "3.1" 3151,
    V3_2 "3.2" 3180,
    PyPy3_2 "pypy3.2" 48,
    V3_3 "3.3" 3230,
    PyPy3_3 "pypy3.3" 64,
    V3_4 "3.4" 3310,
    V3_5 "3.5" 3351,
    PyPy3_5 "pypy3.5" 112,
    V3_6 "3.6" 3379,
    PyPy3_6 "pypy3.6" 192,
    V3_7 "3.7" 3394,
    PyPy3_7 "pypy3.7" 240,
    V3_8 "3.8" 3413,
    PyPy3_8 "pypy3.8" 256,
    V3_9 "3.9" 3425,
    PyPy3_9 "pypy3.9" 336,
    V3_10 "3.10" 3439,
    PyPy3_10 "pypy3.10" 384,
    PyPy3_11 "pypy3.11" 416,
    V3_11 "3.11" 3495,
    V3_12 "3.12" 3531,
    V3_13 "3.13" 3571,
    V3_14 "3.14" 3627,
    V3_15 "3.15" 3666,
}

/// How instructions are laid out as bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// An opcode, and for some a 16-bit little-endian argument.
    Classic,
    /// From 3.6: an opcode and an 8-bit argument. From 3.11, some are followed by two-byte cache entries.
    Wordcode,
}

impl Encoding {
    /// How many bits of an argument the instruction itself holds, and each `EXTENDED_ARG` prefix adds.
    pub const fn argument_bits(self) -> u32 {
        match self {
            Self::Classic => 16,
            Self::Wordcode => 8,
        }
    }

    /// The greatest argument that needs no prefix.
    pub const fn max_short_argument(self) -> u32 {
        (1 << self.argument_bits()) - 1
    }

    /// The size of an opcode with its argument, and so of a prefix.
    pub const fn size_with_argument(self) -> usize {
        1 + self.argument_bits() as usize / 8
    }

    /// How many prefixes an argument needs.
    pub const fn prefixes_for(self, argument: u32) -> u8 {
        ((argument | 1).ilog2() / self.argument_bits()) as u8
    }

    /// How many prefixes make up a 32-bit argument. Any more have no effect.
    pub const fn max_prefixes(self) -> u8 {
        self.prefixes_for(u32::MAX)
    }
}

impl Version {
    /// The version that a magic number belongs to. Pre-releases, `-U` and vendors use numbers near the final one.
    pub fn from_magic(magic: u16) -> Option<Self> {
        let near = match magic {
            62011..62041 => Some(Self::V2_3),
            62041..62071 => Some(Self::V2_4),
            62071..62151 => Some(Self::V2_5),
            62151..62171 => Some(Self::V2_6),
            62171..62311 => Some(Self::V2_7),
            3187 => Some(Self::PyPy3_2),
            3000..3140 => Some(Self::V3_0),
            3140..3160 => Some(Self::V3_1),
            3160..3190 => Some(Self::V3_2),
            3190..3250 => Some(Self::V3_3),
            3250..3320 => Some(Self::V3_4),
            // The first alphas of 3.6 still had the classic encoding.
            3320..3370 => Some(Self::V3_5),
            3370..3390 => Some(Self::V3_6),
            3390..3400 => Some(Self::V3_7),
            3400..3420 => Some(Self::V3_8),
            3420..3430 => Some(Self::V3_9),
            3430..3450 => Some(Self::V3_10),
            3450..3500 => Some(Self::V3_11),
            3500..3550 => Some(Self::V3_12),
            3550..3600 => Some(Self::V3_13),
            3600..3650 => Some(Self::V3_14),
            3650..3700 => Some(Self::V3_15),
            // PyPy 3 counts in steps of 16.
            128 | 144 => Some(Self::PyPy3_5),
            160 | 176 | 208 => Some(Self::PyPy3_6),
            224 => Some(Self::PyPy3_7),
            272 | 288 | 304 | 320 | 352 => Some(Self::PyPy3_9),
            368 => Some(Self::PyPy3_10),
            400 | 432 => Some(Self::PyPy3_11),
            _ => None,
        };
        let with_magic = |magic| Self::ALL.iter().copied().rfind(|version| version.magic() == magic);
        with_magic(magic).or(near).or_else(|| with_magic(magic.wrapping_sub(1)))
    }

    /// The interpreter that a magic number belongs to, if it is one whose files cannot be read.
    pub fn unsupported_name(magic: u16) -> Option<String> {
        let name = match magic {
            1011 | 65226 => "Jython",
            2657 | 22138 => "Pyston",
            21000..21500 if magic.is_multiple_of(10) => "GraalPy",
            12641 | 12897 | 13413 | 24881 => "RustPython",
            62135 => "Dropbox's Python 2.5",
            // From 3.11 on, each version has fifty numbers.
            3700..4000 => return Some(format!("Python 3.{}", 11 + (magic - 3450) / 50)),
            _ => return None,
        };
        Some(name.to_owned())
    }

    /// Each run of versions for which `look_up` finds the same, spelt as `1.0 to 2.6`, with what it finds. PyPy is named
    /// only if nothing is found for any CPython.
    pub fn runs<T: PartialEq>(look_up: impl Fn(Self) -> Option<T>) -> Vec<(String, T)> {
        let is_of_pypy = !Self::ALL.iter().any(|&version| !version.is_pypy() && look_up(version).is_some());
        let family: Vec<_> = Self::ALL.iter().copied().filter(|version| version.is_pypy() == is_of_pypy).collect();
        let spell = |run: &[Self]| match run {
            [first, .., last] => format!("{first} to {last}"),
            _ => run[0].to_string(),
        };
        let runs = family.chunk_by(|&one, &next| look_up(one) == look_up(next));
        runs.filter_map(|run| Some((spell(run), look_up(run[0])?))).collect()
    }

    /// Whether this is `first` or comes after it. Unlike `>=`, it works in constants.
    pub const fn is_since(self, first: Self) -> bool {
        self as u8 >= first as u8
    }

    /// Whether it is a release of PyPy.
    pub const fn is_pypy(self) -> bool {
        use Version::*;
        matches!(
            self,
            PyPy2_7 | PyPy3_2 | PyPy3_3 | PyPy3_5 | PyPy3_6 | PyPy3_7 | PyPy3_8 | PyPy3_9 | PyPy3_10 | PyPy3_11
        )
    }

    /// How its instructions are laid out.
    pub const fn encoding(self) -> Encoding {
        if self.is_since(Self::V3_6) { Encoding::Wordcode } else { Encoding::Classic }
    }

    /// How many bytes each unit of a jump's argument stands for.
    pub const fn jump_unit(self) -> usize {
        if self.is_since(Self::V3_10) { 2 } else { 1 }
    }

    /// Whether handlers are listed in a table, not opened by instructions.
    pub const fn has_exception_table(self) -> bool {
        self.is_since(Self::V3_11)
    }

    /// Whether [`Code::locals`](crate::Code::locals) holds the cell and free variables too.
    pub const fn has_merged_variables(self) -> bool {
        self.is_since(Self::V3_11)
    }

    /// Whether a call's argument holds a count of keyword arguments in its second byte.
    pub const fn counts_keywords_in_calls(self) -> bool {
        !self.is_since(Self::V3_6) || matches!(self, Self::PyPy3_6)
    }

    /// Whether `str` is text, as it is from 3.0.
    pub const fn is_python3(self) -> bool {
        self.is_since(Self::V3_0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Version {
    type Err = String;

    /// Reads `2.7`, `2.7.18` or `pypy2.7`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let release = text.match_indices('.').nth(1).map_or(&*text, |(dot, _)| &text[..dot]);
        let found = Self::ALL.iter().copied().find(|version| version.name() == release);
        found.ok_or_else(|| {
            "the versions are 1.0 to 1.6, 2.0 to 2.7, 3.0 to 3.15, pypy2.7, pypy3.2, pypy3.3 and pypy3.5 to pypy3.11".into()
        })
    }
}
