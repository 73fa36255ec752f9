//! The Python versions whose instructions are one byte, or one and two, and their magic numbers.

use std::fmt;
use std::str::FromStr;

macro_rules! versions {
    ($($variant:ident $name:literal $magic:literal,)*) => {
        /// A Python release. The order is that of age, with PyPy 2.7 between 2.7 and 3.0.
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
    V3_3 "3.3" 3230,
    V3_4 "3.4" 3310,
    V3_5 "3.5" 3351,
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
            3000..3140 => Some(Self::V3_0),
            3140..3160 => Some(Self::V3_1),
            3160..3190 => Some(Self::V3_2),
            3190..3250 => Some(Self::V3_3),
            3250..3320 => Some(Self::V3_4),
            3320..3360 => Some(Self::V3_5),
            _ => None,
        };
        let with_magic = |magic| Self::ALL.iter().copied().rfind(|version| version.magic() == magic);
        with_magic(magic).or(near).or_else(|| with_magic(magic.wrapping_sub(1)))
    }

    /// The name of the wordcode version (3.6 or later) that a magic number belongs to.
    pub fn wordcode_name(magic: u16) -> Option<String> {
        let minor = match magic {
            3360..3390 => 6,
            3390..3400 => 7,
            3400..3420 => 8,
            3420..3430 => 9,
            3430..3450 => 10,
            // From 3.11 on, each version has fifty numbers.
            3450..4000 => 11 + (magic - 3450) / 50,
            _ => return None,
        };
        Some(format!("3.{minor}"))
    }

    /// Whether `str` is text, as it is from 3.0.
    pub const fn is_python3(self) -> bool {
        self as u8 >= Self::V3_0 as u8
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
        if let Some(&version) = Self::ALL.iter().find(|version| version.name() == release) {
            return Ok(version);
        }
        Err(match release.strip_prefix("3.").and_then(|minor| minor.parse::<u8>().ok()) {
            Some(6..) => format!("Python {release} uses two-byte wordcode, which pyasm does not handle"),
            _ => "the versions are 1.0 to 1.6, 2.0 to 2.7, 3.0 to 3.5 and pypy2.7".to_owned(),
        })
    }
}
