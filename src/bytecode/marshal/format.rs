//! Marshal's type codes, and the fields that a code object has in each version.

use crate::Version;

/// The bit in a type code that lets later objects refer back to this one, from 3.4.
pub(super) const REFERABLE: u8 = 0x80;
/// A long is stored in digits of this many bits.
pub(super) const LONG_DIGIT_BITS: usize = 15;
/// What a lambda is called here. 1.0 writes `None` in its place.
pub(super) const LAMBDA_NAME: &[u8] = b"<lambda>";

/// A dialect of marshal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    /// The Python version, which decides the type codes and the fields of code objects.
    pub version: Version,
    /// The `version` argument of `marshal.dumps`: 1 adds interning, 2 binary floats, 3 references, 4 short forms.
    pub level: u8,
}

impl Format {
    /// Whether a reference may lead to any object that has the [`REFERABLE`] bit, and not only to an interned string.
    #[inline]
    pub(super) fn can_refer_to_any(self) -> bool {
        self.level >= 3
    }
}

impl From<Version> for Format {
    fn from(version: Version) -> Self {
        let level = match version {
            _ if version >= Version::V3_4 => 4,
            _ if version >= Version::V2_5 => 2,
            Version::V2_4 => 1,
            _ => 0,
        };
        Self { version, level }
    }
}

macro_rules! type_codes {
    ($($variant:ident $byte:literal $name:literal $first:ident..$($end:ident)?,)*) => {
        /// The byte that opens a marshalled object.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum TypeCode {
            $(#[doc = $name] $variant,)*
        }

        impl TypeCode {
            /// Every type code.
            pub const ALL: &[TypeCode] = &[$(TypeCode::$variant),*];

            /// The type code that a byte stands for in a version.
            #[inline]
            pub fn from_byte(byte: u8, version: Version) -> Option<Self> {
                static BY_BYTE: [[Option<TypeCode>; 128]; Version::ALL.len()] = {
                    let (mut table, mut index) = ([[None; _]; _], 0);
                    while index < Version::ALL.len() {
                        let version = Version::ALL[index];
                        $(if version.is_since(Version::$first) $(&& !version.is_since(Version::$end))? {
                            table[version as usize][$byte as usize] = Some(TypeCode::$variant);
                        })*
                        index += 1;
                    }
                    table
                };
                *BY_BYTE[version as usize].get(usize::from(byte))?
            }

            /// The byte in the file.
            pub const fn byte(self) -> u8 {
                match self { $(Self::$variant => $byte,)* }
            }

            /// The name in a hex dump and in `.marshal`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

type_codes! {
    End b'0' "end" V1_0..,
    None b'N' "none" V1_0..,
    False b'F' "false" V2_3..,
    True b'T' "true" V2_3..,
    StopIteration b'S' "stop_iteration" V2_2..,
    Ellipsis b'.' "ellipsis" V1_4..,
    Int b'i' "int" V1_0..,
    Int64 b'I' "int64" V1_5..,
    Long b'l' "long" V1_0..,
    TextFloat b'f' "text_float" V1_0..,
    Float b'g' "float" V2_5..,
    TextComplex b'x' "text_complex" V1_4..,
    Complex b'y' "complex" V2_5..,
    String b's' "string" V1_0..,
    Interned b't' "interned" V2_4..V3_0,
    StringReference b'R' "string_reference" V2_4..V3_0,
    Unicode b'u' "unicode" V1_6..,
    InternedUnicode b't' "interned_unicode" V3_4..,
    Ascii b'a' "ascii" V3_4..,
    InternedAscii b'A' "interned_ascii" V3_4..,
    ShortAscii b'z' "short_ascii" V3_4..,
    InternedShortAscii b'Z' "interned_short_ascii" V3_4..,
    Tuple b'(' "tuple" V1_0..,
    ShortTuple b')' "short_tuple" V3_4..,
    List b'[' "list" V1_0..,
    Dict b'{' "dict" V1_0..,
    Set b'<' "set" V2_5..,
    FrozenSet b'>' "frozenset" V2_5..,
    Slice b':' "slice" V3_14..,
    OldCode b'C' "old_code" V1_0..V1_3,
    Code b'c' "code" V1_3..,
    Reference b'r' "reference" V3_4..,
}

impl TypeCode {
    /// The type code that opens an object in a version, and whether its [`REFERABLE`] bit is set.
    #[inline]
    pub(crate) fn split(byte: u8, version: Version) -> Option<(Self, bool)> {
        let flag = if version >= Version::V3_4 { byte & REFERABLE } else { 0 };
        Some((Self::from_byte(byte ^ flag, version)?, flag != 0))
    }

    /// Whether a version has this type code.
    pub fn exists_in(self, version: Version) -> bool {
        Self::from_byte(self.byte(), version) == Some(self)
    }

    pub(super) fn is_reference(self) -> bool {
        matches!(self, Self::Reference | Self::StringReference)
    }

    pub(super) fn is_interned(self) -> bool {
        matches!(self, Self::Interned | Self::InternedUnicode | Self::InternedAscii | Self::InternedShortAscii)
    }

    /// Whether the length takes one byte, not four.
    pub(super) fn is_short(self) -> bool {
        matches!(self, Self::ShortAscii | Self::InternedShortAscii | Self::ShortTuple)
    }

    /// Whether text is stored as a byte for each character, not as UTF-8.
    pub(super) fn is_ascii(self) -> bool {
        matches!(self, Self::Ascii | Self::InternedAscii | Self::ShortAscii | Self::InternedShortAscii)
    }

    /// Whether an object of this type, given its flag, takes a number by which later ones can refer to it.
    pub(super) fn takes_number(self, flagged: bool) -> bool {
        let is_singleton = matches!(self, Self::None | Self::False | Self::True | Self::StopIteration | Self::Ellipsis);
        self == Self::Interned || (flagged && !is_singleton && self != Self::Reference)
    }
}

macro_rules! fields {
    ($($variant:ident $name:literal $first:ident..$($end:ident)?,)*) => {
        /// A field of a code object.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Field {
            $(#[doc = $name] $variant,)*
        }

        impl Field {
            /// The fields that a version's code objects have, in the order of the file.
            pub fn all_in(version: Version) -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter().filter(move |field| field.exists_in(version))
            }

            /// Whether a version's code objects have this field.
            pub fn exists_in(self, version: Version) -> bool {
                match self { $(Self::$variant => (Version::$first..$(Version::$end)?).contains(&version),)* }
            }

            /// The attribute's first name in Python.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

fields! {
    ArgCount "co_argcount" V1_3..,
    PositionalOnlyCount "co_posonlyargcount" V3_8..,
    KeywordOnlyCount "co_kwonlyargcount" V3_0..,
    LocalCount "co_nlocals" V1_3..V3_11,
    StackSize "co_stacksize" V1_5..,
    Flags "co_flags" V1_3..,
    Bytecode "co_code" V1_0..,
    Consts "co_consts" V1_0..,
    Names "co_names" V1_0..,
    Locals "co_varnames" V1_3..,
    LocalKinds "co_localspluskinds" V3_11..,
    FreeVars "co_freevars" V2_1..V3_11,
    CellVars "co_cellvars" V2_1..V3_11,
    Filename "co_filename" V1_0..,
    Name "co_name" V1_0..,
    QualifiedName "co_qualname" PyPy3_11..,
    FirstLine "co_firstlineno" V1_5..,
    LineTable "co_lnotab" V1_5..,
    ExceptionTable "co_exceptiontable" V3_11..,
}

impl Field {
    /// The attribute's name in a version, for two were renamed.
    pub fn name_in(self, version: Version) -> &'static str {
        match self {
            Self::Locals if version.has_merged_variables() => "co_localsplusnames",
            Self::LineTable if version >= Version::V3_10 => "co_linetable",
            _ => self.name(),
        }
    }

    /// Whether a version stores the number fields in 16 bits, not 32.
    pub(super) fn numbers_are_short(version: Version) -> bool {
        version < Version::V2_3
    }
}
